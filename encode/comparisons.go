package encode

import "github.com/satchel/satchel/encode/cnf"

// This file encodes comparisons of integer expressions as clauses.

func (x Expr) isComparison() bool { return x.op == opLessEqual || x.op == opEqual }

// linearizeComparison returns a form f such that the comparison x holds if f ≤ 0. If x is an equality, it holds if
// f = 0, or if f ≠ 0 when it is negated.
func (m *Model) linearizeComparison(x Expr) *linearForm {
	if x.op == opLessEqual && x.negated {
		f := m.linearize(x.sides[1], x.sides[0])
		f.constant++
		return f
	}
	return m.linearize(x.sides[0], x.sides[1])
}

// isOrderEncodable reports whether f has only integer terms, at most maxTermCount, whose variables allow that encoding.
func (f *linearForm) isOrderEncodable(maxTermCount int) bool {
	if len(f.booleans.terms) > 0 || len(f.terms) == 0 || len(f.terms) > maxTermCount {
		return false
	}
	for _, t := range f.terms {
		if !t.allowsOrderEncoding() {
			return false
		}
	}
	return true
}

// findEquivalentLiteral returns the literal of a variable's representation that is equivalent to the comparison x,
// whose form is f, if there is one.
func (f *linearForm) findEquivalentLiteral(x Expr) (l cnf.Lit, exists bool) {
	if !f.isOrderEncodable(1) || f.isEncodedAsDifferences(x) {
		return 0, false
	}
	t := f.terms[0]
	switch {
	case x.op == opLessEqual:
		return t.getAtMost(-f.constant), true
	case f.constant%t.coefficient == 0:
		l = t.getEquals(-f.constant / t.coefficient)
	default:
		l = f.model.getTrueLit().Not()
	}
	if x.negated {
		l = l.Not()
	}
	return l, true
}

// getAtMost returns the literal that is equivalent to coefficient · offset ≤ bound.
func (t intTerm) getAtMost(bound int64) cnf.Lit {
	if t.coefficient > 0 {
		return t.getAtLeast(divideFloor(bound, t.coefficient) + 1).Not()
	}
	return t.getAtLeast(-divideFloor(bound, -t.coefficient))
}

// divideFloor rounds toward negative infinity. divisor must be positive.
func divideFloor(dividend, divisor int64) int64 {
	if dividend%divisor < 0 {
		return dividend/divisor - 1
	}
	return dividend / divisor
}

// encodeComparison adds clauses that enforce the comparison x if all literals of relaxLits are false.
func (m *Model) encodeComparison(owner *Constraint, relaxLits []cnf.Lit, x Expr) {
	f := m.linearizeComparison(x)
	left, right := x.sides[0], x.sides[1]
	if l, exists := f.findEquivalentLiteral(x); exists {
		m.addClause(owner, relaxLits, l)
		return
	}
	switch {
	case m.err != nil:
	case x.op == opEqual && !x.negated:
		m.encodeComparison(owner, relaxLits, LessEqual(left, right))
		m.encodeComparison(owner, relaxLits, LessEqual(right, left))
	case x.op == opEqual && f.isOrderEncodable(2) && !f.isEncodedAsDifferences(x):
		m.encodeDisequality(owner, relaxLits, f)
	case x.op == opEqual:
		m.encodeConstraint(owner, relaxLits, Or(Less(left, right), Less(right, left)))
	case f.isLargeDifference():
		m.encodeLargeDifference(owner, relaxLits, f)
	case f.isOrderEncodable(2):
		m.encodeDifference(owner, relaxLits, f)
	default:
		m.encodeLinear(owner, relaxLits, f.expandTerms((*intVar).listSumTerms).AtMost(-f.constant))
	}
}

// getTermPair returns the two terms of f, the one with the smaller domain first.
func (f *linearForm) getTermPair() (smaller, larger intTerm) {
	if f.terms[0].span > f.terms[1].span {
		return f.terms[1], f.terms[0]
	}
	return f.terms[0], f.terms[1]
}

// encodeDifference encodes f ≤ 0 for two terms: each bound of the first implies a bound of the second.
func (m *Model) encodeDifference(owner *Constraint, relaxLits []cnf.Lit, f *linearForm) {
	first, second := f.getTermPair()
	isTrue := m.getTrueLit()
	for previous, i := isTrue, int64(0); i <= first.span && previous != isTrue.Not(); i++ {
		offset := i // the first term's value increases with i
		if first.coefficient < 0 {
			offset = first.span - i
		}
		value := m.multiplyChecked(first.coefficient, offset)
		if implied := second.getAtMost(-f.constant - value); implied != previous {
			m.addClause(owner, relaxLits, first.getAtMost(value-1), implied)
			previous = implied
		}
	}
}

// encodeDisequality encodes f ≠ 0 for two terms: each value of the first excludes at most one value of the second.
func (m *Model) encodeDisequality(owner *Constraint, relaxLits []cnf.Lit, f *linearForm) {
	first, second := f.getTermPair()
	for offset := range first.span + 1 {
		rest := -f.constant - m.multiplyChecked(first.coefficient, offset)
		if excluded := rest / second.coefficient; rest%second.coefficient == 0 && excluded >= 0 && excluded <= second.span {
			m.addClause(owner, relaxLits, first.getEquals(offset).Not(), second.getEquals(excluded).Not())
		}
	}
}
