package work

import (
	"context"
	"iter"
)

// Task runs a search as a coroutine, in time slices measured in ticks.
type Task struct {
	clock  *Clock
	resume func() (struct{}, bool)
	stop   func()
	err    error
}

// NewTask creates a task whose search starts at the first Resume call. The caller must call Close.
func NewTask(ctx context.Context, search func(*Clock) error) *Task {
	t := &Task{clock: NewClock(ctx)}
	t.resume, t.stop = iter.Pull(func(yield func(struct{}) bool) {
		t.clock.pause = yield
		t.err = search(t.clock)
	})
	return t
}

// Resume runs the search for about budget ticks. It reports whether the search has returned, and its error.
func (t *Task) Resume(budget Ticks) (done bool, err error) {
	c := t.clock
	c.pauseAt = c.ticks + min(budget, Unlimited)
	c.nextPoll = min(c.nextPoll, c.pauseAt)
	c.resetTimer(0)
	_, paused := t.resume()
	c.recordPhase()
	return !paused, t.err
}

// ResumeWithin is Resume for a task nested in the search that owns the clock outer. It adds the task's ticks to outer,
// and so pauses whenever outer pauses.
func (t *Task) ResumeWithin(outer *Clock, budget Ticks) (done bool, err error) {
	if t.clock.phase == nil {
		t.clock.phase = outer.phase
	}
	for end := t.Ticks() + budget; ; {
		before := t.Ticks()
		outer.recordPhase()
		done, err = t.Resume(min(end-before, outer.pauseAt-outer.ticks))
		outer.resetTimer(t.Ticks() - before)
		if t.clock.stopped {
			outer.nextPoll = 0 // force a poll: a stopped task may add too few ticks to trigger one
		}
		if !outer.AddTicks(t.Ticks()-before) || done || t.Ticks() >= end {
			return done, err
		}
	}
}

// Ticks returns the number of ticks that the search has used.
func (t *Task) Ticks() Ticks { return t.clock.ticks }

// Close stops the search if it is paused, and releases its goroutine.
func (t *Task) Close() {
	t.clock.resetTimer(0)
	t.stop()
}

// RunWithLimit runs search for at most budget ticks, and reports whether it returned within the budget.
func (c *Clock) RunWithLimit(budget Ticks, search func(*Clock)) (finished bool) {
	task := NewTask(c.ctx, func(inner *Clock) error {
		search(inner)
		return nil
	})
	defer task.Close()
	finished, _ = task.ResumeWithin(c, budget)
	return finished
}
