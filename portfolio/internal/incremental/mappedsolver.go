package incremental

import (
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// MappedSolver is a SAT solver that holds a formula to which constraints are added. The solver and the formula each
// create variables, so it maps the formula's variables to the solver's.
type MappedSolver struct {
	SAT  *sat.Solver
	vars []cnf.Var // by formula variable: the solver variable
	// The numbers of hard clauses and at-most constraints added so far.
	clauseCount, atMostCount int
}

// NewMappedSolver returns a solver without variables or clauses.
func NewMappedSolver(clock *work.Clock) *MappedSolver { return &MappedSolver{SAT: sat.New(clock, 0)} }

func (m *MappedSolver) toSolverLit(l cnf.Lit) cnf.Lit { return l.On(m.vars[l.Var()]) }

// ToSolverLits maps literals of the formula to the solver's variables.
func (m *MappedSolver) ToSolverLits(lits []cnf.Lit) []cnf.Lit {
	mapped := make([]cnf.Lit, len(lits))
	for i, l := range lits {
		mapped[i] = m.toSolverLit(l)
	}
	return mapped
}

// Sync adds the hard constraints of f that the solver does not have yet. It returns false if the clock stops first. If
// clauseSelectors and atMostSelectors are not nil, a constraint applies only while its element, a literal of the
// solver, is true or NoLit.
func (m *MappedSolver) Sync(f *wcnf.Formula, clock *work.Clock, clauseSelectors, atMostSelectors []cnf.Lit) bool {
	m.SAT.SetClock(clock)
	firstNewVar := m.SAT.NumVars()
	m.SAT.Reserve(firstNewVar + f.NumVars - len(m.vars))
	for v := firstNewVar; v < m.SAT.NumVars(); v++ {
		m.vars = append(m.vars, cnf.Var(v))
	}
	for ; m.clauseCount < f.Hard.Len() && clock.AddTicks(4); m.clauseCount++ {
		clause := m.ToSolverLits(f.Hard.At(m.clauseCount))
		if clauseSelectors != nil && clauseSelectors[m.clauseCount] != cnf.NoLit {
			clause = append(clause, clauseSelectors[m.clauseCount].Not())
		}
		m.SAT.AddClause(clause...)
	}
	for ; m.atMostCount < len(f.AtMosts) && clock.AddTicks(4); m.atMostCount++ {
		c := f.AtMosts[m.atMostCount]
		c.Lits = m.ToSolverLits(c.Lits)
		if atMostSelectors != nil && atMostSelectors[m.atMostCount] != cnf.NoLit {
			c = c.Relax(atMostSelectors[m.atMostCount].Not())
		}
		m.SAT.AddAtMost(c)
	}
	return !clock.Stopped()
}

// toAnswer returns the bounds and model of incumbent, in the formula's variables.
func (m *MappedSolver) toAnswer(incumbent *solvers.Incumbent) wcnf.Answer {
	a := incumbent.Bounds()
	if incumbent.HasModel() {
		a.Model = m.ToFormulaModel(incumbent.Model())
	}
	return a
}

// ToFormulaModel maps a model of the solver to the formula's variables.
func (m *MappedSolver) ToFormulaModel(mapped cnf.Model) cnf.Model {
	model := make(cnf.Model, len(m.vars))
	for v, solverVar := range m.vars {
		model[v] = mapped[solverVar]
	}
	return model
}
