package maxsat

import (
	"cmp"
	"slices"

	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/scheduler"
	"github.com/satchel/satchel/solvers/work"
)

// This file decides which engines run in each round. A named solver has fixed shares. Auto has three phases: the
// presolving schedule, which runs without computing features; selection; and the main phase, in which
// the selector's shares are adapted to the bounds.

type policyState struct {
	usesLinearSchedule bool
	presolveTicks      work.Ticks
	selectorArm        scheduler.Arm
	selector           selector
	nextMemoryCheck    work.Ticks
	hasEvicted         bool

	// meanViolatedWeight is cached for the model whose cost is meanWeightCost.
	meanViolatedWeight float64
	meanWeightCost     uint64
}

// computePresolveTicks returns the length of the presolving schedule.
func computePresolveTicks(p *solvers.Problem, clock *work.Clock) work.Ticks {
	return params.PresolveTicks.Get(clock) + params.PresolveEffort.Get(clock)*work.Ticks(p.NumLiterals())
}

func (s *engineSet) initPolicy() {
	clock, literalCount := s.run.Clock, work.Ticks(s.run.Problem.NumLiterals())
	s.presolveTicks = computePresolveTicks(s.run.Problem, clock)
	s.selector.set, s.selectorArm.Worker = s, &s.selector
	s.usesLinearSchedule = UsesLinearSchedule(s.run.Problem, clock)
	for _, w := range s.workers {
		w.arm.Share = w.PresolveShare
		if s.usesLinearSchedule {
			w.arm.Share = w.LinearShare
			if w.Role != Relaxation && s.pipeline.Solver == Auto {
				w.arm.MinFirstSlice = params.LinearStartEffort.Get(clock) * literalCount
			}
			continue
		}
		if w.PresolveShare == 0 && w.Plan == nil && w.Name != s.pipeline.Solver {
			// Loading the formula allocates the engine's memory, so the first slice must cover loading and some search.
			w.arm.MinFirstSlice = params.EngineStartEffort.Get(clock) * literalCount
		} else if w.Role == ModelImproving && w.Name != s.pipeline.Solver {
			w.arm.MinFirstSlice = params.LocalSearchStartEffort.Get(clock) * literalCount
		}
	}
	if s.pipeline.Solver != Auto {
		s.setNamedSolverShares()
	}
}

// setNamedSolverShares divides the ticks between the named engine and its partners. An exact engine also gets upper
// bounds from local search.
func (s *engineSet) setNamedSolverShares() {
	registry, clock := s.pipeline.Registry, s.run.Clock
	namedIndex, shares := registry.findEntry(s.pipeline.Solver), make([]float64, len(registry))
	registry.addSolverShare(shares, namedIndex, 1)
	if role := registry[namedIndex].Role; role != NoRole && role != ModelImproving {
		i := registry.findEntry(localSearchName)
		shares[i] += params.UpperBoundShare.Get(clock)
		if role != CoreGuided { // pruning needs a good upper bound from the start
			s.workers[i].arm.Credit = params.UpperBoundInitialCredit.Get(clock)
		}
	}
	admitted := registry.admitEngines(&s.run.Problem.Formula, shares, clock)
	for i, w := range s.workers {
		w.arm.Share = shares[i]
		w.arm.Finished = w.arm.Finished || i != namedIndex && !admitted[i]
	}
}

// computeRoundGrowth returns the ticks by which a round exceeds its minimum length. Rounds grow to amortise switching
// and barriers, but stay short, since threads detect a solved problem only between rounds.
func computeRoundGrowth(elapsed work.Ticks, threadCount int, clock *work.Clock) work.Ticks {
	growth := min(elapsed/params.RoundGrowthDivisor.Get(clock), params.MaxRoundTicks.Get(clock))
	if threadCount > 1 {
		growth += params.ParallelRoundSlices.Get(clock) * params.MinSlice.Get(clock)
	}
	return growth
}

