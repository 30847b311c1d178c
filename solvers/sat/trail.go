package sat

import (
	"unsafe"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/internal/sliceutil"
	"github.com/satchel/satchel/solvers/work"
)

func (s *Solver) level() int32 { return int32(len(s.levelStarts) - 1) }

func (s *Solver) openLevel() {
	s.levelStarts = append(sliceutil.Reserve(s.levelStarts, 1), int32(len(s.trail)))
}

func (s *Solver) assignLit(l cnf.Lit, r reason) { s.assignLitFast(unsafe.SliceData(s.vals), l, r) }

func (s *Solver) decideLit(l cnf.Lit) {
	s.openLevel()
	s.assignLit(l, decision)
}

// backtrack unassigns all levels above target, saves the phases, and reinserts the variables into the decision order.
func (s *Solver) backtrack(target int32) {
	if target >= s.level() {
		return
	}
	unassignedLits := s.trail[s.levelStarts[target+1]:]
	saved := s.phases.saved
	if s.stable {
		for _, l := range unassignedLits {
			saved[l.Var()] = getPhase(l)
			s.heap.push(l.Var())
		}
	} else {
		links, cursor := s.queue.links, s.queue.cursor
		maxStamp := links[cursor].stamp
		for _, l := range unassignedLits {
			v := l.Var()
			saved[v] = getPhase(l)
			if stamp := links[v].stamp; stamp > maxStamp {
				cursor, maxStamp = v, stamp
			}
		}
		s.queue.cursor = cursor
	}
	s.unassignAbove(target)
}

// unassignAbove unassigns all levels above target without updating the phases or the decision order. Called directly,
// it is only valid for levels during which no decision heuristic has run, as in probing.
func (s *Solver) unassignAbove(target int32) {
	if target >= s.level() {
		return
	}
	start := int(s.levelStarts[target+1])
	if s.linear != nil {
		s.unassignLinear(start)
	}
	vals := unsafe.SliceData(s.vals)
	for _, l := range s.trail[start:] {
		*(*[2]value)(unsafe.Pointer(getElement(vals, l&^1))) = [2]value{}
	}
	s.ticks += work.Ticks(len(s.trail)-start) / 2
	s.trail, s.propagated = s.trail[:start], min(s.propagated, start)
	s.levelStarts, s.unchangedTrailLen = s.levelStarts[:target+1], min(s.unchangedTrailLen, start)
	s.phases.target.sharedSize = min(s.phases.target.sharedSize, start)
	s.phases.best.sharedSize = min(s.phases.best.sharedSize, start)
	if len(s.assumed) > int(target) {
		s.assumed = s.assumed[:target]
	}
}

// getAntecedents returns the false literals of the reason of an implied variable. The result is valid until the next
// call with the same buf, and until the next clearMarks call.
func (s *Solver) getAntecedents(info *varInfo, buf *[1]cnf.Lit) []cnf.Lit {
	if info.reason.isClause() {
		return s.getLits(clauseRef(info.reason))[1:]
	} else if !info.reason.isLinear() {
		buf[0] = info.reason.other()
		return buf[:]
	}
	return s.explainLinear(info.reason.linearIndex(), s.trail[info.pos], int(info.pos))
}

// getConflictAntecedents is getAntecedents for s.conflict.lit.
func (s *Solver) getConflictAntecedents(buf *[1]cnf.Lit) []cnf.Lit {
	if cause := s.conflict.reason; cause.isLinear() {
		return s.explainLinear(cause.linearIndex(), s.conflict.lit, len(s.trail))
	}
	return s.getAntecedents(&varInfo{reason: s.conflict.reason}, buf)
}
