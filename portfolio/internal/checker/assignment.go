package checker

// assignment is a set of true literals.
type assignment struct {
	isTrue []bool    // by literal
	trail  []literal // in the order of assignment
}

// assign makes l true, or returns false if it is false.
func (a *assignment) assign(l literal) (ok bool) {
	if !a.isTrue[l] && !a.isTrue[l.negate()] {
		a.isTrue[l], a.trail = true, append(a.trail, l)
	}
	return a.isTrue[l]
}

// computeSlack returns the sum of the coefficients of the literals that are not false, minus the degree.
func (a *assignment) computeSlack(c *constraint) integer {
	slack := zero.subtract(c.degree)
	for _, t := range c.terms {
		if !a.isTrue[t.literal.negate()] {
			slack = slack.add(t.coefficient)
		}
	}
	return slack
}

// propagateConstraint assigns the unassigned literals without which c cannot hold, or returns false if c is violated.
func (a *assignment) propagateConstraint(c *constraint) (ok bool) {
	slack := a.computeSlack(c)
	if slack.isNegative() {
		return false
	}
	for _, t := range c.terms {
		if slack.isLess(t.coefficient) {
			a.assign(t.literal) // a false literal is not part of the slack
		}
	}
	return true
}
