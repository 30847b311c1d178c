package treewidth

import "slices"

// Elimination is the elimination tree of a graph under a vertex order. Eliminating a vertex makes its remaining
// neighbors a clique; the added edges are the fill. Computing the tree takes almost linear time in the size of the
// graph, independent of the fill.
type Elimination struct {
	graph *Graph
	// Order is a postorder of the elimination tree. It has the same fill as the order passed to Eliminate.
	Order []Vertex
	// Parent[v] is the first vertex eliminated after v among its neighbors in the filled graph, or -1.
	Parent []Vertex
	// Degree[v] is the degree of v at the time of its elimination.
	Degree []int32
	// Width is the maximum of Degree, or -1 for the empty graph.
	Width int
}

// Eliminate computes the elimination tree of g under order, which must be a permutation of the vertices.
func Eliminate(g *Graph, order []Vertex) *Elimination {
	e := &Elimination{graph: g, Width: -1}
	e.findParents(order)
	e.sortPostorder(order)
	e.Degree = sumNeighborWeights(e, func(Vertex) int32 { return 1 })
	for _, degree := range e.Degree {
		e.Width = max(e.Width, int(degree))
	}
	return e
}

// findRoot is the find operation of union-find, with path halving.
func findRoot(links []Vertex, v Vertex) Vertex {
	for links[v] != v {
		links[v] = links[links[v]]
		v = links[v]
	}
	return v
}

// findParents computes e.Parent by Liu's algorithm (1990).
func (e *Elimination) findParents(order []Vertex) {
	e.Parent = slices.Repeat([]Vertex{-1}, len(order))
	links := slices.Clone(e.Parent) // union-find parents; -1 until the vertex is eliminated
	for _, v := range order {
		links[v] = v
		for _, u := range e.graph.Neighbors(v) {
			if links[u] >= 0 {
				if root := findRoot(links, u); root != v {
					links[root], e.Parent[root] = v, v
				}
			}
		}
	}
}

func (e *Elimination) sortPostorder(order []Vertex) {
	n := int32(len(order))
	size, end := make([]int32, n), make([]int32, n)
	for _, v := range order {
		size[v]++
		if e.Parent[v] >= 0 {
			size[e.Parent[v]] += size[v]
		}
	}
	e.Order = make([]Vertex, n)
	for _, v := range slices.Backward(order) {
		nextEnd := &n
		if p := e.Parent[v]; p >= 0 {
			nextEnd = &end[p]
		}
		end[v] = *nextEnd - 1
		e.Order[end[v]] = v
		*nextEnd -= size[v]
	}
}

// SumNeighborWeights returns, for each vertex, the total weight of its neighbors at the time of its elimination.
func (e *Elimination) SumNeighborWeights(weights []float64) []float64 {
	return sumNeighborWeights(e, func(v Vertex) float64 { return weights[v] })
}

// sumNeighborWeights is the column count algorithm of Gilbert, Ng and Peyton (1994). Each vertex u adds its weight at
// each earlier neighbor, and subtracts it at the lowest common ancestor of consecutive earlier neighbors and at u
// itself. The result for v is the sum over the subtree of v.
func sumNeighborWeights[T int32 | float64](e *Elimination, getWeight func(Vertex) T) []T {
	sums := make([]T, len(e.Order))
	links := slices.Repeat([]Vertex{-1}, len(e.Order))
	previous := slices.Clone(links) // by vertex: its most recently eliminated neighbor
	for v := range links {
		links[v] = Vertex(v)
	}
	eliminated := make([]bool, len(e.Order))
	for _, v := range e.Order {
		eliminated[v] = true
		for _, u := range e.graph.Neighbors(v) {
			if eliminated[u] {
				continue
			}
			ancestor := u
			if previous[u] >= 0 {
				ancestor = findRoot(links, previous[u])
			}
			weight := getWeight(u)
			sums[v] += weight
			sums[ancestor] -= weight
			previous[u] = v
		}
		if p := e.Parent[v]; p >= 0 {
			sums[p] += sums[v]
			links[v] = p
		}
	}
	return sums
}

