package sat

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// findGate searches for clauses that define v as a function of other variables. It moves them to the front of pos and
// neg, and returns their count in each.
func (e *eliminator) findGate(v cnf.Var, pos, neg []clauseRef) (posGate, negGate int) {
	if len(pos) == 0 || len(neg) == 0 {
		return 0, 0
	}
	if n := e.findAndGate(v.Pos(), pos, neg); n > 0 {
		return 1, n
	}
	if n := e.findAndGate(v.Neg(), neg, pos); n > 0 {
		return n, 1
	}
	if e.findIfThenElse(v, pos, neg) {
		return 2, 2
	}
	return 0, 0
}

// findAndGate searches for out = a ∧ b ∧ …: the clause (out ¬a ¬b …) in outClauses, and the binary clauses (¬out a),
// (¬out b), … in negatedClauses. It returns the number of binary clauses, or 0 if there is no such gate.
func (e *eliminator) findAndGate(out cnf.Lit, outClauses, negatedClauses []clauseRef) int {
	getInput := func(c clauseRef) cnf.Lit { return e.getLits(c)[0] ^ e.getLits(c)[1] ^ out.Not() }
	markInputs := func(mark bool) {
		for _, c := range negatedClauses {
			if e.getSize(c) == 2 {
				e.litMarks[getInput(c)] = mark
			}
		}
	}
	e.ticks += work.Ticks(len(outClauses) + len(negatedClauses))
	markInputs(true)
	base := slices.IndexFunc(outClauses, func(c clauseRef) bool {
		return !slices.ContainsFunc(e.getLits(c), func(l cnf.Lit) bool { return l != out && !e.litMarks[l.Not()] })
	})
	markInputs(false)
	if base < 0 {
		return 0
	}
	outClauses[0], outClauses[base] = outClauses[base], outClauses[0]
	e.markLits(e.getLits(outClauses[0]), true)
	n := 0
	for i, c := range negatedClauses {
		if e.getSize(c) == 2 && e.litMarks[getInput(c).Not()] {
			negatedClauses[n], negatedClauses[i] = negatedClauses[i], negatedClauses[n]
			n++
		}
	}
	e.markLits(e.getLits(outClauses[0]), false)
	return n
}

// findIfThenElse searches for the clauses (v c a), (v ¬c b), (¬v c ¬a) and (¬v ¬c ¬b). XOR is a special case.
func (e *eliminator) findIfThenElse(v cnf.Var, pos, neg []clauseRef) bool {
	if max(len(pos), len(neg)) > params.SATMaxGateOccurrences.Get(e.clock) {
		return false
	}
	findTernary := func(clauses []clauseRef, a, b cnf.Lit) int {
		e.ticks += work.Ticks(len(clauses) / 2)
		return slices.IndexFunc(clauses, func(c clauseRef) bool {
			return e.getSize(c) == 3 && slices.Contains(e.getLits(c), a) && slices.Contains(e.getLits(c), b)
		})
	}
	// branch holds the two clauses of the gate for one value of the condition.
	type branch struct {
		condition cnf.Lit
		pos, neg  clauseRef
	}
	var branches []branch
	for _, c := range pos {
		if e.getSize(c) != 3 {
			continue
		}
		i := slices.Index(e.getLits(c), v.Pos())
		a, b := e.getLits(c)[(i+1)%3], e.getLits(c)[(i+2)%3]
		for range 2 {
			if j := findTernary(neg, a, b.Not()); j >= 0 {
				branches = append(branches, branch{a, c, neg[j]})
			}
			a, b = b, a
		}
	}
	moveToFront := func(clauses []clauseRef, first, second clauseRef) {
		for i, c := range [2]clauseRef{first, second} {
			j := slices.Index(clauses, c)
			clauses[i], clauses[j] = clauses[j], clauses[i]
		}
	}
	for i, a := range branches {
		for _, b := range branches[:i] {
			if a.condition == b.condition.Not() {
				moveToFront(pos, a.pos, b.pos)
				moveToFront(neg, a.neg, b.neg)
				return true
			}
		}
	}
	return false
}
