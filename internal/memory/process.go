package memory

import (
	"bytes"
	"cmp"
	"context"
	"runtime/debug"
	"sync/atomic"
	"time"
)

// minCollectionBytes is the size from which a garbage collection precedes an allocation. A concurrent collection would
// free a discarded solver only after its successor has been allocated.
const minCollectionBytes = 32 << 20

// processMonitor is the Monitor of the latest call of LimitProcess. It stays nil in a program that uses the library.
var processMonitor atomic.Pointer[Monitor]

// guardCount is the number of calls of EnableGuard that are in effect.
var guardCount atomic.Int32

// LimitProcess is WithLimit for a command that owns the process, and exits after it has printed its answer.
// It also sets the collector's soft limit, polls from a goroutine, and includes
// the system's limits in the budget. The current value of reserved counts as memory in use.
func LimitProcess(parent context.Context, limit uint64, reserved *atomic.Uint64) (ctx context.Context, release func()) {
	m := newMonitor(parent, min(cmp.Or(limit, Unlimited), Unlimited))
	m.reserved, m.system = reserved, readSystemLimits()
	m.system.readTouchedBytes = readTouchedBytes
	m.budget = min(m.budget, m.system.computeBudget())
	current := readUsage()
	capacity := current.resident + uint64(max(0, m.system.computeHeadroom(current, m.limit, 0, m.getMargins())))
	if min(m.system.mapped.addressSpace, m.system.mapped.data) < Unlimited { // this margin grows with the heap
		mappable := current.resident + uint64(max(0, m.system.computeHeadroom(current, Unlimited, 0, margins{})))
		capacity = min(capacity, mappable/4*3)
	}
	previous := debug.SetMemoryLimit(-1)
	debug.SetMemoryLimit(min(previous, int64(max(capacity/6*5, 12<<20))))
	processMonitor.Store(m)
	done := make(chan struct{})
	go func() {
		defer close(done)
		for timer := time.NewTimer(pollInterval); ; {
			select {
			case <-m.ctx.Done():
				return
			case <-timer.C:
				const maxBytesPerNanosecond = 16 // above the rate at which a process can touch new pages
				timer.Reset(min(max(time.Duration(m.checkHeadroom(0)/maxBytesPerNanosecond), pollInterval), time.Second/10))
			}
		}
	}()
	return m.ctx, func() {
		m.cancel(nil)
		<-done
		debug.SetMemoryLimit(previous)
	}
}

// EnableGuard makes GuardAllocation effective until disable is called. Meanwhile the main goroutine must not
// wait for another one once the context of LimitProcess has ended.
func EnableGuard() (disable func()) {
	guardCount.Add(1)
	return func() { guardCount.Add(-1) }
}

// GuardAllocation is called before an uninterruptible allocation of size bytes. If the allocation would exceed
// the limits of LimitProcess, it cancels that context. Under EnableGuard it then blocks forever, since the Go
// runtime cannot recover from a failed allocation. The main goroutine prints the answer, and is never blocked.
// Without LimitProcess it does nothing.
func GuardAllocation(size uint64) {
	if size < minCheckedBytes {
		return
	}
	m := processMonitor.Load()
	if m != nil && size >= minCollectionBytes {
		debug.FreeOSMemory()
	}
	if m != nil && m.checkHeadroom(size) < 0 && guardCount.Load() > 0 && !isMainGoroutine() {
		select {}
	}
}

func isMainGoroutine() bool { return bytes.HasPrefix(debug.Stack(), []byte("goroutine 1 ")) }
