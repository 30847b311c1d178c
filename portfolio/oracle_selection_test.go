//go:build oracle

package portfolio_test

import (
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/satchel/satchel/bench/scenarioio"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/csvutil"
	"github.com/satchel/satchel/portfolio/features"
	"github.com/satchel/satchel/portfolio/selection"
	"github.com/satchel/satchel/solvers/work"
)

// forEachReferenceRow calls visit with each row of a table in the corpus, as a map from column name to cell.
func forEachReferenceRow(t *testing.T, name string, visit func(row map[string]string)) {
	t.Helper()
	table, err := csvutil.Load(getCorpusPath("selection", name))
	if err != nil {
		t.Fatal(err)
	}
	for _, record := range table.Rows {
		row := map[string]string{}
		for i, cell := range record.Cells {
			row[table.Header[i]] = cell
		}
		visit(row)
	}
}

func isWithinTolerance(got float64, cell string, tolerance float64) bool {
	expected, err := strconv.ParseFloat(cell, 64)
	return err == nil && math.Abs(got-expected) <= tolerance*max(1, expected)
}

func TestReferenceFeaturesOfGBD(t *testing.T) {
	forEachReferenceRow(t, "gbd-expected.csv", func(row map[string]string) {
		f, _, err := wcnf.ReadFile(t.Context(), getCorpusPath("wcnf", row["path"]))
		if err != nil {
			t.Fatal(err)
		}
		v, compared := features.ComputeForFormula(f, work.NewClock(t.Context())), 1
		for i, name := range v.Names {
			if expected, listed := row[name]; listed {
				compared++
				if !isWithinTolerance(v.Values[i], expected, 1e-9) {
					t.Errorf("%s: %s is %v, expected %s", row["path"], name, v.Values[i], expected)
				}
			}
		}
		if compared != len(row) {
			t.Fatalf("got %d compared columns, expected %d", compared, len(row))
		}
	})
}

func TestReferenceBaselinesOfASlib(t *testing.T) {
	forEachReferenceRow(t, "reference.csv", func(row map[string]string) {
		if row["split"] != "cv" || row["par"] != "2" || row["model"] != "DSP" || row["presolve"] != "0" {
			return
		}
		data, err := scenarioio.ReadASlib(getCorpusPath("selection", "aslib", row["scenario"]), "*")
		if err != nil {
			t.Fatal(err)
		}
		data.IgnoreFeatureCosts() // as in the reference, which also uses all feature steps
		splits, _ := selection.NewSplits(data, data.ListStoredFolds()[0])
		outcomes, err := selection.Evaluate(t.Context(), splits, selection.NewTrainer(selection.Settings{Model: "dsp"}))
		m := selection.ComputeMetrics(outcomes)
		if err != nil || !isWithinTolerance(m.SBS, row["sbs"], 1e-6) || !isWithinTolerance(m.VBS, row["vbs"], 1e-6) ||
			!isWithinTolerance(m.Accuracy, row["accuracy"], 0.03) {
			t.Errorf("got %+v, error %v; expected %v", m, err, row)
		}
	})
}

func TestReferencePortfolioOfTheThesis(t *testing.T) {
	data, err := scenarioio.ReadRuntimes(getCorpusPath("selection", "mse2023-weighted.csv"), 3600)
	if err != nil {
		t.Fatal(err)
	}
	expected := []string{"WMaxCDCL-S6-HS12", "CASHWMAXSAT-CorePlus", "CGSS2"}
	if got := selection.BeamSearch(data, 3, 20)[2]; !slices.Equal(got.Solvers, expected) {
		t.Errorf("got %+v, expected solvers %v", got, expected)
	}
}
