package treewidth

import "slices"

// NodeKind is the role of a bag in a nice decomposition.
type NodeKind string

// The kinds of node.
const (
	Leaf      NodeKind = "leaf"      // an empty bag without children
	Introduce NodeKind = "introduce" // the bag of its only child, with Node.Vertex
	Forget    NodeKind = "forget"    // the bag of its only child, without Node.Vertex
	Join      NodeKind = "join"      // equal to the bags of its two children
)

// Node describes a bag of a nice decomposition.
type Node struct {
	Kind   NodeKind
	Vertex Vertex // -1 for a leaf or a join
}

// Nice returns a nice tree decomposition of the same width as d, which must be valid. Bag 0 is the root, and each edge
// is a (parent, child) pair. The root and the leaves are empty. Every inner bag is a join node with two children equal
// to it, or an introduce or forget node whose only child differs from it by one vertex. Nodes says which.
func (d *Decomposition) Nice() *Decomposition {
	nice := &Decomposition{
		NumVertices: d.NumVertices, VertexNames: d.VertexNames, NumHyperedges: d.NumHyperedges, EdgeNames: d.EdgeNames,
	}
	var sources []int32 // by node: a bag of d that contains it
	addNode := func(bag []Vertex, source int32) int32 {
		nice.Bags, nice.Nodes, sources = append(nice.Bags, bag), append(nice.Nodes, Node{Leaf, -1}), append(sources, source)
		return int32(len(nice.Bags) - 1)
	}
	addChild := func(parent int32, role Node, bag []Vertex, source int32) int32 {
		child := addNode(bag, source)
		nice.Nodes[parent], nice.Edges = role, append(nice.Edges, [2]int32{parent, child})
		return child
	}
	// addPath adds a path below node that ends in a bag equal to target, which must be sorted, and returns its end.
	addPath := func(node int32, target []Vertex, source int32) int32 {
		for _, v := range nice.Bags[node] {
			if _, found := slices.BinarySearch(target, v); !found {
				i := slices.Index(nice.Bags[node], v)
				node = addChild(node, Node{Introduce, v}, slices.Delete(slices.Clone(nice.Bags[node]), i, i+1), sources[node])
			}
		}
		for _, v := range target {
			if i, has := slices.BinarySearch(nice.Bags[node], v); !has {
				node = addChild(node, Node{Forget, v}, slices.Insert(slices.Clone(nice.Bags[node]), i, v), source)
			}
		}
		return node
	}
	addNode(nil, 0)
	order, parent, _ := d.orientTree(0)
	childCount, attachNode := make([]int, len(d.Bags)), make([]int32, len(d.Bags))
	for _, p := range parent {
		if p >= 0 {
			childCount[p]++
		}
	}
	for _, b := range order {
		var from int32
		if p := parent[b]; p >= 0 {
			from = attachNode[p]
			childCount[p]--
			if childCount[p] > 0 {
				join := Node{Join, -1}
				from, attachNode[p] = addChild(from, join, nice.Bags[from], p), addChild(from, join, nice.Bags[from], p)
			}
		}
		attachNode[b] = addPath(from, slices.Sorted(slices.Values(d.Bags[b])), b)
		if childCount[b] == 0 {
			addPath(attachNode[b], nil, b)
		}
	}
	if d.Covers != nil {
		nice.Covers = make([][]int32, len(nice.Bags))
		for node, source := range sources {
			if len(nice.Bags[node]) > 0 {
				nice.Covers[node] = d.Covers[source]
			}
		}
	}
	return nice
}
