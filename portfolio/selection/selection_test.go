package selection_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/portfolio/scenario"
	"github.com/satchel/satchel/portfolio/selection"
)

// newPlantedScenario has three families, which the feature "kind" identifies. A different solver solves each.
func newPlantedScenario() *scenario.Scenario {
	rng := testutil.NewRand(1)
	s := &scenario.Scenario{Cutoff: 100, Solvers: []string{"a", "b", "c"}, Features: []string{"noise", "kind", "rare"}}
	for i := range 90 {
		in := &scenario.Instance{
			Name:     fmt.Sprintf("f%d/%d", i%3, i),
			Features: []float64{rng.Float64() / 100, float64(i%3*10) + rng.Float64(), math.NaN()},
			Runs:     slices.Repeat([]scenario.Run{{Seconds: 100, Status: scenario.Timeout}}, 3),
		}
		in.Runs[i%3] = scenario.Run{Seconds: 1 + rng.Float64(), Status: scenario.OK}
		s.Instances = append(s.Instances, in)
	}
	s.LabelFamilies()
	return s
}

func crossValidate(t *testing.T, data *scenario.Scenario, folds []int, s selection.Settings) selection.Metrics {
	t.Helper()
	splits, _ := selection.NewSplits(data, folds)
	outcomes, err := selection.Evaluate(t.Context(), splits, selection.NewTrainer(s))
	if err != nil {
		t.Fatal(err)
	}
	return selection.ComputeMetrics(outcomes)
}

func TestEveryModelFindsThePlantedRule(t *testing.T) {
	data := newPlantedScenario()
	for _, name := range selection.ModelNames() {
		m := crossValidate(t, data, data.AssignStratifiedFolds(3, 1),
			selection.Settings{Model: name, TreeCount: 20, MaxClusters: 9})
		if m.GapClosure < 0.9 || m.Accuracy < 0.9 || m.MCC < 0.85 {
			t.Errorf("%s: got %+v, expected gap closure and accuracy >= 0.9 and MCC >= 0.85", name, m)
		}
	}
}

func TestDefaultModelTimeSlicesWithUninformativeFeatures(t *testing.T) {
	data := newPlantedScenario()
	for _, in := range data.Instances {
		in.Features[1] = 0
	}
	folds := data.AssignStratifiedFolds(3, 1)
	single := crossValidate(t, data, folds, selection.Settings{Model: "dsp"})
	if sliced := crossValidate(t, data, folds, selection.Settings{}); single.GapClosure > 0.3 || sliced.GapClosure < 0.9 {
		t.Errorf("got dsp %+v and default %+v, expected gap closures <= 0.3 and >= 0.9", single, sliced)
	}
}

func TestSmallGroupFallbacks(t *testing.T) {
	data := newPlantedScenario().Filter(func(i int) bool { return i%3 == 0 || i < 6 }) // f1 and f2 keep two instances each
	for name, expected := range map[string]string{"fhp": "b", "fhp-sbs": "a"} {
		m, err := selection.Train(data, selection.Settings{Model: name, MinFamilySize: 1})
		if err != nil || m.Groups()[0].Solver != "" || m.Groups()[1].Solver != expected {
			t.Errorf("%s: got groups %+v, error %v; expected a forest, then solver %s", name, m.Groups(), err, expected)
		}
	}
}

func TestComputeCostFollowsStageShares(t *testing.T) {
	data := &scenario.Scenario{Cutoff: 100}
	s := selection.Schedule{Stages: []selection.Stage{
		{Until: 10, Shares: []float64{0.5, 0.5}}, {Until: math.Inf(1), Shares: []float64{0, 1}},
	}}
	for seconds, expected := range map[[2]float64]float64{{4, 20}: 8, {6, 20}: 25, {6, 96}: 200} {
		in := &scenario.Instance{Runs: []scenario.Run{newSolvedRun(seconds[0]), newSolvedRun(seconds[1])}}
		if actual := selection.ComputeCost(data, in, s, 0); actual != expected {
			t.Errorf("%v: got %v, expected %v", seconds, actual, expected)
		}
	}
	// The first solver ends at 8 or never, the second at 25 or never: 8/2 + 25/4 + 200/4.
	in := &scenario.Instance{Runs: []scenario.Run{
		data.CombineRepetitions([]scenario.Run{newSolvedRun(4), newSolvedRun(6)}),
		data.CombineRepetitions([]scenario.Run{newSolvedRun(20), newSolvedRun(96)}),
	}}
	if actual := selection.ComputeCost(data, in, s, 0); actual != 60.25 {
		t.Errorf("with repetitions: got %v, expected 60.25", actual)
	}
}

func newSolvedRun(seconds float64) scenario.Run {
	return scenario.Run{Seconds: seconds, Status: scenario.OK}
}

