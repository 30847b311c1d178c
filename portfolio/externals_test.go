//go:build unix

package portfolio_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/portfolio"
	"github.com/satchel/satchel/portfolio/scenario"
	"github.com/satchel/satchel/portfolio/selection"
)

// trainPreference returns a model of the given kind whose first solver is the fastest on all formulas. The others
// solve a third of the training instances as fast, so that a default model gives each of them a share.
func trainPreference(t *testing.T, kind string, solvers ...string) *selection.Model {
	t.Helper()
	data := &scenario.Scenario{Cutoff: 10, Solvers: solvers, Features: []string{"variables"}}
	for i := range 6 * len(solvers) {
		runs := slices.Repeat([]scenario.Run{{Seconds: 10, Status: scenario.Timeout}}, len(solvers))
		runs[max(0, i/3-len(solvers))] = scenario.Run{Seconds: 0.01, Status: scenario.OK}
		data.Instances = append(data.Instances, &scenario.Instance{Runs: runs, Features: []float64{1}})
	}
	m, err := selection.Train(data, selection.Settings{Model: kind, TreeCount: 5})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// newScript returns a solver that runs a shell script with the file as $1.
func newScript(name, script string) portfolio.ExternalSolver {
	return portfolio.ExternalSolver{Name: name, Command: []string{"sh", "-c", script, "sh", "{}"}}
}

func parseFormula(t *testing.T, text string) *wcnf.Formula {
	t.Helper()
	f, _, err := wcnf.Read(t.Context(), strings.NewReader(text), "f")
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestPickIsTrustedOnlyForItsClaim(t *testing.T) {
	const failed = "optimum 2  true"
	f := parseFormula(t, "p wcnf 3 3 10\n10 1 2 0\n3 -1 0\n2 -2 0\n")
	for script, expected := range map[string]string{
		`printf 'o 2\ns OPTIMUM FOUND\nv 01\n'`:                         "optimum 2 x false",
		`printf 'New solution: 2 (0 nodes)\n 0 1\nOptimum: 2 in 0 s\n'`: "optimum 2 x false",
		`printf 's UNSATISFIABLE\n'`:                                    "unsatisfiable 0 x false",
		`printf 'No solution in 0 backtracks\n'`:                        "unsatisfiable 0 x false",
		`printf 'No solution found in 9 backtracks\n'`:                  failed,
		`printf 'o 0\ns OPTIMUM FOUND\nv 00\n'`:                         failed,
		`printf 'o 1\ns OPTIMUM FOUND\nv 01\n'`:                         failed,
		`printf 's OPTIMUM FOUND\n'`:                                    failed,
		`printf 's SATISFIABLE\nv 10\n'`:                                failed,
		`kill -SEGV $$`:                                                 failed,
	} {
		hasFailed := false
		a, err := portfolio.Solve(t.Context(), f, portfolio.Options{
			Selector: trainPreference(t, "dsp", "x", "cashw"), Externals: []portfolio.ExternalSolver{newScript("x", script)},
			ExternalFailed: func(string, error) { hasFailed = true },
		})
		if got := fmt.Sprintf("%v %d %s %t", a.Status, a.Cost, a.ClaimedBy, hasFailed); err != nil || got != expected {
			t.Errorf("%s: got %q and error %v, expected %q", script, got, err, expected)
		}
	}
}

func TestExternalSolverGetsItsDialect(t *testing.T) {
	f, path := parseFormula(t, "h 1 2 0\n0.5 -1 0\n2 -2 0\n"), filepath.Join(t.TempDir(), "copy")
	for dialect, expected := range map[wcnf.Dialect]string{
		"": "h 1 2 0\n5 -1 0\n20 -2 0\n", wcnf.DialectOld: "p wcnf 2 3 26\n26 1 2 0\n5 -1 0\n20 -2 0\n",
	} {
		solver := portfolio.ExternalSolver{Name: "x", Command: []string{"tee", path}, Dialect: dialect}
		options := portfolio.Options{Selector: trainPreference(t, "dsp", "x"), Externals: []portfolio.ExternalSolver{solver}}
		a, err := portfolio.Solve(t.Context(), f, options)
		if got, _ := os.ReadFile(path); string(got) != expected || a.Cost != 5 || err != nil {
			t.Errorf("got the file %q, cost %d and error %v; expected %q and cost 5", got, a.Cost, err, expected)
		}
	}
}

func TestCascadeSurvivesFailingMembers(t *testing.T) {
	f := testutil.HardRandomFormula()
	model := string(wcnf.AppendBits(nil, make(cnf.Model, f.NumVars)))
	for threads := 1; threads <= 4; threads *= 4 {
		pidPath, failures := filepath.Join(t.TempDir(), "pid"), map[string]bool{}
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		a, err := portfolio.Solve(ctx, f, portfolio.Options{
			Threads: threads, Selector: trainPreference(t, "default", "hangs", "crashes", "refuted"),
			Externals: []portfolio.ExternalSolver{
				newScript("hangs", "echo $$ >"+pidPath+"; trap '' TERM; while :; do sleep 1; done"),
				newScript("crashes", "exit 3"), newScript("refuted", "echo s OPTIMUM FOUND; echo v "+model),
			},
			ExternalFailed: func(name string, _ error) {
				failures[name] = true
				if len(failures) == 2 {
					cancel()
				}
			},
		})
		if err != nil || a.Status != wcnf.Satisfiable || a.ClaimedBy != "" || !failures["crashes"] || !failures["refuted"] {
			t.Errorf("got %v claimed by %q, failures %v and error %v; expected a model and two failures",
				a.Status, a.ClaimedBy, failures, err)
		}
		text, _ := os.ReadFile(pidPath)
		if pid, _ := strconv.Atoi(strings.TrimSpace(string(text))); pid == 0 || syscall.Kill(pid, 0) == nil {
			t.Errorf("got the process ID %q, expected a process that has ended", text)
		}
	}
}

func TestStoppedSolveKeepsTheExternalModel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	path := filepath.Join(t.TempDir(), "fifo")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	go func() {
		_, _ = os.ReadFile(path) // returns once the script has installed its handler
		cancel()
	}()
	script := `trap 'printf "s SATISFIABLE\nv 10\n"; exit 10' TERM; echo >` + path + `; while :; do :; done`
	a, err := portfolio.Solve(ctx, parseFormula(t, "h 1 2 0\n3 -1 0\n2 -2 0\n"), portfolio.Options{
		Selector: trainPreference(t, "dsp", "x"), Externals: []portfolio.ExternalSolver{newScript("x", script)},
	})
	if err != nil || a.Status != wcnf.Satisfiable || a.Cost != 3 {
		t.Errorf("got %+v and error %v, expected a model of cost 3", a, err)
	}
}

func TestOptionsNeedOneCommandForEachExternalSolver(t *testing.T) {
	m, x := trainPreference(t, "default", "x", "cashw"), newScript("x", "true")
	for expected, options := range map[string]portfolio.Options{
		"--external NAME=COMMAND": {Selector: m},
		"two commands":            {Selector: m, Externals: []portfolio.ExternalSolver{x, x}},
		`no solver "y"`:           {Selector: m, Externals: []portfolio.ExternalSolver{x, newScript("y", "true")}},
		"needs a selection model": {Externals: []portfolio.ExternalSolver{x}},
	} {
		if err := options.Validate(); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected an error with %q", err, expected)
		}
	}
}
