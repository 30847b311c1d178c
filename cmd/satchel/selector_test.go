//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestModelTrainedOnCampaignIsUsedBySolve(t *testing.T) {
	t.Chdir(t.TempDir())
	requireSuccess(t, "bench", "gen", "in", "--family", "max-cut,auction", "--size", "14", "--count", "6")
	requireSuccess(t, "bench", "run", "in", "--solver", "cashw", "--solver", "maxcdcl", "--jobs", "2", "--out", "results")
	var eval struct {
		SBS, VBS float64
		Models   map[string]struct{ PAR2 float64 }
	}
	text := requireSuccess(t, "selector", "eval", "results", "--folds", "3", "--trees", "5", "--min-cluster", "2",
		"--sweep", "2-3", "--portfolio", "2", "--out", "plots", "--json")
	plots, _ := filepath.Glob("plots/*.svg")
	if err := json.Unmarshal([]byte(text), &eval); err != nil || len(eval.Models) != 6 ||
		eval.Models["dsp"].PAR2 < eval.VBS*0.999 || eval.VBS <= 0 || len(plots) != 10 {
		t.Errorf("got %s, error %v and plots %v; expected 6 models and 10 plots", text, err, plots)
	}
	const instance = "in/max-cut/max-cut-n14-s1.wcnf"
	for _, model := range []string{"default", "fhp", "default --search-features"} {
		requireSuccess(t, strings.Fields("selector train results --trees 5 --model "+model)...)
		text := requireSuccess(t, "explain", instance, "--model", "model.json")
		if !strings.Contains(text, "of the family max-cut.") ||
			!strings.Contains(requireSuccess(t, "selector", "show", "model.json"), "12 instances") {
			t.Errorf("%s: got %s, expected the family max-cut and 12 training instances", model, text)
		}
		pick := strings.TrimSpace(requireSuccess(t, "selector", "predict", "model.json", instance))
		if !strings.Contains(text, pick+" gets the most time") {
			t.Errorf("%s: got the prediction %q, expected the leader in %s", model, pick, text)
		}
		if out := runSatchel(t, "", "solve", instance, "--model", "model.json"); out.code != 30 {
			t.Errorf("%s: got %+v, expected exit code 30", model, out)
		}
	}
}

func TestSolveRejectsInvalidModels(t *testing.T) {
	t.Chdir(t.TempDir())
	createTextFiles(t, map[string]string{
		"times.csv": "i,x,y\na,1,2\nb,,1\n", "features.csv": "i,variables\na,1\nb,2\n",
		"truncated.json": `{"kind":"selection model","format":1,"solvers":["cg`,
	})
	requireSuccess(t, "selector", "train", "times.csv", "features.csv", "--cutoff", "10")
	for model, expected := range map[string]string{
		"model.json": `"x"`, "truncated.json": "damaged", "times.csv": "not a selection model",
	} {
		out := runSatchel(t, smallFormula, "solve", "--model", model)
		if out.code != 1 || !strings.Contains(out.stderr, expected) {
			t.Errorf("%s: got %+v, expected exit code 1 and %q", model, out, expected)
		}
	}
}

