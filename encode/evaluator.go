package encode

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
)

// evaluator evaluates formulas and integer expressions under an assignment, independently of their encoding. A
// variable that the assignment lacks is false, or has its lower bound.
type evaluator struct {
	model     *Model
	values    cnf.Model
	intValues []int64 // by intVar.index

	cache    map[*formula]bool
	intCache map[Int]int64
}

func (s *Solution) newEvaluator() *evaluator {
	return &evaluator{s.model, s.values, s.intValues, map[*formula]bool{}, map[Int]int64{}}
}

func (e *evaluator) isSatisfied(x Expr) bool {
	if x.formula == nil {
		return false
	} else if x.op == opVar {
		return (x.model == e.model && int(x.v) < len(e.values) && e.values[x.v]) != x.negated
	}
	isCached := x.size > maxUncachedSize && !x.isComparison()
	if isCached {
		if value, ok := e.cache[x.formula]; ok {
			return value != x.negated
		}
	}
	var value bool
	switch x.op {
	case opAnd:
		value = !slices.ContainsFunc(x.args, func(arg Expr) bool { return !e.isSatisfied(arg) })
	case opOr:
		value = slices.ContainsFunc(x.args, e.isSatisfied)
	case opIff:
		value = e.isSatisfied(x.args[0]) == e.isSatisfied(x.args[1])
	case opLessEqual:
		value = e.evaluateInt(x.sides[0]) <= e.evaluateInt(x.sides[1])
	case opEqual:
		value = e.evaluateInt(x.sides[0]) == e.evaluateInt(x.sides[1])
	default:
		value = e.sumWeights(x.weights, x.args) <= x.bound
	}
	if isCached {
		e.cache[x.formula] = value
	}
	return value != x.negated
}

// sumWeights returns the total weight of the terms that hold.
func (e *evaluator) sumWeights(weights []int64, terms []Expr) (sum int64) {
	for i, term := range terms {
		if e.isSatisfied(term) {
			sum += weights[i]
		}
	}
	return sum
}

func (e *evaluator) evaluateInt(x Int) int64 {
	switch {
	case x.isConstant():
		return x.lower
	case x.op == intVariable && x.variable.model == e.model && x.variable.index < len(e.intValues):
		return e.intValues[x.variable.index]
	case x.op == intVariable:
		return x.lower
	}
	value, isCached := e.intCache[x]
	if !isCached {
		value = e.applyOperator(x)
		e.intCache[x] = value
	}
	return value
}

func (e *evaluator) applyOperator(x Int) (value int64) {
	switch x.op {
	case intSum:
		for i, arg := range x.args {
			value += x.weights[i] * e.evaluateInt(arg)
		}
	case intProduct:
		value = e.evaluateInt(x.args[0]) * e.evaluateInt(x.args[1])
	case intMax:
		value = x.lower
		for _, arg := range x.args {
			value = max(value, e.evaluateInt(arg))
		}
	case intElement:
		value = e.evaluateInt(x.args[1+e.evaluateInt(x.args[0])])
	default:
		if e.isSatisfied(x.boolean) {
			value = 1
		}
	}
	return value
}
