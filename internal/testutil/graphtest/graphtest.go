// Package graphtest provides random graphs and brute-force reference algorithms for treewidth tests.
package graphtest

import (
	"math/bits"
	"slices"

	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/treewidth"
)

// RandomGraph returns a graph of at most maxVertices vertices, with a random density.
func RandomGraph(seed uint64, maxVertices int) *treewidth.Graph {
	rng := testutil.NewRand(seed)
	n := max(rng.IntN(maxVertices+1), rng.IntN(maxVertices+1))
	densities := []float64{rng.Float64(), rng.Float64() / 2, 5 * rng.Float64() / float64(n+1), 4 / float64(n+1)}
	density := densities[rng.IntN(len(densities))]
	bandwidth := []int{n, n, 2 + n/3}[rng.IntN(3)] // a small bandwidth produces small separators
	var edges [][2]treewidth.Vertex
	permutation := rng.Perm(n)
	for u := range n {
		for v := max(0, u-bandwidth); v < u; v++ {
			if rng.Float64() < density {
				edges = append(edges, [2]treewidth.Vertex{int32(permutation[u]), int32(permutation[v])})
			}
		}
	}
	return mustNewGraph(n, edges)
}

// NewGrid returns the rows-by-columns grid graph, whose treewidth is min(rows, columns).
func NewGrid(rows, columns int) *treewidth.Graph {
	var edges [][2]treewidth.Vertex
	for v := range int32(rows * columns) {
		if int(v)%columns > 0 {
			edges = append(edges, [2]treewidth.Vertex{v, v - 1})
		}
		if int(v) >= columns {
			edges = append(edges, [2]treewidth.Vertex{v, v - int32(columns)})
		}
	}
	return mustNewGraph(rows*columns, edges)
}

func mustNewGraph(n int, edges [][2]treewidth.Vertex) *treewidth.Graph {
	g, err := treewidth.NewGraph(n, edges)
	if err != nil {
		panic(err)
	}
	return g
}

// RandomOrder returns the vertices in a random order.
func RandomOrder(g *treewidth.Graph, seed uint64) []treewidth.Vertex {
	order := slices.Collect(g.Vertices())
	testutil.NewRand(seed).Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	return order
}

// ComputeTreewidth returns the treewidth of g by dynamic programming over all vertex subsets.
func ComputeTreewidth(g *treewidth.Graph) int {
	n := g.NumVertices()
	adjacent := make([]uint32, n)
	for v := range g.Vertices() {
		for _, u := range g.Neighbors(v) {
			adjacent[v] |= 1 << u
		}
	}
	width := slices.Repeat([]int{n}, 1<<n)
	width[0] = -1
	for eliminated := range uint32(1) << n {
		for v := range n {
			reached, expanded := adjacent[v], uint32(0)
			for reached&eliminated&^expanded != 0 {
				u := bits.TrailingZeros32(reached & eliminated &^ expanded)
				reached, expanded = reached|adjacent[u], expanded|1<<u
			}
			if next := eliminated | 1<<v; next != eliminated {
				width[next] = min(width[next], max(width[eliminated], bits.OnesCount32(reached&^next)))
			}
		}
	}
	return width[len(width)-1]
}

// SimulateElimination eliminates the vertices one by one and returns the neighbors of each at the time of its
// elimination, or nil if order is not a permutation.
func SimulateElimination(g *treewidth.Graph, order []treewidth.Vertex) [][]treewidth.Vertex {
	if !slices.Equal(slices.Sorted(slices.Values(order)), slices.Collect(g.Vertices())) {
		return nil
	}
	later := make([][]treewidth.Vertex, len(order))
	for v := range g.Vertices() {
		later[v] = slices.Clone(g.Neighbors(v))
	}
	for _, v := range order {
		for _, u := range later[v] {
			merged := slices.Compact(slices.Sorted(slices.Values(slices.Concat(later[u], later[v]))))
			later[u] = slices.DeleteFunc(merged, func(w treewidth.Vertex) bool { return w == u || w == v })
		}
	}
	return later
}

// ComputeWidth returns the width of order by SimulateElimination, or treewidth.MaxVertices if it is not a permutation.
func ComputeWidth(g *treewidth.Graph, order []treewidth.Vertex) int {
	later, width := SimulateElimination(g, order), -1
	if later == nil {
		return treewidth.MaxVertices
	}
	for _, neighbors := range later {
		width = max(width, len(neighbors))
	}
	return width
}
