//go:build unix

package bench_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/satchel/satchel/bench"
)

// The optimum is 3, with the model 101.
const formula = "h 1 2 0\nh -1 3 0\n5 -2 0\n3 -3 0\n4 1 -3 0\n"

func writeFile(t *testing.T, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func newScriptSolver(name, body string) bench.Solver {
	command := []string{"sh", "-c", body, "sh", "{}"}
	return bench.Solver{Name: name, Command: command, GraphCommand: command}
}

func newPrintingSolver(name, output string) bench.Solver {
	return newScriptSolver(name, "printf '"+output+"'")
}

func newCampaign(t *testing.T, source string, solvers ...bench.Solver) *bench.Campaign {
	t.Helper()
	instances, err := bench.FindInstances(source)
	if err != nil {
		t.Fatal(err)
	}
	return &bench.Campaign{Instances: instances, Solvers: solvers, Timeout: time.Minute, Jobs: 3, Dir: t.TempDir()}
}

// assertStatuses runs a campaign in which the name of each solver starts with its expected status.
func assertStatuses(t *testing.T, c *bench.Campaign) []bench.Run {
	t.Helper()
	runs, err := c.Run(t.Context())
	if err != nil || len(runs) != len(c.Solvers)*len(c.Instances) {
		t.Fatalf("got %d runs and error %v, expected %d runs", len(runs), err, len(c.Solvers)*len(c.Instances))
	}
	for _, r := range runs {
		if !strings.HasPrefix(r.Solver, string(r.Status)) {
			t.Errorf("solver %q: got status %s (%s), expected the status that starts its name", r.Solver, r.Status, r.Note)
		}
	}
	return runs
}

func attachKnownCosts(t *testing.T, c *bench.Campaign, dir, rows string) {
	t.Helper()
	path := writeFile(t, dir, "known.csv", "path,best_cost,is_optimal\r\n"+rows)
	if err := bench.AttachKnownCosts(c.Instances, path); err != nil {
		t.Fatal(err)
	}
}

func TestMaxSATOutputIsClassified(t *testing.T) {
	assertStatuses(t, newCampaign(t, writeFile(t, t.TempDir(), "a.wcnf", formula),
		newPrintingSolver("optimum", `o 3\ns OPTIMUM FOUND\nv 101\n`),
		newPrintingSolver("feasible", `o 5\ns SATISFIABLE\nv 010\n`),
		newPrintingSolver("wrong optimum", `o 5\ns OPTIMUM FOUND\nv 010\n`),
		newPrintingSolver("wrong model", `o 0\ns OPTIMUM FOUND\nv 000\n`),
		newPrintingSolver("wrong cost", `o 2\ns OPTIMUM FOUND\nv 101\n`),
		newPrintingSolver("wrong bound", `c LB 4\n`),
		newPrintingSolver("wrong refutation", `s UNSATISFIABLE\n`),
		newPrintingSolver("timeout, unknown", `s UNKNOWN\n`),
		newPrintingSolver("feasible after s UNKNOWN", `o 5\ns UNKNOWN\nv 010\n`),
		newPrintingSolver("feasible without s line", `o 5\nv 010\n`),
		newPrintingSolver("optimum as in clasp", `v -1 2 -3 0\no 5\nv 1 -2\nv 3 0\no 3\ns OPTIMUM FOUND\n`),
		newPrintingSolver("wrong, incomplete model", `s SATISFIABLE\nv 10\n`),
		newScriptSolver("timeout, unsupported", "echo s UNSUPPORTED; exit 1"),
		newScriptSolver("crash while printing", `printf 's SATISFIABLE\nv 1'; exit 139`),
		newScriptSolver("crash by exit", "exit 2"),
		newScriptSolver("crash by signal", "kill -SEGV $$"),
		newScriptSolver("out_of_memory reported on stderr",
			`echo "terminate called after throwing an instance of 'std::bad_alloc'" >&2; kill -ABRT $$`),
		newScriptSolver("optimum after 100 MB of comments",
			`yes 'c comment' | head -c 100000000; printf '\no 3\ns OPTIMUM FOUND\nv 101\n'`),
		newScriptSolver("optimum after 10 MB on stderr",
			`yes | head -c 10000000 >&2; printf 's OPTIMUM FOUND\nv 101\n'`),
		newScriptSolver("wrong, 70 MB of v lines",
			`echo s SATISFIABLE; yes "v $(printf %01000d 0)" | head -c 70000000`),
	))
}

func TestTreewidthOutputIsClassified(t *testing.T) {
	const width1, width2 = `s td 2 2 3\nb 1 1 2\nb 2 2 3\n1 2\n`, `s td 1 3 3\nb 1 1 2 3\n`
	path := writeFile(t, t.TempDir(), "path.gr", "p tw 3 2\n1 2\n2 3\n")
	assertStatuses(t, newCampaign(t, path,
		newPrintingSolver("feasible", width1),
		newPrintingSolver("optimum", `c lower bound 1\n`+width1),
		newPrintingSolver("wrong bound", `c lower bound 2\n`+width2),
		newPrintingSolver("wrong bags", `s td 1 2 3\nb 1 1 2\n`),
		newPrintingSolver("timeout", `c nothing\n`),
		bench.Solver{
			Name:         "feasible from stdin",
			GraphCommand: []string{"sh", "-c", "grep -q 'p tw' && printf '" + width2 + "'"},
		},
	))
	exact := newCampaign(t, path, newPrintingSolver("optimum", width1), newPrintingSolver("wrong", width2),
		newPrintingSolver("feasible", `c lower bound 0\n`+width1))
	exact.Exact = true
	assertStatuses(t, exact)
}

func TestTimeLimitStopsSolver(t *testing.T) {
	c := newCampaign(t, writeFile(t, t.TempDir(), "a.wcnf", formula),
		newScriptSolver("timeout", "sleep 600"),
		newScriptSolver("timeout, infinite output", "yes"),
		newScriptSolver("timeout, ignores SIGTERM", "trap '' TERM; sleep 600"),
		newScriptSolver("feasible after SIGTERM", `trap 'printf "s OPTIMUM FOUND\nv 101\n"' TERM; sleep 600 & wait`),
	)
	c.Timeout = 500 * time.Millisecond
	assertStatuses(t, c)
}

func TestOutputOfTimedOutSolverIsClassified(t *testing.T) {
	const td = `s td 2 2 3\nb 1 1 2\nb 2 2 3\n`
	dir := t.TempDir()
	for path, outputs := range map[string]map[string]string{
		writeFile(t, dir, "a.wcnf", formula): {
			"timeout, truncated bits":       `o 3\ns SATISFIABLE\nv 1`,
			"timeout, truncated literals":   `o 3\ns SATISFIABLE\nv 1 -2\n`,
			"timeout, truncated s line":     `o 3\ns SATISF`,
			"timeout, no v line":            `o 3\ns SATISFIABLE\n`,
			"feasible, earlier model":       `o 5\nv 010\no 3\ns OPTIMUM FOUND\nv 10`,
			"feasible, cost without model":  `o 5\nv 010\no 3\ns SATISFIABLE\n`,
			"feasible, model without cost":  `v -1 2 -3 0\no 5\nv 1 -2 3 0\n`,
			"feasible after s UNKNOWN":      `o 3\ns UNKNOWN\nv 101\n`,
			"wrong, complete invalid model": `o 0\ns SATISFIABLE\nv 000\n`,
			"wrong cost":                    `o 2\ns SATISFIABLE\nv 101\n`,
		},
		writeFile(t, dir, "a.gr", "p tw 3 2\n1 2\n2 3\n"): {
			"timeout, no tree edges":          td,
			"feasible":                        td + `1 2\n`,
			"feasible, earlier decomposition": `s td 1 3 3\nb 1 1 2 3\n` + td,
			"wrong bags":                      `s td 1 2 3\nb 1 1 2\n`,
		},
	} {
		c := newCampaign(t, path)
		for name, output := range outputs {
			c.Solvers = append(c.Solvers, newScriptSolver(name, "printf '"+output+"'; trap 'exit 143' TERM; sleep 600"))
		}
		c.Timeout, c.Jobs = 500*time.Millisecond, len(outputs)
		assertStatuses(t, c)
	}
}

func TestKnownCostsRefuteClaims(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "sub/a.wcnf", formula)
	for row, solver := range map[string]bench.Solver{
		"3,1":             newPrintingSolver("wrong", `s OPTIMUM FOUND\nv 010\n`),
		"5,0":             newPrintingSolver("optimum", `s OPTIMUM FOUND\nv 101\n`),
		"unsatisfiable,1": newPrintingSolver("wrong", `s SATISFIABLE\nv 101\n`),
	} {
		c := newCampaign(t, dir, solver)
		attachKnownCosts(t, c, dir, "sub/a.wcnf,"+row)
		assertStatuses(t, c)
	}
}

