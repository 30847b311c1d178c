// Package enginetest checks that a MaxSAT engine fulfils the contract of package solvers.
package enginetest

import (
	"cmp"
	"context"
	"slices"
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/feasibility"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// Subject is an engine under test.
type Subject struct {
	Engine    solvers.Engine
	SAT       sat.Factory // the native solver if nil
	MaxWeight uint64      // 2^62 if 0
	Params    map[string]float64
	// StartsWithoutModel omits the search for a first model, which the pipeline runs before most engines.
	StartsWithoutModel bool
	NeedsClauses       bool // omits linear constraints
}

// execution is one engine on one formula. It checks the bounds whenever they change.
type execution struct {
	t         *testing.T
	seed      uint64
	problem   *solvers.Problem
	incumbent *solvers.Incumbent
	task      *work.Task
}

func (s Subject) generateFormula(seed uint64, maxVars int) *wcnf.Formula {
	f := testutil.RandomFormula(seed, maxVars, cmp.Or(s.MaxWeight, 1<<62))
	if seed%5 >= 3 && !s.NeedsClauses {
		testutil.AddRandomAtMosts(f, seed)
	}
	return f
}

func (s Subject) startEngine(ctx context.Context, t *testing.T, f *wcnf.Formula, seed uint64) *execution {
	if err := params.Validate(s.Params); err != nil {
		t.Fatal(err)
	}
	e := &execution{t: t, seed: seed, problem: solvers.NewProblem(f, work.NewClock(t.Context()))}
	e.incumbent = solvers.NewIncumbent(e.problem, func(in *solvers.Incumbent) {
		if !in.HasModel() {
			return
		}
		cost, err := f.Check(e.problem.Vars.LiftModel(in.Model()))
		if err != nil || cost != in.UpperBound() || cost < in.LowerBound() {
			t.Errorf("seed %d: got bounds [%d, %d], error %v; expected upper bound %d, the model's cost",
				seed, in.LowerBound(), in.UpperBound(), err, cost)
		}
	})
	run := solvers.Run{Problem: e.problem, Incumbent: e.incumbent, Seed: seed, NewSAT: s.SAT}
	if s.SAT == nil {
		run.NewSAT = sat.Native
	}
	e.task = solvers.Engine(func(run *solvers.Run) error {
		if !s.StartsWithoutModel {
			if err := feasibility.Search(run); err != nil || run.Done() {
				return err
			}
		}
		return s.Engine(run)
	}).Start(params.WithOverrides(ctx, s.Params), run)
	return e
}

func (e *execution) resumeTask(budget work.Ticks) (finished bool) {
	e.t.Helper()
	finished, err := e.task.Resume(budget)
	if err != nil || e.t.Failed() {
		e.t.Fatalf("seed %d: the engine or a bounds check failed; error %v", e.seed, err)
	}
	return finished
}

// checkBounds checks that the bounds enclose the optimum and, if mustBeSolved is set, that they equal it.
func (e *execution) checkBounds(optimum uint64, mustBeSolved bool) {
	e.t.Helper()
	lowerBound, upperBound := e.incumbent.LowerBound(), e.incumbent.UpperBound()
	if lowerBound > optimum || upperBound < optimum || mustBeSolved && lowerBound != upperBound {
		e.t.Fatalf("seed %d: got bounds [%d, %d], expected optimum %d", e.seed, lowerBound, upperBound, optimum)
	}
}

// ComputeOptimum runs the engine to completion and returns the optimum, or testutil.NoModel.
func (s Subject) ComputeOptimum(t *testing.T, f *wcnf.Formula, seed uint64) uint64 {
	t.Helper()
	e := s.startEngine(t.Context(), t, f, seed)
	e.resumeTask(work.Unlimited)
	e.checkBounds(e.incumbent.UpperBound(), true)
	return e.incumbent.UpperBound()
}

// CheckAgainstBruteForce solves random formulas of up to 12 variables.
func (s Subject) CheckAgainstBruteForce(t *testing.T, seedCount int) {
	t.Helper()
	for seed := range testutil.GetSeedCount(seedCount) {
		f := s.generateFormula(seed, 12)
		expected, _ := testutil.SolveByBruteForce(f)
		if got := s.ComputeOptimum(t, f, seed); got != expected {
			t.Fatalf("seed %d: got optimum %d, expected %d", seed, got, expected)
		}
	}
}

// CheckAgainst solves random formulas that are too large for brute force. It runs a tenth of SATCHEL_SEEDS cases.
func (s Subject) CheckAgainst(t *testing.T, reference Subject, seedCount, maxVars int) {
	t.Helper()
	for seed := range (testutil.GetSeedCount(10*seedCount) + 9) / 10 {
		reference.NeedsClauses = reference.NeedsClauses || s.NeedsClauses
		f := reference.generateFormula(seed, maxVars)
		if got, expected := s.ComputeOptimum(t, f, seed), reference.ComputeOptimum(t, f, seed); got != expected {
			t.Fatalf("seed %d: got optimum %d, expected %d", seed, got, expected)
		}
	}
}

// CheckBoundSharing pauses the engine at random points, and then improves the incumbent's model and lower bound as
// other engines would.
func (s Subject) CheckBoundSharing(t *testing.T, seedCount int) {
	t.Helper()
	for seed := range testutil.GetSeedCount(seedCount) {
		rng := testutil.NewRand(seed)
		e := s.startEngine(t.Context(), t, s.generateFormula(seed, 12), seed)
		optimum, optimalModel := testutil.SolveByBruteForce(&e.problem.Formula)
		optimum = solvers.AddCosts(optimum, e.problem.Offset)
		for budget := int64(50); !e.resumeTask(work.Ticks(1 + rng.Int64N(budget))); budget += budget / 8 {
			e.checkBounds(optimum, false)
			if len(optimalModel) == 0 || rng.IntN(4) != 0 {
				continue
			}
			neighbor := slices.Clone(optimalModel)
			for range rng.IntN(6) {
				v := rng.IntN(len(neighbor))
				neighbor[v] = !neighbor[v]
			}
			if _, err := e.problem.Check(neighbor); err == nil {
				e.incumbent.UpdateModel(neighbor)
			}
			e.incumbent.UpdateLowerBound(rng.Uint64N(optimum + 1))
		}
		e.checkBounds(optimum, true)
	}
}

// CheckReproducibility checks that pauses change neither the model nor the tick count.
func (s Subject) CheckReproducibility(t *testing.T, seedCount, maxVars int) {
	t.Helper()
	for seed := range uint64(seedCount) {
		f := s.generateFormula(seed, maxVars)
		var models [2]cnf.Model
		var ticks [2]work.Ticks
		for i, budget := range []work.Ticks{work.Unlimited, 1000} {
			e := s.startEngine(t.Context(), t, f, seed)
			for finished := false; !finished; {
				finished = e.resumeTask(budget)
			}
			models[i], ticks[i] = e.incumbent.Model(), e.task.Ticks()
		}
		if !slices.Equal(models[0], models[1]) || ticks[0] != ticks[1] {
			t.Fatalf("seed %d: got models %v and ticks %v, expected equal pairs", seed, models, ticks)
		}
	}
}

// CheckCancellation cancels the engine after a random number of ticks. It checks the stop latency and bounds.
func (s Subject) CheckCancellation(t *testing.T, seedCount, maxVars int) {
	t.Helper()
	const maxTicksAfterCancel = 200_000
	for seed := range uint64(seedCount) {
		f := s.generateFormula(seed, maxVars)
		complete := s.startEngine(t.Context(), t, f, seed)
		complete.resumeTask(work.Unlimited)
		ctx, cancel := context.WithCancel(t.Context())
		e := s.startEngine(ctx, t, f, seed)
		e.resumeTask(work.Ticks(1 + testutil.NewRand(seed).Int64N(int64(complete.task.Ticks())+1)))
		cancel()
		cancelTicks := e.task.Ticks()
		if !e.resumeTask(work.Unlimited) || e.task.Ticks() > cancelTicks+maxTicksAfterCancel {
			t.Fatalf("seed %d: got %d ticks, expected at most %d", seed, e.task.Ticks(), cancelTicks+maxTicksAfterCancel)
		}
		e.checkBounds(complete.incumbent.UpperBound(), false)
	}
}

// Run checks the whole contract. maxVars limits the formulas of the reproducibility and cancellation checks.
func (s Subject) Run(t *testing.T, maxVars int) {
	t.Helper()
	t.Run("brute force", func(t *testing.T) { s.CheckAgainstBruteForce(t, 2000) })
	t.Run("shared bounds", func(t *testing.T) { s.CheckBoundSharing(t, 1000) })
	t.Run("reproducible", func(t *testing.T) { s.CheckReproducibility(t, 30, maxVars) })
	t.Run("cancellation", func(t *testing.T) { s.CheckCancellation(t, 60, maxVars) })
}
