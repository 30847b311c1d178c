package checker

// maxStackDepth limits the operands of a pol step that are not combined yet.
const maxStackDepth = 1 << 20

// evaluatePolish evaluates a cutting planes derivation in reverse Polish notation, up to a semicolon. The result is
// valid until the next call.
func (c *checker) evaluatePolish() *constraint {
	depth := 0
	pushOperand := func() *constraint {
		if depth == maxStackDepth {
			reject("pol exceeds the limit of %d open operands", maxStackDepth)
		} else if depth == len(c.stack) {
			c.stack = append(c.stack, new(constraint))
		}
		if c.constraint == c.stack[depth] {
			c.constraint = nil
		}
		depth++
		return c.stack[depth-1]
	}
	getTop := func() *constraint {
		if depth == 0 {
			reject("an operator of pol has too few operands")
		}
		return c.stack[depth-1]
	}
	editTop := func() {
		if c.constraint != getTop() {
			c.attachTo(getTop())
		}
	}
	for c.constraint = nil; !c.isAt(";"); {
		switch {
		case c.accept("+"):
			summand := getTop()
			depth--
			editTop()
			c.degree = c.degree.add(summand.degree)
			for _, t := range summand.terms {
				c.addTerm(t.coefficient, t.literal)
			}
		case c.accept("s"):
			editTop()
			saturate(getTop())
			c.removeZeros()
		case isLiteral(c.word):
			if l := c.readLiteral(); c.accept("w") {
				editTop()
				c.weakenVariable(l.variable())
			} else {
				axiom := pushOperand()
				axiom.terms, axiom.degree = append(axiom.terms[:0], term{one, l}), zero
			}
		default:
			switch n := c.readInteger(); {
			case c.accept("*"):
				multiply(getTop(), n)
			case c.accept("d"):
				divide(getTop(), n)
			default:
				c.loadLiveConstraint(c.resolveID(n), pushOperand())
			}
		}
	}
	if depth != 1 {
		reject("pol leaves %d constraints, expected 1", depth)
	}
	editTop()
	c.removeZeros()
	return getTop()
}

func (b *builder) weakenVariable(variable int) {
	if t := b.findTerm(variable); t != nil {
		b.degree, t.coefficient = b.degree.subtract(t.coefficient), zero
	}
}

func saturate(c *constraint) {
	limit := c.degree
	if limit.isNegative() {
		limit = zero
	}
	for i, t := range c.terms {
		if limit.isLess(t.coefficient) {
			c.terms[i].coefficient = limit
		}
	}
}

func multiply(c *constraint, factor integer) {
	if factor.isNegative() {
		reject("the factor %v is negative", factor)
	}
	c.degree = c.degree.multiply(factor)
	for i, t := range c.terms {
		c.terms[i].coefficient = t.coefficient.multiply(factor)
	}
}

func divide(c *constraint, divisor integer) {
	if !zero.isLess(divisor) {
		reject("the divisor %v is not positive", divisor)
	}
	c.degree = c.degree.divideUp(divisor)
	for i, t := range c.terms {
		c.terms[i].coefficient = t.coefficient.divideUp(divisor)
	}
}
