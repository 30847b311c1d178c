// Package satenc encodes the existence of an elimination order of a given width as a SAT formula.
//
// The encoding is Samer and Veith's (SAT 2009), with fill clauses that do not mention the order (Berg and Järvisalo,
// ICTAI 2014), and symmetry breaking by a clique and by twins (Bannach, Berndt and Ehlers, SEA 2017). Transitivity
// clauses and degree constraints are added when a model violates them.
package satenc

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/graphutil"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
)

type vertex = treewidth.Vertex

// Encoding is the formula for one graph in an incremental SAT solver, whose learnt clauses serve all widths.
type Encoding struct {
	*kernel
	graph  *treewidth.Graph
	solver sat.Interface
	clock  *work.Clock
	// before[u][v] is true if the free vertex u is eliminated before v. arcs[u][target] is true if target is a neighbor
	// of u at that time. Both are defined for the reachable targets.
	before, arcs [][]cnf.Lit
	trueLit      cnf.Lit
	clause       []cnf.Lit
}

// New encodes g into an empty solver. It returns nil if g has too many vertices outside a large clique, or if clock
// stops.
func New(g *treewidth.Graph, solver sat.Interface, clock *work.Clock) *Encoding {
	e := &Encoding{kernel: newKernel(g, clock), graph: g, solver: solver, clock: clock}
	if e.kernel == nil {
		return nil
	}
	e.trueLit = e.newLit()
	solver.AddClause(e.trueLit)
	e.createVariables()
	for u := range int32(len(e.free)) {
		e.addFillClauses(u)
		if clock.Stopped() {
			return nil
		}
	}
	return e
}

func (e *Encoding) newLit() cnf.Lit { return sat.FreezingSink{Interface: e.solver}.NewVar().Pos() }

func (e *Encoding) addClause(lits ...cnf.Lit) {
	e.clause = slices.DeleteFunc(append(e.clause[:0], lits...), func(l cnf.Lit) bool { return l == e.trueLit.Not() })
	e.solver.AddClause(e.clause...)
	e.clock.AddTicks(params.TWSATClauseTicks.Get(e.clock))
}

func (e *Encoding) isFree(target int32) bool { return int(target) < len(e.free) }

func (e *Encoding) createVariables() {
	for u := range int32(len(e.free)) {
		before, arcs := make([]cnf.Lit, len(e.free)), make([]cnf.Lit, len(e.targetSizes))
		e.before, e.arcs = append(e.before, before), append(e.arcs, arcs)
		for v := range e.reachable.Row(u).All() {
			switch {
			case !e.isFree(v):
				arcs[v] = e.trueLit
			case v < u:
				before[v] = e.before[v][u].Not()
			case e.areTwins(u, v):
				before[v] = e.trueLit
			default:
				before[v] = e.newLit()
			}
			if e.isFree(v) {
				arcs[v] = before[v]
			}
			if implied := arcs[v]; !e.adjacent.Row(u).Has(v) {
				arcs[v] = e.newLit()
				if implied != e.trueLit {
					e.addClause(arcs[v].Not(), implied)
				}
			}
		}
	}
}

// addFillClauses adds the clauses that make the neighbors of u adjacent when it is eliminated.
func (e *Encoding) addFillClauses(u int32) {
	arcs, targets := e.arcs[u], e.reachable.Row(u).AppendTo(nil)
	for i, v := range targets {
		if !e.isFree(v) {
			break
		}
		for _, w := range targets[i+1:] {
			switch {
			case e.adjacent.Row(v).Has(w):
			case e.isFree(w):
				e.addClause(arcs[v].Not(), arcs[w].Not(), e.arcs[v][w], e.arcs[w][v])
			default:
				e.addClause(arcs[v].Not(), arcs[w].Not(), e.arcs[v][w])
			}
		}
		e.clock.AddTicks(work.Ticks(len(targets) / 2))
	}
}

// addTransitivity forbids each directed triangle whose three order literals satisfy isTrue. A tournament without
// directed triangles is a total order.
func (e *Encoding) addTransitivity(isTrue func(cnf.Lit) bool) {
	for u := range int32(len(e.free)) {
		later := slices.DeleteFunc(e.reachable.Row(u).AppendTo(nil), func(v int32) bool { return v < u || !e.isFree(v) })
		for _, v := range later {
			if !isTrue(e.before[u][v]) {
				continue
			}
			for _, w := range later {
				if w != v && isTrue(e.before[v][w]) && isTrue(e.before[w][u]) {
					e.addClause(e.before[u][v].Not(), e.before[v][w].Not(), e.before[w][u].Not())
				}
			}
			e.clock.AddTicks(work.Ticks(len(later) / 2))
		}
	}
}

