package portfolio_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/portfolio"
	"github.com/satchel/satchel/solvers/params"
)

// drawParams sets about a quarter of the parameters to their minimum or maximum.
func drawParams(seed uint64) map[string]float64 {
	rng, overrides := testutil.NewRand(seed), map[string]float64{}
	for _, d := range params.List() {
		if strings.HasPrefix(d.Unit, "ticks") || d.Unit == "share" || strings.HasPrefix(d.Name, "scheduler.") {
			d.Max = d.Default // a larger value only makes the test slower
		}
		if rng.IntN(4) == 0 {
			overrides[d.Name] = []float64{d.Min, d.Max}[rng.IntN(2)]
		}
	}
	return overrides
}

func TestSolveIsCorrectWithRandomParams(t *testing.T) {
	solvers := slices.DeleteFunc(portfolio.Solvers(), func(name string) bool { return name == "gophersat" })
	for seed := range testutil.GetSeedCount(600) {
		f := testutil.RandomFormula(seed, 14, 1000)
		if seed%5 >= 3 {
			testutil.AddRandomAtMosts(f, seed)
		}
		options := portfolio.Options{Solver: solvers[int(seed)%len(solvers)], Threads: 1 + int(seed%2)}
		options.Params = drawParams(seed)
		answer, err := portfolio.Solve(t.Context(), f, options)
		expected, _ := testutil.SolveByBruteForce(f)
		got := answer.Cost
		if answer.Status == wcnf.Unsatisfiable {
			got = testutil.NoModel
		}
		exceedsWidthLimit := options.Solver == "treedp" && answer.Status == wcnf.Satisfiable
		if err != nil || !exceedsWidthLimit && (got != expected || answer.Status == wcnf.Satisfiable) {
			t.Fatalf("seed %d, %s: got %v at cost %d and error %v, expected cost %d",
				seed, options.Solver, answer.Status, got, err, expected)
		}
	}
}
