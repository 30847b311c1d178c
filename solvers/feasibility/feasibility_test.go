package feasibility_test

import (
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/internal/testutil/sattest"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/feasibility"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

func isModelFound(t *testing.T, f *wcnf.Formula, budget work.Ticks) bool {
	t.Helper()
	p := solvers.NewProblem(f, work.NewClock(t.Context()))
	run := solvers.Run{Problem: p, Incumbent: solvers.NewIncumbent(p, nil)}
	task := solvers.Engine(feasibility.Search).Start(t.Context(), run)
	defer task.Close()
	if _, err := task.Resume(budget); err != nil {
		t.Fatal(err)
	}
	return run.Incumbent.HasModel()
}

// Satisfying the soft clause activates an unsatisfiable pigeonhole formula.
func TestSearchFallsBackToHardClauses(t *testing.T) {
	f := new(wcnf.Formula)
	f.AddSoft(1, sattest.AddPigeonhole(f, 25))
	if !isModelFound(t, f, 200_000_000) {
		t.Error("got no model within the tick budget, expected one")
	}
}

// Conflicts occur in every variable range of the formula, and each backjump undoes the decisions in most other ranges.
func TestTicksAreLinearOnABandedFormula(t *testing.T) {
	const clauseCount = 700_000
	f, rng := new(wcnf.Formula), testutil.NewRand(1)
	pickLit := func(first, span int) cnf.Lit { return cnf.Var(first + rng.IntN(span)).Lit(rng.IntN(2) == 0) }
	for i := range clauseCount {
		first := i * 7 / 20
		f.AddClause(pickLit(first, 1), pickLit(first+1, 64), pickLit(first+65, 64))
	}
	if !isModelFound(t, f, 100*clauseCount) {
		t.Error("got no model within the tick budget, expected one")
	}
}

func TestSearchUnstructuredRunsOnlyWithoutLocality(t *testing.T) {
	const varCount = 3000
	ctx := params.WithOverrides(t.Context(), map[string]float64{"feasibility.walk_literals": 0})
	for _, isChain := range []bool{false, true} {
		f, rng := new(wcnf.Formula), testutil.NewRand(2)
		pickLit := func() cnf.Lit { return cnf.Var(rng.IntN(varCount)).Lit(rng.IntN(2) == 0) }
		for last := pickLit(); f.Hard.Len() < 2*varCount; {
			first := pickLit()
			if isChain {
				first = last
			}
			last = pickLit()
			f.AddClause(first, pickLit(), last)
		}
		clock := work.NewClock(ctx)
		p := solvers.NewProblem(f, clock)
		run := &solvers.Run{Problem: p, Incumbent: solvers.NewIncumbent(p, nil), Clock: clock}
		if got := feasibility.SearchUnstructured(run); got == isChain || got != run.Incumbent.HasModel() {
			t.Fatalf("isChain is %t: got a model: %t, expected %t", isChain, got, !isChain)
		}
		if !isChain {
			if _, err := p.Check(run.Incumbent.Model()); err != nil {
				t.Error(err)
			}
		}
	}
}

// The parameters make every formula large, and leave the first SAT call one tick.
func TestLargeFormulaStepsAgreeWithBruteForce(t *testing.T) {
	for seed := range testutil.GetSeedCount(600) {
		ctx := params.WithOverrides(t.Context(), map[string]float64{
			"feasibility.walk_literals": 0, "feasibility.base_ticks": 1, "feasibility.effort": float64(seed % 3),
			"feasibility.core_effort": 100, "feasibility.max_cores": float64(seed % 5),
		})
		f := testutil.RandomFormula(seed, 12, 20)
		clock := work.NewClock(ctx)
		p := solvers.NewProblem(f, clock)
		run := &solvers.Run{Problem: p, Incumbent: solvers.NewIncumbent(p, nil), Clock: clock}
		if err := feasibility.Search(run); err != nil {
			t.Fatal(err)
		}
		optimum, model := testutil.SolveByBruteForce(f)
		if run.Incumbent.HasModel() != (model != nil) {
			t.Fatalf("seed %d: got a model: %t, expected %t", seed, model == nil, model != nil)
		}
		if model == nil {
			continue
		}
		bound := run.Incumbent.LowerBound()
		if _, err := p.Check(run.Incumbent.Model()); err != nil || bound > optimum {
			t.Fatalf("seed %d: got %v and lower bound %d, expected at most %d", seed, err, bound, optimum)
		}
	}
}

func TestSearchUnstructuredAcceptsLongClauses(t *testing.T) {
	const varCount = 3000
	clock := work.NewClock(params.WithOverrides(t.Context(), map[string]float64{"feasibility.walk_literals": 0}))
	f, rng := new(wcnf.Formula), testutil.NewRand(3)
	for range varCount {
		f.AddClause(testutil.RandomClause(rng, varCount, 3)...)
	}
	var long []cnf.Lit
	for v := range cnf.Var(600) {
		long = append(long, v.Pos())
	}
	f.AddClause(long...)
	p := solvers.NewProblem(f, clock)
	run := &solvers.Run{Problem: p, Incumbent: solvers.NewIncumbent(p, nil), Clock: clock}
	if !feasibility.SearchUnstructured(run) {
		t.Fatal("got no model, expected one")
	}
	if _, err := p.Check(run.Incumbent.Model()); err != nil {
		t.Error(err)
	}
}
