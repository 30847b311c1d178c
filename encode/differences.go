package encode

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
)

// This file encodes bounds and differences of variables with large domains over their binary digits. It also records
// them as difference constraints, on which a solver can propagate bounds directly.

// maxOrderDifferenceSpan is the largest span for which a bound or a difference creates the order encoding.
const maxOrderDifferenceSpan = 128

// isLargeDifference reports whether f ≤ 0 is a bound or a difference that is encoded over digits.
func (f *linearForm) isLargeDifference() bool {
	isDifference := len(f.terms) == 1 || len(f.terms) == 2 && f.terms[0].coefficient == -f.terms[1].coefficient
	return isDifference && len(f.booleans.terms) == 0 &&
		slices.ContainsFunc(f.terms, func(t intTerm) bool { return t.span > maxOrderDifferenceSpan }) &&
		!slices.ContainsFunc(f.terms, func(t intTerm) bool { return t.hasUnaryLits() })
}

// isEncodedAsDifferences reports whether the comparison x, whose form is f, is encoded over digits. An equality prefers
// value literals, unless a variable is already compared with another one over digits.
func (f *linearForm) isEncodedAsDifferences(x Expr) bool {
	return f.isLargeDifference() &&
		(x.op == opLessEqual || slices.ContainsFunc(f.terms, func(t intTerm) bool { return t.isInPair }))
}

// encodeLargeDifference adds constraints that enforce f ≤ 0 if all literals of relaxLits are false.
func (m *Model) encodeLargeDifference(owner *Constraint, relaxLits []cnf.Lit, f *linearForm) {
	c := pb.Difference{From: pb.ZeroIndex, To: pb.ZeroIndex, Condition: cnf.NoLit}
	for _, t := range f.terms {
		if !t.isInDifference {
			t.isInDifference, t.differenceIndex = true, len(m.differenceVars)
			m.differenceVars = append(m.differenceVars, t.intVar)
		}
		t.isInPair = t.isInPair || len(f.terms) == 2
		if t.coefficient > 0 {
			c.From = t.differenceIndex
		} else {
			c.To = t.differenceIndex
		}
		t.hasOtherDigitUse = t.hasOtherDigitUse || len(relaxLits) > 1
		c.Distance = -divideFloor(-f.constant, max(t.coefficient, -t.coefficient))
	}
	if len(relaxLits) > 0 {
		c.Condition = relaxLits[0].Not()
	}
	m.differences = append(m.differences, c)
	m.encodeLinear(owner, relaxLits, f.expandTerms((*intVar).createDigitTerms).AtMost(-f.constant))
}

// buildDifferenceSystem returns nil if there is no difference constraint, or if another hard constraint contains a
// digit of their variables.
func (m *Model) buildDifferenceSystem() *pb.DifferenceSystem {
	system := &pb.DifferenceSystem{Constraints: m.differences}
	for _, v := range m.differenceVars {
		if v.hasOtherDigitUse || v.hasUnaryLits() {
			return nil
		}
		system.Variables = append(system.Variables, pb.BinaryInt{Digits: v.digits, Max: v.span})
	}
	if len(system.Variables) == 0 {
		return nil
	}
	return system
}
