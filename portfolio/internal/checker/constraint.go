package checker

import "slices"

// literal is twice the index of a variable, plus 1 if it is negated.
type literal uint32

func (l literal) negate() literal { return l ^ 1 }

func (l literal) variable() int { return int(l >> 1) }

type term struct {
	coefficient integer
	literal     literal
}

// constraint says that the coefficients of the true literals sum to at least degree. In normal form, the variables are
// distinct and the coefficients positive.
type constraint struct {
	terms  []term
	degree integer
}

func (c *constraint) clone() constraint { return constraint{slices.Clone(c.terms), c.degree} }

func (c *constraint) isTrivial() bool { return !zero.isLess(c.degree) }

func (c *constraint) isContradiction() bool { return c.sumCoefficients().isLess(c.degree) }

func (c *constraint) isClause() bool {
	return c.degree == one && !slices.ContainsFunc(c.terms, func(t term) bool { return t.coefficient != one })
}

func (c *constraint) sumCoefficients() (sum integer) {
	for _, t := range c.terms {
		sum = sum.add(t.coefficient)
	}
	return sum
}

func (c *constraint) negate() constraint {
	negation := constraint{slices.Clone(c.terms), c.sumCoefficients().subtract(c.degree).add(one)}
	for i, t := range c.terms {
		negation.terms[i].literal = t.literal.negate()
	}
	return negation
}

// builder keeps a constraint in normal form while terms are added, except that a coefficient may become 0.
type builder struct {
	*constraint
	// positions maps a variable to its index in terms. An entry is valid only if that term has the variable.
	positions []int32
}

// attachTo makes c, which has distinct variables, the constraint of the builder.
func (b *builder) attachTo(c *constraint) {
	b.constraint = c
	for i, t := range c.terms {
		b.positions[t.literal.variable()] = int32(i)
	}
}

// startIn empties c, and makes it the constraint of the builder.
func (b *builder) startIn(c *constraint) {
	c.terms, c.degree, b.constraint = c.terms[:0], zero, c
}

// findTerm returns the term of a variable, or nil.
func (b *builder) findTerm(variable int) *term {
	if i := int(b.positions[variable]); i < len(b.terms) && b.terms[i].literal.variable() == variable {
		return &b.terms[i]
	}
	return nil
}

// addTerm adds coefficient*l to the left-hand side.
func (b *builder) addTerm(coefficient integer, l literal) {
	if coefficient.isNegative() { // l equals 1 minus its negation
		coefficient, l, b.degree = zero.subtract(coefficient), l.negate(), b.degree.subtract(coefficient)
	}
	switch t := b.findTerm(l.variable()); {
	case t == nil:
		b.positions[l.variable()], b.terms = int32(len(b.terms)), append(b.terms, term{coefficient, l})
	case t.literal == l:
		t.coefficient = t.coefficient.add(coefficient)
	case t.coefficient.isLess(coefficient):
		b.degree, *t = b.degree.subtract(t.coefficient), term{coefficient.subtract(t.coefficient), l}
	default:
		b.degree, t.coefficient = b.degree.subtract(coefficient), t.coefficient.subtract(coefficient)
	}
}

// removeZeros removes the terms whose coefficient is 0.
func (b *builder) removeZeros() {
	count := len(b.terms)
	b.terms = slices.DeleteFunc(b.terms, func(t term) bool { return t.coefficient == zero })
	if len(b.terms) < count {
		b.attachTo(b.constraint)
	}
}

// implies reports whether goal is trivial, or follows from premise by weakening and one saturation.
func (b *builder) implies(premise, goal *constraint) bool {
	b.attachTo(goal)
	degree := premise.degree
	for _, t := range premise.terms {
		kept := zero
		if other := b.findTerm(t.literal.variable()); other != nil && other.literal == t.literal {
			kept = other.coefficient
		}
		if kept.isLess(t.coefficient) && kept.isLess(goal.degree) {
			degree = degree.subtract(t.coefficient.subtract(kept))
		}
	}
	return goal.isTrivial() || !degree.isLess(goal.degree) || premise.isContradiction()
}

// areEqual reports whether two constraints in normal form have the same terms and degree.
func (b *builder) areEqual(first, second *constraint) bool {
	b.attachTo(first)
	isMissing := func(t term) bool {
		other := b.findTerm(t.literal.variable())
		return other == nil || *other != t
	}
	return first.degree == second.degree && len(first.terms) == len(second.terms) &&
		!slices.ContainsFunc(second.terms, isMissing)
}
