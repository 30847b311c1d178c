package maxsat

import (
	"slices"
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
)

func TestShortMemoryEvictsByShareAndKeepsOneExactEngine(t *testing.T) {
	overrides := map[string]float64{"auto.presolve_ticks": 0, "auto.presolve_effort": 0, "auto.engine_start_effort": 0}
	run := newRun(params.WithOverrides(t.Context(), overrides), testutil.HardRandomFormula())
	var ended []string
	newEntry := func(name string, role Role) Entry {
		return Entry{Name: name, Role: role, Search: func(run *solvers.Run) error {
			for run.Clock.AddTicks(1000) {
				continue
			}
			ended = append(ended, name)
			return nil
		}}
	}
	isMemoryLow := false
	p := &pipeline{Config: Config{
		Registry: Registry{newEntry("exact", NoRole), newEntry("minor", NoRole), newEntry("heuristic", ModelImproving)},
		Solver:   Auto, Threads: 1, IsMemoryLow: func() bool { return isMemoryLow },
	}}
	run.Incumbent.UpdateModel(make(cnf.Model, run.Problem.NumVars))
	set := p.newEngineSet(run, cnf.Clauses{})
	set.selector.schedule, set.selector.isReady = newConstantSchedule([]float64{0.3, 0.1, 0.6}), true
	defer set.closeWorkers()
	for _, expected := range [][]string{nil, {"minor", "heuristic"}} {
		for range 20 {
			if active, err := set.runRound(run.Clock, run.Incumbent.Solved); !active || err != nil {
				t.Fatalf("got active %t and error %v, expected an active set", active, err)
			}
		}
		if !slices.Equal(ended, expected) {
			t.Errorf("memory is low: %t; got evicted engines %q, expected %q", isMemoryLow, ended, expected)
		}
		isMemoryLow = true
	}
}
