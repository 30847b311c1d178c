// Package treewidth provides graphs and tree decompositions, their file formats, and a verifier. To compute a
// decomposition, call portfolio.Decompose. The subpackages implement its algorithms and have no stable API.
package treewidth

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/satchel/satchel/internal/sliceutil"
)

// Vertex is a zero-based vertex index. Files number vertices from 1.
type Vertex = int32

// Size limits of a graph. Duplicate edges count toward MaxEdges.
const (
	MaxVertices = 1 << 26
	MaxEdges    = 1 << 28
)

var errTooManyEdges = errors.New("the graph has more than 2^28 edges")

// Graph is an immutable simple undirected graph. The zero value is the empty graph.
type Graph struct {
	starts        []int32
	neighbors     []Vertex
	names         []string
	domainSizes   []uint64           // nil, or by vertex; 0 for an invalid DIMACS weight
	getHypergraph func() *Hypergraph // nil unless the graph is a primal graph
}

// VertexNames returns the name of each vertex in the graph's file, or nil if that file numbers its vertices.
func (g *Graph) VertexNames() []string { return g.names }

// NewGraph returns the graph with n vertices and the given edges. It ignores self-loops and duplicate edges.
func NewGraph(n int, edges [][2]Vertex) (*Graph, error) {
	if n < 0 || n > MaxVertices {
		return nil, fmt.Errorf("the graph has %d vertices; the limit is 2^26", n)
	}
	if len(edges) > MaxEdges {
		return nil, errTooManyEdges
	}
	starts := make([]int32, n+2)
	for _, e := range edges {
		if min(e[0], e[1]) < 0 || int(max(e[0], e[1])) >= n {
			return nil, fmt.Errorf("edge %v has an endpoint outside the vertex range [0, %d)", e, n)
		}
		starts[e[0]+2]++
		starts[e[1]+2]++
	}
	for v := 2; v < len(starts); v++ {
		starts[v] += starts[v-1]
	}
	endpoints := make([]Vertex, 2*len(edges))
	for _, e := range edges {
		for side, v := range e {
			endpoints[starts[v+1]] = e[1-side]
			starts[v+1]++
		}
	}
	b := Builder{Graph{starts: make([]int32, 0, n+1), neighbors: endpoints[:0]}} // compacts in place
	for v := range Vertex(n) {
		b.Add(slices.DeleteFunc(endpoints[starts[v]:starts[v+1]], func(u Vertex) bool { return u == v }))
	}
	return b.Graph(), nil
}

// Builder constructs a graph from adjacency lists, one vertex at a time. The zero value is an empty builder.
type Builder struct{ g Graph }

// Add appends a vertex with the given neighbors, and modifies that slice. The caller must list each edge at both
// endpoints, and no self-loops.
func (b *Builder) Add(neighbors []Vertex) {
	if len(b.g.starts) == 0 {
		b.g.starts = append(b.g.starts, 0)
	}
	slices.Sort(neighbors)
	b.g.neighbors = append(sliceutil.Reserve(b.g.neighbors, len(neighbors)), slices.Compact(neighbors)...)
	b.g.starts = append(b.g.starts, int32(len(b.g.neighbors)))
}

// Graph returns the graph of the adjacency lists added so far.
func (b *Builder) Graph() *Graph { return new(b.g) }

// NumVertices returns the number of vertices.
func (g *Graph) NumVertices() int { return max(0, len(g.starts)-1) }

// NumEdges returns the number of edges.
func (g *Graph) NumEdges() int { return len(g.neighbors) / 2 }

// Neighbors returns the neighbors of v in ascending order. The caller must not modify the slice.
func (g *Graph) Neighbors(v Vertex) []Vertex {
	return g.neighbors[g.starts[v]:g.starts[v+1]:g.starts[v+1]]
}

// Adjacent reports whether u and v share an edge.
func (g *Graph) Adjacent(u, v Vertex) bool {
	_, found := slices.BinarySearch(g.Neighbors(u), v)
	return found
}

// Vertices yields every vertex.
func (g *Graph) Vertices() iter.Seq[Vertex] {
	return func(yield func(Vertex) bool) {
		for v := range Vertex(g.NumVertices()) {
			if !yield(v) {
				return
			}
		}
	}
}
