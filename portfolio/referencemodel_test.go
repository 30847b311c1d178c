package portfolio_test

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/satchel/satchel/encode"
)

// referenceExpr is an encode.Expr with an independent evaluator. Bit v of the evaluator's argument is the value of
// variable v.
type referenceExpr struct {
	encode.Expr
	isSatisfied func(bits uint) bool
	label       string
}

type softConstraint struct {
	referenceExpr
	weight int64
	handle *encode.SoftConstraint
}

type referenceObjective struct {
	sum       func(bits uint) int64
	maximized bool
	softs     []*softConstraint
}

// referenceModel is a random encode.Model, with the evaluators to solve it by brute force.
type referenceModel struct {
	*encode.Model
	rng        *rand.Rand
	varCount   int
	maxWeight  int64
	exprPool   []referenceExpr // candidates for shared subexpressions
	hard       []referenceExpr
	objectives []*referenceObjective
}

func newReferenceModel(rng *rand.Rand) *referenceModel {
	m := &referenceModel{Model: new(encode.Model), rng: rng, maxWeight: []int64{1, 4, 100, 1 << 57}[rng.IntN(4)]}
	for range 1 + rng.IntN(5) {
		m.addVar()
	}
	for rank := range 1 + rng.IntN(3) {
		m.Objective(rank)
		m.objectives = append(m.objectives, &referenceObjective{sum: func(uint) int64 { return 0 }})
	}
	return m
}

func (m *referenceModel) addVar() {
	m.Varf("x%d", m.varCount)
	m.varCount++
}

func (m *referenceModel) drawWeight() int64 {
	return m.rng.Int64N(2*m.maxWeight+1) - m.maxWeight*int64(m.rng.IntN(2))
}

func (m *referenceModel) generateExprs(
	depth, maxCount int,
) (operands []referenceExpr, exprs []encode.Expr, count func(uint) int) {
	for range m.rng.IntN(maxCount + 1) {
		operands = append(operands, m.generateExpr(depth))
		exprs = append(exprs, operands[len(operands)-1].Expr)
	}
	return operands, exprs, func(bits uint) (n int) {
		for _, c := range operands {
			if c.isSatisfied(bits) {
				n++
			}
		}
		return n
	}
}

func (m *referenceModel) generateLinear(depth int) (sum *encode.Linear, value func(uint) int64) {
	sum = new(encode.Linear)
	operands, _, _ := m.generateExprs(depth, 6)
	var weights []int64
	for i, c := range operands {
		weights = append(weights, m.drawWeight())
		sum.Add(weights[i], c.Expr)
	}
	return sum, func(bits uint) (total int64) {
		for i, c := range operands {
			if c.isSatisfied(bits) {
				total += weights[i]
			}
		}
		return total
	}
}

func (m *referenceModel) generateExpr(depth int) (c referenceExpr) {
	kind := m.rng.IntN(13)
	if depth == 0 {
		kind = 0
	}
	xs, exprs, count := m.generateExprs(max(depth-1, 0), min(kind, 5)*(1+m.rng.IntN(20)/19))
	k := m.rng.IntN(len(xs)+3) - 1
	switch {
	case kind == 1 && len(m.exprPool) > 0:
		return m.exprPool[m.rng.IntN(len(m.exprPool))]
	case kind <= 1:
		v := m.rng.IntN(m.varCount)
		c = referenceExpr{Expr: m.Varf("x%d", v), isSatisfied: func(bits uint) bool { return bits>>v&1 == 1 }}
	case kind == 2:
		c = referenceExpr{Expr: encode.And(exprs...),
			isSatisfied: func(bits uint) bool { return count(bits) == len(xs) }}
	case kind <= 5:
		c = referenceExpr{Expr: encode.Or(exprs...), isSatisfied: func(bits uint) bool { return count(bits) > 0 }}
	case kind == 6:
		a, b := m.generateExpr(depth-1), m.generateExpr(depth-1)
		c = []referenceExpr{
			{Expr: encode.Iff(a.Expr, b.Expr),
				isSatisfied: func(bits uint) bool { return a.isSatisfied(bits) == b.isSatisfied(bits) }},
			{Expr: encode.Xor(a.Expr, b.Expr),
				isSatisfied: func(bits uint) bool { return a.isSatisfied(bits) != b.isSatisfied(bits) }},
			{Expr: encode.Implies(a.Expr, b.Expr),
				isSatisfied: func(bits uint) bool { return !a.isSatisfied(bits) || b.isSatisfied(bits) }},
		}[m.rng.IntN(3)]
	case kind <= 9:
		c = []referenceExpr{
			{Expr: encode.AtMost(k, exprs...), isSatisfied: func(bits uint) bool { return count(bits) <= k }},
			{Expr: encode.AtLeast(k, exprs...), isSatisfied: func(bits uint) bool { return count(bits) >= k }},
			{Expr: encode.Exactly(k, exprs...), isSatisfied: func(bits uint) bool { return count(bits) == k }},
		}[kind-7]
	default:
		sum, value := m.generateLinear(depth - 1)
		bound := value(m.rng.Uint()) + m.rng.Int64N(3) - 1
		c = []referenceExpr{
			{Expr: sum.AtMost(bound), isSatisfied: func(bits uint) bool { return value(bits) <= bound }},
			{Expr: sum.AtLeast(bound), isSatisfied: func(bits uint) bool { return value(bits) >= bound }},
			{Expr: sum.Equal(bound), isSatisfied: func(bits uint) bool { return value(bits) == bound }},
		}[kind-10]
	}
	if isSatisfied := c.isSatisfied; m.rng.IntN(3) == 0 {
		c = referenceExpr{Expr: encode.Not(c.Expr), isSatisfied: func(bits uint) bool { return !isSatisfied(bits) }}
	}
	if depth > 0 {
		m.exprPool = append(m.exprPool, c)
	}
	return c
}

