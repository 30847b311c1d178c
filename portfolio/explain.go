package portfolio

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/portfolio/internal/maxsat"
	"github.com/satchel/satchel/portfolio/selection"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// Explanation is the schedule that the solver "auto" would follow on a formula, with the selector's reasons.
type Explanation struct {
	selection.Explanation
	Model  string  `json:"model"`
	Cutoff float64 `json:"cutoff"` // of the model's training runs, in seconds
	// Stages lists the selector's shares, which apply after presolving. The run adapts them to the bounds.
	Stages []Stage `json:"stages"`
	// IsRepeated is set if selection is repeated during the run, which replaces those shares.
	IsRepeated bool `json:"is_repeated"`
	// IsDispatched is set if Stages has the model's own solvers: its one pick, or a cascade with outside solvers.
	IsDispatched bool `json:"is_dispatched"`
	// IsLinear is set for a formula with linear constraints. Its shares are fixed, so only Stages is filled in.
	IsLinear bool `json:"is_linear"`
	// Tables is nil if the width of the formula, before preprocessing, exceeds the limit of treedp.
	Tables *DPEstimate `json:"tables"`
}

// Stage holds each engine's share of the ticks in one interval of a run.
type Stage struct {
	From   float64            `json:"from"` // the approximate start, in seconds on one thread
	Shares map[string]float64 `json:"shares"`
}

// DPEstimate is the decomposition width and the estimated runtime of treedp.
type DPEstimate struct {
	Width   int     `json:"width"`
	Seconds float64 `json:"seconds"`
}

// Explain returns the schedule that Solve would follow for these options under "auto". It runs no outside solver, so
// it needs no Options.Externals.
func Explain(ctx context.Context, f *wcnf.Formula, opts Options) (*Explanation, error) {
	ctx, release := opts.configureContext(ctx)
	defer release()
	clock, registry := work.NewClock(ctx), opts.buildRegistry(ctx)
	m, err := opts.loadSelector()
	if err != nil {
		return nil, err
	}
	for _, name := range m.Solvers {
		if !registry.IsNative(name) && !opts.isExternal(name) {
			opts.Externals = append(slices.Clip(opts.Externals), ExternalSolver{Name: name, Command: []string{name}})
		}
	}
	if err := checkInput(f, opts); err != nil {
		return nil, err
	}
	var engineNames []string
	for _, entry := range registry {
		engineNames = append(engineNames, entry.Name)
	}
	problem := solvers.NewProblem(f, clock)
	if problem != nil && !opts.needsDispatch() && maxsat.UsesLinearSchedule(problem, clock) {
		return &Explanation{IsLinear: true, Stages: listStages(engineNames, registry.BuildLinearSchedule())}, nil
	}
	featureValues, err := maxsat.ComputeModelFeatures(f, m, clock)
	if err = errors.Join(err, context.Cause(ctx)); err != nil {
		return nil, err
	}
	e := &Explanation{Model: m.Name, Cutoff: m.Cutoff, IsDispatched: opts.needsDispatch()}
	e.IsRepeated = !e.IsDispatched && maxsat.UsesSearchFeatures(m)
	planned := maxsat.PlanSolvers(m, featureValues, e.IsRepeated, clock)
	names, schedule := m.Solvers, planned
	if !e.IsDispatched {
		names, schedule = engineNames, registry.ConvertSchedule(f, m.Solvers, schedule, clock)
		e.Tables = estimateTables(problem, clock)
	}
	e.Stages = listStages(names, schedule)
	meanShares, solverShares := schedule.ComputeMeanShares(), make([]float64, len(m.Solvers))
	for i, name := range m.Solvers {
		solverShares[i] = meanShares[slices.Index(names, name)]
	}
	e.Explanation = m.ExplainSolver(featureValues, floats.MaxIdx(solverShares))
	e.Schedule = planned
	return e, context.Cause(ctx)
}

func estimateTables(problem *solvers.Problem, clock *work.Clock) *DPEstimate {
	if problem.IsLinear() { // treedp needs clauses
		return nil
	}
	plan := maxsat.PlanTreeDP(&solvers.Run{Problem: problem, Clock: clock})
	if plan == nil {
		return nil
	}
	secondsPerTick := params.TableTickScale.Get(clock) * params.SecondsPerTick.Get(clock)
	return &DPEstimate{plan.Width, float64(plan.EstimatedTicks) * secondsPerTick}
}

func listStages(names []string, schedule selection.Schedule) (stages []Stage) {
	var start float64
	for _, stage := range schedule.Stages {
		shares := map[string]float64{}
		for i, share := range stage.Shares {
			if share > 0 {
				shares[names[i]] = math.Round(1e4*share) / 1e4
			}
		}
		stages, start = append(stages, Stage{start, shares}), stage.Until
	}
	return stages
}
