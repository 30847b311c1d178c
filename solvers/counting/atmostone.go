package counting

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/work"
)

// maxCliquesPerLiteral limits the greedy clique cover. The counting arguments need about two for each literal.
const maxCliquesPerLiteral = 4

// listImplications returns for each literal the literals that it implies by one binary clause.
func listImplications(clauses *cnf.Clauses, numVars int, clock *work.Clock) [][]cnf.Lit {
	implied := make([][]cnf.Lit, 2*numVars)
	for _, c := range clauses.All() {
		if len(c) == 2 && clock.AddTicks(8) {
			implied[c[0].Not()], implied[c[1].Not()] = append(implied[c[0].Not()], c[1]), append(implied[c[1].Not()], c[0])
		}
	}
	return implied
}

// conflictGraph has an edge between two literals of primary (non-auxiliary) variables if binary clauses make them
// mutually exclusive, directly or by a chain of implications through auxiliary variables. Its cliques thus include the
// at-most-one constraints of the sequential, ladder, bitwise and product encodings.
type conflictGraph struct {
	neighbors     [][]cnf.Lit // by literal, ascending
	cliques       []atMost
	cliqueIndices [][]int32 // by literal
	clock         *work.Clock
}

// recoverAtMostOnes returns the clauses that are cliques of the conflict graph, and a clique cover of the other edges.
func recoverAtMostOnes(clauses *cnf.Clauses, implications [][]cnf.Lit, isPrimary []bool, clock *work.Clock) []atMost {
	g := conflictGraph{
		neighbors: make([][]cnf.Lit, len(implications)), cliqueIndices: make([][]int32, len(implications)), clock: clock,
	}
	g.addEdges(implications, isPrimary)
	for _, clause := range clauses.All() {
		size := 1
		for size < len(clause) && g.isAdjacentToAll(clause[size], clause[:size]) {
			size++
		}
		if size == len(clause) && size > 1 {
			g.addClique(clause)
		}
		if clock.Stopped() {
			return nil
		}
	}
	coveredBy := slices.Repeat([]cnf.Lit{cnf.NoLit}, len(implications))
	for l := range cnf.Lit(len(implications)) {
		g.coverEdges(l, coveredBy)
	}
	return g.cliques
}

func (g *conflictGraph) addEdges(implications [][]cnf.Lit, isPrimary []bool) {
	reachedFrom := slices.Repeat([]cnf.Lit{cnf.NoLit}, len(implications))
	var stack []cnf.Lit
	for source := range cnf.Lit(len(implications)) {
		if !isPrimary[source.Var()] {
			continue
		}
		for stack = append(stack[:0], source); len(stack) > 0 && g.clock.AddTicks(2); {
			implied := implications[stack[len(stack)-1]]
			stack = stack[:len(stack)-1]
			for _, l := range implied {
				switch {
				case reachedFrom[l] == source || l.Var() == source.Var():
				case isPrimary[l.Var()]: // by contraposition, the search from l.Not() adds the opposite direction
					g.neighbors[l.Not()] = append(g.neighbors[l.Not()], source)
				default:
					stack = append(stack, l)
				}
				reachedFrom[l] = source
			}
			g.clock.AddTicks(work.Ticks(3 * len(implied)))
		}
	}
}

// isAdjacentToAll reports whether l is adjacent to all members, which implies that none has the variable of l.
func (g *conflictGraph) isAdjacentToAll(l cnf.Lit, members []cnf.Lit) bool {
	return !slices.ContainsFunc(members, func(member cnf.Lit) bool {
		_, isAdjacent := slices.BinarySearch(g.neighbors[l], member)
		return !g.clock.AddTicks(3) || !isAdjacent
	})
}

func (g *conflictGraph) addClique(lits []cnf.Lit) {
	for _, l := range lits {
		g.cliqueIndices[l] = append(g.cliqueIndices[l], int32(len(g.cliques)))
	}
	g.cliques = append(g.cliques, atMost{lits, 1})
}

// coverEdges adds maximal cliques of seed's edges that are in no clique yet. It sets coveredBy[l] to seed for each l
// that shares a clique with seed.
func (g *conflictGraph) coverEdges(seed cnf.Lit, coveredBy []cnf.Lit) {
	for markedCount := 0; len(g.neighbors[seed]) > 0 && len(g.cliqueIndices[seed]) < maxCliquesPerLiteral; {
		for _, i := range g.cliqueIndices[seed][markedCount:] {
			for _, l := range g.cliques[i].lits {
				coveredBy[l] = seed
			}
			g.clock.AddTicks(work.Ticks(1 + len(g.cliques[i].lits)/2))
		}
		markedCount = len(g.cliqueIndices[seed])
		var members []cnf.Lit
		for _, l := range g.neighbors[seed] {
			if coveredBy[l] != seed && g.isAdjacentToAll(l, members) {
				members = append(members, l)
			}
		}
		if !g.clock.AddTicks(work.Ticks(8+len(g.neighbors[seed])/2)) || len(members) == 0 {
			return
		}
		members = append(members, seed)
		slices.Sort(members)
		g.addClique(members)
	}
}
