package sat_test

import (
	"slices"
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/solvers/external/gini"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// The reference is gini on the clausal encoding. Constraints arrive between the calls, as in a session.
func TestLinearConstraintsAgreeWithGini(t *testing.T) {
	stats := new(work.Statistics)
	ctx := work.WithStatistics(t.Context(), stats)
	for seed := range testutil.GetSeedCount(400) / 2 {
		rng := testutil.NewRand(seed)
		f := &wcnf.Formula{NumVars: 8 + rng.IntN(24)}
		oracle := gini.New(work.NewClock(t.Context()), 0)
		withCuts, withEncodings := sat.NewEager(ctx, seed), sat.NewEager(ctx, seed+1)
		withCuts.Clock().EnterPhase("search")
		withEncodings.Clock().EnterPhase("search")
		withCuts.LearnCuts()
		withEncodings.AllowNewVars()
		solvers := []sat.Interface{sat.New(work.NewClock(ctx), seed), withCuts, withEncodings, newParallelSolver(ctx, seed)}
		all := append([]sat.Interface{oracle}, solvers...)
		for isSatisfiable := true; isSatisfiable; {
			c, clause := testutil.RandomAtMost(rng, f.NumVars), testutil.RandomClause(rng, f.NumVars, 3)
			f.AtMosts = append(f.AtMosts, c)
			f.AddClause(clause...)
			for _, s := range all {
				s.Reserve(f.NumVars)
				s.AddAtMost(c)
				s.AddClause(clause...)
			}
			assumptions := testutil.RandomClause(rng, f.NumVars, rng.IntN(4))
			expected := oracle.Solve(assumptions, sat.Limit{})
			for i, s := range solvers {
				if got := s.Solve(assumptions, sat.Limit{}); got != expected {
					t.Fatalf("seed %d, solver %d: got %v, expected %v", seed, i, got, expected)
				} else if got == sat.Unsat && oracle.Solve(s.Core(), sat.Limit{}) != sat.Unsat {
					t.Fatalf("seed %d, solver %d: got the satisfiable core %v", seed, i, s.Core())
				} else if got == sat.Sat {
					if _, err := f.Check(s.Model()); err != nil {
						t.Fatalf("seed %d, solver %d: %v", seed, i, err)
					}
				}
			}
			isSatisfiable = expected == sat.Sat || len(assumptions) > 0
		}
	}
	testutil.CheckCounters(t, stats, 1, "learnt cuts", "encoded constraints")
}

// Resolution needs exponentially many conflicts for the pigeonhole principle.
func TestCuttingPlanesRefutePigeonholeQuickly(t *testing.T) {
	const holeCount = 40
	s := sat.New(work.NewClock(t.Context()), 0)
	s.LearnCuts()
	holes := make([][]cnf.Lit, holeCount)
	for range holeCount + 1 {
		var clause []cnf.Lit
		for hole := range holes {
			l := s.NewVar().Pos()
			clause, holes[hole] = append(clause, l), append(holes[hole], l)
		}
		s.AddClause(clause...)
	}
	for _, lits := range holes {
		s.AddAtMost(wcnf.AtMost{Lits: lits, Weights: slices.Repeat([]int64{1}, len(lits)), Bound: 1})
	}
	if got := s.Solve(nil, sat.Limit{Conflicts: holeCount * holeCount}); got != sat.Unsat {
		t.Errorf("got %v after %d conflicts, expected unsat", got, s.Stats().Conflicts)
	}
}
