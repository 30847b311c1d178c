package maxsat

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/branchbound"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/preprocess"
	"github.com/satchel/satchel/solvers/proof"
	"github.com/satchel/satchel/solvers/scheduler"
	"github.com/satchel/satchel/solvers/work"
)

// componentSet solves the components of a problem one at a time, and sums their bounds.
type componentSet struct {
	pipeline  *pipeline
	run       *solvers.Run // on the whole problem; its incumbent has a model
	partition *preprocess.Partition
	workers   []*componentWorker // by component; nil once it is solved

	// model combines the components' best models. Each bound is the sum of the components' bounds and the offset.
	model                  cnf.Model
	lowerBound, upperBound uint64
	certificates           []*proof.Certificate // by component

	importedCost     uint64 // the cost of the last model exchanged with the whole problem's incumbent
	importedLitCount int

	arms []*scheduler.Arm // of the unsolved components
}

// componentWorker is a component as a scheduler.Worker.
type componentWorker struct {
	set         *componentSet
	index       int
	run         solvers.Run
	learnt      cnf.Clauses
	engines     *engineSet // nil before the first slice and after the last
	threadCount int
	// The component's current contributions to set.lowerBound and set.upperBound.
	lowerBound, upperBound uint64
}

// solveComponents schedules the components with shares in proportion to their sizes.
func (p *pipeline) solveComponents(run *solvers.Run, partition *preprocess.Partition, learnt cnf.Clauses) error {
	clock := run.Clock
	clock.AddCount("components", int64(len(partition.Components)))
	s := &componentSet{
		pipeline: p, run: run, partition: partition, workers: make([]*componentWorker, len(partition.Components)),
		model: slices.Clone(run.Incumbent.Model()), lowerBound: run.Problem.Offset, upperBound: run.Problem.Offset,
		importedCost: run.Incumbent.UpperBound(), certificates: make([]*proof.Certificate, len(partition.Components)),
	}
	defer s.closeWorkers()
	var russianDoll branchbound.RussianDoll
	for i, problem := range partition.Components {
		w := &componentWorker{set: s, index: i, run: run.ForProblem(problem, solvers.NewIncumbent(problem, nil))}
		w.run.SeedPhases = run.SeedPhases
		w.run.Incumbent.UpdateModel(problem.Vars.ProjectModel(s.model))
		needsEngines := problem.IsLinear() || problem.Proof != nil
		if !w.run.Done() && (needsEngines || !russianDoll.Solve(problem, w.run.Incumbent, clock)) {
			s.workers[i], s.arms = w, append(s.arms, &scheduler.Arm{Worker: w, Share: float64(problem.NumLiterals())})
		}
		w.propagateBounds()
	}
	var projected []cnf.Lit
	for _, clause := range learnt.All() {
		var index int
		projected, index = partition.ProjectClause(projected[:0], clause...)
		if index >= 0 && s.workers[index] != nil {
			s.workers[index].learnt.Add(projected...)
		}
	}
	return scheduler.Scheduler{NextRound: s.planRound, Done: run.Incumbent.Solved}.Run(clock)
}

// planRound implements scheduler.Scheduler.NextRound. A component gets its proportion of the threads, rounded down. The
// components whose proportion is below one thread share the remaining threads.
func (s *componentSet) planRound(elapsed work.Ticks, clock *work.Clock) (scheduler.Round, error) {
	s.arms = slices.DeleteFunc(s.arms, func(a *scheduler.Arm) bool { return a.Finished })
	var shareSum float64
	for _, a := range s.arms {
		shareSum += a.Share
	}
	round := scheduler.Round{Arms: s.arms, Threads: s.pipeline.Threads}
	for _, a := range s.arms {
		w := a.Worker.(*componentWorker)
		w.threadCount = max(1, int(float64(s.pipeline.Threads)*(a.Share/shareSum)))
		round.Threads -= w.threadCount - 1
	}
	round.Ticks = 3 * params.MinSlice.Get(clock) * work.Ticks(1+(len(s.arms)-1)/round.Threads)
	if round.Threads > 1 {
		round.Ticks += computeRoundGrowth(elapsed, round.Threads, clock)
	}
	return round, nil
}

