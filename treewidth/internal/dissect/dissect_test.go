package dissect

import (
	"math/bits"
	"slices"
	"testing"

	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/internal/testutil/graphtest"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
	"github.com/satchel/satchel/treewidth/cost"
)

// isSeparator reports whether every path from a source to a sink contains a vertex of the bitmask cut.
func isSeparator(g *treewidth.Graph, roles []side, cut uint) bool {
	var queue []vertex
	visit := func(v vertex) {
		if cut>>v&1 == 0 {
			cut, queue = cut|1<<v, append(queue, v)
		}
	}
	for v := range g.Vertices() {
		if roles[v] == left {
			visit(v)
		}
	}
	for i := 0; i < len(queue); i++ {
		if roles[queue[i]] == right {
			return false
		}
		for _, u := range g.Neighbors(queue[i]) {
			visit(u)
		}
	}
	return true
}

func TestCutsAreMinimum(t *testing.T) {
	for seed := range testutil.GetSeedCount(1000) {
		g, rng := graphtest.RandomGraph(seed, 12), testutil.NewRand(seed)
		net := newNetwork(g, work.NewClock(t.Context()))
		for v := range net.roles {
			net.roles[v] = side(rng.IntN(3))
		}
		var cut uint
		for v, side := range net.findMinCut() {
			if side == inCut {
				cut |= 1 << v
			}
		}
		for other := range uint(1) << g.NumVertices() {
			isSmaller := bits.OnesCount(other) < bits.OnesCount(cut)
			if !isSeparator(g, net.roles, cut) || isSmaller && isSeparator(g, net.roles, other) {
				t.Fatalf("seed %d: got cut %b, expected a separator no larger than %b", seed, cut, other)
			}
		}
	}
}

func TestTopSeparatorOfGridIsMinimum(t *testing.T) {
	settings := Settings{Attempts: 3, Balance: 0.2, LeafSize: 100}
	grid := graphtest.NewGrid(12, 80)
	stages := ComputeStages(grid, cost.Width{}, settings, testutil.NewRand(0), work.NewClock(t.Context()))
	top := slices.Max(stages)
	if size := len(slices.DeleteFunc(stages, func(stage int32) bool { return stage != top })); size != 12 {
		t.Errorf("got a top separator of %d vertices, expected 12", size)
	}
}
