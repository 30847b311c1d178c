package treewidth

import (
	"errors"
	"fmt"
	"slices"
)

// Decomposition is a tree decomposition. It is valid for a graph if every vertex and every edge is contained in a bag,
// and the bags that contain any one vertex form a connected subtree.
type Decomposition struct {
	NumVertices int
	Bags        [][]Vertex
	Edges       [][2]int32 // tree edges, as pairs of indices into Bags
	// VertexNames is optional. The Write methods include it in their output. See Graph.VertexNames.
	VertexNames []string
	// Covers is nil, or has for each bag the indices of hyperedges of Graph.Hypergraph that together contain the bag.
	// NumHyperedges is then the number of all hyperedges, and EdgeNames is nil or has their names.
	Covers        [][]int32
	NumHyperedges int
	EdgeNames     []string
	// Nodes is nil, or has the role of each bag of a nice decomposition.
	Nodes []Node
}

// Width returns the size of the largest bag minus one.
func (d *Decomposition) Width() int {
	width := -1
	for _, bag := range d.Bags {
		width = max(width, len(bag)-1)
	}
	return width
}

// orientTree returns the bags reachable from root in breadth-first order, and the parent of each bag or -1.
func (d *Decomposition) orientTree(root int) (order, parent []int32, err error) {
	tree, err := NewGraph(len(d.Bags), d.Edges)
	if err != nil || len(d.Bags) == 0 {
		return nil, nil, err
	}
	parent = slices.Repeat([]int32{-1}, len(d.Bags))
	order = append(make([]int32, 0, len(d.Bags)), int32(root))
	for i := 0; i < len(order); i++ {
		for _, b := range tree.Neighbors(order[i]) {
			if parent[b] < 0 && int(b) != root {
				parent[b], order = order[i], append(order, b)
			}
		}
	}
	return order, parent, nil
}

// Verify returns an error that names the first violated condition if d is not a tree decomposition of g, or if it has
// covers and one misses a vertex. Messages number vertices and bags from 1, as .td files do.
func (d *Decomposition) Verify(g *Graph) error {
	if d.NumVertices != g.NumVertices() {
		return fmt.Errorf("the decomposition has %d vertices, but the graph has %d", d.NumVertices, g.NumVertices())
	}
	order, parent, err := d.orientTree(0)
	switch {
	case err != nil:
		return errors.New("not a tree: an edge joins a bag that does not exist")
	case len(order) < len(d.Bags):
		return fmt.Errorf("not a tree: bag %d is not connected to bag 1", slices.Index(parent[1:], -1)+2)
	case len(d.Edges) != max(0, len(d.Bags)-1):
		return fmt.Errorf("not a tree: %d bags with %d edges have a cycle", len(d.Bags), len(d.Edges))
	}
	// The top bag of a vertex is its bag closest to the root. Its bags are connected if it occurs in the parent of each
	// of its other bags. An edge is covered if the top bag visited later contains both endpoints.
	type vertexMarks struct{ top, inBag, inParent int32 } // bag indices, in one struct for cache locality
	marks := slices.Repeat([]vertexMarks{{-1, -1, -1}}, d.NumVertices)
	markedParent := int32(-1)
	for _, b := range order {
		if p := parent[b]; p != markedParent { // siblings are consecutive in order
			markedParent = p
			for _, v := range d.Bags[p] {
				marks[v].inParent = p
			}
		}
		for _, v := range d.Bags[b] {
			switch {
			case v < 0 || int(v) >= d.NumVertices:
				return fmt.Errorf("bag %d has vertex %d, which is not in the graph", b+1, int(v)+1)
			case marks[v].inBag == b:
				return fmt.Errorf("bag %d has vertex %d twice", b+1, v+1)
			case marks[v].top >= 0 && marks[v].inParent != parent[b]:
				return fmt.Errorf("the bags of vertex %d are not connected: it is in %d and %d, but not in %d between them",
					v+1, marks[v].top+1, b+1, parent[b]+1)
			}
			marks[v].inBag = b
		}
		for _, v := range d.Bags[b] {
			if marks[v].top >= 0 {
				continue
			}
			marks[v].top = b
			for _, u := range g.Neighbors(v) {
				if marks[u].top >= 0 && marks[u].inBag != b {
					return fmt.Errorf("edge %d-%d is in no bag", min(u, v)+1, max(u, v)+1)
				}
			}
		}
	}
	if v := slices.IndexFunc(marks, func(s vertexMarks) bool { return s.top < 0 }); v >= 0 {
		return fmt.Errorf("vertex %d is in no bag", v+1)
	}
	if d.Covers != nil {
		return d.verifyCovers(g.Hypergraph())
	}
	return nil
}

// Order returns an elimination order of width at most d.Width(). d must be valid.
func (d *Decomposition) Order() []Vertex { return d.OrderFrom(0, nil) }

// OrderFrom is like Order, with d rooted at bag root. The order ends with last, which must be a subset of that bag.
func (d *Decomposition) OrderFrom(root int, last []Vertex) []Vertex {
	bags, _, _ := d.orientTree(root)
	order, listed := make([]Vertex, 0, d.NumVertices), make([]bool, d.NumVertices)
	appendUnlisted := func(vertices []Vertex) {
		for _, v := range vertices {
			if !listed[v] {
				listed[v], order = true, append(order, v)
			}
		}
	}
	appendUnlisted(last)
	for _, b := range bags {
		appendUnlisted(d.Bags[b])
	}
	slices.Reverse(order)
	return order
}
