package slim

import (
	"math"
	"math/rand/v2"

	"github.com/satchel/satchel/internal/graphutil"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
	"github.com/satchel/satchel/treewidth/cost"
	"github.com/satchel/satchel/treewidth/greedy"
	"github.com/satchel/satchel/treewidth/internal/dissect"
)

// orderingConfig configures one heuristic order: a greedy rule, optionally constrained to stages.
type orderingConfig struct {
	rule          greedy.Rule
	useDissection bool
	settings      dissect.Settings
	useBFSLevels  bool // the stages are BFS levels from a pseudo-peripheral vertex
}

// Restarter computes randomized heuristic orders of one graph. The best configuration depends strongly on the graph, so
// half of the attempts mutate the best configuration so far.
type Restarter struct {
	graph                        *treewidth.Graph
	function                     cost.Function
	rng                          *rand.Rand
	bestConfig                   orderingConfig
	bestCost                     float64
	attemptCount                 int
	greedyTicks, dissectionTicks work.Ticks
}

// NewRestarter returns a Restarter for g and its cost function f. It takes ownership of rng.
func NewRestarter(g *treewidth.Graph, f cost.Function, rng *rand.Rand) *Restarter {
	return &Restarter{graph: g, function: f.Restrict(nil), rng: rng, bestCost: math.Inf(1)}
}

func (r *Restarter) chooseConfig(clock *work.Clock) orderingConfig {
	rng := r.rng
	r.attemptCount++
	switch {
	case r.attemptCount <= 2:
		return orderingConfig{rule: greedy.Rule{Damping: 0.5 + 0.5*float64(r.attemptCount)}}
	case r.attemptCount%params.TWBFSOrderPeriod.Get(clock) == 4:
		return orderingConfig{rule: greedy.MinFill(), useBFSLevels: true}
	case r.attemptCount > 4 && rng.IntN(2) == 0:
		config := r.bestConfig
		config.rule.Noise = greedy.RandomRule(rng, clock).Noise
		if !config.rule.IgnoreFill {
			damping := config.rule.Damping + params.TWDampingSigma.Get(clock)*rng.NormFloat64()
			config.rule.Damping = min(max(damping, 0), params.TWMaxDamping.Get(clock))
		}
		return config
	}
	useDissection := float64(r.dissectionTicks) < params.TWDissectionRatio.Get(clock)*float64(r.greedyTicks)
	rule := greedy.RandomRule(rng, clock)
	return orderingConfig{rule, useDissection, dissect.RandomSettings(r.graph, rng, clock), false}
}

// FindBest computes new orders for budget ticks and returns the best, or nil if all exceed maxWidth.
func (r *Restarter) FindBest(maxWidth int, budget work.Ticks, clock *work.Clock) (best *cost.Order) {
	g := r.graph
	for end := clock.Ticks() + budget; clock.Ticks() < end && !clock.Stopped(); {
		config, startTicks := r.chooseConfig(clock), clock.Ticks()
		var order []vertex
		// Limit the ticks per order: depending on the graph, a rule can be 100 times slower and give high widths.
		limit := params.TWOrderBudgetFactor.Get(clock)*budget + params.TWOrderLimit.Get(clock)*graphutil.GetSize(g)
		clock.RunWithLimit(limit, func(clock *work.Clock) {
			rule := config.rule
			if cost.HasUnequalDomains(r.function) {
				rule.Cost = r.function
			}
			if config.useDissection {
				rule.Stages = dissect.ComputeStages(g, r.function, config.settings, r.rng, clock)
			} else if config.useBFSLevels {
				_, peripheral := g.Distances(vertex(r.rng.IntN(g.NumVertices())))
				rule.Stages, _ = g.Distances(peripheral)
			}
			order = greedy.ComputeOrder(g, rule, maxWidth, r.rng, clock)
		})
		clock.AddTicks(work.Ticks(100 + g.NumEdges()))
		if config.useDissection {
			r.dissectionTicks += clock.Ticks() - startTicks
		} else {
			r.greedyTicks += clock.Ticks() - startTicks
		}
		if order == nil {
			continue
		}
		e := r.function.Evaluate(treewidth.Eliminate(g, order), clock)
		if e.Cost <= r.bestCost {
			r.bestConfig, r.bestCost = config, e.Cost
		}
		if best == nil || cost.ComputeGain(best, e) > 0 {
			best, maxWidth = e, min(maxWidth, LimitWidth(r.function, e))
		}
	}
	return best
}

// LimitWidth returns the largest width of an order that is likely to cost no more than e.
func LimitWidth(f cost.Function, e *cost.Order) int {
	if cost.IsWidth(f) {
		return e.Width
	}
	return e.Width + e.Width/2 + 2
}

// SolveWithRestarts is the local solver that returns the best of several randomized heuristic orders. It suits local
// instances that are too wide for the exact solvers.
func SolveWithRestarts(t *Task) Outcome {
	r := NewRestarter(t.Graph, t.Cost, t.Rand)
	r.attemptCount = t.Rand.IntN(4) // varies the first configuration, since a short run tries only a few
	if e := r.FindBest(LimitWidth(t.Cost, t.Start), t.InstanceTicks, t.Clock); e != nil {
		return Outcome{Order: e.Order}
	}
	return Outcome{LimitExceeded: true}
}