// applyMutation applies one random modification to the model.
func (m *referenceModel) applyMutation() {
	rank := m.rng.IntN(len(m.objectives))
	o := m.objectives[rank]
	switch choice := m.rng.IntN(10); {
	case choice < 2:
		c := m.generateExpr(m.rng.IntN(3))
		if m.rng.IntN(5) > 0 {
			c.label = fmt.Sprint("label ", m.rng.IntN(8))
		}
		m.Hard(c.Expr).Label(c.label)
		m.hard = append(m.hard, c)
	case choice < 6 && len(o.softs) < 12:
		soft := &softConstraint{referenceExpr: m.generateExpr(m.rng.IntN(3)), weight: m.drawWeight()}
		soft.label = fmt.Sprint("soft ", rank, len(o.softs))
		soft.handle = m.Objective(rank).Soft(soft.weight, soft.Expr).Label(soft.label)
		o.softs = append(o.softs, soft)
	case choice < 7 && len(o.softs) > 0:
		soft := o.softs[m.rng.IntN(len(o.softs))]
		soft.weight = m.drawWeight()
		soft.handle.SetWeight(soft.weight)
	case choice == 7 && m.varCount < 7:
		m.addVar()
	case choice == 8:
		m.Hint(m.generateExpr(0).Expr, m.generateExpr(0).Expr)
	default:
		var sum *encode.Linear
		sum, o.sum = m.generateLinear(m.rng.IntN(2))
		o.maximized = m.rng.IntN(2) == 0
		if o.maximized {
			m.Objective(rank).Maximize(sum)
		} else {
			m.Objective(rank).Minimize(sum)
		}
	}
}

// evaluateAssignment returns each objective's value as a cost to minimize, and the violated soft constraints.
func (m *referenceModel) evaluateAssignment(bits uint) (costs []int64, violated []encode.Violation) {
	for _, o := range m.objectives {
		cost := o.sum(bits)
		if o.maximized {
			cost = -cost
		}
		for _, soft := range o.softs {
			if !soft.isSatisfied(bits) && soft.weight != 0 {
				cost += soft.weight
				violated = append(violated, encode.Violation{Label: soft.label, Weight: soft.weight})
			}
		}
		costs = append(costs, cost)
	}
	return costs, violated
}

// listCosts returns the costs of all assignments that satisfy constraints, in lexicographic order.
func (m *referenceModel) listCosts(constraints []referenceExpr) (all [][]int64) {
	for bits := range uint(1) << m.varCount {
		if !slices.ContainsFunc(constraints, func(c referenceExpr) bool { return !c.isSatisfied(bits) }) {
			costs, _ := m.evaluateAssignment(bits)
			all = append(all, costs)
		}
	}
	slices.SortFunc(all, slices.Compare)
	return all
}

func (m *referenceModel) packAssignment(s *encode.Solution) (bits uint) {
	for v := range m.varCount {
		if s.Value(fmt.Sprint("x", v)) {
			bits |= 1 << v
		}
	}
	return bits
}
