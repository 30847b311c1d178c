// Package testutil provides random formulas and reference solvers for tests. It shares no code with the engines.
package testutil

import (
	"math"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
)

// NoModel is the optimum of a formula whose hard clauses are unsatisfiable.
const NoModel uint64 = math.MaxUint64

// SolveByBruteForce returns the minimum cost over all assignments and a model of that cost, or NoModel and nil.
func SolveByBruteForce(f *wcnf.Formula) (optimum uint64, model cnf.Model) {
	type masks struct{ pos, neg uint32 }
	packClauses := func(clauses *cnf.Clauses) []masks {
		packed := make([]masks, clauses.Len())
		for i, clause := range clauses.All() {
			for _, l := range clause {
				if l.IsPos() {
					packed[i].pos |= 1 << l.Var()
				} else {
					packed[i].neg |= 1 << l.Var()
				}
			}
		}
		return packed
	}
	hard, soft := packClauses(&f.Hard), packClauses(&f.Soft)
	optimum = NoModel
nextAssignment:
	for bits := range uint32(1) << f.NumVars {
		for _, c := range hard {
			if bits&c.pos|^bits&c.neg == 0 {
				continue nextAssignment
			}
		}
		var cost uint64
		for i, c := range soft {
			if bits&c.pos|^bits&c.neg == 0 {
				cost += f.Weights[i]
			}
		}
		if cost < optimum {
			candidate := make(cnf.Model, f.NumVars)
			for v := range candidate {
				candidate[v] = bits>>v&1 == 1
			}
			if !slices.ContainsFunc(f.AtMosts, func(c wcnf.AtMost) bool { return !c.Holds(candidate) }) {
				optimum, model = cost, candidate
			}
		}
	}
	return optimum, model
}

// Propagate applies unit propagation to isTrue, which is indexed by literal. It returns false on a conflict.
func Propagate(clauses *cnf.Clauses, isTrue []bool) bool {
	for changed := true; changed; {
		changed = false
		for _, clause := range clauses.All() {
			switch unassignedCount, last := countUnassigned(clause, isTrue); unassignedCount {
			case 0:
				return false
			case 1:
				isTrue[last], changed = true, true
			}
		}
	}
	return true
}

// countUnassigned returns the number of unassigned literals of clause and the last one, or -1 if clause is satisfied.
func countUnassigned(clause []cnf.Lit, isTrue []bool) (unassignedCount int, last cnf.Lit) {
	last = cnf.NoLit
	for _, l := range clause {
		if isTrue[l] {
			return -1, l
		} else if !isTrue[l.Not()] && l != last {
			unassignedCount, last = unassignedCount+1, l
		}
	}
	return unassignedCount, last
}

// BuildAssignment returns the isTrue argument of Propagate for lits, or nil if two of them are complementary.
func BuildAssignment(numVars int, lits []cnf.Lit) []bool {
	isTrue := make([]bool, 2*numVars)
	for _, l := range lits {
		isTrue[l] = true
		if isTrue[l.Not()] {
			return nil
		}
	}
	return isTrue
}

// IsSatisfiable reports whether the hard clauses of f are satisfiable under assumptions. It uses DPLL.
func IsSatisfiable(f *wcnf.Formula, assumptions []cnf.Lit) bool {
	isTrue := BuildAssignment(f.NumVars, assumptions)
	return isTrue != nil && solveDPLL(&f.Hard, isTrue)
}

func solveDPLL(clauses *cnf.Clauses, isTrue []bool) bool {
	if !Propagate(clauses, isTrue) {
		return false
	}
	score, branch := make([]int, len(isTrue)/2), cnf.NoLit
	for _, clause := range clauses.All() {
		unassignedCount, _ := countUnassigned(clause, isTrue)
		for _, l := range clause {
			if unassignedCount > 0 && !isTrue[l.Not()] {
				score[l.Var()] += 1 + 256>>(2*min(unassignedCount, 4)) // prefers variables of short clauses
				if branch == cnf.NoLit || score[l.Var()] > score[branch.Var()] {
					branch = l
				}
			}
		}
	}
	if branch == cnf.NoLit {
		return true
	}
	trial := append([]bool(nil), isTrue...)
	trial[branch], isTrue[branch.Not()] = true, true
	return solveDPLL(clauses, trial) || solveDPLL(clauses, isTrue)
}
