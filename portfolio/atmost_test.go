package portfolio_test

import (
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/portfolio"
)

func generateAtMostFormula(seed uint64) *wcnf.Formula {
	const varCount = 10
	rng, f := testutil.NewRand(seed), &wcnf.Formula{NumVars: varCount}
	for range 6 {
		f.AddClause(testutil.RandomClause(rng, varCount, 1+rng.IntN(3))...)
		f.AddSoft(1+rng.Uint64N(9), testutil.RandomClause(rng, varCount, 1+rng.IntN(2))...)
	}
	for range 1 + rng.IntN(3) {
		c := wcnf.AtMost{Lits: testutil.RandomClause(rng, varCount, rng.IntN(12)), Bound: rng.Int64N(12) - 1}
		for range c.Lits {
			c.Weights = append(c.Weights, rng.Int64N(5))
		}
		f.AtMosts = append(f.AtMosts, c)
	}
	return f
}

// countOptima returns the optimum and the number of optimal models, by brute force.
func countOptima(f *wcnf.Formula) (optimum uint64, count int) {
	optimum, model := testutil.NoModel, make(cnf.Model, f.NumVars)
	for bits := range 1 << f.NumVars {
		for v := range model {
			model[v] = bits>>v&1 == 1
		}
		if cost, err := f.Check(model); err == nil && cost < optimum {
			optimum, count = cost, 1
		} else if err == nil && cost == optimum {
			count++
		}
	}
	return optimum, count
}

func extractConstraints(f *wcnf.Formula, indices []int) *wcnf.Formula {
	subset := &wcnf.Formula{NumVars: f.NumVars}
	for _, i := range indices {
		if i < f.Hard.Len() {
			subset.AddClause(f.Hard.At(i)...)
		} else {
			subset.AtMosts = append(subset.AtMosts, f.AtMosts[i-f.Hard.Len()])
		}
	}
	return subset
}

func TestAtMostConstraintsAgreeWithBruteForce(t *testing.T) {
	for seed := range uint64(150) {
		f := generateAtMostFormula(seed)
		expectedCost, expectedCount := countOptima(f)
		options := portfolio.Options{Solver: []string{"auto", "cgss", "ilp"}[seed%3], Threads: 1}
		answer, err := portfolio.Solve(t.Context(), f, options)
		if expectedCount == 0 {
			mus, conflictErr := portfolio.Conflict(t.Context(), f)
			_, modelCount := countOptima(extractConstraints(f, mus))
			if err != nil || conflictErr != nil || answer.Status != wcnf.Unsatisfiable || modelCount > 0 {
				t.Fatalf("seed %d: got %+v and MUS %v, expected UNSAT; errors %v, %v", seed, answer, mus, err, conflictErr)
			}
			continue
		}
		if err != nil || answer.Status != wcnf.Optimum || answer.Cost != expectedCost || len(answer.Model) != f.NumVars {
			t.Fatalf("seed %d: got %+v and error %v, expected cost %d", seed, answer, err, expectedCost)
		}
		count := 0
		for _, err := range portfolio.Enumerate(t.Context(), f, options, true) {
			if err != nil {
				t.Fatal(err)
			}
			count++
		}
		if count != expectedCount {
			t.Errorf("seed %d: enumerated %d optima, expected %d", seed, count, expectedCount)
		}
	}
}
