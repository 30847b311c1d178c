package wcnf_test

import (
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
)

func TestNormalFormIsEquivalent(t *testing.T) {
	const varCount = 9
	for seed := range testutil.GetSeedCount(1000) {
		c, f := testutil.RandomAtMost(testutil.NewRand(seed), varCount), &wcnf.Formula{NumVars: varCount}
		if normal, isNeeded := c.Normalize(f.AddClause); isNeeded {
			f.AtMosts = append(f.AtMosts, normal)
			if normal.Weights[0] > min(normal.Bound, normal.ComputeExcess()) {
				t.Fatalf("seed %d: got %+v, expected no weight above the bound or the excess", seed, normal)
			}
		}
		model := make(cnf.Model, varCount)
		for values := range 1 << varCount {
			for v := range model {
				model[v] = values>>v&1 == 1
			}
			if _, err := f.Check(model); (err == nil) != c.Holds(model) {
				t.Fatalf("seed %d: got the error %v for %v, expected the value of %+v", seed, err, model, c)
			}
		}
	}
}
