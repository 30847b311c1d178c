package maxsat

import (
	"maps"
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/solvers/preprocess"
	"github.com/satchel/satchel/solvers/scheduler"
)

func TestThreadsGoToPoolsAndReplicas(t *testing.T) {
	type shares = map[string]float64
	type counts = map[string]int
	for _, c := range []struct {
		shares           shares
		threads          int
		requestsWorkers  bool // whether maxcdcl requests workers
		expectedPoolSize int  // of maxcdcl, in the second round
		expectedReplicas counts
	}{
		{shares{"maxcdcl": 0.7, "cashw": 0.3}, 5, false, 0, counts{"maxcdcl": 2, "cashw": 1}},
		{shares{"maxcdcl": 0.7, "cashw": 0.3}, 5, true, 2, counts{"cashw": 1}},
		{shares{"maxcdcl": 0.9, "cashw": 0.1}, 2, false, 0, nil},
		{shares{"maxcdcl": 0.9, "cashw": 0.1}, 2, true, 1, nil},
		{shares{"maxcdcl": 0.1, "cashw": 0.9}, 5, true, 0, counts{"cashw": 3}},
		{shares{"maxcdcl": 0.6, "ilp": 0.4}, 2, true, 0, nil},
		{shares{"maxcdcl": 0.4, "ilp": 0.5, "anytime": 0.1}, 64, true, 49, counts{"anytime": 12}},
	} {
		run := newRun(t.Context(), testutil.HardRandomFormula())
		p := &pipeline{Config: newConfig(run.Clock, Auto, preprocess.None)}
		p.Threads = c.threads
		set := p.newEngineSet(run, cnf.Clauses{})
		for _, w := range set.workers {
			w.arm.Share = c.shares[w.Name]
		}
		pool := set.workers[p.Registry.findEntry("maxcdcl")].pool
		pool.WorkersRequested = c.requestsWorkers
		for range 2 {
			set.assignThreads(&scheduler.Round{Threads: c.threads})
		}
		replicas := counts{}
		for _, w := range set.replicas {
			replicas[w.Name]++
		}
		if pool.Size != c.expectedPoolSize || !maps.Equal(replicas, c.expectedReplicas) {
			t.Errorf("%+v: got pool size %d and replicas %v", c, pool.Size, replicas)
		}
	}
}

func TestComponentsRunInParallel(t *testing.T) {
	var ticks [2]float64
	for i, threads := range []int{1, 8} {
		run := newRun(t.Context(), buildRandomComponents(8))
		config := newConfig(run.Clock, Auto, preprocess.Components)
		config.Threads = threads
		if err := NewEngine(&run.Problem.Formula, config)(run); err != nil || !run.Incumbent.Solved() {
			t.Fatalf("%d threads: got error %v and bounds %+v, expected an optimum", threads, err, run.Incumbent.Bounds())
		}
		ticks[i] = float64(run.Clock.Ticks())
	}
	if ticks[1] > ticks[0]/3 {
		t.Errorf("got a critical path of %g ticks on 8 threads, expected at most a third of %g", ticks[1], ticks[0])
	}
}

// buildRandomComponents returns count disjoint random Max-2-SAT formulas.
func buildRandomComponents(count int) *wcnf.Formula {
	const varCount = 50
	f, rng := new(wcnf.Formula), testutil.NewRand(1)
	for i := range count * 8 * varCount {
		getLit := func() cnf.Lit { return cnf.Var(i%count*varCount + rng.IntN(varCount)).Lit(rng.IntN(2) == 0) }
		f.AddSoft(1, getLit(), getLit())
	}
	return f
}
