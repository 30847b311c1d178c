// Package scheduler divides ticks among searches that can pause. It is the only scheduler: it runs the MaxSAT
// engines, the components of a formula, the sub-searches of an engine, and TW-SLIM's configurations. All decisions
// depend on tick counts, never on wall time, so a schedule is reproducible on any number of threads.
package scheduler

import (
	"cmp"
	"slices"

	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// Worker is a search that runs in time slices. It accesses shared state only in ImportShared and ExportShared,
// which never run concurrently with any other call.
type Worker interface {
	// ImportShared reads the shared state before a slice.
	ImportShared()
	// RunSlice searches for about budget ticks, possibly in parallel with other workers.
	RunSlice(budget work.Ticks, clock *work.Clock) (finished bool, err error)
	// ExportShared updates the shared state after a slice. It returns the fraction of the gap that the slice closed.
	ExportShared() (gain float64)
}

// Arm is a worker with its scheduling state.
type Arm struct {
	Worker
	// Share is the arm's weight in the division of a round's ticks. An arm with share 0 does not run.
	Share float64
	// Credit is the ticks allocated to the arm and not yet used. A negative initial value delays its start.
	Credit work.Ticks
	// MinFirstSlice is the credit that the arm accumulates before its first slice.
	MinFirstSlice work.Ticks
	// Progress is the sum of the worker's gains, with older ones decayed.
	Progress float64
	// Finished is set once the worker needs no further slice.
	Finished bool
}

// Round lists the arms that run next. A single thread runs them in the order of Arms.
type Round struct {
	Arms    []*Arm
	Ticks   work.Ticks // the length of the round on each thread
	Threads int
}

// Scheduler runs rounds.
type Scheduler struct {
	// NextRound is the scheduling policy. elapsed is the total length of the earlier rounds, in ticks per thread.
	NextRound func(elapsed work.Ticks, clock *work.Clock) (Round, error)
	// Done is the termination test. It runs before each round, and before each slice of a sequential round.
	Done func() bool
	// MinSlice is the credit below which an arm skips a round, to limit the overhead of switching.
	MinSlice work.Ticks
}

// Run runs rounds until Done returns true, the clock stops, or no unfinished arm has a share.
func (s Scheduler) Run(clock *work.Clock) (err error) {
	for start, active := clock.Ticks(), true; active && err == nil; {
		active, err = s.RunRound(clock.Ticks()-start, clock)
	}
	return err
}

// RunRound runs one round, for a caller that tracks elapsed. active is false if a stop condition of Run holds.
func (s Scheduler) RunRound(elapsed work.Ticks, clock *work.Clock) (active bool, err error) {
	if clock.Stopped() || s.Done() {
		return false, nil
	}
	round, err := s.NextRound(elapsed, clock)
	arms := slices.DeleteFunc(slices.Clone(round.Arms), func(a *Arm) bool { return a.Finished || a.Share <= 0 })
	if err != nil || len(arms) == 0 {
		return false, err
	}
	threadCount := max(1, min(round.Threads, len(arms)))
	allocateCredit(arms, round.Ticks, threadCount, clock)
	decay := 1 / (1 + params.ProgressDecay.Get(clock)*float64(round.Ticks)/float64(round.Ticks+elapsed))
	for _, a := range arms {
		a.Progress *= decay
	}
	minSlice := min(s.MinSlice, round.Ticks)
	runnable := slices.DeleteFunc(arms, func(a *Arm) bool { return a.Credit < max(a.MinFirstSlice, minSlice) })
	if threadCount > 1 {
		return true, runInParallel(runnable, threadCount, round.Ticks, clock)
	}
	return true, s.runInSequence(runnable, clock)
}

// allocateCredit divides a round's ticks in proportion to the shares. No arm gets more than one thread's ticks.
func allocateCredit(arms []*Arm, ticksPerThread work.Ticks, threadCount int, clock *work.Clock) {
	var shareSum float64
	for _, a := range arms {
		shareSum += a.Share
	}
	remaining := ticksPerThread * work.Ticks(threadCount)
	arms = slices.SortedStableFunc(slices.Values(arms), func(a, b *Arm) int { return cmp.Compare(b.Share, a.Share) })
	if threadCount > 1 && arms[0].Share > params.DominantShare.Get(clock)*shareSum {
		// Ticks only approximate time. Shorten the other slices, so that arms[0] does not wait at the barrier.
		remaining -= ticksPerThread / 3
	}
	for _, a := range arms {
		credit := min(ticksPerThread, work.Ticks(float64(remaining)*(a.Share/max(shareSum, a.Share))))
		a.Credit += credit
		remaining, shareSum = remaining-credit, shareSum-a.Share
	}
}

// runSlice runs a slice of at most maxSlice ticks. Ticks beyond the budget are deducted from later slices.
func (a *Arm) runSlice(maxSlice work.Ticks, clock *work.Clock) (err error) {
	start, budget := clock.Ticks(), min(a.Credit, maxSlice)
	a.Finished, err = a.RunSlice(budget, clock)
	a.MinFirstSlice = 0
	a.Credit -= max(budget, clock.Ticks()-start)
	return err
}

func (s Scheduler) runInSequence(arms []*Arm, clock *work.Clock) (err error) {
	for i := 0; i < len(arms) && err == nil && !clock.Stopped() && !s.Done(); i++ {
		arms[i].ImportShared()
		err = arms[i].runSlice(work.Unlimited, clock)
		arms[i].Progress += arms[i].ExportShared()
	}
	return err
}

// runInParallel starts the longest slices first. Slices share no state, so the assignment of slices to threads
// does not affect the result.
func runInParallel(arms []*Arm, threadCount int, maxSlice work.Ticks, clock *work.Clock) error {
	queue := slices.SortedStableFunc(slices.Values(arms), func(a, b *Arm) int { return cmp.Compare(b.Credit, a.Credit) })
	for _, a := range queue {
		a.ImportShared()
	}
	errs := make([]error, len(queue))
	clock.RunOnThreads(threadCount, len(queue), func(i int, threadClock *work.Clock) {
		errs[i] = queue[i].runSlice(maxSlice, threadClock)
	})
	for _, a := range arms {
		a.Progress += a.ExportShared()
	}
	return cmp.Or(errs...)
}
