// Package decompose schedules the treewidth algorithms. It reduces a graph, splits it into subproblems, and divides the
// ticks between heuristic restarts, TW-SLIM and the exact solver.
package decompose

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/satchel/satchel/internal/graphutil"
	"github.com/satchel/satchel/internal/memory"
	"github.com/satchel/satchel/portfolio/tune"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
	"github.com/satchel/satchel/treewidth/contraction"
	"github.com/satchel/satchel/treewidth/cost"
	"github.com/satchel/satchel/treewidth/greedy"
	"github.com/satchel/satchel/treewidth/slim"
)

type (
	vertex      = treewidth.Vertex
	elimination = treewidth.Elimination
)

// Settings configures Run.
type Settings struct {
	Objective Objective
	// Local, if set, is the only local solver, and disables heuristic restarts.
	Local slim.LocalSolver
	// Fixed, if set, is the only TW-SLIM configuration. The search then ends after MaxNonImprovingSteps consecutive
	// steps without gain, unless that is 0.
	Fixed                *slim.Config
	MaxNonImprovingSteps int
	// Policy is empty or one of Policies. If it is empty, the pool's configurations supplement the built-in arms.
	Policy      string
	Pool        func() (*tune.Pool, error) // called only when a subproblem needs improvement
	Ordering    tune.Ordering
	MinFill     bool     // compute one min-fill order and stop
	FromMinFill bool     // start from a min-fill order, without reductions or splitting
	Exact       bool     // allocate most ticks to the exact solver
	Initial     []vertex // the order to start from, without reductions or splitting
	Seed        uint64
	Threads     int // at least 1
}

// State is an immutable snapshot of the best bounds found.
type State struct {
	Width, LowerBound int     // LowerBound bounds the treewidth
	Cost, CostBound   float64 // under Settings.Objective
	// Decomposition builds a decomposition of the reported cost. If that would exceed the memory limit, it builds a
	// wider one and sets widened.
	Decomposition func() (d *treewidth.Decomposition, widened bool)
	Path          func() contraction.Path // nil unless the objective is Contraction
	FoundBy       string                  // the method that found Cost
}

type search struct {
	Settings
	objectiveState
	clock         *work.Clock
	rng           *rand.Rand
	lowerBound    int
	input         *treewidth.Graph
	graph         *treewidth.Graph // input, possibly renumbered and without the vertices that cost nothing
	originalIDs   []vertex         // by vertex of graph: its ID in the input; nil if not renumbered
	subproblems   []*subproblem
	assembleOrder assembler
	state         State
	orderCost     float64 // the cost of the order of state.Decomposition under function
	foundBy       string  // the method that last decreased the cost of a subproblem of maximum cost
	onImprovement func(State)
}

// Run searches until the bounds are equal or clock stops. It calls onImprovement for the first decomposition and
// whenever a bound improves.
func Run(g *treewidth.Graph, settings Settings, clock *work.Clock, onImprovement func(State)) error {
	s := &search{
		Settings: settings, clock: clock, input: g, graph: g, rng: rand.New(rand.NewPCG(settings.Seed, 6)),
		lowerBound: min(g.NumVertices(), 1) - 1, onImprovement: onImprovement, foundBy: "the first decomposition",
		orderCost: math.Inf(1), state: State{Cost: math.Inf(1)}, objectiveState: objectiveState{function: cost.Width{}},
	}
	defer clock.EnterPhase("first decomposition")()
	switch {
	case s.Objective != Width:
		if err := s.initObjective(); err != nil || s.MinFill {
			return err
		}
	case s.Initial != nil:
		e := treewidth.Eliminate(g, s.Initial)
		s.reportWidth(e.Width, func() []vertex { return e.Order })
		s.initFromOrder(g, e)
	case !s.initSearch(g):
		return nil
	}
	s.reportBestOrder()
	clock.AddCount("parts", int64(len(s.subproblems)))
	defer clock.EnterPhase("local improvement")()
	return s.improveSubproblems()
}

func (s *search) initFromOrder(g *treewidth.Graph, e *elimination) {
	budget := params.TWReduceTicksPerSize.Get(s.clock) * graphutil.GetSize(g)
	budget = min(budget, params.TWMaxInitialBoundTicks.Get(s.clock))
	s.lowerBound, s.assembleOrder = greedy.ComputeLowerBound(g, budget, s.rng, s.clock), s.addSubproblem(g, e)
}

