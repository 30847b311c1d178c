package minor

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/satchel/satchel/internal/bitset"
	"github.com/satchel/satchel/internal/graphutil"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
	"github.com/satchel/satchel/treewidth/exact"
)

type vertex = treewidth.Vertex

// edge has its lower endpoint first.
type edge [2]vertex

func newEdge(u, v vertex) edge { return edge{min(u, v), max(u, v)} }

// minor is a contraction of its parent, which is nil for the input graph.
type minor struct {
	graph      *treewidth.Graph
	parent     *minor
	images     []vertex      // by vertex of parent: the vertex that it is contracted into
	contracted []edge        // the edges of parent that are contracted
	order      []vertex      // the best one known
	pid        *exact.Search // nil until the first use
	// risks estimates for each edge how likely its contraction gives a graph of the width to decide. It is +Inf if that
	// is known: the edge is then critical.
	risks map[edge]float64
	pool  bagPool
}

// recordSample updates the risks with the bags of a decomposition that are one vertex too large. Contracting an edge
// shrinks those that contain it.
func (m *minor) recordSample(bags []bitset.Set, clock *work.Clock) {
	if len(bags) > params.MinorMaxSampleBags.Get(clock) {
		return
	}
	decay := params.MinorRiskDecay.Get(clock)
	union := slices.Clone(bags[0])
	for _, bag := range bags {
		union.Or(bag)
	}
	for v := range union.All() {
		for _, u := range m.graph.Neighbors(v) {
			if u > v || !union.Has(u) {
				continue
			}
			remainingCount := 0
			for _, bag := range bags {
				if !bag.Has(u) || !bag.Has(v) {
					remainingCount++
				}
			}
			if remainingCount == 0 {
				m.risks[edge{u, v}] = math.Inf(1)
			} else if remainingCount < len(bags) {
				m.risks[edge{u, v}] += math.Pow(decay, float64(remainingCount))
			}
			clock.AddTicks(15)
		}
	}
}

// selectEdges returns up to count disjoint edges that are not critical. Like the least-c strategy of Bodlaender, Koster
// and Wolle (2006), it prefers an endpoint of low degree and few common neighbors, which keeps the graph dense.
func (m *minor) selectEdges(count int, rng *rand.Rand, clock *work.Clock) (selected []edge) {
	type candidate struct {
		edge
		key float64
	}
	var candidates []candidate
	g, adjacent := m.graph, graphutil.BuildMatrix(m.graph)
	sharedWeight, maxDegreeWeight := params.MinorSharedWeight.Get(clock), params.MinorMaxDegreeWeight.Get(clock)
	for v := range g.Vertices() {
		for _, u := range g.Neighbors(v) {
			if u < v && !math.IsInf(m.risks[edge{u, v}], 1) {
				a, b := float64(len(g.Neighbors(u))), float64(len(g.Neighbors(v)))
				key := min(a, b) + float64(maxDegreeWeight*max(a, b)) + rng.Float64()
				key += float64(sharedWeight * float64(adjacent.Row(u).CountCommon(adjacent.Row(v))))
				key += params.MinorRiskWeight.Get(clock) * math.Log(m.risks[edge{u, v}]+params.MinorRiskFloor.Get(clock))
				candidates = append(candidates, candidate{edge{u, v}, key})
			}
		}
	}
	slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Compare(a.key, b.key) })
	clock.AddTicks(30 * graphutil.GetSize(g))
	isMatched := bitset.New(g.NumVertices())
	for _, c := range candidates {
		if len(selected) < count && !isMatched.Has(c.edge[0]) && !isMatched.Has(c.edge[1]) {
			isMatched.Add(c.edge[0])
			isMatched.Add(c.edge[1])
			selected = append(selected, c.edge)
		}
	}
	return selected
}

// contractEdges returns the minor in which the given disjoint edges are contracted. Its order is no wider than m's.
func (m *minor) contractEdges(edges []edge, clock *work.Clock) *minor {
	child := &minor{parent: m, contracted: edges, risks: map[edge]float64{}}
	child.images = slices.Repeat([]vertex{-1}, m.graph.NumVertices())
	for i, e := range edges {
		child.images[e[0]], child.images[e[1]] = vertex(i), vertex(i)
	}
	count := len(edges)
	var images [][2]vertex
	for v := range m.graph.Vertices() {
		if child.images[v] < 0 {
			child.images[v] = vertex(count)
			count++
		}
		for _, u := range m.graph.Neighbors(v) {
			if u < v {
				image := newEdge(child.images[u], child.images[v])
				images = append(images, image)
				child.risks[image] += params.MinorRiskInheritance.Get(clock) * m.risks[edge{u, v}]
			}
		}
	}
	child.graph, _ = treewidth.NewGraph(count, images) // the edges are in range
	isListed := bitset.New(count)
	for _, v := range slices.Backward(m.order) {
		if image := child.images[v]; !isListed.Has(image) {
			isListed.Add(image)
			child.order = append(child.order, image)
		}
	}
	slices.Reverse(child.order)
	child.inheritBags(clock)
	clock.AddTicks(20 * graphutil.GetSize(m.graph))
	return child
}

// liftOrder returns the order of m.parent in which each contracted edge takes the position of its vertex in order.
func (m *minor) liftOrder(order []vertex) []vertex {
	positions := make([]int32, len(order))
	for i, v := range order {
		positions[v] = int32(i)
	}
	lifted := slices.Clone(m.parent.order)
	slices.SortStableFunc(lifted, func(u, v vertex) int { return int(positions[m.images[u]] - positions[m.images[v]]) })
	return lifted
}

// releaseTables discards the PID tables of m's ancestors, and then its own, beyond half the memory limit of one search.
func (m *minor) releaseTables(clock *work.Clock) {
	var total uint64
	for ; m != nil; m = m.parent {
		if m.pid != nil {
			total += m.pid.CountBytes()
			if total > exact.GetMaxBytes(clock)/2 {
				m.pid, m.pool.isCandidate = nil, nil
			}
		}
	}
}
