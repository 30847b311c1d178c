// Package minor decides whether a graph has a given treewidth by recursion on its contractions, after Tamaki's RTW
// (IPEC 2023).
//
// Contracting an edge never increases the treewidth, so a small minor that PID refutes is a proof for the graph. The
// search contracts edges as long as annealing finds no order of the width. Where it finds one, that order is lifted and
// annealed on the larger minors, which may end in an order of the graph itself. Edges are contracted first if they are
// rarely in the widest bags of the decompositions that annealing visits. The bags of all these orders pass up and down
// the recursion, and PID starts from them.
package minor

import (
	"math"
	"math/rand/v2"

	"github.com/satchel/satchel/internal/bitset"
	"github.com/satchel/satchel/internal/graphutil"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
	"github.com/satchel/satchel/treewidth/cost"
	"github.com/satchel/satchel/treewidth/exact"
	"github.com/satchel/satchel/treewidth/greedy"
	"github.com/satchel/satchel/treewidth/internal/anneal"
)

type search struct {
	width int
	rng   *rand.Rand
	clock *work.Clock
}

// Decide searches for an elimination order of g of at most the given width, starting from a wider one. It returns
// sat.Unsat if there is none, and sat.Unknown if clock stops or g is not connected. g has at most exact.MaxVertices
// vertices.
func Decide(
	g *treewidth.Graph, start []treewidth.Vertex, width int, rng *rand.Rand, clock *work.Clock,
) ([]treewidth.Vertex, sat.Status) {
	if len(g.Components()) != 1 {
		return nil, sat.Unknown
	}
	s, root := &search{width, rng, clock}, &minor{graph: g, order: start, risks: map[edge]float64{}}
	root.pool.Table = bitset.NewTable(len(start))
	for current, batchSize, startTicks := root, 1, clock.Ticks(); !clock.Stopped(); {
		current.releaseTables(clock)
		var status sat.Status
		if edges := current.selectEdges(batchSize, rng, clock); len(edges) > 0 {
			current = current.contractEdges(edges, clock)
			status = s.testMinor(current)
			batchSize = min(batchSize+1, 1+len(current.order)/params.MinorBatchDivisor.Get(clock))
		} else {
			status = s.runPID(current, params.MinorFinalEffort.Get(clock)*(clock.Ticks()-startTicks))
			if status == sat.Unknown { // this minimal minor is too difficult
				current = root
			}
		}
		if status == sat.Sat {
			current, status = s.liftToAncestors(current)
			batchSize = max(1, batchSize/2)
		}
		if status == sat.Sat {
			return root.order, status
		}
		if status == sat.Unsat {
			return nil, status
		}
	}
	return nil, sat.Unknown
}

// computeBudget returns the ticks for one step on m. They grow with the elapsed ticks.
func (s *search) computeBudget(effort params.Param[float64], m *minor) work.Ticks {
	unit := params.MinorEffort.Get(s.clock) + float64(float64(s.clock.Ticks())*params.MinorEffortRate.Get(s.clock))
	return work.Ticks(effort.Get(s.clock) * unit * float64(len(m.order)))
}

// annealOrder anneals from start, and stores the result in m.order unless it exceeds the width by more than 1. It
// reports whether the result has the width.
func (s *search) annealOrder(m *minor, start []vertex, temperature, effort params.Param[float64]) bool {
	e := treewidth.Eliminate(m.graph, start)
	if e.Width > s.width {
		options := anneal.Options{
			Temperature: temperature.Get(s.clock), Budget: s.computeBudget(effort, m), TargetWidth: s.width,
			OnSample: func(bags []bitset.Set) { m.recordSample(bags, s.clock) },
		}
		e = treewidth.Eliminate(m.graph, anneal.Improve(m.graph, cost.Width{}, e, options, s.rng, s.clock))
	}
	if e.Width <= s.width+1 {
		m.order = e.Order
	}
	s.clock.AddTicks(20 * graphutil.GetSize(m.graph))
	return e.Width <= s.width
}

// runPID adds the bags of m.order to m.pool, and continues the PID search of m with them.
func (s *search) runPID(m *minor, budget work.Ticks) sat.Status {
	if m.pid == nil {
		m.pid = exact.NewSearch(m.graph, s.width, s.clock)
	}
	d, _ := greedy.MakeMinimal(m.graph, treewidth.Eliminate(m.graph, m.order), s.rng, s.clock).Decomposition(0)
	set := bitset.New(len(m.order))
	for _, bag := range d.Bags {
		clear(set)
		for _, v := range bag {
			set.Add(v)
		}
		m.pool.Intern(set)
	}
	m.pool.suggestBags(m.pid)
	status := m.pid.Run(budget)
	if status == sat.Sat {
		m.order = m.pid.ExtractOrder()
	}
	return status
}

// testMinor runs annealing and PID briefly. If it returns sat.Sat, m.order has the width.
func (s *search) testMinor(m *minor) sat.Status {
	s.clock.AddCount("minors", 1)
	if s.annealOrder(m, m.order, params.MinorTestTemperature, params.MinorTestEffort) {
		return sat.Sat
	}
	return s.runPID(m, s.computeBudget(params.MinorPIDEffort, m))
}

// liftToAncestors lifts the order of m, which has the width, as far as annealing or PID restores the width. It returns
// the ancestor at which it ends, with its status. That is sat.Sat only for the input graph.
func (s *search) liftToAncestors(m *minor) (*minor, sat.Status) {
	status := sat.Sat
	for ; m.parent != nil && status == sat.Sat; m = m.parent {
		if len(m.contracted) == 1 {
			m.parent.risks[m.contracted[0]] = math.Inf(1)
		}
		m.liftBags(s.width+2, s.clock)
		if !s.annealOrder(m.parent, m.liftOrder(m.order), params.MinorLiftTemperature, params.MinorLiftEffort) {
			status = s.runPID(m.parent, s.computeBudget(params.MinorLiftPIDEffort, m))
		}
	}
	return m, status
}
