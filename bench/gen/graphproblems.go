package gen

import "github.com/satchel/satchel/encode/cnf"

// This file has the families that encode a graph problem.

func encodeMaxCut(b *builder, n int) {
	side := b.newLits(n)
	for _, e := range generateRandomGraph(b.Rand, n, 8) {
		b.addSoftEquivalence(b.drawWeight(9), side[e[0]], side[e[1]].Not())
	}
}

func encodeSpinGlass(b *builder, n int) {
	spinUp := b.newLits(n)
	for _, e := range generateGridGraph(n) {
		b.addSoftEquivalence(b.drawWeight(100), spinUp[e[0]], spinUp[e[1]].Var().Lit(b.IntN(2) == 0))
	}
}

func encodeVertexCover(b *builder, n int) {
	isSelected := b.newLits(n)
	for _, e := range generateRandomGraph(b.Rand, n, 10) {
		b.AddClause(isSelected[e[0]], isSelected[e[1]])
	}
	b.addUnitCosts(isSelected, 10, 30)
}

func encodeDominatingSet(b *builder, n int) {
	isSelected, g := b.newLits(n), newGraph(n, generateGeometricGraph(b.Rand, n, 9))
	for v := range g.Vertices() {
		dominators := []cnf.Lit{isSelected[v]}
		for _, u := range g.Neighbors(v) {
			dominators = append(dominators, isSelected[u])
		}
		b.AddClause(dominators...)
	}
	b.addUnitCosts(isSelected, 5, 10)
}

func encodeColoring(b *builder, n int) {
	hasValue := b.newOneHotVars(n, 4)
	b.AddClause(hasValue[0][0])
	for _, e := range generateRandomGraph(b.Rand, n, 11) {
		isConflict := b.newLits(1)
		for color := range 4 {
			b.AddClause(hasValue[e[0]][color].Not(), hasValue[e[1]][color].Not(), isConflict[0])
		}
		b.addUnitCosts(isConflict, 1, 5)
	}
}

// encodeClustering encodes correlation clustering, with a variable for each pair of points whose indices differ by
// at most band, and transitivity clauses over these variables.
func encodeClustering(b *builder, n int) {
	const band = 9
	sameCluster, group := make([][]cnf.Lit, n), make([]int, n)
	for v := range n {
		sameCluster[v], group[v] = b.newLits(min(v, band)), b.IntN(3)
		for d, l := range sameCluster[v] {
			u := v - 1 - d
			b.AddSoft(b.drawWeight(20), l.Var().Lit(group[u] == group[v] != (b.IntN(4) == 0)))
			for e, m := range sameCluster[v][:d] {
				third := sameCluster[v-1-e][d-e-1]
				b.AddClause(l.Not(), m.Not(), third)
				b.AddClause(l.Not(), m, third.Not())
				b.AddClause(l, m.Not(), third.Not())
			}
		}
	}
}
