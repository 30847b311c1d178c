package sat

import (
	"math"
	"slices"

	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// reduceLearnts deletes the learnt clauses that are least likely to be used again, by Kissat's policy. Clauses are
// divided into tiers by glue (Oh, SAT 2015). A tier-1 clause is kept if it was used within the last tier1MaxAge
// reductions, and a tier-2 clause if it was used within the last two. The others are ranked by glue and size.
func (s *Solver) reduceLearnts() {
	if s.schedule.explanationLitCount > 0 {
		s.releaseExplanations()
	}
	start := s.schedule.firstLearnt
	s.lockReasons(start)
	candidates := s.reduceKeys[:0]
	for c := range s.iterateClauses(start) {
		m := s.getMeta(c)
		if *m&learnt == 0 {
			continue
		}
		used, glue := m.used(), m.glue()
		*m = m.withUsed(max(used-1, 0))
		isKeptTier1 := glue <= s.config.tier1Glue && used > maxUsed-s.config.tier1MaxAge
		isKeptTier2 := glue <= s.config.tier2Glue && used >= maxUsed-1
		if *m&locked != 0 || isKeptTier1 || isKeptTier2 {
			continue
		}
		// Sort by descending glue, then by descending size, then oldest first.
		rank := uint64(glue)<<16 | uint64(min(s.getSize(c), 1<<15))
		candidates = append(candidates, ^rank<<32|uint64(c))
	}
	slices.Sort(candidates)
	deleteCount := int(float64(len(candidates)) * params.SATReduceFraction.Get(s.clock))
	for _, key := range candidates[:deleteCount] {
		s.markGarbage(clauseRef(key))
	}
	s.reduceKeys = candidates
	s.compactArena(start)

	s.schedule.reductionCount++
	interval := float64(s.config.reduceInterval) * math.Sqrt(float64(s.schedule.reductionCount+1))
	s.schedule.nextReduce = s.stats.Conflicts + int64(interval)
}

func (s *Solver) lockReasons(start clauseRef) {
	if s.level() == 0 {
		return
	}
	for _, l := range s.trail[s.levelStarts[1]:] {
		if cause := s.vars[l.Var()].reason; cause.isClause() && cause != decision && clauseRef(cause) >= start {
			*s.getMeta(clauseRef(cause)) |= locked
		}
	}
}

// compactArena removes the garbage clauses at offsets from start on, at any decision level. The clauses before start,
// which are the majority in a large formula, keep their offsets and watches.
func (s *Solver) compactArena(start clauseRef) {
	s.ticks += work.Ticks(len(s.watches.pool)/16+len(s.vars)/2) + work.Ticks(clauseRef(len(s.arena))-start)/4
	s.watches.removeLongFrom(start)
	end := start
	for c := range s.iterateClauses(start) {
		if m := s.getMeta(c); *m&locked != 0 {
			*m &^= locked
			s.vars[s.getLits(c)[0].Var()].reason = reason(end)
		}
		to := end
		end = s.moveClause(c, to)
		s.watchLong(to)
	}
	s.arena, s.firstUnwatched = s.arena[:end], end
	s.analysis.recentCount = 0
	s.findFirstLearnt(start)
	if s.watches.wastedWords > len(s.watches.pool)/3 {
		s.watches.planCapacities().repackLists(0)
	}
}

func (s *Solver) findFirstLearnt(start clauseRef) {
	s.schedule.firstLearnt = clauseRef(len(s.arena))
	for c := range s.iterateClauses(start) {
		if *s.getMeta(c)&learnt != 0 {
			s.schedule.firstLearnt = c
			return
		}
	}
}
