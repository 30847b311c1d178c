package sat

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/work"
)

// This file propagates linear constraints with a counter for each (Dixon and Ginsberg, AAAI 2002). A reason is only the
// index of the constraint; conflict analysis computes its literals when it needs them.

// propagateWithLinear is propagateBelow for a solver with linear constraints. Clauses are propagated first.
func (s *Solver) propagateWithLinear(litLimit cnf.Lit) bool {
	store := s.linear
	for propagateWatches(s, litLimit) {
		for s.propagated == len(s.trail) {
			if store.propagated == len(s.trail) {
				return true
			}
			l := s.trail[store.propagated]
			store.propagated++
			if int(l) < len(store.occurrences) && !s.propagateOccurrences(l) {
				return false
			}
		}
	}
	return false
}

// propagateOccurrences subtracts the weights of the true literal l from its constraints' margins, and propagates them.
func (s *Solver) propagateOccurrences(l cnf.Lit) (isConsistent bool) {
	occurrences, margins := s.linear.occurrences[l], s.linear.margins
	s.ticks += work.Ticks(1 + len(occurrences)/4)
	isConsistent = true
	for _, o := range occurrences {
		margins[o.constraint] -= o.weight
		if margins[o.constraint] < 0 && isConsistent {
			isConsistent = s.propagateLinear(o.constraint, l, o.weight)
		}
	}
	return isConsistent
}

// propagateLinear falsifies the unassigned literals of a constraint whose weights exceed its slack. last is a true
// literal of the constraint on the current level, and has lastWeight.
func (s *Solver) propagateLinear(index int32, last cnf.Lit, lastWeight int64) (isConsistent bool) {
	store := s.linear
	c := &store.constraints[index]
	slack := store.margins[index] + c.Weights[0]
	if slack < 0 {
		s.conflict = conflict{last.Not(), newLinearReason(index)}
		return false
	}
	if c.scannedAt != store.backtrackCount {
		c.scanned, c.scannedAt = 0, store.backtrackCount
	}
	i, weights := int(c.scanned), c.Weights
	for ; i < len(weights) && weights[i] > slack; i++ {
		if l := c.Lits[i]; s.vals[l] == unassigned {
			cause := newLinearReason(index)
			if weights[i] > c.Bound-lastWeight && !s.learnsCuts {
				cause = newBinaryReason(last.Not())
			}
			s.assignLit(l.Not(), cause)
		}
	}
	s.ticks += work.Ticks(1 + (i-int(c.scanned))/4)
	c.scanned = int32(i)
	return true
}

// unassignLinear restores the margins of the literals from trail index start on.
func (s *Solver) unassignLinear(start int) {
	store := s.linear
	store.backtrackCount++
	margins, updateCount := store.margins, 0
	for ; store.propagated > start; store.propagated-- {
		if l := s.trail[store.propagated-1]; int(l) < len(store.occurrences) {
			for _, o := range store.occurrences[l] {
				margins[o.constraint] += o.weight
			}
			updateCount += 4 + len(store.occurrences[l])
		}
	}
	s.ticks += work.Ticks(updateCount / 6)
}

// explainLinear returns the negations of literals of trail[:end] under which a constraint implies l. It prefers those
// of large weight. The result is valid until the next clearMarks call.
func (s *Solver) explainLinear(index int32, l cnf.Lit, end int) []cnf.Lit {
	c, a := &s.linear.constraints[index], &s.analysis
	impliedIndex, start := slices.Index(c.Lits, l.Not()), len(a.explanations)
	slack, i := c.Bound-c.Weights[impliedIndex], 0
	for ; slack >= 0; i++ {
		if other := c.Lits[i]; i != impliedIndex && s.isTrueBefore(other, end) {
			slack, a.explanations = slack-c.Weights[i], append(a.explanations, other.Not())
		}
	}
	s.ticks += work.Ticks(4 + i/2 + impliedIndex/16)
	c.usedAt = s.stats.Conflicts
	s.countExplanation(index, len(a.explanations)-start)
	return a.explanations[start:]
}
