package parity

import (
	"math"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/work"
)

// cycleSearch bounds the distance of a code: a system in which the all-false assignment violates only one constraint.
// It selects even rows such that each variable is in at most two of them. These rows and a boundary vertex are the
// vertices of a graph. Each variable is an edge between its selected rows, with the boundary vertex instead of a
// missing row. Every solution then contains a cycle with an odd number of variables of a logical observable. The bound
// is the optimum if all rows are selected, as for surface codes (Dennis, Kitaev, Landahl and Preskill, 2002).
type cycleSearch struct {
	*system
	rowIndices [][]int32 // by variable
	labels     []cnf.Var // by variable
	// outputVars maps a row to its output, if it has one: a variable without weight or label that is in no other row.
	outputVars map[int32]cnf.Var

	endpoints    [][2]int32  // by variable: its selected rows, or the boundary vertex len(rows)
	edges        [][]cnf.Var // by vertex
	edgeWeights  []uint64    // by variable
	isObservable []bool      // by variable

	// A node is 2*vertex + parity, where parity is that of the observable on the path from the source.
	distances   []uint64  // by node
	parentEdges []cnf.Var // by node
	reached     []int32
	queue       nodeQueue
	minWeight   uint64 // of the odd cycles so far
}

// boundByCycles updates the lower bound, and submits the shortest cycles. It does nothing unless s describes a code.
func boundByCycles(s *system) {
	c := &cycleSearch{system: s, rowIndices: s.listRowIndices(), outputVars: map[int32]cnf.Var{}}
	c.labels = c.findLabels()
	for _, v := range s.vars {
		if c.isOutput(v) {
			c.outputVars[c.rowIndices[v][0]] = v
		}
	}
	observables := c.listObservables()
	if len(observables) == 0 {
		return
	}
	c.buildGraph(observables)
	c.edgeWeights = c.computeEdgeWeights()
	c.minWeight, c.isObservable = s.getUpperBound(), make([]bool, len(s.weights))
	c.distances = slices.Repeat([]uint64{math.MaxUint64}, 2*len(c.edges))
	c.parentEdges = make([]cnf.Var, len(c.distances))
	isSearched := make([]bool, len(c.edges))
	for _, observable := range observables {
		clear(c.isObservable)
		clear(isSearched)
		s.run.Clock.AddTicks(work.Ticks(len(s.weights)/64 + len(observable)))
		for _, v := range observable {
			c.isObservable[v] = true
		}
		for _, v := range observable {
			if ends := c.endpoints[v]; !isSearched[ends[0]] && !isSearched[ends[1]] && !s.run.Done() {
				c.searchFrom(ends[1], isSearched)
				isSearched[ends[1]] = true
			}
		}
	}
	if !s.run.Done() {
		s.updateLowerBound(c.minWeight)
	}
}

// listObservables returns sets of variables such that each solution has an odd number of true variables in one of
// them. It returns nil unless the all-false assignment violates exactly one constraint.
func (c *cycleSearch) listObservables() (observables [][]cnf.Var) {
	violatedCount := 0
	for _, row := range c.rows {
		if row.IsOdd {
			violatedCount, observables = violatedCount+1, append(observables, row.Vars)
		}
	}
	for _, clause := range c.clauses.All() {
		if slices.ContainsFunc(clause, func(l cnf.Lit) bool { return !l.IsPos() }) {
			continue
		}
		violatedCount++
		for _, l := range clause {
			v := l.Var()
			observable := []cnf.Var{v}
			if c.isOutput(v) {
				row := c.rows[c.rowIndices[v][0]]
				observable = slices.DeleteFunc(slices.Clone(row.Vars), func(u cnf.Var) bool { return u == v })
			}
			observables = append(observables, observable)
		}
	}
	if violatedCount != 1 {
		return nil
	}
	return observables
}

func (c *cycleSearch) isOutput(v cnf.Var) bool {
	return c.weights[v] == 0 && c.labels[v] == noLabel && len(c.rowIndices[v]) == 1
}

func (c *cycleSearch) isCheck(row int32) bool {
	_, hasOutput := c.outputVars[row]
	return !hasOutput && !c.rows[row].IsOdd
}

