package scheduler

import (
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// TaskWorker is the Worker for a task that has no state to exchange between slices.
type TaskWorker struct{ *work.Task }

// ImportShared implements Worker.
func (TaskWorker) ImportShared() {}

// RunSlice implements Worker.
func (w TaskWorker) RunSlice(budget work.Ticks, clock *work.Clock) (finished bool, err error) {
	return w.ResumeWithin(clock, budget)
}

// ExportShared implements Worker.
func (TaskWorker) ExportShared() (gain float64) { return 0 }

// Part is one of the searches of Interleave.
type Part struct {
	Search func(*work.Clock) error
	Share  float64
	Delay  work.Ticks // the credit, in ticks, that the part accumulates and discards before its first slice
}

// Interleave runs searches on one thread with fixed shares, until done returns true, the clock stops, all have
// returned, or one fails.
func Interleave(clock *work.Clock, done func() bool, parts ...Part) error {
	var arms []*Arm
	for _, part := range parts {
		task := work.NewTask(clock.Context(), part.Search)
		defer task.Close()
		arms = append(arms, &Arm{Worker: TaskWorker{task}, Share: part.Share, Credit: -part.Delay})
	}
	minSlice := params.MinSlice.Get(clock)
	nextRound := func(elapsed work.Ticks, _ *work.Clock) (Round, error) {
		return Round{Arms: arms, Ticks: minSlice + elapsed/params.RoundGrowthDivisor.Get(clock)}, nil
	}
	return Scheduler{NextRound: nextRound, Done: done, MinSlice: minSlice}.Run(clock)
}
