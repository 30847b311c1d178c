package decompose

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/satchel/satchel/internal/graphutil"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
	"github.com/satchel/satchel/treewidth/cost"
	"github.com/satchel/satchel/treewidth/slim"
)

// runStep runs one TW-SLIM step with the given configurations, and records any improved bounds. name(i) describes
// configs[i] for State.FoundBy.
func (sub *subproblem) runStep(
	tree *slim.Tree, configs []slim.Config, name func(i int) string, clock *work.Clock,
) []slim.Report {
	reports := tree.Step(configs, sub.rng, clock)
	clock.AddCount("local instances", int64(len(reports)))
	best := 0
	for i, r := range reports {
		sub.lowerBound = max(sub.lowerBound, r.LowerBound)
		if r.Gain > reports[best].Gain {
			best = i
		}
	}
	if isDecrease(sub.best.Cost, tree.ComputeCost(), clock) {
		sub.updateBest(sub.evaluateOrder(tree.Decomposition().Order(), clock), name(best))
	}
	return reports
}

// isDecrease reports whether the cost after is significantly below the cost before.
func isDecrease(before, after float64, clock *work.Clock) bool {
	return after < before-params.SLIMMinCostDecrease.Get(clock)-cost.Tolerance
}

// extraSize is the number of vertices by which a local instance exceeds the largest bag. adaptSize decreases it when
// the local solver exceeds its limit, and increases it otherwise.
type extraSize float64

func (e *extraSize) adaptSize(r slim.Report, g *treewidth.Graph, clock *work.Clock) {
	if r.LimitExceeded {
		*e = max(extraSize(params.SLIMShrinkFactor.Get(clock))**e, 3)
	} else {
		*e = min(extraSize(params.SLIMGrowthFactor.Get(clock))**e+0.5, extraSize(g.NumVertices()))
	}
}

// improveWithFixedSolver runs TW-SLIM with the single local solver Settings.Local, or with Settings.Fixed if that is
// set. In the first case the size of the local instances is adaptive.
func (sub *subproblem) improveWithFixedSolver(clock *work.Clock) error {
	if !isTreeStorable(sub.best.Elimination, clock) {
		return nil
	}
	tree := slim.NewTree(sub.graph, sub.function, sub.best.Elimination, clock)
	extra := extraSize(params.SLIMInitialExtra.Get(clock))
	describe := func(int) string { return "the given configuration" }
	maxNonImproving := cmp.Or(sub.MaxNonImprovingSteps, math.MaxInt)
	for nonImproving := 0; sub.shouldContinue(clock) && nonImproving < maxNonImproving; nonImproving++ {
		budget := params.SLIMCallTicks.Get(clock) + clock.Ticks()/params.SLIMCallDivisor.Get(clock)
		config := slim.Config{
			Local: sub.Local, MaxVertices: tree.Width() + int(extra), Shuffle: true,
			InstanceTicks: 2 * budget, CallTicks: budget,
		}
		if sub.Fixed != nil {
			config = *sub.Fixed
		}
		before := tree.ComputeCost()
		reports := sub.runStep(tree, slices.Repeat([]slim.Config{config}, sub.Threads), describe, clock)
		hasGain := slices.ContainsFunc(reports, func(r slim.Report) bool { return r.Gain > 0 })
		if hasGain || tree.ComputeCost() < before-cost.Tolerance {
			nonImproving = -1
		}
		extra.adaptSize(reports[0], sub.graph, clock)
	}
	return nil
}

