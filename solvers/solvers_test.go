package solvers_test

import (
	"strings"
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

func TestProblemNormalForm(t *testing.T) {
	const in = "h 268435456 -70 0\n2 70 0\n3 70 70 0\n4 -70 0\n1 0\n0 70 0\n9 9 -9 0\n5 70 9 0\n6 9 70 0\n"
	f, _, err := wcnf.Read(t.Context(), strings.NewReader(in), "f")
	if err != nil {
		t.Fatal(err)
	}
	p := solvers.NewProblem(f, work.NewClock(t.Context()))
	const expected = "h 3 -2 0\n1 2 0\n11 1 2 0\n"
	var got strings.Builder
	if err := p.Write(&got); err != nil || got.String() != expected || p.Offset != 5 || p.NumVars != 3 {
		t.Errorf("got offset %d, %d variables, %q, error %v; expected 5, 3, %q", p.Offset, p.NumVars, &got, err, expected)
	}
}

func TestNewProblemPreservesModelCosts(t *testing.T) {
	for seed := range uint64(500) {
		f, rng := testutil.RandomFormula(seed, 20, 1<<62), testutil.NewRand(seed)
		p := solvers.NewProblem(f, work.NewClock(t.Context()))
		m := make(cnf.Model, p.NumVars)
		for v := range m {
			m[v] = rng.IntN(2) == 0
		}
		if got, expected := p.Cost(m), f.Cost(p.Vars.LiftModel(m)); got != expected {
			t.Fatalf("seed %d: got cost %d, expected %d", seed, got, expected)
		}
	}
}

func TestCachedSolverReplacesLoading(t *testing.T) {
	for seed := range testutil.GetSeedCount(300) {
		clock := work.NewClock(t.Context())
		p := solvers.NewProblem(testutil.RandomFormula(seed, 12, 10), clock)
		run := &solvers.Run{Problem: p, Clock: clock, Cache: new(solvers.SolverCache)}
		first, second := sat.New(clock, seed), sat.New(clock, seed)
		run.LoadHardConstraints(first)
		first.Solve(nil, sat.Limit{})
		first.Eliminate(work.Unlimited)
		expectedStats := first.Stats()
		run.Cache.Store(first, p)
		run.LoadHardConstraints(second)
		if got := second.Stats(); got != expectedStats || run.Cache.Take() != nil {
			t.Fatalf("seed %d: got counters %+v, expected %+v and an empty cache", seed, got, expectedStats)
		}
		assumptions := testutil.RandomClause(testutil.NewRand(seed), p.NumVars, min(2, p.NumVars))
		got, expected := second.Solve(assumptions, sat.Limit{}) == sat.Sat, testutil.IsSatisfiable(&p.Formula, assumptions)
		if got != expected {
			t.Fatalf("seed %d: got satisfiable = %t, expected %t", seed, got, expected)
		}
	}
}

func TestCacheRejectsSolverWithFurtherVariables(t *testing.T) {
	var cache solvers.SolverCache
	s := sat.New(work.NewClock(t.Context()), 0)
	s.NewVar()
	cache.Store(s, new(solvers.Problem))
	if cache.Take() != nil {
		t.Error("got a solver with 1 variable for a problem with 0, expected none")
	}
}
