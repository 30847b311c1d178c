package sat

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// ClauseBuffer holds the learnt clauses that a solver imports from and exports to other solvers. The solvers must agree
// on the meaning of a prefix of the variables.
type ClauseBuffer struct {
	Imported, Exported cnf.Clauses
}

// maxImportedLits bounds the memory of ClauseBuffer.Imported while its solver is paused.
const maxImportedLits = 1 << 18

// ImportClauses appends clauses to b.Imported, unless that already has maxImportedLits literals.
func (b *ClauseBuffer) ImportClauses(clauses *cnf.Clauses) {
	if len(b.Imported.Lits()) < maxImportedLits {
		for _, clause := range clauses.All() {
			b.Imported.Add(clause...)
		}
	}
}

// clauseSharing connects a solver to a ClauseBuffer.
type clauseSharing struct {
	buffer         *ClauseBuffer
	sharedVarCount cnf.Var // the variables with a lower index are shared
	exports        bool
}

// SetClauseBuffer makes the solver import the clauses of buffer, which may be nil. If exports is true, the solver also
// exports its short learnt clauses of low glue whose variables all have an index below sharedVarCount.
func (s *Solver) SetClauseBuffer(buffer *ClauseBuffer, sharedVarCount int, exports bool) {
	s.engineSharing = clauseSharing{buffer, cnf.Var(sharedVarCount), exports && buffer != nil}
}

// exportLearnt exports the last learnt clause through sharing, if it meets the conditions of SetClauseBuffer.
func (s *Solver) exportLearnt(sharing *clauseSharing, glue int32) {
	lits := s.analysis.learnt
	if sharing.exports && glue <= s.config.tier2Glue && len(lits) <= params.SATMaxExportSize.Get(s.clock) &&
		slices.Max(lits).Var() < sharing.sharedVarCount {
		sharing.buffer.Exported.Add(lits...)
	}
}

func (c *clauseSharing) hasImports() bool { return c.buffer != nil && c.buffer.Imported.Len() > 0 }

// importClauses moves the clauses of imported into the solver. Long ones become tier-2 learnt clauses, which reduction
// deletes unless they are used.
func (s *Solver) importClauses(imported *cnf.Clauses) {
	s.backtrack(0)
	for _, clause := range imported.All() {
		if s.unsat || slices.ContainsFunc(clause, func(l cnf.Lit) bool { return s.flags[l.Var()]&eliminated != 0 }) {
			continue
		}
		if lits, needed := s.normalizeClause(clause); needed && len(lits) > 2 {
			s.storeClause(lits, learnt.withGlue(s.config.tier2Glue).withUsed(maxUsed))
		} else if needed {
			s.addActiveClause(lits)
		}
	}
	s.ticks += work.Ticks(len(imported.Lits()))
	imported.Reset()
}
