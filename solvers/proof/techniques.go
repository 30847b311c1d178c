package proof

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/encode/wcnf"
)

// This file has the derivations that several engines share.

// DefineOutput implements pb.Tracer.
func (g *Log) DefineOutput(out cnf.Lit, terms []pb.Term, bound uint64) {
	g.Define(out, Constraint{terms, bound})
}

// DeriveClause implements pb.Tracer, as in Vandesande, De Wulf and Bogaerts (LPNMR 2022).
func (g *Log) DeriveClause(out cnf.Lit, outputs, omitted []pb.Term) {
	definition, _ := g.GetDefinition(out.Var())
	d := new(Derivation).AddMultiple(definition.Backward, 1)
	for _, t := range outputs {
		definition, _ = g.GetDefinition(t.Lit.Var())
		d.AddMultiple(definition.Forward, t.Weight)
	}
	for _, t := range omitted {
		d.AddLiteral(t.Lit, t.Weight)
	}
	g.Derive(d.Saturate())
}

// DeriveExtendedCore takes a core that has k - 1 outputs of its totalizer, "the violated literals are at least 1 plus
// the outputs 2 to k", and returns it with the output k + 1 (Berg et al., CADE 2023).
func (g *Log) DeriveExtendedCore(core ID, k int, output cnf.Lit) ID {
	definition, exists := g.GetDefinition(output.Var())
	if !exists { // the encoder has stopped
		g.Abandon()
		return core
	}
	return g.Derive(new(Derivation).AddMultiple(core, uint64(k)).AddMultiple(definition.Forward, 1).Divide(uint64(k) + 1))
}

// DeriveAtMostOne returns the constraint that at most one of lits is true, for at least two literals. Each literal must
// falsify all earlier ones by unit propagation.
func (g *Log) DeriveAtMostOne(lits []cnf.Lit) ID {
	negated := cnf.Negate(lits)
	d, lemmas := new(Derivation), make([]ID, len(lits))
	for k := 1; k < len(lits); k++ {
		lemmas[k] = g.AddImplication(lits[k:k+1], negated[:k])
		d.Multiply(uint64(k-1)).AddMultiple(lemmas[k], 1).Divide(uint64(k))
	}
	defer g.Delete(lemmas...)
	return g.Derive(d)
}

// DeriveGroupRow takes an at-most-one constraint over size literals and the definition of their disjunction. It returns
// the constraint that size - 1 of the literals are false, and one more if the disjunction is.
func (g *Log) DeriveGroupRow(atMostOne ID, size int, disjunction Definition) ID {
	d := new(Derivation).AddMultiple(atMostOne, uint64(size-1)).AddMultiple(disjunction.Backward, 1)
	defer g.Delete(atMostOne)
	return g.Derive(d.Divide(uint64(size)))
}

// RemoveFixedTerms appends to d the steps that remove the fixed literals from the constraint that it has derived. That
// has terms, and isFixed reports the literals that follow by unit propagation. It returns the other terms, and the
// total weight of the true ones.
func (g *Log) RemoveFixedTerms(d *Derivation, terms []pb.Term, isFixed func(cnf.Lit) bool) ([]pb.Term, uint64) {
	var remaining []pb.Term
	var trueWeight uint64
	for _, t := range terms {
		switch {
		case isFixed(t.Lit):
			d.AddLiteral(t.Lit.Not(), t.Weight)
			trueWeight += t.Weight
		case isFixed(t.Lit.Not()):
			d.AddMultiple(g.AddLemma(t.Lit.Not()), t.Weight)
		default:
			remaining = append(remaining, t)
		}
	}
	return remaining, trueWeight
}

// DeriveNormalForm returns the derivation of normal, which is the result of wcnf.AtMost.Normalize for a constraint c of
// the problem without its fixed literals.
func (g *Log) DeriveNormalForm(c, normal *wcnf.AtMost, isFixed func(cnf.Lit) bool) *Derivation {
	d, converted := new(Derivation).AddMultiple(g.AddPremise(c), 1), ConvertAtMost(c)
	remaining, trueWeight := g.RemoveFixedTerms(d, converted.Terms, isFixed)
	return d.reduceToNormalForm(Constraint{remaining, converted.Degree - trueWeight}, newNegationSet(normal.Lits))
}

// newNegationSet returns the membership test of the negations of lits.
func newNegationSet(lits []cnf.Lit) func(cnf.Lit) bool {
	sorted := slices.Sorted(slices.Values(lits))
	return func(l cnf.Lit) bool {
		_, found := slices.BinarySearch(sorted, l.Not())
		return found
	}
}
