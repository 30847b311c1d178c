package maxsat

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/scheduler"
	"github.com/satchel/satchel/solvers/work"
)

// engineSet holds the engines that run on one problem: a component, or the whole preprocessed problem.
type engineSet struct {
	pipeline    *pipeline
	run         *solvers.Run    // with the shared incumbent
	workers     []*engineWorker // by registry index, and then any search for a first model
	replicas    []*engineWorker // further instances of the engines, for threads that would be idle
	threadCount int             // may change between rounds
	elapsed     work.Ticks
	// exportIncumbent passes the shared incumbent to the caller of Solve, within a slice of a blocking engine.
	exportIncumbent func()
	learnt          *clauseHistory // nil unless the set searches for a first model

	policyState
}

// newEngineSet returns the set that solves a problem. Each engine inherits the learnt clauses.
func (p *pipeline) newEngineSet(run *solvers.Run, learnt cnf.Clauses) *engineSet {
	s := &engineSet{pipeline: p, run: run, threadCount: p.Threads}
	for i := range p.Registry {
		if w := s.addWorker(&p.Registry[i]); w.UsesWorkerPool {
			w.clauses.ImportClauses(&learnt)
		}
	}
	s.initPolicy()
	return s
}

// newFeasibilitySet returns the set that finds a first model. It excludes the entries with NeedsModel.
func (p *pipeline) newFeasibilitySet(run *solvers.Run) *engineSet {
	s := p.newEngineSet(run, cnf.Clauses{})
	for _, w := range s.workers {
		w.arm.Finished = w.arm.Finished || w.NeedsModel && !w.startsWithoutModel()
	}
	search := s.addWorker(new(newFeasibilityEntry(run.Clock)))
	search.arm.Share = search.PresolveShare
	if s.usesLinearSchedule {
		search.arm.Share = search.LinearShare
	}
	s.learnt = &clauseHistory{maxLiterals: params.InheritedLiterals.Get(run.Clock)}
	return s
}

// takeWorkers continues the open engines of the search for a first model in s, instead of starting them again.
func (s *engineSet) takeWorkers(first *engineSet) {
	for i, w := range first.workers {
		if w.task != nil {
			w.set, w.arm.Share, w.replicas = s, s.workers[i].arm.Share, nil
			s.workers[i] = w
		}
	}
	first.workers = nil
}

func (s *engineSet) addWorker(e *Entry) *engineWorker {
	w := &engineWorker{Entry: e, set: s, search: e.Search}
	w.arm.Worker = w
	w.arm.Finished = e.IsApplicable != nil && !e.IsApplicable(s.run.Problem) || e.NeedsClauses && s.run.Problem.IsLinear()
	if s.run.Problem.Proof != nil {
		w.arm.Finished = w.arm.Finished || !e.IsCertified && e.Role != ModelImproving
	} else if e.UsesWorkerPool && s.pipeline.Threads > 1 {
		w.pool = &sat.WorkerPool{ExchangeInterval: 3 * params.MinSlice.Get(s.run.Clock)}
	}
	s.workers = append(s.workers, w)
	return w
}

// runRound runs one round of the scheduler. It returns false if no engine can continue, or if isDone returns true.
func (s *engineSet) runRound(clock *work.Clock, isDone func() bool) (active bool, err error) {
	defer clock.EnterPhase("cascade")()
	start := clock.Ticks()
	rounds := scheduler.Scheduler{NextRound: s.planRound, Done: isDone, MinSlice: params.MinSlice.Get(clock)}
	active, err = rounds.RunRound(s.elapsed, clock)
	s.elapsed += clock.Ticks() - start
	return active, err
}

// shareClauses moves the clauses that a worker has exported to all others.
func (s *engineSet) shareClauses(source *engineWorker) {
	exported := &source.clauses.Exported
	for _, w := range slices.Concat(s.workers, s.replicas) {
		if w != source && w.UsesWorkerPool && !w.arm.Finished {
			w.clauses.ImportClauses(exported)
		}
	}
	if s.learnt != nil {
		s.learnt.addClauses(exported)
	}
	exported.Reset()
}

func (s *engineSet) closeWorkers() {
	s.selector.closeTask()
	for _, w := range slices.Concat(s.workers, s.replicas) {
		w.closeTask()
	}
}

// clauseHistory keeps the latest clauses of a stream, in two generations of up to maxLiterals each.
type clauseHistory struct {
	maxLiterals       int
	previous, current cnf.Clauses
}

func (h *clauseHistory) addClauses(clauses *cnf.Clauses) {
	for _, clause := range clauses.All() {
		if len(h.current.Lits())+len(clause) > h.maxLiterals {
			h.previous, h.current = h.current, cnf.Clauses{}
		}
		h.current.Add(clause...)
	}
}

func (h *clauseHistory) listClauses() cnf.Clauses {
	all := h.previous.Share()
	for _, clause := range h.current.All() {
		all.Add(clause...)
	}
	return all
}
