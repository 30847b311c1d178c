package portfolio_test

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/satchel/satchel/encode"
)

// intPoint has a value for each variable of an intModel.
type intPoint []int64

// referenceInt is an encode.Int with an independent evaluator.
type referenceInt struct {
	encode.Int
	evaluate func(intPoint) int64
}

// intCondition is an encode.Expr with an independent evaluator.
type intCondition struct {
	encode.Expr
	holds func(intPoint) bool
}

// intModel is a random model with integers, and the evaluators to solve it by brute force.
type intModel struct {
	*encode.Model
	rng     *rand.Rand
	vars    []referenceInt
	domains [][]int64
	pool    []referenceInt // candidates for shared subexpressions
	hard    []intCondition
	costs   []func(intPoint) int64 // by objective; negated if it is maximised
}

func newIntModel(rng *rand.Rand) *intModel {
	m := &intModel{Model: new(encode.Model), rng: rng}
	for i := range 2 + rng.IntN(3) {
		name, lower, span := fmt.Sprint("x", i), rng.Int64N(7)-3, rng.Int64N(5)
		var x encode.Int
		var domain []int64
		switch rng.IntN(8) {
		case 0:
			x, domain = encode.AsInt(m.Var(name)), []int64{0, 1}
		case 1: // a large domain, of which a constraint keeps a few values
			span = []int64{40, 20_000}[rng.IntN(2)]
			x, domain = m.Int(name, lower, lower+span), []int64{lower, lower + 1 + rng.Int64N(span-1), lower + span}
			m.Hard(encode.Table([]encode.Int{x}, [][]int64{domain[:1], domain[1:2], domain[2:]}))
		default:
			x = m.Int(name, lower, lower+span)
			for value := range span + 1 {
				domain = append(domain, lower+value)
			}
		}
		m.vars = append(m.vars, referenceInt{x, func(p intPoint) int64 { return p[i] }})
		m.domains = append(m.domains, domain)
	}
	return m
}

func (m *intModel) drawConstant() int64 { return m.rng.Int64N(11) - 4 }

func (m *intModel) generateInts(depth, count int) (ints []encode.Int, evaluate func(intPoint) []int64) {
	var operands []referenceInt
	for i := range count {
		operands = append(operands, m.generateInt(depth))
		ints = append(ints, operands[i].Int)
	}
	return ints, func(p intPoint) (values []int64) {
		for _, x := range operands {
			values = append(values, x.evaluate(p))
		}
		return values
	}
}

func (m *intModel) generateInt(depth int) referenceInt {
	switch kind := m.rng.IntN(10); {
	case kind == 0:
		k := m.drawConstant()
		return referenceInt{encode.Const(k), func(intPoint) int64 { return k }}
	case kind == 1 && len(m.pool) > 0:
		return m.pool[m.rng.IntN(len(m.pool))]
	case depth == 0 || kind < 4:
		return m.vars[m.rng.IntN(len(m.vars))]
	}
	x := m.generateCompoundInt(depth - 1)
	if lower, upper := x.Bounds(); max(-lower, upper) > 100_000 { // nested products would exceed encode.MaxMagnitude
		return m.vars[0]
	}
	m.pool = append(m.pool, x)
	return x
}

func (m *intModel) generateCompoundInt(depth int) referenceInt {
	xs, get := m.generateInts(depth, 3)
	k := m.drawConstant()
	switch m.rng.IntN(9) {
	case 0:
		return referenceInt{xs[0].Minus(xs[1]), func(p intPoint) int64 { return get(p)[0] - get(p)[1] }}
	case 1:
		return referenceInt{encode.Sum(xs...), func(p intPoint) int64 { return get(p)[0] + get(p)[1] + get(p)[2] }}
	case 2:
		return referenceInt{xs[0].Scale(k).Offset(k - 1), func(p intPoint) int64 { return get(p)[0]*k + k - 1 }}
	case 3:
		return referenceInt{xs[0].Times(xs[1]), func(p intPoint) int64 { return get(p)[0] * get(p)[1] }}
	case 4:
		return referenceInt{encode.Max(xs...), func(p intPoint) int64 { return slices.Max(get(p)) }}
	case 5:
		return referenceInt{encode.Min(xs[:2]...), func(p intPoint) int64 { return slices.Min(get(p)[:2]) }}
	case 6:
		c := m.generateCondition(depth)
		return referenceInt{xs[0].Plus(new(encode.Linear).Add(k, c.Expr)), func(p intPoint) int64 {
			if c.holds(p) {
				return get(p)[0] + k
			}
			return get(p)[0]
		}}
	}
	index := encode.Max(encode.Const(0), encode.Min(xs[0], encode.Const(2)))
	elements, getElements := xs, get
	if constants := []int64{k, m.drawConstant(), m.drawConstant()}; m.rng.IntN(2) == 0 {
		elements, getElements = encode.Consts(constants...), func(intPoint) []int64 { return constants }
	}
	return referenceInt{encode.Element(index, elements...), func(p intPoint) int64 {
		return getElements(p)[max(0, min(get(p)[0], 2))]
	}}
}

