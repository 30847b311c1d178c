package ilp

import (
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/solvers/work"
)

func TestRowsCoversAndMIRCutsAreValidInequalities(t *testing.T) {
	violatedCount := 0
	for seed := range testutil.GetSeedCount(1500) {
		rng, k := testutil.NewRand(seed), knapsack{}
		x := make([]float64, 2+rng.IntN(8))
		var total uint64
		var columns []cnf.Lit
		for j := range cnf.Var(len(x)) {
			x[j], columns = []float64{0, 1, rng.Float64()}[rng.IntN(3)], append(columns, j.Pos())
			k.items = append(k.items, pb.Term{Lit: j.Lit(rng.IntN(2) == 0), Weight: 1 + rng.Uint64N(8<<(seed%3*25))})
			total += k.items[j].Weight
		}
		k.capacity = rng.Uint64N(total)
		rows := []row{k.toRow()}
		if cut, ok := k.findLiftedCover(x, work.NewClock(t.Context())); ok {
			rows = append(rows, cut.toRow())
			if rows[1].computeEfficacy(x) > 0 && rows[0].computeEfficacy(x) <= 0 {
				violatedCount++
			}
		}
		sum := newRowSum(len(x))
		if cut, ok := sum.deriveMIRCut(&rows[0], 1+rng.Int64N(8<<(seed%2*20)), x); ok {
			rows = append(rows, cut)
		}
		for set := range 1 << len(x) {
			m, weight := make(cnf.Model, len(x)), uint64(0)
			for j, item := range k.items {
				m[j] = set>>j&1 == 1
				if m.Holds(item.Lit) {
					weight += item.Weight
				}
			}
			for _, c := range rows {
				if weight <= k.capacity && !isRowSatisfied(m, columns, c) {
					t.Fatalf("seed %d: got row %+v, expected it to admit assignment %v of knapsack %+v", seed, c, m, k)
				}
			}
		}
	}
	if violatedCount == 0 {
		t.Error("got no violated cover cut, expected at least one")
	}
}
