package treewidth

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
)

// Hypergraph is a set of hyperedges: the scopes of a network's factors, the indices of tensors, or the variables of
// constraints. Decompose its Primal or Incidence graph.
type Hypergraph struct {
	NumVertices int
	Edges       [][]Vertex
	// Output lists the indices of a tensor network that are not summed. Primal makes them a clique.
	Output []Vertex
	// DomainSizes is nil, or has the positive number of values of each vertex.
	DomainSizes []uint64
	// VertexNames and EdgeNames are nil, or have a name for each vertex and hyperedge.
	VertexNames, EdgeNames []string
}

func (h *Hypergraph) validate() error {
	if h.NumVertices < 0 || h.NumVertices > MaxVertices {
		return fmt.Errorf("the hypergraph has %d vertices; the limit is 2^26", h.NumVertices)
	}
	if h.VertexNames != nil && len(h.VertexNames) != h.NumVertices ||
		h.EdgeNames != nil && len(h.EdgeNames) != len(h.Edges) {
		return fmt.Errorf("got %d vertex names and %d edge names, expected none or %d and %d",
			len(h.VertexNames), len(h.EdgeNames), h.NumVertices, len(h.Edges))
	}
	for _, edge := range append(slices.Clip(h.Edges), h.Output) {
		if len(edge) > 0 && (slices.Min(edge) < 0 || int(slices.Max(edge)) >= h.NumVertices) {
			return fmt.Errorf("hyperedge %v has a vertex outside the range [0, %d)", edge, h.NumVertices)
		}
	}
	return validateDomainSizes(h.DomainSizes, h.NumVertices)
}

// Primal returns the graph in which two vertices are adjacent if they share a hyperedge. The graph keeps h, which must
// not be modified afterwards.
func (h *Hypergraph) Primal() (*Graph, error) {
	if err := h.validate(); err != nil {
		return nil, err
	}
	scopes := &wcnf.Formula{NumVars: h.NumVertices}
	var lits []cnf.Lit
	for _, edge := range append(slices.Clip(h.Edges), h.Output) {
		lits = lits[:0]
		for _, v := range edge {
			lits = append(lits, cnf.Var(v).Pos())
		}
		scopes.Hard.Add(lits...)
	}
	g, err := Primal(scopes)
	if err != nil {
		return nil, err
	}
	g.names, g.domainSizes, g.getHypergraph = h.VertexNames, h.DomainSizes, func() *Hypergraph { return h }
	return g, nil
}

// Incidence returns the bipartite graph that joins vertex h.NumVertices+i to the vertices of h.Edges[i].
func (h *Hypergraph) Incidence() (*Graph, error) {
	if err := h.validate(); err != nil {
		return nil, err
	}
	var edges [][2]Vertex
	for i, edge := range h.Edges {
		for _, v := range edge {
			edges = append(edges, [2]Vertex{v, Vertex(h.NumVertices + i)})
		}
	}
	g, err := NewGraph(h.NumVertices+len(h.Edges), edges)
	if err != nil {
		return nil, err
	}
	if h.DomainSizes != nil {
		g.domainSizes = slices.Concat(h.DomainSizes, slices.Repeat([]uint64{defaultDomainSize}, len(h.Edges)))
	}
	if h.VertexNames != nil {
		g.names = slices.Clone(h.VertexNames)
		for i := range h.Edges {
			g.names = append(g.names, "edge "+strconv.Itoa(i+1))
		}
	}
	return g, nil
}

// Hypergraph returns the hypergraph or the formula's constraints whose primal graph is g. The hyperedges of any other
// graph are its edges, in lexicographic order. The caller must not modify the result.
func (g *Graph) Hypergraph() *Hypergraph {
	h := Hypergraph{NumVertices: g.NumVertices()}
	if g.getHypergraph != nil {
		h = *g.getHypergraph()
	} else {
		for v := range g.Vertices() {
			for _, u := range g.Neighbors(v) {
				if v < u {
					h.Edges = append(h.Edges, []Vertex{v, u})
				}
			}
		}
	}
	h.DomainSizes, h.VertexNames = g.domainSizes, g.names
	return &h
}

// listScopes returns the hypergraph of f's hard clauses, then its at-most constraints, then its soft clauses.
func listScopes(f *wcnf.Formula) *Hypergraph {
	h := &Hypergraph{NumVertices: f.NumVars}
	addScope := func(lits []cnf.Lit) {
		edge := make([]Vertex, len(lits))
		for i, l := range lits {
			edge[i] = Vertex(l.Var())
		}
		h.Edges = append(h.Edges, edge)
	}
	for _, clause := range f.Hard.All() {
		addScope(clause)
	}
	for _, c := range f.AtMosts {
		addScope(c.Lits)
	}
	for _, clause := range f.Soft.All() {
		addScope(clause)
	}
	return h
}

// ListIncidentEdges returns, for each vertex, the ascending indices of the hyperedges that contain it.
func (h *Hypergraph) ListIncidentEdges() [][]int32 {
	incident := make([][]int32, h.NumVertices)
	for i, edge := range h.Edges {
		for _, v := range edge {
			if n := len(incident[v]); n == 0 || incident[v][n-1] != int32(i) {
				incident[v] = append(incident[v], int32(i))
			}
		}
	}
	return incident
}
