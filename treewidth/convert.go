package treewidth

import (
	"fmt"
	"slices"
	"sync"

	"gonum.org/v1/gonum/graph"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/opb"
	"github.com/satchel/satchel/encode/wcnf"
)

// Primal returns the primal graph of f: two variables are adjacent if they share a clause or at-most constraint. The
// graph keeps f for Graph.Hypergraph.
func Primal(f *wcnf.Formula) (*Graph, error) {
	if err := f.Validate(); err != nil {
		return nil, err
	}
	if f.NumVars > MaxVertices {
		return nil, fmt.Errorf("the formula has %d variables; a graph can have at most 2^26 vertices", f.NumVars)
	}
	hard := f.Hard.Share()
	for _, c := range f.AtMosts {
		hard.Add(c.Lits...)
	}
	clauses := [2]*cnf.Clauses{&hard, &f.Soft}
	occurs := [2]cnf.Occurrences{hard.Occurrences(f.NumVars), f.Soft.Occurrences(f.NumVars)}
	listedFor := slices.Repeat([]Vertex{-1}, f.NumVars)
	var b Builder
	var neighbors []Vertex
	for v := range Vertex(f.NumVars) {
		neighbors, listedFor[v] = neighbors[:0], v
		for i := range 4 {
			for _, c := range occurs[i/2].Of(cnf.Var(v).Lit(i%2 == 0)) {
				for _, l := range clauses[i/2].At(int(c)) {
					if u := Vertex(l.Var()); listedFor[u] != v {
						listedFor[u], neighbors = v, append(neighbors, u)
					}
				}
			}
		}
		// A long clause induces a clique that exceeds MaxEdges. Reject it before storing its edges.
		if len(b.g.neighbors)+len(neighbors) > 2*MaxEdges || hasOversizedClause(clauses, occurs, cnf.Var(v), neighbors) {
			return nil, errTooManyEdges
		}
		b.Add(neighbors)
	}
	g := b.Graph()
	g.getHypergraph = sync.OnceValue(func() *Hypergraph { return listScopes(f) })
	return g, nil
}

// listOPBScopes returns the hypergraph of file's constraints and of the products in its objective. If all variables
// are named xK, the vertices keep those numbers.
func listOPBScopes(file *opb.File) *Hypergraph {
	h := listScopes(&wcnf.Formula{NumVars: len(file.Names), Hard: file.ListScopes()})
	h.VertexNames = file.Names
	if indices, maxIndex, ok := file.ListIndices(); ok && isDenseNumber(maxIndex, len(file.Names)) {
		for _, edge := range h.Edges {
			for i, v := range edge {
				edge[i] = Vertex(indices[v] - 1)
			}
		}
		h.NumVertices, h.VertexNames = maxIndex, nil
	}
	return h
}

// hasOversizedClause reports whether v occurs in a clause whose clique has more than MaxEdges edges.
func hasOversizedClause(clauses [2]*cnf.Clauses, occurs [2]cnf.Occurrences, v cnf.Var, neighbors []Vertex) bool {
	const maxLength = 23170 // the largest n with n*(n-1)/2 <= MaxEdges
	for i := 0; i < 4 && len(neighbors) >= maxLength; i++ {
		for _, c := range occurs[i/2].Of(v.Lit(i%2 == 0)) {
			if clause := clauses[i/2].At(int(c)); len(clause) > maxLength {
				clause, _ = cnf.Normalize(slices.Clone(clause))
				if len(clause) > maxLength {
					return true
				}
			}
		}
	}
	return false
}

// FromGonum converts g to an undirected Graph. It also returns the node ID of each vertex, in ascending order.
func FromGonum(g graph.Graph) (*Graph, []int64, error) {
	var ids []int64
	for nodes := g.Nodes(); nodes.Next(); {
		ids = append(ids, nodes.Node().ID())
	}
	slices.Sort(ids)
	var edges [][2]Vertex
	for u, id := range ids {
		for nodes := g.From(id); nodes.Next(); {
			v, found := slices.BinarySearch(ids, nodes.Node().ID())
			if !found {
				return nil, nil, fmt.Errorf("node %d has an edge to %d, which is not a node", id, nodes.Node().ID())
			}
			edges = append(edges, [2]Vertex{Vertex(u), Vertex(v)})
		}
	}
	converted, err := NewGraph(len(ids), edges)
	return converted, ids, err
}
