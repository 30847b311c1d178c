package slim

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/satchel/satchel/internal/graphutil"
	"github.com/satchel/satchel/internal/sliceutil"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
	"github.com/satchel/satchel/treewidth/cost"
)

type vertex = treewidth.Vertex

type bag struct {
	vertices  []vertex
	neighbors []*bag
	size      float64 // under Tree.function
	sizeIndex int     // index in its bucket of Tree.bySize; -1 after removal
	index     int32   // scratch: 1 plus its index in the bag list being processed, or 0
}

// Tree is a mutable tree decomposition. Replacing a subtree takes time proportional to the subtree's size.
type Tree struct {
	graph     *treewidth.Graph
	subgraphs *graphutil.SubgraphBuilder
	function  cost.Function
	bySize    [][]*bag // by bag.getBucket
	localID   []vertex // scratch, by vertex: 1 plus its ID in the current local instance, or 0
}

// NewTree returns the clique tree of e, with the cost function f. g must have at least one vertex.
func NewTree(g *treewidth.Graph, f cost.Function, e *treewidth.Elimination, clock *work.Clock) *Tree {
	t := &Tree{
		graph: g, subgraphs: graphutil.NewSubgraphBuilder(g), function: f.Restrict(nil),
		localID: make([]vertex, g.NumVertices()),
	}
	d, _ := e.Decomposition(0)
	t.insertBags(d, clock)
	return t
}

func (b *bag) getBucket() int { return int(b.size) + 1 }

// listSignificantBags returns the bags that determine the cost up to a negligible error.
func (t *Tree) listSignificantBags() []*bag {
	const significantBits = 20
	if !t.function.IsAdditive() {
		return t.bySize[len(t.bySize)-1]
	}
	return slices.Concat(t.bySize[max(0, len(t.bySize)-significantBits):]...)
}

// ComputeCost returns the cost of the tree. An additive cost counts all large bags, so it may exceed that of the
// tree's order.
func (t *Tree) ComputeCost() float64 {
	bags := t.listSignificantBags()
	if !t.function.IsAdditive() {
		return bags[0].size
	}
	sizes := make([]float64, len(bags))
	for i, b := range bags {
		sizes[i] = b.size
	}
	return treewidth.SumLog2(sizes)
}

// Width returns the number of vertices of a bag of the largest size, minus one.
func (t *Tree) Width() int { return len(t.bySize[len(t.bySize)-1][0].vertices) - 1 }

// sampleBag returns a random largest bag or, for an additive cost, a bag with the probability of its share of the cost.
func (t *Tree) sampleBag(rng *rand.Rand) *bag {
	bags := t.listSignificantBags()
	if t.function.IsAdditive() {
		total, rest := t.ComputeCost(), rng.Float64()
		for _, b := range bags {
			rest -= math.Exp2(b.size - total)
			if rest < 0 {
				return b
			}
		}
	}
	return bags[rng.IntN(len(bags))]
}

func (t *Tree) insertBags(d *treewidth.Decomposition, clock *work.Clock) []*bag {
	bags := make([]*bag, len(d.Bags))
	for i, vertices := range d.Bags {
		// Clone, because d.Bags share one backing array, which a single live bag would retain.
		b := &bag{vertices: slices.Clone(vertices)}
		b.size = t.function.MeasureBag(vertices, clock)
		t.bySize = sliceutil.Extend(t.bySize, b.getBucket()+1)
		bags[i], b.sizeIndex = b, len(t.bySize[b.getBucket()])
		t.bySize[b.getBucket()] = append(t.bySize[b.getBucket()], b)
	}
	for _, e := range d.Edges {
		linkBags(bags[e[0]], bags[e[1]])
	}
	return bags
}

func linkBags(a, b *bag) { a.neighbors, b.neighbors = append(a.neighbors, b), append(b.neighbors, a) }

func (t *Tree) removeBag(b *bag) {
	bucket := t.bySize[b.getBucket()]
	last := bucket[len(bucket)-1]
	bucket[b.sizeIndex], last.sizeIndex = last, b.sizeIndex
	t.bySize[b.getBucket()], b.sizeIndex = bucket[:len(bucket)-1], -1
}

// buildDecomposition copies a connected set of bags into a Decomposition, mapping each vertex through rename.
func buildDecomposition(bags []*bag, numVertices int, rename func(vertex) vertex) *treewidth.Decomposition {
	d := &treewidth.Decomposition{NumVertices: numVertices}
	for i, b := range bags {
		vertices := make([]vertex, len(b.vertices))
		for k, v := range b.vertices {
			vertices[k] = rename(v)
		}
		d.Bags, b.index = append(d.Bags, vertices), int32(i)+1
		for _, other := range b.neighbors {
			if other.index != 0 {
				d.Edges = append(d.Edges, [2]int32{other.index - 1, int32(i)})
			}
		}
	}
	for _, b := range bags {
		b.index = 0
	}
	return d
}

// Decomposition returns a copy of the whole tree.
func (t *Tree) Decomposition() *treewidth.Decomposition {
	return buildDecomposition(slices.Concat(t.bySize...), t.graph.NumVertices(), func(v vertex) vertex { return v })
}

