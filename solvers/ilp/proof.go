package ilp

import (
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/proof"
)

// This file justifies branch and cut, as in Koops et al. (CP 2025). The sum of the rows with their exact multipliers
// and the hypothesis propagates a node's fixings or a conflict. A closed node is a RUP clause over its branches.

// relaxationProof is the part of a proof that belongs to one relaxation.
type relaxationProof struct {
	log       *proof.Log // may be nil
	costBound proof.ID   // the hypothesis, in multiples of relaxation.unit
	// The rows of the last exact bound, and whether that includes the costs or shows infeasibility.
	multipliers []rowMultiplier
	usesCosts   bool
}

type rowMultiplier struct {
	row   int
	value uint64
}

// nodeProof is the part of a proof that belongs to one node of the tree.
type nodeProof struct {
	fixings     []proof.ID
	closedChild proof.ID // the clause of the child that was closed first
}

// deriveCostBound divides the hypothesis on objective by r.unit.
func (r *relaxation) deriveCostBound(objective []pb.Term) proof.ID {
	if r.proof.log == nil || r.unit == 1 {
		return proof.Hypothesis
	}
	terms := make([]pb.Term, len(objective))
	for i, t := range objective {
		terms[i] = pb.Term{Lit: t.Lit.Not(), Weight: t.Weight}
	}
	d := new(proof.Derivation).AddMultiple(proof.Hypothesis, 1)
	r.proof.log.RemoveFixedTerms(d, terms, r.solver.Fixed)
	return r.proof.log.Derive(d.Divide(r.unit))
}

// proveKnapsack derives the row of k, which is the normal form of the problem's constraint c over the columns.
func (r *relaxation) proveKnapsack(c *wcnf.AtMost, k knapsack) proof.ID {
	if r.proof.log == nil {
		return 0
	}
	normal := wcnf.NewAtMost(k.items, int64(k.capacity))
	normal.Lits = r.toSolverLits(normal.Lits)
	d, divisor := r.proof.log.DeriveNormalForm(c, &normal, r.solver.Fixed), k.computeDivisor()
	for i, l := range normal.Lits {
		d.AddLiteral(l, k.items[i].Weight%divisor)
	}
	return r.proof.log.Derive(d.Divide(divisor))
}

func (r *relaxation) toSolverLits(columnLits []cnf.Lit) []cnf.Lit {
	lits := make([]cnf.Lit, len(columnLits))
	for i, l := range columnLits {
		lits[i] = r.toSolverLit(l)
	}
	return lits
}

// proveRow returns the ID of row i. It derives a clause on its first use.
func (r *relaxation) proveRow(i int) proof.ID {
	c := &r.rows[i]
	if c.proofID == 0 {
		c.proofID = r.proof.log.AddLemma(r.toSolverLits(r.pool.At(int(c.origin)))...)
	}
	return c.proofID
}

// proveExactBound adds the constraint of the last exact bound.
func (r *relaxation) proveExactBound() proof.ID {
	if r.proof.log == nil {
		return 0
	}
	d := new(proof.Derivation)
	for _, m := range r.proof.multipliers {
		d.AddMultiple(r.proveRow(m.row), m.value)
	}
	if r.proof.usesCosts {
		d.Multiply(1<<max(-r.shift, 0)).AddMultiple(r.proof.costBound, 1<<max(r.shift, 0))
	}
	return r.proof.log.Derive(d)
}

// reportRootBound passes bound, which is the last exact one at level 0, to the incumbent.
func (s *search) reportRootBound(bound uint64) {
	if s.proof.log != nil && bound > s.Incumbent.LowerBound() {
		defer s.proof.log.Delete(s.proveExactBound())
	}
	s.Incumbent.UpdateLowerBound(bound)
}

// assignRootFixings is assignLiterals at level 0, for reduced cost fixings of the last exact bound.
func (s *search) assignRootFixings(fixings []cnf.Lit) bool {
	if len(fixings) == 0 {
		return true
	}
	id := s.proveExactBound()
	isConsistent := s.assignLiterals(fixings)
	s.solver.DeleteLemmas(id)
	return isConsistent
}

// isProved reports whether the proof covers the nodes of t.
func (s *search) isProved(t *tree) bool { return s.proof.log != nil && t == s.tree }

func (s *search) listBranches(n *node) (branches []cnf.Lit) {
	for ; n.parent != nil; n = n.parent {
		branches = append(branches, s.toSolverLit(n.branch))
	}
	return branches
}

// proveFixings adds the constraint that the branches of n imply its fixings, by the last exact bound.
func (s *search) proveFixings(t *tree, n *node) {
	if !s.isProved(t) || len(n.fixings) == 0 {
		return
	}
	defer s.solver.DeleteLemmas(s.proveExactBound())
	branches := s.listBranches(n)
	if len(n.fixings) > params.ILPProofMaxFixingClauses.Get(s.Clock) {
		n.proof.fixings = []proof.ID{s.proof.log.AddImplication(branches, n.fixings)}
		return
	}
	for _, l := range n.fixings {
		n.proof.fixings = append(n.proof.fixings, s.proof.log.AddLemma(append(cnf.Negate(branches), l)...))
	}
}

// closeNode adds the clause that excludes n, and those of the ancestors that then have no open child. If isPruned is
// set, that relies on the last exact bound.
func (s *search) closeNode(t *tree, n *node, isPruned bool) {
	if !s.isProved(t) {
		return
	}
	var reason proof.ID
	if isPruned {
		reason = s.proveExactBound()
	}
	for ; ; n = n.parent {
		clause := s.proof.log.AddLemma(cnf.Negate(s.listBranches(n))...)
		s.solver.DeleteLemmas(append(n.proof.fixings, reason, n.proof.closedChild)...)
		if n.parent == nil {
			return
		} else if n.parent.proof.closedChild == 0 {
			n.parent.proof.closedChild = clause
			return
		}
		reason = clause
	}
}
