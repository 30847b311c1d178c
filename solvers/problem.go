// Package solvers defines the interface between MaxSAT engines and the code that runs them: the Problem that an engine
// reads, and the Incumbent that it improves. The engines are in the sub-packages.
package solvers

import (
	"math/bits"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/solvers/proof"
	"github.com/satchel/satchel/solvers/work"
)

// Problem is a formula in normal form. Most of its variables occur in a clause. Its soft clauses are sorted,
// distinct, non-empty, non-tautological and of positive weight; no two are complementary units. Its at-most
// constraints are in the form of wcnf.AtMost.Normalize. It is read-only.
type Problem struct {
	wcnf.Formula
	// Offset is the constant term of the cost.
	Offset uint64
	// Vars maps the variables to those of the formula that the problem was built from.
	Vars VarMap
	// Proof is nil unless each lower bound needs a certificate.
	Proof *proof.Scope
}

// NewProblem normalises a valid formula, and may share its hard clauses. It returns nil if the clock stops.
func NewProblem(f *wcnf.Formula, clock *work.Clock) *Problem {
	p := &Problem{Formula: wcnf.Formula{NumVars: f.NumVars, Hard: f.Hard.Share()}}
	p.Vars.ParentVarCount = f.NumVars
	renumberClause := p.compactVars(f)
	if p.Vars.ParentVars != nil {
		p.Hard = cnf.Clauses{}
		p.Hard.Reserve(f.Hard.Len(), len(f.Hard.Lits()))
		for _, clause := range f.Hard.All() {
			p.Hard.Add(renumberClause(clause)...)
			if !clock.AddTicks(work.Ticks(len(clause))) {
				return nil
			}
		}
	}
	for _, c := range f.AtMosts {
		if p.Vars.ParentVars != nil {
			c.Lits = slices.Clone(renumberClause(c.Lits))
		}
		if normal, isNeeded := c.Normalize(p.Hard.Add); isNeeded {
			p.AtMosts = append(p.AtMosts, normal)
		}
		if !clock.AddTicks(work.Ticks(20 + 10*len(c.Lits))) {
			return nil
		}
	}
	softs := NewSoftSet(p.NumVars, f.Soft.Len())
	for i, clause := range f.Soft.All() {
		softs.Add(f.Weights[i], renumberClause(clause))
		if !clock.AddTicks(work.Ticks(4 + len(clause))) {
			return nil
		}
	}
	p.Offset = softs.MoveTo(&p.Formula)
	return p
}

// compactVars gives the used variables of f consecutive indices from 0, if more than f.NumVars/8 variables are unused.
// It returns a function that copies a clause into a reused buffer, with the new variable indices.
func (p *Problem) compactVars(f *wcnf.Formula) func([]cnf.Lit) []cnf.Lit {
	// A bit set with a rank for each word needs only 48 MiB for 2^28 variables.
	used := make([]uint64, (f.NumVars+63)/64)
	markUsed := func(lits []cnf.Lit) {
		for _, l := range lits {
			used[l.Var()/64] |= 1 << (l.Var() % 64)
		}
	}
	markUsed(f.Hard.Lits())
	markUsed(f.Soft.Lits())
	for _, c := range f.AtMosts {
		markUsed(c.Lits)
	}
	ranks, count := make([]cnf.Var, len(used)), 0
	for i, word := range used {
		if word != 0 {
			ranks[i] = cnf.Var(count)
			count += bits.OnesCount64(word)
		}
	}
	var buf []cnf.Lit
	if count >= f.NumVars-f.NumVars/8 {
		return func(clause []cnf.Lit) []cnf.Lit {
			buf = append(buf[:0], clause...)
			return buf
		}
	}
	p.NumVars, p.Vars.ParentVars = count, make([]cnf.Var, 0, count)
	for i, word := range used {
		for ; word != 0; word &= word - 1 {
			p.Vars.ParentVars = append(p.Vars.ParentVars, cnf.Var(64*i+bits.TrailingZeros64(word)))
		}
	}
	return func(clause []cnf.Lit) []cnf.Lit {
		buf = buf[:0]
		for _, l := range clause {
			v := l.Var()
			buf = append(buf, l.On(ranks[v/64]+cnf.Var(bits.OnesCount64(used[v/64]&(1<<(v%64)-1)))))
		}
		return buf
	}
}

// DeriveProof sets p.Proof, given the scope of the formula that p was built from. Both arguments may be nil.
func (p *Problem) DeriveProof(parent *proof.Scope, simplification *proof.Simplification) {
	p.Proof = parent.Derive(&p.Formula, p.Offset, p.Vars.ParentVars, simplification)
}

// Cost returns the cost of a model, including the offset.
func (p *Problem) Cost(m cnf.Model) uint64 { return p.Offset + p.Formula.Cost(m) }

// IsLinear reports whether the problem has at-most constraints.
func (p *Problem) IsLinear() bool { return len(p.AtMosts) > 0 }

// NumLiterals counts the literals of the clauses and of the at-most constraints.
func (p *Problem) NumLiterals() int {
	count := p.Formula.NumLiterals()
	for i := range p.AtMosts {
		count += len(p.AtMosts[i].Lits)
	}
	return count
}
