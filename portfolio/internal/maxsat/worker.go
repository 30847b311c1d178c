package maxsat

import (
	"cmp"

	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/scheduler"
	"github.com/satchel/satchel/solvers/work"
)

// engineWorker is an engine as a scheduler.Worker. It has its own incumbent and clause buffer, so its slices can run
// in parallel with those of other engines.
type engineWorker struct {
	*Entry
	arm    scheduler.Arm
	set    *engineSet
	search solvers.Engine

	replicaNumber int             // 0 unless this is a replica; unique within the set
	replicas      []*engineWorker // of this engine
	threadCredit  float64         // see reassignThreads

	incumbent *solvers.Incumbent // nil before the first slice
	clauses   sat.ClauseBuffer
	pool      *sat.WorkerPool // nil unless the engine may use additional threads
	task      *work.Task      // nil before the first slice, and after Entry.Plan returns until plannedSearch starts

	// The results of Entry.Plan.
	isPlanned      bool
	plannedSearch  solvers.Engine
	predictedTicks work.Ticks

	// The bounds before the current slice.
	lowerBound, upperBound uint64
}

// ImportShared implements scheduler.Worker.
func (w *engineWorker) ImportShared() {
	shared := w.set.run
	if w.incumbent == nil {
		var onImprove func(*solvers.Incumbent)
		if w.IsBlocking { // its only slice lasts until the run ends
			onImprove = func(incumbent *solvers.Incumbent) {
				shared.Incumbent.Merge(incumbent)
				w.set.exportIncumbent()
			}
		}
		w.incumbent = solvers.NewIncumbent(w.selectProblem(), onImprove)
	}
	if w.task == nil {
		run := *shared
		run.Problem, run.Incumbent, run.Workers = w.selectProblem(), w.incumbent, w.pool
		if shared.Problem.Proof == nil { // a proof has the steps of one engine only
			run.Clauses = &w.clauses
		}
		run.Seed, run.IsReplica = run.Seed+uint64(w.replicaNumber), w.replicaNumber > 0
		if !w.UsesCache || run.IsReplica {
			run.Cache = nil
		}
		w.task = w.selectSearch().Start(shared.Clock.Context(), run)
	}
	w.incumbent.Merge(shared.Incumbent)
	w.lowerBound, w.upperBound = w.incumbent.LowerBound(), w.incumbent.UpperBound()
}

// selectProblem returns the set's problem. An engine that is not certified gets it without the proof, so only its
// models reach the other engines.
func (w *engineWorker) selectProblem() *solvers.Problem {
	problem := w.set.run.Problem
	if problem.Proof != nil && !w.IsCertified {
		problem = new(*problem)
		problem.Proof = nil
	}
	return problem
}

// startsWithoutModel reports whether the engine starts in the search for a first model, and continues afterwards.
func (w *engineWorker) startsWithoutModel() bool {
	return w.FindsLinearModels && w.replicaNumber == 0 && w.set.usesLinearSchedule
}

func (w *engineWorker) isPlanning() bool { return w.Plan != nil && !w.isPlanned }

func (w *engineWorker) selectSearch() solvers.Engine {
	switch {
	case w.isPlanning():
		return func(run *solvers.Run) error {
			w.plannedSearch, w.predictedTicks = w.Plan(run, w.set.pipeline.Solver == w.Name)
			return nil
		}
	case w.isPlanned:
		return w.plannedSearch
	}
	return w.search
}

// RunSlice implements scheduler.Worker.
func (w *engineWorker) RunSlice(budget work.Ticks, clock *work.Clock) (finished bool, err error) {
	if !w.isPlanning() {
		return runScaledSlice(w.task, budget, cmp.Or(w.TickScale, 1), clock)
	}
	w.isPlanned, err = runScaledSlice(w.task, budget, params.PlanningTickScale.Get(clock), clock)
	if w.isPlanned {
		w.task = nil
	}
	return w.isPlanned && w.plannedSearch == nil, err
}

// runScaledSlice resumes task for budget ticks of clock. One tick of task counts as tickScale ticks of clock.
func runScaledSlice(task *work.Task, budget work.Ticks, tickScale float64, clock *work.Clock) (bool, error) {
	start := task.Ticks()
	finished, err := task.ResumeWithin(clock, work.Ticks(float64(budget)/tickScale))
	clock.AddUnattributedTicks(work.Ticks((tickScale - 1) * float64(task.Ticks()-start)))
	return finished, err
}

// ExportShared implements scheduler.Worker. gain is the fraction of the gap that the slice closed: by the upper bound
// for a ModelImproving engine, and by the lower bound otherwise.
func (w *engineWorker) ExportShared() (gain float64) {
	w.set.run.Incumbent.Merge(w.incumbent)
	w.set.shareClauses(w)
	lowerBound, upperBound := w.incumbent.LowerBound(), w.incumbent.UpperBound()
	switch {
	case w.upperBound == solvers.Infinity || w.incumbent.Solved():
		return 0
	case w.Role == ModelImproving:
		return float64(w.upperBound-upperBound) / float64(w.upperBound-lowerBound)
	}
	return float64(lowerBound-w.lowerBound) / float64(upperBound-w.lowerBound)
}

// closeTask ends the engine, which may report a last model as it returns.
func (w *engineWorker) closeTask() {
	if w.task != nil {
		w.task.Close()
		w.set.run.Incumbent.Merge(w.incumbent)
		w.task, w.arm.Finished = nil, true
	}
}
