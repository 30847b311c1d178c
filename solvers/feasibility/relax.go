package feasibility

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// relaxCores searches for a model under the assumption that no term is violated, and removes the assumptions of each
// core, as in the disjoint core phase of Davies and Bacchus (CP 2011). If few soft clauses must be violated, the
// assumptions assign most variables, and backjumps and restarts do not repeat that propagation. Each core does repeat
// it, so their number is limited.
func relaxCores(run *solvers.Run, s *sat.Solver, terms []pb.Term) error {
	clock := run.Clock
	assumptions := make([]cnf.Lit, len(terms))
	for i, term := range terms {
		assumptions[i] = term.Lit.Not()
	}
	isRelaxed := make([]bool, s.NumVars())
	endTicks := clock.Ticks() + params.FeasibilityCoreEffort.Get(clock)*work.Ticks(run.Problem.NumLiterals())
	for range params.FeasibilityMaxCores.Get(clock) {
		if len(assumptions) == 0 || clock.Ticks() >= endTicks {
			break
		}
		status := s.Solve(assumptions, sat.Limit{Ticks: endTicks - clock.Ticks()})
		if status != sat.Unsat || len(s.Core()) == 0 {
			return reportStatus(run, s, status)
		}
		for _, l := range s.Core() {
			isRelaxed[l.Var()] = true
		}
		assumptions = slices.DeleteFunc(assumptions, func(l cnf.Lit) bool { return isRelaxed[l.Var()] })
		clock.AddTicks(work.Ticks(len(assumptions) / 4))
	}
	return nil
}
