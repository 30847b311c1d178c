package main

import (
	"math/rand/v2"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/treewidth"
)

func generateRandomGraph(n, m int) *treewidth.Graph {
	var edges [][2]treewidth.Vertex
	for u := range int32(n) {
		for v := range u {
			edges = append(edges, [2]treewidth.Vertex{u, v})
		}
	}
	rng := rand.New(rand.NewPCG(uint64(n), uint64(m)))
	rng.Shuffle(len(edges), func(i, j int) { edges[i], edges[j] = edges[j], edges[i] })
	g, _ := treewidth.NewGraph(n, edges[:m]) // the edges are in range
	return g
}

func generateGridGraph(rows, columns int32) *treewidth.Graph {
	var edges [][2]treewidth.Vertex
	for v := range rows * columns {
		if v%columns > 0 {
			edges = append(edges, [2]treewidth.Vertex{v, v - 1})
		}
		if v >= columns {
			edges = append(edges, [2]treewidth.Vertex{v, v - columns})
		}
	}
	g, _ := treewidth.NewGraph(int(rows*columns), edges) // the edges are in range
	return g
}

// encodeColoring encodes a proper coloring of g. To break symmetry, it fixes the colors of a greedy clique.
func encodeColoring(g *treewidth.Graph, colorCount int) *wcnf.Formula {
	f := new(wcnf.Formula)
	hasColor := func(v treewidth.Vertex, color int) cnf.Lit { return cnf.Var(int(v)*colorCount + color).Pos() }
	var clique []treewidth.Vertex
	for v := range g.Vertices() {
		var clause []cnf.Lit
		for color := range colorCount {
			clause = append(clause, hasColor(v, color))
			for _, u := range g.Neighbors(v) {
				if u < v {
					f.AddClause(hasColor(u, color).Not(), hasColor(v, color).Not())
				}
			}
		}
		f.AddClause(clause...)
		isNotAdjacent := func(u treewidth.Vertex) bool { return !g.Adjacent(u, v) }
		if len(clique) < colorCount && !slices.ContainsFunc(clique, isNotAdjacent) {
			f.AddClause(hasColor(v, len(clique)))
			clique = append(clique, v)
		}
	}
	return f
}