// buildGraph selects rows greedily, in the order of orderChecks.
func (c *cycleSearch) buildGraph(observables [][]cnf.Var) {
	checks := make([][]int32, len(c.weights))
	for _, v := range c.vars {
		checks[v] = slices.DeleteFunc(slices.Clone(c.rowIndices[v]), func(i int32) bool { return !c.isCheck(i) })
		c.run.Clock.AddTicks(work.Ticks(16 + 8*len(c.rowIndices[v])))
	}
	boundary := int32(len(c.rows))
	c.endpoints = slices.Repeat([][2]int32{{boundary, boundary}}, len(c.weights))
	for _, i := range c.orderChecks(slices.Concat(observables...), checks) {
		if !slices.ContainsFunc(c.rows[i].Vars, func(v cnf.Var) bool { return c.endpoints[v][1] != boundary }) {
			for _, v := range c.rows[i].Vars {
				c.endpoints[v] = [2]int32{i, c.endpoints[v][0]}
			}
		}
	}
	// Of parallel edges with equal weight, the search takes the first, which violates the fewest unselected rows.
	c.edges = make([][]cnf.Var, boundary+1)
	byCheckCount := func(a, b cnf.Var) int { return len(checks[a]) - len(checks[b]) }
	for _, v := range slices.SortedStableFunc(slices.Values(c.vars), byCheckCount) {
		for _, vertex := range slices.Compact([]int32{c.endpoints[v][0], c.endpoints[v][1]}) {
			c.edges[vertex] = append(c.edges[vertex], v)
		}
	}
}

// orderChecks returns all checks. First come those that a breadth-first search from seeds reaches through variables
// that are in at most two checks. The search skips a variable that is in two boundary checks, where a boundary check
// has a variable that is in no other check. In a CSS code, the skipped variable may be a Y error, which would connect
// the checks of the observable's type to those of the other type.
func (c *cycleSearch) orderChecks(seeds []cnf.Var, checks [][]int32) (order []int32) {
	isAtBoundary, isListed := make([]bool, len(c.rows)), make([]bool, len(c.rows))
	for _, indices := range checks {
		if len(indices) == 1 {
			isAtBoundary[indices[0]] = true
		}
	}
	appendChecks := func(vars []cnf.Var) {
		for _, v := range vars {
			ends := checks[v]
			if len(ends) == 1 || len(ends) == 2 && (!isAtBoundary[ends[0]] || !isAtBoundary[ends[1]]) {
				for _, i := range ends {
					if !isListed[i] {
						isListed[i], order = true, append(order, i)
					}
				}
			}
		}
	}
	appendChecks(seeds)
	for k := 0; k < len(order); k++ {
		appendChecks(c.rows[order[k]].Vars)
	}
	for i := range int32(len(c.rows)) {
		if !isListed[i] && c.isCheck(i) {
			order = append(order, i)
		}
	}
	return order
}

// followEdge returns the node at the other end of the edge v.
func (c *cycleSearch) followEdge(node int32, v cnf.Var) int32 {
	node ^= 2 * (c.endpoints[v][0] ^ c.endpoints[v][1])
	if c.isObservable[v] {
		node ^= 1
	}
	return node
}

// searchFrom finds the shortest odd cycle through source that avoids the searched vertices, if its weight is below
// minWeight. Dijkstra's algorithm stops at distance minWeight/2: such a cycle consists of two paths from source that
// meet with opposite parities.
func (c *cycleSearch) searchFrom(source int32, isSearched []bool) {
	c.distances[2*source], c.reached = 0, append(c.reached[:0], 2*source)
	c.queue = append(c.queue[:0], queuedNode{0, 2 * source})
	for len(c.queue) > 0 && 2*c.queue[0].distance < c.minWeight && c.run.Clock.AddTicks(16) {
		first := c.queue.popMin()
		if first.distance > c.distances[first.node] {
			continue
		}
		for _, v := range c.edges[first.node/2] {
			next, distance := c.followEdge(first.node, v), first.distance+c.edgeWeights[v]
			if isSearched[next/2] {
				continue
			}
			if opposite := c.distances[next^1]; opposite < c.minWeight && distance+opposite < c.minWeight {
				c.minWeight = distance + opposite
				c.submitCycle(source, v, first.node, next^1)
			}
			if distance < c.distances[next] {
				c.distances[next], c.parentEdges[next], c.reached = distance, v, append(c.reached, next)
				c.queue.pushNode(queuedNode{distance, next})
			}
		}
		c.run.Clock.AddTicks(work.Ticks(2 * len(c.edges[first.node/2])))
	}
	for _, node := range c.reached {
		c.distances[node] = math.MaxUint64
	}
}

// submitCycle submits the cycle that consists of the edge v and the paths from source to the two nodes. It also sets
// the labels and outputs that the cycle implies.
func (c *cycleSearch) submitCycle(source int32, v cnf.Var, nodes ...int32) {
	values := make(cnf.Model, len(c.weights))
	values[v] = true
	for _, node := range nodes {
		for ; node != 2*source; node = c.followEdge(node, c.parentEdges[node]) {
			values[c.parentEdges[node]] = !values[c.parentEdges[node]]
		}
	}
	for i, output := range c.outputVars { // the order is irrelevant, since each is in one row
		if !c.rows[i].isSatisfied(values) {
			values[output] = !values[output]
		}
	}
	for v, label := range c.labels {
		if values[v] && label != noLabel {
			values[label] = true
		}
	}
	c.run.Clock.AddTicks(work.Ticks(len(values)))
	c.submitSolution(slices.DeleteFunc(slices.Clone(c.vars), func(v cnf.Var) bool { return !values[v] }))
}
