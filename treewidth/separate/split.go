// Package separate splits a graph at safe separators. The treewidth of the graph is the maximum over the parts.
package separate

import (
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/satchel/satchel/internal/graphutil"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
)

type vertex = treewidth.Vertex

// Part is a subgraph in which the adjacent safe separators are cliques. Its vertices are numbered in the elimination
// order passed to Split, so the identity permutation is that order restricted to the part.
type Part struct {
	Graph          *treewidth.Graph
	originalIDs    []vertex
	separatorStart int // the vertices from this index on form the separator shared with later parts
}

// Split tests the separators of e for safety for up to budget ticks, and splits g at the safe ones. e should be a
// minimal triangulation, whose separators are the most likely to be safe.
func Split(g *treewidth.Graph, e *treewidth.Elimination, budget work.Ticks, rng *rand.Rand, clock *work.Clock) []Part {
	n := g.NumVertices()
	d, bagOf := e.Decomposition(0)
	position, size := make([]int32, n), make([]int32, n)
	for i, v := range e.Order {
		position[v] = int32(i)
		size[v]++
		if e.Parent[v] >= 0 {
			size[e.Parent[v]] += size[v]
		}
	}
	checker := safetyChecker{g: g, rng: rng, clock: clock, owner: make([]int32, n), previous: make([]vertex, n)}
	subgraphs, end := graphutil.NewSubgraphBuilder(g), clock.Ticks()+budget

	// Each subtree is contiguous in e.Order, so its pending vertices and cliques are at the top of these stacks.
	var parts []Part
	var pending []vertex
	var cliques [][]vertex
	var cliquePositions []int32
	for _, v := range e.Order {
		pending = append(pending, v)
		parent := e.Parent[v]
		if parent >= 0 && (bagOf[parent] == bagOf[v] || clock.Ticks() > end || clock.Stopped()) {
			continue
		}
		start := position[v] - size[v] + 1
		inSubtree := func(u vertex) bool { return start <= position[u] && position[u] <= position[v] }
		separator := slices.DeleteFunc(slices.Clone(d.Bags[bagOf[v]]), inSubtree)
		checker.ticks = work.Ticks(10 + len(separator))
		safe := checker.isSafe(separator, inSubtree)
		clock.AddTicks(checker.ticks)
		if !safe {
			continue
		}
		first := sort.Search(len(pending), func(i int) bool { return position[pending[i]] >= start })
		firstClique, _ := slices.BinarySearch(cliquePositions, start)
		cliques, cliquePositions = append(cliques, separator), append(cliquePositions, position[v])
		originalIDs := slices.Concat(pending[first:], separator)
		part := Part{subgraphs.BuildTorso(originalIDs, cliques[firstClique:]), originalIDs, len(pending) - first}
		clock.AddTicks(work.Ticks(50 + 4*part.Graph.NumEdges()))
		parts, pending = append(parts, part), pending[:first]
		cliques = append(cliques[:firstClique], separator)
		cliquePositions = append(cliquePositions[:firstClique], position[v])
	}
	return parts
}

// AppendOrder appends the part's non-separator vertices to fullOrder, given any elimination order of p.Graph. Call it
// on the parts in the order in which Split returned them.
func (p *Part) AppendOrder(fullOrder, order []treewidth.Vertex) []treewidth.Vertex {
	if slices.Max(order[:p.separatorStart]) >= vertex(p.separatorStart) { // order does not end with the separator
		separator := slices.Collect(p.Graph.Vertices())[p.separatorStart:]
		e := treewidth.Eliminate(p.Graph, order)
		d, bagOf := e.Decomposition(e.Width + 1)
		order = d.OrderFrom(int(graphutil.FindCliqueBag(bagOf, separator)), separator)
	}
	for _, v := range order[:p.separatorStart] {
		fullOrder = append(fullOrder, p.originalIDs[v])
	}
	return fullOrder
}
