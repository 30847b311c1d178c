package sat_test

import (
	"slices"
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/internal/testutil/sattest"
	"github.com/satchel/satchel/solvers/external/gini"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

func TestConformance(t *testing.T) { sattest.Run(t, sat.Native) }

func TestConformanceWithEagerInprocessing(t *testing.T) {
	var solvers []*sat.Solver
	sattest.Run(t, func(clock *work.Clock, seed uint64) sat.Interface {
		s := sat.NewEager(clock.Context(), seed)
		if len(solvers) < 600 {
			solvers = append(solvers, s)
		}
		return s
	})
	for technique, count := range map[string]func(sat.Stats) int64{
		"elimination":                func(s sat.Stats) int64 { return s.Eliminated },
		"chronological backtracking": func(s sat.Stats) int64 { return s.Chronological },
		"substitution":               func(s sat.Stats) int64 { return s.Substituted },
		"subsumption":                func(s sat.Stats) int64 { return s.Subsumed },
		"vivification":               func(s sat.Stats) int64 { return s.Vivified },
	} {
		if !slices.ContainsFunc(solvers, func(s *sat.Solver) bool { return count(s.Stats()) > 0 }) {
			t.Errorf("got a count of 0 for %s in every solver, expected at least 1", technique)
		}
	}
}

func addRandom3SAT(seed uint64, numVars int, sinks ...cnf.Sink) {
	rng := testutil.NewRand(seed)
	for range numVars * 42 / 10 {
		clause := testutil.RandomClause(rng, numVars, 3)
		for _, sink := range sinks {
			sink.AddClause(clause...)
		}
	}
}

// These formulas are too large for the DPLL oracle, and need enough conflicts to trigger every scheduled step.
func TestAgreesWithGini(t *testing.T) {
	for seed := range testutil.GetSeedCount(400) / 20 {
		const numVars = 170
		clock := work.NewClock(t.Context())
		record, oracle := new(wcnf.Formula), gini.New(clock, 0)
		standard, eager := sat.New(clock, seed), sat.NewEager(t.Context(), 6*seed+5)
		parallel := newParallelSolver(t.Context(), 10*seed+9)
		addRandom3SAT(seed, numVars, record, oracle, standard, eager, parallel)
		for size := range 4 {
			assumptions := testutil.RandomClause(testutil.NewRand(seed), numVars, 3-size)
			expected := oracle.Solve(assumptions, sat.Limit{})
			for _, s := range []*sat.Solver{standard, eager, parallel} {
				if got := s.Solve(assumptions, sat.Limit{}); got != expected {
					t.Fatalf("seed %d: Solve(%v): got %v, expected gini's status %v", seed, assumptions, got, expected)
				}
				if expected == sat.Sat {
					if _, err := record.Check(s.Model()); err != nil {
						t.Fatalf("seed %d: %v", seed, err)
					}
				}
			}
		}
	}
}

func TestSharedAssumptionsAreNotPropagatedAgain(t *testing.T) {
	const n = 100_000
	s := sat.New(work.NewClock(t.Context()), 0)
	assumptions := make([]cnf.Lit, n)
	for i := range assumptions {
		assumptions[i] = s.NewVar().Pos()
	}
	last := s.NewVar().Pos()
	hard := sattest.AddPigeonhole(s, 5)
	s.AddClause(last.Not(), assumptions[3].Not(), hard)
	if got := s.Solve(assumptions, sat.Limit{}); got != sat.Sat {
		t.Fatalf("Solve: got %v, expected sat", got)
	}
	before := s.Stats().Propagations
	for range 10 {
		s.AddClause(s.NewVar().Pos(), s.NewVar().Pos())
		if got := s.Solve(assumptions, sat.Limit{}); got != sat.Sat {
			t.Fatalf("Solve: got %v, expected sat", got)
		}
	}
	if propagationCount := s.Stats().Propagations - before; propagationCount > n/10 {
		t.Errorf("got %d propagations in 10 more calls, expected at most %d", propagationCount, n/10)
	}
	if got := s.Solve(append(assumptions, last), sat.Limit{}); got != sat.Unsat || len(s.Core()) != 2 {
		t.Errorf("got status %v and core size %d, expected unsat and 2", got, len(s.Core()))
	}
}

func TestSetPhaseDeterminesTheModel(t *testing.T) {
	s := sat.New(work.NewClock(t.Context()), 0)
	for _, expected := range []cnf.Model{{true, false, true}, {false, true, true}} {
		for v, value := range expected {
			s.SetPhase(cnf.Var(v).Lit(value))
		}
		s.Solve(nil, sat.Limit{})
		if !slices.Equal(s.Model(), expected) {
			t.Errorf("got model %v, expected %v", s.Model(), expected)
		}
	}
}

func TestSearchDoesNotAllocate(t *testing.T) {
	s := sat.New(work.NewClock(t.Context()), 0)
	assumptions := []cnf.Lit{sattest.AddPigeonhole(s, 12)}
	s.Solve(assumptions, sat.Limit{Conflicts: 20_000})
	// AllocsPerRun rounds the mean down, so an occasional slice reallocation does not fail the test.
	if n := testing.AllocsPerRun(100, func() { s.Solve(assumptions, sat.Limit{Conflicts: 3}) }); n > 0 {
		t.Errorf("got %v allocations in 3 conflicts, expected 0", n)
	}
}

func BenchmarkSearch(b *testing.B) {
	var conflicts int64
	for b.Loop() {
		s := sat.New(work.NewClock(b.Context()), 0)
		addRandom3SAT(1, 400, s)
		s.Solve(nil, sat.Limit{Conflicts: 20_000})
		conflicts += s.Stats().Conflicts
	}
	b.ReportMetric(float64(conflicts)/b.Elapsed().Seconds(), "conflicts/s")
}
