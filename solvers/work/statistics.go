package work

import (
	"context"
	"slices"
	"sync"
	"time"
)

// Phase holds the time, ticks and counters of a part of a search, summed over threads and excluding nested phases.
type Phase struct {
	Name     string
	Time     time.Duration
	Ticks    Ticks
	Counters []Counter
}

// Counter is a number of events in a phase.
type Counter struct {
	Name  string
	Count int64
}

// Statistics collects the phases of a search, and has no effect on the search. The zero value is ready to use. It is
// safe for concurrent use.
type Statistics struct {
	mu     sync.Mutex
	phases []*Phase
}

type statisticsKey struct{}

// WithStatistics returns a context whose clocks record their phases in stats.
func WithStatistics(ctx context.Context, stats *Statistics) context.Context {
	return context.WithValue(ctx, statisticsKey{}, stats)
}

// Phases returns a copy of the phases, in the order in which they were first entered.
func (stats *Statistics) Phases() (phases []Phase) {
	stats.mu.Lock()
	defer stats.mu.Unlock()
	for _, p := range stats.phases {
		phases = append(phases, Phase{p.Name, p.Time, p.Ticks, slices.Clone(p.Counters)})
	}
	return phases
}

// phaseTimer is the part of a Clock that attributes time and ticks to the current phase.
type phaseTimer struct {
	stats      *Statistics
	phase      *Phase
	startTime  time.Time
	startTicks Ticks
}

// EnterPhase makes name the current phase, and returns a function that restores the previous one.
func (c *Clock) EnterPhase(name string) (leave func()) {
	if c.stats == nil {
		return func() {}
	}
	c.recordPhase()
	outer := c.phase
	c.stats.mu.Lock()
	defer c.stats.mu.Unlock()
	i := slices.IndexFunc(c.stats.phases, func(p *Phase) bool { return p.Name == name })
	if i < 0 {
		i, c.stats.phases = len(c.stats.phases), append(c.stats.phases, &Phase{Name: name})
	}
	c.phase = c.stats.phases[i]
	return func() {
		c.recordPhase()
		c.phase = outer
	}
}

// AddUnattributedTicks is AddTicks for a correction of the tick count, which is attributed to no phase.
func (c *Clock) AddUnattributedTicks(n Ticks) bool {
	c.recordPhase()
	c.resetTimer(n)
	return c.AddTicks(n)
}

// AddCount adds to a counter of the current phase.
func (c *Clock) AddCount(name string, n int64) {
	if c.phase != nil && n != 0 {
		c.addPhaseCount(name, n)
	}
}

func (c *Clock) addPhaseCount(name string, n int64) {
	c.stats.mu.Lock()
	defer c.stats.mu.Unlock()
	i := slices.IndexFunc(c.phase.Counters, func(counter Counter) bool { return counter.Name == name })
	if i < 0 {
		i, c.phase.Counters = len(c.phase.Counters), append(c.phase.Counters, Counter{Name: name})
	}
	c.phase.Counters[i].Count += n
}

// recordPhase adds the time and ticks since the last resetTimer call to the current phase, and resets the timer.
func (c *Clock) recordPhase() {
	if c.phase != nil {
		c.stats.mu.Lock()
		c.phase.Time += time.Since(c.startTime)
		c.phase.Ticks += c.ticks - c.startTicks
		c.stats.mu.Unlock()
	}
	c.resetTimer(0)
}

// resetTimer starts a new measurement interval. The next excludedTicks ticks are attributed to no phase, because
// another clock has already recorded them.
func (c *Clock) resetTimer(excludedTicks Ticks) {
	if c.stats != nil {
		c.startTime, c.startTicks = time.Now(), c.ticks+excludedTicks
	}
}
