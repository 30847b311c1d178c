package maxsat

import (
	"cmp"
	"slices"

	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// evictIfMemoryIsLow ends engines so that the others can continue within the memory limit. If memory is low, it
// evicts all replicas and the engines that have not started. If there were no replicas, it also evicts the running
// engine with the lowest share, since shares reflect progress. It always keeps one engine that can prove optimality.
func (s *engineSet) evictIfMemoryIsLow(elapsed work.Ticks) {
	if s.pipeline.IsMemoryLow == nil || elapsed < s.nextMemoryCheck {
		return
	}
	s.nextMemoryCheck = elapsed + elapsed/params.MemoryCheckDivisor.Get(s.run.Clock)
	running := slices.DeleteFunc(slices.Clone(s.workers), func(w *engineWorker) bool {
		return w.arm.Finished || w.task == nil
	})
	slices.SortStableFunc(running, func(a, b *engineWorker) int { return cmp.Compare(b.arm.Share, a.arm.Share) })
	prover := slices.IndexFunc(running, func(w *engineWorker) bool {
		return w.Role != ModelImproving && w.Plan == nil && w.arm.Share > 0
	})
	if prover < 0 || len(running) == 1 && s.hasEvicted || !s.pipeline.IsMemoryLow() {
		return
	}
	for _, w := range slices.Concat(s.workers, s.replicas) {
		if w.task == nil || w.replicaNumber > 0 {
			w.evict()
		}
	}
	if candidates := slices.Delete(running, prover, prover+1); len(s.replicas) == 0 && len(candidates) > 0 {
		candidates[len(candidates)-1].evict()
	}
	s.replicas, s.hasEvicted = nil, true
}

// evict ends the engine and releases its memory. Its bounds remain in the shared incumbent.
func (w *engineWorker) evict() {
	if w.task != nil {
		w.closeTask()
		w.set.run.Clock.AddCount("evicted engines", 1)
	}
	w.arm.Finished, w.task, w.pool, w.plannedSearch, w.clauses = true, nil, nil, nil, sat.ClauseBuffer{}
}
