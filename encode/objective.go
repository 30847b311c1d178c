package encode

import (
	"errors"
	"math"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
)

// Objective is a sum to minimise or maximise, and a set of soft constraints. Each violated soft constraint worsens the
// objective by its weight.
type Objective struct {
	model           *Model
	rank            int
	maximized       bool
	sum             []*SoftConstraint // each term w*x as the soft constraint Not(x), with weight w, or -w if maximized
	softConstraints []*SoftConstraint

	// If the sum was given as an Int, it equals the terms of sum plus constant, which is negated if maximized is set.
	target   Int
	constant int64
}

// SoftConstraint is a constraint that a solution can violate at the cost of its weight.
type SoftConstraint struct {
	model     *Model
	x         Expr
	label     string
	weight    int64
	satisfied cnf.Lit // implies x, or its negation if the weight is negative
}

// Soft adds a soft constraint whose violation costs weight. A negative weight rewards the violation.
func (o *Objective) Soft(weight int64, x Expr) *SoftConstraint {
	c := &SoftConstraint{model: o.model, x: x}
	c.SetWeight(weight)
	o.softConstraints = append(o.softConstraints, c)
	return c
}

// Label names the constraint in Solution.GivenUp, and returns c.
func (c *SoftConstraint) Label(label string) *SoftConstraint {
	c.label = label
	return c
}

// SetWeight replaces the weight. It takes effect in the next solve.
func (c *SoftConstraint) SetWeight(weight int64) {
	c.weight, c.satisfied = weight, c.model.encodeLiteral(Expr{c.x.formula, c.x.negated != (weight < 0)})
}

// Minimize sets the sum to minimise, and replaces any earlier one. Terms that are added to sum later are ignored.
func (o *Objective) Minimize(sum IntExpr) { o.setSum(sum, false) }

// Maximize is like Minimize, but maximises sum.
func (o *Objective) Maximize(sum IntExpr) { o.setSum(sum, true) }

func (o *Objective) setSum(target IntExpr, maximized bool) {
	o.sum, o.maximized, o.target, o.constant = nil, maximized, Int{}, 0
	sum, isLinear := target.(*Linear)
	if target != nil && !isLinear {
		o.target = target.toInt()
		sum, o.constant = o.model.expandObjective(o.target)
	}
	o.constant = o.convertCost(o.constant)
	if sum == nil {
		return
	}
	for i, x := range sum.terms {
		c := &SoftConstraint{model: o.model, x: Not(x)}
		c.SetWeight(o.convertCost(sum.weights[i]))
		o.sum = append(o.sum, c)
	}
}

// expandObjective returns x as Boolean terms plus a constant. It prefers the order encoding for a single variable with
// a small domain, since solvers can then bisect its domain.
func (m *Model) expandObjective(x Int) (sum *Linear, constant int64) {
	f := m.linearize(x, Const(0))
	return f.expandTerms(func(v *intVar) []pb.Term {
		if !v.hasUnaryLits() && v.span > maxOrderDifferenceSpan {
			return v.createDigitTerms()
		} else if v.atLeast != nil || f.isOrderEncodable(1) {
			return v.listUnaryTerms()
		}
		return v.listSumTerms()
	}), f.constant
}

// convertCost converts a cost to the objective's value, or the reverse.
func (o *Objective) convertCost(cost int64) int64 {
	if o.maximized {
		return -cost
	}
	return cost
}

func (o *Objective) listTerms() []*SoftConstraint { return slices.Concat(o.sum, o.softConstraints) }

func (o *Objective) listWeights() (weights []int64) {
	for _, c := range o.listTerms() {
		weights = append(weights, c.weight)
	}
	return append(weights, o.constant)
}

var errOverflow = errors.New("the magnitudes of the weights add up to more than 2^63-1")

// isSummable reports whether the absolute values of weights add up to at most 2^63-1. No partial sum then overflows.
func isSummable(weights []int64) bool {
	var sum int64
	for _, w := range weights {
		if w == math.MinInt64 || sum > math.MaxInt64-max(w, -w) {
			return false
		}
		sum += max(w, -w)
	}
	return true
}

// buildCostTerms returns the objective's cost as offset plus a sum of terms with positive weights.
func (o *Objective) buildCostTerms() (terms []pb.Term, offset int64) {
	terms, offset = make([]pb.Term, 0, len(o.sum)+len(o.softConstraints)), o.constant
	for _, c := range o.listTerms() {
		offset += min(c.weight, 0)
		if c.weight != 0 {
			terms = append(terms, pb.Term{Lit: c.satisfied.Not(), Weight: uint64(max(c.weight, -c.weight))})
		}
	}
	return terms, offset
}
