package scheduler_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/satchel/satchel/solvers/scheduler"
	"github.com/satchel/satchel/solvers/work"
)

// fakeWorker rounds each budget up to a multiple of step, and adds its ticks to a shared total.
type fakeWorker struct {
	total                *work.Ticks
	step, limit          work.Ticks
	ticks, exportedTicks work.Ticks
	err                  error
}

func (w *fakeWorker) ImportShared() {}

func (w *fakeWorker) RunSlice(budget work.Ticks, clock *work.Clock) (bool, error) {
	step := max(w.step, 1)
	slice := (budget + step - 1) / step * step
	w.ticks += slice
	clock.AddTicks(slice)
	return w.limit > 0 && w.ticks >= w.limit, w.err
}

func (w *fakeWorker) ExportShared() float64 {
	*w.total += w.ticks - w.exportedTicks
	w.exportedTicks = w.ticks
	return 0.01
}

// measureFractions returns the fraction of all ticks that each worker used.
func measureFractions(t *testing.T, threads int, shares []float64, workers ...*fakeWorker) ([]float64, error) {
	var total work.Ticks
	round := scheduler.Round{Ticks: 1000, Threads: threads}
	for i, w := range workers {
		w.total, round.Arms = &total, append(round.Arms, &scheduler.Arm{Worker: w, Share: shares[i]})
	}
	err := scheduler.Scheduler{
		NextRound: func(work.Ticks, *work.Clock) (scheduler.Round, error) { return round, nil },
		Done:      func() bool { return total > 1_000_000 }, MinSlice: 300,
	}.Run(work.NewClock(t.Context()))
	var fractions []float64
	for _, w := range workers {
		fractions = append(fractions, float64(w.ticks)/float64(total))
	}
	return fractions, err
}

func isClose(got, expected []float64, tolerance float64) bool {
	return slices.EqualFunc(got, expected, func(a, b float64) bool { return math.Abs(a-b) <= tolerance })
}

// An arm uses at most one thread, and ticks beyond its budget are deducted from later slices.
func TestTicksAreProportionalToShares(t *testing.T) {
	for threads, expected := range map[int][]float64{
		1: {0.8, 0.15, 0.05, 0}, 2: {0.6, 0.3, 0.1, 0}, 8: {0.375, 0.375, 0.25, 0},
	} {
		got, err := measureFractions(t, threads, []float64{16, 3, 1, 0}, []*fakeWorker{{}, {step: 5000}, {}, {}}...)
		if err != nil || !isClose(got, expected, 0.01) {
			t.Errorf("%d threads: got fractions %v, error %v; expected %v", threads, got, err, expected)
		}
	}
}

func TestRunReturnsWhenAllWorkersFinishOrOneFails(t *testing.T) {
	shares, errWorker := []float64{1, 1}, errors.New("worker error")
	for threads := 1; threads <= 2; threads++ {
		got, err := measureFractions(t, threads, shares, &fakeWorker{limit: 1000}, &fakeWorker{limit: 3000})
		if err != nil || got[0] != 0.25 {
			t.Errorf("%d threads: got fractions %v, error %v; expected [0.25 0.75]", threads, got, err)
		}
		_, err = measureFractions(t, threads, shares, &fakeWorker{}, &fakeWorker{err: errWorker})
		if !errors.Is(err, errWorker) {
			t.Errorf("%d threads: got error %v, expected %v", threads, err, errWorker)
		}
	}
}

func TestArmWaitsForItsMinFirstSlice(t *testing.T) {
	for minFirstSlice, expected := range map[work.Ticks]work.Ticks{4000: 5000, 6000: 0} {
		delayed := &fakeWorker{total: new(work.Ticks)}
		round := scheduler.Round{Ticks: 1000, Arms: []*scheduler.Arm{
			{Worker: &fakeWorker{total: delayed.total}, Share: 1}, {Worker: delayed, Share: 1, MinFirstSlice: minFirstSlice},
		}}
		s := scheduler.Scheduler{
			NextRound: func(work.Ticks, *work.Clock) (scheduler.Round, error) { return round, nil },
			Done:      func() bool { return false },
		}
		for range 10 {
			if _, err := s.RunRound(0, work.NewClock(t.Context())); err != nil {
				t.Fatal(err)
			}
		}
		if delayed.ticks != expected {
			t.Errorf("MinFirstSlice %d: got %d ticks, expected %d", minFirstSlice, delayed.ticks, expected)
		}
	}
}

func TestInterleaveDividesTheTicks(t *testing.T) {
	megaticks := make([]float64, 3)
	newSearch := func(i int) func(*work.Clock) error {
		return func(clock *work.Clock) error {
			for clock.AddTicks(1000) {
				megaticks[i] += 1e-3
			}
			return nil
		}
	}
	clock := work.NewClock(t.Context())
	err := scheduler.Interleave(clock, func() bool { return clock.Ticks() > 90e6 },
		scheduler.Part{Search: newSearch(0), Share: 3},
		scheduler.Part{Search: newSearch(1), Share: 1},
		scheduler.Part{Search: newSearch(2), Share: 1, Delay: 10e6})
	if expected := []float64{60, 20, 10}; err != nil || !isClose(megaticks, expected, 3) {
		t.Errorf("got %v million ticks, error %v; expected %v", megaticks, err, expected)
	}
}
