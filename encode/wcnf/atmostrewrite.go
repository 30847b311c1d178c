package wcnf

import (
	"cmp"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
)

// The functions in this file rewrite at-most constraints for the solvers. They may change in any release.

// maxPairwiseTerms is the maximum size of an at-most-one constraint that Normalize replaces by binary clauses.
const maxPairwiseTerms = 8

// NewAtMost returns the constraint that terms sum to at most bound. It may change in any release.
func NewAtMost(terms []pb.Term, bound int64) AtMost {
	c := AtMost{make([]cnf.Lit, len(terms)), make([]int64, len(terms)), bound}
	for i, t := range terms {
		c.Lits[i], c.Weights[i] = t.Lit, int64(t.Weight)
	}
	return c
}

// ListTerms returns the literals with their weights. It may change in any release.
func (c *AtMost) ListTerms() []pb.Term {
	terms := make([]pb.Term, len(c.Lits))
	for i, l := range c.Lits {
		terms[i] = pb.Term{Lit: l, Weight: uint64(c.Weights[i])}
	}
	return terms
}

// ComputeExcess returns the total weight minus Bound, which must not be negative. The false literals must have at least
// that weight. It may change in any release.
func (c *AtMost) ComputeExcess() int64 {
	excess := -c.Bound
	for _, weight := range c.Weights {
		excess += weight
	}
	return excess
}

// Substitute returns c with each literal replaced by its result of mapLit. If that is cnf.NoLit, the literal has the
// constant value isTrue. It may change in any release.
func (c *AtMost) Substitute(mapLit func(cnf.Lit) (mapped cnf.Lit, isTrue bool)) AtMost {
	result := AtMost{make([]cnf.Lit, 0, len(c.Lits)), make([]int64, 0, len(c.Lits)), max(c.Bound, -1)}
	for i, l := range c.Lits {
		if mapped, isTrue := mapLit(l); mapped != cnf.NoLit {
			result.Lits, result.Weights = append(result.Lits, mapped), append(result.Weights, c.Weights[i])
		} else if isTrue {
			result.Bound -= c.Weights[i]
		}
	}
	return result
}

// Relax returns the constraint that holds if c or one of lits holds. The excess of c must be positive, and its total
// weight times 1+len(lits) must be below 2^63. It may change in any release.
func (c *AtMost) Relax(lits ...cnf.Lit) AtMost {
	excess, relaxed := c.ComputeExcess(), AtMost{slices.Clip(c.Lits), slices.Clip(c.Weights), c.Bound}
	for _, l := range lits {
		relaxed.Lits, relaxed.Weights = append(relaxed.Lits, l.Not()), append(relaxed.Weights, excess)
		relaxed.Bound += excess
	}
	return relaxed
}

// Normalize replaces c by the clauses that it passes to addClause and, if isNeeded is true, a constraint in normal
// form. That has distinct variables, and descending positive weights without a common divisor. No weight exceeds the
// bound or the excess. It shares the slices of c if they are in normal form. It may change in any release.
func (c *AtMost) Normalize(addClause func(...cnf.Lit)) (normal AtMost, isNeeded bool) {
	terms, constant := pb.MergeTerms(c.ListTerms())
	bound := max(c.Bound, -1) - int64(constant)
	if bound < 0 {
		addClause()
		return AtMost{}, false
	}
	excess := -bound
	terms = slices.DeleteFunc(terms, func(t pb.Term) bool {
		if int64(t.Weight) > bound {
			addClause(t.Lit.Not())
			return true
		}
		excess += int64(t.Weight)
		return t.Weight == 0
	})
	if excess <= 0 {
		return AtMost{}, false
	}
	var gcd uint64
	bound = -excess
	for i := range terms { // saturation
		terms[i].Weight = min(terms[i].Weight, uint64(excess))
		gcd, bound = pb.GCD(terms[i].Weight, gcd), bound+int64(terms[i].Weight)
	}
	for i := 0; gcd > 1 && i < len(terms); i++ {
		terms[i].Weight /= gcd
	}
	slices.SortFunc(terms, func(a, b pb.Term) int {
		return cmp.Or(cmp.Compare(b.Weight, a.Weight), int(a.Lit)-int(b.Lit))
	})
	normal = NewAtMost(terms, bound/int64(gcd))
	if normal.replaceByClauses(addClause) {
		return AtMost{}, false
	} else if slices.Equal(normal.Lits, c.Lits) && slices.Equal(normal.Weights, c.Weights) {
		normal.Lits, normal.Weights = c.Lits, c.Weights
	}
	return normal, true
}

// replaceByClauses reports whether c, which has descending weights, is a clause or a small at-most-one constraint. It
// then passes the equivalent clauses to addClause.
func (c *AtMost) replaceByClauses(addClause func(...cnf.Lit)) bool {
	last := len(c.Lits) - 1
	switch {
	case c.Weights[last] >= c.ComputeExcess():
		addClause(cnf.Negate(c.Lits)...)
	case last < maxPairwiseTerms && c.Weights[last]+c.Weights[last-1] > c.Bound:
		for i, l := range c.Lits {
			for _, other := range c.Lits[:i] {
				addClause(other.Not(), l.Not())
			}
		}
	default:
		return false
	}
	return true
}
