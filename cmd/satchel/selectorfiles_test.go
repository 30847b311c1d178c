//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/satchel/satchel/bench/scenarioio"
	"github.com/satchel/satchel/internal/atomicfile"
	"github.com/satchel/satchel/portfolio/scenario"
)

func createTextFiles(t *testing.T, files map[string]string) {
	t.Helper()
	for path, content := range files {
		if err := atomicfile.WriteBytes(path, []byte(content)); err != nil {
			t.Fatal(err)
		}
	}
}

// assertRejectedWithoutChanges runs a command that must fail and leave the working directory unchanged.
func assertRejectedWithoutChanges(t *testing.T, commandLine, expectedError string) {
	t.Helper()
	readFiles := func() map[string]string {
		files := map[string]string{}
		err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
			content, _ := os.ReadFile(path) // empty for a directory
			files[path] = string(content)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		return files
	}
	before := readFiles()
	out := runSatchel(t, "", strings.Fields(commandLine)...)
	unchanged := maps.Equal(before, readFiles())
	if out.code != 1 || !strings.Contains(out.stderr, expectedError) || !unchanged {
		t.Errorf("%s: got %+v, files unchanged: %t; expected error %q", commandLine, out, unchanged, expectedError)
	}
}

// createScenario writes 12 instances in 4 families. On each, one solver needs 1 s or 3 s, and the other 9 s.
func createScenario(t *testing.T, dir string) {
	t.Helper()
	s := &scenario.Scenario{Name: "s", Cutoff: 100, Solvers: []string{"a", "b"}, Features: []string{"f"}}
	for i := range 12 {
		in := &scenario.Instance{Name: fmt.Sprintf("f%d/%d", i%4, i), Features: []float64{float64(i % 2)}, FeatureCost: 50}
		in.Runs = []scenario.Run{{Seconds: 9, Status: scenario.OK}, {Seconds: 9, Status: scenario.OK}}
		repetitions := []scenario.Run{{Seconds: 1, Status: scenario.OK}, {Seconds: 3, Status: scenario.OK}}
		in.Runs[i%2] = s.CombineRepetitions(repetitions)
		s.Instances = append(s.Instances, in)
	}
	if err := scenarioio.WriteASlib(s, dir); err != nil {
		t.Fatal(err)
	}
}

func TestReportAndEvaluationAgree(t *testing.T) {
	t.Chdir(t.TempDir())
	createScenario(t, "s")
	requireSuccess(t, "bench", "import", "s", "c")
	families := "instance,family\n"
	for i := range 12 {
		families += fmt.Sprintf("f%d/%d,g%d\n", i%4, i, i%2)
	}
	createTextFiles(t, map[string]string{"families.csv": families})
	for commandLine, expected := range map[string][2]float64{ // the FBS, and the PAR-2 score of dsp
		"bench report s":                         {5.5, 0},
		"bench report c --min-family 3":          {2, 0},
		"bench report s --families families.csv": {2, 0},

		"selector eval s --models dsp":                                         {5.5, 52},
		"selector eval c --models dsp --min-family 3":                          {2, 52},
		"selector eval s --models dsp --ignore-feature-costs":                  {5.5, 2},
		"selector eval s --models dsp --test c --families families.csv":        {2, 52},
		"selector eval s --models dsp --test s --ignore-feature-costs --cap 0": {5.5, 2},
	} {
		var actual struct {
			FBS    float64
			Models map[string]struct{ PAR2 float64 }
		}
		err := json.Unmarshal([]byte(requireSuccess(t, strings.Fields(commandLine+" --json")...)), &actual)
		if err != nil || math.Abs(actual.FBS-expected[0])+math.Abs(actual.Models["dsp"].PAR2-expected[1]) > 1e-9 {
			t.Errorf("%s: got %+v and error %v, expected FBS and PAR-2 %v", commandLine, actual, err, expected)
		}
	}
}

func TestOutputsReplaceOnlyTheirOwnKind(t *testing.T) {
	t.Chdir(t.TempDir())
	createScenario(t, "s")
	requireSuccess(t, "bench", "import", "s", "c")
	const generate = "bench gen g --family auction,max-cut --size 10"
	for _, commandLine := range []string{
		generate, "bench export c e", "bench report c", "selector train c --trees 2", "selector show model.json --out shown",
	} {
		requireSuccess(t, strings.Fields(commandLine)...)
		requireSuccess(t, strings.Fields(commandLine)...)
	}
	createTextFiles(t, map[string]string{
		"html/report.html": "<p>notes", "svg/cactus.svg": "<svg/>", "f/features.csv": "instance,f\n",
		"e/readme.txt": "edited", "g/max-cut/max-cut-n10-s1.wcnf": "h 1 0\n",
	})
	for commandLine, expectedError := range map[string]string{
		"selector train c --out c/runs.csv":   "is not a selection model",
		"selector train c --out c/aslib.json": "is not a selection model",
		"selector train c --out c":            "found a directory",
		"selector eval c --out html":          "is not a Satchel report",
		"selector eval c --out svg":           "is not a plot",
		"bench report c --out svg":            "is not a plot",
		"bench export c e":                    "already holds an ASlib scenario",
		"bench export s c":                    "holds a campaign",
		"bench import s c":                    "holds earlier results",
		"bench import s f":                    "features.csv exists",
		"bench import s s":                    "holds an ASlib scenario",
		generate + " --count 2":               "is not this generated instance",
	} {
		assertRejectedWithoutChanges(t, commandLine, expectedError)
	}
}

func TestRejectedTuningLeavesFilesUnchanged(t *testing.T) {
	t.Chdir(t.TempDir())
	requireSuccess(t, "bench", "gen", "in", "--family", "random", "--size", "60", "--count", "4")
	const tune = "tune in --timeout 0.1 --min-vertices 10 --clusters 1 --iterations 1 --sample 1 --holdout 0.5"
	requireSuccess(t, strings.Fields(tune)...)
	createTextFiles(t, map[string]string{"a/pool.json": "{}", "b/test.list": "mine.gr\n"})
	for flags, expectedError := range map[string]string{
		" --seed 1":              "--seed has changed",
		" --timeout 0.2":         "--timeout has changed",
		" --iterations 2":        "--iterations has changed",
		" --holdout 0.25":        "graphs have changed",
		" --out a":               "is not a configuration pool",
		" --out b":               "is not a test list",
		" --out c --timeout 1ns": "no graph to train on",

		" --exclude tuned/test.list --holdout 0.75 --rerun-changed": "is not a test list",
	} {
		assertRejectedWithoutChanges(t, tune+flags, expectedError)
	}
	requireSuccess(t, strings.Fields(tune+" --holdout 0 --rerun-changed")...)
	if _, err := os.Stat("tuned/test.list"); err == nil {
		t.Error("tuned/test.list exists after --holdout 0, expected it to be removed")
	}
}
