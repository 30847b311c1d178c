package counting

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/ilp"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/scheduler"
	"github.com/satchel/satchel/solvers/work"
)

// NewEngine returns the engine that interleaves clausalEngine with a small share of counting arguments. It must be run
// on a problem that is not preprocessed, because variable elimination removes inputs of the encodings.
func NewEngine(clausalEngine solvers.Engine) solvers.Engine {
	return func(run *solvers.Run) error {
		clock, s := run.Clock, &search{}
		clausalTask := clausalEngine.Start(clock.Context(), *run)
		defer clausalTask.Close()
		countingTask := solvers.Engine(s.applyCountingArguments).Start(clock.Context(), *run)
		defer countingTask.Close()
		clausal := &scheduler.Arm{Worker: scheduler.TaskWorker{Task: clausalTask}, Share: 1}
		counting := &scheduler.Arm{Worker: scheduler.TaskWorker{Task: countingTask}}
		// MinFirstSlice delays the counting task, and so its allocations, until its credit suffices to load the formula.
		minSlice, literalCount := params.MinSlice.Get(clock), work.Ticks(run.Problem.NumLiterals())
		counting.MinFirstSlice = 3*minSlice + params.CountingStartEffort.Get(clock)*literalCount
		fitsInMemory := uint64(literalCount) <= clock.MemoryBudget()/(8*solvers.EngineBytesPerLiteral)
		nextRound := func(elapsed work.Ticks, _ *work.Clock) (scheduler.Round, error) {
			counting.Share = params.CountingShare.Get(clock)
			if run.Incumbent.HasModel() { // counting arguments decide far fewer optimisation problems
				counting.Share *= params.CountingModelFactor.Get(clock)
				counting.Share /= 1 + float64(countingTask.Ticks())/float64(params.CountingDecayTicks.Get(clock))
			}
			if !fitsInMemory || s.endsAtFirstModel && run.Incumbent.HasModel() {
				counting.Finished = true
				countingTask.Close()
			}
			ticks := 10*minSlice + elapsed/params.RoundGrowthDivisor.Get(clock)
			return scheduler.Round{Arms: []*scheduler.Arm{clausal, counting}, Ticks: ticks}, nil
		}
		isDone := func() bool { return run.Done() || clausal.Finished }
		return scheduler.Scheduler{NextRound: nextRound, Done: isDone}.Run(clock)
	}
}

// search is the state that the counting arguments share with their scheduler.
type search struct {
	// endsAtFirstModel is set if all constraints are at-most-one constraints. The engine ilp detects these
	// itself, but starts only once there is a model.
	endsAtFirstModel bool
}

func (s *search) applyCountingArguments(run *solvers.Run) error {
	defer run.Clock.EnterPhase("counting")()
	d := newDetector(run)
	if d == nil {
		return nil
	}
	for _, recoverConstraints := range []func(){d.recoverFromPrimaryClauses, d.recoverFromDives} {
		recoverConstraints()
		if !run.Incumbent.HasModel() && refuteEqualities(run, d.equalities) {
			run.Incumbent.UpdateLowerBound(solvers.Infinity)
			return nil
		}
	}
	constraints, equalities := d.constraints, d.equalities
	run.Clock.AddCount("cardinality constraints", int64(len(constraints)))
	s.endsAtFirstModel = !slices.ContainsFunc(constraints, func(c atMost) bool { return c.bound > 1 })
	if len(constraints) == 0 || run.Done() {
		return nil
	}
	problem, extended := *run.Problem, *run
	extended.Problem = &problem
	addInequality := func(lits []cnf.Lit, bound int) {
		weights := slices.Repeat([]int64{1}, len(lits))
		problem.AtMosts = append(problem.AtMosts, wcnf.AtMost{Lits: lits, Weights: weights, Bound: int64(bound)})
	}
	for _, c := range constraints {
		addInequality(c.lits, c.bound)
	}
	for _, c := range equalities {
		addInequality(cnf.Negate(c.lits), len(c.lits)-c.bound)
	}
	return ilp.Search(&extended)
}

// refuteEqualities applies the modular arguments to equalities. Like Refute, it passes each equality as two at-most
// constraints: one on its literals and one on their negations.
func refuteEqualities(run *solvers.Run, equalities []atMost) bool {
	both := slices.Clone(equalities)
	for _, c := range equalities {
		both = append(both, atMost{cnf.Negate(c.lits), len(c.lits) - c.bound})
	}
	numVars, clock := run.Problem.NumVars, run.Clock
	return refuteByDivisibility(both, numVars, clock) || refuteByParity(both, nil, numVars, clock)
}
