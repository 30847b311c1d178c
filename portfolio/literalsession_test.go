package portfolio_test

import (
	"math"
	"slices"
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/portfolio"
)

func TestLiteralSessionAgreesWithBruteForce(t *testing.T) {
	numbers := []int32{1, 2, 3, 7, 1<<20 + 20, 1 << 24, math.MaxInt32, 1 << 20, 500}
	toLiterals := func(lits ...cnf.Lit) (literals []int32) {
		for _, l := range lits {
			literals = append(literals, numbers[l.Var()]*(1-2*int32(l&1)))
		}
		return literals
	}
	for seed := range testutil.GetSeedCount(60) {
		rng, session := testutil.NewRand(seed), portfolio.NewLiteralSession(portfolio.Options{Threads: 1})
		hard, weights := wcnf.Formula{NumVars: len(numbers)}, make([]uint64, 2*len(numbers))
		for step := range 25 {
			clause := testutil.RandomClause(rng, len(numbers), 2+rng.IntN(2))
			hard.AddClause(clause...)
			session.AddClause(toLiterals(clause...)...)
			for _, l := range testutil.RandomClause(rng, len(numbers), rng.IntN(4)) {
				weights[l] = rng.Uint64N([]uint64{3, 100, 1 << 59}[seed%3])
				session.SetWeight(toLiterals(l)[0], weights[l])
			}
			assumptions, f := testutil.RandomClause(rng, len(numbers), rng.IntN(3)), hard
			f.Hard = hard.Hard.Share()
			for _, l := range assumptions {
				f.AddClause(l)
			}
			for l, weight := range weights {
				f.AddSoft(weight, cnf.Lit(l).Not())
			}
			expected, _ := testutil.SolveByBruteForce(&f)
			answer, err := session.Solve(t.Context(), toLiterals(assumptions...)...)
			model := make(cnf.Model, len(numbers))
			for v, number := range numbers {
				model[v] = slices.Contains(answer.Model, number)
			}
			got, modelErr := f.Check(model)
			isOptimal := answer.Status == wcnf.Optimum && modelErr == nil && got == expected && answer.Cost == got
			if err != nil || !isOptimal && (expected != testutil.NoModel || answer.Status != wcnf.Unsatisfiable) {
				t.Fatalf("seed %d, step %d: got %+v and the error %v, expected the cost %d", seed, step, answer, err, expected)
			}
		}
	}
}

func TestLiteralSessionRejectsInvalidInput(t *testing.T) {
	session := portfolio.NewLiteralSession(portfolio.Options{})
	session.SetWeight(1, 1<<63)
	session.SetWeight(2, 1<<63)
	if answer, err := session.Solve(t.Context()); err == nil {
		t.Errorf("weights that sum to 2^64: got %+v, expected an error", answer)
	}
	session.SetWeight(2, 1<<63-2)
	if answer, err := session.Solve(t.Context(), 1, 2); err != nil || answer.Cost != wcnf.MaxWeightSum {
		t.Errorf("weights at the limit: got %+v and the error %v, expected their sum", answer, err)
	}
	session.AddClause(math.MinInt32)
	if answer, err := session.Solve(t.Context()); err == nil {
		t.Errorf("the least int32: got %+v, expected an error", answer)
	}
}
