package sat

// limitBackjump returns the level to backtrack to after a conflict whose learnt clause has the assertion level jump.
//
// If the backjump would unassign more than config.maxJump decision levels, it unassigns only the conflict level
// (chronological backtracking: Nadel and Ryvchin, SAT 2018). It also keeps the assumptions if it would unassign more
// than config.maxAssumptionJump of them.
//
// Unlike in the paper, the trail stays sorted by level: the UIP is assigned above its assertion level. After the UIP is
// unassigned, the clause may miss a propagation, but never a conflict.
//
// Consecutive conflicts without a decision suggest a cause on a low level, and chronological backtracking needs one
// conflict per level to reach it. The solver therefore backjumps after config.maxChronoConflicts such conflicts.
func (s *Solver) limitBackjump(jump int32) int32 {
	previous, assumed := s.level()-1, int32(len(s.assumed))
	if previous-max(jump, assumed) > s.config.maxJump && s.conflictsSinceDecision <= s.config.maxChronoConflicts {
		s.stats.Chronological++
		return previous
	}
	if assumed-jump > s.config.maxAssumptionJump && len(s.analysis.learnt) > 1 {
		return assumed
	}
	return jump
}

// learnUnit backtracks to level, and assigns the literal of the learnt unit clause. Above the root, its reason is the
// decision of that level, and the clause is added by the next addDeferredUnits call.
func (s *Solver) learnUnit(level int32) {
	l := s.analysis.learnt[0]
	s.backtrack(level)
	if level == 0 {
		s.assignLit(l, decision)
		return
	}
	s.deferredUnits = append(s.deferredUnits, l)
	s.assignLit(l, newBinaryReason(s.trail[s.levelStarts[level]].Not()))
}

// addDeferredUnits backtracks to the root and adds the unit clauses that learnUnit has deferred, if there are any.
func (s *Solver) addDeferredUnits() {
	for i := range s.deferredUnits {
		s.addActiveClause(s.deferredUnits[i : i+1])
	}
	s.deferredUnits = s.deferredUnits[:0]
}