// planRound implements scheduler.Scheduler.NextRound.
func (s *engineSet) planRound(elapsed work.Ticks, clock *work.Clock) (scheduler.Round, error) {
	round := scheduler.Round{Ticks: 3 * params.MinSlice.Get(clock), Threads: 1}
	// The first round solves a trivial problem faster than a thread starts.
	if elapsed > 0 {
		round.Threads = s.threadCount
	}
	round.Ticks += computeRoundGrowth(elapsed, round.Threads, clock)
	for _, w := range s.workers {
		round.Arms = append(round.Arms, &w.arm)
	}
	if s.pipeline.Solver != Auto {
		slices.SortStableFunc(round.Arms, func(a, b *scheduler.Arm) int { return cmp.Compare(b.Credit, a.Credit) })
		return round, nil
	}
	selectionStart := s.presolveTicks
	if round.Threads > 1 {
		selectionStart = work.Ticks(params.ParallelSelectionStart.Get(clock) * float64(s.presolveTicks))
	}
	isPresolving := elapsed < selectionStart
	if !isPresolving {
		if exclusive := s.setPlannedEngineShares(elapsed, round.Threads); exclusive != nil {
			return scheduler.Round{Arms: []*scheduler.Arm{exclusive}, Ticks: round.Ticks}, nil
		}
	}
	switch {
	case s.learnt != nil: // the search for a first model, whose shares are fixed
	case s.usesLinearSchedule:
		s.adaptShares(elapsed)
		s.evictIfMemoryIsLow(elapsed)
	case isPresolving || round.Threads > 1 && !s.selector.isReady:
		s.planPresolving(&round, !isPresolving)
		return round, nil
	case !s.selector.isReady:
		s.selectorArm.Share = 1
		return scheduler.Round{Arms: []*scheduler.Arm{&s.selectorArm}, Ticks: round.Ticks}, nil
	default:
		s.selector.repeatIfDue(float64(elapsed)*params.SecondsPerTick.Get(clock), clock)
		s.adaptShares(elapsed)
		s.evictIfMemoryIsLow(elapsed)
	}
	slices.SortStableFunc(round.Arms, func(a, b *scheduler.Arm) int { return cmp.Compare(b.Share, a.Share) })
	s.assignThreads(&round)
	return round, nil
}

// planPresolving assigns the additional threads to more engines and, if startsSelection is set, to the selector.
func (s *engineSet) planPresolving(round *scheduler.Round, startsSelection bool) {
	if round.Threads == 1 {
		return
	}
	shares := make([]float64, len(s.workers))
	for i, w := range s.workers {
		shares[i] = max(w.PresolveShare, w.ParallelPresolveShare)
	}
	admitted := s.pipeline.Registry.admitEngines(&s.run.Problem.Formula, shares, s.run.Clock)
	for i, w := range s.workers {
		if admitted[i] && w.Plan == nil {
			w.arm.Share = shares[i]
		}
	}
	if startsSelection {
		s.selectorArm.Share = 1
		round.Arms = append(round.Arms, &s.selectorArm)
	}
}

// setPlannedEngineShares sets the shares of the engines that predict their ticks. It returns the arm that runs
// exclusively in this round, or nil.
func (s *engineSet) setPlannedEngineShares(elapsed work.Ticks, threadCount int) (exclusive *scheduler.Arm) {
	clock := s.run.Clock
	for _, w := range s.workers {
		if w.Plan == nil || w.arm.Finished {
			continue
		}
		othersTicks := float64(elapsed) * float64(min(threadCount, len(s.workers)))
		switch {
		case w.isPlanning() && threadCount > 1:
			w.arm.Share = max(1, w.getPlanningShare())
		case w.isPlanning():
			// Planning is usually short, so it runs exclusively at first, and then interleaved with the other engines.
			w.arm.Share = w.getPlanningShare()
			if float64(elapsed) < params.ExclusivePlanningEnd.Get(clock)*float64(s.presolveTicks) {
				return &w.arm
			}
		case w.TickScale*float64(w.predictedTicks) <= othersTicks:
			// The engine's predicted ticks do not exceed the ticks that the other engines have used so far.
			w.arm.Share = params.PlannedShare.Get(clock)
			if w.predictedTicks <= s.presolveTicks {
				return &w.arm
			}
		default:
			w.arm.Share = 0
		}
	}
	return nil
}

// getPlanningShare returns the share of an engine while Entry.Plan runs.
func (w *engineWorker) getPlanningShare() float64 {
	run := w.set.run
	share := params.PlanningShare.Get(run.Clock)
	if w.incumbent == nil {
		return share
	}
	if bound, exists := w.incumbent.LocalLowerBound(); exists && bound >= run.Incumbent.LowerBound() {
		return max(share, w.BestBoundShare)
	}
	return share
}
