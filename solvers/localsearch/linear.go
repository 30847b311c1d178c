package localsearch

import (
	"math"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/solvers/work"
)

// This file scores linear constraints by their weighted violation, as Feasibility Jump does (Luteberget and Sartor,
// 2023). As in NuPBO (Chu et al., CP 2023), a violation by the mean weight of the terms counts as one violated clause.

// linearScoreScale is the value in linearAssignment.scores that equals a clause of weight 1.
const linearScoreScale = 256

type linearState struct {
	*wcnf.AtMost
	slack  int64   // Bound minus the weight of the true literals
	weight int64   // dynamic weight
	scale  float64 // converts a change of the violation to a score
}

type linearOccurrence struct{ constraint, term int32 }

// linearAssignment is the part of an assignment that describes the linear constraints.
type linearAssignment struct {
	states      []linearState
	occurrences [][]linearOccurrence // by variable
	scores      []int64              // by variable; nil if there are no constraints
	violated    indexSet
}

func newLinearAssignment(constraints []wcnf.AtMost, numVars int) (a linearAssignment) {
	if len(constraints) == 0 {
		return a
	}
	a.occurrences, a.scores = make([][]linearOccurrence, numVars), make([]int64, numVars)
	a.violated = newIndexSet(len(constraints))
	for i := range constraints {
		c := &constraints[i]
		meanWeight := float64(c.ComputeExcess()+c.Bound) / float64(len(c.Lits))
		a.states = append(a.states, linearState{AtMost: c, scale: linearScoreScale / meanWeight})
		for k, l := range c.Lits {
			a.occurrences[l.Var()] = append(a.occurrences[l.Var()], linearOccurrence{int32(i), int32(k)})
		}
	}
	return a
}

// scoreTerm returns the decrease of the violation at the given slack if a term is flipped. It is 0 only if the
// violation does not change.
func (c *linearState) scoreTerm(weight, slack int64, isTrue bool) int64 {
	if isTrue {
		return int64(math.Ceil(c.scale * float64(min(weight, max(0, -slack)))))
	}
	return -int64(math.Ceil(c.scale * float64(max(0, weight-max(0, slack)))))
}

// resetLinear sets all dynamic weights to 1, and recomputes the slacks and scores from the model.
func (a *assignment) resetLinear() {
	clear(a.linear.scores)
	a.linear.violated.clear()
	for i := range a.linear.states {
		c := &a.linear.states[i]
		c.slack, c.weight = c.Bound, 0
		for k, l := range c.Lits {
			if a.model.Holds(l) {
				c.slack -= c.Weights[k]
			}
		}
		if c.slack < 0 {
			a.linear.violated.add(int32(i))
		}
		a.raiseLinearWeight(c, 1)
	}
}

func (a *assignment) raiseLinearWeight(c *linearState, increment int64) {
	c.weight += increment
	for k, l := range c.Lits {
		a.addLinearScore(l.Var(), increment*c.scoreTerm(c.Weights[k], c.slack, a.model.Holds(l)))
	}
	a.ticks += work.Ticks(2 + len(c.Lits))
}

func (a *assignment) addLinearScore(v cnf.Var, delta int64) {
	a.linear.scores[v] += delta
	if delta > 0 && a.getScore(v) > 0 {
		a.goodVars.add(int32(v))
	}
}

// updateLinear updates the constraints of v after it has been flipped.
func (a *assignment) updateLinear(v cnf.Var) {
	previousScore := a.linear.scores[v]
	for _, o := range a.linear.occurrences[v] {
		c := &a.linear.states[o.constraint]
		previous := c.slack
		if a.model.Holds(c.Lits[o.term]) {
			c.slack -= c.Weights[o.term]
		} else {
			c.slack += c.Weights[o.term]
		}
		// The score of a term changes only if its weight exceeds the distance of one of the two slacks from 0.
		distance := max(0, min(previous, c.slack), -max(previous, c.slack))
		k := 0
		for ; k < len(c.Lits) && c.Weights[k] > distance; k++ {
			weight, isTrue := c.Weights[k], a.model.Holds(c.Lits[k])
			delta := c.scoreTerm(weight, c.slack, isTrue) - c.scoreTerm(weight, previous, isTrue)
			a.addLinearScore(c.Lits[k].Var(), c.weight*delta)
		}
		a.ticks += work.Ticks(2 + 2*k)
		if c.slack < 0 {
			a.linear.violated.add(o.constraint)
		} else if previous < 0 {
			a.linear.violated.remove(o.constraint)
		}
	}
	a.linear.scores[v] = -previousScore
}

// listRepairLits appends the negations of the true literals of a constraint to lits.
func (a *assignment) listRepairLits(lits []cnf.Lit, constraint int32) []cnf.Lit {
	c := &a.linear.states[constraint]
	for _, l := range c.Lits {
		if a.model.Holds(l) {
			lits = append(lits, l.Not())
		}
	}
	a.ticks += work.Ticks(len(c.Lits) / 2)
	return lits
}