func TestFeatureCostsApplyOnlyToModels(t *testing.T) {
	for _, c := range []struct {
		featureCost float64
		presolved   bool
		expected    float64
	}{{50, false, 52}, {99, false, 200}, {1, true, 1}, {100, true, 200}} {
		data := newPlantedScenario()
		for i, in := range data.Instances {
			in.Runs[i%3], in.FeatureCost, in.Presolved = newSolvedRun(2), c.featureCost, c.presolved
		}
		m := crossValidate(t, data, data.AssignStratifiedFolds(3, 1), selection.Settings{Model: "dsp"})
		if math.Abs(m.PAR2-c.expected)+math.Abs(m.VBS-2)+math.Abs(m.SBS-134) > 1e-9 ||
			m.SingleSolverGapClosure != m.GapClosure {
			t.Errorf("case %+v: got metrics %+v, expected PAR2 %v, VBS 2 and SBS 134", c, m, c.expected)
		}
	}
}

func TestAgreementMatchesConfusionMatrix(t *testing.T) {
	// Confusion matrix [[2 1 0] [0 1 1] [0 0 1]]: (4·6 − 12) / √(24·22).
	accuracy, mcc := selection.ComputeAgreement([]int{0, 0, 0, 1, 1, 2}, []int{0, 0, 1, 1, 2, 2})
	if accuracy != 4.0/6 || math.Abs(mcc-12/math.Sqrt(24*22)) > 1e-12 {
		t.Errorf("got accuracy %v and MCC %v, expected 4/6 and 12/sqrt(24*22)", accuracy, mcc)
	}
}

func TestBeamSearchHasLowerVBSThanGreedySearch(t *testing.T) {
	data := &scenario.Scenario{Cutoff: 100, Solvers: []string{"all-round", "left", "right"}}
	for _, row := range [][]float64{{4, 1, 9}, {4, 9, 1}} {
		in := new(scenario.Instance)
		for _, seconds := range row {
			in.Runs = append(in.Runs, scenario.Run{Seconds: seconds, Status: scenario.OK})
		}
		data.Instances = append(data.Instances, in)
	}
	greedy, wide := selection.BeamSearch(data, 2, 1)[1], selection.BeamSearch(data, 2, 3)[1]
	if greedy.VBS != 2.5 || !slices.Equal(wide.Solvers, []string{"left", "right"}) {
		t.Errorf("got %v for width 1 and %v for width 3, expected VBS 2.5 and [left right]", greedy, wide)
	}
}

func TestSaveAndLoadPreserveExplanations(t *testing.T) {
	for _, name := range selection.ModelNames() {
		m, err := selection.Train(newPlantedScenario(), selection.Settings{Model: name, TreeCount: 10, MaxClusters: 3})
		path := filepath.Join(t.TempDir(), "model.json")
		if err != nil || m.Save(path) != nil {
			t.Fatal(err)
		}
		loaded, err := selection.Load(path)
		x := []float64{0.005, 20.5, math.NaN()}
		if err != nil || !reflect.DeepEqual(loaded.Explain(x), m.Explain(x)) {
			t.Fatalf("%s: got error %v, expected equal explanations after loading", name, err)
		}
		e := m.Explain(x)
		if !m.IsClustered() && e.Reasons[0].Feature != "kind" || e.BestSolver != "c" || e.Family != "f2" ||
			e.IsOutlier || !m.Explain([]float64{50, 900, 3}).IsOutlier {
			t.Errorf("%s: got %+v, expected solver c and family f2 by the feature kind", name, e)
		}
	}
}

func TestFormat1ModelsRoundTrip(t *testing.T) {
	for _, name := range []string{"default", "fhp", "chp"} {
		path, savedPath := "testdata/"+name+"-format-1.json", filepath.Join(t.TempDir(), "model.json")
		m, err := selection.Load(path)
		if err != nil || m.Explain([]float64{0.005, 10.5, math.NaN()}).BestSolver != "b" {
			t.Fatalf("%s: got error %v, expected a model that chooses solver b", name, err)
		}
		err = m.Save(savedPath)
		expected, _ := os.ReadFile(path)
		if actual, _ := os.ReadFile(savedPath); err != nil || !bytes.Equal(actual, expected) {
			t.Errorf("%s: got %s, error %v; expected the content of %s", name, actual, err, path)
		}
	}
}

func FuzzModel(f *testing.F) {
	for _, name := range []string{"default", "fhp", "chp"} {
		data := newPlantedScenario().Filter(func(i int) bool { return i < 9 })
		m, _ := selection.Train(data, selection.Settings{Model: name, TreeCount: 1, MinFamilySize: 1})
		text, _ := json.Marshal(m)
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		m, err := selection.Decode(text)
		if err == nil && !slices.Contains(m.Solvers, m.Explain(make([]float64, len(m.Features))).BestSolver) {
			t.Error("the best solver is not one of Solvers")
		}
	})
}
