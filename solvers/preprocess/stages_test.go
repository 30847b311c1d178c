package preprocess

import (
	"slices"
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

const chainVarCount = 2000

// buildImplicationChain returns a chain of implications whose inner variables can all be eliminated.
func buildImplicationChain() *wcnf.Formula {
	f := &wcnf.Formula{NumVars: chainVarCount}
	for v := range cnf.Var(chainVarCount - 1) {
		f.AddClause(v.Neg(), (v + 1).Pos())
	}
	f.AddSoft(1, cnf.Var(0).Pos())
	f.AddSoft(1, cnf.Var(chainVarCount-1).Neg())
	return f
}

// buildRandomClauses returns satisfiable clauses that are too dense for elimination. If withSupersets is set, each is
// followed by a clause that it subsumes.
func buildRandomClauses(withSupersets bool) *wcnf.Formula {
	f, rng := &wcnf.Formula{NumVars: 1000}, testutil.NewRand(1)
	for range 8000 {
		clause := testutil.RandomClause(rng, f.NumVars, 7)
		f.AddClause(clause[:6]...)
		if withSupersets {
			f.AddClause(clause...)
		}
	}
	f.AddSoft(1, cnf.Var(0).Pos())
	f.AddSoft(1, cnf.Var(0).Neg(), cnf.Var(1).Pos())
	return f
}

func newTestRun(t *testing.T, f *wcnf.Formula, overrides map[string]float64) *solvers.Run {
	t.Helper()
	if err := params.Validate(overrides); err != nil {
		t.Fatal(err)
	}
	clock := work.NewClock(params.WithOverrides(t.Context(), overrides))
	p := solvers.NewProblem(f, clock)
	return &solvers.Run{Problem: p, Incumbent: solvers.NewIncumbent(p, nil), Clock: clock}
}

func TestSamplePredictsUnprofitablePasses(t *testing.T) {
	for name, c := range map[string]struct {
		formula  *wcnf.Formula
		expected Passes
	}{
		"chain":     {buildImplicationChain(), Subsumption},
		"random":    {buildRandomClauses(false), Subsumption | Elimination},
		"supersets": {buildRandomClauses(true), Elimination},
	} {
		run := newTestRun(t, c.formula, nil)
		p := run.Problem
		s := &simplifier{run: run, hard: sat.New(run.Clock, 0), soft: p.Formula, clock: run.Clock, hardClauses: &p.Hard}
		if got := s.estimateGains(&p.Hard).listUnprofitablePasses(run.Clock); got != c.expected {
			t.Errorf("%s: got unprofitable passes %v, expected %v", name, got.Names(), c.expected.Names())
		}
	}
}

func TestUnchangedProblemIsNotCopied(t *testing.T) {
	run := newTestRun(t, buildImplicationChain(), nil)
	if reduction := SimplifyProblem(run, Units|Equivalences|Merging|Subsumption); reduction.Problem != run.Problem {
		t.Error("got a new problem, expected the input problem")
	}
}

func TestDeferredPassesRunOnlyIfSearchExceedsItsBudget(t *testing.T) {
	for _, c := range []struct {
		immediateTicks    float64
		searchTicks       work.Ticks
		expectedVarCounts []int
	}{
		{1e9, 1e9, []int{2}},
		{0, 1, []int{chainVarCount}},
		{0, 1e9, []int{chainVarCount, 2}},
	} {
		run := newTestRun(t, buildImplicationChain(), map[string]float64{"preprocess.immediate_ticks": c.immediateTicks})
		var varCounts []int
		err := SimplifyAndSolve(run, Elimination, func(run *solvers.Run, reduction *Reduction) error {
			varCounts = append(varCounts, reduction.Problem.NumVars)
			if run.Clock.AddTicks(c.searchTicks) {
				run.Incumbent.UpdateLowerBound(solvers.Infinity)
			}
			return nil
		})
		if err != nil || !slices.Equal(varCounts, c.expectedVarCounts) {
			t.Errorf("case %+v: got variable counts %v and error %v, expected no error", c, varCounts, err)
		}
	}
}
