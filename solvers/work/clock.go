// Package work provides a deterministic clock. A search counts its operations in ticks, so that it pauses and
// reaches its limits at the same point in every run. The clock also propagates cancellation.
package work

import (
	"context"
	"math"

	"github.com/satchel/satchel/internal/memory"
)

// Ticks is a deterministic measure of computation. One tick is about one access to a clause or to a cache line of
// watches, and takes a few nanoseconds.
type Ticks int64

// Unlimited is a budget that is never exhausted. A sum of up to 8 such budgets does not overflow.
const Unlimited Ticks = math.MaxInt64 / 8

// pollInterval is the number of ticks between two checks of the context and the memory limit.
const pollInterval Ticks = 1 << 15

// Clock counts the ticks of one search. It is not safe for concurrent use.
type Clock struct {
	ctx      context.Context
	monitor  *memory.Monitor // nil without a memory limit
	params   []float64
	ticks    Ticks
	nextPoll Ticks // the tick count at which AddTicks next calls poll
	pauseAt  Ticks
	pause    func(struct{}) bool
	stopped  bool
	phaseTimer
}

// NewClock returns a clock that never pauses, and stops when ctx is done.
func NewClock(ctx context.Context) *Clock {
	c := &Clock{ctx: ctx, monitor: memory.GetMonitor(ctx), pauseAt: Unlimited}
	c.stats, _ = ctx.Value(statisticsKey{}).(*Statistics)
	c.params, _ = ctx.Value(paramsKey{}).([]float64)
	return c
}

type paramsKey struct{}

// WithParamValues returns a context whose clocks return values from ParamValues. See params.WithOverrides.
func WithParamValues(ctx context.Context, values []float64) context.Context {
	return context.WithValue(ctx, paramsKey{}, values)
}

// ParamValues returns the value of every tunable parameter, or nil if all have their defaults.
func (c *Clock) ParamValues() []float64 { return c.params }

// Context returns the context that stops the clock, for code that does not count ticks.
func (c *Clock) Context() context.Context { return c.ctx }

// Ticks returns the number of ticks added so far.
func (c *Clock) Ticks() Ticks { return c.ticks }

// Stopped reports whether AddTicks or CheckStopped has detected that the search must stop.
func (c *Clock) Stopped() bool { return c.stopped }

// AddTicks adds n ticks, and pauses if the clock belongs to a Task whose budget is exhausted. It returns false if the
// search must stop; all later calls then return false too.
func (c *Clock) AddTicks(n Ticks) bool {
	c.ticks += n
	return c.ticks < c.nextPoll || c.poll()
}

// CheckStopped checks the context and the memory limit, and returns Stopped. It adds no ticks and never pauses.
func (c *Clock) CheckStopped() bool {
	c.monitor.Poll()
	if c.ctx.Err() != nil {
		c.stopped, c.nextPoll = true, 0
	}
	return c.stopped
}

// RequireMemory stops the search and returns false if allocating size bytes would exceed the memory limit.
func (c *Clock) RequireMemory(size uint64) bool {
	c.monitor.RequireBytes(size)
	return !c.CheckStopped()
}

// MemoryBudget returns the byte count from which size limits are derived. See memory.GetBudget.
func (c *Clock) MemoryBudget() uint64 { return c.monitor.Budget() }

func (c *Clock) poll() bool {
	c.recordPhase()
	c.monitor.Poll()
	if c.stopped || c.ticks >= c.pauseAt && !c.pause(struct{}{}) || c.ctx.Err() != nil {
		c.stopped, c.nextPoll = true, 0
		return false
	}
	c.nextPoll = min(c.ticks+pollInterval, c.pauseAt)
	return true
}
