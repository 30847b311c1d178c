package sat

import (
	"iter"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/internal/sliceutil"
	"github.com/satchel/satchel/solvers/work"
)

// The methods in this file run single inprocessing techniques, so that the solver can serve as a preprocessor. They
// never eliminate a frozen variable.

func (s *Solver) runAtRoot(step func()) {
	if s.PropagateAtRoot() && s.FlushTicks() {
		step()
		s.PropagateAtRoot()
		s.FlushTicks()
	}
}

// FindUnits runs unit propagation, and failed literal probing for at most budget ticks.
func (s *Solver) FindUnits(budget work.Ticks) { s.runAtRoot(func() { s.probeRoots(budget) }) }

// Substitute substitutes equivalent literals. It returns each literal's representative, or nil if none was replaced.
func (s *Solver) Substitute() (replace []cnf.Lit) {
	s.runAtRoot(func() { replace = s.substituteEquivalences() })
	return replace
}

// Subsume runs subsumption and self-subsuming resolution for at most budget ticks.
func (s *Solver) Subsume(budget work.Ticks) {
	s.runAtRoot(func() {
		oi := s.newOccurrenceIndex(budget)
		oi.subsumeAll(oi.tickLimit)
		oi.restoreWatches()
	})
}

// Eliminate runs bounded variable elimination for at most budget ticks. It does not increase the clause count.
func (s *Solver) Eliminate(budget work.Ticks) {
	s.schedule.growthBound = 0
	s.runAtRoot(func() { s.eliminateVars(budget) })
}

// Clauses yields the current clauses, without fixed variables, eliminated variables and long learnt clauses. The
// yielded slice is reused.
func (s *Solver) Clauses() iter.Seq[[]cnf.Lit] {
	if !s.PropagateAtRoot() {
		return func(yield func([]cnf.Lit) bool) { yield(nil) }
	}
	return s.residualClauses()
}

// DetachClauses is Clauses, but first releases the memory of the watch lists. The next propagation rebuilds them.
func (s *Solver) DetachClauses() iter.Seq[[]cnf.Lit] {
	clauses := s.Clauses()
	s.detachAll()
	sliceutil.ReleaseUnused(s.watches.pool[:0])
	return clauses
}

// Reconstruction returns a function that extends a model of Clauses, which must have NumVars values, to a model of the
// original clauses. The function does not reference the solver, which must not be modified afterwards.
func (s *Solver) Reconstruction() func(cnf.Model) {
	s.backtrack(0)
	fixed, extension := s.trail, s.extension
	return func(m cnf.Model) {
		for _, l := range fixed {
			m[l.Var()] = l.IsPos()
		}
		extension.extendModel(m)
	}
}
