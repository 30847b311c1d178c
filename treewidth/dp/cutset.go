package dp

import (
	"math"
	"slices"

	"github.com/satchel/satchel/internal/graphutil"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
)

// chooseCutset returns p with a cutset (w-cutset conditioning). Each cutset variable halves the size of the tables
// that contain it, and doubles the time spent on all other tables. Variables are added while the slowdown is within
// dp.slowdown_per_halving.
func (p *Plan) chooseCutset(clock *work.Clock) *Plan {
	p = p.growCutset(clock, func(last, next *Plan) bool {
		halvings := math.Log2(last.estimateBytes() / next.estimateBytes())
		maxSlowdown := math.Pow(params.DPSlowdownPerHalving.Get(clock), halvings)
		return float64(next.EstimatedTicks) < float64(last.EstimatedTicks)*maxSlowdown
	})
	// A pass that computes only the optimum is faster than one that also computes a model. Use it if the separate pass
	// that computes the model (Plan.recovery) takes fewer than p.EstimatedTicks/2 ticks.
	isRecoveryFast := func(_, recovery *Plan) bool { return recovery.EstimatedTicks>>len(p.cutset) < p.EstimatedTicks/2 }
	if isRecoveryFast(p, p) {
		search := *p
		search.recovery = p.growCutset(clock, isRecoveryFast)
		return &search
	}
	return p
}

// growCutset adds variables to the cutset while the tables exceed dp.small_table_bytes and accept returns true.
func (p *Plan) growCutset(clock *work.Clock, accept func(last, next *Plan) bool) *Plan {
	for p.estimateBytes() > float64(params.DPSmallTableBytes.Get(clock)) && clock.AddTicks(20*graphutil.GetSize(p.graph)) {
		next := p.copyWithCutsetVar(selectCutsetVar(p.elimination))
		if !accept(p, next) {
			break
		}
		p = next
	}
	return p
}

// copyWithCutsetVar returns p with v added to the cutset.
func (p *Plan) copyWithCutsetVar(v treewidth.Vertex) *Plan {
	next := *p
	next.cutset, next.graph = append(slices.Clip(p.cutset), v), isolateVertex(p.graph, v)
	next.elimination = treewidth.Eliminate(next.graph, p.elimination.Order)
	next.estimateTicks()
	return &next
}

// selectCutsetVar returns the variable that maximizes the total number of entries of the bags that contain it.
func selectCutsetVar(e *treewidth.Elimination) treewidth.Vertex {
	d, bagOf := e.Decomposition(0)
	byBag, byVertex := make([]float64, len(d.Bags)), make([]float64, len(bagOf))
	for v, b := range bagOf {
		byBag[b] += math.Ldexp(1, int(e.Degree[v]))
	}
	for b, bag := range d.Bags {
		for _, v := range bag {
			byVertex[v] += byBag[b]
		}
	}
	return treewidth.Vertex(slices.Index(byVertex, slices.Max(byVertex)))
}

// isolateVertex returns a copy of g without the edges incident to isolated.
func isolateVertex(g *treewidth.Graph, isolated treewidth.Vertex) *treewidth.Graph {
	var b treewidth.Builder
	var kept []treewidth.Vertex
	for v := range g.Vertices() {
		kept = append(kept[:0], g.Neighbors(v)...)
		b.Add(slices.DeleteFunc(kept, func(u treewidth.Vertex) bool { return u == isolated || v == isolated }))
	}
	return b.Graph()
}
