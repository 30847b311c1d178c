package dissect

import (
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
)

// side is the position of a vertex relative to a vertex cut.
type side uint8

const (
	left side = iota
	inCut
	right
)

// Special values of network.predecessor.
const (
	none     vertex = -1 // the vertex is on no path
	terminal vertex = -2 // the vertex starts a path
)

// network computes minimum vertex cuts from vertex-disjoint paths, by Dinic's algorithm. Each vertex v is split into
// two states: 2v is its entry and 2v+1 its exit.
type network struct {
	g           *treewidth.Graph
	clock       *work.Clock
	roles       []side   // left for sources, right for sinks; both may be in the cut
	predecessor []vertex // by vertex: the previous vertex on its flow path
	level       []int32  // by state
	nextArc     []int32  // by state: the index of the next arc to try
	queue       []int32
}

func newNetwork(g *treewidth.Graph, clock *work.Clock) *network {
	n := g.NumVertices()
	return &network{
		g: g, clock: clock, roles: make([]side, n), predecessor: make([]vertex, n),
		level: make([]int32, 2*n), nextArc: make([]int32, 2*n),
	}
}

// getArcHead returns the head of the i-th residual arc of state, -1 if that arc is saturated, or -2 if it is absent.
func (net *network) getArcHead(state, i int32) int32 {
	v := state >> 1
	if state&1 == 0 {
		switch {
		case i > 0:
			return -2
		case net.predecessor[v] == none:
			return state + 1
		case net.predecessor[v] == terminal:
			return -1
		}
		return 2*net.predecessor[v] + 1
	}
	neighbors := net.g.Neighbors(v)
	switch {
	case int(i) < len(neighbors):
		return 2 * neighbors[i]
	case int(i) == len(neighbors) && net.predecessor[v] != none:
		return state - 1
	}
	return -2
}

func (net *network) isSink(state int32) bool { return state&1 == 1 && net.roles[state>>1] == right }

// computeLevels sets the level of each reachable state to 1 plus its distance from the sources, and reports whether a
// sink is reachable.
func (net *network) computeLevels() (reached bool) {
	clear(net.level)
	clear(net.nextArc)
	net.queue = net.queue[:0]
	visit := func(state, level int32) {
		if state >= 0 && net.level[state] == 0 {
			net.level[state], net.queue = level, append(net.queue, state)
		}
	}
	for v, role := range net.roles {
		if role == left {
			visit(2*int32(v), 1)
		}
	}
	ticks := len(net.roles)
	for i := 0; i < len(net.queue); i++ {
		state := net.queue[i]
		level := net.level[state] + 1
		switch v := state >> 1; {
		case net.isSink(state):
			reached = true
		case state&1 == 0:
			visit(net.getArcHead(state, 0), level)
		default:
			for _, u := range net.g.Neighbors(v) {
				visit(2*u, level)
			}
			visit(net.getArcHead(state, int32(len(net.g.Neighbors(v)))), level)
			ticks += 4 + len(net.g.Neighbors(v))
		}
	}
	return net.clock.AddTicks(work.Ticks(ticks)) && reached
}

// augmentFlow searches the level graph for a path from source to a sink, and adds it to the flow.
func (net *network) augmentFlow(source int32) {
	path := append(net.queue[:0], source)
	for len(path) > 0 && !net.isSink(path[len(path)-1]) {
		state := path[len(path)-1]
		to := net.getArcHead(state, net.nextArc[state])
		net.nextArc[state]++
		if to == -2 {
			path = path[:len(path)-1]
		} else if to >= 0 && net.level[to] == net.level[state]+1 && net.nextArc[to] == 0 {
			path = append(path, to)
		}
	}
	for i, state := range path {
		switch v := state >> 1; {
		case state&1 == 1:
		case i == 0:
			net.predecessor[v] = terminal
		case path[i-1]>>1 == v: // the path cancels the flow through v
			net.predecessor[v] = none
		default:
			net.predecessor[v] = path[i-1] >> 1
		}
	}
}

// findMinCut returns the side of each vertex for the minimum vertex cut that is closest to the sources.
func (net *network) findMinCut() []side {
	for v := range net.predecessor {
		net.predecessor[v] = none
	}
	for net.computeLevels() {
		for v, role := range net.roles {
			if role == left && net.predecessor[v] != terminal {
				net.augmentFlow(2 * int32(v))
			}
		}
		net.clock.AddTicks(work.Ticks(len(net.roles) + net.g.NumEdges()/2))
	}
	sides := make([]side, len(net.roles))
	for v := range sides {
		if net.level[2*v] == 0 {
			sides[v] = right
		} else if net.level[2*v+1] == 0 {
			sides[v] = inCut
		}
	}
	return sides
}
