package decompose

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth/contraction"
	"github.com/satchel/satchel/treewidth/cost"
)

// This file converts elimination orders to contraction paths, and improves those.

// reportTree publishes the path of tree if it is the best so far, and returns its time.
func (s *search) reportTree(tree *contraction.Tree, foundBy string) float64 {
	time := tree.ComputeTime()
	if time < s.state.Cost-cost.Tolerance {
		s.state.Cost, s.state.Path, s.state.FoundBy = time, tree.Snapshot(), foundBy
		s.publishState()
	}
	return time
}

// reportFirstPath reports the path of an order of s.graph even if the clock has stopped, or an optimal path if the
// network is small.
func (s *search) reportFirstPath(order []vertex) {
	if s.network == nil || s.state.Path != nil && s.clock.Stopped() {
		return
	}
	clock := work.NewClock(context.WithoutCancel(s.clock.Context()))
	tree := s.network.NewTree(appendOriginalIDs(nil, order, s.originalIDs), clock)
	if s.network.NumTensors() <= params.ContractionExactSize.Get(clock) && tree.Optimize(s.rng, clock) {
		s.costBound = tree.ComputeTime()
	}
	s.reportTree(tree, s.foundBy)
}

// improvePath reconfigures the tree of the best order. When that stalls, it starts again from the current best order,
// with another root and therefore another tree.
func (sub *subproblem) improvePath(clock *work.Clock) error {
	defer clock.EnterPhase("subtree reconfiguration")()
	rng := rand.New(rand.NewPCG(sub.Seed, 14))
	const subtreesPerReport = 50
	for isLastTree := false; !isLastTree && !clock.Stopped(); {
		isLastTree = sub.isOrderFinal
		order := sub.best.Order
		if isTreeStorable(sub.best.Elimination, clock) {
			d, _ := sub.best.Decomposition(0)
			order = d.OrderFrom(rng.IntN(len(d.Bags)), nil)
		}
		tree := sub.network.NewTree(appendOriginalIDs(nil, order, sub.originalIDs), clock)
		reference, stallTicks := math.Inf(1), params.ContractionStallTicks.Get(clock)
		for end := clock.Ticks() + stallTicks; tree != nil && clock.Ticks() < end && !clock.Stopped(); {
			tree.Reconfigure(subtreesPerReport, params.ContractionSubtreeSize.Get(clock), rng, clock)
			if time := sub.reportTree(tree, "subtree reconfiguration"); isDecrease(reference, time, clock) {
				reference, end = time, clock.Ticks()+stallTicks
			}
		}
	}
	return nil
}
