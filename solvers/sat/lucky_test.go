package sat_test

import (
	"testing"

	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/solvers/sat"
)

// Each clause has a positive literal, so assigning all variables true is a model, while the default phase is false.
func TestLuckyPhasesAvoidConflicts(t *testing.T) {
	const varCount = 100
	for seed := range testutil.GetSeedCount(400) / 10 {
		f, rng := &wcnf.Formula{NumVars: varCount}, testutil.NewRand(seed)
		for f.Hard.Len() < 5*varCount {
			if clause := testutil.RandomClause(rng, varCount, 3); clause[0].IsPos() || clause[1].IsPos() {
				f.AddClause(clause...)
			}
		}
		s := loadSolver(t, f)
		s.FindLuckyPhases()
		if got := s.Solve(nil, sat.Limit{}); got != sat.Sat || s.Stats().Conflicts != 0 {
			t.Fatalf("seed %d: got %v after %d conflicts, expected sat after 0", seed, got, s.Stats().Conflicts)
		}
		if _, err := f.Check(s.Model()); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}
