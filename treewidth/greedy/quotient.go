package greedy

import (
	"slices"

	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
)

// quotientGraph is an elimination graph that represents each clique (element) as a vertex list, indexed by the pivot
// that created it. Its size is linear in that of the input graph.
type quotientGraph struct {
	edges        [][]vertex // by vertex: the neighbors that share no clique with it
	cliques      [][]vertex // by vertex: the cliques that contain it
	members      [][]vertex // by clique; nil after absorption into a later clique
	degree       []int32
	eliminated   []bool
	stamp        []vertex // by vertex or clique: the last pivot that visited it
	outsideCount []int32  // by clique: the number of members outside the pivot's clique
	queue        *vertexHeap
	order        []vertex
}

// ComputeAMDOrder returns an approximate minimum degree order (AMD; Amestoy, Davis and Duff, 1996), without storing
// the fill. Dense vertices are ordered last. After budget ticks, or once clock stops, the remaining vertices
// are appended without further degree updates, so the order is always complete.
func ComputeAMDOrder(g *treewidth.Graph, budget work.Ticks, clock *work.Clock) []treewidth.Vertex {
	n := g.NumVertices()
	q := &quotientGraph{
		edges: make([][]vertex, n), cliques: make([][]vertex, n), members: make([][]vertex, n),
		degree: make([]int32, n), eliminated: make([]bool, n), stamp: slices.Repeat([]vertex{-1}, n),
		outsideCount: make([]int32, n), queue: newVertexHeap(n),
	}
	var denseVertices []vertex
	backing := make([]vertex, 2*g.NumEdges())
	for v := range g.Vertices() {
		degree := copy(backing, g.Neighbors(v))
		q.edges[v], q.degree[v], backing = backing[:degree], int32(degree), backing[degree:]
		if degree*degree > params.TWAMDDenseFactor.Get(clock)*n {
			q.eliminated[v], denseVertices = true, append(denseVertices, v)
		} else {
			q.queue.setKey(v, float64(degree))
		}
	}
	for end := clock.Ticks() + budget; len(q.queue.entries) > 0; {
		v := q.queue.pop()
		q.order = append(q.order, v)
		if clock.Ticks() < end && !clock.Stopped() {
			clock.AddTicks(q.eliminateVertex(v))
		}
	}
	return append(q.order, denseVertices...)
}

func (q *quotientGraph) eliminateVertex(pivot vertex) work.Ticks {
	q.eliminated[pivot] = true
	var clique []vertex
	ticks := 20
	addToClique := func(list []vertex) {
		ticks += len(list)
		for _, v := range list {
			if !q.eliminated[v] && q.stamp[v] != pivot {
				q.stamp[v], clique = pivot, append(clique, v)
			}
		}
	}
	addToClique(q.edges[pivot])
	for _, c := range q.cliques[pivot] {
		addToClique(q.members[c])
		q.members[c] = nil
	}
	q.members[pivot], q.cliques[pivot] = clique, nil
	for _, v := range clique {
		for _, c := range q.cliques[v] {
			if q.stamp[c] != pivot {
				q.stamp[c], q.outsideCount[c] = pivot, int32(len(q.members[c]))
			}
			q.outsideCount[c]--
		}
	}
	for _, v := range clique {
		ticks += 6 + len(q.cliques[v]) + len(q.edges[v])/2
		q.edges[v] = slices.DeleteFunc(q.edges[v], func(u vertex) bool { return q.eliminated[u] || q.stamp[u] == pivot })
		externalDegree, kept := len(q.edges[v]), q.cliques[v][:0]
		for _, c := range q.cliques[v] {
			if q.outsideCount[c] <= 0 {
				q.members[c] = nil
				continue
			}
			externalDegree, kept = externalDegree+int(q.outsideCount[c]), append(kept, c)
		}
		q.cliques[v] = append(kept, pivot)
		q.degree[v] = int32(min(min(externalDegree, int(q.degree[v])-1)+len(clique)-1, len(q.queue.entries)))
		key := float64(q.degree[v])
		if externalDegree == 0 { // simplicial
			key = -1
		}
		q.queue.setKey(v, key)
	}
	return work.Ticks(ticks)
}
