package portfolio

import (
	"slices"
	"testing"

	"github.com/satchel/satchel/bench/gen"
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/internal/testutil/graphtest"
	"github.com/satchel/satchel/portfolio/features"
	"github.com/satchel/satchel/solvers/work"
)

func TestExplainFallsBackToMinDegree(t *testing.T) {
	expectedByLimit := map[work.Ticks]string{10: "min-degree", 20_000: "min-degree", maxMinFillTicks: "min-fill"}
	for tickLimit, expected := range expectedByLimit {
		order, d, err := computeInitialDecomposition(t.Context(), graphtest.NewGrid(30, 30), tickLimit)
		if err != nil || order != expected || d.Width() < 30 || d.Width() > 60 {
			t.Errorf("tick limit %d: got order %s, decomposition %+v and error %v, expected order %s",
				tickLimit, order, d.Decomposition, err, expected)
		}
	}
}

func TestExplainGivesFixedSharesForLinearConstraints(t *testing.T) {
	c := wcnf.AtMost{Lits: []cnf.Lit{0, 2, 4, 6}, Weights: []int64{1, 1, 1, 1}, Bound: 2}
	f := &wcnf.Formula{NumVars: 4, AtMosts: []wcnf.AtMost{c}}
	e, err := Explain(t.Context(), f, Options{})
	if err != nil || !e.IsLinear || len(e.Stages) != 1 || e.Stages[0].Shares["cuttingplanes"] == 0 {
		t.Errorf("got %+v and the error %v, expected one stage with a share for cuttingplanes", e, err)
	}
}

func TestExplanationNamesTheEngineWithTheLargestShare(t *testing.T) {
	m, _ := BuiltInSelector()
	for _, family := range slices.DeleteFunc(gen.Families(), gen.Family.IsGraph) {
		e, err := Explain(t.Context(), family.GenerateFormula(family.ScaleSize(0.3), 1), Options{})
		if err != nil {
			t.Fatal(err)
		}
		totals := map[string]float64{}
		for _, stage := range e.Stages {
			for name, share := range stage.Shares {
				totals[name] += share
			}
		}
		for _, name := range m.Solvers {
			if totals[name] > totals[e.BestSolver]+1e-3 {
				t.Errorf("%s: got the leader %s, expected the largest of the shares %v", family.Name, e.BestSolver, totals)
			}
		}
	}
}

// Some of the formulas have an empty hard clause, before or after preprocessing.
func TestEachFormulaHasTheSearchFeatures(t *testing.T) {
	for seed := range testutil.GetSeedCount(300) {
		f := testutil.RandomFormula(seed, 12, 100)
		if seed%10 == 0 {
			f.Hard.Add()
		}
		vector, err := ComputeFeatures(t.Context(), f, true)
		if err != nil || !slices.Equal(vector.Names, features.ListSearchNames()) || len(vector.Values) != len(vector.Names) {
			t.Fatalf("seed %d: got %+v and error %v, expected a value for each search feature", seed, vector, err)
		}
	}
}
