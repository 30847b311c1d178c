// Package cnf has the basic types of formulas, encodings and solvers: variables, literals, clause lists and sinks.
package cnf

import "strconv"

// MaxVars is the maximum number of variables of a formula.
const MaxVars = 1 << 28

// Var is a 0-based variable index. DIMACS variables are 1-based.
type Var uint32

// Lit is a literal: twice its variable, plus one if negated. It can be used as a slice index.
type Lit uint32

// NoLit represents the absence of a literal.
const NoLit = ^Lit(0)

// Pos returns the literal that holds when v is true.
func (v Var) Pos() Lit { return Lit(v << 1) }

// Neg returns the literal that holds when v is false.
func (v Var) Neg() Lit { return Lit(v<<1 | 1) }

// Lit returns the literal that holds when v has the given value.
func (v Var) Lit(value bool) Lit {
	if value {
		return v.Pos()
	}
	return v.Neg()
}

// FromDimacs converts a non-zero DIMACS literal, such as 3 or -3.
func FromDimacs(n int) Lit {
	if n < 0 {
		return Var(-n - 1).Neg()
	}
	return Var(n - 1).Pos()
}

// Var returns the variable of l.
func (l Lit) Var() Var { return Var(l >> 1) }

// Not returns the complement of l.
func (l Lit) Not() Lit { return l ^ 1 }

// IsPos reports whether l is not negated.
func (l Lit) IsPos() bool { return l&1 == 0 }

// On returns the literal of v that has the sign of l.
func (l Lit) On(v Var) Lit { return v.Pos() | l&1 }

// Dimacs returns l as a DIMACS literal.
func (l Lit) Dimacs() int {
	if l.IsPos() {
		return int(l.Var()) + 1
	}
	return -int(l.Var()) - 1
}

func (l Lit) String() string { return strconv.Itoa(l.Dimacs()) }

// Model is a complete assignment, indexed by variable.
type Model []bool

// Holds reports whether l is true in m.
func (m Model) Holds(l Lit) bool { return m[l>>1] == l.IsPos() }

// Lits returns the literals that hold in m.
func (m Model) Lits() []Lit {
	lits := make([]Lit, len(m))
	for v, value := range m {
		lits[v] = Var(v).Lit(value)
	}
	return lits
}

// Satisfies reports whether some literal of the clause is true in m.
func (m Model) Satisfies(clause []Lit) bool {
	for _, l := range clause {
		if m.Holds(l) {
			return true
		}
	}
	return false
}

// Sink receives the variables and clauses of an encoding. Formulas and SAT solvers implement it.
type Sink interface {
	// NewVar returns a variable that no clause has used.
	NewVar() Var
	// AddClause adds a hard clause. It does not retain lits.
	AddClause(lits ...Lit)
}

// Negate returns the complements of the literals, in a new slice.
func Negate(lits []Lit) []Lit {
	negated := make([]Lit, len(lits))
	for i, l := range lits {
		negated[i] = l.Not()
	}
	return negated
}
