//go:build unix

package bench_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/satchel/satchel/bench"
)

func listStatuses(runs []bench.Run) (statuses []bench.Status) {
	for _, r := range runs {
		statuses = append(statuses, r.Status)
	}
	return statuses
}

func assertLoadedStatuses(t *testing.T, source string, expected ...bench.Status) *bench.Results {
	t.Helper()
	results, err := bench.Load(source)
	assertNoError(t, err)
	if !slices.Equal(listStatuses(results.Runs), expected) {
		t.Fatalf("got loaded runs %+v, expected the statuses %v", results.Runs, expected)
	}
	return results
}

// assertStoredStatuses checks both the rows of runs.csv and the verdicts that Load derives.
func assertStoredStatuses(t *testing.T, dir string, expected ...bench.Status) *bench.Results {
	t.Helper()
	runs, err := bench.ReadRuns(filepath.Join(dir, "runs.csv"))
	if err != nil || !slices.Equal(listStatuses(runs), expected) {
		t.Fatalf("got stored runs %+v, expected the statuses %v; error %v", runs, expected, err)
	}
	return assertLoadedStatuses(t, dir, expected...)
}

func runSequentially(t *testing.T, c *bench.Campaign) {
	t.Helper()
	c.Jobs = 1
	_, err := c.Run(t.Context())
	assertNoError(t, err)
}

func TestCorrectedKnownCostClearsVerdicts(t *testing.T) {
	dir := t.TempDir()
	c := newCampaign(t, writeFile(t, dir, "a.wcnf", formula),
		newScriptSolver("x", printOptimum), newScriptSolver("y", `echo c LB 3; echo '"a"; b' >&2; exit 2`))
	for _, step := range []struct {
		row      string
		expected []bench.Status
	}{
		{"a.wcnf,2,1", []bench.Status{bench.Wrong, bench.Wrong}},
		{"a.wcnf,4,1", []bench.Status{bench.Wrong, bench.Crash}},
		{"a.wcnf,,", []bench.Status{bench.Optimum, bench.Crash}},
		{"a.wcnf,unsatisfiable,1", []bench.Status{bench.Wrong, bench.Crash}},
		{"a.wcnf,3,1", []bench.Status{bench.Optimum, bench.Crash}},
	} {
		attachKnownCosts(t, c, dir, step.row)
		runSequentially(t, c)
		crash := assertStoredStatuses(t, c.Dir, step.expected...).Runs[1]
		if crash.Status == bench.Crash && crash.Note != `exit status 2: "\"a\"; b"` {
			t.Errorf("%s: got note %q, expected the measured exit status and stderr", step.row, crash.Note)
		}
	}
}

func TestRemovedOrRepeatedRefutingRunClearsVerdicts(t *testing.T) {
	c := newCampaign(t, writeFile(t, t.TempDir(), "a.wcnf", formula),
		newPrintingSolver("x", `s OPTIMUM FOUND\nv 010\n`), newScriptSolver("refuter", printOptimum))
	runSequentially(t, c)
	assertStoredStatuses(t, c.Dir, bench.Wrong, bench.Optimum)

	rows := readFile(t, filepath.Join(c.Dir, "runs.csv"))
	edited := writeFile(t, t.TempDir(), "runs.csv",
		regexp.MustCompile("a.wcnf,refuter.*\n").ReplaceAllString(string(rows), ""))
	assertLoadedStatuses(t, edited, bench.Optimum)

	c.Solvers[1], c.RerunChanged = newPrintingSolver("refuter", `s UNKNOWN\n`), true
	runSequentially(t, c)
	assertStoredStatuses(t, c.Dir, bench.Optimum, bench.Timeout)
	archives, _ := filepath.Glob(filepath.Join(c.Dir, "bounds-replaced-*.csv"))
	if len(archives) != 1 || !strings.Contains(string(readFile(t, archives[0])), "a.wcnf,refuter,") {
		t.Errorf("got archives %v, expected one with the replaced bounds", archives)
	}
}

