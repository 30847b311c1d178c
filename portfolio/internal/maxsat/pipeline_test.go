package maxsat

import (
	"context"
	"slices"
	"testing"

	"github.com/satchel/satchel/bench/gen"
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/internal/testutil/enginetest"
	"github.com/satchel/satchel/portfolio/scenario"
	"github.com/satchel/satchel/portfolio/selection"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/coreguided"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/preprocess"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

func newConfig(clock *work.Clock, solver string, passes preprocess.Passes) Config {
	loadSelector := func() (*selection.Model, error) { return selection.Load("../../trained/model.json") }
	return Config{
		Registry: NewRegistry(clock, nil), Solver: solver, Passes: passes, LoadSelector: loadSelector,
		NewSAT: sat.Native, Threads: 1,
	}
}

// newFixedPipeline returns a pipeline whose selector gives each entry its share in sharesByName.
func newFixedPipeline(config Config, sharesByName map[string]float64) *pipeline {
	for i, entry := range config.Registry {
		config.Registry[i].MinShare = sharesByName[entry.Name]
	}
	return &pipeline{Config: config, selection: &sharedSelection{
		loadModel: func() (*selection.Model, error) { return &selection.Model{Features: []string{"variables"}}, nil },
		planInput: func() (selection.Schedule, error) { return newConstantSchedule(nil), nil },
	}}
}

// newAutoSubject returns Auto with short slices and a fixed schedule, so that all engines run on small formulas.
func newAutoSubject(threads int, minSlice float64) enginetest.Subject {
	engine := func(run *solvers.Run) error {
		// The seed varies which engine gets worker threads. treedp would solve most formulas, so it runs on 1 in 7.
		shares := map[string]float64{"cgss": 1, "cashw": 1, "ihs": 1, "maxcdcl": 1, "ilp": 1, "anytime": 1}
		shares[localSearchName], shares[[]string{"cgss", "cashw", "maxcdcl"}[run.Seed%3]] = 1, 5
		config := newConfig(run.Clock, Auto, []preprocess.Passes{preprocess.None, preprocess.Components}[run.Seed%2])
		config.Threads = threads
		config.IsMemoryLow = func() bool { return run.Seed%5 == 0 && run.Clock.Ticks() > 3000 }
		config.Registry[config.Registry.findEntry("treedp")].IsApplicable = func(*solvers.Problem) bool {
			return run.Seed%7 == 0
		}
		return newFixedPipeline(config, shares).solveClauses(run)
	}
	return enginetest.Subject{Engine: engine, StartsWithoutModel: true, Params: map[string]float64{
		"scheduler.min_slice": minSlice, "auto.presolve_ticks": 1, "auto.presolve_effort": 0,
		"components.russian_doll_clauses": 0,
	}}
}

func TestAutoContract(t *testing.T) {
	for _, threads := range []int{1, 3, 16} {
		subject := newAutoSubject(threads, 40)
		subject.CheckAgainstBruteForce(t, 400)
		subject.CheckBoundSharing(t, 200)
		subject.CheckReproducibility(t, 30, 30)
		subject.CheckCancellation(t, 30, 30)
		subject.CheckAgainst(t, enginetest.Subject{Engine: coreguided.CGSS}, 200, 40)
	}
}

// These formulas have enough conflicts for clause sharing, and enough variables for neighbourhood search.
func TestAutoAgreesWithOneEngineOnStructuredFormulas(t *testing.T) {
	families := slices.DeleteFunc(gen.Families(), gen.Family.IsGraph)
	for seed := range testutil.GetSeedCount(28) {
		family := families[int(seed)%len(families)]
		f := family.GenerateFormula(family.ScaleSize(0.35), seed)
		expected := newSolverSubject("cashw", preprocess.None).ComputeOptimum(t, f, seed)
		if got := newAutoSubject(1+int(seed%4), 3000).ComputeOptimum(t, f, seed); got != expected {
			t.Errorf("%s, seed %d: got optimum %d, expected %d", family.Name, seed, got, expected)
		}
	}
}

func newSolverSubject(solver string, passes preprocess.Passes) enginetest.Subject {
	return enginetest.Subject{StartsWithoutModel: true, Engine: func(run *solvers.Run) error {
		return NewEngine(&run.Problem.Formula, newConfig(run.Clock, solver, passes))(run)
	}}
}

func TestContractWithPreprocessing(t *testing.T) {
	subject := newSolverSubject("cgss", preprocess.All)
	subject.Params = map[string]float64{"scheduler.min_slice": 40, "components.russian_doll_clauses": 3}
	subject.Run(t, 30)
}

func TestContractWithDeferredPreprocessing(t *testing.T) {
	for _, deferralEffort := range []float64{3, 40} {
		subject := newSolverSubject("cgss", preprocess.All)
		subject.Params = map[string]float64{
			"scheduler.min_slice": 40, "scheduler.unit_scan_interval": 0, "components.russian_doll_clauses": 3,
			"preprocess.base_ticks": 0, "preprocess.immediate_ticks": 0, "preprocess.immediate_gain": 2,
			"preprocess.min_elimination_gain": 0, "preprocess.deferral_effort": deferralEffort,
		}
		subject.Run(t, 30)
	}
}

func TestEachPassAloneAndOmitted(t *testing.T) {
	for pass := preprocess.Passes(1); pass < preprocess.All; pass <<= 1 {
		for _, passes := range []preprocess.Passes{pass, preprocess.All &^ pass} {
			subject := newSolverSubject("cgss", passes)
			subject.CheckAgainstBruteForce(t, 500)
			subject.CheckAgainst(t, enginetest.Subject{Engine: coreguided.CGSS}, 20, 30)
		}
	}
}

// The knapsack's width is just above the limit of treedp, so the search for a better elimination order is long.
func TestLongPlanningDoesNotBlockTheEngines(t *testing.T) {
	families, isKnapsack := gen.Families(), func(f gen.Family) bool { return f.Name == "knapsack" }
	f := families[slices.IndexFunc(families, isKnapsack)].GenerateFormula(16, 1)
	measureTicks := func(engine solvers.Engine) work.Ticks {
		overrides := map[string]float64{"scheduler.min_slice": 10_000, "auto.presolve_ticks": 100_000}
		run := newRun(params.WithOverrides(t.Context(), overrides), f)
		if err := engine(run); err != nil {
			t.Fatal(err)
		}
		return run.Clock.Ticks()
	}
	planningTicks := measureTicks(func(run *solvers.Run) error {
		PlanTreeDP(run)
		return nil
	})
	solvingTicks := measureTicks(func(run *solvers.Run) error {
		shares := map[string]float64{"cashw": 0.1, "maxcdcl": 0.9}
		return newFixedPipeline(newConfig(run.Clock, Auto, preprocess.None), shares).solveClauses(run)
	})
	if solvingTicks >= planningTicks {
		t.Errorf("got %d ticks for solving, expected fewer than the %d for planning", solvingTicks, planningTicks)
	}
}

func newRun(ctx context.Context, f *wcnf.Formula) *solvers.Run {
	clock := work.NewClock(ctx)
	p := solvers.NewProblem(f, clock)
	return &solvers.Run{Problem: p, Incumbent: solvers.NewIncumbent(p, nil), Clock: clock, NewSAT: sat.Native}
}

// searchExhaustively is a minimal engine that enumerates all assignments.
func searchExhaustively(run *solvers.Run) error {
	model := make(cnf.Model, run.Problem.NumVars)
	for bits := range 1 << len(model) {
		for v := range model {
			model[v] = bits>>v&1 == 1
		}
		if _, err := run.Problem.Check(model); err == nil {
			run.Incumbent.UpdateModel(model)
		}
		if !run.Clock.AddTicks(10) {
			return nil
		}
	}
	run.Incumbent.UpdateLowerBound(solvers.Infinity)
	return nil
}

func TestOneEntryAddsAnEngine(t *testing.T) {
	overrides := map[string]float64{"scheduler.min_slice": 20, "auto.presolve_ticks": 0, "auto.presolve_effort": 0}
	for _, solver := range []string{"enum", Auto} {
		startCount := 0
		for seed := range uint64(30) {
			f := testutil.RandomFormula(seed, 10, 100)
			ctx := params.WithOverrides(t.Context(), overrides)
			config := newConfig(work.NewClock(ctx), solver, preprocess.None)
			config.Registry = append(config.Registry, Entry{Name: "enum", MinShare: 100, Search: func(run *solvers.Run) error {
				startCount++
				return searchExhaustively(run)
			}})
			config.Registry[config.Registry.findEntry("treedp")].IsApplicable = func(*solvers.Problem) bool { return false }
			answer, err := Solve(ctx, Input{Formula: f}, config)
			expected, _ := testutil.SolveByBruteForce(f)
			if err != nil || (expected == testutil.NoModel) != (answer.Status == wcnf.Unsatisfiable) ||
				expected != testutil.NoModel && (answer.Status != wcnf.Optimum || answer.Cost != expected) {
				t.Fatalf("%s, seed %d: got %+v and error %v, expected optimum %d", solver, seed, answer, err, expected)
			}
		}
		if startCount == 0 {
			t.Errorf("%s: got 0 starts of the added engine, expected at least 1", solver)
		}
	}
}

func TestRepeatedSelectionKeepsTheOptimum(t *testing.T) {
	data := &scenario.Scenario{Cutoff: 1, Solvers: []string{"cashw", "maxcdcl", "ilp"}, Features: []string{"search_gap"}}
	for i := range 9 {
		runs := slices.Repeat([]scenario.Run{{Seconds: 1, Status: scenario.Timeout}}, 3)
		runs[i%3] = scenario.Run{Seconds: 0.1, Status: scenario.OK}
		data.Instances = append(data.Instances, &scenario.Instance{Runs: runs, Features: []float64{float64(i) / 9}})
	}
	m, err := selection.Train(data, selection.Settings{TreeCount: 3})
	if err != nil {
		t.Fatal(err)
	}
	stats := new(work.Statistics)
	ctx := params.WithOverrides(work.WithStatistics(t.Context(), stats), map[string]float64{
		"scheduler.min_slice": 100, "auto.presolve_ticks": 0, "auto.presolve_effort": 0, "auto.first_reselection": 0.001,
		"scheduler.seconds_per_tick": 1e-6,
	})
	for threads := 1; threads <= 2; threads++ {
		config := newConfig(work.NewClock(ctx), Auto, preprocess.Components)
		config.Registry[config.Registry.findEntry("treedp")].IsApplicable = func(*solvers.Problem) bool { return false }
		config.Threads, config.LoadSelector = threads, func() (*selection.Model, error) { return m, nil }
		if answer, err := Solve(ctx, Input{Formula: buildCycleCovers(3)}, config); err != nil || answer.Cost != 153 ||
			answer.Status != wcnf.Optimum {
			t.Errorf("%d threads: got %+v and error %v, expected the optimum 153", threads, answer, err)
		}
	}
	testutil.CheckCounters(t, stats, 2, "repeated selections")
}

func TestComponentsLoadTheModelOnce(t *testing.T) {
	overrides := map[string]float64{"scheduler.min_slice": 100, "auto.presolve_ticks": 0, "auto.presolve_effort": 0}
	for threads := 1; threads <= 2; threads++ {
		ctx := params.WithOverrides(t.Context(), overrides)
		config, loadCount := newConfig(work.NewClock(ctx), Auto, preprocess.Components), 0
		config.Registry[config.Registry.findEntry("treedp")].IsApplicable = func(*solvers.Problem) bool { return false }
		loadSelector := config.LoadSelector
		config.Threads, config.LoadSelector = threads, func() (*selection.Model, error) {
			loadCount++
			return loadSelector()
		}
		answer, err := Solve(ctx, Input{Formula: buildCycleCovers(3)}, config)
		if err != nil || answer.Status != wcnf.Optimum || answer.Cost != 153 || loadCount != 1 {
			t.Errorf("%d threads: got %v at cost %d, error %v and %d selector loads; expected the optimum 153 and 1 load",
				threads, answer.Status, answer.Cost, err, loadCount)
		}
	}
}
