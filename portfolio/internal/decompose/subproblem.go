package decompose

import (
	"github.com/satchel/satchel/internal/graphutil"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/scheduler"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
	"github.com/satchel/satchel/treewidth/cost"
)

// subproblem is a part of the graph that is solved independently. It is a minor of the input graph, so its lower bounds
// hold for the input.
type subproblem struct {
	*search
	graph        *treewidth.Graph
	best         *cost.Order
	task         *work.Task
	isOrderFinal bool // the heuristic search for orders has ended
}

func (sub *subproblem) isSolved() bool {
	if sub.network != nil {
		return sub.graph.NumVertices() == 0 || sub.state.Cost <= sub.costBound+cost.Tolerance
	}
	return sub.best.Cost <= sub.getCostBound()+cost.Tolerance
}

func (sub *subproblem) shouldContinue(clock *work.Clock) bool {
	return !sub.isSolved() && !clock.Stopped()
}

// updateBest replaces sub.best by e if e is better. foundBy names the method that found e.
func (sub *subproblem) updateBest(e *cost.Order, foundBy string) {
	if cost.ComputeGain(sub.best, e) <= 0 {
		return
	}
	decreasesCost := e.Cost < sub.best.Cost && sub.best.Cost == sub.orderCost
	sub.best = e
	if decreasesCost {
		sub.foundBy = foundBy
		sub.reportBestOrder()
	}
}

func (sub *subproblem) evaluateOrder(order []vertex, clock *work.Clock) *cost.Order {
	return evaluateOrder(sub.graph, sub.function, order, clock)
}

func evaluateOrder(g *treewidth.Graph, f cost.Function, order []vertex, clock *work.Clock) *cost.Order {
	clock.AddTicks(4 * graphutil.GetSize(g))
	return f.Evaluate(treewidth.Eliminate(g, order), clock)
}

func (sub *subproblem) runSearch(clock *work.Clock) error {
	improve := sub.improveAdaptively
	if sub.Policy != "" {
		improve = sub.improveByPolicy
	} else if sub.Fixed != nil || sub.Local != nil {
		improve = sub.improveWithFixedSolver
	}
	improveOrder := func(clock *work.Clock) error {
		defer func() { sub.isOrderFinal = true }()
		return improve(clock)
	}
	parts := []scheduler.Part{{Search: improveOrder, Share: 1}}
	if sub.Exact {
		delay := min(params.TWExactMaxDelay.Get(clock), params.TWExactDelay.Get(clock)*graphutil.GetSize(sub.graph))
		parts = append(parts, scheduler.Part{Search: sub.proveOptimality, Share: params.TWExactShare.Get(clock),
			Delay: delay})
	} else if sub.Fixed == nil && sub.Local == nil && sub.Policy == "" && !sub.function.IsAdditive() {
		delay := min(params.TWProofMaxDelay.Get(clock), params.TWProofDelay.Get(clock)*graphutil.GetSize(sub.graph))
		parts = append(parts, scheduler.Part{Search: sub.proveOptimality, Share: params.TWProofShare.Get(clock),
			Delay: delay})
	}
	if sub.network != nil {
		parts = append(parts, scheduler.Part{Search: sub.improvePath, Share: params.ContractionShare.Get(clock)})
	}
	return scheduler.Interleave(clock, sub.isSolved, parts...)
}