// The stored campaign has verdicts whose notes lack the measured status. They result from incorrect known costs:
// 2 for low.wcnf and 6 for high.wcnf, whose optima are both 3.
func TestFormat1VerdictsAreRecovered(t *testing.T) {
	const source = "testdata/campaign-format-1-refuted"
	const wrong, optimum, feasible = bench.Wrong, bench.Optimum, bench.Feasible
	assertStoredStatuses(t, source, wrong, wrong, wrong, wrong, feasible, wrong)

	dir := t.TempDir()
	assertNoError(t, os.CopyFS(dir, os.DirFS(source)))
	t.Chdir(dir)
	c := newCampaign(t, "instances")
	for _, name := range []string{"optimum", "feasible", "invalid"} {
		solver, err := bench.ParseSolver(name+"=cat "+name+".out < {}", "")
		assertNoError(t, err)
		c.Solvers = append(c.Solvers, solver)
	}
	c.Dir = "."
	attachKnownCosts(t, c, "instances", "low.wcnf,3,1\nhigh.wcnf,3,1")
	runSequentially(t, c)
	assertStoredStatuses(t, ".", optimum, feasible, wrong, optimum, feasible, wrong)
}

func TestUnrelatedFilesAreNotChanged(t *testing.T) {
	for _, name := range []string{"runs.csv", "bounds.csv", "campaign.json"} {
		for _, content := range []string{"a,b\n1,2\n", "one line without a terminator", `{"kind":"model"}`, "\"\n"} {
			c := newCampaign(t, writeFile(t, t.TempDir(), "a.wcnf", formula), newScriptSolver("x", printOptimum))
			path := writeFile(t, c.Dir, name, content)
			c.RerunChanged = true
			_, err := c.Run(t.Context())
			entries, _ := os.ReadDir(c.Dir)
			if err == nil || !strings.Contains(err.Error(), name) || len(entries) != 1 ||
				string(readFile(t, path)) != content {
				t.Errorf("%s with %q: got %d files and error %v, expected 1 and an error", name, content, len(entries), err)
			}
		}
	}
}

func TestRejectedCampaignChangesNothing(t *testing.T) {
	c, _, _ := newCountingCampaign(t)
	runSequentially(t, c)
	rows := string(readFile(t, filepath.Join(c.Dir, "runs.csv")))
	for name, content := range map[string]string{
		"stray quote":         strings.Replace(rows, "\na.wcnf", "\n\"a.wcnf", 1),
		"unclosed quote":      rows + "\"c.wcnf,x,timeout,,0,1,1,1,0,,1\n",
		"short last row":      rows + "c.wcnf,x\n",
		"later format":        rows + "c.wcnf,x,timeout,,0,1,1,1,0,,3",
		"row of no known run": rows + "c.wcnf,x,timeout,,0,1,1,1,0,,1\nc.wcnf,y,time",
	} {
		path := writeFile(t, c.Dir, "runs.csv", content)
		if _, err := c.Run(t.Context()); err == nil || string(readFile(t, path)) != content {
			t.Errorf("%s: got error %v, expected an error and an unchanged runs.csv:\n%s", name, err, readFile(t, path))
		}
	}
}

func TestSymbolicLinkToRunsIsKept(t *testing.T) {
	c := newCampaign(t, writeFile(t, t.TempDir(), "a.wcnf", formula),
		newPrintingSolver("wrong", `s UNSATISFIABLE\n`), newScriptSolver("optimum", printOptimum))
	target, link := filepath.Join(t.TempDir(), "target.csv"), filepath.Join(c.Dir, "runs.csv")
	assertNoError(t, os.Symlink(target, link))
	runSequentially(t, c)
	assertLoadedStatuses(t, target, bench.Wrong, bench.Optimum)
	if _, err := os.Readlink(link); err != nil {
		t.Error(err)
	}
}
