// Package graphutil provides the graph operations that the treewidth algorithms share.
package graphutil

import (
	"github.com/satchel/satchel/internal/bitset"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
)

type vertex = treewidth.Vertex

// GetSize returns the number of vertices plus the number of edges. Tick budgets linear in g are multiples of it.
func GetSize(g *treewidth.Graph) work.Ticks { return work.Ticks(g.NumVertices() + g.NumEdges()) }

// BuildMatrix returns the adjacency matrix of g.
func BuildMatrix(g *treewidth.Graph) bitset.Matrix {
	m := bitset.NewMatrix(g.NumVertices(), g.NumVertices())
	for v := range g.Vertices() {
		row := m.Row(v)
		for _, u := range g.Neighbors(v) {
			row.Add(u)
		}
	}
	return m
}

// SubgraphBuilder extracts subgraphs of one graph, each in time proportional to the subgraph's size.
type SubgraphBuilder struct {
	g       *treewidth.Graph
	localID []vertex // by vertex: 1 plus its ID in the current subgraph, or 0
}

// NewSubgraphBuilder returns a builder for g. It is not safe for concurrent use.
func NewSubgraphBuilder(g *treewidth.Graph) *SubgraphBuilder {
	return &SubgraphBuilder{g, make([]vertex, g.NumVertices())}
}

// BuildTorso returns the subgraph induced by vertices, numbered in that order, with each set in cliques made a clique.
func (s *SubgraphBuilder) BuildTorso(vertices []vertex, cliques [][]vertex) *treewidth.Graph {
	n := len(vertices)
	for i, v := range vertices {
		s.localID[v] = vertex(i) + 1
	}
	cliquesOf := make([][]int32, n)
	for k, clique := range cliques {
		for _, v := range clique {
			cliquesOf[s.localID[v]-1] = append(cliquesOf[s.localID[v]-1], int32(k))
		}
	}
	var b treewidth.Builder
	var list []vertex
	listed := bitset.New(n)
	addNeighbor := func(u vertex) {
		if i := s.localID[u] - 1; i >= 0 && !listed.Has(i) {
			listed.Add(i)
			list = append(list, i)
		}
	}
	for i, v := range vertices {
		list = list[:0]
		listed.Add(vertex(i))
		if all := s.g.Neighbors(v); len(all) <= 16*n {
			for _, u := range all {
				addNeighbor(u)
			}
		} else { // for a vertex of high degree, binary searches are faster than a scan
			for _, u := range vertices {
				if s.g.Adjacent(v, u) {
					addNeighbor(u)
				}
			}
		}
		for _, k := range cliquesOf[i] {
			for _, u := range cliques[k] {
				addNeighbor(u)
			}
		}
		listed.Remove(vertex(i))
		if len(list) > len(listed) {
			list = listed.AppendTo(list[:0]) // already sorted, which speeds up b.Add
		}
		for _, u := range list {
			listed.Remove(u)
		}
		b.Add(list)
	}
	for _, v := range vertices {
		s.localID[v] = 0
	}
	return b.Graph()
}

// FindCliqueBag returns the index of the bag that contains clique, given the top bags from Elimination.Decomposition.
func FindCliqueBag(bagOf []int32, clique []vertex) int32 {
	if len(clique) == 0 {
		return 0
	}
	first := bagOf[clique[0]]
	for _, v := range clique {
		first = min(first, bagOf[v])
	}
	return first
}