func TestNamesAreEscaped(t *testing.T) {
	dir := t.TempDir()
	var compressed bytes.Buffer
	w := gzip.NewWriter(&compressed)
	if _, err := w.Write([]byte(formula)); errors.Join(err, w.Close()) != nil {
		t.Fatal(err)
	}
	name := `=1+1 "a", $(b); {}.wcnf.gz`
	writeFile(t, dir, name, compressed.String())
	list := writeFile(t, dir, "all.list", "\ufeff# comment\r\n\r\n"+name+"\r\n./"+name+"\r\n")
	c := newCampaign(t, list,
		newScriptSolver("optimum", `grep -q "^h 1 2 0" "$1" && printf 's OPTIMUM FOUND\nv 101\n'`))
	assertStatuses(t, c)

	path := filepath.Join(c.Dir, "runs.csv")
	stored, err := bench.ReadRuns(path)
	if err != nil || len(stored) != 1 || stored[0].Instance != name {
		t.Errorf("got runs %+v and error %v, expected one run on %q", stored, err, name)
	}
	before, _ := os.ReadFile(path)
	if !bytes.Contains(before, []byte("\n\"'=1+1")) {
		t.Errorf("got runs.csv %q, expected an apostrophe before the name, to escape the spreadsheet formula", before)
	}
}

