package encode

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/encode/wcnf"
)

// This file encodes a model's formulas as clauses and at-most constraints, with one-directional definitions (Plaisted
// and Greenbaum, 1986).

const (
	maxFlatArgs    = 64 // the maximum number of arguments of a formula that is inlined instead of given a variable
	maxParityTerms = 4  // the maximum number of odd weights for encodeParity
)

// definitionSink is a cnf.Sink that adds clauses to the model as definitions of auxiliary variables.
type definitionSink struct{ *Model }

func (d definitionSink) NewVar() cnf.Var           { return d.clauses.NewVar() }
func (d definitionSink) AddClause(lits ...cnf.Lit) { d.addClause(nil, nil, lits...) }

// addClause adds the disjunction of relaxLits and lits as a clause of owner.
func (m *Model) addClause(owner *Constraint, relaxLits []cnf.Lit, lits ...cnf.Lit) {
	if len(relaxLits) > 0 {
		var buffer [8]cnf.Lit
		lits = append(append(buffer[:0], relaxLits...), lits...)
	}
	m.setOwner(owner)
	m.clauses.AddClause(lits...)
}

// checkExpr reports whether x is set and is not a variable of another model. Otherwise it records an error.
func (m *Model) checkExpr(x Expr) bool {
	switch {
	case x.formula == nil:
		m.recordError(errors.New("a formula has an Expr that was never set"))
	case x.op == opVar && x.model != m:
		m.recordError(fmt.Errorf("the variable %q belongs to another model", x.getName()))
	default:
		return true
	}
	return false
}

// encodeLiteral returns a literal that implies x, and that can be true in every assignment that satisfies x.
func (m *Model) encodeLiteral(x Expr) cnf.Lit {
	if !m.checkExpr(x) {
		return 0
	} else if x.op == opVar {
		return x.v.Lit(!x.negated)
	}
	l, known := m.literalByExpr[x]
	if !known && x.isComparison() {
		l, known = m.linearizeComparison(x).findEquivalentLiteral(x)
	}
	if !known {
		if m.literalByExpr == nil {
			m.literalByExpr = map[Expr]cnf.Lit{}
		}
		if opposite, exists := m.literalByExpr[Not(x)]; exists { // the variable becomes equivalent to x
			l = opposite.Not()
		} else {
			l = m.clauses.NewVar().Pos()
		}
		m.literalByExpr[x] = l
		m.encodeConstraint(nil, []cnf.Lit{l.Not()}, x)
	}
	return l
}

// getArg returns argument i of x, negated if x is negated.
func (x Expr) getArg(i int) Expr { return Expr{x.args[i].formula, x.args[i].negated != x.negated} }

func (x Expr) isAnd() bool { return x.op == opAnd && !x.negated || x.op == opOr && x.negated }
func (x Expr) isOr() bool  { return Not(x).isAnd() }

// isFlat reports whether x has at most maxFlatArgs arguments, all of which are literals or comparisons.
func (x Expr) isFlat() bool {
	isCompound := func(arg Expr) bool { return arg.formula == nil || arg.op != opVar && !arg.isComparison() }
	return x.formula != nil && len(x.args) <= maxFlatArgs && !slices.ContainsFunc(x.args, isCompound)
}

// encodeConstraint adds clauses that enforce x if all literals of relaxLits are false.
func (m *Model) encodeConstraint(owner *Constraint, relaxLits []cnf.Lit, x Expr) {
	switch {
	case !m.checkExpr(x):
	case x.op == opVar:
		m.addClause(owner, relaxLits, m.encodeLiteral(x))
	case x.isComparison():
		m.encodeComparison(owner, relaxLits, x)
	case x.isAnd():
		if x.isEquation {
			m.encodeParity(owner, relaxLits, x.args[0])
		}
		for i := range x.args {
			if arg := x.getArg(i); arg.isFlat() {
				m.encodeConstraint(owner, relaxLits, arg)
			} else {
				m.addClause(owner, relaxLits, m.encodeLiteral(arg))
			}
		}
	case x.isOr():
		var clause []cnf.Lit
		for i := range x.args {
			if arg := x.getArg(i); arg.isFlat() && arg.isOr() {
				for k := range arg.args {
					clause = append(clause, m.encodeLiteral(arg.getArg(k)))
				}
			} else {
				clause = append(clause, m.encodeLiteral(arg))
			}
		}
		m.addClause(owner, relaxLits, clause...)
	case x.op == opIff:
		a, b := x.getArg(0), x.args[1]
		m.addClause(owner, relaxLits, m.encodeLiteral(Not(a)), m.encodeLiteral(b))
		m.addClause(owner, relaxLits, m.encodeLiteral(a), m.encodeLiteral(Not(b)))
	default:
		m.encodeLinear(owner, relaxLits, x)
	}
}

