package differencelogic

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/solvers/work"
)

// node is an integer variable or its negation, so that an upper bound is the lower bound of the opposite node. Node 0
// is the constant 0.
type node int32

func getNode(variable int) node { return node(2 * (variable - pb.ZeroIndex)) }

func (n node) negate() node { return n ^ 1 }

// arc is the constraint from + distance ≤ to. The arcs 2i and 2i+1 are constraint i on the variables and on their
// negations.
type arc struct {
	from, to  node
	condition cnf.Lit // or NoLit
	isActive  bool
	distance  int64
}

// boundChange records that an arc has raised the lower bound of its target.
type boundChange struct {
	arc            int32
	previousChange int32 // of the same node, or -1
	previousBound  int64
}

// graph maintains the longest paths over the active arcs, as the lower bound of each node.
type graph struct {
	arcs       []arc
	outgoing   [][]int32 // by node
	bounds     []int64   // by node
	lastChange []int32   // by node: an index into changes, or -1
	changes    []boundChange
	activated  []int32 // the stack of the constraints whose arcs are active

	refuted []int32   // inactive arcs that the bounds have contradicted
	reason  []cnf.Lit // the output of the explain methods
	ticks   work.Ticks
}

// graphState identifies an earlier state of a graph.
type graphState struct{ changeCount, activatedCount int }

func newGraph(system *pb.DifferenceSystem) *graph {
	nodeCount := getNode(len(system.Variables))
	g := &graph{outgoing: make([][]int32, nodeCount), bounds: make([]int64, nodeCount)}
	g.lastChange = slices.Repeat([]int32{-1}, int(nodeCount))
	for i, v := range system.Variables {
		g.bounds[getNode(i).negate()] = -v.Max
	}
	for _, c := range system.Constraints {
		from, to := getNode(c.From), getNode(c.To)
		for _, a := range []arc{{from: from, to: to}, {from: to.negate(), to: from.negate()}} {
			a.condition, a.distance = c.Condition, c.Distance
			g.outgoing[a.from], g.arcs = append(g.outgoing[a.from], int32(len(g.arcs))), append(g.arcs, a)
		}
	}
	return g
}

func (g *graph) getUpperBound(n node) int64 { return -g.bounds[n.negate()] }

func (g *graph) saveState() graphState { return graphState{len(g.changes), len(g.activated)} }

func (g *graph) restoreState(state graphState) {
	g.ticks += work.Ticks(len(g.changes) - state.changeCount)
	for i := len(g.changes) - 1; i >= state.changeCount; i-- {
		change := &g.changes[i]
		to := g.arcs[change.arc].to
		g.bounds[to], g.lastChange[to] = change.previousBound, change.previousChange
	}
	for _, c := range g.activated[state.activatedCount:] {
		g.arcs[2*c].isActive, g.arcs[2*c+1].isActive = false, false
	}
	g.changes, g.activated, g.refuted = g.changes[:state.changeCount], g.activated[:state.activatedCount], g.refuted[:0]
}

// activateConstraint activates both arcs of a constraint and propagates them. On a conflict it sets reason.
func (g *graph) activateConstraint(c int32) (isConsistent bool) {
	g.arcs[2*c].isActive, g.arcs[2*c+1].isActive, g.activated = true, true, append(g.activated, c)
	return g.propagateArc(2*c) && g.propagateArc(2*c+1)
}

// propagateArc restores the longest paths after the activation of an arc, by Bellman-Ford with the new changes as the
// queue. All positive cycles contain that arc.
func (g *graph) propagateArc(first int32) (isConsistent bool) {
	start := len(g.changes)
	if !g.relaxArc(first) {
		return false
	}
	for i := start; i < len(g.changes); i++ {
		n := g.arcs[g.changes[i].arc].to
		if int(g.lastChange[n]) != i {
			continue
		} else if n == g.arcs[first].from {
			g.explainCycle(first)
			return false
		}
		g.ticks += work.Ticks(2 + len(g.outgoing[n])/2)
		for _, index := range g.outgoing[n] {
			if !g.arcs[index].isActive {
				g.checkArc(index)
			} else if !g.relaxArc(index) {
				return false
			}
		}
	}
	return true
}

// checkArc adds an inactive arc to refuted if the bounds contradict it.
func (g *graph) checkArc(index int32) {
	if a := &g.arcs[index]; g.bounds[a.from]+a.distance > g.getUpperBound(a.to) {
		g.refuted = append(g.refuted, index)
	}
}

func (g *graph) relaxArc(index int32) (isConsistent bool) {
	a := &g.arcs[index]
	bound := g.bounds[a.from] + a.distance
	if bound > g.getUpperBound(a.to) {
		g.reason = g.reason[:0]
		g.appendCondition(a)
		g.explainRefuted(a)
		return false
	} else if bound > g.bounds[a.to] {
		g.changes = append(g.changes, boundChange{index, g.lastChange[a.to], g.bounds[a.to]})
		g.bounds[a.to], g.lastChange[a.to] = bound, int32(len(g.changes)-1)
	}
	return true
}

func (g *graph) appendCondition(a *arc) {
	if a.condition != cnf.NoLit {
		g.reason = append(g.reason, a.condition)
	}
}

// explainRefuted appends to reason the conditions under which the bounds contradict a.
func (g *graph) explainRefuted(a *arc) {
	needed := g.explainBound(a.from, g.getUpperBound(a.to)-a.distance+1)
	g.explainBound(a.to.negate(), 1-needed-a.distance)
}

// explainBound appends to reason the conditions of a path that gives n at least the lower bound needed. It prefers
// early changes, and returns the lower bound that the path gives.
func (g *graph) explainBound(n node, needed int64) (bound int64) {
	var length int64
	for {
		index, value := g.lastChange[n], g.bounds[n]
		for index >= 0 && g.changes[index].previousBound >= needed {
			index, value = g.changes[index].previousChange, g.changes[index].previousBound
			g.ticks++
		}
		if index < 0 {
			return length + value
		}
		a := &g.arcs[g.changes[index].arc]
		g.appendCondition(a)
		n, needed, length = a.from, needed-a.distance, length+a.distance
		g.ticks += 3
	}
}

// explainCycle sets reason to the conditions of the positive cycle by which an arc has raised its own source.
func (g *graph) explainCycle(first int32) {
	g.reason = g.reason[:0]
	for index := int32(-1); index != first; {
		n := g.arcs[first].from
		if index >= 0 {
			n = g.arcs[index].from
		}
		index = g.changes[g.lastChange[n]].arc
		g.appendCondition(&g.arcs[index])
		g.ticks += 3
	}
}
