package sat_test

import (
	"context"
	"reflect"
	"slices"
	"testing"

	"go.uber.org/goleak"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/internal/testutil/sattest"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// newParallelSolver returns a solver that uses 1 to 3 workers in all but its shortest Solve calls.
func newParallelSolver(ctx context.Context, seed uint64) *sat.Solver {
	s := sat.NewEager(ctx, seed)
	s.SetWorkerPool(&sat.WorkerPool{Size: 1 + int(seed%3), ExchangeInterval: work.Ticks(30) << (seed % 10)})
	return s
}

func TestConformanceWithWorkers(t *testing.T) {
	sattest.Run(t, func(clock *work.Clock, seed uint64) sat.Interface {
		return newParallelSolver(clock.Context(), seed)
	})
}

func TestWorkersAreDeterministic(t *testing.T) {
	for seed := range uint64(6) {
		run := func() (sat.Status, sat.Stats, work.Ticks) {
			s := newParallelSolver(t.Context(), 4+seed)
			addRandom3SAT(seed, 100, s)
			return s.Solve(nil, sat.Limit{}), s.Stats(), s.Clock().Ticks()
		}
		status, stats, ticks := run()
		status2, stats2, ticks2 := run()
		if status2 != status || stats2 != stats || ticks2 != ticks {
			t.Errorf("seed %d: got status %v, stats %+v, %d ticks; expected the first run's %v, %+v, %d",
				seed, status2, stats2, ticks2, status, stats, ticks)
		}
	}
}

func TestClosingTheTaskStopsTheWorkers(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	pool := &sat.WorkerPool{Size: 2, ExchangeInterval: 300_000}
	task := work.NewTask(ctx, func(clock *work.Clock) error {
		s := sat.New(clock, 0)
		s.SetWorkerPool(pool)
		if got := s.Solve([]cnf.Lit{sattest.AddPigeonhole(s, 14)}, sat.Limit{}); got != sat.Unknown {
			t.Errorf("Solve: got %v, expected unknown", got)
		}
		return nil
	})
	if done, _ := task.ResumeWithin(work.NewClock(ctx), 3_000_000); done || !pool.WorkersRequested {
		t.Errorf("got done %v, WorkersRequested %v; expected false, true", done, pool.WorkersRequested)
	}
	task.Close()
	if pool.WorkersRequested {
		t.Error("got WorkersRequested true after Close, expected false")
	}
}

// findSharedSlices returns the paths of the slice fields that have the same backing array in a and b.
func findSharedSlices(a, b reflect.Value, path string) (shared []string) {
	if a.Kind() == reflect.Struct {
		for i := range a.NumField() {
			shared = append(shared, findSharedSlices(a.Field(i), b.Field(i), path+"."+a.Type().Field(i).Name)...)
		}
	}
	if a.Kind() == reflect.Slice && a.Cap() > 0 && a.Pointer() == b.Pointer() {
		shared = append(shared, path)
	}
	return shared
}

// A slice field of Solver that copyFrom does not copy would cause a data race.
func TestWorkersShareOnlyReadOnlySlices(t *testing.T) {
	s, worker := sat.NewEager(t.Context(), 5), new(sat.Solver)
	addRandom3SAT(1, 60, s)
	s.Solve(nil, sat.Limit{})
	s.Model()
	s.Solve([]cnf.Lit{sattest.AddPigeonhole(s, 6)}, sat.Limit{})
	worker.CopyFrom(s)
	readOnly := []string{".assumptions", ".extension.clauses.lits", ".extension.clauses.ends"}
	for _, field := range findSharedSlices(reflect.ValueOf(s).Elem(), reflect.ValueOf(worker).Elem(), "") {
		if !slices.Contains(readOnly, field) {
			t.Errorf("field %s: got a shared backing array, expected a copy", field)
		}
	}
}
