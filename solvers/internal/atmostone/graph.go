// Package atmostone detects at-most-one constraints: sets of literals that are pairwise exclusive by unit propagation.
// ReformulateObjective applies them as RC2 does (Ignatiev, Morgado and Marques-Silva, 2019).
package atmostone

import (
	"cmp"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// Graph is a conflict graph: an edge joins two mutually exclusive literals. Vertex i is lits[i] of NewGraph.
type Graph struct {
	// Failed lists the failed literals: those whose propagation ends in a conflict.
	Failed []int32

	starts        []int32
	neighbors     []int32
	adjacentCount []int32 // temporary: for each candidate, the number of adjacent clique members
	clock         *work.Clock
}

// NewGraph builds the conflict graph of lits, which must be distinct. It probes them in order for at most budget ticks.
func NewGraph(s sat.Interface, clock *work.Clock, lits []cnf.Lit, budget work.Ticks) *Graph {
	g := &Graph{starts: make([]int32, len(lits)+2), adjacentCount: make([]int32, len(lits)), clock: clock}
	if len(lits) == 0 {
		return g
	}
	indexByLit := make([]int32, slices.Max(lits)|1+1) // indexed by literal: its index in lits plus 1, or 0
	for i, l := range lits {
		indexByLit[l] = int32(i) + 1
	}
	var excluded, ends []int32 // excluded[ends[i-1]:ends[i]] lists the vertices that probe i falsifies
	deadline, maxEdges := clock.Ticks()+budget, params.AMOMaxEdges.Get(clock)
	for i := 0; i < len(lits) && clock.Ticks() < deadline && len(excluded) < maxEdges && clock.AddTicks(4); i++ {
		implied, ok := s.Probe(lits[i])
		if !ok {
			g.Failed = append(g.Failed, int32(i))
		}
		for _, l := range implied {
			if int(l) < len(indexByLit) && indexByLit[l.Not()] != 0 {
				j := indexByLit[l.Not()] - 1
				excluded = append(excluded, j)
				g.starts[i+2]++
				g.starts[j+2]++
			}
		}
		ends = append(ends, int32(len(excluded)))
	}
	g.buildAdjacency(excluded, ends)
	return g
}

// buildAdjacency builds the adjacency lists, without duplicate edges. On entry, g.starts[2:] must hold the vertex
// degrees, including duplicates.
func (g *Graph) buildAdjacency(excluded, ends []int32) {
	for i := 2; i < len(g.starts); i++ {
		g.starts[i] += g.starts[i-1]
	}
	all := make([]int32, 2*len(excluded))
	addEdge := func(i, j int32) {
		all[g.starts[i+1]] = j
		g.starts[i+1]++
	}
	var start int32
	for i, end := range ends {
		for _, j := range excluded[start:end] {
			addEdge(int32(i), j)
			addEdge(j, int32(i))
		}
		start = end
	}
	g.neighbors, start = all[:0], 0
	for i := range int32(len(g.adjacentCount)) {
		for _, j := range all[start:g.starts[i+1]] {
			if g.adjacentCount[j] != -i-1 {
				g.adjacentCount[j] = -i - 1
				g.neighbors = append(g.neighbors, j)
			}
		}
		start, g.starts[i+1] = g.starts[i+1], int32(len(g.neighbors))
	}
	g.neighbors = slices.Clone(g.neighbors) // most edges were found from both ends
	g.clock.AddTicks(work.Ticks(4 * len(excluded)))
}

// GetNeighbors returns the vertices adjacent to vertex i.
func (g *Graph) GetNeighbors(i int32) []int32 { return g.neighbors[g.starts[i]:g.starts[i+1]] }

// GrowClique greedily extends {seed} to a clique: it adds, in order, each candidate that is adjacent to all members.
// All candidates must be neighbors of seed.
func (g *Graph) GrowClique(seed int32, candidates []int32) []int32 {
	clique := []int32{seed}
	for _, i := range candidates {
		g.adjacentCount[i] = 1
	}
	for _, i := range candidates {
		if int(g.adjacentCount[i]) == len(clique) {
			clique = append(clique, i)
			for _, j := range g.GetNeighbors(i) {
				g.adjacentCount[j]++
			}
			g.clock.AddTicks(work.Ticks(len(g.GetNeighbors(i)) / 4))
		}
	}
	g.clock.AddTicks(work.Ticks(4 + 2*len(candidates)))
	return clique
}

// CoverWithCliques calls visit with cliques of at least 2 active vertices, lowest degree first, until none remains.
// visit must make isActive false for at least one member of the clique.
func (g *Graph) CoverWithCliques(isActive func(int32) bool, visit func(clique []int32)) {
	byDegree := func(a, b int32) int {
		return cmp.Or(cmp.Compare(len(g.GetNeighbors(a)), len(g.GetNeighbors(b))), cmp.Compare(a, b))
	}
	var order, candidates []int32
	for i := range int32(len(g.adjacentCount)) {
		if len(g.GetNeighbors(i)) > 0 {
			order = append(order, i)
		}
	}
	slices.SortFunc(order, byDegree)
	for _, seed := range order {
		candidates = append(candidates[:0], g.GetNeighbors(seed)...)
		candidates = slices.DeleteFunc(candidates, func(i int32) bool { return !isActive(seed) || !isActive(i) })
		slices.SortFunc(candidates, byDegree)
		for len(candidates) > 0 && isActive(seed) && !g.clock.Stopped() {
			visit(g.GrowClique(seed, candidates))
			candidates = slices.DeleteFunc(candidates, func(i int32) bool { return !isActive(i) })
		}
	}
}

// ComputeLowerBoundIncrease returns (n-1)*weight, with saturating arithmetic. This is the minimum cost of n soft
// literals of that weight if at most one of them is true.
func ComputeLowerBoundIncrease(n int, weight uint64) (increase uint64) {
	for range n - 1 {
		increase = solvers.AddCosts(increase, weight)
	}
	return increase
}

// ReformulateObjective finds at-most-one constraints over the negated literals of terms, and subtracts each
// constraint's minimum weight from its terms. It calls addSoft with the soft clause that replaces the subtracted
// weight, and returns the increase of the lower bound.
func ReformulateObjective(s sat.Interface, clock *work.Clock, terms []pb.Term, budget work.Ticks,
	addSoft func(weight uint64, clause []cnf.Lit),
) (increase uint64) {
	lits := make([]cnf.Lit, len(terms))
	for i, t := range terms {
		lits[i] = t.Lit.Not()
	}
	g := NewGraph(s, clock, lits, budget)
	for _, i := range g.Failed {
		s.AddClause(terms[i].Lit)
		increase, terms[i].Weight = solvers.AddCosts(increase, terms[i].Weight), 0
	}
	g.CoverWithCliques(func(i int32) bool { return terms[i].Weight > 0 }, func(clique []int32) {
		weight, clause := solvers.Infinity, make([]cnf.Lit, len(clique))
		for k, i := range clique {
			weight, clause[k] = min(weight, terms[i].Weight), lits[i]
		}
		for _, i := range clique {
			terms[i].Weight -= weight
		}
		increase = solvers.AddCosts(increase, ComputeLowerBoundIncrease(len(clique), weight))
		addSoft(weight, clause)
	})
	return increase
}