func (m *intModel) generateCondition(depth int) intCondition {
	c := m.generateAtom(depth)
	switch m.rng.IntN(6) {
	case 0:
		return intCondition{encode.Not(c.Expr), func(p intPoint) bool { return !c.holds(p) }}
	case 1:
		other := m.generateAtom(depth)
		return intCondition{encode.Or(c.Expr, other.Expr), func(p intPoint) bool { return c.holds(p) || other.holds(p) }}
	case 2:
		other := m.generateAtom(depth)
		return intCondition{encode.Iff(c.Expr, other.Expr), func(p intPoint) bool { return c.holds(p) == other.holds(p) }}
	}
	return c
}

func (m *intModel) generateAtom(depth int) intCondition {
	xs, get := m.generateInts(depth, 3)
	k := m.drawConstant()
	row := []int64{k, m.drawConstant()}
	optional := encode.Task{Start: xs[1], Duration: encode.Const(2), Present: xs[2].AtLeast(0)}
	atoms := []intCondition{
		{encode.LessEqual(xs[0], xs[1]), func(p intPoint) bool { return get(p)[0] <= get(p)[1] }},
		{encode.Less(xs[0], xs[1]), func(p intPoint) bool { return get(p)[0] < get(p)[1] }},
		{encode.Equal(xs[0], xs[1]), func(p intPoint) bool { return get(p)[0] == get(p)[1] }},
		{encode.NotEqual(xs[0], xs[1]), func(p intPoint) bool { return get(p)[0] != get(p)[1] }},
		{xs[0].AtMost(k), func(p intPoint) bool { return get(p)[0] <= k }},
		{xs[0].AtLeast(k), func(p intPoint) bool { return get(p)[0] >= k }},
		{xs[0].Equal(k), func(p intPoint) bool { return get(p)[0] == k }},
		{encode.AllDifferent(xs...), func(p intPoint) bool {
			return len(slices.Compact(slices.Sorted(slices.Values(get(p))))) == len(xs)
		}},
		{encode.Table(xs[:2], [][]int64{row, {0, 1}}), func(p intPoint) bool {
			return slices.Equal(get(p)[:2], row) || slices.Equal(get(p)[:2], []int64{0, 1})
		}},
		{encode.NoOverlap(encode.Task{Start: xs[0], Duration: xs[2]}, optional), func(p intPoint) bool {
			v := get(p)
			return v[2] < 0 || v[0]+v[2] <= v[1] || v[1]+2 <= v[0]
		}},
	}
	return atoms[m.rng.IntN(len(atoms))]
}

// applyMutation adds a hard constraint or an objective.
func (m *intModel) applyMutation() {
	if len(m.costs) == 3 || m.rng.IntN(2) == 0 {
		c := m.generateCondition(m.rng.IntN(3))
		m.Hard(c.Expr)
		m.hard = append(m.hard, c)
		return
	}
	o, sign := m.Objective(len(m.costs)), int64(1)
	x, soft, weight := m.generateInt(2), m.generateCondition(1), m.drawConstant()
	if m.rng.IntN(2) == 0 {
		o.Minimize(x.Int)
	} else {
		o.Maximize(x.Int)
		sign = -1
	}
	o.Soft(weight, soft.Expr)
	m.costs = append(m.costs, func(p intPoint) int64 {
		if soft.holds(p) {
			return sign * x.evaluate(p)
		}
		return sign*x.evaluate(p) + weight
	})
}

func (m *intModel) evaluateCosts(p intPoint) (costs []int64) {
	for _, evaluate := range m.costs {
		costs = append(costs, evaluate(p))
	}
	return costs
}

// listFeasiblePoints returns the points that satisfy the hard constraints and assumed, by ascending costs.
func (m *intModel) listFeasiblePoints(assumed ...intCondition) []intPoint {
	points := []intPoint{nil}
	for _, domain := range m.domains {
		var extended []intPoint
		for _, p := range points {
			for _, value := range domain {
				extended = append(extended, append(slices.Clone(p), value))
			}
		}
		points = extended
	}
	for _, c := range slices.Concat(m.hard, assumed) {
		points = slices.DeleteFunc(points, func(p intPoint) bool { return !c.holds(p) })
	}
	slices.SortFunc(points, func(a, b intPoint) int { return slices.Compare(m.evaluateCosts(a), m.evaluateCosts(b)) })
	return points
}

func (m *intModel) readPoint(s *encode.Solution) (p intPoint) {
	for _, x := range m.vars {
		p = append(p, s.Int(x.Int))
	}
	return p
}
