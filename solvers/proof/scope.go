package proof

import (
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
)

// Scope relates a problem to the input from which it is derived. It is immutable.
type Scope struct {
	spool      *Spool
	parent     *Scope    // nil for the input
	parentVars []cnf.Var // by variable; nil for the identity
	varCount   int
	soft       cnf.Clauses
	weights    []uint64
	offset     uint64

	simplification *Simplification // of the parent's problem, or nil
}

// Simplification describes how preprocessing has rewritten a problem. At most one scope on a path to the input has one.
type Simplification struct {
	// Log implies the simplified hard clauses, and the replacements. It must get no further step.
	Log *Log
	// Representatives maps each literal to an equivalent one. It is nil for the identity.
	Representatives []cnf.Lit
	Fixed           []cnf.Lit
}

// NewInputScope returns the scope of the input, whose logs use spool.
func NewInputScope(spool *Spool) *Scope { return &Scope{spool: spool} }

// Derive returns the scope of the formula f, whose cost plus offset is a lower bound on the cost in s, or which is a
// component of s. Its variables are parentVars, or those of s if that is nil. simplification may be nil. The result is
// nil if s is.
func (s *Scope) Derive(f *wcnf.Formula, offset uint64, parentVars []cnf.Var, simplification *Simplification) *Scope {
	if s == nil {
		return nil
	}
	return &Scope{
		spool: s.spool, parent: s, parentVars: parentVars, varCount: f.NumVars, soft: f.Soft, weights: f.Weights,
		offset: offset, simplification: simplification,
	}
}

// mapToInput returns the input's literal for a literal of the scope's problem.
func (s *Scope) mapToInput(l cnf.Lit) cnf.Lit {
	for ; s != nil; s = s.parent {
		if s.parentVars != nil {
			l = l.On(s.parentVars[l.Var()])
		}
	}
	return l
}

// Certificate is the evidence for a lower bound on the cost of a problem, and so on that of the input unless the
// problem is a component.
type Certificate struct {
	scope *Scope
	bound uint64 // includes the scope's offset; math.MaxUint64 if there is no model

	log        *Log // nil if the bound is the offset, or that of components
	length     int64
	parameters []cnf.Lit
	refutation Combination

	components []*Certificate
}

// CertifyOffset returns the certificate for the constant term of the cost, or nil if s is nil.
func (s *Scope) CertifyOffset() *Certificate { return s.CertifySum(nil) }

// CertifySum returns the certificate for the offset plus the bounds of components, or nil if s is nil. The caller may
// replace an element of components by one with a higher bound.
func (s *Scope) CertifySum(components []*Certificate) *Certificate {
	if s == nil {
		return nil
	}
	return &Certificate{scope: s, bound: s.offset, components: components}
}

// Certify returns the certificate for bound, or nil if g is nil or abandoned. With the Hypothesis for bound, the
// parameters and the refutation, unit propagation on the steps so far must end in a conflict.
func (g *Log) Certify(bound uint64) *Certificate {
	if g == nil || g.isAbandoned {
		return nil
	}
	return &Certificate{
		scope: g.scope, bound: bound,
		log: g, length: g.getLength(), parameters: g.parameters, refutation: g.refutation,
	}
}

func (g *Log) getLength() int64 { return g.length + int64(len(g.buffer)) }
