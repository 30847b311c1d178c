package decompose

import (
	"slices"

	"github.com/satchel/satchel/internal/graphutil"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
	"github.com/satchel/satchel/treewidth/greedy"
	"github.com/satchel/satchel/treewidth/separate"
)

// assembler builds an order of a graph from the orders of all subproblems, indexed like search.subproblems.
type assembler func(orders [][]vertex) []vertex

// isTreeStorable reports whether the clique tree of e is small enough to be stored for local improvement.
func isTreeStorable(e *elimination, clock *work.Clock) bool {
	return e.CountEntries(0) <= params.TWMaxTreeEntries.Get(clock)
}

// addSubproblem registers g as a subproblem with the initial order e.
func (s *search) addSubproblem(g *treewidth.Graph, e *elimination) assembler {
	index := len(s.subproblems)
	sub := &subproblem{search: s, graph: g, best: s.function.Evaluate(e, s.clock)}
	s.subproblems = append(s.subproblems, sub)
	return func(orders [][]vertex) []vertex { return orders[index] }
}

// reduceAndSplit applies the reduction rules to g and splits the kernel into subproblems, recursively to a depth of
// rounds. Each level uses a different triangulation, and therefore other candidate separators. Since this is slow on
// large graphs, it passes the intermediate orders to report.
func (s *search) reduceAndSplit(g *treewidth.Graph, rounds int, report func(int, func() []vertex)) assembler {
	budget := params.TWReduceTicks.Get(s.clock) + params.TWReduceTicksPerSize.Get(s.clock)*graphutil.GetSize(g)
	budget = min(budget, params.TWMaxReduceTicks.Get(s.clock))
	r := greedy.Reduce(g, s.lowerBound, 2*budget, s.clock)
	s.lowerBound = r.LowerBound
	prefix, originalIDs := r.Prefix, r.OriginalIDs
	completeOrder := func(order []vertex) []vertex { return appendOriginalIDs(slices.Clone(prefix), order, originalIDs) }
	evaluateOrder := func(order []vertex) *elimination {
		e := treewidth.Eliminate(r.Kernel, order)
		report(max(e.Width, s.lowerBound), func() []vertex { return completeOrder(e.Order) })
		return e
	}
	// On graphs of large diameter and small width, a reversed BFS order is better than the greedy rules.
	bfsOrder := r.Kernel.PeripheralBFSOrder()
	slices.Reverse(bfsOrder)
	e := evaluateOrder(bfsOrder)
	if !s.clock.Stopped() {
		amdBudget := min(params.TWAMDBudgetFactor.Get(s.clock)*budget, params.TWMaxAMDTicks.Get(s.clock))
		if amd := evaluateOrder(greedy.ComputeAMDOrder(r.Kernel, amdBudget, s.clock)); amd.Width <= e.Width {
			e = amd
		}
	}
	kernel := s.splitKernel(r.Kernel, e, budget, rounds)
	return func(orders [][]vertex) []vertex { return completeOrder(kernel(orders)) }
}

func (s *search) splitKernel(g *treewidth.Graph, e *elimination, budget work.Ticks, rounds int) assembler {
	if e.Width > s.lowerBound {
		s.lowerBound = max(s.lowerBound, greedy.ComputeLowerBound(g, budget/4, s.rng, s.clock))
	}
	maxEntries := params.TWSplitEntriesPerSize.Get(s.clock) * int(graphutil.GetSize(g))
	if e.Width <= s.lowerBound || s.clock.Stopped() || e.CountEntries(0) > maxEntries || !isTreeStorable(e, s.clock) {
		return s.addSubproblem(g, e)
	}
	s.clock.RunWithLimit(budget, func(clock *work.Clock) {
		if order := greedy.ComputeOrder(g, greedy.MinFill(), e.Width, s.rng, clock); order != nil {
			e = treewidth.Eliminate(g, order)
		}
		e = greedy.MakeMinimal(g, e, s.rng, clock)
	})
	parts := separate.Split(g, e, budget, s.rng, s.clock)
	assemblers := make([]assembler, len(parts))
	for i, p := range parts {
		partOrder := treewidth.Eliminate(p.Graph, slices.Collect(p.Graph.Vertices()))
		isSmall := p.Graph.NumVertices() < params.TWResplitVertices.Get(s.clock)
		if partOrder.Width > s.lowerBound && rounds > 1 && isSmall && !s.clock.Stopped() {
			assemblers[i] = s.reduceAndSplit(p.Graph, rounds-1, func(int, func() []vertex) {})
		} else {
			assemblers[i] = s.addSubproblem(p.Graph, partOrder)
		}
	}
	return func(orders [][]vertex) (order []vertex) {
		for i := range parts {
			order = parts[i].AppendOrder(order, assemblers[i](orders))
		}
		return order
	}
}
