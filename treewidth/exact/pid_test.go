package exact_test

import (
	"testing"

	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/internal/testutil/graphtest"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
	"github.com/satchel/satchel/treewidth/exact"
)

func expectWidth(t *testing.T, seed uint64, g *treewidth.Graph, expected int) {
	t.Helper()
	clock := work.NewClock(t.Context())
	order, status := exact.Decide(g, expected, work.Unlimited, clock)
	if status != sat.Sat || graphtest.ComputeWidth(g, order) != expected {
		t.Fatalf("seed %d: width %d: got %v with order %v, expected Sat with that width", seed, expected, status, order)
	}
	if _, status := exact.Decide(g, expected-1, work.Unlimited, clock); status != sat.Unsat && expected >= 0 {
		t.Fatalf("seed %d: width %d: got %v, expected Unsat", seed, expected-1, status)
	}
}

func TestAgreesWithBruteForce(t *testing.T) {
	for seed := range testutil.GetSeedCount(2000) {
		g := graphtest.RandomGraph(seed, 14)
		expectWidth(t, seed, g, graphtest.ComputeTreewidth(g))
	}
}

// The vertex sets of these grids occupy one to six words.
func TestGridTreewidthIsShorterSide(t *testing.T) {
	for _, size := range [][2]int{{6, 7}, {5, 20}, {4, 40}, {3, 70}, {4, 70}, {2, 170}} {
		expectWidth(t, 0, graphtest.NewGrid(size[0], size[1]), size[0])
	}
}

func TestDecideReturnsUnknownWhenBudgetIsExceeded(t *testing.T) {
	_, status := exact.Decide(graphtest.NewGrid(20, 20), 19, 100_000, work.NewClock(t.Context()))
	if status != sat.Unknown {
		t.Errorf("got status %v, expected Unknown", status)
	}
}
