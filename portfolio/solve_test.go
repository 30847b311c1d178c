package portfolio_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/portfolio"
	"github.com/satchel/satchel/solvers/external/gophersat/server"
)

// TestMain also runs the test binary as gophersat's child process, if its argument is GophersatSubcommand.
func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == portfolio.GophersatSubcommand {
		_ = server.Serve(os.Stdin, os.Stdout)
		return
	}
	goleak.VerifyTestMain(m)
}

func ExampleSolve() {
	var f wcnf.Formula
	tea, cake := f.NewVar(), f.NewVar()
	f.AddClause(tea.Neg(), cake.Neg()) // not both
	f.AddSoft(3, tea.Pos())
	f.AddSoft(5, cake.Pos())

	answer, err := portfolio.Solve(context.Background(), &f, portfolio.Options{})
	if err != nil {
		panic(err)
	}
	fmt.Println(answer.Status, answer.Cost, answer.Model[tea], answer.Model[cake])
	// Output: optimum 3 false true
}

// listNativeSolvers returns all solvers except gophersat, which needs a child process.
func listNativeSolvers() []string {
	names := portfolio.Solvers()
	return names[:len(names)-1]
}

// requireOptimum returns the cost of an optimal answer, or testutil.NoModel for an unsatisfiable one.
func requireOptimum(t *testing.T, a wcnf.Answer, err error) uint64 {
	t.Helper()
	if err == nil && a.Status == wcnf.Unsatisfiable {
		return testutil.NoModel
	}
	if err != nil || a.Status != wcnf.Optimum || a.LowerBound != a.Cost {
		t.Errorf("got %+v and error %v, expected an optimum", a, err)
	}
	return a.Cost
}

// The solvers run concurrently on one formula, so none may modify it.
func TestAgreesWithBruteForce(t *testing.T) {
	for seed := range testutil.GetSeedCount(600) {
		f := testutil.RandomFormula(seed, 12, 1<<62)
		expected, _ := testutil.SolveByBruteForce(f)
		var wg sync.WaitGroup
		for _, solver := range listNativeSolvers() {
			wg.Go(func() {
				a, err := portfolio.Solve(t.Context(), f, portfolio.Options{Solver: solver, Seed: seed})
				if got := requireOptimum(t, a, err); got != expected {
					t.Errorf("seed %d: %s: got cost %d, expected %d", seed, solver, got, expected)
				}
			})
		}
		wg.Wait()
	}
}

func TestSparseVariablesKeepTheirIndices(t *testing.T) {
	f, highVar := new(wcnf.Formula), cnf.Var(5_000_000)
	f.AddClause(highVar.Pos(), cnf.Var(70).Pos())
	f.AddSoft(2, highVar.Neg())
	f.AddSoft(3, cnf.Var(70).Neg())
	a, err := portfolio.Solve(t.Context(), f, portfolio.Options{})
	if requireOptimum(t, a, err) != 2 || len(a.Model) != int(highVar)+1 || !a.Model[highVar] {
		t.Errorf("got cost %d and %d variables, expected 2 and %d", a.Cost, len(a.Model), highVar+1)
	}
}

func TestStoppedRunReturnsItsBestModel(t *testing.T) {
	f := testutil.HardRandomFormula()
	f.AddSoft(2)
	for _, solver := range listNativeSolvers() {
		ctx, cancel := context.WithCancel(t.Context())
		a, err := portfolio.Solve(ctx, f, portfolio.Options{Solver: solver, Progress: func(p portfolio.Progress) {
			if p.Status.HasModel() {
				cancel()
			}
		}})
		cancel()
		if err != nil || a.Status != wcnf.Satisfiable || a.LowerBound < 2 || f.Verify(a) != nil {
			t.Errorf("%s: got %v, cost %d, lower bound %d and error %v, expected a model and a bound of 2",
				solver, a.Status, a.Cost, a.LowerBound, err)
		}
		if a, err = portfolio.Solve(ctx, f, portfolio.Options{Solver: solver}); err != nil || a.Status != wcnf.Unknown {
			t.Errorf("%s with a cancelled context: got %v and error %v, expected Unknown", solver, a.Status, err)
		}
	}
}

func TestFailedVerificationIsError(t *testing.T) {
	f := new(wcnf.Formula)
	v := f.NewVar()
	f.AddSoft(1, v.Pos())
	// Adding a clause during the search invalidates the model.
	_, err := portfolio.Solve(t.Context(), f,
		portfolio.Options{Progress: func(portfolio.Progress) { f.AddClause(v.Neg()) }})
	if err == nil || !strings.Contains(err.Error(), "violates hard clause 1") {
		t.Errorf("got error %v, expected one about hard clause 1", err)
	}
}

func TestInvalidInputIsAnError(t *testing.T) {
	for expected, c := range map[string]struct {
		f    *wcnf.Formula
		opts portfolio.Options
	}{
		"nil":                {},
		"weights":            {f: &wcnf.Formula{Weights: []uint64{1}}},
		"unknown solver":     {new(wcnf.Formula), portfolio.Options{Solver: "x"}},
		"unknown SAT solver": {new(wcnf.Formula), portfolio.Options{SAT: "x"}},
		"negative":           {new(wcnf.Formula), portfolio.Options{Threads: -1}},
		"gophersat": {new(wcnf.Formula),
			portfolio.Options{Solver: "gophersat", GophersatCommand: []string{"./missing"}}},
	} {
		if _, err := portfolio.Solve(t.Context(), c.f, c.opts); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got error %v, expected %q", err, expected)
		}
	}
}
