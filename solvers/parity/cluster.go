package parity

import (
	"cmp"
	"math"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/work"
)

// fractionBits is the precision of the fixed-point costs of clusterSearch.
const fractionBits = 10

// clusterSearch starts with all variables false, and branches on which variable of a violated constraint becomes true.
// On sparse checks it visits only connected sets of true variables (Dumer, Kovalev and Pryadko, IEEE Trans. Inf. Theory
// 2017). Each violated constraint needs one more true variable, which is a covering problem. A feasible solution of its
// LP dual gives the lower bound.
type clusterSearch struct {
	*system
	deepening

	// The constraints are the rows, followed by the clauses.
	satisfyingVars    [][]cnf.Var // by constraint: the variables that satisfy it by becoming true, if it is violated
	rowIndices        [][]int32   // by variable
	clauseOccurrences cnf.Occurrences
	trueLitCounts     []int32 // by clause
	violated          []int32
	violatedPositions []int32 // by constraint: its index in violated, or -1

	states     []coverState // by variable
	trueVars   []cnf.Var
	candidates []candidate // a stack with the branches of all open nodes
	limit      uint64
	minPruned  uint64 // the lowest fixed-point bound of a pruned node
}

type coverState struct {
	reducedCost uint64 // fixed-point
	coverCount  uint32 // the number of violated constraints of the variable that have no dual value yet
	isAssigned  bool
}

type candidate struct {
	v     cnf.Var
	bound uint64 // fixed-point
}

func newClusterSearch(s *system) *clusterSearch {
	numVars := len(s.weights)
	c := &clusterSearch{
		system: s, rowIndices: s.listRowIndices(), clauseOccurrences: s.clauses.Occurrences(numVars),
		trueLitCounts: make([]int32, s.clauses.Len()), states: make([]coverState, numVars),
		violatedPositions: slices.Repeat([]int32{-1}, len(s.rows)+s.clauses.Len()),
	}
	for i, row := range s.rows {
		c.satisfyingVars = append(c.satisfyingVars, row.Vars)
		if row.IsOdd {
			c.toggleViolation(int32(i))
		}
	}
	for i, clause := range s.clauses.All() {
		var positiveVars []cnf.Var
		for _, l := range clause {
			if l.IsPos() {
				positiveVars = append(positiveVars, l.Var())
			}
		}
		c.satisfyingVars, c.trueLitCounts[i] = append(c.satisfyingVars, positiveVars), int32(len(clause)-len(positiveVars))
		if c.trueLitCounts[i] == 0 {
			c.toggleViolation(int32(len(s.rows) + i))
		}
	}
	return c
}

// listRowIndices returns the indices of the rows of each variable.
func (s *system) listRowIndices() [][]int32 {
	indices := make([][]int32, len(s.weights))
	for i, row := range s.rows {
		for _, v := range row.Vars {
			indices[v] = append(indices[v], int32(i))
		}
		s.run.Clock.AddTicks(work.Ticks(4 * len(row.Vars)))
	}
	return indices
}

func (c *clusterSearch) getLowerBound() uint64 { return c.bound }

func (c *clusterSearch) estimateStepTicks() float64 { return c.nextTicks }

func (c *clusterSearch) runStep() {
	c.runIteration(c.getUpperBound(), c.run.Clock, func(limit uint64) uint64 {
		c.limit, c.minPruned = limit, (maxTotalWeight+1)<<fractionBits
		c.searchNode(0)
		return (c.minPruned + 1<<fractionBits - 1) >> fractionBits
	})
}

func (c *clusterSearch) toggleViolation(constraint int32) {
	position := c.violatedPositions[constraint]
	if position < 0 {
		c.violatedPositions[constraint], c.violated = int32(len(c.violated)), append(c.violated, constraint)
		return
	}
	last := c.violated[len(c.violated)-1]
	c.violated[position], c.violatedPositions[last] = last, position
	c.violated, c.violatedPositions[constraint] = c.violated[:len(c.violated)-1], -1
}

