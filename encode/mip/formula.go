package mip

import (
	"errors"
	"math"
	"strconv"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
)

// FromFormula returns f as a program over binary variables, whose objective is the cost of f in units. names is nil for
// x1, x2 and so on. A soft clause of several literals gets a further variable.
func FromFormula(f *wcnf.Formula, names []string, units wcnf.Units) (*Program, error) {
	p, indexByVar := new(Program), map[cnf.Var]int{}
	getIndex := func(v cnf.Var) int {
		if _, exists := indexByVar[v]; !exists {
			name := "x" + strconv.Itoa(int(v)+1)
			if int(v) < len(names) {
				name = names[v]
			}
			indexByVar[v], p.Variables = len(p.Variables), append(p.Variables, Variable{Name: name, Upper: 1})
		}
		return indexByVar[v]
	}
	// addLiteral appends coefficient times l, and returns the constant part of that.
	addLiteral := func(terms *[]Term, l cnf.Lit, coefficient int64) int64 {
		constant := coefficient * int64(l&1)
		*terms = append(*terms, Term{getIndex(l.Var()), coefficient - constant - constant})
		return constant
	}
	addClause := func(lits []cnf.Lit) {
		row := Row{Relation: AtLeast, Bound: 1}
		for _, l := range lits {
			row.Bound -= addLiteral(&row.Terms, l, 1)
		}
		row.Terms = mergeTerms(row.Terms)
		p.Rows = append(p.Rows, row)
	}
	for _, clause := range f.Hard.All() {
		addClause(clause)
	}
	for _, c := range f.AtMosts {
		row := Row{Relation: AtMost, Bound: max(c.Bound, -1)}
		for i, l := range c.Lits {
			row.Bound -= addLiteral(&row.Terms, l, c.Weights[i])
		}
		row.Terms = mergeTerms(row.Terms)
		p.Rows = append(p.Rows, row)
	}
	o := &p.Objective
	o.Decimals, o.IsMaximized = units.Decimals, units.Negated
	sign, weightSum := map[bool]int64{false: 1, true: -1}[units.Negated], uint64(0)
	o.Constant = sign * units.Offset
	for i, clause := range f.Soft.All() {
		weightSum += f.Weights[i]
		switch weight, violated := sign*int64(f.Weights[i]), cnf.Var(f.NumVars+i).Pos(); {
		case weightSum > math.MaxInt64:
			return nil, errors.New("the weights add up to more than 2^63-1, which only WCNF can hold")
		case len(clause) == 0:
			o.Constant += weight
		case len(clause) == 1:
			o.Constant += addLiteral(&o.Terms, clause[0].Not(), weight)
		default:
			addClause(append(clause, violated)) // append copies: the slice has no spare capacity
			addLiteral(&o.Terms, violated, weight)
		}
	}
	o.Terms = mergeTerms(o.Terms)
	return p, nil
}