func TestTuneResumesAndWritesUsablePool(t *testing.T) {
	t.Chdir(t.TempDir())
	requireSuccess(t, "bench", "gen", "in", "--family", "random,preferential", "--size", "60", "--count", "3")
	tune := strings.Fields("tune in --timeout 0.1 --min-vertices 10 --clusters 2 --iterations 2 --sample 1 " +
		"--holdout 0.2 --jobs 2 --evaluate 0.05,0.1")
	first := requireSuccess(t, tune...)
	for _, expected := range []string{"Table 4", "Table 6", "0.05 s", "icp-sta --unique-best", "on 1 test graphs"} {
		if !strings.Contains(first, expected) {
			t.Errorf("got %s, expected %q in it", first, expected)
		}
	}
	if rows, _ := os.ReadFile("tuned/test-policies-50ms/runs.csv"); !bytes.Contains(rows, []byte(",icp-dyn,")) {
		t.Errorf("got the runs\n%s\nexpected one of icp-dyn at the shorter limit", rows)
	}
	rows, _ := os.ReadFile("tuned/pool/runs.csv")
	if os.Remove("tuned/pool.json") != nil || requireSuccess(t, tune...) != first {
		t.Error("got a different report after resuming, expected the original one")
	}
	testList, _ := os.ReadFile("tuned/test.list")
	resumedRows, _ := os.ReadFile("tuned/pool/runs.csv")
	if !bytes.Equal(resumedRows, rows) || bytes.Count(rows, []byte("\n")) != 11 ||
		bytes.Count(testList, []byte("\n")) != 1 {
		t.Errorf("got test list %q and runs\n%s\nexpected one test graph and 10 runs\n%s", testList, resumedRows, rows)
	}
	graph := strings.TrimSpace(string(testList))
	out := runSatchel(t, "", "treewidth", graph, "--pool", "tuned/pool.json", "--policy", "icp-dyn", "--from-min-fill",
		"--log", "--timeout", "2")
	if out.code != 0 || !strings.Contains(out.stderr, " by the first decomposition") {
		t.Errorf("got %+v, expected exit code 0 and a log line for the first decomposition", out)
	}
	if text := requireSuccess(t, "explain", graph, "--pool", "tuned/pool.json"); !strings.Contains(text, "is in cluster") {
		t.Errorf("got %s, expected the graph's cluster", text)
	}
}

func TestExternalSolverIsBenchmarkedTrainedAndRun(t *testing.T) {
	t.Chdir(t.TempDir())
	createTextFiles(t, map[string]string{
		"a.wcnf": "h 1 2 0\n3 -1 0\n2 -2 0\n",
		"old.sh": `grep -q '^p wcnf 2 3 6' "$1" && printf 'o 2\ns OPTIMUM FOUND\nv -1 2\n'`,
	})
	const solver, format = "old=sh old.sh", "--external-format=old=wcnf-old"
	requireSuccess(t, "bench", "run", "a.wcnf", "--solver", "new=sh old.sh", "--solver", solver, format)
	requireSuccess(t, "selector", "train", "bench-results", "--model", "dsp")
	if got := requireSuccess(t, "selector", "predict", "model.json", "a.wcnf", "a.wcnf"); got != "old\nold\n" {
		t.Errorf("got the predictions %q, expected old twice", got)
	}
	solve := []string{"solve", "a.wcnf", "--model", "model.json", "--external", "new=false", "--external", solver}
	for flag, expected := range map[string]string{
		format:   "c status claimed by the outside solver \"old\", and not verified\ns OPTIMUM FOUND\nv 01\n",
		"--json": `warning: solver "old": no proof: exit status 1`,
	} {
		out := runSatchel(t, "", append(solve, flag)...)
		if out.code != 30 || !strings.Contains(out.stdout+out.stderr, expected) {
			t.Errorf("%s: got %+v, expected exit code 30 and %q", flag, out, expected)
		}
	}
}

func TestEvalReportsHoldoutAndYears(t *testing.T) {
	t.Chdir(t.TempDir())
	times, features, families := "instance,x,y\n", "instance,f\n", "instance,family,year\n"
	for i := range 40 {
		times += fmt.Sprintf("i%d,%d,%d\n", i, 1+i%2*5, 6-i%2*5)
		features += fmt.Sprintf("i%d,%d\n", i, i%2)
		families += fmt.Sprintf("i%d,f%d,mse%d\n", i, i%2, 2023+i/30)
	}
	createTextFiles(t, map[string]string{"times.csv": times, "features.csv": features, "families.csv": families})
	text := requireSuccess(t, strings.Fields("selector eval times.csv features.csv --cutoff 10 --families families.csv "+
		"--holdout 0.2 --models dsp,fp --trees 5 --out plots")...)
	for _, expected := range []string{"Trained on all 32 instances above, and tested on 8 others", "f0      15    5"} {
		if !strings.Contains(text, expected) {
			t.Errorf("got %s, expected %q in it", text, expected)
		}
	}
	for _, name := range []string{"family-accuracy", "family-years", "holdout-cactus"} {
		if _, err := os.Stat("plots/" + name + ".svg"); err != nil {
			t.Error(err)
		}
	}
}
