// Package feasibility finds a first model of a problem's hard clauses, or proves that there is none.
package feasibility

import (
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// Search is the feasibility engine. It returns once the incumbent has a model, possibly from another engine. It
// exports its low-LBD learnt clauses and its units, and runs long SAT calls on run.Workers.
//
// The first solver's phases satisfy the soft clauses, which usually yields a low-cost model but can lead to an
// unsatisfiable subproblem that is difficult to refute. If it exceeds its tick budget, a second solver runs on the hard
// clauses only. That solver tries lucky phases, may eliminate any variable, and alternates CDCL with probSAT.
func Search(run *solvers.Run) error {
	if isDone(run) {
		return nil
	}
	defer run.Clock.EnterPhase("first model")()
	literalCount := work.Ticks(run.Problem.NumLiterals())
	budget := params.FeasibilityTicks.Get(run.Clock) + params.FeasibilityEffort.Get(run.Clock)*literalCount
	if err := searchWithSoftPhases(run, budget); err != nil || isDone(run) {
		return err
	}
	s := newSolver(run)
	run.LoadHardConstraints(s)
	findLuckyPhases(run, s)
	maxWalkTicks := params.FeasibilityMaxWalkTicks.Get(run.Clock) + 200*literalCount
	for ; ; budget = min(2*budget, work.Unlimited) {
		if err := solveWithin(run, s, 2*budget); err != nil || isDone(run) {
			return err
		}
		s.Eliminate(budget)
		s.Walk(min(budget, maxWalkTicks))
	}
}

func searchWithSoftPhases(run *solvers.Run, budget work.Ticks) error {
	s := newSolver(run)
	terms := run.LoadProblem(s)
	if run.Problem.NumLiterals() > params.FeasibilityWalkLiterals.Get(run.Clock) {
		// On a large formula each backjump undoes many unrelated decisions, so CDCL alone can take quadratic time.
		if err := solveWithin(run, s, 1+budget/20); err != nil || isDone(run) {
			return err
		}
		if err := relaxCores(run, s, terms); err != nil || isDone(run) {
			return err
		}
		assignment := s.GetSavedPhases()
		hasFoundModel := runProbSAT(run, assignment, budget)
		for v, value := range assignment {
			s.SetPhase(cnf.Var(v).Lit(value))
		}
		if hasFoundModel {
			return reportStatus(run, s, sat.Unknown)
		}
	} else if run.Problem.Soft.Len() == 0 {
		findLuckyPhases(run, s)
	}
	if run.Problem.Soft.Len() == 0 {
		return solveWithin(run, s, work.Unlimited)
	}
	return solveWithin(run, s, params.FeasibilitySoftPhaseTicks.Get(run.Clock)+3*budget)
}

func findLuckyPhases(run *solvers.Run, s *sat.Solver) {
	if params.SATLucky.Get(run.Clock) != 0 {
		s.FindLuckyPhases()
	}
}

func isDone(run *solvers.Run) bool { return run.Done() || run.Incumbent.HasModel() }

func newSolver(run *solvers.Run) *sat.Solver {
	s := sat.New(run.Clock, run.Seed)
	s.SetClauseBuffer(run.Clauses, run.Problem.NumVars, true)
	s.SetWorkerPool(run.Workers)
	s.AllowNewVars()
	return s
}

func solveWithin(run *solvers.Run, s *sat.Solver, budget work.Ticks) error {
	if isDone(run) {
		return nil
	}
	return reportStatus(run, s, s.Solve(nil, sat.Limit{Ticks: budget}))
}

// reportStatus passes the result of the last SAT call of s, and its units, to run.Incumbent. Once that has a
// model, s is cached for the next engine.
func reportStatus(run *solvers.Run, s *sat.Solver, status sat.Status) error {
	if status == sat.Sat {
		run.Incumbent.UpdateModel(s.Model())
	} else if status == sat.Unsat && len(s.Core()) == 0 {
		run.Incumbent.UpdateLowerBound(solvers.Infinity)
	}
	if run.Incumbent.HasModel() {
		defer run.Cache.Store(s, run.Problem)
	}
	new(solvers.UnitExchange).Export(run, s)
	return s.Err()
}
