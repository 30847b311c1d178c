// Package memory stops a search before the process exceeds a memory limit.
package memory

import (
	"cmp"
	"context"
	"errors"
	"math"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"
)

// ErrLimit is the cause of a context that a Monitor has cancelled.
var ErrLimit = errors.New("the memory limit was reached")

// Unlimited is the size of a limit that is not set. A sum of up to 4 such values fits in an int64.
const Unlimited uint64 = math.MaxInt64 / 4

const (
	// pollInterval is the minimum time between two measurements by Poll.
	pollInterval = time.Millisecond
	// minCheckedBytes is the size from which an allocation is checked in advance.
	minCheckedBytes = 2 << 20
	// Memory is low if the resident size cannot grow by itself divided by lowMemoryDivisor.
	lowMemoryDivisor = 4
)

// Monitor cancels a context with ErrLimit when the process is close to a limit. It measures only when a
// method is called. It is safe for concurrent use, and a nil Monitor imposes no limit.
type Monitor struct {
	limit    uint64         // on resident memory, in addition to the system's limits
	budget   uint64         // see GetBudget
	reserved *atomic.Uint64 // bytes that count as in use; nil unless LimitProcess made the Monitor
	ctx      context.Context
	cancel   context.CancelCauseFunc
	start    time.Time
	nextPoll atomic.Int64 // a time.Duration since start
	// wasLow is set if the last poll left no headroom for growth by 1/lowMemoryDivisor. It may have counted garbage.
	wasLow atomic.Bool

	mutex            sync.Mutex
	system           *systemLimits // read at the first measurement
	exceeded         bool
	nextCollectionAt uint64 // the value of usage.allocated before which no collection is forced
}

type monitorKey struct{}

// GetMonitor returns the Monitor of ctx, or nil.
func GetMonitor(ctx context.Context) *Monitor {
	m, _ := ctx.Value(monitorKey{}).(*Monitor)
	return m
}

// GetBudget returns the bytes from which size cut-offs are derived, or Unlimited. The value does not depend on
// any measurement, so cut-offs are reproducible.
func GetBudget(ctx context.Context) uint64 { return GetMonitor(ctx).Budget() }

// Budget is GetBudget for the Monitor's context.
func (m *Monitor) Budget() uint64 {
	if m == nil {
		return Unlimited
	}
	return m.budget
}

// WithLimit returns a context with a Monitor for limit bytes and the system's limits. A limit of 0 means
// only the latter. If parent has a Monitor that is at least as strict, the result is parent. WithLimit starts no
// goroutine and changes no process-wide setting.
func WithLimit(parent context.Context, limit uint64) (ctx context.Context, release func()) {
	limit = min(cmp.Or(limit, Unlimited), Unlimited)
	if outer := GetMonitor(parent); outer != nil && outer.limit <= limit {
		return parent, func() {}
	}
	m := newMonitor(parent, limit)
	return m.ctx, func() { m.cancel(nil) }
}

func newMonitor(parent context.Context, limit uint64) *Monitor {
	m := &Monitor{limit: limit, budget: min(limit, GetBudget(parent)), start: time.Now()}
	cancellable, cancel := context.WithCancelCause(context.WithValue(parent, monitorKey{}, m))
	m.ctx, m.cancel = monitorContext{cancellable, parent}, cancel
	m.nextPoll.Store(int64(pollInterval))
	return m
}

// monitorContext also calls its parent's Err, since a caller's context may report cancellation only through Err.
type monitorContext struct {
	context.Context
	parent context.Context
}

func (c monitorContext) Err() error { return cmp.Or(c.parent.Err(), c.Context.Err()) }

// Poll measures the memory in use, unless it has done so within pollInterval.
func (m *Monitor) Poll() {
	if m == nil {
		return
	}
	now, next := time.Since(m.start), m.nextPoll.Load()
	if int64(now) >= next && m.nextPoll.CompareAndSwap(next, int64(now+pollInterval)) {
		m.checkHeadroom(0)
	}
}

// RequireBytes cancels the context if an allocation of size bytes would exceed a limit.
func (m *Monitor) RequireBytes(size uint64) {
	if m != nil && size >= minCheckedBytes {
		m.checkHeadroom(min(size, Unlimited))
	}
}

// checkHeadroom returns the headroom after an allocation of size bytes, and cancels the context if it is negative.
func (m *Monitor) checkHeadroom(size uint64) (headroom int64) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.system == nil {
		m.system = readSystemLimits()
	}
	current := readUsage()
	headroom = m.system.computeHeadroom(current, m.limit, size, m.getMargins())
	// Garbage must not stop a search. nextCollectionAt limits the frequency of forced collections.
	if headroom < 0 && current.allocated+size >= m.nextCollectionAt && !m.exceeded && m.canForceGC(size) {
		debug.FreeOSMemory()
		current = readUsage()
		m.nextCollectionAt = current.allocated + current.resident/16
		headroom = m.system.computeHeadroom(current, m.limit, size, m.getMargins())
	}
	m.wasLow.Store(headroom < int64(current.resident/lowMemoryDivisor))
	if headroom < 0 {
		m.exceeded = true
		m.cancel(ErrLimit)
	}
	return headroom
}

// IsLow reports whether the memory in use is close to a limit. It forces a collection only if the last poll suggests
// so, and never cancels the context.
func (m *Monitor) IsLow() bool {
	if m == nil || !m.wasLow.Load() {
		return false
	}
	debug.FreeOSMemory()
	current := readUsage()
	headroom := readSystemLimits().computeHeadroom(current, m.limit, 0, m.getMargins())
	return headroom < int64(current.resident/lowMemoryDivisor)
}

// canForceGC reports whether checkHeadroom may force a collection. Under LimitProcess, polling must not: the soft
// limit already triggers collections, and the search would keep allocating while the polling goroutine waits.
func (m *Monitor) canForceGC(size uint64) bool { return m.reserved == nil || size > 0 }

// getMargins returns the margins, which are larger if no goroutine polls or if EnableGuard is not in effect.
func (m *Monitor) getMargins() margins {
	if m.reserved == nil {
		return margins{residentPercent: 20, mappedPercent: 66}
	}
	margin := margins{residentPercent: 10, mappedPercent: 66, reserved: m.reserved.Load()}
	if guardCount.Load() > 0 {
		margin.mappedPercent = 33
	}
	return margin
}

// CanAllocate reports whether size bytes fit within the limits, if necessary after a garbage collection. It is
// for building an answer: it leaves smaller margins than a search, and never cancels the context.
func (m *Monitor) CanAllocate(size uint64) bool {
	if m == nil || size < minCheckedBytes {
		return true
	}
	system, margin := readSystemLimits(), margins{residentPercent: 10, mappedPercent: 10}
	if system.computeHeadroom(readUsage(), m.limit, size, margin) >= 0 {
		return true
	}
	debug.FreeOSMemory()
	return system.computeHeadroom(readUsage(), m.limit, size, margin) >= 0
}
