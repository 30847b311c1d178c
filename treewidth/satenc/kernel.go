package satenc

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/satchel/satchel/internal/bitset"
	"github.com/satchel/satchel/internal/graphutil"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
)

// kernel is the part of a graph that needs variables. Some optimal order ends with any given clique, so only the other
// vertices are ordered. A local instance of TW-SLIM is mostly one clique.
type kernel struct {
	clique []vertex
	free   []vertex // the other vertices
	// The targets are the free vertices, by index, followed by the classes of the clique's vertices that have the same
	// free neighbors.
	targetSizes []int64       // by target: its number of vertices
	adjacent    bitset.Matrix // by free vertex: the adjacent targets
	// reachable has, by free vertex, the targets that may be its neighbors when it is eliminated: those in or adjacent
	// to its component of the graph without the clique.
	reachable bitset.Matrix
}

// findClique removes vertices of minimum degree until a clique remains, and then makes that maximal.
func findClique(g *treewidth.Graph, clock *work.Clock) bitset.Set {
	n := g.NumVertices()
	clique, degrees := bitset.New(n), make([]int32, n)
	for v := range g.Vertices() {
		clique.Add(v)
		degrees[v] = int32(len(g.Neighbors(v)))
	}
	var removed []vertex
	for size := n; size > 0 && int(slices.Min(degrees)) < size-1; size-- {
		v := vertex(slices.Index(degrees, slices.Min(degrees)))
		clique.Remove(v)
		removed, degrees[v] = append(removed, v), math.MaxInt32
		for _, u := range g.Neighbors(v) {
			degrees[u]--
		}
		clock.AddTicks(work.Ticks(n))
	}
	for _, v := range slices.Backward(removed) {
		missingCount := clique.Len()
		for _, u := range g.Neighbors(v) {
			if clique.Has(u) {
				missingCount--
			}
		}
		if missingCount == 0 {
			clique.Add(v)
		}
	}
	return clique
}

// newKernel returns the kernel of g, or nil if it has more than tw.sat_max_free_vertices free vertices.
func newKernel(g *treewidth.Graph, clock *work.Clock) *kernel {
	clique := findClique(g, clock)
	k := &kernel{clique: clique.AppendTo(nil), free: slices.DeleteFunc(slices.Collect(g.Vertices()), clique.Has)}
	if len(k.free) > params.TWSATMaxFreeVertices.Get(clock) {
		return nil
	}
	targets, signatures := make([]int32, g.NumVertices()), make([][]byte, g.NumVertices())
	for i, v := range k.free {
		targets[v], k.targetSizes = int32(i), append(k.targetSizes, 1)
		for _, u := range g.Neighbors(v) {
			signatures[u] = binary.AppendUvarint(signatures[u], uint64(i))
		}
	}
	classes := map[string]int32{}
	for _, v := range k.clique {
		target, isKnown := classes[string(signatures[v])]
		if !isKnown {
			target, k.targetSizes = int32(len(k.targetSizes)), append(k.targetSizes, 0)
			classes[string(signatures[v])] = target
		}
		targets[v] = target
		k.targetSizes[target]++
	}
	k.adjacent = bitset.NewMatrix(len(k.free), len(k.targetSizes))
	k.reachable = bitset.NewMatrix(len(k.free), len(k.targetSizes))
	for i, v := range k.free {
		for _, u := range g.Neighbors(v) {
			k.adjacent.Row(int32(i)).Add(targets[u])
		}
	}
	for _, component := range graphutil.NewSubgraphBuilder(g).BuildTorso(k.free, nil).Components() {
		union := bitset.New(len(k.targetSizes))
		for _, i := range component {
			union.Or(k.adjacent.Row(i))
		}
		for _, i := range component {
			copy(k.reachable.Row(i), union)
			k.reachable.Row(i).Remove(i)
		}
	}
	clock.AddTicks(work.Ticks(4 * len(k.free) * g.NumVertices()))
	return k
}

// computeDegrees returns the number of neighbors of each free vertex when it is eliminated. order has their indices.
func (k *kernel) computeDegrees(order []int32) []int {
	degrees, neighbors := make([]int, len(order)), bitset.NewMatrix(len(order), len(k.targetSizes))
	eliminated := bitset.New(len(k.targetSizes))
	for i, u := range order {
		row := neighbors.Row(u)
		eliminated.Add(u)
		row.Or(k.adjacent.Row(u))
		row.AndNot(eliminated)
		for target := range row.All() {
			degrees[u] += int(k.targetSizes[target])
		}
		if parent := slices.IndexFunc(order[i:], row.Has); parent >= 0 {
			neighbors.Row(order[i+parent]).Or(row)
		}
	}
	return degrees
}

// expandOrder returns the free vertices with the given indices, followed by the clique.
func (k *kernel) expandOrder(order []int32) (vertices []vertex) {
	for _, u := range order {
		vertices = append(vertices, k.free[u])
	}
	return append(vertices, k.clique...)
}

// areTwins reports whether the free vertices u and v have the same other neighbors.
func (k *kernel) areTwins(u, v int32) bool {
	common := k.adjacent.Row(u).CountCommon(k.adjacent.Row(v))
	if k.adjacent.Row(u).Has(v) {
		common++
	}
	return common == k.adjacent.Row(u).Len() && common == k.adjacent.Row(v).Len()
}
