//go:build oracle && unix

package portfolio_test

import (
	"testing"

	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/portfolio"
	"github.com/satchel/satchel/portfolio/selection"
)

func TestClaspAndToulbar2AsExternalSolvers(t *testing.T) {
	externals := []portfolio.ExternalSolver{
		{Name: "clasp", Command: []string{"clasp", "{}"}, Dialect: wcnf.DialectOld},
		{Name: "toulbar2", Command: []string{"toulbar2", "-s", "{}"}, Dialect: wcnf.DialectOld},
	}
	models := []*selection.Model{
		trainPreference(t, "dsp", "clasp", "toulbar2"), trainPreference(t, "dsp", "toulbar2", "clasp"),
		trainPreference(t, "default", "clasp", "toulbar2"),
	}
	claimCounts := map[string]int{}
	for seed := range testutil.GetSeedCount(150) {
		f := testutil.RandomFormula(seed, 14, 1000)
		expected, _ := testutil.SolveByBruteForce(f)
		a, err := portfolio.Solve(t.Context(), f, portfolio.Options{
			Selector: models[seed%3], Externals: externals,
			Params: map[string]float64{"auto.presolve_ticks": 0, "auto.presolve_effort": 0},
		})
		claimCounts[a.ClaimedBy]++
		if err != nil || (expected == testutil.NoModel) != (a.Status == wcnf.Unsatisfiable) ||
			expected != testutil.NoModel && (a.Status != wcnf.Optimum || a.Cost != expected) {
			t.Errorf("seed %d: got %+v and error %v, expected the optimum %d", seed, a, err, expected)
		}
	}
	if claimCounts["clasp"] == 0 || claimCounts["toulbar2"] == 0 {
		t.Errorf("got the claim counts %v, expected some for both solvers", claimCounts)
	}
	t.Log(claimCounts)
}
