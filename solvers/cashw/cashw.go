// Package cashw is the engine cashw: OLL in the configuration of CASHWMaxSAT, initialized with cores derived from
// the dual solution of the LP relaxation.
package cashw

import (
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/coreguided"
	"github.com/satchel/satchel/solvers/ilp"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/scheduler"
	"github.com/satchel/satchel/solvers/work"
)

// Search is the cashw engine. It interleaves the LP solve with OLL on the original objective, which often finishes
// first. The LP has priority for cashw.duals_ticks, and then continues with a small share. OLL restarts from the LP's
// cores, unless they arrive after that period and their bound is no higher than OLL's.
func Search(run *solvers.Run) error {
	if !isLPPromising(run) {
		return coreguided.CASHW(run)
	}
	clock := run.Clock
	ollTask := solvers.Engine(coreguided.CASHW).Start(clock.Context(), *run)
	defer ollTask.Close()
	var cores []solvers.Core
	lpRun := run.ForProblem(run.Problem, solvers.NewIncumbent(run.Problem, nil))
	lpRun.Incumbent.Merge(run.Incumbent)
	lpRun.ProofLog = run.Problem.Proof.NewLog()
	lpTask := solvers.Engine(func(run *solvers.Run) error {
		cores = ilp.ExtractCores(run)
		return nil
	}).Start(clock.Context(), lpRun)
	defer lpTask.Close()

	oll := &scheduler.Arm{Worker: scheduler.TaskWorker{Task: ollTask}}
	lp := &scheduler.Arm{Worker: scheduler.TaskWorker{Task: lpTask}}
	priorityTicks := params.DualsTicks.Get(clock)
	if minTicks := params.DualsMinEffort.Get(clock) * work.Ticks(run.Problem.NumLiterals()); minTicks > priorityTicks {
		priorityTicks, lp.MinFirstSlice = 0, minTicks
	}
	nextRound := func(work.Ticks, *work.Clock) (scheduler.Round, error) {
		switch {
		case lpTask.Ticks() >= priorityTicks:
			oll.Share, lp.Share = 1, params.DualsLateShare.Get(clock)
		case ollTask.Ticks() >= params.DualsOLLTicks.Get(clock):
			oll.Share, lp.Share = 0, 1
		default:
			oll.Share, lp.Share = params.DualsOLLShare.Get(clock), 1
		}
		return scheduler.Round{Arms: []*scheduler.Arm{oll, lp}, Ticks: 3 * params.MinSlice.Get(clock)}, nil
	}
	isDone := func() bool { return lp.Finished || oll.Finished || run.Done() }
	err := scheduler.Scheduler{NextRound: nextRound, Done: isDone}.Run(clock)
	ollBound, _ := run.Incumbent.LocalLowerBound()
	run.Incumbent.Merge(lpRun.Incumbent)
	switch {
	case err != nil || oll.Finished || run.Done():
		return err
	case cores == nil || lpTask.Ticks() >= priorityTicks && computeCoreBound(run.Problem, cores) <= ollBound:
		_, err = ollTask.ResumeWithin(clock, work.Unlimited)
		return err
	}
	ollTask.Close()
	clock.AddCount("restarts from duals", 1)
	run.ProofLog, run.Cache = lpRun.ProofLog, nil // the cores may rely on the LP's fixed literals
	return coreguided.CASHWFrom(run, cores)
}

// isLPPromising reports whether the LP fits in memory and can have binding rows over only soft clauses. Such rows are
// rare if most variables are not in the objective, since their value 1/2 satisfies most clauses. On a problem with
// linear constraints, the engine ilp solves the same LP from the start.
func isLPPromising(run *solvers.Run) bool {
	p := run.Problem
	return !p.IsLinear() && float64(p.Soft.Len()) > params.DualsMinDensity.Get(run.Clock)*float64(p.NumVars) &&
		uint64(p.NumLiterals()) <= run.Clock.MemoryBudget()/(16*solvers.EngineBytesPerLiteral)
}

func computeCoreBound(p *solvers.Problem, cores []solvers.Core) uint64 {
	bound := p.Offset
	for _, c := range cores {
		for range c.Violated {
			bound = solvers.AddCosts(bound, c.Weight)
		}
	}
	return bound
}
