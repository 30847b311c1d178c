// Package encode is the modelling API for Boolean and integer optimisation problems.
//
// Build a [Model] from named variables, formulas ([Expr]), weighted sums ([Linear]) and integers ([Int]), pass it to
// [github.com/satchel/satchel/portfolio.Solve], and read the [Solution]:
//
//	m := new(encode.Model)
//	a, b := m.Var("a"), m.Var("b")
//	m.Hard(encode.AtMost(1, a, b))
//	m.Soft(5, a)
//	m.Soft(3, b)
//	s, err := portfolio.Solve(ctx, m, portfolio.Options{}) // s.Cost is 3, and s.Value("a") is true
//
// For an infeasible model, the solution has a conflict: a minimal unsatisfiable subset (MUS) of the labelled
// constraints. To build clauses directly, use the subpackages cnf, wcnf and pb.
package encode

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/encode/wcnf"
)

// Model is a set of hard constraints, with objectives in lexicographic order. The zero value is empty. The first error
// in building it is recorded, and returned by Validate and by any solve. Several solves can read a model concurrently,
// but not while it is modified.
type Model struct {
	byName             map[string]Expr
	vars               []Expr // the named ones
	intByName          map[string]Int
	intVars, namedInts []*intVar
	hard               []*Constraint
	objectives         []*Objective // by ascending rank
	hints              []cnf.Lit
	err                error

	// Constraints are encoded when they are added. Existing clauses and linear constraints never change.
	clauses         wcnf.Formula
	owners          []ownerRange
	literalByExpr   map[Expr]cnf.Lit // a literal that implies the formula
	definitionByInt map[Int]Int
	differences     []pb.Difference
	differenceVars  []*intVar
	trueLit         *cnf.Lit // nil until it is needed
}

// Var returns the variable with the given name, and creates it on the first call.
func (m *Model) Var(name string) Expr {
	x, known := m.byName[name]
	if !known {
		if m.byName == nil {
			m.byName = map[string]Expr{}
		}
		x = Expr{formula: &formula{op: opVar, model: m, name: name, v: m.clauses.NewVar()}}
		m.byName[name], m.vars = x, append(m.vars, x)
	}
	return x
}

// Varf is Var with the name formatted by fmt.Sprintf.
func (m *Model) Varf(format string, args ...any) Expr { return m.Var(fmt.Sprintf(format, args...)) }

// NewVar returns a new anonymous variable.
func (m *Model) NewVar() Expr { return m.wrapLiteral(m.clauses.NewVar().Pos()) }

func (m *Model) wrapLiteral(l cnf.Lit) Expr {
	return Expr{&formula{op: opVar, model: m, isAnonymous: true, v: l.Var()}, !l.IsPos()}
}

// Constraint is a hard constraint of a model.
type Constraint struct {
	x     Expr
	label string
}

// Label names the constraint in Solution.Conflict. Constraints with the same label form one group.
func (c *Constraint) Label(label string) { c.label = label }

// Hard adds a constraint that every solution must satisfy.
func (m *Model) Hard(x Expr) *Constraint {
	c := &Constraint{x: x}
	m.hard = append(m.hard, c)
	m.encodeConstraint(c, nil, x)
	return c
}

// Hint suggests an initial solution, as variables, negated variables and comparisons such as x.Equal(3). It can be
// partial or violate constraints. It replaces any earlier hint.
func (m *Model) Hint(values ...Expr) {
	m.hints = nil
	for _, x := range values {
		if x.formula != nil && x.op != opVar && !x.isComparison() {
			m.recordError(fmt.Errorf("the hint %v is neither a variable, its negation nor a comparison", x))
		}
		m.hints = append(m.hints, m.encodeLiteral(x))
	}
}

// Soft adds a soft constraint to the objective of rank 0.
func (m *Model) Soft(weight int64, x Expr) *SoftConstraint { return m.Objective(0).Soft(weight, x) }

// Minimize calls [Objective.Minimize] on the objective of rank 0.
func (m *Model) Minimize(sum IntExpr) { m.Objective(0).Minimize(sum) }

// Maximize calls [Objective.Maximize] on the objective of rank 0.
func (m *Model) Maximize(sum IntExpr) { m.Objective(0).Maximize(sum) }

// Objective returns the objective with the given rank, and creates it on the first call. Objectives are optimised
// lexicographically, in ascending order of rank.
func (m *Model) Objective(rank int) *Objective {
	compareRank := func(o *Objective, rank int) int { return cmp.Compare(o.rank, rank) }
	i, known := slices.BinarySearchFunc(m.objectives, rank, compareRank)
	if !known {
		m.objectives = slices.Insert(m.objectives, i, &Objective{model: m, rank: rank})
	}
	return m.objectives[i]
}

func (m *Model) recordError(err error) { m.err = cmp.Or(m.err, err) }

// Validate returns the first error in the model, such as an unset Expr, a variable of another model, weights whose
// magnitudes add up to more than 2^63-1, or an Int that can exceed MaxMagnitude.
func (m *Model) Validate() error {
	if m == nil {
		return errors.New("the model is nil")
	}
	if m.err != nil {
		return m.err
	}
	for _, o := range m.objectives {
		if !isSummable(o.listWeights()) {
			return fmt.Errorf("objective %d: %w", o.rank, errOverflow)
		}
	}
	return m.clauses.Validate()
}

// Unsolved returns a solution with the status Unknown. It determines the result type of portfolio.Solve.
func (*Model) Unsolved() *Solution { return new(Solution) }
