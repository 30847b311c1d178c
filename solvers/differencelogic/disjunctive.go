package differencelogic

import (
	"cmp"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/work"
)

// This file finds sets of tasks that cannot overlap, and applies the overload rule to them (Carlier, 1982): the tasks
// within a time window must fit into it. Clause learning alone needs exponential time for that argument.

// task is an interval from the value of start.
type task struct {
	start    node
	duration int64
}

// disjunctiveSet has tasks that cannot overlap.
type disjunctiveSet struct {
	tasks []task
	byEnd []task // the same tasks, by ascending latest end at the last check
}

// findDisjunctiveSets greedily covers the disjunctions by cliques. A disjunction is a binary clause of the conditions
// of two opposite constraints with positive distances. It also passes each such clause to visit.
func findDisjunctiveSets(g *graph, clauses *cnf.Clauses, visit func(clause []cnf.Lit)) (sets []disjunctiveSet) {
	arcOf := map[cnf.Lit]*arc{}
	for i := 0; i < len(g.arcs); i += 2 {
		arcOf[g.arcs[i].condition] = &g.arcs[i]
	}
	distances, neighbors := map[[2]node]int64{}, make([][]node, len(g.bounds))
	var pairs [][2]node
	for _, clause := range clauses.All() {
		if len(clause) != 2 {
			continue
		}
		a, b := arcOf[clause[0]], arcOf[clause[1]]
		if a != nil && b != nil && a.from == b.to && a.to == b.from && min(a.distance, b.distance) > 0 {
			distances[[2]node{a.from, a.to}], distances[[2]node{b.from, b.to}] = a.distance, b.distance
			neighbors[a.from], neighbors[a.to] = append(neighbors[a.from], a.to), append(neighbors[a.to], a.from)
			pairs = append(pairs, [2]node{a.from, a.to})
			visit(clause)
		}
	}
	isCovered := map[[2]node]bool{}
	for _, pair := range pairs {
		if isCovered[pair] {
			continue
		}
		clique := []node{pair[0], pair[1]}
		for _, n := range neighbors[pair[0]] {
			g.ticks += work.Ticks(5 * len(clique))
			if !slices.ContainsFunc(clique, func(member node) bool { return distances[[2]node{member, n}] == 0 }) {
				clique = append(clique, n)
			}
		}
		tasks := make([]task, len(clique))
		for i, n := range clique {
			tasks[i] = task{n, distances[[2]node{n, clique[(i+1)%len(clique)]}]}
			for _, other := range slices.Concat(clique[:i], clique[i+1:]) {
				tasks[i].duration, isCovered[[2]node{n, other}] = min(tasks[i].duration, distances[[2]node{n, other}]), true
			}
		}
		if len(tasks) > 2 {
			sets = append(sets, disjunctiveSet{tasks, slices.Clone(tasks)})
		}
	}
	return sets
}

// checkOverload sets g.reason and returns false if the tasks of some window exceed its length.
func (d *disjunctiveSet) checkOverload(g *graph) (isConsistent bool) {
	getEnd := func(t task) int64 { return g.getUpperBound(t.start) + t.duration }
	slices.SortFunc(d.byEnd, func(a, b task) int { return cmp.Compare(getEnd(a), getEnd(b)) })
	g.ticks += work.Ticks(len(d.tasks) * (4 + len(d.tasks)/3))
	for _, first := range d.tasks {
		start := g.bounds[first.start]
		minEnd := start
		for i, t := range d.byEnd {
			if g.bounds[t.start] < start {
				continue
			}
			minEnd += t.duration
			if minEnd > getEnd(t) {
				explainOverload(g, d.byEnd[:i+1], start, minEnd-1)
				return false
			}
		}
	}
	return true
}

// explainOverload sets g.reason to the conditions that put those tasks within [start, end] that cannot start earlier.
func explainOverload(g *graph, tasks []task, start, end int64) {
	g.reason = g.reason[:0]
	for _, t := range tasks {
		if g.bounds[t.start] >= start {
			g.explainBound(t.start, start)
			g.explainBound(t.start.negate(), t.duration-end)
		}
	}
}
