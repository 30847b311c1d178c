package coreguided_test

import (
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/coreguided"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

func TestOptimalityClausesAdmitExactlyTheOptima(t *testing.T) {
	for seed := range testutil.GetSeedCount(600) {
		f, clock := testutil.RandomFormula(seed, 10, 3+seed%50), work.NewClock(t.Context())
		if seed%2 == 0 {
			testutil.AddRandomAtMosts(f, seed)
		}
		p := solvers.NewProblem(f, clock)
		optimum, optimal := testutil.SolveByBruteForce(&p.Formula)
		if optimal == nil || len(p.Soft.Lits()) > p.Soft.Len() {
			continue
		}
		s := sat.New(clock, 0)
		for _, clause := range coreguided.EncodeOptimality(p, optimal, clock).Hard.All() {
			s.AddClause(clause...)
		}
		model := make(cnf.Model, p.NumVars)
		for values := range 1 << p.NumVars {
			for v := range model {
				model[v] = values>>v&1 == 1
			}
			cost, err := p.Check(model)
			if err == nil && (s.Solve(model.Lits(), sat.Limit{}) == sat.Sat) != (cost == optimum) {
				t.Fatalf("seed %d: got the wrong status at the cost %d, expected sat only at %d", seed, cost, optimum)
			}
		}
	}
}
