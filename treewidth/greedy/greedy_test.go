package greedy

import (
	"slices"
	"testing"

	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/internal/testutil/graphtest"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
)

func countMissingEdges(g *treewidth.Graph, among []vertex) (n int64) {
	for i, a := range among {
		for _, b := range among[:i] {
			if !g.Adjacent(a, b) {
				n++
			}
		}
	}
	return n
}

func TestSparseAndDenseMaintainFill(t *testing.T) {
	for seed := range testutil.GetSeedCount(150) {
		g, clock := graphtest.RandomGraph(seed, 90), work.NewClock(t.Context())
		s := newSparseGraph(g)
		d := newDenseGraph(newSparseGraph(g).vertexStats, g, slices.Collect(g.Vertices()), g.NumVertices())
		s.countFill(clock)
		d.countFill(clock)
		for _, v := range graphtest.RandomOrder(g, seed) {
			rest, originalIDs := s.buildRemainingGraph()
			for i, u := range originalIDs[:min(len(originalIDs), 12)] {
				neighbors := rest.Neighbors(vertex(i))
				fill := countMissingEdges(rest, neighbors)
				if s.fill[u] != fill || d.fill[u] != fill || int(d.degree[u]) != len(neighbors) {
					t.Fatalf("seed %d: vertex %d: got fill %d (sparse) and %d (dense), expected %d",
						seed, u, s.fill[u], d.fill[u], fill)
				}
			}
			s.eliminateVertex(v)
			d.eliminateVertex(v)
		}
	}
}

func TestBoundsAndReductionAgreeWithBruteForce(t *testing.T) {
	for seed := range testutil.GetSeedCount(2000) {
		g, rng, clock := graphtest.RandomGraph(seed, 12), testutil.NewRand(seed), work.NewClock(t.Context())
		expected := graphtest.ComputeTreewidth(g)
		bound := ComputeLowerBound(g, work.Unlimited, rng, clock)
		r := Reduce(g, []int{-1, bound, expected}[seed%3], work.Unlimited, clock)
		if bound > expected || max(r.LowerBound, graphtest.ComputeTreewidth(r.Kernel)) != expected {
			t.Fatalf("seed %d: got lower bound %d and reduction %+v, expected treewidth %d", seed, bound, r, expected)
		}
		rest := ComputeOrder(r.Kernel, RandomRule(rng, clock), g.NumVertices(), rng, clock)
		order := r.Prefix
		for _, v := range rest {
			order = append(order, r.OriginalIDs[v])
		}
		if width := graphtest.ComputeWidth(g, order); width > max(r.LowerBound, graphtest.ComputeWidth(r.Kernel, rest)) {
			t.Fatalf("seed %d: got width %d, expected at most the lower bound or the kernel's width", seed, width)
		}
		if width := graphtest.ComputeWidth(g, ComputeAMDOrder(g, work.Ticks(seed%5*100), clock)); width > g.NumVertices() {
			t.Fatalf("seed %d: got AMD width %d, expected a permutation of the vertices", seed, width)
		}
	}
}

func TestGridOrdersRespectWidthBound(t *testing.T) {
	g, rng, clock := graphtest.NewGrid(8, 200), testutil.NewRand(0), work.NewClock(t.Context())
	for name, order := range map[string][]vertex{
		"min-fill":   ComputeOrder(g, MinFill(), 99, rng, clock),
		"min-degree": ComputeOrder(g, MinDegree(), 99, rng, clock),
		"AMD":        ComputeAMDOrder(g, work.Unlimited, clock),
	} {
		if width := graphtest.ComputeWidth(g, order); width > 18 {
			t.Errorf("%s: got width %d, expected at most 18", name, width)
		}
	}
	if ComputeOrder(g, MinFill(), 7, rng, clock) != nil {
		t.Error("got an order for maxWidth 7, expected nil")
	}
}

// A fill edge is redundant if and only if the common neighbors of its endpoints form a clique.
func TestMakeMinimalLeavesNoRedundantEdge(t *testing.T) {
	for seed := range testutil.GetSeedCount(500) {
		g := graphtest.RandomGraph(seed, 24)
		start := treewidth.Eliminate(g, graphtest.RandomOrder(g, seed))
		e := MakeMinimal(g, start, testutil.NewRand(seed), work.NewClock(t.Context()))
		var edges [][2]vertex
		for v, later := range graphtest.SimulateElimination(g, e.Order) {
			for _, u := range later {
				edges = append(edges, [2]vertex{vertex(v), u})
			}
		}
		filled, _ := treewidth.NewGraph(g.NumVertices(), edges)
		for _, edge := range edges {
			isNotCommon := func(w vertex) bool { return !filled.Adjacent(w, edge[1]) }
			common := slices.DeleteFunc(slices.Clone(filled.Neighbors(edge[0])), isNotCommon)
			if e.Width > start.Width || !g.Adjacent(edge[0], edge[1]) && countMissingEdges(filled, common) == 0 {
				t.Fatalf("seed %d: got width %d with edge %v, expected at most %d and no redundant edge",
					seed, e.Width, edge, start.Width)
			}
		}
	}
}

func BenchmarkMinFill(b *testing.B) {
	g := graphtest.NewGrid(150, 150)
	for b.Loop() {
		ComputeOrder(g, MinFill(), g.NumVertices(), testutil.NewRand(0), work.NewClock(b.Context()))
	}
}
