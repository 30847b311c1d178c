package ilp

import (
	"math"
	"math/bits"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/internal/simplex"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// lpSeparator solves the LP relaxation under the trail of a CDCL search, and gives the solver the combination of rows
// that refutes the trail or fixes variables (Devriendt, Gleixner and Nordström, 2021).
type lpSeparator struct {
	*search
	budget         budget
	iterationLimit int
}

// NewSeparator returns the separator for a solver that has the problem of run with the given objective, and is at the
// root. Its constraints hold in every model that is better than the incumbent.
func NewSeparator(run *solvers.Run, solver *sat.Solver, objective []pb.Term) sat.Separator {
	s := &lpSeparator{search: newSearch(run, solver, objective)}
	s.iterationLimit = params.SeparatorIterations.Get(run.Clock)
	for _, l := range s.lits {
		solver.Freeze(l.Var())
	}
	return s.separate
}

func (s *lpSeparator) separate() (c wcnf.AtMost, exists bool) {
	if !s.isWithinBudget(&s.budget, params.SeparatorEffort) {
		return c, false
	}
	start := s.Clock.Ticks()
	c, exists = s.deriveConstraint()
	s.chargeBudget(&s.budget, start, exists)
	s.Clock.AddCount("LP calls", 1)
	return c, exists
}

func (s *lpSeparator) deriveConstraint() (c wcnf.AtMost, exists bool) {
	s.syncBounds()
	upperBound := s.Incumbent.UpperBound()
	status := s.lp.Solve(s.computeCutoff(upperBound), s.iterationLimit)
	for status == simplex.Optimal && s.addViolatedRows(s.solver.Level() == 0) > 0 {
		status = s.lp.Solve(s.computeCutoff(upperBound), s.iterationLimit)
	}
	defer s.dropAgedRows(params.ILPTreeRowMaxAge.Get(s.Clock))
	switch status {
	case simplex.Infeasible:
		return s.buildReducedCostConstraint(-s.computeFarkasBound())
	case simplex.Unfinished:
		s.iterationLimit = min(2*s.iterationLimit, math.MaxInt32)
	case simplex.Optimal:
		for j, x := range s.lp.X() {
			if s.isUnassigned(j) {
				s.solver.SetPhase(s.toSolverLit(cnf.Var(j).Lit(x > 0.5)))
			}
		}
	case simplex.CutOff:
	}
	if bound := s.computeBound(); s.solver.Level() == 0 {
		s.Incumbent.UpdateLowerBound(bound)
	}
	if upperBound <= s.base || upperBound == solvers.Infinity {
		return c, false
	}
	units := (upperBound - s.base - 1) / s.unit
	if bits.Len64(units)+s.shift > 53 { // above the total of all costs
		return c, false
	}
	return s.buildReducedCostConstraint(s.scaleToExact(units) - s.exactBound)
}

// buildReducedCostConstraint returns the constraint that the reduced costs of the columns that take their more
// expensive value sum to at most their current sum plus slack. exists is false unless it is violated or propagates.
func (r *relaxation) buildReducedCostConstraint(slack int64) (c wcnf.AtMost, exists bool) {
	var maxUnassigned int64
	c.Bound = slack
	for j, d := range r.reducedCosts {
		if d == 0 {
			continue
		}
		l, weight := r.toSolverLit(cnf.Var(j).Lit(d > 0)), max(d, -d)
		c.Lits, c.Weights = append(c.Lits, l), append(c.Weights, weight)
		if r.solver.IsTrue(l) {
			c.Bound += weight
		} else if r.isUnassigned(j) {
			maxUnassigned = max(maxUnassigned, weight)
		}
	}
	r.clock.AddTicks(work.Ticks(len(r.reducedCosts) + len(c.Lits)))
	// Rounding all numbers down keeps the constraint valid, and removes the terms that are only numerical noise.
	const boundBits = 24
	shift := max(0, bits.Len64(uint64(max(c.Bound, 0)))-boundBits)
	for i := range c.Weights {
		c.Weights[i] = min(c.Weights[i]>>shift, 1<<(boundBits+1))
	}
	c.Bound = max(c.Bound>>shift, -1)
	return c, maxUnassigned > slack
}
