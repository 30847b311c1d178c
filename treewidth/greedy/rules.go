package greedy

import (
	"slices"

	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
)

// Reduced is the result of Reduce. The treewidth of the input is the maximum of LowerBound and that of Kernel. Prefix
// followed by any order of Kernel is an order of the input.
type Reduced struct {
	Prefix      []vertex
	Kernel      *treewidth.Graph
	OriginalIDs []vertex // by kernel vertex: its ID in the input graph
	LowerBound  int
}

// Reduce applies the simplicial, almost simplicial and buddy rules (Bodlaender, Koster and van den Eijkhof, 2005) until
// none applies or budget ticks are used. The last two rules require a degree of at most the current lower bound.
func Reduce(g *treewidth.Graph, lowerBound int, budget work.Ticks, clock *work.Clock) Reduced {
	s, q := newSparseGraph(g), newVertexHeap(g.NumVertices())
	r := Reduced{LowerBound: lowerBound}
	requeue := func(v vertex) { q.setKey(v, float64(s.degree[v])) }
	requeueAll := func() {
		for v := range g.Vertices() {
			if !s.eliminated[v] {
				requeue(v)
			}
		}
	}
	for end, progress := clock.Ticks()+budget, true; progress; {
		requeueAll()
		before, minDegree := r.LowerBound, s.remainingCount
		for len(q.entries) > 0 && clock.Ticks() < end && s.flushTicks(clock) {
			v := q.pop()
			if s.isReducible(v, r.LowerBound) {
				r.Prefix, r.LowerBound = append(r.Prefix, v), max(r.LowerBound, int(s.degree[v]))
				s.eliminateVertex(v)
				s.drainChanged(requeue)
			}
		}
		// The remaining graph is a minor of g, so its minimum degree is a lower bound.
		for v := range g.Vertices() {
			if !s.eliminated[v] {
				minDegree = min(minDegree, int(s.degree[v]))
			}
		}
		if s.remainingCount > 0 {
			r.LowerBound = max(r.LowerBound, minDegree)
		}
		progress = r.LowerBound > before && clock.Ticks() < end && !clock.Stopped()
	}
	r.Kernel, r.OriginalIDs = s.buildRemainingGraph()
	return r
}

func (s *sparseGraph) isReducible(v vertex, lowerBound int) bool {
	neighbors := s.getNeighbors(v)
	degree := len(neighbors)
	// incompleteCount counts the neighbors of v that are not adjacent to all the others. v is almost simplicial if one
	// special neighbor is an endpoint of all missing edges.
	incompleteCount, specialMissingCount := 0, 0
	for _, u := range neighbors {
		missingCount := degree - 1 - len(s.findCommonNeighbors(u, v))
		if missingCount == 0 {
			continue
		}
		if degree > lowerBound {
			return false
		}
		incompleteCount++
		if missingCount > 1 {
			if specialMissingCount > 0 {
				return degree == 3 && s.hasBuddy(v)
			}
			specialMissingCount = missingCount
		}
	}
	return incompleteCount == 0 || incompleteCount == max(specialMissingCount, 1)+1
}

// hasBuddy reports whether another vertex has the same three neighbors as v.
func (s *sparseGraph) hasBuddy(v vertex) bool {
	neighbors := s.getNeighbors(v)
	return slices.ContainsFunc(s.findCommonNeighbors(neighbors[0], neighbors[1]), func(u vertex) bool {
		return u != v && s.degree[u] == 3 && slices.Equal(s.getNeighbors(u), neighbors)
	})
}
