package checker

import "slices"

// inequality is a stored constraint that is not a clause.
type inequality struct {
	constraint
	store *inequalityStore
	// slack is the sum of the coefficients of the literals that the propagated trail does not falsify, minus the degree.
	slack               integer
	maxCoefficient      integer
	isDeleted, isQueued bool
}

type occurrence struct {
	coefficient integer
	inequality  *inequality
}

// inequalityStore propagates inequalities by counting their slack.
type inequalityStore struct {
	occurrences                 [][]occurrence // by literal; may be shorter than the number of literals
	termCount, deletedTermCount int
	propagated                  int // the length of the trail prefix that the slacks cover
	queue                       []*inequality
}

// addInequality stores c and assigns the literals that it implies. ok is false if c is violated. The assignment must be
// propagated.
func (s *inequalityStore) addInequality(c constraint, a *assignment) (added *inequality, ok bool) {
	added = &inequality{constraint: c, store: s, slack: a.computeSlack(&c)}
	s.occurrences = append(s.occurrences, make([][]occurrence, len(a.isTrue)-len(s.occurrences))...)
	for _, t := range c.terms {
		if added.maxCoefficient.isLess(t.coefficient) {
			added.maxCoefficient = t.coefficient
		}
		s.occurrences[t.literal] = append(s.occurrences[t.literal], occurrence{t.coefficient, added})
	}
	s.termCount += len(c.terms)
	return added, a.propagateConstraint(&c)
}

func isOfDeleted(o occurrence) bool { return o.inequality.isDeleted }

func (s *inequalityStore) deleteInequality(c *inequality) {
	s.deletedTermCount += len(c.terms)
	c.isDeleted, c.terms = true, nil
	if 2*s.deletedTermCount > s.termCount+len(s.occurrences) {
		for l, occurrences := range s.occurrences {
			s.occurrences[l] = slices.DeleteFunc(occurrences, isOfDeleted)
		}
		s.termCount, s.deletedTermCount = s.termCount-s.deletedTermCount, 0
	}
}

// propagate updates the slacks, and assigns the literals that they imply. It returns false if an inequality is
// violated. It does not process the literals that it assigns.
func (s *inequalityStore) propagate(a *assignment) (ok bool) {
	for _, l := range a.trail[s.propagated:] {
		falsified := l.negate()
		if int(falsified) >= len(s.occurrences) {
			continue
		}
		s.occurrences[falsified] = slices.DeleteFunc(s.occurrences[falsified], isOfDeleted)
		for _, o := range s.occurrences[falsified] {
			c := o.inequality
			c.slack = c.slack.subtract(o.coefficient)
			if !c.isQueued && c.slack.isLess(c.maxCoefficient) {
				c.isQueued, s.queue = true, append(s.queue, c)
			}
		}
	}
	s.propagated = len(a.trail)
	ok = !slices.ContainsFunc(s.queue, func(c *inequality) bool { return c.slack.isNegative() })
	for _, c := range s.queue {
		c.isQueued = false
		ok = ok && a.propagateConstraint(&c.constraint)
	}
	s.queue = s.queue[:0]
	return ok
}

// restoreSlacks reverts propagate for the literals of trail from index start on.
func (s *inequalityStore) restoreSlacks(trail []literal, start int) {
	for ; s.propagated > start; s.propagated-- {
		if falsified := trail[s.propagated-1].negate(); int(falsified) < len(s.occurrences) {
			for _, o := range s.occurrences[falsified] {
				o.inequality.slack = o.inequality.slack.add(o.coefficient)
			}
		}
	}
}
