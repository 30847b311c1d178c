package portfolio_test

import (
	"context"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/internal/testutil/graphtest"
	"github.com/satchel/satchel/portfolio"
	"github.com/satchel/satchel/treewidth"
)

// drawHypergraph returns a hypergraph that may have isolated vertices, empty and repeated hyperedges, repeated
// vertices in a hyperedge, domains of size 1 and output indices.
func drawHypergraph(seed uint64, maxVertices, maxEdges int) *treewidth.Hypergraph {
	rng := testutil.NewRand(seed)
	h := &treewidth.Hypergraph{NumVertices: 1 + rng.IntN(maxVertices)}
	for range h.NumVertices {
		h.DomainSizes = append(h.DomainSizes, uint64(1+rng.IntN(6)))
	}
	for range rng.IntN(maxEdges + 1) {
		var edge []treewidth.Vertex
		for range []int{0, 1, 2, 2, 2, 2, 3, 3, 4}[rng.IntN(9)] {
			edge = append(edge, treewidth.Vertex(rng.IntN(h.NumVertices)))
		}
		h.Edges = append(h.Edges, edge)
	}
	return h
}

// minimizeOverTriangulations returns the minimum of measure over the maximal cliques, as bit masks, of all elimination
// orders of the graph with the given adjacency masks.
func minimizeOverTriangulations(adjacent []uint, remaining uint, cliques []uint, measure func([]uint) float64) float64 {
	if remaining == 0 {
		return measure(cliques)
	}
	best := math.Inf(1)
	for v := range adjacent {
		if remaining>>v&1 == 0 {
			continue
		}
		bag, filled, extended := (adjacent[v]|1<<v)&remaining, slices.Clone(adjacent), cliques
		for u := range filled {
			filled[u] |= bag * (bag >> u & 1)
		}
		if !slices.ContainsFunc(cliques, func(clique uint) bool { return bag&^clique == 0 }) {
			extended = append(slices.Clip(cliques), bag)
		}
		best = min(best, minimizeOverTriangulations(filled, remaining&^(1<<v), extended, measure))
	}
	return best
}

func listEdgeMasks(h *treewidth.Hypergraph) (masks, adjacent []uint) {
	adjacent = make([]uint, h.NumVertices)
	for _, edge := range h.Edges {
		var mask uint
		for _, v := range edge {
			mask |= 1 << v
		}
		for _, v := range edge {
			adjacent[v] |= mask
		}
		masks = append(masks, mask)
	}
	return masks, adjacent
}

func multiplyDomains(h *treewidth.Hypergraph, mask uint) float64 {
	product := 1.0
	for v, size := range h.DomainSizes {
		if mask>>v&1 != 0 {
			product *= float64(size)
		}
	}
	return product
}

func computeMinTableSize(h *treewidth.Hypergraph) float64 {
	_, adjacent := listEdgeMasks(h)
	var counted uint // a vertex with one value can be in every bag
	for v, size := range h.DomainSizes {
		counted |= uint(min(size-1, 1)) << v
	}
	return minimizeOverTriangulations(adjacent, counted, nil, func(cliques []uint) (total float64) {
		for _, clique := range cliques {
			total += multiplyDomains(h, clique)
		}
		return math.Log2(max(total, 1))
	})
}

func computeMinGHW(h *treewidth.Hypergraph) float64 {
	edges, adjacent := listEdgeMasks(h)
	var coverable uint
	for _, edge := range edges {
		coverable |= edge
	}
	coverSizes := make([]float64, 1<<h.NumVertices)
	for set := uint(1); set < 1<<h.NumVertices; set++ {
		coverSizes[set] = math.Inf(1)
		for _, edge := range edges {
			if set&edge != 0 {
				coverSizes[set] = min(coverSizes[set], 1+coverSizes[set&^edge])
			}
		}
	}
	return minimizeOverTriangulations(adjacent, coverable, nil, func(cliques []uint) (width float64) {
		for _, clique := range cliques {
			width = max(width, coverSizes[clique])
		}
		return width
	})
}

// computeMinMultiplications tries every sequence of pairwise contractions of tensors, which are masks of indices.
func computeMinMultiplications(h *treewidth.Hypergraph, tensors []uint, output uint) float64 {
	if len(tensors) < 2 {
		return 0
	}
	best := math.Inf(1)
	for j := range tensors {
		for i := range j {
			rest, needed := slices.Delete(slices.Delete(slices.Clone(tensors), j, j+1), i, i+1), output
			for _, tensor := range rest {
				needed |= tensor
			}
			union := tensors[i] | tensors[j]
			time := multiplyDomains(h, union&needed|tensors[i]&tensors[j])
			best = min(best, time+computeMinMultiplications(h, append(rest, union&needed), output))
		}
	}
	return best
}

// decomposeUntil searches until the cost is at most target, or fails after a timeout that no passing run comes near.
func decomposeUntil(
	t *testing.T, h *treewidth.Hypergraph, options portfolio.DecomposeOptions, target float64,
) portfolio.DecompositionResult {
	t.Helper()
	g, err := h.Primal()
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	options.Progress = func(b portfolio.Bounds) {
		if b.Cost < target+1e-6 {
			cancel()
		}
	}
	result, err := portfolio.Decompose(ctx, g, options)
	if err != nil {
		t.Fatalf("%+v: %v", h, err)
	}
	return result
}

