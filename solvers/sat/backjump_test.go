package sat_test

import (
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/solvers/sat"
)

// Each component has one conflict, whose learnt clause is a unit. A backjump to the root would repeat the decisions of
// all free variables, which come first in the decision order.
func TestConflictsDoNotRepeatUnrelatedDecisions(t *testing.T) {
	const componentCount, freeVarCount = 50, 100_000
	f := new(wcnf.Formula)
	var units []cnf.Lit
	for range componentCount {
		b, a := f.NewVar().Pos(), f.NewVar().Pos()
		f.AddClause(a, b)
		f.AddClause(a, b.Not())
		units = append(units, a)
	}
	f.NumVars += freeVarCount
	s := loadSolver(t, f)
	if got := s.Solve(nil, sat.Limit{}); got != sat.Sat {
		t.Fatalf("Solve: got %v, expected sat", got)
	}
	if stats := s.Stats(); stats.Conflicts != componentCount || stats.Decisions > 2*freeVarCount {
		t.Errorf("got %+v, expected %d conflicts and at most %d decisions", stats, componentCount, 2*freeVarCount)
	}
	s.PropagateAtRoot()
	for _, l := range units {
		if !s.Fixed(l) {
			t.Errorf("Fixed(%v): got false, expected true", l)
		}
	}
}
