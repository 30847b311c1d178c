package parity

import (
	"math"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/work"
)

// maxTotalWeight leaves enough bits for the fixed-point bounds of clusterSearch.
const maxTotalWeight = 1 << 52

// system represents a problem as XORs, other clauses, and for each variable the cost of setting it true. A variable
// with a positive soft unit clause is negated. Each other soft XOR or clause has a relaxation variable. The relaxation
// variables are numbered after the problem's variables.
type system struct {
	run         *solvers.Run
	rows        []XOR
	clauses     cnf.Clauses
	weights     []uint64  // by variable
	vars        []cnf.Var // those with a weight or in a clause; all others are eliminated or unconstrained
	isNegated   []bool    // by variable
	definitions []definition
	values      cnf.Model // temporary
}

// newSystem returns nil if XORs do not dominate the problem, its weights are too large, or the clock stops.
func newSystem(run *solvers.Run) *system {
	p := run.Problem
	hard, soft, isDominant := recoverDominantXORs(&p.Formula, run.Clock)
	if !isDominant {
		return nil
	}
	s := &system{run: run, weights: make([]uint64, p.NumVars), isNegated: make([]bool, p.NumVars), rows: hard.xors}
	var totalWeight uint64
	for i, clause := range p.Soft.All() {
		totalWeight = solvers.AddCosts(totalWeight, p.Weights[i])
		if len(clause) == 1 {
			s.weights[clause[0].Var()], s.isNegated[clause[0].Var()] = p.Weights[i], clause[0].IsPos()
		}
	}
	if totalWeight > maxTotalWeight {
		return nil
	}
	for i, x := range soft.xors {
		s.rows = append(s.rows, XOR{append(x.Vars, s.addRelaxationVar(soft.weights[i])), x.IsOdd})
	}
	for i, row := range s.rows {
		for _, v := range row.Vars {
			s.rows[i].IsOdd = s.rows[i].IsOdd != s.isNegated[v]
		}
	}
	for i, clause := range p.Hard.All() {
		if !hard.isEncoded[i] {
			s.addClause(slices.Clone(clause))
		}
	}
	for i, clause := range p.Soft.All() {
		if !soft.isEncoded[i] && len(clause) > 1 {
			s.addClause(append(slices.Clone(clause), s.addRelaxationVar(p.Weights[i]).Pos()))
		}
	}
	s.eliminateAuxiliaryVars()
	if !run.Clock.AddTicks(work.Ticks(p.NumLiterals())) {
		return nil
	}
	return s
}

func (s *system) addRelaxationVar(weight uint64) cnf.Var {
	s.weights, s.isNegated = append(s.weights, weight), append(s.isNegated, false)
	return cnf.Var(len(s.weights) - 1)
}

// addClause adds a clause over the problem's literals, which it overwrites.
func (s *system) addClause(clause []cnf.Lit) {
	for i, l := range clause {
		if s.isNegated[l.Var()] {
			clause[i] = l.Not()
		}
	}
	if normalized, isNeeded := cnf.Normalize(clause); isNeeded {
		s.clauses.Add(normalized...)
	}
}

// eliminateAuxiliaryVars removes the variables without weight that occur only in XORs. This joins the pieces into which
// an encoder has cut a long XOR.
func (s *system) eliminateAuxiliaryVars() {
	isInClause := make([]bool, len(s.weights))
	for _, l := range s.clauses.Lits() {
		isInClause[l.Var()] = true
	}
	isAuxiliary := func(v cnf.Var) bool { return s.weights[v] == 0 && !isInClause[v] }
	s.rows, s.definitions = eliminateVars(s.rows, len(s.weights), isAuxiliary, math.MaxInt32, s.run.Clock)
	for v := range cnf.Var(len(s.weights)) {
		if !isAuxiliary(v) {
			s.vars = append(s.vars, v)
		}
	}
	s.values = make(cnf.Model, len(s.weights))
}

// getUpperBound returns the cost of the best model without the problem's offset, but at most maxTotalWeight+1.
func (s *system) getUpperBound() uint64 {
	return min(s.run.Incumbent.UpperBound()-s.run.Problem.Offset, maxTotalWeight+1)
}

// updateLowerBound passes a bound without the problem's offset to the incumbent.
func (s *system) updateLowerBound(bound uint64) {
	if bound > maxTotalWeight {
		bound = solvers.Infinity
	}
	s.run.Incumbent.UpdateLowerBound(solvers.AddCosts(bound, s.run.Problem.Offset))
}

// submitSolution passes the assignment with the given true variables to the incumbent, if it satisfies all constraints.
func (s *system) submitSolution(trueVars []cnf.Var) {
	clear(s.values)
	for _, v := range trueVars {
		s.values[v] = true
	}
	s.run.Clock.AddTicks(work.Ticks(len(s.values)/32 + len(trueVars) + s.clauses.Len()))
	for _, clause := range s.clauses.All() {
		if !s.values.Satisfies(clause) {
			return
		}
	}
	s.run.Clock.AddTicks(work.Ticks(s.run.Problem.NumLiterals() / 4))
	if slices.ContainsFunc(s.rows, func(row XOR) bool { return !row.isSatisfied(s.values) }) {
		return
	}
	extendModel(s.values, s.definitions)
	for v, isNegated := range s.isNegated {
		s.values[v] = s.values[v] != isNegated
	}
	s.run.Incumbent.UpdateModel(s.values)
}
