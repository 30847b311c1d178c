package decompose

import (
	"slices"

	"github.com/satchel/satchel/internal/graphutil"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
	"github.com/satchel/satchel/treewidth/contraction"
	"github.com/satchel/satchel/treewidth/cost"
	"github.com/satchel/satchel/treewidth/greedy"
)

// Objective names what a search minimizes.
type Objective string

// The objectives.
const (
	Width       Objective = "width"
	TableSize   Objective = "table-size"
	Contraction Objective = "contraction"
	GHW         Objective = "ghw"
)

// objectiveState is what a search needs for an objective other than Width. Reductions and safe separators preserve
// only the width, so such a search has one subproblem.
type objectiveState struct {
	function cost.Function
	// costBound is a lower bound on the cost, in addition to what the treewidth implies. For Contraction it is 0 until
	// the path is known to be optimal.
	costBound float64

	weights    []float64            // for an additive function: log2 of the domain size of each vertex of the input
	network    *contraction.Network // for Contraction, which minimizes table sizes and converts the orders to paths
	covers     *cost.Cover          // for GHW, on the input
	hypergraph *treewidth.Hypergraph
	// coveredCounts[k] is the total size of the k largest hyperedges.
	coveredCounts []int
}

// computeCostBound returns a lower bound on the cost, given one on the treewidth.
func (s *search) computeCostBound(minWidth int) float64 {
	switch {
	case s.Objective == Width:
		return float64(minWidth)
	case s.Objective == GHW && minWidth > 0: // otherwise the vertex of a bag may be in no hyperedge
		edgeCount, _ := slices.BinarySearch(s.coveredCounts, minWidth+1)
		return max(s.costBound, float64(edgeCount))
	}
	return s.costBound
}

func (s *search) getCostBound() float64 { return s.computeCostBound(s.lowerBound) }

// initFunction sets s.function, s.graph and s.originalIDs.
func (s *search) initFunction() (err error) {
	s.originalIDs = slices.Concat(s.input.Components()...) // a breadth-first order improves cache locality
	switch s.Objective {
	case GHW:
		h := s.input.Hypergraph()
		s.covers, s.hypergraph, s.coveredCounts = cost.NewCover(h, s.clock), h, sumLargestEdges(h)
		s.function = s.covers
	case Contraction:
		if s.network, err = contraction.NewNetwork(s.input); err != nil {
			return err
		}
		s.weights = s.network.LogDimensions
	case TableSize, Width:
		if s.weights, err = s.input.ComputeLogDomainSizes(); err != nil {
			return err
		}
	}
	if s.Objective != GHW {
		s.function = cost.NewTableSize(s.weights)
		s.originalIDs = slices.DeleteFunc(s.originalIDs, func(v vertex) bool { return s.weights[v] == 0 })
	}
	s.function = s.function.Restrict(s.originalIDs)
	s.graph = graphutil.NewSubgraphBuilder(s.input).BuildTorso(s.originalIDs, nil)
	return nil
}

func sumLargestEdges(h *treewidth.Hypergraph) []int {
	sums := []int{0}
	for _, edge := range h.Edges {
		sums = append(sums, len(edge))
	}
	slices.SortFunc(sums[1:], func(a, b int) int { return b - a })
	for k := range sums[1:] {
		sums[k+1] += sums[k]
	}
	return sums
}

// initObjective computes and reports the first orders, and adds the subproblem.
func (s *search) initObjective() error {
	if err := s.initFunction(); err != nil {
		return err
	}
	g := s.graph
	var best *cost.Order
	addOrder := func(order []vertex) *cost.Order {
		e := evaluateOrder(g, s.function, order, s.clock)
		if best == nil || e.Cost < best.Cost {
			best = e
			s.reportOrder(e.Width, e.Cost, func() []vertex { return e.Order })
			s.reportFirstPath(e.Order)
		}
		return e
	}
	budget := min(params.TWReduceTicks.Get(s.clock)+params.TWReduceTicksPerSize.Get(s.clock)*graphutil.GetSize(g),
		params.TWMaxReduceTicks.Get(s.clock))
	minFillBudget := work.Unlimited
	if s.Initial != nil {
		addOrder(s.restrictOrder(s.Initial))
	} else if !s.MinFill && !s.FromMinFill {
		addOrder(greedy.ComputeAMDOrder(g, budget, s.clock))
		minFillBudget = budget
	}
	var minFill []vertex
	if s.Initial == nil {
		s.clock.RunWithLimit(minFillBudget, func(clock *work.Clock) {
			minFill = greedy.ComputeOrder(g, greedy.MinFill(), g.NumVertices(), s.rng, clock)
		})
	}
	if minFill != nil {
		s.raiseBoundByMinFill(addOrder(minFill))
	} else if best == nil {
		addOrder(slices.Collect(g.Vertices()))
	}
	s.initFromOrder(g, best.Elimination)
	s.reportBestOrder()
	return nil
}

// raiseBoundByMinFill uses that e, a min-fill order, adds no edge if the graph is chordal. Its bags then have the
// minimum table size, and unless each is in one hyperedge, no decomposition has a ghw of 1.
func (s *search) raiseBoundByMinFill(e *cost.Order) {
	edgeCount := 0
	for _, degree := range e.Degree {
		edgeCount += int(degree)
	}
	if s.Objective == TableSize && edgeCount == s.graph.NumEdges() {
		s.costBound = e.Cost
	} else if s.Objective == GHW && !s.clock.Stopped() && isTreeStorable(e.Elimination, s.clock) {
		s.costBound = min(e.Cost, 2)
	}
}

// restrictOrder converts an order of the input to one of s.graph.
func (s *search) restrictOrder(order []vertex) (restricted []vertex) {
	localIDs := slices.Repeat([]vertex{-1}, len(order))
	for v, id := range s.originalIDs {
		localIDs[id] = vertex(v)
	}
	return slices.DeleteFunc(appendOriginalIDs(nil, order, localIDs), func(v vertex) bool { return v < 0 })
}

// buildForObjective returns the decomposition of the input for an order of s.graph. It is safe for concurrent use.
func (s *search) buildForObjective(
	order []vertex, orderCost float64, canAllocate func(uint64) bool,
) (*treewidth.Decomposition, bool) {
	order = appendOriginalIDs(nil, order, s.originalIDs)
	hasFreeVertices := len(order) < s.input.NumVertices()
	for v, weight := range s.weights {
		if weight == 0 {
			order = append(order, vertex(v))
		}
	}
	d, widened := buildWithinMemory(treewidth.Eliminate(s.input, order), false, canAllocate)
	if hasFreeVertices && s.Objective == TableSize {
		d = d.MergeContainedBags(func(v vertex) bool { return s.weights[v] > 0 })
	}
	if s.Objective == GHW {
		d.Covers = s.covers.FindCovers(d.Bags, int(orderCost))
		d.NumHyperedges, d.EdgeNames = len(s.hypergraph.Edges), s.hypergraph.EdgeNames
	}
	return d, widened
}
