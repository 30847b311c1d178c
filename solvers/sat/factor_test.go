package sat_test

import (
	"slices"
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/solvers/sat"
)

func TestVariableAdditionPreservesTheModels(t *testing.T) {
	const varCount = 10
	addedCount := 0
	for seed := range testutil.GetSeedCount(100) {
		f, rng := &wcnf.Formula{NumVars: varCount}, testutil.NewRand(seed)
		for range 1 + rng.IntN(3) { // products, which may overlap, and have missing and duplicate clauses
			factors := testutil.RandomClause(rng, varCount, 2+rng.IntN(4))
			for range 2 + rng.IntN(5) {
				quotient := testutil.RandomClause(rng, varCount, 1+rng.IntN(3))
				for _, l := range factors {
					if rng.IntN(15) != 0 {
						f.AddClause(append(slices.Clone(quotient), l)...)
					}
				}
			}
		}
		s := sat.NewEager(t.Context(), seed)
		s.Reserve(varCount)
		s.AllowNewVars()
		for _, clause := range f.Hard.All() {
			s.AddClause(clause...)
		}
		s.FactorClauses()
		addedCount += s.NumVars() - varCount
		for values := range 1 << varCount {
			model, assumptions := make(cnf.Model, varCount), make([]cnf.Lit, varCount)
			for v := range cnf.Var(varCount) {
				model[v] = values>>v&1 == 1
				assumptions[v] = v.Lit(model[v])
			}
			_, err := f.Check(model)
			if got := s.Solve(assumptions, sat.Limit{}); got == sat.Sat != (err == nil) {
				t.Fatalf("seed %d: got %v for the assignment %v, whose check gives %v", seed, got, model, err)
			}
		}
	}
	if addedCount < 50 {
		t.Errorf("got %d added variables, expected at least 50", addedCount)
	}
}

func TestVariableAdditionShrinksPairwiseAtMostOne(t *testing.T) {
	const varCount, maxClauseCount = 100, 500
	f := &wcnf.Formula{NumVars: varCount}
	for v := range cnf.Var(varCount) {
		for other := range v {
			f.AddClause(v.Neg(), other.Neg())
		}
	}
	s := loadSolver(t, f)
	s.FactorClauses()
	if got := len(slices.Collect(s.Clauses())); got > maxClauseCount {
		t.Errorf("got %d clauses of %d, expected at most %d", got, f.Hard.Len(), maxClauseCount)
	}
}