func TestObjectivesAgreeWithBruteForce(t *testing.T) {
	for seed := range testutil.GetSeedCount(150) {
		h := drawHypergraph(seed, 7, 14)
		network := drawHypergraph(seed, 9, 6)
		tensors, _ := listEdgeMasks(network)
		var output uint
		if len(tensors) > 1 && seed%2 == 0 {
			network.Output, output = network.Edges[1], tensors[1]
		}
		minTime := math.Log2(max(1, computeMinMultiplications(network, tensors, output)))
		for _, c := range []struct {
			objective string
			h         *treewidth.Hypergraph
			expected  float64
		}{{"table-size", h, computeMinTableSize(h)}, {"ghw", h, computeMinGHW(h)}, {"contraction", network, minTime}} {
			options := portfolio.DecomposeOptions{Objective: c.objective, Seed: seed, Threads: 1 + int(seed%2)}
			options.Params = map[string]float64{"contraction.exact_size": float64(2 + 4*(seed%3))}
			r := decomposeUntil(t, c.h, options, c.expected)
			if math.Abs(r.Cost-c.expected) > 1e-6 || r.CostBound > c.expected+1e-6 {
				t.Fatalf("seed %d, %s: got cost %g and bound %g, expected %g", seed, c.objective, r.Cost, r.CostBound, c.expected)
			}
		}
	}
}

// Decompose verifies each result, and that its cost is the reported one.
func TestEachPolicyImprovesEachObjective(t *testing.T) {
	h := graphtest.NewGrid(7, 7).Hypergraph()
	for v := range h.NumVertices {
		h.DomainSizes = append(h.DomainSizes, uint64(1+v*v%7))
	}
	g, err := h.Primal()
	if err != nil {
		t.Fatal(err)
	}
	initial, err := treewidth.FromOrder(g, graphtest.RandomOrder(g, 1))
	if err != nil {
		t.Fatal(err)
	}
	builtIn, err := portfolio.BuiltInPool()
	if err != nil {
		t.Fatal(err)
	}
	pool := *builtIn
	pool.RunTicks = 1_000_000
	for _, objective := range portfolio.Objectives()[1:] {
		for _, options := range []portfolio.DecomposeOptions{
			{}, {Local: "anneal"}, {Local: "heuristic"}, {Local: "pid"}, {Policy: "sb-all", Pool: &pool},
		} {
			options.Objective, options.Initial, options.Threads = objective, initial, 2
			first := decomposeUntil(t, h, options, math.Inf(1))
			if r := decomposeUntil(t, h, options, first.Cost-1); r.Cost > first.Cost-1+1e-6 {
				t.Errorf("%+v: got cost %g, expected at most %g", options, r.Cost, first.Cost-1)
			} else if err := r.Nice().Verify(g); err != nil {
				t.Errorf("%+v: the nice decomposition is invalid: %v", options, err)
			}
		}
	}
}

func TestEasyInputsAreProvedOptimal(t *testing.T) {
	chain := &treewidth.Hypergraph{
		NumVertices: 4, Edges: [][]treewidth.Vertex{{0, 1}, {1, 2}, {2, 3}}, Output: []treewidth.Vertex{0, 3},
		DomainSizes: []uint64{10, 30, 5, 60},
	}
	star := &treewidth.Hypergraph{NumVertices: 4, Edges: [][]treewidth.Vertex{{0, 1}, {0, 2, 3}}}
	star.DomainSizes = chain.DomainSizes
	cycle := graphtest.NewGrid(2, 9).Hypergraph()
	for _, c := range []struct {
		objective string
		h         *treewidth.Hypergraph
		expected  float64
	}{
		{"contraction", chain, math.Log2(4500)}, {"table-size", star, math.Log2(3300)}, {"ghw", star, 1}, {"ghw", cycle, 2},
	} {
		r := decomposeUntil(t, c.h, portfolio.DecomposeOptions{Objective: c.objective}, math.Inf(-1))
		if math.Abs(r.Cost-c.expected) > 1e-6 || !r.IsOptimal() {
			t.Errorf("%s: got cost %g and bound %g, expected %g for both", c.objective, r.Cost, r.CostBound, c.expected)
		}
	}
}

// Without a budget for estimates, each cover of the reported size needs the second, longer search.
func TestCoversHaveTheReportedSize(t *testing.T) {
	for seed := range uint64(10) {
		h, rng := &treewidth.Hypergraph{NumVertices: 60}, testutil.NewRand(seed)
		for range 62 {
			edge := rng.Perm(h.NumVertices)
			h.Edges = append(h.Edges, []treewidth.Vertex{int32(edge[0]), int32(edge[1]), int32(edge[2])})
		}
		options := portfolio.DecomposeOptions{Objective: "ghw", Params: map[string]float64{"cover.estimate_ticks": 0}}
		g, _ := h.Primal()
		options.Initial, _ = treewidth.FromOrder(g, graphtest.RandomOrder(g, seed))
		for target := 14.0; target >= 9; target-- {
			if r := decomposeUntil(t, h, options, target); r.Cost > target {
				t.Errorf("seed %d: got ghw %g, expected at most %g", seed, r.Cost, target)
			}
		}
	}
}

// The largest tensors have over 2^480 elements, so the tree does not keep their indices.
func TestContractionWithOversizedTensorsReportsItsCost(t *testing.T) {
	h := graphtest.NewGrid(16, 16).Hypergraph()
	h.DomainSizes = slices.Repeat([]uint64{1 << 31}, h.NumVertices)
	options := portfolio.DecomposeOptions{Objective: "contraction", Threads: 1}
	first := decomposeUntil(t, h, options, math.Inf(1))
	if r := decomposeUntil(t, h, options, first.Cost-1); r.Cost < 17*31 || r.Cost > first.Cost-1+1e-6 {
		t.Errorf("got cost %g, expected at least %d and at most %g", r.Cost, 17*31, first.Cost-1)
	}
}