// localInstance is a subtree and the graph that its replacement must decompose: the subgraph induced by its vertices,
// plus a clique on the intersection with each adjacent bag.
type localInstance struct {
	bags     []*bag
	vertices []vertex
	graph    *treewidth.Graph
	start    *treewidth.Elimination // an order derived from the subtree
}

func (t *Tree) clearLocalIDs(instance *localInstance) {
	for _, v := range instance.vertices {
		t.localID[v] = 0
	}
}

// visitBoundary calls visit for each bag adjacent to the subtree, with the vertices that it shares with instance.
func (t *Tree) visitBoundary(instance *localInstance, visit func(outside *bag, shared []vertex)) {
	for _, b := range instance.bags {
		b.index = 1
	}
	for _, b := range instance.bags {
		for _, other := range b.neighbors {
			if other.index == 0 {
				isOutside := func(v vertex) bool { return t.localID[v] == 0 }
				visit(other, slices.DeleteFunc(slices.Clone(other.vertices), isOutside))
			}
		}
	}
	for _, b := range instance.bags {
		b.index = 0
	}
}

// extractInstance grows a subtree from sampleBag, up to maxVertices vertices. Unless breadthFirst is set, it
// prefers large bags, because a large boundary clique prevents the width from decreasing.
func (t *Tree) extractInstance(maxVertices int, breadthFirst bool, rng *rand.Rand, clock *work.Clock) *localInstance {
	instance := new(localInstance)
	type edge struct{ from, to *bag }
	frontier := make([][]edge, len(t.bySize)) // a bucket queue, keyed by bag size minus random noise
	top, noiseRange := len(frontier)-1, 1+rng.IntN(1+len(frontier)/2)
	frontier[top] = []edge{{nil, t.sampleBag(rng)}}
	ticks := len(frontier)
	for top >= 0 {
		n := len(frontier[top])
		if n == 0 {
			top--
			continue
		}
		e := frontier[top][n-1]
		if breadthFirst {
			e, frontier[top] = frontier[top][0], frontier[top][1:]
		} else {
			frontier[top] = frontier[top][:n-1]
		}
		previousCount := len(instance.vertices)
		for _, v := range e.to.vertices {
			if t.localID[v] == 0 {
				instance.vertices = append(instance.vertices, v)
			}
		}
		ticks += 10 + len(e.to.vertices)
		if len(instance.vertices) > maxVertices && previousCount > 0 {
			instance.vertices = instance.vertices[:previousCount]
			continue
		}
		for i, v := range instance.vertices[previousCount:] {
			t.localID[v] = vertex(previousCount+i) + 1
		}
		instance.bags = append(instance.bags, e.to)
		for _, next := range e.to.neighbors {
			if next != e.from {
				rank := max(0, next.getBucket()-rng.IntN(noiseRange))
				if breadthFirst {
					rank = top
				}
				frontier[rank], top = append(frontier[rank], edge{e.to, next}), max(top, rank)
			}
		}
	}
	var cliques [][]vertex
	t.visitBoundary(instance, func(_ *bag, shared []vertex) {
		cliques, ticks = append(cliques, shared), ticks+len(shared)*len(shared)/4
	})
	instance.graph = t.subgraphs.BuildTorso(instance.vertices, cliques)
	d := buildDecomposition(instance.bags, len(instance.vertices), func(v vertex) vertex { return t.localID[v] - 1 })
	t.clearLocalIDs(instance)
	root := rng.IntN(min(len(instance.bags), params.SLIMRootCandidates.Get(clock)))
	instance.start = treewidth.Eliminate(instance.graph, d.OrderFrom(root, nil))
	clock.AddTicks(work.Ticks(2*ticks + 4*instance.graph.NumEdges()))
	return instance
}

// replaceSubtree replaces the subtree of instance by the decomposition of e. It does nothing if an earlier call has
// removed one of the subtree's bags.
func (t *Tree) replaceSubtree(instance *localInstance, e *treewidth.Elimination, clock *work.Clock) {
	if slices.ContainsFunc(instance.bags, func(b *bag) bool { return b.sizeIndex < 0 }) {
		return
	}
	d, bagOf := e.Decomposition(0)
	ticks := 2 * instance.graph.NumEdges()
	for _, vertices := range d.Bags {
		for i, v := range vertices {
			vertices[i] = instance.vertices[v]
		}
		ticks += 30 + len(vertices)
	}
	for _, b := range instance.bags {
		t.removeBag(b)
	}
	bags := t.insertBags(d, clock)
	for i, v := range instance.vertices {
		t.localID[v] = vertex(i) + 1
	}
	t.visitBoundary(instance, func(outside *bag, shared []vertex) {
		for i, v := range shared {
			shared[i] = t.localID[v] - 1
		}
		outside.neighbors = slices.DeleteFunc(outside.neighbors, func(b *bag) bool { return b.sizeIndex < 0 })
		linkBags(outside, bags[graphutil.FindCliqueBag(bagOf, shared)])
		ticks += 10 + len(outside.vertices)
	})
	t.clearLocalIDs(instance)
	for len(t.bySize[len(t.bySize)-1]) == 0 {
		t.bySize = t.bySize[:len(t.bySize)-1]
	}
	clock.AddTicks(work.Ticks(ticks))
}
