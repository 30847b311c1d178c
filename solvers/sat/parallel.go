package sat

import (
	"math/rand/v2"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// WorkerPool provides additional threads for the long Solve calls of one solver. Each thread runs a worker: a clone of
// the solver with different phases or another search mode. Learnt clauses are shared at fixed tick intervals (Hamadi,
// Jabbour, Piette and Sais, 2011), so the result does not depend on thread timing.
type WorkerPool struct {
	// Size is the number of additional threads. It may change while the solver is paused.
	Size int
	// ExchangeInterval is the number of ticks between two clause exchanges. It also scales the delay before the workers
	// start: see the parameter sat.worker_delay.
	ExchangeInterval work.Ticks
	// WorkersRequested is true while the solver is in a Solve call that is long enough to use workers.
	WorkersRequested bool

	workers []*Solver // kept between Solve calls to reuse their memory
}

// SetWorkerPool sets the pool for later Solve calls. A nil pool disables parallel search.
func (s *Solver) SetWorkerPool(pool *WorkerPool) { s.workerPool = pool }

// searchWithWorkers searches sequentially until the call has used enough ticks to amortize cloning, and then continues
// in parallel as soon as the pool has threads.
func (s *Solver) searchWithWorkers(end Limit) Status {
	pool := s.workerPool
	defer func() { pool.WorkersRequested = false }()
	delay := params.SATWorkerDelay.Get(s.clock) * (pool.ExchangeInterval + s.formulaSize())
	for budget := delay; ; budget = pool.ExchangeInterval {
		if status := s.runSearch(s.limitTicks(end, budget)); status != Unknown || s.shouldStop(end) {
			return status
		}
		maxSize := min(params.SATMaxCloneSize.Get(s.clock), s.clock.MemoryBudget()/params.SATCloneBudgetBytes.Get(s.clock))
		maxWorkers := int(min(params.SATMaxWorkers.Get(s.clock), work.Ticks(maxSize)/(1+s.formulaSize())))
		pool.WorkersRequested = maxWorkers > 0
		if workerCount := min(pool.Size, maxWorkers); workerCount > 0 {
			return pool.searchInParallel(pool.createWorkers(s, workerCount), end)
		}
	}
}

// limitTicks returns end, lowered so that it allows at most budget more ticks.
func (s *Solver) limitTicks(end Limit, budget work.Ticks) Limit {
	end.Ticks = min(end.Ticks, s.ticks+budget)
	return end
}

// createWorkers returns s followed by n diversified clones of it, each with its own ClauseBuffer.
func (pool *WorkerPool) createWorkers(s *Solver, n int) []*Solver {
	for len(pool.workers) < n {
		pool.workers = append(pool.workers, new(Solver))
	}
	s.ticks += s.formulaSize() / 4 * work.Ticks(n)
	s.FlushTicks()
	s.workerSharing = clauseSharing{new(ClauseBuffer), cnf.Var(len(s.vars)), true}
	for i, worker := range pool.workers[:n] {
		worker.copyFrom(s)
		worker.engineSharing, worker.workerSharing.buffer = clauseSharing{}, new(ClauseBuffer)
		worker.rng = rand.New(rand.NewPCG(s.rng.Uint64(), 1))
		worker.diversifyWorker(i)
		if s.propagator != nil {
			worker.SetPropagator(s.propagator.(ForkablePropagator).Fork(worker, s.rng.Uint64()))
		}
	}
	return append([]*Solver{s}, pool.workers[:n]...)
}

// diversifyWorker configures worker i. Worker 0 inverts the saved phases, worker 1 keeps them, and the others
// randomize them. Workers with an odd i stay in stable mode.
func (s *Solver) diversifyWorker(i int) {
	s.backtrack(int32(len(s.assumed)))
	for v := range s.phases.saved {
		if i == 0 || i > 1 && s.rng.IntN(2) == 0 {
			s.phases.saved[v] ^= 1
		}
	}
	if i%2 == 1 {
		s.setMode(true)
		s.schedule.modeSwitches, s.schedule.modeEnd = 1, work.Unlimited
	}
}

// searchInParallel runs the main solver solvers[0] and its workers in rounds of ExchangeInterval ticks. The main solver
// swaps in the state of the solver that finishes first; ties are broken by the lowest index.
func (pool *WorkerPool) searchInParallel(solvers []*Solver, end Limit) Status {
	s := solvers[0]
	clock, engineSharing, propagator := s.clock, s.engineSharing, s.propagator
	tasks, done, results := make([]*work.Task, len(solvers)), make([]bool, len(solvers)), make([]Status, len(solvers))
	for i, worker := range solvers {
		tasks[i] = work.NewTask(clock.Context(), func(workerClock *work.Clock) error {
			worker.clock = workerClock
			results[i] = worker.runSearch(end)
			return nil
		})
	}
	reduction := pool.ExchangeInterval * params.SATWorkerSliceReduction.Get(clock) / 100
	for !slices.Contains(done, true) && !clock.Stopped() {
		clock.RunParallel(min(1+pool.Size, len(solvers)), func(i int, workerClock *work.Clock) {
			// Workers get slightly fewer ticks per round, so that the main solver rarely waits for them.
			done[i], _ = tasks[i].ResumeWithin(workerClock, pool.ExchangeInterval-work.Ticks(min(i, 1))*reduction)
		})
		exchangeClauses(solvers)
	}
	for _, task := range tasks {
		task.Close()
	}
	firstFinished := max(0, slices.Index(done, true))
	if firstFinished > 0 {
		*s, *solvers[firstFinished] = *solvers[firstFinished], *s
		s.propagator, s.unchangedTrailLen = propagator, 0
		clock.AddCount("calls finished by a worker", 1)
	}
	s.clock, s.engineSharing, s.workerSharing = clock, engineSharing, clauseSharing{}
	return results[firstFinished]
}

func exchangeClauses(solvers []*Solver) {
	for _, from := range solvers {
		for _, to := range solvers {
			if to != from {
				to.workerSharing.buffer.ImportClauses(&from.workerSharing.buffer.Exported)
			}
		}
		from.workerSharing.buffer.Exported.Reset()
	}
}
