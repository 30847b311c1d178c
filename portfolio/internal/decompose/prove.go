package decompose

import (
	"math/rand/v2"
	"slices"

	"github.com/satchel/satchel/internal/graphutil"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/scheduler"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth/cost"
	"github.com/satchel/satchel/treewidth/exact"
	"github.com/satchel/satchel/treewidth/greedy"
	"github.com/satchel/satchel/treewidth/minor"
)

// proveOptimality computes contraction lower bounds, then decides the width sub.best.Width-1. It starts again whenever
// sub.best.Width decreases.
func (sub *subproblem) proveOptimality(clock *work.Clock) error {
	defer clock.EnterPhase("proof")()
	budget := params.TWBoundTicks.Get(clock) + params.TWBoundTicksPerSize.Get(clock)*graphutil.GetSize(sub.graph)
	for range params.TWBoundAttempts.Get(clock) {
		sub.lowerBound = max(sub.lowerBound, greedy.ComputeLowerBound(sub.graph, budget, sub.rng, clock))
	}
	for cost.IsWidth(sub.function) && sub.shouldContinue(clock) && sub.graph.NumVertices() <= exact.MaxVertices {
		width := sub.best.Width
		result, err := sub.decideWidth(width-1, clock)
		switch {
		case err != nil:
			return err
		case result.status == sat.Sat:
			sub.updateBest(sub.evaluateOrder(result.order, clock), result.name)
		case result.status == sat.Unsat:
			sub.lowerBound = max(sub.lowerBound, width)
		case sub.best.Width == width: // PID exceeded its memory limit, and the search over minors is disabled
			return nil
		}
	}
	return nil
}

// decider is one exact method, and its result.
type decider struct {
	name   string
	order  []vertex
	status sat.Status
}

// decideWidth runs PID on the whole graph beside searches over its minors: one, or with Settings.Exact one for each
// further thread. It returns the first result, or the zero value once sub.best has at most the width.
func (sub *subproblem) decideWidth(width int, clock *work.Clock) (decider, error) {
	threads := 1
	if sub.Exact {
		threads = sub.Threads
	}
	deciders, arms := make([]decider, max(threads, 2)), []*scheduler.Arm(nil)
	for i := range deciders {
		d, rng, start := &deciders[i], rand.New(rand.NewPCG(sub.rng.Uint64(), 0)), sub.best.Order
		task := work.NewTask(clock.Context(), func(clock *work.Clock) error {
			if i == 0 {
				d.name = "PID on a whole part"
				d.order, d.status = exact.Decide(sub.graph, width, work.Unlimited, clock)
			} else if params.MinorShare.Get(clock) > 0 {
				d.name = "lifting the order of a minor"
				d.order, d.status = minor.Decide(sub.graph, start, width, rng, clock)
			}
			return nil
		})
		defer task.Close()
		arms = append(arms, &scheduler.Arm{Worker: scheduler.TaskWorker{Task: task}, Share: 1})
	}
	if threads == 1 {
		arms[1].Share = params.MinorShare.Get(clock)
		if sub.graph.NumVertices() < params.MinorMinVerticesPerWidth.Get(clock)*width {
			arms[1].Share = min(arms[1].Share, params.MinorDenseShare.Get(clock))
		}
	}
	findResult := func() int { return slices.IndexFunc(deciders, func(d decider) bool { return d.status != sat.Unknown }) }
	sliceTicks := params.TWProofSliceTicks.Get(clock)
	err := scheduler.Scheduler{
		NextRound: func(elapsed work.Ticks, _ *work.Clock) (scheduler.Round, error) {
			return scheduler.Round{Arms: arms, Ticks: sliceTicks + min(elapsed/16, 30*sliceTicks), Threads: threads}, nil
		},
		Done: func() bool { return findResult() >= 0 || sub.best.Width <= width || sub.isSolved() },
	}.Run(clock)
	if i := findResult(); i >= 0 {
		return deciders[i], err
	}
	return decider{}, err
}
