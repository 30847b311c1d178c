package satenc_test

import (
	"testing"

	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/internal/testutil/graphtest"
	"github.com/satchel/satchel/solvers/external/gini"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
	"github.com/satchel/satchel/treewidth/exact"
	"github.com/satchel/satchel/treewidth/satenc"
)

// minimizeWidth decreases the width bound until the encoding is unsatisfiable, and returns the last satisfiable width.
func minimizeWidth(t *testing.T, g *treewidth.Graph, newSolver sat.Factory, seed uint64) int {
	t.Helper()
	clock := work.NewClock(t.Context())
	e, width := satenc.New(g, newSolver(clock, seed), clock), g.NumVertices()
	for {
		order, status := e.Decide(width-1, graphtest.RandomOrder(g, seed), work.Unlimited)
		if status == sat.Unsat {
			return width
		}
		if graphtest.ComputeWidth(g, order) >= width {
			t.Fatalf("seed %d: got order %v, expected one of width below %d", seed, order, width)
		}
		width = graphtest.ComputeWidth(g, order)
	}
}

func TestAgreesWithBruteForce(t *testing.T) {
	for name, newSolver := range map[string]sat.Factory{"native": sat.Native, "gini": gini.New} {
		for seed := range testutil.GetSeedCount(400) {
			g := graphtest.RandomGraph(seed, 11)
			if got, expected := minimizeWidth(t, g, newSolver, seed), graphtest.ComputeTreewidth(g); got != expected {
				t.Fatalf("%s, seed %d: got width %d, expected %d", name, seed, got, expected)
			}
		}
	}
}

func TestAgreesWithPID(t *testing.T) {
	for seed := range testutil.GetSeedCount(400) / 10 {
		g, clock := graphtest.RandomGraph(seed, 19), work.NewClock(t.Context())
		width := minimizeWidth(t, g, sat.Native, seed)
		_, atWidth := exact.Decide(g, width, work.Unlimited, clock)
		_, belowWidth := exact.Decide(g, width-1, work.Unlimited, clock)
		if atWidth != sat.Sat || belowWidth != sat.Unsat && width >= 0 {
			t.Fatalf("seed %d: width %d and width-1: got %v and %v, expected Sat and Unsat", seed, width, atWidth, belowWidth)
		}
	}
}

func BenchmarkEncode(b *testing.B) {
	g := graphtest.NewGrid(8, 8)
	for b.Loop() {
		clock := work.NewClock(b.Context())
		satenc.New(g, sat.New(clock, 0), clock).Decide(8, nil, 1)
	}
}
