package branchbound

import (
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/proof"
)

// lookaheadProof justifies the results of lookaheads, as in Vandesande, Coll and Bogaerts (AAAI 2026). Each local core
// is a RUP clause. Their weighted sum with the cost bound propagates what the lookahead has concluded.
type lookaheadProof struct {
	log       *proof.Log // may be nil
	costBound proof.ID   // the hypothesis on the propagator's soft literals
	sums      []coreSum  // those that may be the reason of a literal, in the order of the trail
	// forgottenCount is that of the log at the last lookahead.
	forgottenCount int64
	clause         []cnf.Lit
}

// coreSum is the constraint that has implied the literal at a position of the trail, or a conflict.
type coreSum struct {
	id       proof.ID
	position int
	implied  cnf.Lit // cnf.NoLit for a conflict
}

// logCores adds the sum of the current cores, which implies the literal implied or, if that is cnf.NoLit, a conflict.
func (p *costPropagator) logCores(implied cnf.Lit) {
	g := &p.proof
	if g.log == nil {
		return
	}
	sum := new(proof.Derivation).AddMultiple(g.costBound, 1)
	for i := range p.cores {
		c := &p.cores[i]
		if c.lemma == 0 {
			g.clause = g.clause[:0]
			for _, l := range p.getReasons(*c) {
				g.clause = append(g.clause, l.Not())
			}
			for _, member := range p.getMembers(*c) {
				g.clause = append(g.clause, p.softs[member].lit.Not())
			}
			c.lemma = g.log.AddLemma(g.clause...)
		}
		sum.AddMultiple(c.lemma, c.residual) // without unlocking, that is the core's weight
	}
	g.sums = append(g.sums, coreSum{g.log.Derive(sum), len(p.sat.Trail()), implied})
}

// deleteUnusedSums deletes the sums whose literal has been unassigned, or whose conflict has been analysed.
func (p *costPropagator) deleteUnusedSums() {
	for g, trail := &p.proof, p.sat.Trail(); len(g.sums) > 0; g.sums = g.sums[:len(g.sums)-1] {
		last := g.sums[len(g.sums)-1]
		if last.position < len(trail) && trail[last.position] == last.implied {
			return
		}
		p.sat.DeleteLemmas(last.id)
	}
}

// isStillProvable reports whether the proof has a core of the previous lookahead, or can add it.
func (g *lookaheadProof) isStillProvable(c localCore) bool {
	return c.lemma != 0 || g.forgottenCount == g.log.CountForgotten()
}
