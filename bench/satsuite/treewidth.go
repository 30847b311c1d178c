package main

import (
	"cmp"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/bitset"
	"github.com/satchel/satchel/internal/graphutil"
	"github.com/satchel/satchel/treewidth"
)

type vertex = treewidth.Vertex

// orderEncoding is Samer and Veith's encoding of treewidth (SAT 2009) with all its clauses. It is independent of
// package satenc, which adds clauses lazily, so that the suite's files never change.
type orderEncoding struct {
	*wcnf.Formula
	graph    *treewidth.Graph
	adjacent bitset.Matrix
	n        int32
	clique   bitset.Set // eliminated last
}

// encodeTreewidthBound encodes that g has an elimination order of the given width, which its cliques must allow.
func encodeTreewidthBound(g *treewidth.Graph, width int) *wcnf.Formula {
	n := g.NumVertices()
	f := &wcnf.Formula{NumVars: 2 * n * n}
	e := &orderEncoding{Formula: f, graph: g, adjacent: graphutil.BuildMatrix(g), n: int32(n)}
	e.findClique()
	e.breakSymmetries()
	var degrees []pb.Cardinality
	encoder := pb.NewEncoder(e.Formula, pb.Sorter)
	for u := range g.Vertices() {
		if !e.clique.Has(u) {
			degrees = append(degrees, encoder.EncodeCardinality(e.encodeVertex(u)))
		}
	}
	for _, degree := range degrees {
		e.AddClause(degree.AtLeast(width + 1).Not())
	}
	return e.Formula
}

// getOrderLit returns the literal that is true if u is eliminated before v.
func (e *orderEncoding) getOrderLit(u, v vertex) cnf.Lit {
	return cnf.Var(min(u, v)*e.n + max(u, v)).Lit(u < v)
}

// getArcLit returns the literal that is true if v is a neighbor of u when u is eliminated.
func (e *orderEncoding) getArcLit(u, v vertex) cnf.Lit {
	if e.adjacent.Row(u).Has(v) {
		return e.getOrderLit(u, v)
	}
	return cnf.Var((e.n+u)*e.n + v).Pos()
}

// findClique greedily grows a clique from each vertex and stores the largest in e.clique.
func (e *orderEncoding) findClique() {
	e.clique = bitset.New(int(e.n))
	for seed := range e.graph.Vertices() {
		clique, candidates := bitset.New(int(e.n)), slices.Clone(e.adjacent.Row(seed))
		for clique.Add(seed); candidates.First() >= 0; {
			next := slices.MaxFunc(candidates.AppendTo(nil), func(a, b vertex) int {
				return cmp.Compare(candidates.CountCommon(e.adjacent.Row(a)), candidates.CountCommon(e.adjacent.Row(b)))
			})
			clique.Add(next)
			candidates.And(e.adjacent.Row(next))
		}
		if clique.Len() > e.clique.Len() {
			e.clique = clique
		}
	}
}

// breakSymmetries orders e.clique last, and orders twins (vertices with equal neighborhoods) by index.
func (e *orderEncoding) breakSymmetries() {
	for v := range e.graph.Vertices() {
		for u := range v {
			switch inU, inV := e.clique.Has(u), e.clique.Has(v); {
			case inU && !inV:
				e.AddClause(e.getOrderLit(v, u))
				e.AddClause(e.getArcLit(u, v).Not())
			case inV:
				e.AddClause(e.getOrderLit(u, v))
				e.AddClause(e.getArcLit(v, u).Not())
			case e.areTwins(u, v):
				e.AddClause(e.getOrderLit(u, v))
			}
		}
	}
}

func (e *orderEncoding) areTwins(u, v vertex) bool {
	degree := len(e.graph.Neighbors(u))
	common := e.adjacent.Row(u).CountCommon(e.adjacent.Row(v))
	if e.adjacent.Row(u).Has(v) {
		common++
	}
	return degree == len(e.graph.Neighbors(v)) && degree == common
}

// encodeVertex adds the clauses for the elimination of u, and returns the literals of its outgoing arcs.
func (e *orderEncoding) encodeVertex(u vertex) (arcs []cnf.Lit) {
	for v := range e.graph.Vertices() {
		if v == u {
			continue
		}
		arcs = append(arcs, e.getArcLit(u, v))
		e.AddClause(e.getArcLit(u, v).Not(), e.getOrderLit(u, v))
		for w := range e.graph.Vertices() {
			// A tournament without directed triangles is a total order.
			if u < v && u < w && v != w && !e.clique.Has(v) && !e.clique.Has(w) {
				e.AddClause(e.getOrderLit(u, v).Not(), e.getOrderLit(v, w).Not(), e.getOrderLit(w, u).Not())
			}
			if v < w && w != u && !e.adjacent.Row(v).Has(w) {
				e.AddClause(e.getArcLit(u, v).Not(), e.getArcLit(u, w).Not(), e.getArcLit(v, w), e.getArcLit(w, v))
			}
		}
	}
	return arcs
}
