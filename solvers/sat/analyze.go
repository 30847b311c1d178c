package sat

import (
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/internal/sliceutil"
	"github.com/satchel/satchel/solvers/work"
)

// marks are the flags of a variable during conflict analysis.
type marks uint32

const (
	seen      marks = 1 << iota // visited during resolution to the first UIP
	removable                   // implied by the learnt clause's other literals
	poisoned                    // not removable
	inBlock                     // to be resolved in the search for the block UIP of its level
)

// levelInfo is temporary data about the learnt clause's literals on one decision level.
type levelInfo struct {
	count       int32
	first, last int32 // their minimum and maximum trail index
	uip         cnf.Lit
	stamp       uint32
}

// analysis holds the buffers of conflict analysis, which are reused to avoid allocation.
type analysis struct {
	learnt       []cnf.Lit
	conflictLits []cnf.Lit
	explanations []cnf.Lit    // the results of explainLinear
	seen         []cnf.Var    // variables to bump
	marked       []cnf.Var    // variables with a mark other than seen
	levels       []int32      // levels of the learnt clause, excluding the conflict level
	levelInfos   []levelInfo  // by decision level
	stamp        uint32       // identifies the levels already counted in a glue computation
	recent       [4]clauseRef // ring buffer of the last long learnt clauses
	recentCount  int
}

// analyzeConflict derives the first-UIP clause of s.conflict into s.analysis.learnt, with the negated UIP first and a
// literal of the backjump level second. It returns the backjump level and the glue.
func (s *Solver) analyzeConflict() (jump, glue int32) {
	a := &s.analysis
	a.learnt = append(a.learnt[:0], cnf.NoLit)
	vars, trail, current := s.vars, s.trail, s.level()
	s.reserveLevelInfos()
	unresolvedCount := 0
	var buf [1]cnf.Lit
	var antecedents []cnf.Lit
	if cause := s.conflict.reason; cause.isClause() {
		s.markClauseUsed(clauseRef(cause))
		antecedents = s.getLits(clauseRef(cause))
	} else {
		a.conflictLits = append(append(a.conflictLits[:0], s.conflict.lit), s.getConflictAntecedents(&buf)...)
		antecedents = a.conflictLits
	}
	for t := len(trail); ; {
		s.ticks += work.Ticks(2 + len(antecedents)/2)
		for _, l := range antecedents {
			info := &vars[l.Var()]
			if info.marks != 0 || info.level == 0 {
				continue
			}
			info.marks = seen
			a.seen = append(a.seen, l.Var())
			if info.level == current {
				unresolvedCount++
				continue
			}
			a.learnt = append(a.learnt, l)
			lv := &a.levelInfos[info.level]
			lv.count++
			if lv.count == 1 {
				lv.first = info.pos
				a.levels = append(a.levels, info.level)
			}
			lv.first = min(lv.first, info.pos)
		}
		for t--; vars[trail[t].Var()].marks == 0; {
			t--
		}
		unresolvedCount--
		if unresolvedCount == 0 {
			a.learnt[0] = trail[t].Not()
			break
		}
		info := &vars[trail[t].Var()]
		if info.reason.isClause() {
			s.markClauseUsed(clauseRef(info.reason))
		}
		antecedents = s.getAntecedents(info, &buf)
	}

	if len(a.levels) < len(a.learnt)-1 {
		s.minimizeLearnt()
		s.shrinkLearnt()
	}
	if s.stable {
		s.markReasonSide()
	}
	s.bumpVars(a.seen)

	// All assumption levels count as one level of the glue, because assumptions are constant within a Solve call.
	var assumptionLevels int32
	for _, level := range a.levels {
		a.levelInfos[level].count = 0
		if int(level) > len(s.assumed) {
			glue++
		} else {
			assumptionLevels = 1
		}
	}
	glue += assumptionLevels
	a.levels = a.levels[:0]
	s.clearMarks()
	for i := 1; i < len(a.learnt); i++ {
		if level := vars[a.learnt[i].Var()].level; level > jump {
			jump = level
			a.learnt[1], a.learnt[i] = a.learnt[i], a.learnt[1]
		}
	}
	return jump, glue
}

