package sat

import (
	"cmp"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// vivifyClauses shortens clauses: it assigns their literals to false one at a time, and keeps those that are needed
// to derive a conflict or an implied literal (Luo et al., IJCAI 2017).
func (s *Solver) vivifyClauses(budget work.Ticks) {
	end := s.ticks + budget
	vivifyFraction := func(fraction float64, isCandidate func(clauseMeta) bool) {
		s.vivifyCandidates(s.ticks+work.Ticks(float64(end-s.ticks)*fraction), isCandidate)
	}
	vivifyFraction(params.SATVivifyIrredundantFraction.Get(s.clock), func(m clauseMeta) bool { return m&learnt == 0 })
	tier1, tier2 := s.config.tier1Glue, s.config.tier2Glue
	isTier1 := func(m clauseMeta) bool { return m&learnt != 0 && m.glue() <= tier1 }
	vivifyFraction(params.SATVivifyTier1Fraction.Get(s.clock), isTier1)
	s.vivifyCandidates(end, func(m clauseMeta) bool { return m&learnt != 0 && m.glue() > tier1 && m.glue() <= tier2 })
}

// vivifyCandidates vivifies the clauses that satisfy isCandidate, until s.ticks reaches end. Literals are sorted by
// frequency and clauses lexicographically, so that consecutive clauses reuse decisions.
func (s *Solver) vivifyCandidates(end work.Ticks, isCandidate func(clauseMeta) bool) {
	if s.unsat {
		return
	}
	counts := make([]int32, len(s.vals))
	var refs []clauseRef
	// litBudget limits the candidates to about as many as can be vivified before end.
	litBudget, maxSize := int(end-s.ticks)/params.SATVivifyLitTicks.Get(s.clock), params.SATVivifyMaxSize.Get(s.clock)
	for pass := 0; pass < 2 && len(refs) == 0; pass++ {
		for c := range s.iterateClauses(0) {
			m := s.getMeta(c)
			if !isCandidate(*m) || s.getSize(c) > maxSize {
				continue
			}
			if pass == 1 {
				*m &^= vivified
			}
			if *m&vivified == 0 && litBudget > 0 {
				litBudget -= s.getSize(c)
				refs = append(refs, c)
				for _, l := range s.getLits(c) {
					counts[l]++
				}
			}
		}
		s.ticks += work.Ticks(len(s.arena) / 16)
	}
	byFrequency := func(a, b cnf.Lit) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) }
	var sorted cnf.Clauses
	order := make([]int32, len(refs))
	for i, c := range refs {
		sorted.Add(s.getLits(c)...)
		slices.SortFunc(sorted.At(i), byFrequency)
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(a, b int32) int {
		return cmp.Or(slices.CompareFunc(sorted.At(int(a)), sorted.At(int(b)), byFrequency), cmp.Compare(a, b))
	})
	s.ticks += work.Ticks(4 * len(sorted.Lits()))
	for _, i := range order {
		if s.unsat || s.ticks >= end || !s.FlushTicks() {
			break
		}
		s.vivifyClause(refs[i], sorted.At(int(i)))
	}
	s.unassignAbove(0)
}

func (s *Solver) vivifyClause(c clauseRef, lits []cnf.Lit) {
	*s.getMeta(c) |= vivified
	if slices.ContainsFunc(lits, s.Fixed) {
		return
	}
	// The clause must not be the reason for its own redundancy.
	if first := s.getLits(c)[0]; s.vals[first] == isTrue && s.vars[first.Var()].reason == reason(c) {
		s.unassignAbove(s.vars[first.Var()].level - 1)
	}
	s.ignoredClause = c
	implied, consistent := s.falsifyLits(lits)
	s.ignoredClause = noRef

	needed := s.clauseBuf[:0]
	switch {
	case !consistent:
		needed = s.traceConflict(needed)
		s.unassignAbove(s.level() - 1)
	case implied != cnf.NoLit:
		needed = s.traceToDecisions(append(needed, implied.Not()), implied, nil)
	default:
		needed = s.traceToDecisions(needed, lits[0], lits[1:])
	}
	s.clauseBuf = needed
	m := *s.getMeta(c)
	if len(needed) == len(lits) {
		if implied != cnf.NoLit && m&learnt != 0 && m.glue() > s.config.tier1Glue {
			s.detachClause(c) // redundant: the other clauses propagate the same literal
		}
		return
	}

	s.stats.Vivified++
	for i, l := range needed {
		needed[i] = l.Not()
	}
	s.logDerived(needed, m)
	s.detachClause(c)
	if len(needed) < 2 {
		s.unassignAbove(0)
		s.addUnit(needed)
		s.PropagateAtRoot()
		return
	}
	s.unassignAbove(s.selectWatches(needed))
	s.attachClause(needed, m.withGlue(min(m.glue(), int32(len(needed)-1)))&^subsumptionTried)
}

// falsifyLits decides the negations of lits in order, and reuses the existing levels that match. It stops at a
// conflict, or at a literal of lits that is implied true.
func (s *Solver) falsifyLits(lits []cnf.Lit) (implied cnf.Lit, consistent bool) {
	var reused int32
	for _, l := range lits {
		if reused < s.level() {
			if s.trail[s.levelStarts[reused+1]] == l.Not() {
				reused++
				continue
			}
			if s.vals[l] == unassigned || s.vars[l.Var()].level > reused {
				s.unassignAbove(reused)
			}
		}
		switch s.vals[l] {
		case isTrue:
			return l, true
		case unassigned:
			s.decideLit(l.Not())
			reused++
			if !s.propagate() {
				return cnf.NoLit, false
			}
		case isFalse:
		}
	}
	return cnf.NoLit, true
}

// detachClause removes the watches of c and marks it as garbage. c must not be a reason.
func (s *Solver) detachClause(c clauseRef) {
	lits := s.getLits(c)
	s.watches.removeLong(lits[0], c)
	s.watches.removeLong(lits[1], c)
	s.markGarbage(c)
}
