package sat

import "github.com/satchel/satchel/internal/sliceutil"

// copyFrom makes s a copy of other, and reuses the buffers of s that are large enough. The clock, the random number
// generator, the propagator and the clause buffers remain shared.
func (s *Solver) copyFrom(other *Solver) {
	old := *s
	*s = *other
	copyInto(&s.vals, old.vals)
	copyInto(&s.vars, old.vars)
	copyInto(&s.trail, old.trail)
	copyInto(&s.levelStarts, old.levelStarts)
	copyInto(&s.arena, old.arena)
	copyInto(&s.watches.lists, old.watches.lists)
	copyInto(&s.watches.capacityStart, old.watches.capacityStart)
	copyInto(&s.watches.pool, old.watches.pool)
	copyInto(&s.pendingBinaries, old.pendingBinaries)
	copyInto(&s.deferredUnits, old.deferredUnits)
	copyInto(&s.assumed, old.assumed)
	copyInto(&s.flags, old.flags)
	copyInto(&s.queue.links, old.queue.links)
	copyInto(&s.heap.scores, old.heap.scores)
	copyInto(&s.heap.heapIndex, old.heap.heapIndex)
	copyInto(&s.heap.heap, old.heap.heap)
	copyInto(&s.phases.saved, old.phases.saved)
	copyInto(&s.phases.target.values, old.phases.target.values)
	copyInto(&s.phases.best.values, old.phases.best.values)
	copyInto(&s.phases.forced, old.phases.forced)
	copyInto(&s.extension.blocks, old.extension.blocks)
	copyInto(&s.extension.blockOf, old.extension.blockOf)
	copyInto(&s.litMarks, old.litMarks)
	s.linear, s.cut = other.linear.clone(), old.cut
	s.extension.clauses = other.extension.clauses.Share() // append-only

	// The contents of temporary and output buffers are not copied.
	s.core, s.model, s.clauseBuf, s.reduceKeys = old.core[:0], old.model[:0], old.clauseBuf, old.reduceKeys
	s.queue.keys, s.queue.sortBuffer = old.queue.keys, old.queue.sortBuffer
	a, buffers := &s.analysis, &old.analysis
	a.learnt, a.seen, a.marked, a.levels = buffers.learnt[:0], buffers.seen[:0], buffers.marked[:0], buffers.levels[:0]
	a.levelInfos, a.conflictLits, a.explanations = buffers.levelInfos, buffers.conflictLits, buffers.explanations[:0]
	clear(a.levelInfos)
}

// copyInto replaces *slice by a copy of at least the same capacity. It uses buffer if that is large enough.
func copyInto[T any](slice *[]T, buffer []T) {
	if cap(buffer) < cap(*slice) {
		buffer = sliceutil.Make[T](0, cap(*slice))
	}
	*slice = append(buffer[:0], *slice...)
}

// TakeClauses moves the clauses and the search state of other to s, which must be new. s keeps its own clock, seed
// and options. other must have no propagator, and must not be used afterwards.
func (s *Solver) TakeClauses(other *Solver) {
	other.backtrack(0)
	old := *s
	*s, *other = *other, Solver{}
	s.clock, s.rng, s.config, s.allowsNewVars = old.clock, old.rng, old.config, old.allowsNewVars
	s.engineSharing, s.workerPool, s.modelStale = old.engineSharing, old.workerPool, false
}