// addDegreeBound makes guard imply that the free vertex u has at most width neighbors when it is eliminated.
func (e *Encoding) addDegreeBound(u int32, width int, guard cnf.Lit) {
	degree := wcnf.AtMost{Bound: int64(width)}
	var total int64
	for v := range e.reachable.Row(u).All() {
		if arc := e.arcs[u][v]; arc == e.trueLit {
			degree.Bound -= e.targetSizes[v]
		} else {
			degree.Lits, degree.Weights = append(degree.Lits, arc), append(degree.Weights, e.targetSizes[v])
			total += e.targetSizes[v]
		}
	}
	if degree.Bound < 0 {
		e.addClause(guard.Not())
	} else if total > degree.Bound {
		degree.Lits, degree.Weights = append(degree.Lits, guard), append(degree.Weights, total-degree.Bound)
		degree.Bound = total
		e.solver.AddAtMost(degree)
	}
}

// seedPhases solves the formula under the assumption that the free vertices are ordered as in order. That sets the
// saved phases on any back end.
func (e *Encoding) seedPhases(order []vertex, guard cnf.Lit, limit sat.Limit) {
	if !slices.Equal(order[len(e.free):], e.clique) { // re-root its decomposition at a bag that contains the clique
		d, bagOf := treewidth.Eliminate(e.graph, order).Decomposition(0)
		order = d.OrderFrom(int(graphutil.FindCliqueBag(bagOf, e.clique)), e.clique)
		e.clock.AddTicks(2 * graphutil.GetSize(e.graph))
	}
	positions := make([]int, len(order))
	for i, v := range order {
		positions[v] = i
	}
	assumptions := []cnf.Lit{guard.Not()}
	for u, row := range e.before {
		for v := range e.reachable.Row(int32(u)).All() {
			if e.isFree(v) && positions[e.free[u]] < positions[e.free[v]] && row[v] != e.trueLit.Not() {
				assumptions = append(assumptions, row[v])
			}
		}
	}
	e.solver.Solve(assumptions, limit)
}

// decodeOrder returns the indices of the free vertices, by their number of predecessors in model.
func (e *Encoding) decodeOrder(model cnf.Model) []int32 {
	predecessorCounts, order := make([]int, len(e.free)), make([]int32, len(e.free))
	for u, row := range e.before {
		order[u] = int32(u)
		for v := range e.reachable.Row(int32(u)).All() {
			if e.isFree(v) && model.Holds(row[v]) {
				predecessorCounts[v]++
			}
		}
	}
	slices.SortStableFunc(order, func(u, v int32) int { return predecessorCounts[u] - predecessorCounts[v] })
	e.clock.AddTicks(work.Ticks(len(order) * len(order)))
	return order
}

// Decide searches for an order of at most the given width, for about budget ticks. It starts from seed unless that is
// nil. The order is nil unless the status is sat.Sat.
func (e *Encoding) Decide(width int, seed []treewidth.Vertex, budget work.Ticks) ([]treewidth.Vertex, sat.Status) {
	if width < len(e.clique)-1 {
		return nil, sat.Unsat
	}
	guard, end, isBounded := e.newLit(), e.clock.Ticks()+budget, make([]bool, len(e.free))
	if seed != nil && params.TWSATSeeds.Get(e.clock) != 0 {
		e.seedPhases(seed, guard, sat.Limit{Ticks: budget})
	}
	for e.clock.Ticks() < end {
		if status := e.solver.Solve([]cnf.Lit{guard}, sat.Limit{Ticks: end - e.clock.Ticks()}); status != sat.Sat {
			return nil, status
		}
		model := slices.Clone(e.solver.Model())
		order := e.decodeOrder(model)
		degrees := e.computeDegrees(order)
		if !slices.ContainsFunc(degrees, func(degree int) bool { return degree > width }) {
			return e.expandOrder(order), sat.Sat
		}
		for u, degree := range degrees {
			if !isBounded[u] && degree > width {
				isBounded[u] = true
				e.addDegreeBound(int32(u), width, guard)
			}
		}
		e.addTransitivity(model.Holds)
	}
	return nil, sat.Unknown
}