// initSearch computes the initial orders and the subproblems. It reports whether the search should continue.
func (s *search) initSearch(g *treewidth.Graph) bool {
	// A reversed BFS order gives a first decomposition in linear time. Renumbering the vertices in that order also
	// improves cache locality.
	bfsOrder := slices.Concat(g.Components()...)
	slices.Reverse(bfsOrder)
	width := g.NumVertices() - 1
	if !s.FromMinFill { // with FromMinFill, only the policy may report a width below that of min-fill
		width = treewidth.Eliminate(g, bfsOrder).Width
	}
	s.reportWidth(width, func() []vertex { return bfsOrder })
	if !s.clock.AddTicks(graphutil.GetSize(g)) {
		return false
	}
	g = graphutil.NewSubgraphBuilder(g).BuildTorso(bfsOrder, nil)
	s.graph, s.originalIDs = g, bfsOrder
	s.state.Decomposition = s.newBuildFunc(func() []vertex { return slices.Collect(g.Vertices()) })
	if s.MinFill || s.FromMinFill {
		if order := greedy.ComputeOrder(g, greedy.MinFill(), g.NumVertices(), s.rng, s.clock); order != nil {
			s.orderCost = math.Inf(1) // makes reportWidth accept the min-fill order even if it is wider
			e := treewidth.Eliminate(g, order)
			s.reportWidth(e.Width, func() []vertex { return order })
			if !s.MinFill {
				s.initFromOrder(g, e)
			}
		}
		return s.subproblems != nil
	}
	rounds := params.TWSplitRounds.Get(s.clock)
	if s.Exact {
		rounds = params.TWExactSplitRounds.Get(s.clock)
	}
	s.assembleOrder = s.reduceAndSplit(g, rounds, s.reportWidth)
	return true
}

// reportWidth is reportOrder for cost.Width.
func (s *search) reportWidth(width int, order func() []vertex) {
	s.reportOrder(width, float64(width), order)
}

// reportOrder updates s.state with the lower bounds, and with order if orderCost is an improvement. It calls
// s.onImprovement if a bound changed.
func (s *search) reportOrder(width int, orderCost float64, order func() []vertex) {
	isBetter := orderCost < s.orderCost
	if isBetter {
		s.orderCost, s.state.Width = orderCost, width
		s.state.Decomposition = s.newBuildFunc(order) // reads s.orderCost
	}
	if isBetter && s.network == nil {
		s.state.Cost, s.state.FoundBy = orderCost, s.foundBy
	} else if s.lowerBound <= s.state.LowerBound && s.getCostBound() <= s.state.CostBound {
		return
	}
	s.publishState()
}

func (s *search) publishState() {
	s.state.LowerBound, s.state.CostBound = s.lowerBound, s.getCostBound()
	if !math.IsInf(s.state.Cost, 1) {
		s.onImprovement(s.state)
	}
}

// newBuildFunc returns a function that converts order to a decomposition of the input graph. That function builds the
// bags on the renumbered graph, for cache locality, and then restores the original IDs.
func (s *search) newBuildFunc(order func() []vertex) func() (*treewidth.Decomposition, bool) {
	g, originalIDs, monitor := s.graph, s.originalIDs, memory.GetMonitor(s.clock.Context())
	if s.Objective != Width {
		orderCost := s.orderCost
		return func() (*treewidth.Decomposition, bool) {
			return s.buildForObjective(order(), orderCost, monitor.CanAllocate)
		}
	}
	return func() (*treewidth.Decomposition, bool) {
		d, widened := buildWithinMemory(treewidth.Eliminate(g, order()), true, monitor.CanAllocate)
		if originalIDs != nil {
			for _, bag := range d.Bags {
				slices.Sort(appendOriginalIDs(bag[:0], bag, originalIDs))
			}
		}
		return d, widened
	}
}

// appendOriginalIDs appends originalIDs[v] to list for each v in vertices.
func appendOriginalIDs(list, vertices, originalIDs []vertex) []vertex {
	for _, v := range vertices {
		list = append(list, originalIDs[v])
	}
	return list
}

// reportBestOrder calls reportOrder with the order assembled from the best orders of all subproblems.
func (s *search) reportBestOrder() {
	width, orderCost, orders := s.lowerBound, s.getCostBound(), make([][]vertex, len(s.subproblems))
	for i, sub := range s.subproblems {
		width, orderCost, orders[i] = max(width, sub.best.Width), max(orderCost, sub.best.Cost), sub.best.Order
	}
	s.reportOrder(width, orderCost, func() []vertex { return s.assembleOrder(orders) })
}

// improveSubproblems allocates each time slice to a subproblem of maximum cost, since only those determine the overall
// cost. Ties are broken by the fewest ticks used.
func (s *search) improveSubproblems() error {
	var unsolved []*subproblem
	for _, sub := range s.subproblems {
		if !sub.isSolved() {
			sub.task, unsolved = work.NewTask(s.clock.Context(), sub.runSearch), append(unsolved, sub)
			defer sub.task.Close()
		}
	}
	for len(unsolved) > 0 && s.state.Cost > s.getCostBound()+cost.Tolerance && !s.clock.Stopped() {
		next := slices.MinFunc(unsolved, func(a, b *subproblem) int {
			return cmp.Or(cmp.Compare(b.best.Cost, a.best.Cost), cmp.Compare(a.task.Ticks(), b.task.Ticks()))
		})
		s.clock.AddTicks(work.Ticks(len(unsolved)))
		done, err := next.task.ResumeWithin(s.clock, params.TWSliceTicks.Get(s.clock)+work.Ticks(10*len(s.subproblems)))
		s.reportBestOrder()
		if err != nil || done && !next.isSolved() { // next's search ended, so the cost cannot decrease
			return err
		}
	}
	return nil
}
