package mus

import (
	"math"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// rotation is recursive model rotation (Belov and Marques-Silva, 2011), which finds MUS members without SAT calls. An
// assignment that falsifies exactly one candidate proves it necessary, and a few flips often give such an assignment
// for another candidate. Other clauses that become falsified are repaired by further flips.
type rotation struct {
	*constraintSet
	necessary []bool // by candidate: it is known to be in the MUS

	remaining  []int // candidates in ascending order; a higher candidate is active only if it is in necessary
	model      cnf.Model
	surpluses  []int64   // by clause: the weight of its true literals minus its degree
	flips      []cnf.Var // the flips since the SAT solver's model
	stepBudget int       // remaining steps; each new member increases it
	clock      *work.Clock
}

// rotateModel marks the candidates that it can prove necessary. model must falsify only the last of remaining.
func (r *rotation) rotateModel(model cnf.Model, remaining []int) {
	r.model, r.remaining, r.stepBudget = model, remaining, len(r.clauses.Lits())
	r.necessary[remaining[len(remaining)-1]] = true
	var falsified []int32
	for c, clause := range r.clauses.All() {
		r.surpluses[c] = -r.computeDegree(int32(c))
		for _, l := range clause {
			if model.Holds(l) {
				r.surpluses[c] += r.getWeight(int32(c), l)
			}
		}
		if r.surpluses[c] < 0 && r.isActive(int32(c)) {
			falsified = append(falsified, int32(c))
		}
	}
	// Depth-first search with an explicit stack, because a chain of members can have millions of elements.
	type frame struct {
		falsified          []int32
		nextLit, flipCount int
	}
	for stack := []frame{{falsified: falsified}}; len(stack) > 0 && r.stepBudget > 0 && !r.clock.Stopped(); {
		top := &stack[len(stack)-1]
		r.undoFlips(top.flipCount)
		clause := r.clauses.At(int(top.falsified[0]))
		if top.nextLit == len(clause) {
			stack = stack[:len(stack)-1]
			continue
		}
		top.nextLit++
		if !r.consumeSteps(len(top.falsified)) {
			break
		} else if r.model.Holds(clause[top.nextLit-1]) {
			continue
		}
		if stillFalsified := r.repairAssignment(clause[top.nextLit-1], top.falsified); len(stillFalsified) > 0 {
			r.necessary[r.owners[stillFalsified[0]]] = true
			r.stepBudget += params.MUSRotationStepsPerMember.Get(r.clock)
			stack = append(stack, frame{falsified: stillFalsified, flipCount: len(r.flips)})
		}
	}
	r.flips = r.flips[:0]
}

func (r *rotation) consumeSteps(steps int) bool {
	r.stepBudget -= 1 + steps
	return r.clock.AddTicks(work.Ticks(1+steps)) && r.stepBudget > 0
}

func (r *rotation) isActive(c int32) bool {
	owner := r.owners[c]
	return owner <= r.remaining[len(r.remaining)-1] || r.necessary[owner]
}

// repairAssignment makes l true, and flips further variables until all falsified clauses belong to one new candidate.
// It returns those clauses, or nil if it fails.
func (r *rotation) repairAssignment(l cnf.Lit, falsified []int32) (stillFalsified []int32) {
	start, previousOwner := len(r.flips), r.owners[falsified[0]]
	queue := r.flipLiteral(l, slices.Clone(falsified))
	for i := 0; i < len(queue); i++ {
		c, owner := queue[i], r.owners[queue[i]]
		_, isRemaining := slices.BinarySearch(r.remaining, owner)
		switch {
		case r.surpluses[c] >= 0:
		case owner >= 0 && owner != previousOwner && r.necessary[owner]: // a known member: rotation would cycle
			return nil
		case isRemaining && owner != previousOwner && (stillFalsified == nil || owner == r.owners[stillFalsified[0]]):
			stillFalsified = append(stillFalsified, c)
		default:
			repairLit, found := r.findMinBreakLiteral(c, r.flips[start:])
			if !found || len(r.flips)-start == params.MUSRotationMaxFlips.Get(r.clock) {
				return nil
			}
			queue = append(r.flipLiteral(repairLit, queue), c) // a linear constraint may need another flip
		}
	}
	return slices.DeleteFunc(stillFalsified, func(c int32) bool { return r.surpluses[c] >= 0 })
}

// findMinBreakLiteral returns the non-tabu literal of the falsified clause c that has the minimum break count.
func (r *rotation) findMinBreakLiteral(c int32, tabu []cnf.Var) (best cnf.Lit, found bool) {
	minBreakCount := math.MaxInt
	for _, l := range r.clauses.At(int(c)) {
		falseOccurrences := r.occurrences.Of(l.Not())
		isCandidate := minBreakCount > 0 && !r.model.Holds(l)
		if isCandidate && r.consumeSteps(len(falseOccurrences)) && !slices.Contains(tabu, l.Var()) {
			breakCount := 0
			for _, other := range falseOccurrences {
				if r.isBrokenBy(other, l.Not()) && r.isActive(other) {
					breakCount++
				}
			}
			if breakCount < minBreakCount {
				best, minBreakCount = l, breakCount
			}
		}
	}
	return best, minBreakCount < math.MaxInt
}

// isBrokenBy reports whether the satisfied clause c is violated once its literal l is false.
func (r *rotation) isBrokenBy(c int32, l cnf.Lit) bool {
	return r.surpluses[c] >= 0 && r.surpluses[c] < r.getWeight(c, l)
}

// flipLiteral makes the false literal l true, and appends the active clauses that become falsified.
func (r *rotation) flipLiteral(l cnf.Lit, falsified []int32) []int32 {
	r.flips, r.model[l.Var()] = append(r.flips, l.Var()), l.IsPos()
	trueOccurrences, falseOccurrences := r.occurrences.Of(l), r.occurrences.Of(l.Not())
	for _, c := range trueOccurrences {
		r.surpluses[c] += r.getWeight(c, l)
	}
	for _, c := range falseOccurrences {
		if r.isBrokenBy(c, l.Not()) && r.isActive(c) {
			falsified = append(falsified, c)
		}
		r.surpluses[c] -= r.getWeight(c, l.Not())
	}
	r.consumeSteps(len(trueOccurrences) + len(falseOccurrences))
	return falsified
}

// undoFlips reverts all flips but the first n.
func (r *rotation) undoFlips(n int) {
	for len(r.flips) > n {
		last := len(r.flips) - 1
		r.flipLiteral(r.flips[last].Lit(!r.model[r.flips[last]]), nil)
		r.flips = r.flips[:last]
	}
}
