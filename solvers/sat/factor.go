package sat

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/internal/sliceutil"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// factorizer runs bounded variable addition (Manthey, Heule and Biere, HVC 2012). If every clause f ∨ Q exists, for m
// factors f and n quotients Q, it replaces those m·n clauses by the m+n clauses f ∨ x and Q ∨ ¬x, for a new variable x.
type factorizer struct {
	*occurrenceIndex
	maxClauseSize, minSaving int

	candidates []match // the matches of the quotients that all selected factors have, grouped by quotient
	factors    []cnf.Lit
	counts     []int32 // indexed by literal; all 0 between uses
	clause     []cnf.Lit
}

// match is a clause that equals the clause quotient, with factor instead of the pivot literal.
type match struct {
	quotient, clause clauseRef
	factor           cnf.Lit
}

// AllowNewVars lets inprocessing add variables. The caller must then get each further variable from NewVar.
func (s *Solver) AllowNewVars() { s.allowsNewVars = true }

// factorClauses tries the literals as pivots, by descending occurrence count. It reports whether it added a variable.
func (s *Solver) factorClauses(budget work.Ticks) bool {
	f := factorizer{
		occurrenceIndex: s.newOccurrenceIndex(budget), maxClauseSize: params.SATFactorMaxSize.Get(s.clock),
		minSaving: params.SATFactorMinSaving.Get(s.clock) + s.schedule.growthBound,
	}
	var pivots []cnf.Lit
	for l := range cnf.Lit(len(s.vals)) {
		if f.countOccurrences(l) > 2 && s.isActive(l.Var()) {
			pivots = append(pivots, l)
		}
	}
	sliceutil.SortByWeightDescending(pivots, func(l cnf.Lit) uint64 { return uint64(f.countOccurrences(l)) })
	oldVarCount := len(s.vars)
	for i := 0; i < len(pivots) && !f.isExhausted(); i++ {
		for !f.isExhausted() && f.factorPivot(pivots[i]) {
			added := cnf.Var(len(s.vars) - 1)
			pivots = append(pivots, added.Pos(), added.Neg())
		}
	}
	f.restoreWatches()
	s.clock.AddCount("added variables", int64(len(s.vars)-oldVarCount))
	return len(s.vars) > oldVarCount
}

// factorPivot greedily selects factors, starting with pivot. It replaces their clauses if that saves enough of them.
func (f *factorizer) factorPivot(pivot cnf.Lit) bool {
	f.counts = sliceutil.Extend(f.counts, len(f.vals))
	f.candidates = f.candidates[:0]
	for _, o := range f.getOccurrences(pivot) {
		if *f.getMeta(o.clause)&garbage == 0 && f.getSize(o.clause) <= f.maxClauseSize && f.ticks < f.tickLimit {
			f.appendMatches(o.clause, pivot)
		}
	}
	f.factors = append(f.factors[:0], pivot)
	saving := -1
	for {
		factor, quotientCount := f.findBestFactor()
		nextSaving := len(f.factors)*(quotientCount-1) - 1
		if nextSaving <= saving {
			break
		}
		saving, f.factors = nextSaving, append(f.factors, factor)
		f.keepQuotientsOf(factor)
	}
	if saving < f.minSaving {
		return false
	}
	f.replaceClauses(pivot)
	return true
}

// appendMatches appends one match of c for each factor.
func (f *factorizer) appendMatches(c clauseRef, pivot cnf.Lit) {
	lits, rarest, start := f.getLits(c), cnf.NoLit, len(f.candidates)
	for _, l := range lits {
		if l != pivot && (rarest == cnf.NoLit || f.countOccurrences(l) < f.countOccurrences(rarest)) {
			rarest = l
		}
		f.litMarks[l] = l != pivot
	}
	f.ticks += work.Ticks(4 + 2*f.countOccurrences(rarest))
	for _, o := range f.getOccurrences(rarest) {
		if *f.getMeta(o.clause)&garbage != 0 || f.getSize(o.clause) != len(lits) {
			continue
		}
		factor, unmarkedCount := cnf.NoLit, 0
		for _, l := range f.getLits(o.clause) {
			if !f.litMarks[l] {
				factor, unmarkedCount = l, unmarkedCount+1
			}
		}
		if unmarkedCount == 1 && factor.Var() != pivot.Var() && f.counts[factor] == 0 {
			f.counts[factor], f.candidates = 1, append(f.candidates, match{c, o.clause, factor})
		}
	}
	f.markLits(lits, false)
	for _, m := range f.candidates[start:] {
		f.counts[m.factor] = 0
	}
}

// findBestFactor returns the unselected factor that most candidates have, and their number.
func (f *factorizer) findBestFactor() (best cnf.Lit, count int) {
	for _, l := range f.factors {
		f.counts[l] = -int32(len(f.candidates))
	}
	for _, m := range f.candidates {
		f.counts[m.factor]++
		if int(f.counts[m.factor]) > count {
			best, count = m.factor, int(f.counts[m.factor])
		}
	}
	for _, m := range f.candidates {
		f.counts[m.factor] = 0
	}
	for _, l := range f.factors {
		f.counts[l] = 0
	}
	f.ticks += work.Ticks(1 + len(f.candidates))
	return best, count
}

// keepQuotientsOf removes the candidates whose quotient has no match with factor.
func (f *factorizer) keepQuotientsOf(factor cnf.Lit) {
	all := f.candidates
	f.candidates = all[:0]
	for start, end := 0, 0; start < len(all); start = end {
		hasFactor := false
		for ; end < len(all) && all[end].quotient == all[start].quotient; end++ {
			hasFactor = hasFactor || all[end].factor == factor
		}
		if hasFactor {
			f.candidates = append(f.candidates, all[start:end]...)
		}
	}
}

// replaceClauses replaces the product of the selected factors and the candidates' quotients.
func (f *factorizer) replaceClauses(pivot cnf.Lit) {
	added := f.NewVar().Pos()
	f.proof.log.DefineDisjunction(added, cnf.Negate(f.factors))
	for _, l := range f.factors {
		f.proof.log.AddClause(l, added)
		f.addOccurrences(f.storeClause([]cnf.Lit{l, added}, 0))
	}
	for _, m := range f.candidates {
		if m.factor == f.factors[1] {
			f.clause = append(f.clause[:0], f.getLits(m.quotient)...)
			f.clause[slices.Index(f.clause, pivot)] = added.Not()
			f.logDerived(f.clause, 0)
			f.removeClause(m.quotient)
			f.addOccurrences(f.storeClause(f.clause, 0))
		}
		if slices.Contains(f.factors, m.factor) {
			f.removeClause(m.clause)
		}
	}
	f.ticks += work.Ticks(len(f.candidates) * (2 + len(f.factors)/8))
}
