package minor_test

import (
	"testing"

	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/internal/testutil/graphtest"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth/exact"
	"github.com/satchel/satchel/treewidth/minor"
)

// Small budgets leave annealing and the first PID calls without a result, so that the search descends too far.
func TestDecideAgreesWithPID(t *testing.T) {
	for seed := range testutil.GetSeedCount(300) {
		g := graphtest.RandomGraph(seed, 24)
		if len(g.Components()) != 1 {
			continue
		}
		effort := []float64{1, 30, 1000}[seed%3]
		clock := work.NewClock(params.WithOverrides(t.Context(), map[string]float64{
			"minor.effort": effort, "minor.batch_divisor": float64(1 + seed%7),
		}))
		for width, expected := 0, sat.Unsat; expected == sat.Unsat; width++ {
			_, expected = exact.Decide(g, width, work.Unlimited, clock)
			order, got := minor.Decide(g, graphtest.RandomOrder(g, seed), width, testutil.NewRand(seed), clock)
			if got != expected || got == sat.Sat && graphtest.ComputeWidth(g, order) > width {
				t.Fatalf("seed %d, width %d: got %v with order %v, expected %v", seed, width, got, order, expected)
			}
		}
	}
}
