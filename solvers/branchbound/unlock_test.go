package branchbound

import (
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// newRootPropagator returns the cost propagator of f at decision level 0.
func newRootPropagator(tb testing.TB, f *wcnf.Formula) *costPropagator {
	clock := work.NewClock(tb.Context())
	problem := solvers.NewProblem(f, clock)
	run := &solvers.Run{Problem: problem, Incumbent: solvers.NewIncumbent(problem, nil), Clock: clock}
	s := sat.New(clock, 0)
	p := newCostPropagator(s, run, run.LoadProblem(s), 0)
	if !s.PropagateAtRoot() {
		tb.Fatal("got a conflict at decision level 0, expected none")
	}
	return p
}

// The vertex cover problem on a triangle has the optimum 2, but no two disjoint cores.
func TestUnlockingExceedsDisjointCoreBound(t *testing.T) {
	f := new(wcnf.Formula)
	for v := range cnf.Var(3) {
		f.AddSoft(1, f.NewVar().Neg())
		for u := range v {
			f.AddClause(u.Pos(), v.Pos())
		}
	}
	disjoint := newRootPropagator(t, f).computeLookaheadBound(solvers.Infinity) // an infinite gap disables unlocking
	unlocked := newRootPropagator(t, f).computeLookaheadBound(3)
	if disjoint != 1 || unlocked != 2 {
		t.Errorf("got bound %d without unlocking and %d with it, expected 1 and 2", disjoint, unlocked)
	}
}

func TestUnlockingNeverExceedsOptimum(t *testing.T) {
	improvedCount := uint64(0)
	for seed := range testutil.GetSeedCount(1500) {
		rng, f, n := testutil.NewRand(seed), new(wcnf.Formula), 6+int(seed%9)
		for range n {
			f.AddSoft(1+rng.Uint64N(1+seed%3*7), f.NewVar().Neg())
		}
		for range n + rng.IntN(3*n) {
			clause := testutil.RandomClause(rng, n, 2+rng.IntN(2))
			clause[0] = clause[0].Var().Pos() // the all-true assignment is then a model
			for i := range clause {
				if rng.IntN(4) > 0 {
					clause[i] = clause[i].Var().Pos()
				}
			}
			f.AddClause(clause...)
		}
		optimum, _ := testutil.SolveByBruteForce(f)
		p := newRootPropagator(t, f)
		disjoint := p.computeLookaheadBound(solvers.Infinity)
		for range 3 { // each lookahead starts from the cores of the previous one
			if unlocked := p.computeLookaheadBound(optimum + 1); unlocked > optimum {
				t.Fatalf("seed %d: got bound %d, expected at most the optimum %d", seed, unlocked, optimum)
			} else if unlocked > disjoint {
				improvedCount++
			}
		}
	}
	if expected := testutil.GetSeedCount(1500) / 2; improvedCount < expected {
		t.Errorf("got %d bounds improved by unlocking, expected at least %d", improvedCount, expected)
	}
}
