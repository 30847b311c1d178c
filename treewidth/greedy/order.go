// Package greedy implements greedy vertex elimination and contraction: min-fill and min-degree orders, reduction rules
// and treewidth lower bounds.
package greedy

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
	"github.com/satchel/satchel/treewidth/cost"
)

// Rule selects the next vertex to eliminate: the one that minimizes fill/degree^Damping + Degree*degree, multiplied by
// a fixed random factor in [1, 1+Noise) per vertex. Ties are broken at random.
type Rule struct {
	IgnoreFill bool
	Damping    float64
	Degree     float64
	Noise      float64
	// Stages optionally assigns a stage to each vertex. Lower stages are eliminated first.
	Stages []int32
	// Cost, if set, weights the rule. With r as the size of a vertex's bag per vertex, the degree is multiplied by r and
	// the fill by r², which approximates weighted min-fill.
	Cost cost.Function
}

// MinFill returns the rule that selects the vertex whose elimination adds the fewest edges.
func MinFill() Rule { return Rule{} }

// MinDegree returns the rule that selects a vertex of minimum degree.
func MinDegree() Rule { return Rule{IgnoreFill: true, Degree: 1} }

// RandomRule samples a rule for a randomized restart.
func RandomRule(rng *rand.Rand, clock *work.Clock) Rule {
	r := Rule{Noise: []float64{0, params.TWLowNoise.Get(clock), params.TWHighNoise.Get(clock)}[rng.IntN(3)]}
	switch rng.IntN(6) {
	case 0: // min-fill
	case 1:
		r.IgnoreFill, r.Degree = true, 1
	case 2:
		r.Degree = -params.TWMaxDegreeBonus.Get(clock) * rng.Float64()
	default:
		r.Damping = params.TWMinDamping.Get(clock) + params.TWDampingRange.Get(clock)*rng.Float64()
	}
	return r
}

// ComputeOrder returns the elimination order that rule selects, or nil if its width exceeds maxWidth or clock stops.
func ComputeOrder(g *treewidth.Graph, rule Rule, maxWidth int, rng *rand.Rand, clock *work.Clock) []treewidth.Vertex {
	n := g.NumVertices()
	s := newSparseGraph(g)
	var d *denseGraph
	maxDense, divisor := params.TWDenseMaxVertices.Get(clock), params.TWDenseDegreeDivisor.Get(clock)
	switchToDense := func(degree int) {
		if d == nil && s.remainingCount <= maxDense && degree > 4+s.remainingCount/divisor {
			rest, originalIDs := s.buildRemainingGraph()
			d = newDenseGraph(s.vertexStats, rest, originalIDs, n)
		}
	}
	switchToDense(2 * g.NumEdges() / max(n, 1))
	countFill := s.countFill
	if d != nil {
		countFill = d.countFill
	}
	if !rule.IgnoreFill && !countFill(clock) {
		return nil
	}
	q, key := newVertexHeap(n), rule.newKeyFunc(s.vertexStats, rng, clock, func(bag []vertex, v vertex) []vertex {
		if d != nil {
			return d.appendNeighbors(bag, v)
		}
		return append(bag, s.getNeighbors(v)...)
	})
	requeue := func(v vertex) {
		if q.has(v) {
			q.setKey(v, key(v))
		}
	}
	order := make([]vertex, 0, n)
	for pending := rule.sortByStage(g); len(order) < n; {
		if len(q.entries) == 0 {
			stage := rule.getStage(pending[0])
			for ; len(pending) > 0 && rule.getStage(pending[0]) == stage; pending = pending[1:] {
				q.setKey(pending[0], key(pending[0]))
			}
		}
		v := q.pop()
		if int(s.degree[v]) > maxWidth || !s.flushTicks(clock) {
			return nil
		}
		switchToDense(int(s.degree[v]))
		if d != nil {
			d.eliminateVertex(v)
		} else {
			s.eliminateVertex(v)
		}
		s.drainChanged(requeue)
		order = append(order, v)
	}
	return order
}

func (r *Rule) getStage(v vertex) int32 {
	if r.Stages == nil {
		return 0
	}
	return r.Stages[v]
}

func (r *Rule) sortByStage(g *treewidth.Graph) []vertex {
	all := slices.Collect(g.Vertices())
	if r.Stages != nil {
		slices.SortStableFunc(all, func(a, b vertex) int { return cmp.Compare(r.Stages[a], r.Stages[b]) })
	}
	return all
}

func (r *Rule) newKeyFunc(
	stats *vertexStats, rng *rand.Rand, clock *work.Clock, appendNeighbors func([]vertex, vertex) []vertex,
) func(vertex) float64 {
	randomValues := make([]float32, len(stats.degree))
	for v := range randomValues {
		randomValues[v] = rng.Float32()
	}
	var damped []float64 // cache of degree^-Damping, by degree
	var bag []vertex
	return func(v vertex) float64 {
		if !r.IgnoreFill && stats.fill[v] == 0 { // eliminating a simplicial vertex first is always optimal
			return float64(randomValues[v]) - treewidth.MaxEdges
		}
		degree, ratio := int(stats.degree[v]), 1.0
		if r.Cost != nil {
			bag = appendNeighbors(append(bag[:0], v), v)
			ratio = r.Cost.MeasureBag(bag, clock) / float64(len(bag))
		}
		key := float64(r.Degree * float64(degree) * ratio)
		if !r.IgnoreFill {
			for len(damped) <= degree {
				damped = append(damped, math.Pow(float64(len(damped)), -r.Damping))
			}
			key += float64(float64(stats.fill[v]) * damped[degree] * ratio * ratio)
		}
		return float64(key*(1+float64(r.Noise*float64(randomValues[v])))) + float64(1e-5*float64(randomValues[v]))
	}
}

// MakeMinimal returns a minimal triangulation of g whose fill is a subset of e's. It reorders the vertices within each
// bag of e by minimum degree until the fill stops decreasing (Peyton, 2001). It may be non-minimal if clock stops.
func MakeMinimal(
	g *treewidth.Graph, e *treewidth.Elimination, rng *rand.Rand, clock *work.Clock,
) *treewidth.Elimination {
	countEdges := func(e *treewidth.Elimination) (sum int) {
		for _, degree := range e.Degree {
			sum += int(degree)
		}
		return sum
	}
	for {
		rule := MinDegree()
		rule.Stages, _ = e.AssignBags(0)
		order := ComputeOrder(g, rule, e.Width, rng, clock)
		if order == nil {
			return e
		}
		next := treewidth.Eliminate(g, order)
		if countEdges(next) >= countEdges(e) {
			return e
		}
		e = next
	}
}
