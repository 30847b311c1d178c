package sat

import (
	"math"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/work"
)

// subsumeAll runs backward subsumption and self-subsuming resolution (Eén and Biere, SAT 2005) with each irredundant
// clause that has not been tried, until oi.ticks reaches end.
func (oi *occurrenceIndex) subsumeAll(end work.Ticks) {
	for c := range oi.iterateClauses(0) {
		if !oi.trySubsuming(c, end) {
			break
		}
	}
	oi.subsumeQueued(end)
}

// subsumeQueued is subsumeAll for the clauses of oi.queue, which it empties.
func (oi *occurrenceIndex) subsumeQueued(end work.Ticks) {
	for i := 0; i < len(oi.queue); i++ {
		if !oi.trySubsuming(oi.queue[i], end) {
			break
		}
	}
	oi.queue = oi.queue[:0]
}

// trySubsuming calls subsumeWith unless c is removed, learnt or tried. It returns false if the budget is exhausted.
func (oi *occurrenceIndex) trySubsuming(c clauseRef, end work.Ticks) bool {
	if oi.ticks >= end || oi.isExhausted() {
		return false
	}
	if *oi.getMeta(c)&(garbage|learnt|subsumptionTried) == 0 {
		*oi.getMeta(c) |= subsumptionTried
		oi.subsumeWith(c)
	}
	return true
}

func (oi *occurrenceIndex) subsumeWith(c clauseRef) {
	lits := oi.getLits(c)
	rarest, minCount := lits[0], math.MaxInt
	for _, l := range lits {
		if count := oi.countOccurrences(l) + oi.countOccurrences(l.Not()); count < minCount {
			rarest, minCount = l, count
		}
	}
	oi.ticks += work.Ticks(len(lits))
	if minCount > oi.maxOccurrences || len(lits) > oi.maxResolventSize {
		return
	}
	oi.ticks += work.Ticks(minCount / 4)
	signature := computeSignature(lits)
	oi.markLits(lits, true)
	for _, l := range [2]cnf.Lit{rarest, rarest.Not()} {
		// Iterate backward, because a removal replaces the current entry by the last one.
		occurrences := oi.getOccurrences(l)
		for i := findLastSuperset(occurrences, signature); i >= 0; i = findLastSuperset(occurrences[:i], signature) {
			if d := occurrences[i].clause; d != c && *oi.getMeta(d)&garbage == 0 && oi.getSize(d) >= len(lits) {
				oi.subsumeOrStrengthen(len(lits), d)
			}
		}
	}
	oi.markLits(lits, false)
}

// findLastSuperset returns the index of the last occurrence whose signature has all bits of signature, or -1. It is not
// inlined, so that its loop variables stay in registers.
//
//go:noinline
func findLastSuperset(occurrences []occurrence, signature cnf.Lit) int {
	i := len(occurrences) - 1
	for i >= 0 && occurrences[i].signature&signature != signature {
		i--
	}
	return i
}

// subsumeOrStrengthen applies subsumption or self-subsuming resolution to d with the clause of the n marked literals.
func (oi *occurrenceIndex) subsumeOrStrengthen(n int, d clauseRef) {
	lits := oi.getLits(d)
	oi.ticks += work.Ticks(1 + len(lits)/4)
	negatedIndex := -1
	for i, l := range lits {
		if oi.litMarks[l] {
			n--
		} else if oi.litMarks[l.Not()] && negatedIndex < 0 {
			n--
			negatedIndex = i
		}
	}
	if n > 0 {
		return
	}
	oi.stats.Subsumed++
	if negatedIndex < 0 {
		oi.removeClause(d)
		return
	}
	removedLit, last := lits[negatedIndex], len(lits)-1
	oi.touchVars(removedLit)
	oi.ticks += work.Ticks(oi.countOccurrences(removedLit) / 16)
	oi.watches.removeLong(removedLit, d)
	lits[negatedIndex] = lits[last]
	oi.truncateClause(d, last)
	oi.logDerived(lits[:last], 0)
	if last > 1 {
		oi.queue = append(oi.queue, d)
		return
	}
	oi.markGarbage(d)
	oi.assignUnit(lits[0])
}
