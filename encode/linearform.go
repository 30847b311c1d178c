package encode

import (
	"fmt"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
)

// This file rewrites integer expressions as linear forms, with auxiliary variables for the non-linear operators.

// linearForm is constant + booleans + the sum of each term's coefficient times its variable's offset.
type linearForm struct {
	model    *Model
	constant int64
	terms    []intTerm // of distinct variables
	booleans Linear
}

type intTerm struct {
	*intVar
	coefficient int64
}

func (m *Model) multiplyChecked(a, b int64) int64 { return m.checkMagnitude(multiplySaturating(a, b)) }

func (m *Model) addChecked(a, b int64) int64 { return m.checkMagnitude(a + b) }

// checkMagnitude returns value. If that exceeds maxIntermediate, it records an error and returns 0.
func (m *Model) checkMagnitude(value int64) int64 {
	if value < -maxIntermediate || value > maxIntermediate {
		m.recordError(errMagnitude)
		return 0
	}
	return value
}

// linearize returns the linear form of left − right. It visits a shared subexpression only once.
func (m *Model) linearize(left, right Int) *linearForm {
	var postorder []Int
	coefficients := map[Int]int64{}
	var visit func(x Int)
	visit = func(x Int) {
		if _, isVisited := coefficients[x]; isVisited {
			return
		}
		coefficients[x] = 0
		if x.op == intSum {
			for _, arg := range x.args {
				visit(arg)
			}
		} else if definition := m.getDefinition(x); definition.intNode != nil {
			visit(definition)
		}
		postorder = append(postorder, x)
	}
	f := &linearForm{model: m}
	for _, x := range []Int{left, right} {
		m.recordError(x.err)
	}
	if m.err != nil {
		return f
	}
	visit(left)
	visit(right)
	coefficients[left]++
	coefficients[right]--
	for _, x := range slices.Backward(postorder) {
		f.addNode(x, coefficients)
	}
	slices.Reverse(f.terms)
	slices.Reverse(f.booleans.terms)
	slices.Reverse(f.booleans.weights)
	return f
}

// addNode adds a leaf to f, and passes the coefficient of any other node on to its arguments or its definition.
func (f *linearForm) addNode(x Int, coefficients map[Int]int64) {
	m, coefficient := f.model, coefficients[x]
	if x.op == intVariable && x.variable.model != m {
		m.recordError(fmt.Errorf("the integer variable %q belongs to another model", x.variable.name))
		return
	}
	switch x.op {
	case intConst, intVariable:
		f.constant = m.addChecked(f.constant, m.multiplyChecked(coefficient, x.lower))
		if coefficient != 0 && !x.isConstant() {
			f.terms = append(f.terms, intTerm{x.variable, coefficient})
		}
	case intBoolean:
		if m.checkExpr(x.boolean) && coefficient != 0 {
			f.booleans.Add(coefficient, x.boolean)
		}
	case intSum:
		for i, arg := range x.args {
			coefficients[arg] = m.addChecked(coefficients[arg], m.multiplyChecked(coefficient, x.weights[i]))
		}
	case intProduct, intMax, intElement:
		definition := m.getDefinition(x)
		coefficients[definition] = m.addChecked(coefficients[definition], coefficient)
	}
}

// getDefinition returns a linear expression that equals the non-linear node x, or the zero Int for any other node.
func (m *Model) getDefinition(x Int) Int {
	if x.op < intProduct {
		return Int{}
	}
	definition, known := m.definitionByInt[x]
	if !known {
		definition = m.defineInt(x)
		m.recordError(definition.err)
		if m.definitionByInt == nil {
			m.definitionByInt = map[Int]Int{}
		}
		m.definitionByInt[x] = definition
	}
	return definition
}

func (m *Model) defineInt(x Int) Int {
	if x.op == intProduct {
		return m.expandProduct(x.args[0], x.args[1])
	}
	if x.op == intElement && !slices.ContainsFunc(x.args[1:], func(arg Int) bool { return arg.op != intConst }) {
		index, sum := x.args[0], new(Linear)
		for i := index.lower; i <= index.upper; i++ {
			sum.Add(x.args[1+i].lower-x.lower, index.Equal(i))
		}
		return sum.toInt().Offset(x.lower)
	}
	result := m.NewInt(x.lower, x.upper)
	if x.op == intElement {
		for index, i := x.args[0], x.args[0].lower; i <= index.upper; i++ {
			m.encodeConstraint(nil, []cnf.Lit{m.encodeLiteral(Not(index.Equal(i)))}, Equal(result, x.args[1+i]))
		}
		return result
	}
	isReached := make([]Expr, len(x.args))
	for i, arg := range x.args {
		m.encodeConstraint(nil, nil, LessEqual(arg, result))
		isReached[i] = LessEqual(result, arg)
	}
	m.encodeConstraint(nil, nil, Or(isReached...))
	return result
}

// expandProduct multiplies out the Boolean terms of both factors.
func (m *Model) expandProduct(x, y Int) Int {
	if x.isConstant() || y.isConstant() {
		if x.isConstant() {
			x, y = y, x
		}
		return x.Scale(y.lower).Plus(y.Scale(0)) // the second summand checks that y is valid
	}
	var factors [2]*linearForm
	for i, factor := range []Int{x, y} {
		factors[i] = m.linearize(factor, Const(0))
		if len(factors[i].terms)+len(factors[i].booleans.terms) > 1 { // one variable has fewer terms than a sum
			factors[i] = m.linearize(m.defineVariable(factor), Const(0))
		}
	}
	a, b := factors[0].expandTerms((*intVar).listDigitTerms), factors[1].expandTerms((*intVar).listDigitTerms)
	products := new(Linear)
	for i, first := range a.terms {
		for k, second := range b.terms {
			products.Add(m.multiplyChecked(a.weights[i], b.weights[k]), And(first, second))
		}
	}
	return Sum(products.toInt(), a.toInt().Scale(factors[1].constant), y.Scale(factors[0].constant))
}

// defineVariable returns a variable that equals x.
func (m *Model) defineVariable(x Int) Int {
	if x.op == intVariable && x.variable.model == m {
		return x
	}
	variable := m.NewInt(x.lower, x.upper)
	m.encodeConstraint(nil, nil, Equal(variable, x))
	return variable
}

// expandTerms returns f without its constant, with each integer variable replaced by its result of listTerms.
func (f *linearForm) expandTerms(listTerms func(*intVar) []pb.Term) *Linear {
	sum := new(f.booleans)
	for _, t := range f.terms {
		for _, term := range listTerms(t.intVar) {
			sum.Add(f.model.multiplyChecked(t.coefficient, int64(term.Weight)), f.model.wrapLiteral(term.Lit))
		}
	}
	return sum
}
