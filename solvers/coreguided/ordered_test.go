package coreguided

import (
	"math/rand/v2"
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// generateOrderedFormula returns a formula in which each soft literal implies the next one, except at a few breaks,
// and enables some random clauses. The assignment of false to every variable is a model.
func generateOrderedFormula(rng *rand.Rand) *wcnf.Formula {
	const freeVarCount, chainLength = 6, 9
	f := &wcnf.Formula{NumVars: freeVarCount + chainLength}
	for v := cnf.Var(freeVarCount); int(v) < f.NumVars; v++ {
		f.AddSoft(1+rng.Uint64N(5), v.Pos())
		if v > freeVarCount && rng.IntN(30) != 0 {
			f.AddClause((v - 1).Neg(), v.Pos())
		}
		for range rng.IntN(12) {
			f.AddClause(append(testutil.RandomClause(rng, freeVarCount, 2+rng.IntN(2)), v.Neg())...)
		}
	}
	return f
}

func TestBisectionPreservesTheOptimum(t *testing.T) {
	stats := new(work.Statistics)
	for seed := range testutil.GetSeedCount(500) {
		rng := testutil.NewRand(seed)
		f := generateOrderedFormula(rng)
		optimum, _ := testutil.SolveByBruteForce(f)
		clock := work.NewClock(params.WithOverrides(work.WithStatistics(t.Context(), stats), map[string]float64{
			"oll.min_chain_length": 2, "oll.bisection_effort": 0,
			"oll.bisection_ticks": float64(1 + rng.IntN(300)), "oll.stall_ticks": float64(100 + rng.IntN(300)),
		}))
		problem := solvers.NewProblem(f, clock)
		incumbent := solvers.NewIncumbent(problem, func(in *solvers.Incumbent) {
			if in.LowerBound() > optimum || in.UpperBound() < optimum {
				t.Fatalf("seed %d: got bounds %+v, expected optimum %d", seed, in.Bounds(), optimum)
			}
		})
		incumbent.UpdateModel(make(cnf.Model, problem.NumVars))
		err := CASHW(&solvers.Run{Problem: problem, Incumbent: incumbent, Clock: clock, Seed: seed, NewSAT: sat.Native})
		if err != nil || !incumbent.Solved() {
			t.Fatalf("seed %d: got error %v and bounds %+v, expected optimum %d", seed, err, incumbent.Bounds(), optimum)
		}
	}
	testutil.CheckCounters(t, stats, 500, "bisection steps")
}
