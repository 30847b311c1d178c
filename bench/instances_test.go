//go:build unix

package bench_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/satchel/satchel/bench"
	"github.com/satchel/satchel/encode/format"
)

func assertNoError(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func assertNames(t *testing.T, instances []bench.Instance, expected ...string) {
	t.Helper()
	var names []string
	for _, in := range instances {
		names = append(names, in.Name)
	}
	if !slices.Equal(names, expected) {
		t.Errorf("got the names %q, expected %q", names, expected)
	}
}

func TestFindFollowsLinksAndCountsFilesOnce(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"set/real/a.wcnf", "other/b.wcnf", "unrelated.wcnf", "set/._a.wcnf"} {
		writeFile(t, ".", name, formula)
	}
	assertNoError(t,
		os.Symlink("../other", "set/linked"), os.Symlink("real", "set/alias"), os.Symlink("real/a.wcnf", "set/a.wcnf"),
		os.Link("set/real/a.wcnf", "set/real/hard.wcnf"), os.Symlink("..", "set/parent"),
		os.Symlink("../set", "other/cycle"), os.Symlink("absent", "set/dangling"), os.Symlink("loop", "set/loop"))
	var skippedCount int
	instances, err := bench.InstanceFinder{OnSkippedLink: func(error) { skippedCount++ }}.Find("set")
	if err != nil || skippedCount != 2 {
		t.Fatalf("got %d skipped links and error %v, expected 2 and no error", skippedCount, err)
	}
	assertNames(t, instances, "linked/b.wcnf", "real/a.wcnf")

	// set/linked/.. is the working directory, not set.
	list := "./set/a.wcnf\nset/real/hard.wcnf\n" + instances[1].Path + "\nset/linked/../unrelated.wcnf\nunrelated.wcnf"
	instances, err = bench.FindInstances(writeFile(t, ".", "all.list", list))
	assertNoError(t, err, os.Symlink("absent", "set/c.wcnf"))
	assertNames(t, instances, "set/a.wcnf", "set/linked/../unrelated.wcnf")
	if _, err := bench.FindInstances("set"); err == nil || !strings.Contains(err.Error(), "c.wcnf: cannot follow") {
		t.Errorf("got error %v, expected one about the dangling link c.wcnf", err)
	}
}

func TestInstanceNamesAreStableAcrossInvocations(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, ".", "one/a.wcnf", formula)
	writeFile(t, ".", "two/a.wcnf", "c another file\n"+formula)
	assertNoError(t, os.Link("one/a.wcnf", "hard.wcnf"))
	assertRunNames := func(source string, expected ...string) {
		t.Helper()
		c := newCampaign(t, source, newScriptSolver("optimum", "echo >>counter; "+printOptimum))
		c.Dir = "results"
		assertStatuses(t, c)
		assertNames(t, c.Instances, expected...)
	}
	assertRunNames("one", "a.wcnf")
	assertRunNames("two", "two/a.wcnf")
	assertRunNames("hard.wcnf", "a.wcnf")
	assertRunNames(writeFile(t, ".", "all.list", "two/../two/a.wcnf\none/a.wcnf"), "two/a.wcnf", "a.wcnf")
	assertNoError(t, os.Rename("two/a.wcnf", "moved.wcnf"))
	assertRunNames("moved.wcnf", "two/a.wcnf")
	if count := len(readFile(t, "counter")); count != 2 {
		t.Errorf("got %d executed runs, expected 2, one for each file", count)
	}
}

func TestKnownCostsMatchByFileIdentity(t *testing.T) {
	dir := t.TempDir()
	path := writeFile(t, dir, "set/a.wcnf", formula)
	assertNoError(t, os.Symlink("set", filepath.Join(dir, "link")), os.Link(path, filepath.Join(dir, "hard.wcnf")))
	for text, expectedError := range map[string]string{
		"Path;Best Cost;IS_OPTIMAL\nlink/a.wcnf;3,0;TRUE\nabsent.wcnf;n/a;0": "",
		"path\tbest_cost\tis_optimal\nhard.wcnf\t3\t1\nset/a.wcnf\t3\t1":     "",
		"path,best_cost,is_optimal\nhard.wcnf,3,1\nset/a.wcnf,4,1":           "known.csv:3: contradicts line 2",
		"path,best_cost,is_optimal\na.wcnf,3,1":                              "none of the instances",
	} {
		instances := []bench.Instance{{Name: "a", Path: path}}
		err := bench.AttachKnownCosts(instances, writeFile(t, dir, "known.csv", text))
		if expectedError == "" && (err != nil || *instances[0].Known != bench.KnownCost{Cost: 3, Optimal: true}) ||
			expectedError != "" && (err == nil || !strings.Contains(err.Error(), expectedError)) {
			t.Errorf("%q: got %+v and error %v, expected error %q", text, instances[0].Known, err, expectedError)
		}
	}
}

func TestFindSelectsFormats(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "set/graph.txt", "1 2\n2 3\n")
	writeFile(t, dir, "set/.hidden", "")
	writeFile(t, dir, "set/results/campaign.json", "{}")
	list := writeFile(t, dir, "list.txt", "set/graph.txt\n")
	for _, source := range []string{list, filepath.Join(dir, "set"), filepath.Join(dir, "set/graph.txt")} {
		instances, err := bench.InstanceFinder{Format: format.EdgeList}.Find(source)
		if err != nil || len(instances) != 1 || !instances[0].IsGraph() ||
			!strings.HasSuffix(instances[0].Path, "graph.txt") {
			t.Errorf("%s: got %+v and error %v, expected only the graph graph.txt", source, instances, err)
		}
	}
	if instances, err := bench.FindInstances(list); err != nil || !instances[0].IsGraph() {
		t.Errorf("format detection: got %+v and error %v, expected a graph", instances, err)
	}
}

func TestInvalidInstanceIsReportedAndSkipped(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "a.wcnf", "h 1 x 0\n")
	writeFile(t, dir, "b.wcnf", formula)
	c := newCampaign(t, dir, newScriptSolver("x", printOptimum), newScriptSolver("y", printOptimum))
	if _, err := c.Run(t.Context()); err == nil || strings.Count(err.Error(), "a.wcnf:1") != 1 {
		t.Errorf("got error %v, expected one that names a.wcnf:1 once", err)
	}
	assertStoredStatuses(t, c.Dir, bench.Optimum, bench.Optimum)
}
