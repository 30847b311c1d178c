package slim

import (
	"math/rand/v2"

	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
	"github.com/satchel/satchel/treewidth/cost"
	"github.com/satchel/satchel/treewidth/exact"
	"github.com/satchel/satchel/treewidth/greedy"
	"github.com/satchel/satchel/treewidth/internal/anneal"
	"github.com/satchel/satchel/treewidth/satenc"
)

// Task is the input of a local solver: one local instance and its limits.
type Task struct {
	Graph *treewidth.Graph
	Cost  cost.Function // of Graph
	Start *cost.Order   // the order to improve
	Config
	Rand  *rand.Rand
	Clock *work.Clock
}

// Outcome is the result of a local solver.
type Outcome struct {
	Order []vertex // nil if the solver found no order
	// Optimal reports that Order, or Task.Start if Order is nil, has minimum width.
	Optimal bool
	// LimitExceeded reports that the local instance exceeded the solver's size limit or tick budget.
	LimitExceeded bool
}

// LocalSolver searches for an elimination order of Task.Graph that improves on Task.Start.
type LocalSolver func(*Task) Outcome

// minimizeWidth calls decide with decreasing widths until the status is not sat.Sat or t.InstanceTicks is
// exhausted. If no order is found and t.Shuffle is set, it requests another order of the same width.
func (t *Task) minimizeWidth(decide func(width int, budget work.Ticks) ([]vertex, sat.Status)) (out Outcome) {
	end := t.Clock.Ticks() + t.InstanceTicks
	for width := t.Start.Width; t.Clock.Ticks() < end; {
		order, status := decide(width-1, min(t.CallTicks, end-t.Clock.Ticks()))
		out.Optimal, out.LimitExceeded = status == sat.Unsat, status == sat.Unknown
		if status != sat.Sat {
			break
		}
		out.Order, width = order, treewidth.Eliminate(t.Graph, order).Width
	}
	if out.Order == nil && t.Shuffle && !t.Clock.Stopped() {
		out.Order, _ = decide(t.Start.Width, t.CallTicks)
	}
	return out
}

// NewSATSolver returns a local solver that solves the encoding of package satenc with solvers from newSolver.
func NewSATSolver(newSolver sat.Factory) LocalSolver {
	return func(t *Task) Outcome {
		if t.Graph.NumVertices() > exact.MaxVertices {
			return Outcome{LimitExceeded: true}
		}
		encoding, seed := satenc.New(t.Graph, newSolver(t.Clock, t.Rand.Uint64()), t.Clock), t.Start.Order
		if encoding == nil {
			return Outcome{LimitExceeded: true}
		}
		return t.minimizeWidth(func(width int, budget work.Ticks) (order []vertex, status sat.Status) {
			if width == t.Start.Width { // shuffling: use another seed, so that the solver does not return t.Start
				seed = greedy.ComputeOrder(t.Graph, greedy.RandomRule(t.Rand, t.Clock), len(t.Start.Order), t.Rand, t.Clock)
			}
			order, status = encoding.Decide(width, seed, budget)
			if status == sat.Sat {
				seed = order
			}
			return order, status
		})
	}
}

// SolveWithPID is the local solver that uses positive-instance-driven dynamic programming (package exact).
func SolveWithPID(t *Task) Outcome {
	return t.minimizeWidth(func(width int, budget work.Ticks) ([]vertex, sat.Status) {
		return exact.Decide(t.Graph, width, budget, t.Clock)
	})
}

// NewAnnealer returns a local solver that runs simulated annealing from the given relative initial temperature.
func NewAnnealer(temperature float64) LocalSolver {
	return func(t *Task) Outcome {
		if t.Graph.NumVertices() > anneal.MaxVertices {
			return Outcome{LimitExceeded: true}
		}
		options := anneal.Options{Temperature: temperature, Budget: t.InstanceTicks}
		return Outcome{Order: anneal.Improve(t.Graph, t.Cost, t.Start.Elimination, options, t.Rand, t.Clock)}
	}
}

// MaxAnnealVertices is the maximum vertex count of a local instance that the solver of NewAnnealer accepts.
const MaxAnnealVertices = anneal.MaxVertices
