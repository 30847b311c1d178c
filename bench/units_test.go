//go:build unix

package bench_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/satchel/satchel/bench"
	"github.com/satchel/satchel/encode/wcnf"
)

func TestCostsAreStoredInTheUnitsOfTheFile(t *testing.T) {
	for _, test := range []struct {
		name, content       string
		best, second        string // objective values
		bestModel, model    string
		bestCost, otherCost uint64
	}{
		{"min.opb", "min: -7 x1 -2 x2;\n+1 x1 +1 x2 = 1;\n", "-7", "-2", "x1 -x2", "-x1 x2", 2, 7},
		{"max.opb", "max: +7 x1 +2 x2;\n+1 x1 +1 x2 = 1;\n", "7", "2", "x1 -x2", "-x1 x2", 2, 7},
		{"soft.wbo", "soft: ;\n[2] +1 x2 >= 1;\n[7] +1 x1 >= 1;\n+1 x1 +1 x2 = 1;\n", "2", "7", "x1 -x2", "-x1 x2", 2, 7},
		{"decimal.wcnf", "h 1 2 0\n3.75 -1 0\n5 -2 0\n", "3.75", "5", "10", "01", 375, 500},
	} {
		t.Run(test.name, func(t *testing.T) {
			dir := t.TempDir()
			c := newCampaign(t, writeFile(t, dir, "plain.wcnf", formula), newScriptSolver("optimum", printOptimum))
			runSequentially(t, c)
			outputDir := c.Dir
			c = newCampaign(t, writeFile(t, dir, test.name, test.content),
				newPrintingSolver("feasible", `o `+test.second+`\nv `+test.model+`\n`),
				newPrintingSolver("wrong", `o `+test.second+`\ns OPTIMUM FOUND\nv `+test.model+`\n`))
			c.Dir = outputDir
			attachKnownCosts(t, c, dir, test.name+","+test.best+",1")
			runSequentially(t, c)
			results := assertStoredStatuses(t, c.Dir, bench.Optimum, bench.Feasible, bench.Wrong)
			if results.Runs[1].Cost != test.otherCost || results.Instances[0].Known.Cost != test.bestCost ||
				c.Instances[0].Known.Cost != test.bestCost || results.Traces[1].Points[0].Cost != test.otherCost {
				t.Errorf("got results %+v and known cost %+v, expected %+v", results, results.Instances[0].Known, test)
			}
			rows := string(readFile(t, filepath.Join(c.Dir, "runs.csv")))
			if !strings.Contains(rows, ",feasible,"+test.second+",") || !strings.Contains(rows, "of cost "+test.best) {
				t.Errorf("expected the costs %s and %s in runs.csv, got\n%s", test.second, test.best, rows)
			}
			if isFormat1 := strings.HasSuffix(rows, ",1\n"); isFormat1 != (test.name == "soft.wbo") {
				t.Errorf("got format 1: %t, expected it only for soft.wbo; runs.csv:\n%s", isFormat1, rows)
			}
			c.Solvers = []bench.Solver{
				newPrintingSolver("optimum too", `o `+test.best+`\ns OPTIMUM FOUND\nv `+test.bestModel+`\n`),
			}
			assertStatuses(t, c)
		})
	}
}

func TestDecisionProblemIsSolvedByAModel(t *testing.T) {
	assertStatuses(t, newCampaign(t, writeFile(t, t.TempDir(), "a.opb", "+1 x1 +1 x2 = 1;\n"),
		newPrintingSolver("optimum", `s SATISFIABLE\nv x1 -x2\n`),
		newPrintingSolver("wrong model", `s SATISFIABLE\nv x1 x2\n`),
		newPrintingSolver("wrong refutation", `s UNSATISFIABLE\n`)))
}

func TestImpossibleKnownCostIsAnError(t *testing.T) {
	dir := t.TempDir()
	c := newCampaign(t, writeFile(t, dir, "a.wcnf", formula), newScriptSolver("optimum", printOptimum))
	for range 2 { // before and after the instance has a run
		attachKnownCosts(t, c, dir, "a.wcnf,2.5,1")
		if _, err := c.Run(t.Context()); err == nil || !strings.Contains(err.Error(), `known cost "2.5"`) {
			t.Errorf("got error %v, expected one that names the known cost 2.5", err)
		}
		attachKnownCosts(t, c, dir, "a.wcnf,3.0,1")
		assertStatuses(t, c)
	}
}

func TestFormat2Opens(t *testing.T) {
	results := assertStoredStatuses(t, "testdata/campaign-format-2", bench.Optimum, bench.Optimum, bench.Optimum)
	for i, expected := range []struct {
		cost  uint64
		units wcnf.Units
	}{{375, wcnf.Units{Decimals: 2}}, {2, wcnf.Units{Offset: -9, Negated: true}}, {2, wcnf.Units{Offset: -9}}} {
		run, points := results.Runs[i], results.Traces[i].Points
		if run.Cost != expected.cost || run.Units != expected.units || points[len(points)-1].Cost != expected.cost ||
			results.Instances[i].Known.Cost != expected.cost {
			t.Errorf("got %+v with the points %+v, expected %+v", run, points, expected)
		}
	}
}

func FuzzReadRuns(f *testing.F) {
	for _, name := range []string{
		"runs-format-1.csv", "campaign-format-1-refuted/runs.csv", "campaign-format-2/runs.csv",
	} {
		stored, _ := os.ReadFile(filepath.Join("testdata", name))
		f.Add(string(stored))
	}
	f.Fuzz(func(t *testing.T, text string) {
		results, err := bench.Load(writeFile(t, t.TempDir(), "runs.csv", text))
		if err == nil && results.Summary().Instances > len(results.Runs) {
			t.Errorf("got %d instances, expected at most %d, the run count", results.Summary().Instances, len(results.Runs))
		}
	})
}
