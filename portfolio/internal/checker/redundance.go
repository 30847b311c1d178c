package checker

import "slices"

// witness maps variables to a literal, or to one of the two constants.
type witness map[int]literal

const (
	constantTrue  = ^literal(1)
	constantFalse = ^literal(0)
)

func (c *checker) readWitness() witness {
	w := witness{}
	for !c.isAt(";") {
		from := c.readLiteral()
		if _, isMapped := w[from.variable()]; isMapped || from&1 != 0 {
			reject("a witness must map distinct variables, without ~")
		}
		c.accept("->")
		switch {
		case c.accept("1"):
			w[from.variable()] = constantTrue
		case c.accept("0"):
			w[from.variable()] = constantFalse
		default:
			w[from.variable()] = c.readLiteral()
		}
	}
	return w
}

func (w witness) touches(terms []term) bool {
	return slices.ContainsFunc(terms, func(t term) bool {
		_, isMapped := w[t.literal.variable()]
		return isMapped
	})
}

// addSubstitutedTerm adds coefficient times the image of l under w.
func (b *builder) addSubstitutedTerm(coefficient integer, l literal, w witness) {
	if image, isMapped := w[l.variable()]; isMapped {
		l = image ^ l&1
	}
	if l == constantTrue {
		b.degree = b.degree.subtract(coefficient)
	} else if l != constantFalse {
		b.addTerm(coefficient, l)
	}
}

// checkRedundance checks that w turns each assignment that satisfies the database and violates added into one that
// satisfies both, at no higher cost (Gocht and Nordström, AAAI 2021).
func (c *checker) checkRedundance(added *constraint, w witness) {
	negation := added.negate()
	var goal, live constraint
	isGoalImplied := func() bool {
		c.removeZeros()
		return c.implies(&negation, &goal) || c.isRefutedByPropagation(negation, goal.negate())
	}
	isPreserved := func(original *constraint) bool {
		c.startIn(&goal)
		c.degree = original.degree
		for _, t := range original.terms {
			c.addSubstitutedTerm(t.coefficient, t.literal, w)
		}
		return isGoalImplied()
	}
	if !isPreserved(added) {
		reject("the witness does not satisfy the constraint")
	}
	firstID := c.lastID + 1
	for variable := range w {
		firstID = min(firstID, int(c.firstIDs[variable]))
		for _, l := range [2]literal{literal(2 * variable), literal(2*variable + 1)} {
			if c.isTrue[l] && !isPreserved(&constraint{[]term{{one, l}}, one}) {
				reject("the witness does not preserve a literal that the constraints imply")
			}
		}
	}
	for id := firstID; id <= c.lastID; id++ {
		if c.loadConstraint(id, &live) && w.touches(live.terms) && !isPreserved(&live) {
			reject("the witness does not preserve constraint %d", id)
		}
	}
	if !c.touchesInput(w) {
		return
	}
	c.startIn(&goal)
	for _, t := range c.objective {
		c.addTerm(t.coefficient, t.literal)
		c.addSubstitutedTerm(zero.subtract(t.coefficient), t.literal, w)
	}
	if !isGoalImplied() {
		reject("the witness may increase the cost")
	}
}

func (c *checker) touchesInput(w witness) bool {
	for variable := range w {
		if variable < c.inputVariableCount {
			return true
		}
	}
	return false
}
