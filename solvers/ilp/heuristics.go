package ilp

import (
	"cmp"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/internal/sliceutil"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// submitModel passes the current assignment to the incumbent. An unassigned variable occurs only in satisfied clauses,
// and is set to false.
func (s *search) submitModel() {
	for v := range s.model {
		s.model[v] = s.solver.IsTrue(cnf.Var(v).Pos())
	}
	s.Clock.AddTicks(work.Ticks(len(s.model) + s.Problem.Soft.Len()))
	s.Incumbent.UpdateModel(s.model)
}

// runHeuristics runs the primal heuristics that are within their budgets. It restores the decision level.
func (s *search) runHeuristics() {
	start, level, upperBound := s.Clock.Ticks(), s.solver.Level(), s.Incumbent.UpperBound()
	switch {
	case s.isWithinBudget(&s.divingBudget, params.ILPHeuristicEffort):
		s.roundSolution()
		s.runDiving()
		s.chargeBudget(&s.divingBudget, start, s.Incumbent.UpperBound() < upperBound || !s.Incumbent.HasModel())
	case s.Incumbent.HasModel() && s.isWithinBudget(&s.neighborhoodBudget, params.ILPNeighborhoodEffort):
		s.searchNeighborhood()
		s.chargeBudget(&s.neighborhoodBudget, start, s.Incumbent.UpperBound() < upperBound)
	}
	s.solver.Backtrack(level)
}

// searchNeighborhood assigns the columns on which the LP solution and the incumbent agree, and searches the rest for a
// limited number of ticks (RINS; Danna, Rothberg and Le Pape, 2005).
func (s *search) searchNeighborhood() {
	s.Clock.AddCount("neighborhoods", 1)
	model, x := s.Incumbent.Model(), s.lp.X()
	s.Clock.AddTicks(work.Ticks(2 * len(x)))
	for j, l := range s.lits {
		if int(l.Var()) >= len(model) || !s.isUnassigned(j) {
			continue
		}
		agreed := cnf.Var(j).Lit(model.Holds(l))
		if evaluateLit(x, agreed) > 1-integralTolerance && !s.decideColumn(agreed) {
			return
		}
	}
	if s.solver.Level() > 0 {
		budget := params.ILPNeighborhoodEffort.Get(s.Clock) * float64(s.Clock.Ticks()-s.startTicks) / 2
		s.searchTree(newTree(s.solver.Level()), s.Clock.Ticks()+work.Ticks(budget))
	}
}

// roundSolution rounds the LP solution with propagation, in descending order of literal value and then reduced cost. A
// fractional column is rounded down if its cost is positive, and otherwise to the nearest integer.
func (s *search) roundSolution() {
	x, level := s.lp.X(), s.solver.Level()
	defer s.solver.Backtrack(level)
	var order []cnf.Lit
	for j := range x {
		if s.isUnassigned(j) {
			order = append(order, cnf.Var(j).Lit(x[j] > 0.5 && (s.costs[j] == 0 || x[j] > 1-integralTolerance)))
		}
	}
	slices.SortFunc(order, func(a, b cnf.Lit) int {
		return cmp.Or(cmp.Compare(evaluateLit(x, b), evaluateLit(x, a)),
			cmp.Compare(s.reducedCosts[b.Var()], s.reducedCosts[a.Var()]), cmp.Compare(a, b))
	})
	s.Clock.AddTicks(work.Ticks(20 * len(order)))
	for _, l := range order {
		if s.Clock.Stopped() || s.isUnassigned(int(l.Var())) && !s.decideColumn(l) {
			return
		}
	}
	s.submitModel()
}

func (s *search) decideColumn(l cnf.Lit) bool {
	return decideEitherPolarity(s.solver, s.toSolverLit(l))
}

// runDiving repeatedly fixes the largest fractional column to 1 and solves the LP again, until the solution is integral
// or the bound reaches the incumbent's cost.
func (s *search) runDiving() {
	for !s.Done() {
		x, best := s.lp.X(), -1
		for j := range x {
			if s.isUnassigned(j) && getFractionality(x[j]) > integralTolerance && (best < 0 || x[j] > x[best]) {
				best = j
			}
		}
		if best < 0 {
			s.roundSolution()
			return
		}
		if !s.decideColumn(cnf.Var(best).Pos()) || s.solveLP(false) >= s.Incumbent.UpperBound() {
			return
		}
	}
}

// findGreedyModel assigns all variables with propagation and without backtracking: first the objective literals, by
// descending weight and to false where possible. It updates the incumbent unless both polarities of a variable
// conflict.
func findGreedyModel(run *solvers.Run, p *sat.Solver, objective []pb.Term) {
	if run.Done() || !p.PropagateAtRoot() {
		return
	}
	defer p.Backtrack(0)
	tryAssignLit := func(l cnf.Lit) bool {
		return run.Clock.AddTicks(4) && (p.IsTrue(l) || p.IsTrue(l.Not()) || decideEitherPolarity(p, l))
	}
	objective = slices.Clone(objective)
	sliceutil.SortByWeightDescending(objective, func(term pb.Term) uint64 { return term.Weight })
	for _, term := range objective {
		if !tryAssignLit(term.Lit.Not()) {
			return
		}
	}
	model := make(cnf.Model, p.NumVars())
	for v := range cnf.Var(len(model)) {
		if !tryAssignLit(v.Lit(false)) {
			return
		}
		model[v] = p.IsTrue(v.Pos())
	}
	run.Clock.AddTicks(work.Ticks(run.Problem.Soft.Len()))
	run.Incumbent.UpdateModel(model)
}

// decideEitherPolarity assigns l, or its negation if l leads to a conflict. It returns false if both do.
func decideEitherPolarity(p *sat.Solver, l cnf.Lit) bool {
	level := p.Level()
	if p.DecideAndPropagate(l) {
		return true
	}
	p.Backtrack(level)
	return p.DecideAndPropagate(l.Not())
}
