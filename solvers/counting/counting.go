// Package counting refutes formulas by counting arguments, which need exponentially long resolution proofs. It recovers
// cardinality constraints from clauses (Biere, Le Berre, Lonca and Manthey, SAT 2014), and applies a flow argument, as
// for pigeonhole and mutilated chessboard formulas, and modular arguments, as for matchings on an odd vertex count.
//
// Refute is a fast preprocessing step for encodings that are visible in the clauses. NewEngine recovers other encodings
// by unit propagation during the search, and also applies branch and cut to them.
package counting

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/solvers/internal/sethash"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/parity"
	"github.com/satchel/satchel/solvers/work"
)

// atMost is the constraint that at most bound literals of lits are true.
type atMost struct {
	lits  []cnf.Lit // ascending, of distinct variables
	bound int
}

// ResemblesCardinalityEncoding reports whether most literals are in binary clauses, as for at-most-one constraints, or
// the longer clauses have literals of one sign, as in binomial encodings.
func ResemblesCardinalityEncoding(clauses *cnf.Clauses, clock *work.Clock) bool {
	var longCount, uniformCount float64 // of literals
	for _, clause := range clauses.All() {
		if len(clause) > 2 {
			longCount += float64(len(clause))
			if !slices.ContainsFunc(clause, func(l cnf.Lit) bool { return l.IsPos() != clause[0].IsPos() }) {
				uniformCount += float64(len(clause))
			}
		}
	}
	clock.AddTicks(work.Ticks(len(clauses.Lits()) / 4))
	return longCount <= params.CountingMaxLongFraction.Get(clock)*float64(len(clauses.Lits())) ||
		uniformCount >= params.CountingMinUniformFraction.Get(clock)*longCount
}

// Refute reports whether it has proved the hard constraints of f unsatisfiable. They must be normalised, as by
// cnf.Normalize and wcnf.AtMost.Normalize. xors are further constraints, which the clauses imply.
func Refute(f *wcnf.Formula, xors []parity.XOR, clock *work.Clock) bool {
	clauses, numVars := &f.Hard, f.NumVars
	occurrences := clauses.Occurrences(numVars)
	if !clock.AddTicks(work.Ticks(2 * len(clauses.Lits()))) {
		return false
	}
	longConstraints := recoverBinomials(clauses, &occurrences, clock)
	implications := listImplications(clauses, numVars, clock)
	// The auxiliary variables of the at-most-one encodings are unknown. Each attempt assumes that one class of clauses
	// has no auxiliary variables, and treats the variables of that class as primary.
	var previous []bool
	for _, isPrimaryClause := range []func([]cnf.Lit) bool{
		func(clause []cnf.Lit) bool { return len(clause) > 2 },
		func(clause []cnf.Lit) bool { return !slices.ContainsFunc(clause, isNegative) },
		func([]cnf.Lit) bool { return true },
	} {
		isPrimary := markVars(clauses, numVars, isPrimaryClause)
		if !clock.AddTicks(work.Ticks(len(clauses.Lits())/2)) || slices.Equal(isPrimary, previous) {
			continue
		}
		previous = isPrimary
		constraints := slices.DeleteFunc(slices.Clone(longConstraints), func(c atMost) bool {
			return slices.ContainsFunc(c.lits, func(l cnf.Lit) bool { return !isPrimary[l.Var()] })
		})
		constraints = append(constraints, recoverAtMostOnes(clauses, implications, isPrimary, clock)...)
		constraints = appendCardinalities(constraints, f.AtMosts)
		constraints, equalities := findEqualities(constraints, clock)
		if clock.Stopped() {
			return false
		}
		if refuteByDivisibility(equalities, numVars, clock) || refuteByFlow(constraints, numVars, clock) ||
			refuteByParity(equalities, xors, numVars, clock) {
			return true
		}
	}
	return false
}

// appendCardinalities appends those of stated whose weights are all 1.
func appendCardinalities(constraints []atMost, stated []wcnf.AtMost) []atMost {
	for _, c := range stated {
		if c.Weights[0] == 1 {
			constraints = append(constraints, atMost{c.Lits, int(c.Bound)})
		}
	}
	return constraints
}

func isNegative(l cnf.Lit) bool { return !l.IsPos() }

// markVars returns for each variable whether it is in a clause that satisfies isSelected.
func markVars(clauses *cnf.Clauses, numVars int, isSelected func([]cnf.Lit) bool) []bool {
	isMarked := make([]bool, numVars)
	for _, clause := range clauses.All() {
		if isSelected(clause) {
			for _, l := range clause {
				isMarked[l.Var()] = true
			}
		}
	}
	return isMarked
}

// findEqualities returns in distinct the tightest constraint on each set of literals. equalities is the subset whose
// bound is also a lower bound, by a constraint on the negated literals. It overwrites constraints.
func findEqualities(constraints []atMost, clock *work.Clock) (distinct, equalities []atMost) {
	indexByHash := make(map[uint64]int, len(constraints))
	distinct = constraints[:0]
	for _, c := range constraints {
		hash := sethash.HashLits(c.lits)
		if i, exists := indexByHash[hash]; !exists {
			indexByHash[hash], distinct = len(distinct), append(distinct, c)
		} else if c.bound < distinct[i].bound {
			distinct[i] = c
		}
		if !clock.AddTicks(work.Ticks(24 + 2*len(c.lits))) {
			return nil, nil
		}
	}
	for _, c := range distinct {
		negated := cnf.Negate(c.lits)
		i, exists := indexByHash[sethash.HashLits(negated)]
		if exists && c.bound+distinct[i].bound == len(negated) && slices.Equal(negated, distinct[i].lits) {
			equalities = append(equalities, c)
		}
	}
	return distinct, equalities
}
