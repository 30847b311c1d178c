// Package slim implements TW-SLIM (Fichte, Lodha and Szeider, SAT 2017). Each step extracts a subtree around a largest
// bag, decomposes the corresponding local instance with a local solver, and replaces the subtree by the result.
package slim

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
	"github.com/satchel/satchel/treewidth/cost"
)

// Config is one configuration of TW-SLIM.
type Config struct {
	Local            LocalSolver
	MaxVertices      int        // lb: the maximum number of vertices of a local instance
	VerticesPerWidth float64    // additional vertices per unit of width
	BreadthFirst     bool       // grow the subtree breadth-first instead of preferring large bags
	InstanceTicks    work.Ticks // lt: the tick budget per local instance
	CallTicks        work.Ticks // st: the tick budget per call of an exact solver
	Shuffle          bool       // sf: accept a different order of equal cost
}

// Report is the result of solving one local instance.
type Report struct {
	Gain  float64
	Ticks work.Ticks
	// LowerBound is the treewidth if the local instance was the whole graph and was solved exactly, and otherwise 0.
	LowerBound    int
	LimitExceeded bool // see Outcome.LimitExceeded
}

// Step solves one local instance per configuration, in parallel. If subtrees overlap, only the result with the higher
// gain is applied. Step is deterministic.
func (t *Tree) Step(configs []Config, rng *rand.Rand, clock *work.Clock) []Report {
	instances, results := make([]*localInstance, len(configs)), make([]*cost.Order, len(configs))
	reports := make([]Report, len(configs))
	tasks, byGain := make([]*Task, len(configs)), make([]int, len(configs))
	for i, config := range configs {
		before := clock.Ticks()
		maxVertices := config.MaxVertices + int(config.VerticesPerWidth*float64(t.Width()))
		instances[i], byGain[i] = t.extractInstance(maxVertices, config.BreadthFirst, rng, clock), i
		reports[i].Ticks = clock.Ticks() - before
		taskRand := rand.New(rand.NewPCG(rng.Uint64(), 0))
		function := t.function.Restrict(instances[i].vertices)
		tasks[i] = &Task{Graph: instances[i].graph, Cost: function, Config: config, Rand: taskRand}
	}
	clock.RunParallel(len(tasks), func(i int, workerClock *work.Clock) {
		tasks[i].Clock, tasks[i].Start = workerClock, tasks[i].Cost.Evaluate(instances[i].start, workerClock)
		results[i] = t.solveInstance(tasks[i], &reports[i])
	})
	if t.function.IsAdditive() { // a gain is relative to the cost of its local instance
		total := t.ComputeCost()
		for i, task := range tasks {
			reports[i].Gain *= math.Exp2(min(task.Start.Cost-total, 0))
		}
	}
	slices.SortStableFunc(byGain, func(a, b int) int { return cmp.Compare(reports[b].Gain, reports[a].Gain) })
	for _, i := range byGain {
		t.replaceSubtree(instances[i], results[i].Elimination, clock)
	}
	return reports
}

// solveInstance runs the local solver and returns the order for replaceSubtree. Without a better order, it returns
// task.Start, whose cost may still be below that of the subtree.
func (t *Tree) solveInstance(task *Task, report *Report) *cost.Order {
	out, best, minWidth := task.Local(task), task.Start, task.Start.Width
	if out.Order != nil {
		e := task.Cost.Evaluate(treewidth.Eliminate(task.Graph, out.Order), task.Clock)
		minWidth = min(minWidth, e.Width) // the order of lower cost may be the wider one
		if gain := cost.ComputeGain(best, e); gain > 0 || task.Shuffle && e.Cost <= best.Cost+cost.Tolerance {
			best, report.Gain = e, max(gain, 0)
		}
	}
	task.Clock.AddTicks(work.Ticks(2 * task.Graph.NumEdges()))
	report.Ticks += task.Clock.Ticks()
	report.LimitExceeded = out.LimitExceeded
	if out.Optimal && task.Graph.NumVertices() == t.graph.NumVertices() && task.Graph.NumEdges() == t.graph.NumEdges() {
		report.LowerBound = minWidth
	}
	return best
}
