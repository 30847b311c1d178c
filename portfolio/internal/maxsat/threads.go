package maxsat

import (
	"math"
	"slices"

	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/scheduler"
)

// This file gives engines more than one thread. An engine in a long SAT call uses further threads as the workers of
// its pool. Any other engine uses them for replicas.

// assignThreads sets the pool sizes for a round, deducts them from round.Threads, and adds replicas to round.Arms.
func (s *engineSet) assignThreads(round *scheduler.Round) {
	var active []*engineWorker
	var shareSum float64
	for _, w := range s.workers {
		if w.pool != nil {
			w.pool.Size = 0
		}
		if w.arm.Share > 0 && !w.arm.Finished {
			active, shareSum = append(active, w), shareSum+w.arm.Share
		}
	}
	if round.Threads == 1 || len(active) == 0 {
		return
	}
	var demand float64 // the number of threads that the engines can use without pools and replicas
	for _, w := range active {
		demand += min(1, float64(round.Threads)*w.arm.Share/shareSum)
	}
	idleCount := round.Threads - int(math.Ceil(demand-1e-9))
	extraCounts := s.apportionIdleThreads(active, idleCount)
	for i, w := range active {
		if w.requestsWorkers() {
			w.pool.Size = extraCounts[i]
			round.Threads -= w.pool.Size
			continue
		}
		for _, replica := range s.getReplicas(w, extraCounts[i]) {
			replica.arm.Share = shareSum
			round.Arms = append(round.Arms, &replica.arm)
		}
	}
	if idleCount == 0 {
		s.reassignThreads(round, active)
	}
}

func (w *engineWorker) requestsWorkers() bool { return w.pool != nil && w.pool.WorkersRequested }

// apportionIdleThreads returns the number of idle threads for each engine, by a highest averages method on the shares.
func (s *engineSet) apportionIdleThreads(engines []*engineWorker, idleCount int) []int {
	counts, discount := make([]int, len(engines)), params.ReplicaDiscount.Get(s.run.Clock)
	for range idleCount {
		best, bestPriority := -1, 0.0
		for i, w := range engines {
			priority := w.arm.Share / (1 + float64(discount*float64(counts[i])))
			if priority > bestPriority && (w.requestsWorkers() || len(w.ReplicaSearches) > 0) {
				best, bestPriority = i, priority
			}
		}
		if best >= 0 {
			counts[best]++
		}
	}
	return counts
}

// getReplicas returns up to count replicas of w. It creates the missing ones while the memory estimates allow.
func (s *engineSet) getReplicas(w *engineWorker, count int) []*engineWorker {
	clock := s.run.Clock
	maxBytes := min(params.EngineMemory.Get(clock), clock.MemoryBudget()/4)
	maxCount := min(uint64(params.MaxReplicas.Get(clock)), maxBytes/(1+w.estimateMemory(&s.run.Problem.Formula)))
	for len(w.replicas) < count && uint64(len(s.replicas)) < maxCount && !s.hasEvicted {
		replica := &engineWorker{
			Entry: w.Entry, set: s, search: w.ReplicaSearches[len(w.replicas)%len(w.ReplicaSearches)],
			replicaNumber: len(s.replicas) + 1,
		}
		replica.arm.Worker = replica
		w.replicas, s.replicas = append(w.replicas, replica), append(s.replicas, replica)
	}
	return w.replicas[:min(count, len(w.replicas))]
}

// reassignThreads takes threads from the other engines for the long SAT call of the engine with the largest share. Each
// round adds max(0, round.Threads * share² / Σ share² - 1) to that engine's threadCredit. Shares are squared because
// parallel SAT is most effective when the selector assigns one engine a dominant share.
func (s *engineSet) reassignThreads(round *scheduler.Round, active []*engineWorker) {
	var recipient *engineWorker
	var squaredShareSum float64
	for _, w := range active {
		squaredShareSum += float64(w.arm.Share * w.arm.Share)
		if w.pool != nil && (recipient == nil || w.arm.Share > recipient.arm.Share) {
			recipient = w
		}
	}
	// Branch and cut keeps its thread if it has a large share.
	isLargeRelaxation := func(w *engineWorker) bool {
		return w.Role == Relaxation && w.arm.Share >= params.RelaxationLeadingShare.Get(s.run.Clock)
	}
	if recipient == nil || slices.ContainsFunc(active, isLargeRelaxation) {
		return
	}
	share := recipient.arm.Share
	recipient.threadCredit += max(0, float64(round.Threads)*share*share/squaredShareSum-1)
	if !recipient.requestsWorkers() {
		return
	}
	recipient.pool.Size = min(int(recipient.threadCredit), round.Threads-1)
	recipient.threadCredit -= float64(recipient.pool.Size)
	round.Threads -= recipient.pool.Size
	if round.Threads == 1 {
		round.Arms = []*scheduler.Arm{&recipient.arm}
	}
}
