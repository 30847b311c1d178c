package sat

import (
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// Propagator is an external propagator: it enforces a constraint that is not encoded as clauses. The variables of the
// constraint must be frozen. The constraint may be tightened, but never relaxed.
type Propagator interface {
	// Propagate is called before each decision and before a model is accepted. The first kept literals of the trail are
	// unchanged since the previous call. It may look ahead with DecideAndPropagate, and must then call Backtrack before
	// it returns.
	//
	// It returns true literals as reason, and the unassigned literals that they imply. If conflict is true, the
	// literals of reason together violate the constraint.
	Propagate(kept int) (reason, implied []cnf.Lit, conflict bool)
}

// ForkablePropagator is the Propagator of a solver that has a WorkerPool.
type ForkablePropagator interface {
	Propagator
	// Fork returns a propagator of the same constraint for worker, a clone of the solver. The two run concurrently.
	Fork(worker *Solver, seed uint64) Propagator
}

// SetPropagator sets the propagator of all later Solve calls.
func (s *Solver) SetPropagator(p Propagator) { s.propagator, s.unchangedTrailLen = p, 0 }

// AddTicks adds a propagator's ticks to those of the search.
func (s *Solver) AddTicks(ticks work.Ticks) { s.ticks += ticks }

// TuneForLookahead selects the sat.lookahead_* parameters. Lookahead multiplies the propagations per conflict, so each
// learnt clause and each conflict takes more ticks.
func (s *Solver) TuneForLookahead() {
	s.config.reduceInterval = min(s.config.reduceInterval, params.SATLookaheadReduceInterval.Get(s.clock))
	s.config.lubyUnit = params.SATLookaheadLubyUnit.Get(s.clock)
	s.config.tier1MaxAge = params.SATLookaheadTier1MaxAge.Get(s.clock)
	s.config.stableTickRatio = params.SATLookaheadStableTickRatio.Get(s.clock)
}

// runExternalPropagator calls the propagator and applies its result. changed reports whether the solver's state
// changed. ok is false if the clauses or the assumptions are refuted.
func (s *Solver) runExternalPropagator() (changed, ok bool) {
	reasonLits, implied, failed := s.propagator.Propagate(s.unchangedTrailLen)
	s.unchangedTrailLen = len(s.trail)
	if !failed && len(implied) == 0 {
		return false, true
	}
	// The explanation is stored as an unwatched clause with a placeholder as its first literal, so that conflict
	// analysis needs no special case. The next garbage collection removes it.
	clause := append(s.clauseBuf[:0], cnf.NoLit)
	var maxLevel int32
	for _, l := range reasonLits {
		if level := s.vars[l.Var()].level; level > 0 {
			clause, maxLevel = append(clause, l.Not()), max(maxLevel, level)
		}
	}
	s.clauseBuf = clause
	s.ticks += work.Ticks(len(reasonLits))
	if maxLevel == 0 {
		s.unsat = failed
		for i := range implied {
			s.addUnit(implied[i : i+1])
		}
		return true, !failed
	}
	clause[0] = clause[1]
	cause := reason(s.storeClause(clause, garbage))
	s.firstUnwatched = clauseRef(len(s.arena))
	s.schedule.explanationLitCount += len(clause)
	if s.schedule.explanationLitCount > params.SATMaxExplanationLits.Get(s.clock) {
		s.schedule.mustCollect = true
	}
	if failed {
		s.backtrack(maxLevel)
		s.conflict = conflict{clause[0], cause}
		return true, s.resolveConflict()
	}
	for _, l := range implied {
		s.assignLit(l, cause)
	}
	return true, true
}

// releaseExplanations backtracks to the root, so that no explanation is a reason and all can be collected.
func (s *Solver) releaseExplanations() {
	s.backtrack(0)
	s.schedule.explanationLitCount, s.schedule.mustCollect = 0, false
}

// Separator is called before each decision. It may return a constraint over distinct frozen variables that the solver's
// constraints imply. The solver learns it if it propagates or is violated, and may modify its slices.
type Separator func() (c wcnf.AtMost, exists bool)

// SetSeparator sets the separator of all later Solve calls. The solver must not have a WorkerPool.
func (s *Solver) SetSeparator(separator Separator) { s.separator = separator }

// runSeparator calls the separator, and reports whether the solver's state changed.
func (s *Solver) runSeparator() bool {
	c, exists := s.separator()
	return exists && s.learnLinear(c)
}
