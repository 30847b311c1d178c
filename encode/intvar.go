package encode

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/encode/wcnf"
)

// This file represents integer variables by Boolean ones. A variable gets each representation when a constraint first
// needs it: the order encoding (Tamura, Taga, Kitagawa and Banbara, 2009) for bounds and differences, a literal for
// each value for equalities, and binary digits for long sums and large domains. Channelling clauses connect them.

const (
	maxOrderSpan = 1 << 13 // the largest span that gets the order encoding
	maxUnarySpan = 32      // the largest span for which a sum uses an existing order encoding
)

// intVar is an integer variable. Its representations encode its offset from lower.
type intVar struct {
	model *Model
	name  string
	index int // in Model.intVars

	lower int64
	span  int64 // the upper bound minus lower

	atLeast []cnf.Lit // atLeast[k-1] is true if the offset is at least k
	equals  []cnf.Lit // equals[k] is true if the offset is k
	digits  []cnf.Lit // of the offset, least significant first

	isInDifference, isInPair bool // it is in a difference constraint; in one with another variable
	differenceIndex          int  // in Model.differenceVars
	hasOtherDigitUse         bool // a hard constraint other than a difference constraint may contain its digits
}

// Int returns the integer variable with the given name, and creates it on the first call. Its value is between lower
// and upper, inclusive. Every call with that name must pass the same bounds.
func (m *Model) Int(name string, lower, upper int64) Int {
	x, known := m.intByName[name]
	if !known {
		if m.intByName == nil {
			m.intByName = map[string]Int{}
		}
		x = m.addIntVar(name, lower, upper)
		m.intByName[name], m.namedInts = x, append(m.namedInts, x.variable)
	} else if x.lower != lower || x.upper != upper {
		m.recordError(fmt.Errorf("the integer variable %q has the bounds [%d, %d] and [%d, %d]",
			name, x.lower, x.upper, lower, upper))
	}
	return x
}

// NewInt returns a new anonymous integer variable between lower and upper, inclusive.
func (m *Model) NewInt(lower, upper int64) Int {
	return m.addIntVar(fmt.Sprint("_i", len(m.intVars)), lower, upper)
}

func (m *Model) addIntVar(name string, lower, upper int64) Int {
	x := newInt(intVariable).withBounds(lower, upper)
	if lower > upper || x.err != nil {
		m.recordError(fmt.Errorf("the integer variable %q has the bounds [%d, %d], expected an interval within ±2^56",
			name, lower, upper))
		x = newInt(intVariable)
	}
	x.variable = &intVar{model: m, name: name, index: len(m.intVars), lower: x.lower, span: x.upper - x.lower}
	m.intVars = append(m.intVars, x.variable)
	return x
}

func (m *Model) addLiterals(count int) []cnf.Lit {
	lits := make([]cnf.Lit, count)
	for i := range lits {
		lits[i] = m.clauses.NewVar().Pos()
	}
	return lits
}

// getTrueLit returns a literal that is true in every solution.
func (m *Model) getTrueLit() cnf.Lit {
	if m.trueLit == nil {
		m.trueLit = new(m.clauses.NewVar().Pos())
		m.addClause(nil, nil, *m.trueLit)
	}
	return *m.trueLit
}

func (v *intVar) allowsOrderEncoding() bool { return v.span <= maxOrderSpan }

// hasUnaryLits reports whether v has the order encoding or value literals.
func (v *intVar) hasUnaryLits() bool { return v.atLeast != nil || v.equals != nil }

// getAtLeast returns the literal that is equivalent to an offset of at least k. It requires allowsOrderEncoding.
func (v *intVar) getAtLeast(k int64) cnf.Lit {
	m := v.model
	switch {
	case k <= 0:
		return m.getTrueLit()
	case k > v.span:
		return m.getTrueLit().Not()
	case v.atLeast == nil:
		v.atLeast = m.addLiterals(int(v.span))
		for i, l := range v.atLeast[1:] {
			m.addClause(nil, nil, l.Not(), v.atLeast[i])
		}
		v.channelEquals()
		v.channelDigits()
	}
	return v.atLeast[k-1]
}

