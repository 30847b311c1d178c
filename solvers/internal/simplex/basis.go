package simplex

import (
	"slices"

	"github.com/satchel/satchel/internal/sliceutil"
	"github.com/satchel/satchel/solvers/work"
)

// Basis is an immutable copy of a basis and its steepest-edge weights.
type Basis struct {
	rowIDs    []int64 // shared with the LP, which only appends to it
	variables []int32
	norms     []float64
}

// SaveBasis returns the current basis.
func (lp *LP) SaveBasis() *Basis {
	lp.ticks += work.Ticks(20 + len(lp.basis)/2)
	return &Basis{lp.rowIDs, slices.Clone(lp.basis), slices.Clone(lp.norms)}
}

// RestoreBasis sets the basis for the next Solve to b, plus the slack variables of the rows added since b was saved. It
// changes nothing and returns false if a row that is binding in b has been dropped.
func (lp *LP) RestoreBasis(b *Basis) bool {
	n := int32(lp.numCols)
	newIndex, keptCount := slices.Repeat([]int32{-1}, len(b.rowIDs)), int32(0)
	for i, id := range b.rowIDs {
		if int(keptCount) < len(lp.rowIDs) && lp.rowIDs[keptCount] == id {
			newIndex[i] = keptCount
			keptCount++
		}
	}
	basis, norms := lp.saved.basis[:0], lp.saved.norms[:0]
	for p, v := range b.variables {
		if v >= n {
			if newIndex[v-n] < 0 {
				continue
			}
			v = n + newIndex[v-n]
		}
		basis, norms = append(basis, v), append(norms, b.norms[p])
	}
	lp.ticks += work.Ticks(20 + 2*len(b.variables))
	if len(basis) != int(keptCount) {
		return false
	}
	for i := keptCount; int(i) < len(lp.rows); i++ {
		basis, norms = append(basis, n+i), append(norms, 1)
	}
	lp.basis, lp.norms, lp.saved.basis, lp.saved.norms = basis, norms, lp.basis, lp.norms
	lp.position, lp.factored = sliceutil.Resize(lp.position[:0], len(lp.x), -1), false
	for p, v := range basis {
		lp.position[v] = int32(p)
	}
	return true
}
