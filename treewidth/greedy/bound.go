package greedy

import (
	"math/rand/v2"

	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
)

// ComputeLowerBound returns the contraction degeneracy bound MMD+ with the least-c strategy (Bodlaender, Koster and
// Wolle, 2006): it repeatedly contracts a vertex of minimum degree into the neighbor with the fewest common neighbors,
// and returns the largest minimum degree seen. After budget ticks it returns the current bound, which is valid.
func ComputeLowerBound(g *treewidth.Graph, budget work.Ticks, rng *rand.Rand, clock *work.Clock) int {
	s, q := newSparseGraph(g), newVertexHeap(g.NumVertices())
	requeue := func(v vertex) { q.setKey(v, float64(s.degree[v])+rng.Float64()/2) }
	for v := range g.Vertices() {
		requeue(v)
	}
	bound := -1
	for end := clock.Ticks() + budget; s.remainingCount > bound+1; {
		v := q.pop()
		bound = max(bound, int(s.degree[v]))
		if clock.Ticks() > end || !s.flushTicks(clock) {
			break
		}
		target, minShared := vertex(-1), 0
		for _, u := range s.getNeighbors(v) {
			shared := len(s.findCommonNeighbors(u, v))
			if target < 0 || shared < minShared || shared == minShared && s.degree[u] < s.degree[target] {
				target, minShared = u, shared
			}
		}
		for _, u := range s.getNeighbors(v) {
			if u != target {
				s.addEdge(u, target)
			}
		}
		s.removeVertex(v)
		s.drainChanged(requeue)
	}
	return bound
}
