package counting

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/internal/sethash"
	"github.com/satchel/satchel/solvers/work"
)

// orientation is a graph whose vertices are constraints. An edge joins a constraint that contains a literal and one
// that contains its negation. A model assigns each edge to the endpoint whose literal is true, so a vertex gets at most
// its bound of edges. By Hakimi's theorem (1965), such an assignment exists unless a set of vertices spans more edges
// than the sum of its bounds.
type orientation struct {
	constraints []atMost
	// otherEnds lists for each vertex the other endpoints of the edges that are assigned to it.
	otherEnds [][]int32
	parents   []int32 // by vertex: its predecessor in the current search, itself for a root, or -1
	queue     []int32
	clock     *work.Clock
}

// refuteByFlow reports whether the edges of the constraints have no feasible orientation.
func refuteByFlow(constraints []atMost, numVars int, clock *work.Clock) bool {
	o := orientation{
		constraints: constraints, otherEnds: make([][]int32, len(constraints)),
		parents: slices.Repeat([]int32{-1}, len(constraints)), clock: clock,
	}
	varHashes := make([]uint64, len(constraints))
	for i, c := range constraints {
		varHashes[i] = sethash.HashVars(c.lits)
	}
	occurrences := listOccurrences(constraints, numVars, clock)
	var unpaired []int32
	for v := range cnf.Var(numVars) {
		unpaired = append(unpaired[:0], occurrences.Of(v.Neg())...)
		for _, a := range occurrences.Of(v.Pos()) {
			// The two directions of an equality cancel each other, so they are not paired.
			k := slices.IndexFunc(unpaired, func(b int32) bool { return varHashes[a] != varHashes[b] })
			if k < 0 {
				continue
			}
			b := unpaired[k]
			unpaired[k], unpaired = unpaired[len(unpaired)-1], unpaired[:len(unpaired)-1]
			if !o.addEdge(a, b) {
				return true
			}
			if clock.Stopped() {
				return false
			}
		}
	}
	return false
}

// addEdge adds an edge between a and b, and assigns it to one of them. If both are at their bounds, it first reverses a
// shortest path to a vertex below its bound. It returns false if no such path exists.
func (o *orientation) addEdge(a, b int32) bool {
	hasSlack := func(v int32) bool { return len(o.otherEnds[v]) < o.constraints[v].bound }
	o.queue, o.parents[a], o.parents[b] = append(o.queue[:0], a, b), a, b
	target := slices.IndexFunc(o.queue, hasSlack)
	for k := 0; k < len(o.queue) && target < 0; k++ {
		for _, next := range o.otherEnds[o.queue[k]] {
			if o.parents[next] < 0 {
				o.parents[next], o.queue = o.queue[k], append(o.queue, next)
				if hasSlack(next) {
					target = len(o.queue) - 1
				}
			}
		}
		o.clock.AddTicks(work.Ticks(2 + len(o.otherEnds[o.queue[k]])))
	}
	if target >= 0 {
		v := o.queue[target]
		for ; o.parents[v] != v; v = o.parents[v] {
			parent := o.parents[v]
			position := slices.Index(o.otherEnds[parent], v)
			o.otherEnds[parent] = slices.Delete(o.otherEnds[parent], position, position+1)
			o.otherEnds[v] = append(o.otherEnds[v], parent)
		}
		o.otherEnds[v] = append(o.otherEnds[v], a^b^v)
	}
	for _, v := range o.queue {
		o.parents[v] = -1
	}
	o.clock.AddTicks(8)
	return target >= 0
}
