package counting

import (
	"math/bits"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/internal/sethash"
	"github.com/satchel/satchel/solvers/work"
)

// binomialFinder recovers the binomial encoding: if each k-subset of n literals is a clause, at most k-1 are false.
type binomialFinder struct {
	clauses   *cnf.Clauses
	slots     []int32 // an open-addressing table of the clauses of at least 3 literals: the index plus 1, or 0
	isCovered []bool  // by clause: whether a recovered constraint implies it
	subset    []cnf.Lit
	matches   []int32 // the clauses that the last hasAllSubsets call found
	clock     *work.Clock
}

// recoverBinomials returns constraints that together imply all clauses of at least 3 literals.
func recoverBinomials(clauses *cnf.Clauses, occurrences *cnf.Occurrences, clock *work.Clock) (constraints []atMost) {
	f := binomialFinder{
		clauses: clauses, slots: make([]int32, 2<<bits.Len(uint(clauses.Len()))), isCovered: make([]bool, clauses.Len()),
		clock: clock,
	}
	for i, clause := range clauses.All() {
		if len(clause) > 2 && clock.AddTicks(4) {
			*f.findSlot(clause) = int32(i) + 1
		}
	}
	for i, clause := range clauses.All() {
		if len(clause) > 2 && !f.isCovered[i] && clock.AddTicks(16) {
			constraints = append(constraints, atMost{cnf.Negate(f.extendClause(clause, occurrences)), len(clause) - 1})
		}
	}
	return constraints
}

// findSlot returns the slot of an ascending clause, or the empty slot for it.
func (f *binomialFinder) findSlot(clause []cnf.Lit) *int32 {
	f.clock.AddTicks(work.Ticks(4 + len(clause)/2))
	for hash := sethash.HashLits(clause); ; hash++ {
		slot := &f.slots[hash&uint64(len(f.slots)-1)]
		if *slot == 0 || slices.Equal(f.clauses.At(int(*slot-1)), clause) {
			return slot
		}
	}
}

// extendClause greedily extends clause to an ascending set whose subsets of size len(clause) are all clauses.
func (f *binomialFinder) extendClause(clause []cnf.Lit, occurrences *cnf.Occurrences) []cnf.Lit {
	rarest := slices.MinFunc(clause, func(a, b cnf.Lit) int { return len(occurrences.Of(a)) - len(occurrences.Of(b)) })
	set := clause
	if len(occurrences.Of(rarest)) < len(clause) { // each literal of a larger set is in at least len(clause) clauses
		return set
	}
	// A literal can extend the set only if replacing omitted by it in clause gives another clause of the formula.
	omitted := clause[0]
	if omitted == rarest {
		omitted = clause[1]
	}
	for _, i := range occurrences.Of(rarest) {
		other := f.clauses.At(int(i))
		if !f.clock.AddTicks(2) || len(other) != len(clause) {
			continue
		}
		l := findReplacement(clause, other, omitted)
		if l == cnf.NoLit || slices.ContainsFunc(set, func(m cnf.Lit) bool { return m.Var() == l.Var() }) {
			continue
		}
		position, _ := slices.BinarySearch(set, l)
		extended := slices.Insert(slices.Clone(set), position, l)
		f.subset, f.matches = f.subset[:0], f.matches[:0]
		if f.hasAllSubsets(extended, position, len(clause)) {
			set = extended
			for _, match := range f.matches {
				f.isCovered[match] = true
			}
		}
	}
	return set
}

// findReplacement returns the literal l such that other is clause with omitted replaced by l, or cnf.NoLit if there is
// none. clause and other must be ascending and of equal length.
func findReplacement(clause, other []cnf.Lit, omitted cnf.Lit) cnf.Lit {
	replacement := cnf.NoLit
	for _, l := range other {
		if len(clause) > 0 && clause[0] == omitted {
			clause = clause[1:]
		}
		switch {
		case len(clause) > 0 && clause[0] == l:
			clause = clause[1:]
		case replacement != cnf.NoLit:
			return cnf.NoLit
		default:
			replacement = l
		}
	}
	return replacement
}

// hasAllSubsets reports whether each extension of f.subset by count literals of rest is a clause. If required is not
// negative, it considers only the extensions that contain rest[required].
func (f *binomialFinder) hasAllSubsets(rest []cnf.Lit, required, count int) bool {
	if count > len(rest) || count == 0 && required >= 0 {
		return true
	}
	if count == 0 {
		slot := *f.findSlot(f.subset)
		f.matches = append(f.matches, slot-1)
		return slot != 0 && !f.clock.Stopped()
	}
	f.subset = append(f.subset, rest[0])
	hasAll := f.hasAllSubsets(rest[1:], required-1, count-1)
	f.subset = f.subset[:len(f.subset)-1]
	return hasAll && (required == 0 || f.hasAllSubsets(rest[1:], required-1, count))
}
