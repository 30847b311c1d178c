package sat

import (
	"cmp"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/solvers/work"
)

// learnLinear adds the implied constraint c, whose variables must be distinct, if it propagates or is violated. It
// first backtracks to the lowest level on which c propagates. It reports whether it added c.
func (s *Solver) learnLinear(c wcnf.AtMost) bool {
	terms := make([]cutTerm, 0, len(c.Lits))
	for i, l := range c.Lits {
		if value := s.getRootValue(l); value == unassigned && c.Weights[i] > 0 {
			terms = append(terms, cutTerm{l, c.Weights[i]})
		} else if value == isTrue {
			c.Bound -= c.Weights[i]
		}
	}
	slices.SortFunc(terms, func(a, b cutTerm) int {
		return cmp.Or(cmp.Compare(b.weight, a.weight), int(a.lit)-int(b.lit))
	})
	c.Lits, c.Weights = c.Lits[:len(terms)], c.Weights[:len(terms)]
	for i, t := range terms {
		c.Lits[i], c.Weights[i] = t.lit, t.weight
	}
	s.ticks += work.Ticks(10 + 10*len(terms))
	level, last, isActive := s.findPropagationLevel(&c)
	if !isActive {
		return false
	}
	s.backtrack(level)
	if level == 0 {
		if normal, isNeeded := s.normalizeLinear(&c); isNeeded {
			s.attachLinear(linearConstraint{AtMost: normal, kind: learntLinear, usedAt: s.stats.Conflicts})
		}
		return true
	}
	index := s.attachLinear(linearConstraint{AtMost: c, kind: learntLinear, usedAt: s.stats.Conflicts})
	s.hasPendingConflict = !s.propagateLinear(index, last.lit, last.weight)
	return true
}

// findPropagationLevel returns the lowest level on which c propagates or is violated, and a true term on that level.
// The weights of c must be descending, and its variables unassigned at the root.
func (s *Solver) findPropagationLevel(c *wcnf.AtMost) (level int32, last cutTerm, exists bool) {
	trueTerms := s.cut.terms[:0]
	for i, l := range c.Lits {
		if s.vals[l] == isTrue {
			trueTerms = append(trueTerms, cutTerm{l, c.Weights[i]})
		}
	}
	s.cut.terms = trueTerms
	slices.SortFunc(trueTerms, func(a, b cutTerm) int { return int(s.vars[a.lit.Var()].pos - s.vars[b.lit.Var()].pos) })
	for slack, firstUnassigned := c.Bound, 0; ; level = s.vars[trueTerms[0].lit.Var()].level {
		for ; len(trueTerms) > 0 && s.vars[trueTerms[0].lit.Var()].level == level; trueTerms = trueTerms[1:] {
			last, slack = trueTerms[0], slack-trueTerms[0].weight
		}
		for firstUnassigned < len(c.Lits) && s.isAssignedUpTo(c.Lits[firstUnassigned], level) {
			firstUnassigned++
		}
		if slack < 0 || firstUnassigned < len(c.Lits) && c.Weights[firstUnassigned] > slack {
			return level, last, true
		} else if len(trueTerms) == 0 {
			return 0, last, false
		}
	}
}

func (s *Solver) isAssignedUpTo(l cnf.Lit, level int32) bool {
	return s.vals[l] != unassigned && s.vars[l.Var()].level <= level
}
