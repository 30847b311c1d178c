package coreguided

import (
	"testing"

	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/internal/testutil/enginetest"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/external/gini"
	"github.com/satchel/satchel/solvers/ilp"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

func TestCGSSContract(t *testing.T)  { enginetest.Subject{Engine: CGSS}.Run(t, 30) }
func TestCASHWContract(t *testing.T) { enginetest.Subject{Engine: CASHW}.Run(t, 30) }

func TestHittingSetContract(t *testing.T) {
	subject := enginetest.Subject{Engine: NewHittingSetEngine(ilp.Search)}
	subject.Run(t, 25)
	subject.Params = map[string]float64{"ihs.optimizer_ticks": 50, "ihs.optimizer_divisor": 1000}
	subject.CheckAgainst(t, enginetest.Subject{Engine: CGSS}, 100, 24)
}

// With the default parameters, small formulas trigger neither structure sharing nor linear search.
func TestContractHoldsWithLowThresholds(t *testing.T) {
	for name, cfg := range map[string]config{
		"structure sharing": {encoding: pb.Totalizer, stratify: stratifyByDiversity, minSharedInputs: 2},
		"linear search":     {encoding: pb.Sorter, stratify: stratifyGeometrically, stallTicks: 30},
	} {
		t.Run(name, func(t *testing.T) {
			subject := enginetest.Subject{Engine: func(run *solvers.Run) error { return runOLL(run, cfg) }}
			subject.Run(t, 20)
			subject.CheckAgainst(t, enginetest.Subject{Engine: CGSS}, 100, 28)
		})
	}
}

func TestGiniBackendFindsOptimum(t *testing.T) {
	for _, engine := range []solvers.Engine{CGSS, CASHW} {
		subject := enginetest.Subject{Engine: engine, SAT: gini.New}
		subject.CheckAgainstBruteForce(t, 500)
		subject.CheckAgainst(t, enginetest.Subject{Engine: CGSS, SAT: sat.Native}, 40, 28)
	}
}

func TestStratificationReturnsNextStratumWeight(t *testing.T) {
	clock := work.NewClock(t.Context())
	for _, c := range []struct {
		weights              []uint64
		diversity, geometric uint64
	}{
		{nil, 0, 0},
		{[]uint64{5, 5, 5}, 5, 5},
		{[]uint64{100, 9, 8, 7}, 100, 100},
		{[]uint64{10, 9, 8, 6, 5, 4}, 5, 6},
		{[]uint64{9, 7, 7, 7, 7, 6, 6, 6, 6}, 9, 6},
	} {
		if got := stratifyByDiversity(c.weights, clock); got != c.diversity {
			t.Errorf("stratifyByDiversity(%v): got %d, expected %d", c.weights, got, c.diversity)
		}
		if got := stratifyGeometrically(c.weights, clock); got != c.geometric {
			t.Errorf("stratifyGeometrically(%v): got %d, expected %d", c.weights, got, c.geometric)
		}
	}
}
