// Package ilp solves MaxSAT as a 0-1 linear program, by branch and cut. Every bound, cut and variable fixing from the
// floating-point simplex is derived again in integer arithmetic before it is used.
package ilp

import (
	"math"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/internal/simplex"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// search is one branch-and-bound tree over one relaxation. The SAT solver's trail holds the branching decisions and
// their implied literals.
type search struct {
	*solvers.Run
	*relaxation
	pseudocosts []pseudocost // by column
	model       cnf.Model

	rootReduced    []int64 // the exact reduced costs of the root LP
	rootExactBound int64
	rootUpperBound uint64 // the incumbent's cost at the last restart check
	isRestartDue   bool

	tree                             *tree // of the whole problem; neighborhood search has its own
	basisOwner                       *node // the node whose optimal basis the LP has, or nil
	divingBudget, neighborhoodBudget budget
	startTicks                       work.Ticks
}

// Search is the ILP engine. It restarts with a smaller relaxation whenever many variables are fixed at the root.
func Search(run *solvers.Run) error {
	defer run.Clock.EnterPhase("branch and cut")()
	s := sat.New(run.Clock, run.Seed)
	objective := run.LoadProblem(s)
	sat.GetProofLog(s).UseHypothesis()
	if run.Problem.IsLinear() && run.Problem.NumLiterals() >= params.ILPGreedyMinTerms.Get(run.Clock) {
		findGreedyModel(run, s, objective)
	}
	var previous *search
	for units := new(solvers.UnitExchange); !run.Done() && s.Err() == nil; {
		units.Import(run, s)
		if !s.PropagateAtRoot() {
			run.Incumbent.UpdateLowerBound(solvers.Infinity)
			break
		}
		current := newSearch(run, s, objective)
		if previous != nil && run.Problem.Proof == nil && params.ILPInheritCuts.Get(run.Clock) == 1 {
			current.inheritCuts(previous.relaxation)
		}
		previous = current
		if !current.runBranchAndCut() {
			run.Incumbent.UpdateLowerBound(solvers.Infinity)
		}
	}
	return s.Err()
}

func newSearch(run *solvers.Run, s *sat.Solver, objective []pb.Term) *search {
	r := newRelaxation(s, run, objective)
	pseudocosts, model := make([]pseudocost, len(r.lits)), make(cnf.Model, s.NumVars())
	return &search{
		Run: run, relaxation: r, pseudocosts: pseudocosts, model: model,
		tree: newTree(0), startTicks: run.Clock.Ticks(),
	}
}

// runBranchAndCut solves the root and then the tree. It returns true if the clock stopped or a restart is due.
func (s *search) runBranchAndCut() (unfinished bool) {
	if !s.solver.PropagateAtRoot() || !s.solveRoot() {
		return s.Clock.Stopped()
	}
	new(solvers.UnitExchange).Export(s.Run, s.solver)
	if !s.isRestartDue {
		s.searchTree(s.tree, work.Unlimited)
	}
	s.solver.Backtrack(0)
	return s.isRestartDue || s.Clock.Stopped()
}

// solveLP optimizes the LP under the current assignment, adding violated clauses and, if withCliques is set, violated
// cliques. It returns an exact lower bound, which is at least the incumbent's cost if the node can be pruned.
func (s *search) solveLP(withCliques bool) uint64 {
	s.syncBounds()
	s.basisOwner = nil
	for cutoff := s.computeCutoff(s.Incumbent.UpperBound()); ; {
		// The iteration limit guards against cycling. Any basis gives a valid bound.
		limit := params.ILPMaxIterations.Get(s.Clock) + params.ILPMaxIterationsPerVar.Get(s.Clock)*(len(s.rows)+len(s.lits))
		status := s.lp.Solve(cutoff, limit)
		if status == simplex.Infeasible && s.computeFarkasBound() > 0 {
			return solvers.Infinity
		}
		bound := s.computeBound()
		if status == simplex.Optimal && s.solver.Level() == 0 {
			s.reportRootBound(bound)
		}
		switch {
		case status == simplex.Infeasible || status == simplex.Unfinished || bound >= s.Incumbent.UpperBound():
			return bound
		case status == simplex.CutOff: // the exact bound is too weak to prune
			cutoff = math.Inf(1)
		case s.addViolatedRows(withCliques) == 0:
			return bound
		}
	}
}

// solveRoot adds rounds of cuts at the root until the objective stalls. It returns false if no model is better than the
// incumbent.
func (s *search) solveRoot() bool {
	var previousObjective float64
	for round, stallCount := 0, 0; !s.Done(); round++ {
		if s.solveLP(true) >= s.Incumbent.UpperBound() {
			s.proveExactBound()
			return false
		}
		objective := s.lp.Objective()
		s.rootReduced, s.rootExactBound = append(s.rootReduced[:0], s.reducedCosts...), s.exactBound
		s.roundSolution()
		if !s.assignRootFixings(s.findReducedCostFixings(s.rootReduced, s.rootExactBound)) {
			return false
		}
		s.isRestartDue = s.shouldRestart()
		if s.isRestartDue {
			return true
		}
		gap := s.computeCutoff(s.Incumbent.UpperBound()) - previousObjective
		if round > 0 && objective-previousObjective < params.ILPCutMinProgress.Get(s.Clock)*gap {
			stallCount++
		}
		previousObjective = objective
		s.dropAgedRows(params.ILPRootRowMaxAge.Get(s.Clock))
		if stallCount == params.ILPCutMaxStalls.Get(s.Clock) || round == params.ILPCutMaxRounds.Get(s.Clock) ||
			s.solveLP(false) >= s.Incumbent.UpperBound() || s.addCuts() == 0 {
			break
		}
	}
	s.rootUpperBound = s.Incumbent.UpperBound()
	return true
}

// shouldRestart reports whether the number of columns that are fixed at the root, or can be fixed by the root's reduced
// costs, exceeds the restart threshold.
func (s *search) shouldRestart() bool {
	fixedCount, upperBound := 0, s.Incumbent.UpperBound()
	for j, d := range s.rootReduced {
		l := s.lits[j]
		if s.solver.Fixed(l) || s.solver.Fixed(l.Not()) || s.convertToCost(s.rootExactBound+max(d, -d)) >= upperBound {
			fixedCount++
		}
	}
	threshold := int(params.ILPRestartFixedFraction.Get(s.Clock) * float64(len(s.lits)))
	return fixedCount > threshold+params.ILPRestartMinFixed.Get(s.Clock)
}

// findReducedCostFixings returns a solver literal for each unassigned column j for which exact + |reduced[j]| reaches
// the incumbent's cost. The literal fixes j to 1 if reduced[j] < 0, and to 0 if reduced[j] > 0.
func (s *search) findReducedCostFixings(reduced []int64, exact int64) (forced []cnf.Lit) {
	s.Clock.AddTicks(work.Ticks(len(reduced)))
	for j, d := range reduced {
		if d != 0 && s.isUnassigned(j) && s.convertToCost(exact+max(d, -d)) >= s.Incumbent.UpperBound() {
			forced = append(forced, s.toSolverLit(cnf.Var(j).Lit(d < 0)))
		}
	}
	return forced
}

// assignLiterals assigns lits in the current subtree, or as unit clauses at level 0. It returns false on a conflict.
func (s *search) assignLiterals(lits []cnf.Lit) bool {
	for _, l := range lits {
		if s.solver.Level() == 0 {
			s.solver.AddClause(l)
			if !s.solver.PropagateAtRoot() {
				return false
			}
		} else if !s.assignLiteral(l) {
			return false
		}
	}
	return true
}

// assignLiteral assigns l on a new decision level, unless it is true. It returns false on a conflict.
func (s *search) assignLiteral(l cnf.Lit) bool {
	return s.solver.IsTrue(l) || !s.solver.IsTrue(l.Not()) && s.solver.DecideAndPropagate(l)
}
