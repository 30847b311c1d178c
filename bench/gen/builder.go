package gen

import (
	"math/rand/v2"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/encode/wcnf"
)

// builder is a formula under construction, with its random number generator.
type builder struct {
	*wcnf.Formula
	*rand.Rand
}

func (b *builder) newLits(n int) []cnf.Lit {
	lits := make([]cnf.Lit, n)
	for i := range lits {
		lits[i] = b.NewVar().Pos()
	}
	return lits
}

// newOneHotVars returns n rows of k new literals, with an exactly-one constraint on each row.
func (b *builder) newOneHotVars(n, k int) [][]cnf.Lit {
	rows := make([][]cnf.Lit, n)
	for i := range rows {
		rows[i] = b.newLits(k)
		b.AddClause(rows[i]...)
		b.addAtMostOne(rows[i])
	}
	return rows
}

func (b *builder) drawWeight(maxWeight uint64) uint64 { return 1 + b.Uint64N(maxWeight) }

// sampleIndices returns up to k distinct indices in [0, n) that are within radius of center.
func (b *builder) sampleIndices(center, radius, n, k int) (selected []int) {
	lo, hi := max(0, center-radius), min(n, center+radius+1)
	for len(selected) < min(k, hi-lo) {
		if i := lo + b.IntN(hi-lo); !slices.Contains(selected, i) {
			selected = append(selected, i)
		}
	}
	return selected
}

func selectLits(lits []cnf.Lit, indices []int) (selected []cnf.Lit) {
	for _, i := range indices {
		selected = append(selected, lits[i])
	}
	return selected
}

func (b *builder) addAtMostOne(lits []cnf.Lit) {
	for i, l := range lits {
		for _, other := range lits[:i] {
			b.AddClause(other.Not(), l.Not())
		}
	}
}

func (b *builder) addAtMost(k int, lits []cnf.Lit) {
	if k < len(lits) {
		b.AddClause(pb.NewEncoder(b, pb.Totalizer).EncodeCardinality(lits).AtLeast(k + 1).Not())
	}
}

// addUnitCosts adds the soft clause (¬l) for each l in lits, with a random weight in [minWeight, maxWeight].
func (b *builder) addUnitCosts(lits []cnf.Lit, minWeight, maxWeight uint64) {
	for _, l := range lits {
		b.AddSoft(minWeight-1+b.drawWeight(maxWeight-minWeight+1), l.Not())
	}
}

// addSoftEquivalence adds soft clauses whose cost is weight if x and y differ.
func (b *builder) addSoftEquivalence(weight uint64, x, y cnf.Lit) {
	b.AddSoft(weight, x, y.Not())
	b.AddSoft(weight, x.Not(), y)
}
