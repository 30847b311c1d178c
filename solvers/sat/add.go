package sat

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/internal/sliceutil"
	"github.com/satchel/satchel/solvers/work"
)

// AddClause implements cnf.Sink. It backtracks only as far as the watch invariant requires.
func (s *Solver) AddClause(lits ...cnf.Lit) {
	if s.proof.log != nil && !slices.ContainsFunc(lits, s.Fixed) {
		s.proof.log.AddClause(lits...)
	}
	s.addUnloggedClause(lits)
}

func (s *Solver) addUnloggedClause(lits []cnf.Lit) {
	for _, l := range lits {
		s.activateVar(l.Var())
	}
	s.addActiveClause(lits)
}

// ReserveClauses allocates capacity for clauses that will be added, which avoids repeated reallocation of the arena.
func (s *Solver) ReserveClauses(clauses *cnf.Clauses) {
	words, pairs := 0, 0
	for _, clause := range clauses.All() {
		if len(clause) > 2 {
			words += headerSize + len(clause)
		} else {
			pairs += 2
		}
	}
	s.arena, s.pendingBinaries = sliceutil.Reserve(s.arena, words+words/2), sliceutil.Reserve(s.pendingBinaries, pairs)
}

// addActiveClause is AddClause for variables that exist and are not eliminated.
func (s *Solver) addActiveClause(lits []cnf.Lit) {
	if s.unsat || s.err != nil {
		return
	}
	s.ticks += work.Ticks(2 + len(lits))
	s.clauseBuf = append(s.clauseBuf[:0], lits...)
	lits, needed := s.normalizeClause(s.clauseBuf)
	switch {
	case !needed:
	case len(lits) < 2:
		s.addUnit(lits)
	case s.level() > 0:
		s.backtrack(s.selectWatches(lits))
		s.attachClause(lits, 0)
	case len(lits) == 2:
		s.addPendingBinary(lits[0], lits[1])
	default:
		s.storeClause(lits, 0)
	}
}

// normalizeClause removes duplicate literals and literals that are false at the root, in place. needed is false if the
// clause is a tautology or is satisfied at the root.
func (s *Solver) normalizeClause(lits []cnf.Lit) (kept []cnf.Lit, needed bool) {
	kept, needed = lits[:0], true
	for _, l := range lits {
		switch value := s.getRootValue(l); {
		case value == isTrue || s.litMarks[l.Not()]:
			needed = false
		case value == unassigned && !s.litMarks[l]:
			s.litMarks[l] = true
			kept = append(kept, l)
		}
	}
	for _, l := range kept {
		s.litMarks[l] = false
	}
	return kept, needed
}

// addUnit adds the empty clause, or a unit clause whose literal is unassigned at the root.
func (s *Solver) addUnit(lits []cnf.Lit) {
	if len(lits) == 0 {
		s.unsat = true
		return
	}
	s.backtrack(0)
	s.assignLit(lits[0], decision)
}

func (s *Solver) addPendingBinary(a, b cnf.Lit) {
	s.pendingBinaries = append(sliceutil.Reserve(s.pendingBinaries, 2), a, b)
}

// selectWatches moves the two best literals to watch to the front of lits: non-false literals first, then false ones by
// descending level. It returns the highest level at which neither is false.
func (s *Solver) selectWatches(lits []cnf.Lit) int32 {
	getFalsifiedLevel := func(l cnf.Lit) int32 {
		if s.vals[l] != isFalse {
			return s.level() + 1
		}
		return s.vars[l.Var()].level
	}
	for i := range 2 {
		for j := i + 1; j < len(lits); j++ {
			if getFalsifiedLevel(lits[j]) > getFalsifiedLevel(lits[i]) {
				lits[i], lits[j] = lits[j], lits[i]
			}
		}
	}
	return getFalsifiedLevel(lits[1]) - 1
}

// attachClause adds a clause, watches its first two literals, and returns it as the reason for lits[0]. All earlier
// clauses must be watched already.
func (s *Solver) attachClause(lits []cnf.Lit, m clauseMeta) reason {
	if len(lits) == 2 {
		s.watchBinary(lits[0], lits[1])
		return newBinaryReason(lits[1])
	}
	c := s.storeClause(lits, m)
	s.watchLong(c)
	s.firstUnwatched = clauseRef(len(s.arena))
	return reason(c)
}

func (s *Solver) watchBinary(a, b cnf.Lit) {
	s.watches.addBinary(a, b)
	s.watches.addBinary(b, a)
	s.binaryCount++
}

func (s *Solver) watchLong(c clauseRef) {
	a, b := s.arena[c+headerSize], s.arena[c+headerSize+1]
	s.watches.addLong(a, b, c)
	s.watches.addLong(b, a, c)
}

// reservedWatchCount is the number of literals of a clause whose watch lists get capacity for it: the two watched
// literals, and the first two candidates to replace them.
const reservedWatchCount = 4

// attachPending watches the clauses that were added at the root. Deferring this allows the watches of a whole formula
// to be counted first, so that no watch list is relocated.
func (s *Solver) attachPending() {
	pendingWords := len(s.pendingBinaries) + len(s.arena) - int(s.firstUnwatched)
	if pendingWords == 0 {
		return
	}
	isUnwatched := s.firstUnwatched == 0 && s.binaryCount == 0
	if isUnwatched || pendingWords > len(s.watches.pool)/2+len(s.vars)/2 {
		plan := s.watches.planCapacities()
		for _, l := range s.pendingBinaries {
			plan.reserveBinary(l)
		}
		for c := range s.iterateClauses(s.firstUnwatched) {
			plan.reserveLong(s.getLits(c)[:min(s.getSize(c), reservedWatchCount)])
		}
		plan.repackLists(0)
	}
	for i := 0; i < len(s.pendingBinaries); i += 2 {
		s.watchBinary(s.pendingBinaries[i], s.pendingBinaries[i+1])
	}
	for c := range s.iterateClauses(s.firstUnwatched) {
		s.watchLong(c)
	}
	s.ticks += work.Ticks(pendingWords / 2)
	s.pendingBinaries, s.firstUnwatched = s.pendingBinaries[:0], clauseRef(len(s.arena))
	if cap(s.pendingBinaries) > 1<<16 {
		s.pendingBinaries = nil
	}
}

// PropagateAtRoot backtracks to the root and runs unit propagation. It returns false if the clauses are known to be
// unsatisfiable. Outside Solve, call it before DecideAndPropagate.
func (s *Solver) PropagateAtRoot() bool {
	s.addDeferredUnits()
	if !s.unsat {
		s.backtrack(0)
		s.attachPending()
		s.unsat = !s.propagate()
	}
	return !s.unsat
}