// reserveLevelInfos covers the current level. Only conflict analysis calls it, so a deep search without a conflict
// saves that memory.
func (s *Solver) reserveLevelInfos() {
	s.analysis.levelInfos = sliceutil.Extend(s.analysis.levelInfos, len(s.levelStarts))
}

func (s *Solver) clearMarks() {
	a := &s.analysis
	for _, v := range a.seen {
		s.vars[v].marks = 0
	}
	for _, v := range a.marked {
		s.vars[v].marks = 0
	}
	a.seen, a.marked, a.explanations = a.seen[:0], a.marked[:0], a.explanations[:0]
}

// markReasonSide adds the variables in the reasons of the learnt clause's literals to those to bump (Liang et al., SAT
// 2016). It adds none if the total would grow by more than the factor reasonSideLimit.
func (s *Solver) markReasonSide() {
	a := &s.analysis
	before := len(a.seen)
	var buf [1]cnf.Lit
	for _, l := range a.learnt {
		implied := &s.vars[l.Var()]
		if implied.reason == decision || implied.reason.isLinear() {
			continue
		}
		for _, other := range s.getAntecedents(implied, &buf) {
			if info := &s.vars[other.Var()]; info.marks&seen == 0 && info.level > 0 {
				info.marks |= seen
				a.seen = append(a.seen, other.Var())
			}
		}
		if len(a.seen) > s.config.reasonSideLimit*before {
			a.marked = append(a.marked, a.seen[before:]...)
			a.seen = a.seen[:before]
			return
		}
	}
}

// markClauseUsed resets the usage counter of a learnt clause, and lowers its glue if it now spans fewer levels.
func (s *Solver) markClauseUsed(c clauseRef) {
	m := s.getMeta(c)
	if *m&learnt == 0 {
		return
	}
	*m = m.withUsed(maxUsed)
	old := m.glue()
	if old <= s.config.tier1Glue {
		return
	}
	s.analysis.stamp++
	stamp, assumed := s.analysis.stamp, int32(len(s.assumed))
	glue := int32(-1) // the conflict's level does not count
	var assumptionLevels int32
	for _, l := range s.getLits(c) {
		level := s.vars[l.Var()].level
		if lv := &s.analysis.levelInfos[level]; lv.stamp != stamp && level > 0 {
			lv.stamp = stamp
			if level <= assumed {
				assumptionLevels = 1
				continue
			}
			glue++
			if glue >= old {
				return
			}
		}
	}
	glue = max(glue, 0) + assumptionLevels
	if glue < old {
		*m = m.withGlue(glue)
	}
}

// learnClause backjumps to level jump, adds s.analysis.learnt, and assigns its first literal.
func (s *Solver) learnClause(jump, glue int32) {
	lits := s.analysis.learnt
	s.logDerived(lits, learnt)
	if len(lits) == 1 {
		s.learnUnit(jump)
		return
	}
	s.backtrack(jump)
	s.subsumeRecent(lits)
	cause := s.attachClause(lits, learnt.withGlue(glue).withUsed(maxUsed))
	if a := &s.analysis; cause.isClause() {
		a.recent[a.recentCount%len(a.recent)] = clauseRef(cause)
		a.recentCount++
	}
	s.assignLit(lits[0], cause)
}

// subsumeRecent gives each recent learnt clause that lits subsumes the maximum glue and a usage counter of 0, so that
// the next reduction deletes it (eager subsumption, as in CaDiCaL and Kissat).
func (s *Solver) subsumeRecent(lits []cnf.Lit) {
	a := &s.analysis
	s.markLits(lits, true)
	for _, c := range a.recent[:min(a.recentCount, len(a.recent))] {
		maxUnmarked := s.getSize(c) - len(lits)
		for _, l := range s.getLits(c) {
			if !s.litMarks[l] {
				maxUnmarked--
			}
			if maxUnmarked < 0 {
				break
			}
		}
		if maxUnmarked >= 0 {
			*s.getMeta(c) = s.getMeta(c).withUsed(0).withGlue(maxGlue)
		}
	}
	s.markLits(lits, false)
}

func (s *Solver) markLits(lits []cnf.Lit, mark bool) {
	for _, l := range lits {
		s.litMarks[l] = mark
	}
}
