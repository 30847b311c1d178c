package scenarioio

import (
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/satchel/satchel/portfolio/scenario"
)

func writeFiles(t *testing.T, files map[string]string) (dir string) {
	t.Helper()
	dir = t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func formatARFF(attributes, rows string) string {
	text := "@relation r\n@attribute instance_id string\n@attribute repetition numeric\n"
	for a := range strings.SplitSeq(attributes, ";") {
		text += "@attribute " + a + "\n"
	}
	return text + "@data\n" + strings.ReplaceAll(rows, ";", "\n")
}

func getScenarioFiles() map[string]string {
	const steps = "extra numeric;basic numeric;pre numeric"
	return map[string]string{
		descriptionFile: `{performance_measures: runtime, performance_type: [runtime], algorithm_cutoff_time: 100,
  features_cutoff_time: 30, default_steps: [basic],
  feature_steps: {pre: {provides: [n]}, basic: {provides: [kind], requires: [pre]}, extra: {provides: e}}}`,
		runsFile: formatARFF("algorithm string;runtime numeric;runstatus {ok,timeout}",
			"x,1,a,2,ok;x,2,a,4,ok % a comment;y,1,a,10,ok;y,2,a,?,timeout;z,1,a,6,ok"),
		featureValuesFile: formatARFF("n numeric;kind {p,'q r'};e numeric", "x,1,1,p,7;x,2,3,p,7;y,1,?,'q r',7;z,1,5,?,7"),
		featureCostsFile:  formatARFF(steps, "x,1,50,2,1;x,2,50,4,1;y,1,50,9,1;z,1,?,?,1"),
		featureStatusFile: formatARFF(steps, "x,1,presolved,ok,ok;y,1,ok,ok,presolved;z,1,ok,timeout,ok"),
		foldsFile:         formatARFF("fold numeric", "x,2,2;x,1,1;y,1,2;y,2,1;z,1,1;z,2,1"),
	}
}

func TestASlibReadsSelectedStepsAndAveragesRepetitions(t *testing.T) {
	dir := writeFiles(t, getScenarioFiles())
	for step, expected := range map[string]string{
		"":    "[n kind=p kind=q r] [2 1 0] 4 false 3, [NaN 0 1] 1 true 105, [5 NaN NaN] 31 false 6, ",
		"pre": "[n] [2] 1 false 3, [NaN] 1 true 105, [5] 1 false 6, ",
		"*":   "[n kind=p kind=q r e] [2 1 0 7] 54 true 3, [NaN 0 1 7] 1 true 105, [5 NaN NaN 7] 31 false 6, ",
	} {
		s, err := ReadASlib(dir, strings.Fields(step)...)
		if err != nil {
			t.Fatal(err)
		}
		actual := fmt.Sprint(s.Features, " ")
		for _, in := range s.Instances {
			actual += fmt.Sprint(in.Features, in.FeatureCost, in.Presolved, s.PAR2(in.Runs[0]), ", ")
		}
		if actual != expected || fmt.Sprint(s.ListStoredFolds()) != "[[0 1 0] [1 0 0]]" {
			t.Errorf("step %q: got %s and folds %v, expected %s", step, actual, s.ListStoredFolds(), expected)
		}
	}
}

func TestASlibRejectsInvalidFiles(t *testing.T) {
	for expected, change := range map[string][3]string{
		"requires itself":   {descriptionFile, "requires: [pre]", "requires: [basic]"},
		"is not one of":     {descriptionFile, "[basic]", "[other]"},
		"occurs twice":      {runsFile, "x,2,a", "x,1,a"},
		"one of the labels": {featureValuesFile, "x,1,1,p", "x,1,1,s"},
		"the feature step":  {featureCostsFile, "basic", "other"},
		"a feature cost":    {featureCostsFile, "y,1,50,9", "y,1,50,-9"},
	} {
		files := getScenarioFiles()
		files[change[0]] = strings.Replace(files[change[0]], change[1], change[2], 1)
		if _, err := ReadASlib(writeFiles(t, files)); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got error %v, expected %q", err, expected)
		}
	}
}

func newRun(seconds float64, status scenario.Status) scenario.Run {
	return scenario.Run{Seconds: seconds, Status: status}
}

func newExportScenario() *scenario.Scenario {
	s := &scenario.Scenario{Name: "a: b", Cutoff: 2.5}
	s.Solvers, s.Features = []string{"no", "it's, \"x\""}, []string{"f 1", "g"}
	s.Instances = []*scenario.Instance{{
		Name: "%a/b c.wcnf", Family: "%a", Runs: []scenario.Run{newRun(1.25, scenario.OK), newRun(2.5, scenario.Memout)},
		Features: []float64{1e-9, math.NaN()}, Folds: []int{2}, FeatureCost: 0.5, Presolved: true,
	}, {
		Name: "?/x\n'", Family: "?", Features: []float64{-3, 1 << 60}, Folds: []int{1},
		Runs: []scenario.Run{newRun(2.5, scenario.Timeout),
			s.CombineRepetitions([]scenario.Run{newRun(0, scenario.OK), newRun(1, scenario.OK)})},
	}}
	return s
}

func TestASlibRoundTrip(t *testing.T) {
	s, dir := newExportScenario(), t.TempDir()
	if err := WriteASlib(s, dir); err != nil {
		t.Fatal(err)
	}
	format := func(s *scenario.Scenario) string {
		return fmt.Sprint(s.Name, s.Cutoff, s.Solvers, s.Features, *s.Instances[0], *s.Instances[1])
	}
	if actual, err := ReadASlib(dir); err != nil || format(actual) != format(s) {
		t.Errorf("got %+v, error %v; expected %+v", actual, err, s)
	}
}

func TestExportLosesNoData(t *testing.T) {
	s, dir := newExportScenario(), t.TempDir()
	subset := s.Filter(func(i int) bool { return i == 0 })
	for _, growing := range []*scenario.Scenario{subset, s, s} {
		if err := WriteASlib(growing, dir); err != nil {
			t.Fatal(err)
		}
	}
	if WriteASlib(subset, dir) == nil {
		t.Error("got no error, expected one for replacing an export that has more runs")
	}
	if os.WriteFile(filepath.Join(dir, readmeFile), []byte("edited"), 0o600) != nil || WriteASlib(s, dir) == nil {
		t.Error("got no error, expected one for replacing an edited export")
	}
	for _, files := range []map[string]string{getScenarioFiles(), {readmeFile: "notes"}, {featureCostsFile: "costs"}} {
		dir, actual := writeFiles(t, files), map[string]string{}
		err := WriteASlib(s, dir)
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			content, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
			actual[entry.Name()] = string(content)
		}
		if err == nil || !maps.Equal(actual, files) {
			t.Errorf("got error %v and files %v, expected an error and unchanged files", err, actual)
		}
	}
}

func FuzzARFF(f *testing.F) {
	f.Add("@relation r\n@attribute 'a b' STRING\n@attribute c NUMERIC\n@data\n'x\\'',?\n", "it's")
	f.Fuzz(func(t *testing.T, text, name string) {
		width := 0
		setWidth := func(attributes []attribute) error { width = len(attributes); return nil }
		_ = parseARFF("f", text, setWidth, func(cells []string) error {
			if len(cells) != width {
				t.Errorf("got %d cells, expected %d", len(cells), width)
			}
			return nil
		})
		if cells, err := splitValues(nil, quoteARFF(name)+",1"); err != nil || cells[0] != name {
			t.Errorf("got cells %q, error %v; expected %q first", cells, err, name)
		}
	})
}
