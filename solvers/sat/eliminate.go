package sat

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// eliminator runs bounded variable elimination (Eén and Biere, SAT 2005).
type eliminator struct {
	*occurrenceIndex
	resolvents cnf.Clauses
	resolvent  []cnf.Lit
	clauses    []clauseRef // those of the current candidate variable
}

// eliminateVars runs subsumption and eliminates variables in order of increasing score. If it exhausts the candidates,
// it raises schedule.growthBound for the next call.
func (s *Solver) eliminateVars(budget work.Ticks) {
	e := eliminator{occurrenceIndex: s.newOccurrenceIndex(budget)}
	e.subsumeAll(s.ticks + work.Ticks(float64(budget)*params.SATSubsumeFraction.Get(s.clock)))
	for !e.isExhausted() {
		candidates := e.collectCandidates()
		if len(candidates) == 0 {
			s.raiseGrowthBound()
			break
		}
		for _, key := range candidates {
			if e.isExhausted() {
				break
			}
			e.tryEliminate(cnf.Var(key))
			e.subsumeQueued(e.tickLimit)
		}
	}
	e.restoreWatches()
}

func (s *Solver) raiseGrowthBound() {
	maxGrowth := params.SATMaxClauseGrowth.Get(s.clock)
	if s.schedule.growthBound >= maxGrowth {
		return
	}
	s.schedule.growthBound = min(max(1, 2*s.schedule.growthBound), maxGrowth)
	for v := range s.flags {
		s.flags[v] &^= eliminationTried
	}
}

// collectCandidates returns the sorted keys score<<32 | variable. The score increases with the occurrence counts.
func (e *eliminator) collectCandidates() []uint64 {
	var keys []uint64
	for v := range cnf.Var(len(e.vars)) {
		if e.flags[v]&eliminationTried != 0 || !e.isActive(v) {
			continue
		}
		pos, neg := e.countOccurrences(v.Pos()), e.countOccurrences(v.Neg())
		if e.isProtected(v) || pos > 0 && neg > 0 && pos+neg > e.maxOccurrences {
			e.flags[v] |= eliminationTried
			continue
		}
		keys = append(keys, uint64(pos*neg+pos+neg)<<32|uint64(v))
	}
	e.ticks += work.Ticks(len(e.vars)/8 + 4*len(keys))
	slices.Sort(keys)
	return keys
}

// appendLiveClauses removes garbage and satisfied clauses from the occurrence list of l, and appends the others to
// clauses.
func (e *eliminator) appendLiveClauses(clauses []clauseRef, l cnf.Lit) []clauseRef {
	occurrences, vals := e.getOccurrences(l), e.vals
	e.ticks += work.Ticks(len(occurrences))
	// This loop has no data-dependent branch, so its cache misses overlap.
	liveCount := 0
	for _, o := range occurrences {
		occurrences[liveCount] = o
		liveCount += int(^*e.getMeta(o.clause) & garbage / garbage)
	}
	kept := occurrences[:0]
	for _, o := range occurrences[:liveCount] {
		maxValue := isFalse
		for _, l := range e.getLits(o.clause) {
			maxValue = max(maxValue, vals[l])
		}
		if maxValue == isTrue {
			e.markGarbage(o.clause)
		} else {
			kept, clauses = append(kept, o), append(clauses, o.clause)
		}
	}
	e.watches.lists[l].high -= 2 * uint32(len(occurrences)-len(kept))
	return clauses
}

func (e *eliminator) tryEliminate(v cnf.Var) {
	if !e.isActive(v) {
		return
	}
	e.clauses = e.appendLiveClauses(e.clauses[:0], v.Pos())
	posCount := len(e.clauses)
	e.clauses = e.appendLiveClauses(e.clauses, v.Neg())
	e.flags[v] |= eliminationTried
	if !e.resolveAll(v, e.clauses[:posCount], e.clauses[posCount:]) {
		return
	}
	e.watches.releaseList(v.Pos())
	e.watches.releaseList(v.Neg())
	for _, c := range e.clauses {
		lits := e.getLits(c)
		i := slices.IndexFunc(lits, func(l cnf.Lit) bool { return l.Var() == v })
		lits[0], lits[i] = lits[i], lits[0]
		e.extension.clauses.Add(lits...)
		e.removeClause(c)
	}
	e.markEliminated(v)
	e.stats.Eliminated++
	for _, lits := range e.resolvents.All() {
		e.logDerived(lits, 0)
		switch len(lits) {
		case 0:
			e.unsat = true
		case 1:
			e.assignUnit(lits[0])
		default:
			c := e.storeClause(lits, 0)
			e.addOccurrences(c)
			e.queue = append(e.queue, c)
		}
	}
}

// resolveAll collects the resolvents on v, and reports whether their count and sizes are within the limits. If a gate
// defines v, only resolvents of a gate clause with a non-gate clause are needed.
func (e *eliminator) resolveAll(v cnf.Var, pos, neg []clauseRef) bool {
	e.resolvents.Reset()
	limit := len(pos) + len(neg) + e.schedule.growthBound
	posGate, negGate := e.findGate(v, pos, neg)
	for i, c := range pos {
		partners := neg
		if i < posGate {
			partners = neg[negGate:]
		} else if posGate > 0 {
			partners = neg[:negGate]
		}
		if !e.resolveWith(v, c, partners, limit) {
			return false
		}
	}
	return true
}

func (e *eliminator) resolveWith(v cnf.Var, c clauseRef, partners []clauseRef, limit int) bool {
	e.resolvent = e.resolvent[:0]
	for _, l := range e.getLits(c) {
		if l.Var() != v && e.vals[l] == unassigned {
			e.resolvent = append(e.resolvent, l)
		}
	}
	n := len(e.resolvent)
	e.markLits(e.resolvent, true)
	defer e.markLits(e.resolvent, false)
nextPartner:
	for _, d := range partners {
		e.ticks += work.Ticks(1 + e.getSize(d)/4)
		e.resolvent = e.resolvent[:n]
		for _, l := range e.getLits(d) {
			if e.litMarks[l.Not()] {
				continue nextPartner
			}
			if l.Var() != v && !e.litMarks[l] && e.vals[l] == unassigned {
				e.resolvent = append(e.resolvent, l)
			}
		}
		if len(e.resolvent) > e.maxResolventSize || e.resolvents.Len() == limit {
			return false
		}
		e.resolvents.Add(e.resolvent...)
	}
	return true
}