// importIncumbent distributes a model and the fixed literals that came from outside the components.
func (s *componentSet) importIncumbent() {
	incumbent := s.run.Incumbent
	if incumbent.UpperBound() < s.importedCost {
		s.importedCost = incumbent.UpperBound()
		for _, w := range s.workers {
			if w != nil && w.run.Incumbent.UpdateModel(w.run.Problem.Vars.ProjectModel(incumbent.Model())) {
				w.propagateBounds()
			}
		}
	}
	// The components' models now combine to one at least as good as the incumbent's. An improvement of one component
	// therefore improves on the incumbent, and satisfies its fixed literals.
	if s.upperBound > incumbent.UpperBound() {
		return // an unsolved component whose engines have all finished did not import the model
	}
	for _, l := range incumbent.FixedLiterals()[s.importedLitCount:] {
		if projected, index := s.partition.ProjectClause(nil, l); index >= 0 && s.workers[index] != nil {
			s.workers[index].run.Incumbent.FixLiteral(projected[0])
		}
	}
	s.importedLitCount = len(incumbent.FixedLiterals())
}

// updateIncumbent passes the combined model and the summed lower bound to the whole problem's incumbent.
func (s *componentSet) updateIncumbent() {
	if s.upperBound < s.run.Incumbent.UpperBound() {
		s.run.Incumbent.UpdateModel(s.model)
		s.importedCost = s.upperBound
	}
	s.run.Incumbent.AddCertifiedBound(s.lowerBound, s.run.Problem.Proof.CertifySum(s.certificates))
}

func (s *componentSet) closeWorkers() {
	for _, w := range s.workers {
		if w != nil && w.engines != nil {
			w.engines.closeWorkers()
			w.propagateBounds()
		}
	}
	s.updateIncumbent()
}

// ImportShared implements scheduler.Worker.
func (w *componentWorker) ImportShared() {
	s := w.set
	s.pipeline.importBounds(s.run)
	s.importIncumbent()
	// The total lower bound minus the other components' upper bounds is a lower bound for this component.
	if othersCost := s.upperBound - w.upperBound; s.run.Incumbent.LowerBound() > othersCost {
		w.run.Incumbent.AddCertifiedBound(s.run.Incumbent.LowerBound()-othersCost, nil)
	}
}

// RunSlice implements scheduler.Worker. It runs whole rounds of the engines; the scheduler accounts for any overrun.
func (w *componentWorker) RunSlice(budget work.Ticks, clock *work.Clock) (finished bool, err error) {
	if w.engines == nil {
		w.engines = w.set.pipeline.newEngineSet(&w.run, w.learnt)
		w.engines.exportIncumbent = func() {
			w.propagateBounds()
			w.set.updateIncumbent()
			w.set.pipeline.link.Export()
		}
	}
	w.engines.threadCount = w.threadCount
	active := true
	for end := clock.Ticks() + budget; active && err == nil && clock.Ticks() < end; {
		active, err = w.engines.runRound(clock, w.run.Incumbent.Solved)
	}
	if !active || w.run.Incumbent.Solved() {
		w.engines.closeWorkers()
		w.engines = nil
		return true, err
	}
	return false, err
}

// ExportShared implements scheduler.Worker.
func (w *componentWorker) ExportShared() (gain float64) {
	w.propagateBounds()
	if w.engines == nil {
		w.set.workers[w.index] = nil
	}
	w.set.pipeline.exportBounds(w.set.run, w.set.updateIncumbent)
	return 0
}

// propagateBounds updates the set's model and bounds with those of the component.
func (w *componentWorker) propagateBounds() {
	s, incumbent := w.set, w.run.Incumbent
	if incumbent.UpperBound() != w.upperBound || w.upperBound == 0 {
		w.run.Problem.Vars.CopyToParent(s.model, incumbent.Model())
	}
	s.certificates[w.index] = incumbent.Certificate()
	s.lowerBound += incumbent.LowerBound() - w.lowerBound
	s.upperBound += incumbent.UpperBound() - w.upperBound
	w.lowerBound, w.upperBound = incumbent.LowerBound(), incumbent.UpperBound()
}