// getEquals returns the literal that is equivalent to an offset of k. It requires allowsOrderEncoding.
func (v *intVar) getEquals(k int64) cnf.Lit {
	m := v.model
	if k < 0 || k > v.span {
		return m.getTrueLit().Not()
	}
	if v.span == 1 {
		return v.getAtLeast(1) ^ cnf.Lit(1-k)
	} else if v.equals == nil {
		v.equals = m.addLiterals(int(v.span + 1))
		m.addClause(nil, nil, v.equals...)
		m.addAtMost(nil, nil, wcnf.AtMost{Lits: v.equals, Weights: slices.Repeat([]int64{1}, len(v.equals)), Bound: 1})
		v.channelEquals()
		v.channelDigits()
	}
	return v.equals[k]
}

// channelEquals connects the value literals and the order encoding, if both exist.
func (v *intVar) channelEquals() {
	for value := int64(0); v.atLeast != nil && value < int64(len(v.equals)); value++ {
		l, reached, exceeded := v.equals[value], v.getAtLeast(value), v.getAtLeast(value+1)
		v.model.addClause(nil, nil, l.Not(), reached)
		v.model.addClause(nil, nil, l.Not(), exceeded.Not())
		v.model.addClause(nil, nil, l, reached.Not(), exceeded)
	}
}

// listDigitTerms returns the offset as a sum of weighted binary digits.
func (v *intVar) listDigitTerms() []pb.Term {
	v.hasOtherDigitUse = true
	return v.createDigitTerms()
}

// createDigitTerms is listDigitTerms for a difference constraint or an objective.
func (v *intVar) createDigitTerms() []pb.Term {
	isNew := v.digits == nil
	if isNew {
		v.digits = v.model.addLiterals(bits.Len64(uint64(v.span)))
	}
	terms := make([]pb.Term, len(v.digits))
	for i, l := range v.digits {
		terms[i] = pb.Term{Lit: l, Weight: 1 << i}
	}
	if isNew {
		v.model.addAtMost(nil, nil, wcnf.NewAtMost(terms, v.span))
		v.channelDigits()
	}
	return terms
}

// listUnaryTerms returns the offset as the sum of the order encoding's literals.
func (v *intVar) listUnaryTerms() []pb.Term {
	terms := make([]pb.Term, v.span)
	for i := range terms {
		terms[i] = pb.Term{Lit: v.getAtLeast(int64(i + 1)), Weight: 1}
	}
	return terms
}

// listValueTerms returns the offset as the sum of the value literals, each times its value.
func (v *intVar) listValueTerms() []pb.Term {
	terms := make([]pb.Term, v.span)
	for i := range terms {
		terms[i] = pb.Term{Lit: v.equals[i+1], Weight: uint64(i + 1)}
	}
	return terms
}

// listSumTerms returns the offset as terms for a linear constraint.
func (v *intVar) listSumTerms() []pb.Term {
	switch {
	case v.span == 1 || v.span <= maxUnarySpan && v.atLeast != nil:
		return v.listUnaryTerms()
	case v.span <= maxUnarySpan && v.equals != nil:
		return v.listValueTerms()
	}
	return v.listDigitTerms()
}

// listExistingTerms returns the offset as terms of a representation that exists, or nil if there is none.
func (v *intVar) listExistingTerms() []pb.Term {
	switch {
	case v.digits != nil:
		return v.createDigitTerms()
	case v.atLeast != nil:
		return v.listUnaryTerms()
	case v.equals != nil:
		return v.listValueTerms()
	}
	return nil
}

// channelDigits makes the order encoding, or else the value literals, imply the digits, if both exist. Digit i is
// constant on each aligned interval of 2^i offsets.
func (v *intVar) channelDigits() {
	if v.atLeast == nil {
		for value, l := range v.equals {
			for i, digit := range v.digits {
				v.model.addClause(nil, nil, l.Not(), digit.Var().Lit(value>>i&1 == 1))
			}
		}
		return
	}
	for i, digit := range v.digits {
		for start := int64(0); start <= v.span; start += 1 << i {
			value := digit.Var().Lit(start>>i&1 == 1)
			v.model.addClause(nil, nil, v.getAtLeast(start).Not(), v.getAtLeast(start+1<<i), value)
		}
	}
}

// listDeterminingTerms returns terms whose literals' values correspond one to one to the variable's.
func (v *intVar) listDeterminingTerms() []pb.Term {
	if terms := v.listExistingTerms(); terms != nil {
		return terms
	}
	return v.createDigitTerms()
}

// decodeValue returns the variable's value. That of a variable without a representation is its lower bound.
func (v *intVar) decodeValue(values cnf.Model) int64 {
	value := v.lower
	for _, t := range v.listExistingTerms() {
		if values.Holds(t.Lit) {
			value += int64(t.Weight)
		}
	}
	return value
}
