package gen

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
)

// This file has the families of uniformly random constraints, whose cores overlap without locality.

func encodeHittingSet(b *builder, n int) {
	isSelected := b.newLits(n)
	for range 6 * n {
		b.AddClause(selectLits(isSelected, b.sampleIndices(0, n, n, 3))...)
	}
	b.addUnitCosts(isSelected, 1, 1)
}

// encodeMaxOnes generates random 3-clauses, and keeps those that a planted assignment satisfies.
func encodeMaxOnes(b *builder, n int) {
	planted := b.newLits(n)
	for v, l := range planted {
		b.AddSoft(b.drawWeight(3), l)
		planted[v] = l.Var().Lit(b.IntN(2) == 0)
	}
	for range 4 * n {
		clause, flips := selectLits(planted, b.sampleIndices(0, n, n, 3)), b.IntN(8)
		for i, l := range clause {
			clause[i] = l ^ cnf.Lit(flips>>i&1)
		}
		if flips != 7 {
			b.AddClause(clause...)
		}
	}
}

func encodeMaxCSP(b *builder, n int) {
	hasValue := b.newOneHotVars(n, 4)
	for _, e := range generateRandomGraph(b.Rand, n, 8) {
		for _, x := range hasValue[e[0]] {
			for _, y := range hasValue[e[1]] {
				if b.IntN(5) < 2 {
					b.AddSoft(1, x.Not(), y.Not())
				}
			}
		}
	}
}

// encodeDecoding encodes syndrome decoding with n bits, n/2 parity checks, and an error in every tenth bit.
func encodeDecoding(b *builder, n int) {
	flipped := b.newLits(n)
	for range n / 2 {
		bits, odd := b.sampleIndices(0, n, n, 5), false
		for _, bit := range bits {
			odd = odd != (bit%10 == 0)
		}
		b.addParity(selectLits(flipped, bits), odd)
	}
	b.addUnitCosts(flipped, 5, 15)
}

// addParity adds the direct encoding of the constraint that the XOR of lits equals odd.
func (b *builder) addParity(lits []cnf.Lit, odd bool) {
	for signs := range 1 << len(lits) {
		clause, isOdd := slices.Clone(lits), false
		for i := range clause {
			if signs>>i&1 == 1 {
				clause[i], isOdd = clause[i].Not(), !isOdd
			}
		}
		if isOdd != odd {
			b.AddClause(clause...)
		}
	}
}
