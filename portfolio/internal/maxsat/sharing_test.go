package maxsat

import (
	"context"
	"slices"
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/internal/testutil/sattest"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/preprocess"
	"github.com/satchel/satchel/solvers/work"
)

// buildCycleCovers returns the vertex cover problem on disjoint cycles of 101 vertices. Each has the optimum 51.
func buildCycleCovers(cycleCount int) *wcnf.Formula {
	f := new(wcnf.Formula)
	for v := range cnf.Var(101 * cycleCount) {
		f.AddClause(v.Pos(), (v/101*101 + (v+1)%101).Pos())
		f.AddSoft(1, v.Neg())
	}
	return f
}

// Updates of the outer incumbent during the run, such as those of branch and cut on linear constraints, are mapped
// through preprocessing and component splitting to the engines.
func TestEnginesImportOuterBounds(t *testing.T) {
	for cycleCount := 1; cycleCount <= 2; cycleCount++ {
		f := buildCycleCovers(cycleCount)
		run := newRun(t.Context(), f)
		var incumbents []*solvers.Incumbent
		recordIncumbent := func(run *solvers.Run) error {
			incumbents = append(incumbents, run.Incumbent)
			for run.Clock.AddTicks(1000) {
				continue
			}
			return nil
		}
		config := newConfig(run.Clock, "observer", preprocess.All&^preprocess.AtMostOnes)
		config.Registry = append(config.Registry, Entry{Name: "observer", Search: recordIncumbent, NeedsModel: true})
		run.Incumbent.UpdateModel(slices.Repeat([]bool{true}, f.NumVars))
		task := NewEngine(f, config).Start(t.Context(), *run)
		_, _ = task.Resume(2_000_000)

		model := make(cnf.Model, f.NumVars)
		for v := range model {
			model[v] = v%101%2 == 0 || v%101 == 1
		}
		run.Incumbent.UpdateModel(model)
		run.Incumbent.UpdateLowerBound(uint64(51*cycleCount - 5))
		run.Incumbent.FixLiteral(cnf.Var(4).Pos())
		_, _ = task.Resume(3_000_000)
		task.Close()

		// With two cycles, the lower bound is 97 minus the other cycle's upper bound of 52.
		expectedLowerBound := []uint64{46, 45}[cycleCount-1]
		for _, in := range incumbents {
			if in.UpperBound() != 52 || in.LowerBound() != expectedLowerBound {
				t.Errorf("%d cycles: got %+v, expected bounds [%d, 52]", cycleCount, in.Bounds(), expectedLowerBound)
			}
		}
		if len(incumbents) != cycleCount || !slices.Contains(incumbents[0].FixedLiterals(), cnf.Var(4).Pos()) {
			t.Errorf("got %d engine starts, expected %d and the fixed literal", len(incumbents), cycleCount)
		}
	}
}

// measurePhases runs Auto for a budget, and returns the ticks of each phase.
func measurePhases(ctx context.Context, f *wcnf.Formula, threads int, budget work.Ticks) map[string]work.Ticks {
	statistics := new(work.Statistics)
	run := newRun(work.WithStatistics(ctx, statistics), f)
	config := newConfig(run.Clock, Auto, preprocess.Components)
	config.Threads = threads
	task := NewEngine(f, config).Start(run.Clock.Context(), *run)
	_, _ = task.Resume(budget)
	task.Close()
	ticks := map[string]work.Ticks{}
	for _, phase := range statistics.Phases() {
		ticks[phase.Name] = phase.Ticks
	}
	return ticks
}

func TestOnlyFeasibilitySearchRunsBeforeFirstModel(t *testing.T) {
	f := new(wcnf.Formula)
	f.AddClause(sattest.AddPigeonhole(f, 14))
	f.AddSoft(1, cnf.Var(0).Pos())
	ctx := params.WithOverrides(t.Context(), map[string]float64{"auto.presolve_ticks": 500_000})
	oneThread := measurePhases(ctx, f, 1, 40_000_000)
	for _, phase := range []string{"core-guided search", "branch and bound", "branch and cut", "model improvement"} {
		if oneThread[phase] > 0 {
			t.Errorf("%s used %d ticks without a model, expected none", phase, oneThread[phase])
		}
	}
	sequential, parallel := oneThread["first model"], measurePhases(ctx, f, 4, 40_000_000)["first model"]
	if sequential == 0 || parallel < 2*sequential {
		t.Errorf("got %d feasibility ticks on 1 thread and %d on 4, expected a ratio >= 2", sequential, parallel)
	}
}

func TestEnginesInheritLearntClausesAndUnits(t *testing.T) {
	f, rng := new(wcnf.Formula), testutil.NewRand(3)
	planted := make(cnf.Model, 200)
	for v := range planted {
		planted[v] = rng.IntN(2) == 0
	}
	for f.Hard.Len() < 860 {
		if clause := testutil.RandomClause(rng, len(planted), 3); planted.Satisfies(clause) {
			f.AddClause(clause...)
		}
	}
	unit := f.NewVar().Pos()
	f.AddClause(unit)
	f.AddSoft(1, unit.Not())
	run := newRun(t.Context(), f)
	inheritedCount, hasUnit := 0, false
	config := newConfig(run.Clock, "observer", preprocess.None)
	config.Registry = append(config.Registry, Entry{Name: "observer", NeedsModel: true, UsesWorkerPool: true,
		Search: func(r *solvers.Run) error {
			inheritedCount, hasUnit = r.Clauses.Imported.Len(), slices.Contains(r.Incumbent.FixedLiterals(), unit)
			return nil
		}})
	if err := NewEngine(f, config)(run); err != nil || inheritedCount == 0 || !hasUnit {
		t.Errorf("got %d clauses, hasUnit=%v, error %v; expected clauses and the unit", inheritedCount, hasUnit, err)
	}
}

// An engine modifies and reuses its buffer of imported clauses.
func TestEnginesInheritSeparateCopiesOfLearntClauses(t *testing.T) {
	run := newRun(t.Context(), buildCycleCovers(1))
	p := &pipeline{Config: newConfig(run.Clock, Auto, preprocess.None)}
	var learnt cnf.Clauses
	expected := []cnf.Lit{0, 2, 4}
	learnt.Add(expected...)
	for _, w := range p.newEngineSet(run, learnt).workers {
		if got := w.clauses.Imported.Lits(); w.UsesWorkerPool && !slices.Equal(got, expected) {
			t.Errorf("%s: got the inherited literals %v, expected %v", w.Name, got, expected)
		}
		w.clauses.Imported.Reset()
		w.clauses.Imported.Add(1, 3)
	}
}