func TestRewriteConvertsTo2022Format(t *testing.T) {
	old := writeFile(t, t.TempDir(), "a.wcnf", "p wcnf 9 2 7\n7 1 0\n2 -1 0\n")
	c := newCampaign(t, old, newScriptSolver("optimum", `grep -q "^h 1 0" "$1" && printf 's OPTIMUM FOUND\nv 1\n'`))
	c.Rewrite = true
	assertStatuses(t, c)
}

func TestCancellationKillsRuns(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	c := newCampaign(t, writeFile(t, t.TempDir(), "a.wcnf", formula), newScriptSolver("slow", "sleep 600"))
	c.Timeout = time.Hour
	if _, err := c.Run(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got error %v, expected DeadlineExceeded", err)
	}
}

func TestParseSolverBuildsCommand(t *testing.T) {
	for spec, expected := range map[string][]string{
		"cgss":                  {"self", "solve", "--solver", "cgss", "--threads", "1", "{}"},
		`x=sh -c 'a b' --in={}`: {"sh", "-c", "a b", "--in={}"},
		"x=sh":                  {"sh", "{}"},
		"x=sh -e < {}":          {"sh", "-e"},
		"nobody":                nil,
		"x=":                    nil,
		"x=sh 'open":            nil,
		"x=no-such-program":     nil,
	} {
		s, err := bench.ParseSolver(spec, "self")
		if !reflect.DeepEqual(s.Command, expected) || (err == nil) != (expected != nil) {
			t.Errorf("%s: got command %q and error %v, expected %q", spec, s.Command, err, expected)
		}
	}
}

func TestFormat1OpensAndScores(t *testing.T) {
	runs, err := bench.ReadRuns("testdata/runs-format-1.csv")
	if err != nil || len(runs) != 4 {
		t.Fatalf("got runs %+v and error %v, expected 4 runs", runs, err)
	}
	expected := bench.Run{
		Instance: "-b.wcnf", Solver: "x", Status: bench.Feasible, HasModel: true, Cost: 19, LowerBound: 7,
		CPU: 9990 * time.Millisecond, Wall: 10010 * time.Millisecond, Limit: 10 * time.Second, PeakMemory: 8 << 20,
	}
	if runs[2] != expected {
		t.Errorf("got %+v, expected %+v", runs[2], expected)
	}
	instances := []bench.Instance{{Name: "-b.wcnf", Known: &bench.KnownCost{Cost: 4}}}
	got := (&bench.Results{Runs: runs, Instances: instances}).Summary()
	if got.VirtualBest.Anytime != 0.75 {
		t.Errorf("with known cost 4: got virtual best %+v, expected Anytime 0.75", got.VirtualBest)
	}
	s := (&bench.Results{Runs: runs}).Summary()
	for i, expected := range []bench.Score{
		{Solver: "x", Solved: 1, PAR2: 10.5, Anytime: 0.75},
		{Solver: "y", Solved: 1, PAR2: 12, Anytime: 0.5, Crashed: 1},
		{Solver: "virtual best", Solved: 2, PAR2: 2.5, Anytime: 1},
	} {
		got := append(s.Solvers, s.VirtualBest)[i]
		got.PAR2 = math.Round(got.PAR2*100) / 100
		if got != expected {
			t.Errorf("got %+v, expected %+v", got, expected)
		}
	}
}
