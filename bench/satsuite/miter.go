package main

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
)

// circuit builds the Tseitin encoding of a circuit. Bit vectors have the least significant bit first.
type circuit struct {
	*wcnf.Formula
	zero cnf.Lit
}

func newCircuit() circuit {
	c := circuit{Formula: new(wcnf.Formula)}
	c.zero = c.NewVar().Pos()
	c.AddClause(c.zero.Not())
	return c
}

func (c circuit) newBitVector(width int) []cnf.Lit {
	bits := make([]cnf.Lit, width)
	for i := range bits {
		bits[i] = c.NewVar().Pos()
	}
	return bits
}

func (c circuit) addAnd(a, b cnf.Lit) cnf.Lit {
	out := c.NewVar().Pos()
	c.AddClause(out.Not(), a)
	c.AddClause(out.Not(), b)
	c.AddClause(out, a.Not(), b.Not())
	return out
}

func (c circuit) addXor(a, b cnf.Lit) cnf.Lit {
	out := c.NewVar().Pos()
	c.AddClause(out.Not(), a, b)
	c.AddClause(out.Not(), a.Not(), b.Not())
	c.AddClause(out, a.Not(), b)
	c.AddClause(out, a, b.Not())
	return out
}

// addMultiplier encodes a·b modulo 2^len(a), and sums the partial products in the order of rows.
func (c circuit) addMultiplier(a, b []cnf.Lit, rows []int) []cnf.Lit {
	sum := slices.Repeat([]cnf.Lit{c.zero}, len(a))
	for _, row := range rows {
		carry := c.zero
		for i := row; i < len(sum); i++ {
			bit := c.addAnd(a[i-row], b[row])
			half := c.addXor(sum[i], bit)
			sum[i], carry = c.addXor(half, carry), c.addAnd(c.addAnd(sum[i], bit).Not(), c.addAnd(half, carry).Not()).Not()
		}
	}
	return sum
}

func (c circuit) assertUnequal(x, y []cnf.Lit) *wcnf.Formula {
	var clause []cnf.Lit
	for i := range x {
		clause = append(clause, c.addXor(x[i], y[i]))
	}
	c.AddClause(clause...)
	return c.Formula
}

func listIndices(n int) []int {
	indices := make([]int, n)
	for i := range indices {
		indices[i] = i
	}
	return indices
}

// encodeCommutativityMiter encodes a·b ≠ b·a, which is unsatisfiable.
func encodeCommutativityMiter(width int) *wcnf.Formula {
	c := newCircuit()
	a, b := c.newBitVector(width), c.newBitVector(width)
	return c.assertUnequal(c.addMultiplier(a, b, listIndices(width)), c.addMultiplier(b, a, listIndices(width)))
}

// encodeRowOrderMiter encodes that two summation orders of the partial products differ, which is unsatisfiable.
func encodeRowOrderMiter(width int) *wcnf.Formula {
	c := newCircuit()
	a, b := c.newBitVector(width), c.newBitVector(width)
	rotated := slices.Concat(listIndices(width)[1:], []int{0})
	return c.assertUnequal(c.addMultiplier(a, b, listIndices(width)), c.addMultiplier(a, b, rotated))
}
