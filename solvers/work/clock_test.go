package work_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"go.uber.org/goleak"

	"github.com/satchel/satchel/solvers/work"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var errStopped = errors.New("stopped")

func addTicksUntilStopped(clock *work.Clock) error {
	for clock.AddTicks(10) {
		continue
	}
	return errStopped
}

func TestTaskPausesAtItsBudget(t *testing.T) {
	task := work.NewTask(t.Context(), addTicksUntilStopped)
	defer task.Close()
	for _, c := range []struct{ budget, total work.Ticks }{{25, 30}, {1_000_000, 1_000_030}, {1, 1_000_040}} {
		if done, err := task.Resume(c.budget); done || err != nil || task.Ticks() != c.total {
			t.Errorf("Resume(%d): got done %v, error %v, %d ticks; expected false, nil, %d",
				c.budget, done, err, task.Ticks(), c.total)
		}
	}
}

func TestTaskStopsOnContextCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	task := work.NewTask(ctx, addTicksUntilStopped)
	_, _ = task.Resume(100)
	cancel()
	if done, err := task.Resume(work.Unlimited); !done || !errors.Is(err, errStopped) || task.Ticks() != 100 {
		t.Errorf("got done %v, error %v, %d ticks; expected true, errStopped, 100", done, err, task.Ticks())
	}
}

func TestInnerTaskPausesWithOuterTask(t *testing.T) {
	outer := work.NewTask(t.Context(), func(clock *work.Clock) error {
		inner := work.NewTask(clock.Context(), addTicksUntilStopped)
		defer inner.Close()
		_, err := inner.ResumeWithin(clock, 1000)
		return err
	})
	defer outer.Close()
	if done, _ := outer.Resume(300); done || outer.Ticks() != 300 {
		t.Errorf("got done %v, %d ticks; expected false, 300", done, outer.Ticks())
	}
	if done, _ := outer.Resume(5000); !done || outer.Ticks() != 1000 {
		t.Errorf("got done %v, %d ticks; expected true, 1000", done, outer.Ticks())
	}
}

func TestRunOnThreadsRunsEachSearchOnceAndAddsPerThreadTicks(t *testing.T) {
	searchTicks := []work.Ticks{500, 400, 300, 200, 100}
	for threads, expected := range map[int]work.Ticks{1: 1500, 2: 750, 3: 500, 9: 500} {
		clock, runs := work.NewClock(t.Context()), make([]int, len(searchTicks))
		clock.RunOnThreads(threads, len(searchTicks), func(i int, searchClock *work.Clock) {
			runs[i]++
			searchClock.AddTicks(searchTicks[i])
		})
		if clock.Ticks() != expected || slices.Min(runs) != 1 || slices.Max(runs) != 1 {
			t.Errorf("%d threads: got %d ticks, run counts %v; expected %d ticks, 1 run each",
				threads, clock.Ticks(), runs, expected)
		}
	}
}

func TestStoppedTaskStopsTheOuterClock(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	outer, task := work.NewClock(ctx), work.NewTask(ctx, addTicksUntilStopped)
	defer task.Close()
	outer.AddTicks(1) // the next poll of the context is now pollInterval ticks away
	cancel()
	if done, _ := task.ResumeWithin(outer, 100); !done || !outer.Stopped() {
		t.Errorf("got done %v, outer.Stopped() %v; expected true, true", done, outer.Stopped())
	}
}
