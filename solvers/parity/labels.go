package parity

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/work"
)

const noLabel = ^cnf.Var(0)

// findLabels returns the label of each variable, or noLabel. The label of a variable v without weight is a weighted
// variable that is in no row, and that v implies by a binary clause. In a quantum code, the X error and the Z error of
// a qubit have the same label, so that the qubit is counted once.
func (c *cycleSearch) findLabels() []cnf.Var {
	labels := slices.Repeat([]cnf.Var{noLabel}, len(c.weights))
	for _, clause := range c.clauses.All() {
		if len(clause) != 2 || clause[0].IsPos() == clause[1].IsPos() {
			continue
		}
		v, label := clause[0].Var(), clause[1].Var()
		if clause[0].IsPos() {
			v, label = label, v
		}
		if c.weights[v] == 0 && c.weights[label] > 0 && len(c.rowIndices[label]) == 0 {
			labels[v] = label
		}
	}
	return labels
}

// computeEdgeWeights returns the edge weights, by variable. In each connected component of the graph minus the boundary
// vertex, only one of the edges with a given label gets that label's weight. A simple cycle stays within one such
// component, so it counts no label twice.
func (c *cycleSearch) computeEdgeWeights() []uint64 {
	weights, boundary := slices.Clone(c.weights), int32(len(c.rows))
	isVisited, lastRoots := make([]bool, boundary+1), slices.Repeat([]int32{-1}, len(c.weights)) // by vertex, by label
	isVisited[boundary] = true
	var stack []int32
	for root := range boundary {
		for stack = append(stack[:0], root); len(stack) > 0; {
			vertex := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if isVisited[vertex] {
				continue
			}
			isVisited[vertex] = true
			for _, v := range c.edges[vertex] {
				stack = append(stack, c.endpoints[v][:]...)
				if label := c.labels[v]; label != noLabel && lastRoots[label] != root {
					weights[v], lastRoots[label] = c.weights[label], root
				}
			}
			c.run.Clock.AddTicks(work.Ticks(2 + 2*len(c.edges[vertex])))
		}
	}
	return weights
}
