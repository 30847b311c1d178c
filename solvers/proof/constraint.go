package proof

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/encode/wcnf"
)

// Constraint says that the weights of the true literals sum to at least Degree.
type Constraint struct {
	Terms  []pb.Term
	Degree uint64
}

// ConvertAtMost returns c, whose bound must not be negative, as a constraint over the negations of its literals.
func ConvertAtMost(c *wcnf.AtMost) Constraint {
	converted := Constraint{c.ListTerms(), uint64(max(0, c.ComputeExcess()))}
	for i, l := range c.Lits {
		converted.Terms[i].Lit = l.Not()
	}
	return converted
}

// appendTerms appends each literal with the weight 1.
func appendTerms(terms []pb.Term, lits []cnf.Lit) []pb.Term {
	for _, l := range lits {
		terms = append(terms, pb.Term{Lit: l, Weight: 1})
	}
	return terms
}

// negate returns the constraint that holds if and only if c does not.
func (c Constraint) negate() Constraint {
	negation := Constraint{Terms: slices.Clone(c.Terms)}
	for i, t := range c.Terms {
		negation.Terms[i].Lit, negation.Degree = t.Lit.Not(), negation.Degree+t.Weight
	}
	negation.Degree -= min(c.Degree-1, negation.Degree)
	return negation
}

// relaxWith returns the constraint that holds if c or l holds. It may overwrite the spare capacity of c.Terms.
func (c Constraint) relaxWith(l cnf.Lit) Constraint {
	return Constraint{append(c.Terms, pb.Term{Lit: l, Weight: c.Degree}), c.Degree}
}

// mergeTerms returns c with one term of positive weight for each variable, in ascending order. It overwrites c.Terms.
func (c Constraint) mergeTerms() Constraint {
	var constant uint64
	c.Terms, constant = pb.MergeTerms(c.Terms)
	c.Terms = slices.DeleteFunc(c.Terms, func(t pb.Term) bool { return t.Weight == 0 })
	c.Degree -= min(constant, c.Degree)
	return c
}
