package proof

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
)

// This file relates the soft clauses of a scope to those of the input. The proof never changes its objective: it
// derives that the objective is at least the scope's offset plus the scope's terms.

// getInputViolation returns the literal that costs the weight of the input's soft clause i.
func (w *writer) getInputViolation(i int) cnf.Lit {
	if clause := w.formula.Soft.At(i); len(clause) == 1 {
		return clause[0].Not()
	}
	return cnf.Var(w.inputVarCount + i).Neg()
}

func (w *writer) listInputTerms() []pb.Term {
	terms := make([]pb.Term, len(w.formula.Weights))
	for i, weight := range w.formula.Weights {
		terms[i] = pb.Term{Lit: w.getInputViolation(i), Weight: weight}
	}
	return terms
}

// listCostTerms returns the term of each soft clause of a scope that linkObjective has seen, or of its component.
func (w *writer) listCostTerms(s *Scope) []pb.Term {
	terms := make([]pb.Term, len(s.weights))
	var mapped []cnf.Lit
	for i, clause := range s.soft.All() {
		mapped = mapped[:0]
		for _, l := range clause {
			mapped = append(mapped, s.mapToInput(l))
		}
		terms[i] = pb.Term{Lit: mapped[0].Not(), Weight: s.weights[i]}
		if len(mapped) > 1 {
			terms[i].Lit = w.violations[hashClause(mapped)]
		}
	}
	return terms
}

// rewriter applies a Simplification to the input's literals.
type rewriter struct {
	representatives map[cnf.Lit]cnf.Lit
	isFixed         map[cnf.Lit]bool
}

// newRewriter returns the rewriter for the literals of soft, the input's soft clauses. s is the scope of the problem
// that was simplified.
func newRewriter(s *Scope, simplification *Simplification, soft *cnf.Clauses, varCount int) rewriter {
	r := rewriter{map[cnf.Lit]cnf.Lit{}, map[cnf.Lit]bool{}}
	isRelevant := make([]bool, varCount)
	for _, l := range soft.Lits() {
		isRelevant[l.Var()] = true
	}
	for l, representative := range simplification.Representatives {
		if from := s.mapToInput(cnf.Lit(l)); representative != cnf.Lit(l) && isRelevant[from.Var()] {
			r.representatives[from] = s.mapToInput(representative)
			isRelevant[r.representatives[from].Var()] = true
		}
	}
	for _, l := range simplification.Fixed {
		if l := s.mapToInput(l); isRelevant[l.Var()] {
			r.isFixed[l] = true
		}
	}
	return r
}

// rewriteClause returns clause in normal form, in buffer. isFalsifiable is false if it always holds.
func (r rewriter) rewriteClause(buffer, clause []cnf.Lit) (rewritten []cnf.Lit, isFalsifiable bool) {
	rewritten = buffer[:0]
	for _, l := range clause {
		if representative, exists := r.representatives[l]; exists {
			l = representative
		}
		if r.isFixed[l] {
			return rewritten, false
		} else if !r.isFixed[l.Not()] {
			rewritten = append(rewritten, l)
		}
	}
	return cnf.Normalize(rewritten)
}

// linkObjective gives each rewritten soft clause a literal in w.violations. It returns the constraint that the input's
// terms sum to at least those of the rewritten clauses, or 0 if they are the same.
func (w *writer) linkObjective(r rewriter) ID {
	f, link := w.formula, new(Derivation)
	var rewritten []cnf.Lit
	var isFalsifiable bool
	counts := map[uint64]int{}
	for i, clause := range f.Soft.All() {
		rewritten, isFalsifiable = r.rewriteClause(rewritten, clause)
		if isFalsifiable && len(rewritten) > 1 {
			counts[hashClause(rewritten)] += int(min(f.Weights[i], 1))
		}
	}
	w.violations = make(map[uint64]cnf.Lit, len(counts))
	for i, clause := range f.Soft.All() {
		rewritten, isFalsifiable = r.rewriteClause(rewritten, clause)
		if !isFalsifiable || f.Weights[i] == 0 {
			continue
		}
		violation, hash := w.getInputViolation(i), hashClause(rewritten)
		switch {
		case len(rewritten) == 1 && rewritten[0] == violation.Not():
		case len(rewritten) <= 1:
			link.AddMultiple(w.writeClause(append(rewritten, violation)...), f.Weights[i])
		case counts[hash] == 1:
			w.violations[hash] = violation
			if slices.ContainsFunc(clause, r.isReplaced) {
				w.writeClause(append(rewritten, violation)...)
			}
		default:
			if _, exists := w.violations[hash]; !exists {
				w.violations[hash] = w.newVar().Neg()
				w.writeDefinition(w.violations[hash].Not(), Constraint{appendTerms(nil, rewritten), 1})
			}
			link.AddMultiple(w.writeClause(w.violations[hash].Not(), violation), f.Weights[i])
		}
	}
	return w.writeSum(link)
}

func (r rewriter) isReplaced(l cnf.Lit) bool {
	_, exists := r.representatives[l]
	return exists
}
