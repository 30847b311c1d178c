//go:build oracle

// These checks need the benchmark corpus, in the directory that SATCHEL_SHARED
// names, and the z3, clasp and cadical programs.

package portfolio_test

import (
	"context"
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/portfolio"
	"github.com/satchel/satchel/treewidth"
)

func getCorpusPath(path ...string) string {
	return filepath.Join(append([]string{os.Getenv("SATCHEL_SHARED")}, path...)...)
}

func readCorpusFile(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(getCorpusPath(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// readColumn maps the first field of each row of a CSV file to the field in the column name.
func readColumn(t *testing.T, name string, path ...string) map[string]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(readCorpusFile(t, path...))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	values := map[string]string{}
	for _, row := range rows[1:] {
		values[row[0]] = row[slices.Index(rows[0], name)]
	}
	return values
}

func parseOptimum(t *testing.T, text string) uint64 {
	t.Helper()
	if text == "unsatisfiable" {
		return testutil.NoModel
	}
	cost, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		t.Fatal(err)
	}
	return cost
}

func isTooWideForDP(solver string, a wcnf.Answer) bool {
	return solver == "treedp" && a.Status == wcnf.Satisfiable
}

func TestEdgeCaseInputs(t *testing.T) {
	expectations := readColumn(t, "expected", "inputs", "expected.csv")
	// The corpus lists decimal weights as an error, but they are valid. The optimum 0.5 is 5 in the scaled weights.
	expectations["bad-decimal-weight.wcnf"] = "5"
	for name, expected := range expectations {
		var f *wcnf.Formula
		g, _, err := treewidth.ReadFile(t.Context(), getCorpusPath("inputs", name))
		if filepath.Ext(name) == ".wcnf" {
			f, _, err = wcnf.ReadFile(t.Context(), getCorpusPath("inputs", name))
		}
		if line, expectsError := strings.CutPrefix(expected, "error line "); expectsError || err != nil {
			if !strings.Contains(fmt.Sprint(err), name+":"+line+": ") {
				t.Errorf("%s: got %v, expected %s", name, err, expected)
			}
			continue
		}
		if f == nil {
			if got := decomposeOptimally(t, g, portfolio.DecomposeOptions{}).Width(); strconv.Itoa(got) != expected {
				t.Errorf("%s: got width %d, expected %s", name, got, expected)
			}
			continue
		}
		for _, solver := range listNativeSolvers() {
			a, err := portfolio.Solve(t.Context(), f, portfolio.Options{Solver: solver})
			if !isTooWideForDP(solver, a) && requireOptimum(t, a, err) != parseOptimum(t, expected) {
				t.Errorf("%s: %s: got cost %d, expected %s", name, solver, a.Cost, expected)
			}
		}
	}
}

// The default solver must prove the optimum. The bounds of the other solvers must enclose it.
func TestEasyListAgreesWithManifest(t *testing.T) {
	costs := readColumn(t, "best_cost", "wcnf", "manifest.csv")
	for name := range strings.FieldsSeq(readCorpusFile(t, "wcnf", "easy.list")) {
		f, _, err := wcnf.ReadFile(t.Context(), getCorpusPath("wcnf", name))
		if err != nil {
			t.Fatal(err)
		}
		expected := parseOptimum(t, costs[name])
		if a, err := portfolio.Solve(t.Context(), f, portfolio.Options{}); requireOptimum(t, a, err) != expected {
			t.Errorf("%s: got cost %d, expected %d", name, a.Cost, expected)
		}
		for _, solver := range listNativeSolvers()[1:] {
			ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
			a, err := portfolio.Solve(ctx, f, portfolio.Options{Solver: solver})
			cancel()
			if err != nil || a.LowerBound > expected || a.Status.HasModel() && a.Cost < expected ||
				a.Status == wcnf.Unsatisfiable && expected != testutil.NoModel {
				t.Errorf("%s: %s: got %v with bounds [%d, %d], expected them to enclose %d; error %v",
					name, solver, a.Status, a.LowerBound, a.Cost, expected, err)
			}
		}
	}
}

func runOracle(t *testing.T, input string, program string, args ...string) []string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.Output()
	if len(out) == 0 {
		t.Fatal(err)
	}
	return strings.Fields(strings.NewReplacer("(", " ", ")", " ").Replace(string(out)))
}

func solveWithZ3(t *testing.T, f *wcnf.Formula) uint64 {
	t.Helper()
	var smt strings.Builder
	for v := range f.NumVars {
		fmt.Fprintf(&smt, "(declare-const x%d Bool)", v)
	}
	formatClause := func(clause []cnf.Lit) string {
		text := "(or false"
		for _, l := range clause {
			text += fmt.Sprintf(" (= x%d %v)", l.Var(), l.IsPos())
		}
		return text + ")"
	}
	for _, clause := range f.Hard.All() {
		fmt.Fprintf(&smt, "(assert %s)", formatClause(clause))
	}
	for i, clause := range f.Soft.All() {
		fmt.Fprintf(&smt, "(assert-soft %s :weight %d)", formatClause(clause), f.Weights[i])
	}
	tokens := runOracle(t, smt.String()+"(assert-soft true)(check-sat)(get-objectives)", "z3", "-in")
	if tokens[0] == "unsat" {
		return testutil.NoModel
	}
	return parseOptimum(t, tokens[len(tokens)-1])
}

func TestAgreesWithZ3(t *testing.T) {
	for seed := range testutil.GetSeedCount(150) {
		f := testutil.RandomFormula(seed, 26, 1000)
		expected := solveWithZ3(t, f)
		for _, solver := range listNativeSolvers() {
			a, err := portfolio.Solve(t.Context(), f, portfolio.Options{Solver: solver})
			if !isTooWideForDP(solver, a) && requireOptimum(t, a, err) != expected {
				t.Errorf("seed %d: %s: got cost %d, expected Z3's %d", seed, solver, a.Cost, expected)
			}
		}
	}
}

func TestAgreesWithCaDiCaL(t *testing.T) {
	const numVars, numClauses = 200, 852
	for seed := range testutil.GetSeedCount(30) {
		rng, f := testutil.NewRand(seed), new(wcnf.Formula)
		dimacs := fmt.Sprintf("p cnf %d %d\n", numVars, numClauses)
		for range numClauses {
			clause := testutil.RandomClause(rng, numVars, 3)
			f.AddClause(clause...)
			dimacs += fmt.Sprintln(clause[0], clause[1], clause[2], 0)
		}
		a, err := portfolio.Solve(t.Context(), f, portfolio.Options{})
		refuted := slices.Contains(runOracle(t, dimacs, "cadical", "-q", "-n"), "UNSATISFIABLE")
		if refuted != (requireOptimum(t, a, err) == testutil.NoModel) {
			t.Errorf("seed %d: got %v, expected unsatisfiable = %t", seed, a.Status, refuted)
		}
	}
}