// AssignBags returns the index of the top bag of each vertex, and the number of bags. A child's bag is merged into its
// parent's if the union has at most maxSize vertices, or if the child's bag contains the parent's. Every bag has a
// lower index than its parent.
func (e *Elimination) AssignBags(maxSize int) (bagOf []int32, count int) {
	n := len(e.Order)
	groupSize := slices.Repeat([]int32{1}, n) // by vertex: the number of vertices merged into it, itself included
	isMerged, hasMergedChild := make([]bool, n), make([]bool, n)
	for _, v := range e.Order {
		p := e.Parent[v]
		if p < 0 {
			continue
		}
		containsParent := e.Degree[v] == e.Degree[p]+1 && groupSize[p] == 1 && !hasMergedChild[p]
		if containsParent || int(groupSize[v]+groupSize[p]+e.Degree[p]) <= maxSize {
			isMerged[v], hasMergedChild[p] = true, true
			groupSize[p] += groupSize[v]
		}
	}
	bagOf = make([]int32, n)
	for _, v := range e.Order {
		if !isMerged[v] {
			bagOf[v] = int32(count)
			count++
		}
	}
	for _, v := range slices.Backward(e.Order) {
		if isMerged[v] {
			bagOf[v] = bagOf[e.Parent[v]]
		}
	}
	return bagOf, count
}

// Decomposition returns the tree decomposition with the bags of AssignBags(maxSize), and the top bag of each vertex.
// With maxSize 0 the bags are the maximal cliques of the filled graph.
func (e *Elimination) Decomposition(maxSize int) (d *Decomposition, bagOf []int32) {
	bagOf, count := e.AssignBags(maxSize)
	d = &Decomposition{NumVertices: len(e.Order), Bags: make([][]Vertex, count)}
	d.Edges = slices.Grow(d.Edges, max(0, count-1))
	topVertices, sizes, total := make([]Vertex, count), make([]int32, count), 0
	for _, v := range e.Order {
		topVertices[bagOf[v]] = v
		sizes[bagOf[v]]++
	}
	for b, v := range topVertices {
		sizes[b] += e.Degree[v]
		total += int(sizes[b])
	}
	backing, parent := make([]Vertex, total), make([]int32, count)
	for b, v := range topVertices {
		d.Bags[b], backing = backing[:0:sizes[b]], backing[sizes[b]:]
		parent[b] = int32(b + 1) // links the roots of the components in a path
		if e.Parent[v] >= 0 {
			parent[b] = bagOf[e.Parent[v]]
		}
		if b < count-1 {
			d.Edges = append(d.Edges, [2]int32{int32(b), parent[b]})
		}
	}
	// Add each vertex to all bags on the paths from its earlier neighbors' top bags to its own. Iterating in ascending
	// vertex order keeps every bag sorted.
	for v := range e.graph.Vertices() {
		top := bagOf[v]
		d.Bags[top] = append(d.Bags[top], v)
		for _, u := range e.graph.Neighbors(v) {
			for b := bagOf[u]; b < top; b = parent[b] {
				if bag := d.Bags[b]; len(bag) > 0 && bag[len(bag)-1] == v {
					break
				}
				d.Bags[b] = append(d.Bags[b], v)
			}
		}
	}
	return d, bagOf
}

// maxCliqueEntries is the maximum total bag size for which Compact returns one bag per maximal clique.
const maxCliqueEntries = 2_000_000

// Compact returns the clique tree of the filled graph. If its total bag size exceeds two million, adjacent bags are
// merged as long as the width does not increase.
func (e *Elimination) Compact() *Decomposition {
	maxSize := 0
	if e.CountEntries(0) > maxCliqueEntries {
		maxSize = e.Width + 1
	}
	d, _ := e.Decomposition(maxSize)
	return d
}

// CountEntries returns the total size of the bags of e.Decomposition(maxSize).
func (e *Elimination) CountEntries(maxSize int) int {
	bagOf, bagCount := e.AssignBags(maxSize)
	separatorSizes := make([]int32, bagCount)
	for _, v := range e.Order { // the last vertex of a bag determines its separator
		separatorSizes[bagOf[v]] = e.Degree[v]
	}
	total := len(e.Order)
	for _, size := range separatorSizes {
		total += int(size)
	}
	return total
}
