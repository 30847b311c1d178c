package maxsat

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/satchel/satchel/encode"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/portfolio/selection"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/external/program"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/scheduler"
	"github.com/satchel/satchel/solvers/work"
)

// This file runs a selection model on the whole input: the one pick of a model of the thesis, or the time shares of a
// model with outside solvers. The native engines together are one member of that cascade.

// Dispatch is a selection model with the outside solvers that it names.
type Dispatch struct {
	Model     *selection.Model
	Externals []program.Solver
	// MemoryLimit is the limit on each outside solver's resident bytes; 0 is no limit.
	MemoryLimit uint64
	OnFailure   func(name string, err error) // called if an outside solver ends without a valid proof
}

// IsNative reports whether a model's solver of this name needs no command.
func (r Registry) IsNative(name string) bool { return name == Auto || r.isSelectable(name) }

// dispatcher is the state of one run of a Dispatch.
type dispatcher struct {
	*Dispatch
	run    *solvers.Run
	input  Input
	config Config

	getClauses func() (*wcnf.Formula, error) // the input without at-most constraints
	claim      wcnf.Answer                   // the bounds under the accepted claim, if ClaimedBy is set

	native    scheduler.Arm
	externals []*externalWorker // by solver of the model; nil for a native one
	schedule  selection.Schedule
	start     time.Time // of the schedule
	// tickNanoseconds is the native engines' wall time per tick, which gives the duration of an outside solver's slice.
	tickNanoseconds float64
}

// runDispatch returns the bounds that an outside solver has claimed, or the zero value.
func runDispatch(run *solvers.Run, input Input, config Config) (claim wcnf.Answer, err error) {
	d := &dispatcher{Dispatch: config.Dispatch, run: run, input: input, config: config}
	d.getClauses = sync.OnceValues(func() (*wcnf.Formula, error) {
		return encode.Clausify(run.Clock.Context(), input.Formula)
	})
	for _, name := range d.Model.Solvers {
		var w *externalWorker
		if i := slices.IndexFunc(d.Externals, func(s program.Solver) bool { return s.Name == name }); i >= 0 {
			w = &externalWorker{dispatcher: d, solver: d.Externals[i]}
			w.arm.Worker = w
		}
		d.externals = append(d.externals, w)
	}
	if d.Model.IsTimeSliced() {
		err = d.runCascade()
	} else {
		err = d.runPick()
	}
	return d.claim, err
}

func (d *dispatcher) isDone() bool { return d.claim.ClaimedBy != "" || d.run.Incumbent.Solved() }

func (d *dispatcher) selectSchedule() error {
	values, err := ComputeModelFeatures(d.input.Formula, d.Model, d.run.Clock)
	if err == nil {
		d.schedule, d.start = PlanSolvers(d.Model, values, false, d.run.Clock), time.Now()
	}
	return err
}

// runPick gives all the time to the model's pick, and then to Auto if the pick ends without a proof.
func (d *dispatcher) runPick() error {
	if err := d.selectSchedule(); err != nil || d.run.Done() {
		return err
	}
	name, problem := d.Model.Solvers[d.schedule.BestSolver], d.run.Problem
	if w := d.externals[d.schedule.BestSolver]; w != nil {
		w.runProcess(math.MaxInt64, d.run.Clock)
		d.stopExternals()
	} else if name != Auto && (!problem.IsLinear() || !d.config.Registry.needsClauses(name)) {
		named := d.config
		named.Solver = name
		if err := newNativeEngine(d.input, problem, named)(d.run); err != nil {
			return err
		}
	}
	if d.isDone() || d.run.Clock.CheckStopped() {
		return nil
	}
	return newNativeEngine(d.input, problem, d.config)(d.run)
}

// runCascade time-slices the outside solvers and the native engines. Up to half the threads go to the outside solvers.
func (d *dispatcher) runCascade() error {
	clock, nativeConfig := d.run.Clock, d.config
	externalThreads := min(len(d.Externals), d.config.Threads/2)
	nativeConfig.Threads -= externalThreads
	for solver, name := range d.Model.Solvers {
		if d.externals[solver] == nil && name != Auto { // otherwise the built-in model divides the native share
			nativeConfig.LoadSelector = func() (*selection.Model, error) { return d.Model, nil }
		}
	}
	task := newNativeEngine(d.input, d.run.Problem, nativeConfig).Start(clock.Context(), *d.run)
	defer d.stopExternals()
	defer task.Close()
	native := &timedWorker{TaskWorker: scheduler.TaskWorker{Task: task}}
	d.native = scheduler.Arm{Worker: native, Share: 1}
	presolveTicks := computePresolveTicks(d.run.Problem, clock)
	nextRound := func(elapsed work.Ticks, clock *work.Clock) (round scheduler.Round, err error) {
		if elapsed == 0 {
			return scheduler.Round{Arms: []*scheduler.Arm{&d.native}, Ticks: max(1, presolveTicks)}, nil
		} else if d.schedule.Stages == nil {
			if err := d.selectSchedule(); err != nil {
				return round, err
			}
		}
		d.tickNanoseconds = float64(native.elapsed) / float64(1+task.Ticks())
		round.Ticks = params.ExternalRoundTicks.Get(clock) + computeRoundGrowth(elapsed, 1, clock)
		round.Threads, round.Arms = 1+externalThreads, d.assignShares(clock)
		return round, nil
	}
	minSlice := params.ExternalMinSlice.Get(clock)
	return scheduler.Scheduler{NextRound: nextRound, Done: d.isDone, MinSlice: minSlice}.Run(clock)
}

// assignShares returns the arms of the next round, in descending order of their shares.
func (d *dispatcher) assignShares(clock *work.Clock) []*scheduler.Arm {
	arms, nativeShare := []*scheduler.Arm{&d.native}, 0.0
	for solver, share := range d.schedule.GetShares(time.Since(d.start).Seconds()) {
		if w := d.externals[solver]; w != nil {
			w.arm.Share, arms = share, append(arms, &w.arm)
		} else {
			nativeShare += share
		}
	}
	d.native.Share = max(nativeShare, params.NativeMinShare.Get(clock))
	slices.SortStableFunc(arms, func(a, b *scheduler.Arm) int { return cmp.Compare(b.Share, a.Share) })
	return arms
}

// timedWorker runs the native engines, and measures their wall time per tick.
type timedWorker struct {
	scheduler.TaskWorker
	elapsed time.Duration
}

// RunSlice implements scheduler.Worker.
func (w *timedWorker) RunSlice(budget work.Ticks, clock *work.Clock) (finished bool, err error) {
	defer func(start time.Time) { w.elapsed += time.Since(start) }(time.Now())
	return w.TaskWorker.RunSlice(budget, clock)
}
