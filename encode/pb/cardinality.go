// Package pb encodes cardinality and pseudo-Boolean constraints as clauses, for programs that build formulas directly:
// see [Encoder]. A model of package encode does this automatically.
package pb

import (
	"math"

	"github.com/satchel/satchel/encode/cnf"
)

// Method is an encoding of the sum of two unary numbers.
type Method uint8

const (
	// Totalizer is the encoding of Bailleux and Boufkhad (CP 2003), extended on
	// demand (Martins et al., CP 2014). It has few variables, and O(nk) clauses
	// for n inputs and bounds up to k.
	Totalizer Method = iota
	// Sorter is Batcher's odd-even merging network, restricted to the outputs in use, with direct merges where they are
	// smaller (Abío et al., CP 2013). It has O(n log² k) clauses.
	Sorter
)

// Encoder writes cardinality and pseudo-Boolean encodings to a sink. Cardinality and Watchdog are incremental: they
// write only the clauses that the bounds requested so far need. They are encoded in one direction: enough true inputs
// imply an output, but false inputs do not imply its negation.
type Encoder struct {
	sink             cnf.Sink
	maxDirectClauses int // an output that needs more clauses than this is encoded with comparators
	clause           [4]cnf.Lit
	tracer           Tracer // may be nil

	stopped        bool // the result of the latest checkStopped
	uncheckedCount int  // clauses written since then
}

// Stopper is an optional interface of an Encoder's sink. While IsStopped returns true, the Encoder writes no clauses,
// and the literals that it returns are unconstrained, so they must not be used for a result. A Cardinality remains
// valid: a later call completes its definitions.
type Stopper interface{ IsStopped() bool }

const (
	stopCheckInterval      = 1024 // the number of clauses between two calls of IsStopped
	maxSorterDirectClauses = 8    // Encoder.maxDirectClauses for the method Sorter
)

func (e *Encoder) checkStopped() bool {
	stopper, ok := e.sink.(Stopper)
	e.stopped, e.uncheckedCount = ok && stopper.IsStopped(), 0
	return e.stopped
}

// NewEncoder returns an encoder that adds unary numbers by the given method.
func NewEncoder(sink cnf.Sink, method Method) *Encoder {
	if method == Sorter {
		return &Encoder{sink: sink, maxDirectClauses: maxSorterDirectClauses}
	}
	return &Encoder{sink: sink, maxDirectClauses: math.MaxInt}
}

func (e *Encoder) addClause(lits ...cnf.Lit) {
	if e.stopped {
		return
	}
	e.sink.AddClause(e.clause[:copy(e.clause[:], lits)]...)
	e.uncheckedCount++
	if e.uncheckedCount >= stopCheckInterval {
		e.checkStopped()
	}
}

// Cardinality is a unary counter of the true literals in a list. Counters can share subtrees. The zero value has no
// inputs.
type Cardinality struct {
	// The outputs are node's digits offset, offset+stride and so on, so halving a counter needs no clauses.
	node           *node
	offset, stride int
}

// node is a literal, or the sum of two counters.
type node struct {
	digits    []cnf.Lit // digits[i] is true if the sum exceeds i; NoLit if it is not encoded yet
	size      int
	unit      uint64 // see Cardinality.getUnit; only a Tracer needs it
	encoder   *Encoder
	a, b      Cardinality
	odd, even Cardinality // the two recursive merges of an odd-even merge
}

// Size returns the maximum value of the counter.
func (c Cardinality) Size() int {
	if c.node == nil || c.node.size <= c.offset {
		return 0
	}
	return (c.node.size - c.offset + c.stride - 1) / c.stride
}

// AtLeast returns a literal that is true whenever the counter is at least k, for k in [1, Size]. Its negation enforces
// "fewer than k": unit propagation sets the other inputs to false once k-1 are true.
func (c Cardinality) AtLeast(k int) cnf.Lit {
	e := c.node.encoder
	if e != nil && e.stopped {
		e.checkStopped()
	}
	if l := c.encodeDigit(k - 1); l != cnf.NoLit {
		return l
	}
	return e.sink.NewVar().Pos()
}

// encodeDigit returns output i, or NoLit if the encoder stops before the digit's definition is complete.
func (c Cardinality) encodeDigit(i int) cnf.Lit { return c.node.encodeDigit(c.offset + i*c.stride) }