// improveAdaptively runs epochs of geometrically increasing length. Every second epoch restarts from a new heuristic
// order, because local steps rarely change the top-level separators. The restarts' share of the ticks increases while
// TW-SLIM does not improve their results.
func (sub *subproblem) improveAdaptively(clock *work.Clock) error {
	pool, err := sub.Pool()
	if err != nil {
		return err
	}
	arms, restarters := sub.buildArms(pool, clock), make([]*slim.Restarter, sub.Threads)
	for i := range restarters {
		restarters[i] = slim.NewRestarter(sub.graph, sub.function, rand.New(rand.NewPCG(sub.rng.Uint64(), 0)))
	}
	epochTicks := params.TWEpochTicks.Get(clock) + params.TWEpochTicksPerSize.Get(clock)*graphutil.GetSize(sub.graph)
	epochTicks = min(epochTicks, params.TWMaxFirstEpochTicks.Get(clock))
	restartShare, shareStep := params.TWRestartShare.Get(clock), params.TWRestartShareStep.Get(clock)
	for epoch := 0; sub.shouldContinue(clock); epoch++ {
		start := sub.best
		if epoch%2 == 0 {
			restarted := sub.runRestarts(restarters, work.Ticks(restartShare*float64(epochTicks)), clock)
			if restarted != nil {
				start = restarted
				sub.updateBest(restarted, "a heuristic restart")
			}
		}
		if isTreeStorable(start.Elimination, clock) && sub.shouldContinue(clock) {
			improved := sub.improveLocally(start, arms, work.Ticks((1-restartShare)*float64(epochTicks)), clock)
			if isDecrease(start.Cost, improved, clock) {
				restartShare = max(restartShare-shareStep, params.TWMinRestartShare.Get(clock))
			} else if epoch%2 == 0 {
				restartShare = min(restartShare+shareStep, params.TWMaxRestartShare.Get(clock))
			}
		}
		epochTicks = min(work.Ticks(params.TWEpochGrowth.Get(clock)*float64(epochTicks)), 1<<40)
	}
	return nil
}

// improveLocally runs TW-SLIM from start for budget ticks, and returns the final cost. After each decrease in cost it
// continues for at least budget/2 ticks.
func (sub *subproblem) improveLocally(start *cost.Order, arms []*arm, budget work.Ticks, clock *work.Clock) float64 {
	tree := slim.NewTree(sub.graph, sub.function, start.Elimination, clock)
	clock.AddTicks(10 * graphutil.GetSize(sub.graph))
	chosen, configs := make([]*arm, sub.Threads), make([]slim.Config, sub.Threads)
	for end := clock.Ticks() + budget; sub.shouldContinue(clock) && clock.Ticks() < end; {
		width, before := tree.Width(), tree.ComputeCost()
		for i := range chosen {
			chosen[i] = selectArm(arms, params.SLIMExploration.Get(clock))
			configs[i] = chosen[i].config(width, budget/params.SLIMSlicesPerEpoch.Get(clock))
		}
		for i, r := range sub.runStep(tree, configs, func(i int) string { return chosen[i].name }, clock) {
			chosen[i].gain += r.Gain
			chosen[i].ticks += float64(r.Ticks)
			if chosen[i].onReport != nil {
				chosen[i].onReport(r)
			}
		}
		if isDecrease(before, tree.ComputeCost(), clock) {
			end = max(end, clock.Ticks()+budget/2)
		}
	}
	decay := params.SLIMArmDecay.Get(clock)
	for _, a := range arms {
		a.gain, a.ticks = a.gain*decay, a.ticks*decay
	}
	sub.updateBest(sub.evaluateOrder(tree.Decomposition().Order(), clock), "local improvement")
	return tree.ComputeCost()
}

// runRestarts runs the restarters in parallel and returns their best order, which may be wider than sub.best, or nil.
func (sub *subproblem) runRestarts(restarters []*slim.Restarter, budget work.Ticks, clock *work.Clock) *cost.Order {
	defer clock.EnterPhase("heuristic restarts")()
	found := make([]*cost.Order, len(restarters))
	maxWidth := slim.LimitWidth(sub.function, sub.best) + sub.best.Width/params.TWRestartSlackDivisor.Get(clock) + 2
	clock.RunParallel(len(restarters), func(i int, workerClock *work.Clock) {
		found[i] = restarters[i].FindBest(maxWidth, budget, workerClock)
	})
	var best *cost.Order
	for _, e := range found {
		if e != nil && (best == nil || cost.ComputeGain(best, e) > 0) {
			best = e
		}
	}
	return best
}
