package pb

import "github.com/satchel/satchel/encode/cnf"

// Tracer receives what a proof needs to derive the clauses of totalizers. It may change in any release.
type Tracer interface {
	// DefineOutput says that the new literal out is true if and only if terms sum to at least bound.
	DefineOutput(out cnf.Lit, terms []Term, bound uint64)
	// DeriveClause precedes each clause that implies out. Its other literals are the negations of outputs and of inputs.
	// The terms of out are those of outputs, each multiplied by its weight, those inputs, and omitted.
	DeriveClause(out cnf.Lit, outputs, omitted []Term)
}

// NewTracingEncoder is NewEncoder for the method Totalizer, with a tracer. The weights of a Watchdog must then sum to
// less than 2^63. It may change in any release.
func NewTracingEncoder(sink cnf.Sink, tracer Tracer) *Encoder {
	e := NewEncoder(sink, Totalizer)
	e.tracer = tracer
	return e
}

// getUnit returns the sum of the terms of c that one output represents.
func (c Cardinality) getUnit() uint64 { return c.node.unit * uint64(c.stride) }

// appendTerms appends the inputs of c, with weights at which one output of c represents unit.
func (c Cardinality) appendTerms(terms []Term, unit uint64) []Term {
	unit /= uint64(c.stride)
	if c.node.encoder == nil {
		return append(terms, Term{c.node.digits[0], unit})
	}
	return c.node.b.appendTerms(c.node.a.appendTerms(terms, unit), unit)
}

func (n *node) traceOutput(out cnf.Lit, k int) {
	if tracer := n.encoder.tracer; tracer != nil {
		tracer.DefineOutput(out, Cardinality{node: n, stride: 1}.appendTerms(nil, n.unit), uint64(k)*n.unit)
	}
}

// traceClause traces the clause for the outputs a of n.a and b of n.b, either of which may be cnf.NoLit.
func (n *node) traceClause(out, a, b cnf.Lit) {
	if n.encoder.tracer == nil || n.encoder.stopped {
		return
	}
	var outputs, omitted []Term
	for i, child := range [2]Cardinality{n.a, n.b} {
		if l := [2]cnf.Lit{a, b}[i]; l == cnf.NoLit {
			omitted = child.appendTerms(omitted, n.unit)
		} else if child.node.encoder != nil {
			outputs = append(outputs, Term{l, n.unit / child.getUnit()})
		}
	}
	n.encoder.tracer.DeriveClause(out, outputs, omitted)
}

// GetTraceWeight returns the factor by which the traced terms of the first literal of AtMost have the sum's weights.
// It may change in any release.
func (w *Watchdog) GetTraceWeight() uint64 { return w.gcd << len(w.tares) / w.top.getUnit() }
