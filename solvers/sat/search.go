package sat

import (
	"math"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/work"
)

// Solve implements Interface.
func (s *Solver) Solve(assumptions []cnf.Lit, limit Limit) Status {
	s.core = s.core[:0]
	if s.clock.Stopped() && !s.unsat {
		return Unknown
	}
	s.assumptions = assumptions
	s.addDeferredUnits()
	s.keepSharedAssumptions()
	s.resetMode()

	before := s.stats
	search := s.runSearch
	if s.workerPool != nil {
		search = s.searchWithWorkers
	}
	status := search(Limit{
		Conflicts: addLimit(before.Conflicts, limit.Conflicts),
		Decisions: addLimit(before.Decisions, limit.Decisions),
		Ticks:     addLimit(s.ticks, limit.Ticks),
	})
	s.clock.AddCount("SAT calls", 1)
	s.clock.AddCount("conflicts", s.stats.Conflicts-before.Conflicts)
	s.clock.AddCount("learnt cuts", s.stats.Cuts-before.Cuts)
	s.clock.AddCount("decisions", s.stats.Decisions-before.Decisions)
	s.clock.AddCount("propagations", s.stats.Propagations-before.Propagations)
	if status == Unsat && len(s.core) > 0 {
		s.keepCore()
	}
	s.assumptions = nil
	s.modelStale = status == Sat
	s.FlushTicks()
	return status
}

// addLimit returns the counter value at which a relative limit is reached. A limit of 0 or less is never reached.
func addLimit[Count ~int64](now, limit Count) Count {
	if limit <= 0 {
		return math.MaxInt64
	}
	return now + min(limit, math.MaxInt64/2)
}

// keepSharedAssumptions backtracks to the longest common prefix of the current and the previous call's assumptions
// (Hickey and Bacchus, SAT 2019).
func (s *Solver) keepSharedAssumptions() {
	shared, n := 0, min(len(s.assumed), len(s.assumptions))
	const block = 16
	for shared+block <= n && [block]cnf.Lit(s.assumed[shared:]) == [block]cnf.Lit(s.assumptions[shared:]) {
		shared += block
	}
	for shared < n && s.assumed[shared] == s.assumptions[shared] {
		shared++
	}
	s.ticks += work.Ticks(8 + shared/32)
	s.backtrack(int32(shared))
}

// runSearch is the CDCL loop. The fields of end are absolute counter values.
func (s *Solver) runSearch(end Limit) Status {
	for !s.unsat {
		if s.level() == 0 {
			s.attachPending()
		}
		if s.hasPendingConflict || !s.propagate() {
			if !s.resolveConflict() {
				return Unsat
			}
			continue
		}
		switch {
		case s.shouldStop(end):
			return Unknown
		case s.level() == 0 && s.isCollectionDue():
			s.collectGarbage(nil)
		case int(s.level()) < len(s.assumptions):
			if !s.assumeNext() {
				return Unsat
			}
		case s.restarts.conflicts > 0 && s.runScheduledStep():
		case s.level() == int32(len(s.assumed)) && s.isInprocessingDue():
			s.runInprocessing()
		default:
			if s.propagator != nil {
				if changed, ok := s.runExternalPropagator(); !ok {
					return Unsat
				} else if changed {
					continue
				}
			}
			if s.separator != nil && s.runSeparator() {
				continue
			}
			v := s.pickVar()
			if v == noVar {
				return Sat
			}
			s.stats.Decisions++
			s.conflictsSinceDecision = 0
			s.decideLit(s.pickPhase(v))
		}
	}
	return Unsat
}

// shouldStop flushes the ticks, and reports whether the clock has stopped or a counter has reached its value in end.
func (s *Solver) shouldStop(end Limit) bool {
	return !s.FlushTicks() || s.ticks >= end.Ticks ||
		s.stats.Conflicts >= end.Conflicts || s.stats.Decisions >= end.Decisions
}

// runScheduledStep runs the first scheduled step that is due, and reports whether there was one.
func (s *Solver) runScheduledStep() bool {
	switch sch := &s.schedule; {
	case s.engineSharing.hasImports():
		s.importClauses(&s.engineSharing.buffer.Imported)
	case s.workerSharing.hasImports():
		s.importClauses(&s.workerSharing.buffer.Imported)
	case s.stats.Conflicts >= sch.nextReduce:
		s.reduceLearnts()
	case s.linear != nil && s.linear.isReductionDue():
		s.reduceLinear()
	case s.linear != nil && len(s.linear.pendingEncodings) > 0:
		s.encodePending()
	case sch.mustCollect:
		s.releaseExplanations()
		s.compactArena(sch.firstLearnt)
	case s.stats.Conflicts >= sch.nextInprocess && s.isInprocessingDue():
		s.runInprocessing()
	case s.isModeSwitchDue():
		s.switchMode()
	case s.stable && s.stats.Conflicts >= sch.nextRephase:
		s.resetPhases()
	case s.isRestartDue():
		s.restartSearch()
	default:
		return false
	}
	return true
}

// assumeNext opens a decision level for the next assumption. If the assumption is falsified, it sets s.core and
// returns false.
func (s *Solver) assumeNext() bool {
	l := s.assumptions[s.level()]
	if v := l.Var(); int(v) >= len(s.vars) || s.flags[v]&eliminated != 0 {
		s.activateVar(v) // restoring clauses may backtrack, so the caller must repeat its checks
		return true
	}
	switch s.vals[l] {
	case isFalse:
		s.core = s.traceToDecisions(append(s.core, l), l, nil)
		return false
	case isTrue:
		s.openLevel()
	case unassigned:
		s.decideLit(l)
	}
	s.ticks += 2
	s.assumed = append(s.assumed, l)
	return true
}

// resolveConflict learns a clause from s.conflict and backjumps. If the conflict refutes the assumptions, it sets
// s.core and returns false.
func (s *Solver) resolveConflict() bool {
	s.stats.Conflicts++
	s.conflictsSinceDecision++
	s.hasPendingConflict = false
	current, assumed := s.level(), int32(len(s.assumed))
	if current == 0 {
		s.unsat = true
		return false
	}
	if s.usesTargetPhases() {
		conflictFree := s.trail[:s.levelStarts[current]]
		s.phases.target.update(conflictFree)
		if s.stable {
			s.phases.best.update(conflictFree)
		}
	}
	if s.learnsCuts && s.linear != nil && s.resolveConflictByCut() {
		return true
	}
	jump, glue := s.analyzeConflict()
	s.updateRestartState(glue)
	s.exportLearnt(&s.engineSharing, glue)
	s.exportLearnt(&s.workerSharing, glue)
	if current <= assumed && current-jump > s.config.maxAssumptionJump && len(s.analysis.learnt) > 1 {
		// Deciding the skipped assumptions again would take more ticks than the learnt clause saves.
		s.core = s.traceConflict(s.core)
		s.backtrack(current - 1)
		return false
	}
	s.learnClause(s.limitBackjump(jump), glue)
	return true
}
