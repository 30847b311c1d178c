package parity

import "github.com/satchel/satchel/solvers/work"

// deepening is the state of an iterative deepening search on the cost. The increment of the cost limit adapts so that
// the ticks grow geometrically, as in IDA*_CR (Sarkar, Chakrabarti, Ghose and De Sarkar, 1991).
type deepening struct {
	bound     uint64 // all improving solutions that cost less than this have been visited
	increment uint64
	lastTicks float64 // of the last iteration
	nextTicks float64 // the estimate for the next iteration
}

// runIteration calls search with the next cost limit, which is at most maxLimit. search must visit the improving
// solutions below the limit, and return a lower bound on the cost of all others.
func (d *deepening) runIteration(maxLimit uint64, clock *work.Clock, search func(limit uint64) uint64) {
	const minGrowth, maxGrowth = 2.5, 8
	start := clock.Ticks()
	bound := search(min(d.bound+1+d.increment, maxLimit))
	if !clock.AddTicks(16) {
		return
	}
	ticks := float64(clock.Ticks() - start)
	growth := ticks / max(d.lastTicks, 1)
	switch {
	case d.lastTicks == 0:
		growth = minGrowth
	case growth < minGrowth:
		d.increment = min(d.increment+d.increment/2+1, maxTotalWeight)
	case growth > maxGrowth:
		d.increment /= 2
	}
	d.bound = max(d.bound, min(bound, maxTotalWeight+1))
	d.lastTicks, d.nextTicks = ticks, ticks*max(growth, minGrowth)
}
