package sat

import (
	"unsafe"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/internal/sliceutil"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// occurrenceIndex is a solver whose watch lists are reused as the occurrence lists of the irredundant and binary
// clauses, which therefore need no additional memory. The caller must call restoreWatches.
type occurrenceIndex struct {
	*Solver
	queue     []clauseRef // new and strengthened clauses, as candidates for backward subsumption
	tickLimit work.Ticks  // the value of ticks at which the budget is exhausted

	maxOccurrences, maxResolventSize int
}

// occurrence is an entry of an occurrence list. It has the layout of a watch.
type occurrence struct {
	signature cnf.Lit // see computeSignature; it is not updated when the clause is strengthened
	clause    clauseRef
}

// computeSignature returns a 32-bit Bloom filter of the variables of lits, with two hash functions.
func computeSignature(lits []cnf.Lit) (signature cnf.Lit) {
	for _, l := range lits {
		hash := uint64(l.Var()) * 0x9e3779b97f4a7c15
		signature |= 1<<(hash>>59) | 1<<(hash>>40&31)
	}
	return signature
}

func (s *Solver) newOccurrenceIndex(budget work.Ticks) *occurrenceIndex {
	s.detachAll()
	s.arena = sliceutil.Reserve(s.arena, len(s.pendingBinaries)/2*(headerSize+2))
	for i := 0; i < len(s.pendingBinaries); i += 2 {
		var m clauseMeta
		if s.flags[s.pendingBinaries[i].Var()]&s.flags[s.pendingBinaries[i+1].Var()]&eliminationTried != 0 {
			m = subsumptionTried
		}
		s.storeClause(s.pendingBinaries[i:i+2], m)
	}
	s.pendingBinaries = s.pendingBinaries[:0]

	plan := s.watches.planCapacities()
	for c := range s.iterateClauses(0) {
		if *s.getMeta(c)&learnt == 0 {
			s.ticks += work.Ticks(s.getSize(c))
			plan.reserveLong(s.getLits(c))
		}
	}
	plan.repackLists(0)
	oi := &occurrenceIndex{Solver: s, tickLimit: s.ticks + budget}
	oi.maxOccurrences = params.SATMaxOccurrences.Get(s.clock)
	oi.maxResolventSize = params.SATMaxResolventSize.Get(s.clock)
	for c := range s.iterateClauses(0) {
		if *s.getMeta(c)&learnt == 0 {
			oi.addOccurrences(c)
		}
	}
	return oi
}

// restoreWatches replaces the occurrence lists by watch lists, and releases the memory that these do not need.
func (oi *occurrenceIndex) restoreWatches() {
	oi.watches.clearLists()
	sliceutil.ReleaseUnused(oi.watches.pool[:0])
	oi.collectGarbage(nil)
	sliceutil.ReleaseUnused(oi.arena)
}

func (oi *occurrenceIndex) isExhausted() bool {
	return oi.unsat || oi.ticks >= oi.tickLimit || !oi.FlushTicks()
}

// getOccurrences returns the occurrence list of l, which may contain garbage clauses. It is valid until the next
// addOccurrences call.
func (oi *occurrenceIndex) getOccurrences(l cnf.Lit) []occurrence {
	count := oi.countOccurrences(l)
	if count == 0 { // an empty list may start less than one occurrence before the end of the pool
		return nil
	}
	return unsafe.Slice((*occurrence)(oi.getPoolPointer(oi.watches.lists[l].mid)), count)
}

func (oi *occurrenceIndex) countOccurrences(l cnf.Lit) int {
	list := &oi.watches.lists[l]
	return int(list.high-list.mid) / 2
}

// addOccurrences adds c to the occurrence lists of its literals.
func (oi *occurrenceIndex) addOccurrences(c clauseRef) {
	lits := oi.getLits(c)
	signature := computeSignature(lits)
	for _, l := range lits {
		oi.watches.addLong(l, signature, c)
	}
}

// removeClause marks c as garbage, and removes it from the short occurrence lists. Long lists are pruned lazily,
// because searching them for every removed clause would take quadratic time.
func (oi *occurrenceIndex) removeClause(c clauseRef) {
	const maxSearchedOccurrences = 64
	oi.markGarbage(c)
	for _, l := range oi.getLits(c) {
		if oi.countOccurrences(l) <= maxSearchedOccurrences {
			oi.watches.removeLong(l, c)
		}
	}
}

// assignUnit assigns l at the root. The clauses of its variable are simplified by the next collectGarbage call.
func (oi *occurrenceIndex) assignUnit(l cnf.Lit) {
	oi.unsat = oi.unsat || oi.vals[l] == isFalse
	if oi.vals[l] == unassigned {
		oi.assignLit(l, decision)
	}
}
