package sat

import (
	"iter"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/params"
)

// isCollectionDue reports whether enough new root literals and search ticks justify a collectGarbage call.
func (s *Solver) isCollectionDue() bool {
	return len(s.trail)-s.schedule.collectedUnits > len(s.vars)/params.SATCollectVarsPerUnit.Get(s.clock) &&
		s.searchTicks()-s.schedule.collectedAt >
			s.config.inprocessSpacing*s.formulaSize()/params.SATCollectSpacingDivisor.Get(s.clock)
}

// collectGarbage rebuilds the clause database at the root. It removes garbage clauses, satisfied clauses, false
// literals and clauses with eliminated variables. If replace is not nil, each literal l becomes replace[l].
func (s *Solver) collectGarbage(replace []cnf.Lit) {
	s.detachAll()
	s.ticks += 2 * s.formulaSize()
	s.propagated = len(s.trail) // the root literals are removed from all clauses below
	s.schedule.collectedUnits, s.schedule.collectedAt = len(s.trail), s.searchTicks()

	// rewriteClause returns the simplified clause, or nil if it is removed or has fewer than 3 literals.
	var original []cnf.Lit
	rewriteClause := func(lits []cnf.Lit, m clauseMeta) []cnf.Lit {
		if s.proof.log != nil {
			original = append(original[:0], lits...)
		}
		changed, isReplaced, hasEliminated := false, false, false
		for i, l := range lits {
			if replace != nil && replace[l] != l {
				lits[i], changed, isReplaced = replace[l], true, true
			}
			changed = changed || s.vals[l] != unassigned
			hasEliminated = hasEliminated || s.flags[lits[i].Var()]&eliminated != 0
		}
		needed := !hasEliminated
		if changed && needed {
			if m&learnt == 0 {
				s.touchVars(lits...)
			}
			lits, needed = s.normalizeClause(lits)
		}
		if needed && (isReplaced || changed && m&learnt != 0) {
			s.logDerived(lits, m)
		}
		if changed || !needed {
			s.logRemoval(original, m)
		}
		switch {
		case !needed:
		case len(lits) < 2:
			s.addUnit(lits)
		case len(lits) == 2:
			s.addPendingBinary(lits[0], lits[1])
		default:
			return lits
		}
		return nil
	}
	pairs := s.pendingBinaries
	s.pendingBinaries = pairs[:0] // rewritten in place
	for i := 0; i < len(pairs); i += 2 {
		rewriteClause(pairs[i:i+2], 0)
	}
	var end clauseRef
	for c := range s.iterateClauses(0) {
		if lits := rewriteClause(s.getLits(c), *s.getMeta(c)); lits != nil {
			if len(lits) < s.getSize(c) {
				s.truncateClause(c, len(lits))
			}
			s.getHeader(c).searchOffset = 0
			end = s.moveClause(c, end)
		}
	}
	s.arena = s.arena[:end]
	s.findFirstLearnt(0)
	s.attachPending()
	s.binaryCount = s.watches.deduplicateBinaries(s.litMarks)
}

// detachAll removes all watches, and moves the binary clauses to s.pendingBinaries.
func (s *Solver) detachAll() {
	for a, b := range s.binaryClauses() {
		s.addPendingBinary(a, b)
	}
	s.watches.clearLists()
	s.firstUnwatched, s.binaryCount, s.analysis.recentCount = 0, 0, 0
}

// binaryClauses yields each watched binary clause once.
func (s *Solver) binaryClauses() iter.Seq2[cnf.Lit, cnf.Lit] {
	return func(yield func(a, b cnf.Lit) bool) {
		for a := range cnf.Lit(len(s.vals)) {
			for _, b := range s.watches.getBinaries(a) {
				if a < b && !yield(a, b) {
					return
				}
			}
		}
	}
}

// residualClauses yields the unassigned literals of each unsatisfied binary or irredundant clause, in a reused slice.
func (s *Solver) residualClauses() iter.Seq[[]cnf.Lit] {
	return func(yield func([]cnf.Lit) bool) {
		var residual []cnf.Lit
		yieldResidual := func(lits ...cnf.Lit) bool {
			residual = residual[:0]
			for _, l := range lits {
				if s.vals[l] == isTrue {
					return true
				}
				if s.vals[l] == unassigned {
					residual = append(residual, l)
				}
			}
			return yield(residual)
		}
		for a, b := range s.binaryClauses() {
			if !yieldResidual(a, b) {
				return
			}
		}
		for pair := range slices.Chunk(s.pendingBinaries, 2) {
			if !yieldResidual(pair...) {
				return
			}
		}
		for c := range s.iterateClauses(0) {
			if *s.getMeta(c)&learnt == 0 && !yieldResidual(s.getLits(c)...) {
				return
			}
		}
	}
}