// encodeLinear normalises the linear constraint x to positive weights and an upper bound, and encodes it.
func (m *Model) encodeLinear(owner *Constraint, relaxLits []cnf.Lit, x Expr) {
	if !isSummable(x.weights) {
		m.recordError(fmt.Errorf("%v: %w", x, errOverflow))
		return
	}
	var terms []pb.Term
	var minSum, maxSum int64
	for i, w := range x.weights {
		minSum, maxSum = minSum+min(w, 0), maxSum+max(w, 0)
		// relaxingArg is the polarity of the argument that moves the sum away from violating the bound.
		relaxingArg := Expr{x.args[i].formula, x.args[i].negated != (w > 0 != x.negated)}
		if m.checkExpr(relaxingArg) && w != 0 {
			terms = append(terms, pb.Term{Lit: m.encodeLiteral(relaxingArg).Not(), Weight: uint64(max(w, -w))})
		}
	}
	switch always, never := x.bound >= maxSum, x.bound < minSum; {
	case always && x.negated || never && !x.negated:
		m.addClause(owner, relaxLits)
	case always || never:
	case x.negated:
		m.addAtMost(owner, relaxLits, wcnf.NewAtMost(terms, maxSum-x.bound-1))
	default:
		m.addAtMost(owner, relaxLits, wcnf.NewAtMost(terms, x.bound-minSum))
	}
}

// encodeParity adds the clauses that an equation implies modulo 2, if it has few odd weights. The sum and the value of
// the equation are those of the linear constraint x. Propagation of its two inequalities misses these implications.
func (m *Model) encodeParity(owner *Constraint, relaxLits []cnf.Lit, x Expr) {
	var oddTerms []Expr
	for i, weight := range x.weights {
		if weight%2 != 0 {
			oddTerms = append(oddTerms, x.args[i])
		}
	}
	if len(oddTerms) > maxParityTerms || len(oddTerms) == len(x.args) {
		return
	}
	for values := range uint(1) << len(oddTerms) {
		if int64(bits.OnesCount(values)&1) != x.bound&1 {
			clause := make([]cnf.Lit, len(oddTerms))
			for i, term := range oddTerms {
				clause[i] = m.encodeLiteral(Expr{term.formula, term.negated != (values>>i&1 == 1)})
			}
			m.addClause(owner, relaxLits, clause...)
		}
	}
}

// addAtMost adds c as a constraint of owner that applies if all literals of relaxLits are false. It encodes c as
// clauses only if its total weight could overflow with relaxLits and the selector that MUS extraction adds.
func (m *Model) addAtMost(owner *Constraint, relaxLits []cnf.Lit, c wcnf.AtMost) {
	addClause := func(lits ...cnf.Lit) { m.addClause(owner, relaxLits, lits...) }
	switch normal, isNeeded := c.Normalize(addClause); {
	case !isNeeded:
	case normal.Bound+normal.ComputeExcess() <= math.MaxInt64/int64(2*(1+len(relaxLits))):
		m.setOwner(owner)
		m.clauses.AtMosts = append(m.clauses.AtMosts, normal.Relax(relaxLits...))
	default:
		encoder := pb.NewEncoder(definitionSink{m}, pb.Sorter)
		for _, clause := range encoder.EncodeAtMostAfter(normal.ListTerms(), uint64(normal.Bound), m.clauses.Hard.Len()) {
			addClause(clause...)
		}
	}
}
