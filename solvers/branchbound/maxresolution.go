package branchbound

import (
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers"
)

// applyMaxResolution replaces the inconsistent subset by an empty clause and compensation clauses, so that the whole
// subtree inherits the bound. It reports whether the subset matches one of the two MaxSatz patterns with short
// compensation clauses: a chain of binary clauses between two unit clauses, or a chain from a unit clause to a cycle
// of three binary clauses.
func (u *underestimator) applyMaxResolution(conflict clauseID, weight uint64) bool {
	unitCount := 0
	for _, c := range u.subset {
		if c >= u.firstLong {
			return false
		} else if c < u.firstBinary {
			unitCount++
		}
	}
	if len(u.failedLits) > 0 || u.firstBinary+clauseID(len(u.binaries)+len(u.subset)) > u.firstLong {
		return false
	}
	var buf [2]cnf.Lit
	lits := u.getClause(conflict, &buf)
	switch {
	case unitCount == 2:
		// Each binary clause (x y) of the chain is replaced by (¬x ¬y).
		for _, c := range u.subset {
			u.moveWeightToComplement(c, weight)
		}
	case unitCount == 1 && len(lits) == 2:
		a, b := lits[0].Not(), lits[1].Not()
		apex := u.findImplyingLit(a)
		if apex == cnf.NoLit || apex != u.findImplyingLit(b) {
			return false
		}
		for _, c := range u.subset {
			if c == conflict || c == u.reasons[a] || c == u.reasons[b] {
				subtractWeight(&u.binaries[c-u.firstBinary].weight, weight)
			} else {
				u.moveWeightToComplement(c, weight)
			}
		}
		u.addTernary(weight, apex, a.Not(), b.Not())
		u.addTernary(weight, apex.Not(), a, b)
	default:
		return false
	}
	u.emptyClauseWeight = solvers.AddCosts(u.emptyClauseWeight, weight)
	return true
}

func (u *underestimator) addTernary(weight uint64, a, b, c cnf.Lit) {
	u.addLong(weight, a, b, c)
	u.residualWeight, u.clauseStamps = append(u.residualWeight, weight), append(u.clauseStamps, 0)
	for _, l := range [3]cnf.Lit{a, b, c} {
		u.longOccurrences[l.Not()] = append(u.longOccurrences[l.Not()], int32(len(u.longs)-1))
	}
}

// findImplyingLit returns the literal that implied l through a binary clause, or NoLit.
func (u *underestimator) findImplyingLit(l cnf.Lit) cnf.Lit {
	if u.reasons[l] < u.firstBinary {
		return cnf.NoLit
	}
	c := u.binaries[u.reasons[l]-u.firstBinary]
	return (c.a ^ c.b ^ l).Not()
}

// moveWeightToComplement subtracts weight from clause id. If that is a binary clause (x y), it adds the same weight
// to (¬x ¬y). This moves a unit clause along the chain: {(x), (¬x y)} and {(y), (x ¬y)} have equal costs.
func (u *underestimator) moveWeightToComplement(id clauseID, weight uint64) {
	if id < u.firstBinary {
		subtractWeight(&u.units[id], weight)
		return
	}
	c := &u.binaries[id-u.firstBinary]
	subtractWeight(&c.weight, weight)
	complement := binaryClause{c.a.Not(), c.b.Not(), weight}
	u.ticks += 4
	for _, implication := range u.implications[c.a] {
		if implication.to == complement.b {
			existing := &u.binaries[implication.clause-u.firstBinary]
			existing.weight = solvers.AddCosts(existing.weight, weight)
			u.residualWeight[implication.clause] = solvers.AddCosts(u.residualWeight[implication.clause], weight)
			return
		}
	}
	id = u.firstBinary + clauseID(len(u.binaries))
	u.binaries, u.residualWeight[id] = append(u.binaries, complement), weight
	u.addImplications(complement, id)
}
