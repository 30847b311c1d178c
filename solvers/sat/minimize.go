package sat

import (
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/params"
)

// minimizeLearnt removes the learnt clause's literals that its other literals imply (Sörensson and Biere, SAT 2009).
func (s *Solver) minimizeLearnt() {
	a := &s.analysis
	kept := a.learnt[:1]
	for _, l := range a.learnt[1:] {
		// The first literal of a level in trail order cannot be implied by later ones.
		info := &s.vars[l.Var()]
		if info.pos == a.levelInfos[info.level].first || !s.isReasonImplied(info, 0) {
			kept = append(kept, l)
		}
	}
	a.learnt = kept
}

// isReasonImplied reports whether the literals of the learnt clause imply all antecedents of a variable.
func (s *Solver) isReasonImplied(implied *varInfo, depth int) bool {
	var antecedents []cnf.Lit
	switch r := implied.reason; {
	case r.isClause():
		antecedents = s.getLits(clauseRef(r))[1:]
	case r.isLinear():
		antecedents = s.explainLinear(r.linearIndex(), s.trail[implied.pos], int(implied.pos))
	default:
		return s.isImplied(r.other().Var(), depth)
	}
	s.ticks += 2
	for _, l := range antecedents {
		info := &s.vars[l.Var()]
		if info.marks&(seen|removable) == 0 && info.level != 0 && !s.isImplied(l.Var(), depth) {
			return false
		}
	}
	return true
}

func (s *Solver) isImplied(v cnf.Var, depth int) bool {
	info := &s.vars[v]
	if info.marks&(seen|removable) != 0 || info.level == 0 {
		return true
	}
	lv := &s.analysis.levelInfos[info.level]
	if info.marks&poisoned != 0 || lv.count == 0 || info.pos < lv.first || depth > s.config.minimizeDepth {
		return false
	}
	ok := s.isReasonImplied(info, depth+1)
	if ok {
		s.markVar(v, removable)
	} else {
		s.markVar(v, poisoned)
	}
	return ok
}

func (s *Solver) markVar(v cnf.Var, m marks) {
	s.vars[v].marks |= m
	s.analysis.marked = append(s.analysis.marked, v)
}

// shrinkLearnt replaces the learnt clause's literals of each level by their block UIP, if that adds no literal of
// another level (Fleury and Biere, SAT 2021).
func (s *Solver) shrinkLearnt() {
	a := &s.analysis
	if len(a.levels) == len(a.learnt)-1 {
		return
	}
	for _, level := range a.levels {
		lv := &a.levelInfos[level]
		lv.count, lv.last, lv.uip = 0, 0, cnf.NoLit
	}
	for _, l := range a.learnt[1:] {
		info := &s.vars[l.Var()]
		info.marks |= inBlock
		lv := &a.levelInfos[info.level]
		lv.count++
		lv.last = max(lv.last, info.pos)
	}
	for _, level := range a.levels {
		if a.levelInfos[level].count > 1 {
			a.levelInfos[level].uip = s.findBlockUIP(level)
		}
	}
	kept := a.learnt[:1]
	for _, l := range a.learnt[1:] {
		info := &s.vars[l.Var()]
		if lv := &a.levelInfos[info.level]; lv.uip == cnf.NoLit {
			kept = append(kept, l)
		} else if info.pos == lv.last {
			kept = append(kept, lv.uip.Not())
		}
	}
	a.learnt = kept
}

// findBlockUIP returns a literal of level that implies all literals of the learnt clause on that level, or cnf.NoLit.
func (s *Solver) findBlockUIP(level int32) cnf.Lit {
	lv := &s.analysis.levelInfos[level]
	unresolvedCount := lv.count
	// Limit the trail scan: a long level below the backjump level would otherwise be scanned at every conflict.
	stop := max(s.levelStarts[level], lv.last-params.SATShrinkScanLimit.Get(s.clock)*lv.count)
	var buf [1]cnf.Lit
	for t := lv.last; t >= stop; t-- {
		v := s.trail[t].Var()
		if s.vars[v].marks&inBlock == 0 {
			continue
		}
		if unresolvedCount == 1 {
			if s.vars[v].marks&seen == 0 {
				s.vars[v].marks |= seen
				s.analysis.seen = append(s.analysis.seen, v)
			}
			return s.trail[t]
		}
		unresolvedCount--
		s.ticks += 2
		for _, l := range s.getAntecedents(&s.vars[v], &buf) {
			switch info := &s.vars[l.Var()]; {
			case info.level != level:
				if !s.isImplied(l.Var(), 0) {
					return cnf.NoLit
				}
			case info.marks&inBlock == 0:
				s.markVar(l.Var(), inBlock)
				unresolvedCount++
			}
		}
	}
	return cnf.NoLit
}
