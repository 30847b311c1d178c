package sat

import (
	"testing"

	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/solvers/work"
)

// newWarmedUpSolver returns a solver with the learnt clauses of 20,000 conflicts on a hard random formula.
func newWarmedUpSolver(b *testing.B) *Solver {
	const numVars = 500
	s, rng := New(work.NewClock(b.Context()), 0), testutil.NewRand(1)
	s.Reserve(numVars)
	for range numVars * 43 / 10 {
		s.AddClause(testutil.RandomClause(rng, numVars, 3)...)
	}
	if s.Solve(nil, Limit{Conflicts: 20_000}) != Unknown || !s.PropagateAtRoot() {
		b.Fatal("the formula was solved within 20,000 conflicts, expected status unknown")
	}
	return s
}

// decideUntilConflict makes decisions until propagation finds a conflict.
func (s *Solver) decideUntilConflict() {
	for s.decideLit(s.pickVar().Pos()); s.propagate(); {
		s.decideLit(s.pickVar().Pos())
	}
}

func BenchmarkPropagate(b *testing.B) {
	s := newWarmedUpSolver(b)
	before := s.stats.Propagations
	for b.Loop() {
		s.decideUntilConflict()
		s.backtrack(0)
	}
	b.ReportMetric(float64(s.stats.Propagations-before)/b.Elapsed().Seconds(), "propagations/s")
}

// BenchmarkAnalyze repeatedly derives and minimizes the learnt clause of one conflict.
func BenchmarkAnalyze(b *testing.B) {
	s := newWarmedUpSolver(b)
	s.decideUntilConflict()
	for b.Loop() {
		s.analyzeConflict()
	}
	b.ReportMetric(float64(len(s.analysis.learnt)), "literals")
}