// flipToTrue updates the constraints for the literal l, which was false.
func (c *clusterSearch) flipToTrue(l cnf.Lit) {
	for _, i := range c.rowIndices[l.Var()] {
		c.toggleViolation(i)
	}
	satisfied, falsified := c.clauseOccurrences.Of(l), c.clauseOccurrences.Of(l.Not())
	for _, i := range satisfied {
		c.trueLitCounts[i]++
		if c.trueLitCounts[i] == 1 {
			c.toggleViolation(int32(len(c.rows)) + i)
		}
	}
	for _, i := range falsified {
		c.trueLitCounts[i]--
		if c.trueLitCounts[i] == 0 {
			c.toggleViolation(int32(len(c.rows)) + i)
		}
	}
	c.run.Clock.AddTicks(work.Ticks(2 + len(c.rowIndices[l.Var()]) + len(satisfied) + len(falsified)))
}

// tryPrune reports whether a fixed-point bound excludes all integer costs below the limit, and records it if so.
func (c *clusterSearch) tryPrune(bound uint64) bool {
	if bound+1<<fractionBits <= c.limit<<fractionBits {
		return false
	}
	c.minPruned = min(c.minPruned, bound)
	return true
}

// searchNode visits the solutions that extend the assigned variables, whose fixed-point cost is cost.
func (c *clusterSearch) searchNode(cost uint64) {
	if len(c.violated) == 0 {
		c.submitSolution(c.trueVars)
		return
	}
	c.limit = min(c.limit, c.getUpperBound())
	bound := c.computeBound(cost)
	if c.tryPrune(bound) {
		return
	}
	start := len(c.candidates)
	for _, v := range c.satisfyingVars[c.selectConstraint(bound)] {
		if !c.states[v].isAssigned {
			c.candidates = append(c.candidates, candidate{v, bound + c.states[v].reducedCost})
		}
	}
	end := len(c.candidates)
	// The variables of the pruned branches are assigned false first, so that they are false in all other branches.
	slices.SortFunc(c.candidates[start:], func(a, b candidate) int { return cmp.Compare(a.bound, b.bound) })
	openEnd := end
	for ; openEnd > start && c.tryPrune(c.candidates[openEnd-1].bound); openEnd-- {
		c.states[c.candidates[openEnd-1].v].isAssigned = true
	}
	for i := start; i < openEnd && !c.run.Done() && !c.tryPrune(c.candidates[i].bound); i++ {
		v := c.candidates[i].v
		c.states[v].isAssigned, c.trueVars = true, append(c.trueVars, v)
		c.flipToTrue(v.Pos())
		c.searchNode(cost + c.weights[v]<<fractionBits)
		c.flipToTrue(v.Neg())
		c.trueVars = c.trueVars[:len(c.trueVars)-1]
	}
	for _, branch := range c.candidates[start:end] {
		c.states[branch.v].isAssigned = false
	}
	c.candidates = c.candidates[:start]
}

// computeBound returns cost plus the dual values of the violated constraints, and sets their variables' reduced costs.
// A constraint's dual value is the minimum of reducedCost/coverCount over its unassigned variables.
func (c *clusterSearch) computeBound(cost uint64) uint64 {
	const infeasible = (maxTotalWeight + 1) << fractionBits
	entryCount := 0
	for _, constraint := range c.violated {
		for _, v := range c.satisfyingVars[constraint] {
			c.states[v].reducedCost = c.weights[v] << fractionBits
			c.states[v].coverCount++
		}
		entryCount += len(c.satisfyingVars[constraint])
	}
	for _, constraint := range c.violated {
		dual := uint64(infeasible)
		for _, v := range c.satisfyingVars[constraint] {
			if state := &c.states[v]; !state.isAssigned {
				dual = min(dual, state.reducedCost/uint64(state.coverCount))
			}
		}
		for _, v := range c.satisfyingVars[constraint] {
			c.states[v].reducedCost -= dual // may wrap around for an assigned variable, whose value is not read
			c.states[v].coverCount--
		}
		cost = min(cost+dual, infeasible)
	}
	c.run.Clock.AddTicks(work.Ticks(8 + 2*entryCount))
	return cost
}

// selectConstraint returns the violated constraint with the fewest branches that the reduced costs do not prune.
func (c *clusterSearch) selectConstraint(bound uint64) (best int32) {
	slack, minCount := (c.limit-1)<<fractionBits-bound, math.MaxInt
	for _, constraint := range c.violated {
		count := 0
		for _, v := range c.satisfyingVars[constraint] {
			if state := &c.states[v]; !state.isAssigned && state.reducedCost <= slack {
				count++
			}
		}
		if count < minCount {
			best, minCount = constraint, count
		}
	}
	return best
}
