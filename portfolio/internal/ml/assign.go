package ml

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// flowNetwork is a minimum-cost flow from points to clusters. Its residual network is contracted to the clusters:
// arcs[from][to] is the minimum-cost reassignment of one point from cluster from to cluster to.
type flowNetwork struct {
	costs   [][]int64 // by point and cluster
	members [][]int
	arcs    [][]arc
}

type arc struct {
	cost  int64
	point int // -1 if the cluster is empty
}

// sizePenalty is the cost of each point by which a cluster violates its size bounds. It exceeds any path's cost.
const sizePenalty = 1 << 56

// assignPoints returns the minimum-cost assignment of points to clusters with sizes in [minSize, maxSize]. It starts
// from the nearest clusters, and augments along shortest paths.
func assignPoints(costs [][]float64, minSize, maxSize int) (labels []int) {
	k, maxCost := len(costs[0]), math.SmallestNonzeroFloat64
	for _, row := range costs {
		maxCost = max(maxCost, floats.Max(row))
	}
	n := flowNetwork{costs: make([][]int64, len(costs)), members: make([][]int, k), arcs: make([][]arc, k)}
	for p, row := range costs {
		n.costs[p] = make([]int64, k)
		for c, cost := range row {
			n.costs[p][c] = int64(cost / maxCost * (1 << 40)) // integers avoid spurious negative cycles
		}
		nearest := floats.MinIdx(row)
		n.members[nearest] = append(n.members[nearest], p)
	}
	for c := range k {
		n.rebuildArcs(c)
	}
	for n.augmentFlow(func(size int) int64 { return sizePenalty * int64(max(0, minSize-size, size-maxSize)) }) {
	}
	labels = make([]int, len(costs))
	for c, members := range n.members {
		for _, p := range members {
			labels[p] = c
		}
	}
	return labels
}

// rebuildArcs recomputes the arcs that leave cluster from.
func (n *flowNetwork) rebuildArcs(from int) {
	n.arcs[from] = slices.Repeat([]arc{{point: -1}}, len(n.members))
	for _, p := range n.members[from] {
		n.updateArcs(from, p)
	}
}

func (n *flowNetwork) updateArcs(from, p int) {
	for to, cost := range n.costs[p] {
		if a := &n.arcs[from][to]; a.point < 0 || cost-n.costs[p][from] < a.cost {
			*a = arc{cost - n.costs[p][from], p}
		}
	}
}

// augmentFlow sends one unit of flow along the shortest path if its cost is negative, and reports whether it did.
func (n *flowNetwork) augmentFlow(penalty func(size int) int64) bool {
	k := len(n.members)
	distance, previous, dirty := make([]int64, k), make([]int, k), slices.Repeat([]bool{true}, k)
	for c, members := range n.members {
		distance[c], previous[c] = penalty(len(members)-1)-penalty(len(members)), -1
	}
	for from := 0; from >= 0; from = slices.Index(dirty, true) { // Bellman-Ford
		dirty[from] = false
		for to, a := range n.arcs[from] {
			if a.point >= 0 && distance[from]+a.cost < distance[to] {
				distance[to], previous[to], dirty[to] = distance[from]+a.cost, from, true
			}
		}
	}
	for c, members := range n.members {
		distance[c] += penalty(len(members)+1) - penalty(len(members))
	}
	to := slices.Index(distance, slices.Min(distance))
	if distance[to] >= 0 {
		return false
	}
	for from := previous[to]; from >= 0; to, from = from, previous[from] {
		p := n.arcs[from][to].point
		n.members[from] = slices.DeleteFunc(n.members[from], func(q int) bool { return q == p })
		n.members[to] = append(n.members[to], p)
		n.updateArcs(to, p)
		n.rebuildArcs(from)
	}
	return true
}
