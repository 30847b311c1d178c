package localsearch

import (
	"testing"

	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/work"
)

func TestSearchReachesOptimum(t *testing.T) {
	for seed := range testutil.GetSeedCount(300) {
		p := solvers.NewProblem(testutil.RandomFormula(seed, 12, 1000), work.NewClock(t.Context()))
		optimum, _ := testutil.SolveByBruteForce(&p.Formula)
		if optimum == testutil.NoModel || p.Soft.Len() == 0 {
			continue
		}
		incumbent := solvers.NewIncumbent(p, nil)
		incumbent.UpdateLowerBound(optimum + p.Offset)
		task := solvers.Engine(Search).Start(t.Context(), solvers.Run{Problem: p, Incumbent: incumbent, Seed: seed})
		_, err := task.Resume(20_000_000)
		task.Close()
		if _, checkErr := p.Check(incumbent.Model()); err != nil || checkErr != nil {
			t.Errorf("seed %d: got search error %v and model check error %v, expected none", seed, err, checkErr)
		}
		if got, expected := incumbent.UpperBound(), optimum+p.Offset; got != expected {
			t.Errorf("seed %d: got cost %d, expected %d", seed, got, expected)
		}
	}
}
