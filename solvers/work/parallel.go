package work

import (
	"sync"
	"sync/atomic"
)

// RunParallel runs n searches concurrently, each on its own clock that never pauses, and adds their maximum ticks to c.
func (c *Clock) RunParallel(n int, search func(i int, clock *Clock)) { c.RunOnThreads(n, n, search) }

// RunOnThreads is RunParallel on at most threads goroutines, each of which starts the next search when it is idle.
// Search 0 runs on the caller's goroutine, for cache locality. It adds to c the maximum ticks of one search or the
// total ticks divided by threads, whichever is greater.
func (c *Clock) RunOnThreads(threads, n int, search func(i int, clock *Clock)) {
	searchTicks := make([]Ticks, n)
	var startedCount atomic.Int64
	var wg sync.WaitGroup
	runSearches := func(i int) {
		for ; i < n; i = threads - 1 + int(startedCount.Add(1)) {
			searchClock := NewClock(c.ctx)
			searchClock.phase = c.phase
			searchClock.resetTimer(0)
			search(i, searchClock)
			searchClock.recordPhase()
			searchTicks[i] = searchClock.ticks
		}
	}
	c.recordPhase()
	for i := 1; i < min(threads, n); i++ {
		wg.Go(func() { runSearches(i) })
	}
	runSearches(0)
	wg.Wait()
	var maxTicks, total Ticks
	for _, ticks := range searchTicks {
		maxTicks, total = max(maxTicks, ticks), total+ticks
	}
	elapsed := max(maxTicks, total/Ticks(max(threads, 1)))
	c.resetTimer(elapsed)
	c.nextPoll = 0 // force a poll: a stopped search may add too few ticks to trigger one
	c.AddTicks(elapsed)
}
