package sat

import (
	"cmp"
	"iter"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/sliceutil"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// This file stores linear constraints. Their variables are never eliminated.

// linearStore holds the linear constraints of a solver.
type linearStore struct {
	constraints []linearConstraint
	// margins has, by constraint, its slack minus its maximum weight. The slack is the bound minus the weight of the
	// true literals in trail[:propagated]. A constraint can propagate only if its margin is negative.
	margins        []int64
	occurrences    [][]linearOccurrence // by literal; may be shorter than Solver.vals
	propagated     int
	backtrackCount int64

	learntTermCount, maxLearntTerms int
	pendingEncodings                []int32 // the constraints that are due for encodePending
}

// linearKind determines when a constraint is deleted.
type linearKind uint8

const (
	irredundantLinear linearKind = iota
	boundLinear                  // the argument of the last ReplaceBound call
	learntLinear
)

// linearConstraint is in the normal form of wcnf.AtMost.Normalize. Its slices are immutable.
type linearConstraint struct {
	wcnf.AtMost
	kind linearKind
	// Lits[:scanned] are assigned, if scannedAt equals linearStore.backtrackCount.
	scanned   int32
	scannedAt int64
	usedAt    int64 // the conflict count at the last use in conflict analysis
	// litsUntilEncoding is the number of explanation literals until the constraint is encoded as clauses.
	litsUntilEncoding int64
}

type linearOccurrence struct {
	weight     int64
	constraint int32
}

// AddAtMost implements Interface. It backtracks to the root.
func (s *Solver) AddAtMost(c wcnf.AtMost) { s.addLinear(c, irredundantLinear) }

// ReplaceBound is AddAtMost for a constraint that implies the one of the previous ReplaceBound call, which the solver
// may then delete.
func (s *Solver) ReplaceBound(c wcnf.AtMost) {
	s.backtrack(0)
	if store := s.linear; store != nil {
		i := slices.IndexFunc(store.constraints, func(c linearConstraint) bool { return c.kind == boundLinear })
		if i >= 0 {
			old := &store.constraints[i]
			old.kind, old.usedAt, store.learntTermCount = learntLinear, -1, store.learntTermCount+len(old.Lits)
		}
		if store.isReductionDue() {
			s.reduceLinear()
		}
	}
	s.addLinear(c, boundLinear)
}

func (s *Solver) addLinear(c wcnf.AtMost, kind linearKind) {
	s.backtrack(0)
	for _, l := range c.Lits {
		s.activateVar(l.Var())
	}
	if normal, isNeeded := s.normalizeLinear(&c); isNeeded {
		s.attachLinear(linearConstraint{AtMost: normal, kind: kind, litsUntilEncoding: s.computeEncodingThreshold(&normal)})
	}
}

// normalizeLinear simplifies c by the root assignment, and adds the clauses that its normalization yields.
func (s *Solver) normalizeLinear(c *wcnf.AtMost) (normal wcnf.AtMost, isNeeded bool) {
	s.ticks += work.Ticks(20 + 10*len(c.Lits))
	if slices.ContainsFunc(c.Lits, func(l cnf.Lit) bool { return s.getRootValue(l) != unassigned }) {
		c = new(c.Substitute(s.substituteFixed))
	}
	return c.Normalize(func(lits ...cnf.Lit) { s.addActiveClause(lits) })
}

// substituteFixed is the mapping for wcnf.AtMost.Substitute that removes the literals that are assigned at the root.
func (s *Solver) substituteFixed(l cnf.Lit) (mapped cnf.Lit, isTrue bool) {
	if value := s.getRootValue(l); value != unassigned {
		return cnf.NoLit, value > 0
	}
	return l, false
}

// attachLinear stores c without propagating it, and returns its index.
func (s *Solver) attachLinear(c linearConstraint) int32 {
	if s.linear == nil {
		s.linear = &linearStore{propagated: len(s.trail), maxLearntTerms: params.SATLinearLearntTerms.Get(s.clock)}
	}
	store := s.linear
	index, margin := int32(len(store.constraints)), c.Bound-c.Weights[0]
	store.occurrences = sliceutil.Extend(store.occurrences, len(s.vals))
	for i, l := range c.Lits {
		s.flags[l.Var()] |= inLinear
		store.occurrences[l] = append(store.occurrences[l], linearOccurrence{c.Weights[i], index})
		if s.isTrueBefore(l, store.propagated) {
			margin -= c.Weights[i]
		}
	}
	c.scanned = 0
	store.constraints, store.margins = append(store.constraints, c), append(store.margins, margin)
	if c.kind == learntLinear {
		store.learntTermCount += len(c.Lits)
	}
	s.ticks += work.Ticks(2 * len(c.Lits))
	return index
}

// isTrueBefore reports whether l is in trail[:end].
func (s *Solver) isTrueBefore(l cnf.Lit, end int) bool {
	return s.vals[l] == isTrue && int(s.vars[l.Var()].pos) < end
}

// AtMosts yields the constraints that were added with AddAtMost, without the fixed variables. Together with Clauses,
// they are equivalent to the input. They are not in normal form.
func (s *Solver) AtMosts() iter.Seq[wcnf.AtMost] {
	return func(yield func(wcnf.AtMost) bool) {
		for i := 0; s.linear != nil && i < len(s.linear.constraints); i++ {
			if c := &s.linear.constraints[i]; c.kind == irredundantLinear && !yield(c.Substitute(s.substituteFixed)) {
				return
			}
		}
	}
}

func (store *linearStore) isReductionDue() bool { return store.learntTermCount > store.maxLearntTerms }

// reduceLinear backtracks to the root, and deletes the least recently used learnt constraints, with half of the terms.
func (s *Solver) reduceLinear() {
	s.encodePending() // the indices change
	store := s.linear
	old, remainingTerms := store.constraints, store.maxLearntTerms/2
	slices.SortStableFunc(old, func(a, b linearConstraint) int {
		if a.kind == learntLinear && b.kind == learntLinear {
			return cmp.Compare(b.usedAt, a.usedAt)
		}
		return cmp.Compare(a.kind, b.kind)
	})
	store.constraints, store.margins, store.learntTermCount = old[:0], store.margins[:0], 0
	for l := range store.occurrences {
		store.occurrences[l] = store.occurrences[l][:0]
	}
	for _, c := range old {
		if c.kind == learntLinear {
			remainingTerms -= len(c.Lits)
		}
		if c.kind != learntLinear || remainingTerms >= 0 && c.usedAt >= 0 {
			s.attachLinear(c)
		}
	}
	clear(old[len(store.constraints):])
	store.maxLearntTerms += params.SATLinearLearntGrowth.Get(s.clock)
	s.ticks += work.Ticks(len(store.occurrences)/4 + 10*len(old))
}

// clone returns a copy that shares only the immutable slices, or nil if store is nil.
func (store *linearStore) clone() *linearStore {
	if store == nil {
		return nil
	}
	other := *store
	other.constraints, other.margins = slices.Clone(store.constraints), slices.Clone(store.margins)
	other.occurrences, other.pendingEncodings = slices.Clone(store.occurrences), slices.Clone(store.pendingEncodings)
	for l, occurrences := range other.occurrences {
		other.occurrences[l] = slices.Clone(occurrences)
	}
	return &other
}
