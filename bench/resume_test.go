//go:build unix

package bench_test

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/satchel/satchel/bench"
)

const printOptimum = `printf 'o 5\nc LB 1\no 3\ns OPTIMUM FOUND\nv 101\n'`

// newCountingCampaign returns two solvers on two instances, and a function that counts the executed runs.
func newCountingCampaign(t *testing.T) (c *bench.Campaign, source string, countRuns func() int) {
	source, counterFile := t.TempDir(), writeFile(t, t.TempDir(), "counter", "")
	writeFile(t, source, "a.wcnf", formula)
	writeFile(t, source, "b \"1\",\n1.wcnf", formula)
	body := "echo >>'" + counterFile + "'; " + printOptimum
	c = newCampaign(t, source, newScriptSolver("optimum", body), newScriptSolver("optimum too", body))
	return c, source, func() int { return len(readFile(t, counterFile)) }
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestResumesAfterTruncationAtAnyByte(t *testing.T) {
	c, _, countRuns := newCountingCampaign(t)
	assertStatuses(t, c)
	rows, bounds := readFile(t, filepath.Join(c.Dir, "runs.csv")), readFile(t, filepath.Join(c.Dir, "bounds.csv"))
	for length := len(rows); length >= 0; length -= 1 + (len(rows)-length)/16 {
		writeFile(t, c.Dir, "runs.csv", string(rows[:length]))
		writeFile(t, c.Dir, "bounds.csv", string(bounds)+"a.wcnf,optimum,0.00")
		before, complete := countRuns(), bytes.Count(append(rows[:length:length], '\n'), []byte(",,1\n"))
		assertStatuses(t, c)
		stored, err := bench.Load(c.Dir)
		if err != nil || len(stored.Runs) != 4 || len(stored.Traces) != 4 || countRuns()-before != 4-complete {
			t.Fatalf("length %d, %d complete rows: got %d executed runs, results %+v and error %v; expected 4 runs in total",
				length, complete, countRuns()-before, stored, err)
		}
	}
}

func TestChangedConditionsAreRejectedOrRerun(t *testing.T) {
	for name, change := range map[string]struct {
		apply    func(c *bench.Campaign, source string)
		repeated int
	}{
		"limits have changed":          {func(c *bench.Campaign, _ string) { c.Timeout = time.Hour }, 4},
		`"optimum" has changed (its c`: {func(c *bench.Campaign, _ string) { c.Solvers[0].Command[2] += " " }, 2},
		`"optimum" has changed (the f`: {func(_ *bench.Campaign, source string) {
			writeFile(t, source, "settings", "2")
		}, 2},
		`"a.wcnf" has changed`: {func(_ *bench.Campaign, source string) {
			writeFile(t, source, "a.wcnf", "c\n"+formula)
		}, 2},
		"no record": {func(c *bench.Campaign, _ string) {
			assertNoError(t, os.Remove(filepath.Join(c.Dir, "campaign.json")))
		}, 4},
	} {
		c, source, countRuns := newCountingCampaign(t)
		c.Solvers[0].Command = append(c.Solvers[0].Command, writeFile(t, source, "settings", "1"))
		assertStatuses(t, c)
		before := readFile(t, filepath.Join(c.Dir, "runs.csv"))
		change.apply(c, source)
		if _, err := c.Run(t.Context()); err == nil || !strings.Contains(err.Error(), name) ||
			!bytes.Equal(before, readFile(t, filepath.Join(c.Dir, "runs.csv"))) {
			t.Fatalf("got error %v, expected %q and an unchanged runs.csv", err, name)
		}
		c.RerunChanged = true
		assertStatuses(t, c)
		archives, _ := filepath.Glob(filepath.Join(c.Dir, "replaced-*.csv"))
		old, err := bench.ReadRuns(archives[0])
		if err != nil || len(old) != change.repeated || countRuns() != 4+change.repeated {
			t.Errorf("%s: got %d archived rows, %d executed runs and error %v; expected %d and %d",
				name, len(old), countRuns(), err, change.repeated, 4+change.repeated)
		}
	}
}

func TestChangedSolverStopsCampaign(t *testing.T) {
	dir := t.TempDir()
	program := writeFile(t, dir, "solver.sh", `echo '#' >>"$0"; `+printOptimum+"\n")
	c := newCampaign(t, writeFile(t, dir, "a.wcnf", formula), bench.Solver{Name: "x", Command: []string{"sh", program}})
	if _, err := c.Run(t.Context()); err == nil || !strings.Contains(err.Error(), "changed during") {
		t.Errorf("got error %v, expected one about the changed solver", err)
	}
}

func TestLaterSolverRefutesEarlierRun(t *testing.T) {
	c := newCampaign(t, writeFile(t, t.TempDir(), "a.wcnf", formula),
		newPrintingSolver("optimum at first", `s OPTIMUM FOUND\nv 010\n`))
	assertStatuses(t, c)
	c.Solvers = []bench.Solver{newScriptSolver("optimum", printOptimum)}
	assertStatuses(t, c)
	runs, err := bench.ReadRuns(filepath.Join(c.Dir, "runs.csv"))
	if err != nil || len(runs) != 2 || runs[0].Status != bench.Wrong {
		t.Errorf("got runs %+v and error %v, expected 2 runs, the first Wrong", runs, err)
	}
}

func TestSecondWriterIsRejected(t *testing.T) {
	c, _, _ := newCountingCampaign(t)
	second := *c
	c.Progress = func(int, int) {
		if _, err := second.Run(t.Context()); err == nil || !strings.Contains(err.Error(), "another campaign") {
			t.Errorf("got error %v, expected one about the locked directory", err)
		}
	}
	assertStatuses(t, c)
}

func TestTraceRecordsEachBoundUpdate(t *testing.T) {
	c := newCampaign(t, writeFile(t, t.TempDir(), "a.wcnf", formula),
		newScriptSolver("optimum",
			`echo o 9; sleep 0.1; echo c LB 2; sleep 0.1; printf 'o 3\ns OPTIMUM FOUND\nv 101\n'`))
	assertStatuses(t, c)
	stored, err := bench.Load(c.Dir)
	if err != nil {
		t.Fatal(err)
	}
	var got [][2]uint64
	for _, p := range stored.Traces[0].Points {
		got = append(got, [2]uint64{p.LowerBound, p.Cost})
	}
	if expected := [][2]uint64{{0, 9}, {2, 9}, {2, 3}, {3, 3}}; !reflect.DeepEqual(got, expected) {
		t.Errorf("got the bounds %v, expected %v", got, expected)
	}
}

func TestStoredCampaignOpens(t *testing.T) {
	stored, err := bench.Load("testdata/campaign-format-1")
	if err != nil || len(stored.Runs) != 6 || len(stored.Instances) != 3 || len(stored.Traces) != 6 ||
		stored.Instances[1].Known.Cost != 11 {
		t.Errorf("got %+v and error %v, expected 6 runs on 3 instances", stored, err)
	}
}