// halveUp and halveDown return the counter divided by two, rounded up and down.
func (c Cardinality) halveUp() Cardinality { return Cardinality{c.node, c.offset, 2 * c.stride} }
func (c Cardinality) halveDown() Cardinality {
	return Cardinality{c.node, c.offset + c.stride, 2 * c.stride}
}

// NewUnitCardinality returns the counter whose only input is l.
func NewUnitCardinality(l cnf.Lit) Cardinality {
	return Cardinality{node: &node{digits: []cnf.Lit{l}, size: 1, unit: 1}, stride: 1}
}

// EncodeCardinality returns a counter of lits. It writes no clause before AtLeast is called.
func (e *Encoder) EncodeCardinality(lits []cnf.Lit) Cardinality {
	parts := make([]Cardinality, len(lits))
	for i, l := range lits {
		parts[i] = NewUnitCardinality(l)
	}
	return e.MergeCardinalities(parts...)
}

// MergeCardinalities returns the sum of counters, as a tree that is balanced by their sizes.
func (e *Encoder) MergeCardinalities(parts ...Cardinality) Cardinality {
	switch len(parts) {
	case 0:
		return Cardinality{}
	case 1:
		return parts[0]
	}
	total := 0
	for _, p := range parts {
		total += p.Size()
	}
	split, left := 1, parts[0].Size()
	for ; split < len(parts)-1 && 2*left+parts[split].Size() <= total; split++ {
		left += parts[split].Size()
	}
	return e.mergePair(e.MergeCardinalities(parts[:split]...), e.MergeCardinalities(parts[split:]...))
}

func (e *Encoder) mergePair(a, b Cardinality) Cardinality {
	switch {
	case a.Size() == 0:
		return b
	case b.Size() == 0:
		return a
	}
	sum := &node{size: a.Size() + b.Size(), unit: max(a.getUnit(), b.getUnit()), encoder: e, a: a, b: b}
	return Cardinality{node: sum, stride: 1}
}

func (n *node) encodeDigit(i int) cnf.Lit {
	for len(n.digits) <= i {
		n.digits = append(n.digits, cnf.NoLit)
	}
	if n.digits[i] == cnf.NoLit && !n.encoder.stopped {
		if min(i+1, n.size-i, n.a.Size(), n.b.Size()) <= n.encoder.maxDirectClauses {
			n.digits[i] = n.encodeDirectDigit(i)
		} else {
			n.digits[i] = n.encodeComparatorDigit(i)
		}
		if n.encoder.stopped {
			n.digits[i] = cnf.NoLit
		}
	}
	return n.digits[i]
}

// encodeDirectDigit encodes output i as in a totalizer: one clause for each way to split i+1 between n.a and n.b.
func (n *node) encodeDirectDigit(i int) cnf.Lit {
	e, k := n.encoder, i+1
	out := e.sink.NewVar().Pos()
	n.traceOutput(out, k)
	for fromA := max(0, k-n.b.Size()); fromA <= min(k, n.a.Size()) && !e.stopped; fromA++ {
		a, b := cnf.NoLit, cnf.NoLit
		if fromA > 0 {
			a = n.a.encodeDigit(fromA - 1)
		}
		if fromA < k {
			b = n.b.encodeDigit(i - fromA)
		}
		n.traceClause(out, a, b)
		switch fromA {
		case 0:
			e.addClause(b.Not(), out)
		case k:
			e.addClause(a.Not(), out)
		default:
			e.addClause(a.Not(), b.Not(), out)
		}
	}
	return out
}

// encodeComparatorDigit encodes output i > 0 of an odd-even merge.
func (n *node) encodeComparatorDigit(i int) cnf.Lit {
	e := n.encoder
	if n.odd.node == nil {
		n.odd, n.even = e.mergePair(n.a.halveUp(), n.b.halveUp()), e.mergePair(n.a.halveDown(), n.b.halveDown())
	}
	j := (i + 1) / 2
	switch {
	case j >= n.odd.Size():
		return n.even.encodeDigit(j - 1)
	case j > n.even.Size():
		return n.odd.encodeDigit(j)
	}
	x, y := n.odd.encodeDigit(j), n.even.encodeDigit(j-1)
	out := e.sink.NewVar().Pos()
	if i%2 == 1 {
		e.addClause(x.Not(), out)
		e.addClause(y.Not(), out)
	} else {
		e.addClause(x.Not(), y.Not(), out)
	}
	return out
}
