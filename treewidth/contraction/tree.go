package contraction

import (
	"math"
	"slices"

	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
)

// Tree is a mutable binary tree of contractions. Its first nodes are the input tensors, and its last is the root.
type Tree struct {
	*Network
	nodes     []node
	optimizer optimizer
}

type node struct {
	children [2]int32
	legs     []leg
	logTime  float64 // -Inf for an input tensor
	// isOversized is set if legs was released, since no subtree with this operand can be optimized. That bounds the
	// memory for each node.
	isOversized bool
}

// NewTree returns the tree that contracts, for each index of order, the tensors that have it, and then the rest. It
// returns nil if clock stops.
func (n *Network) NewTree(order []treewidth.Vertex, clock *work.Clock) *Tree {
	t := &Tree{Network: n}
	var mergedInto []int32 // union-find parents
	for i, legs := range n.tensors {
		t.nodes, mergedInto = append(t.nodes, node{legs: legs, logTime: math.Inf(-1)}), append(mergedInto, int32(i))
	}
	// contractAll contracts the current tensors that contain the given inputs, in ascending order of size.
	contractAll := func(inputs []int32) bool {
		operands := make([]int32, len(inputs))
		for i, x := range inputs {
			for mergedInto[x] != x {
				mergedInto[x] = mergedInto[mergedInto[x]]
				x = mergedInto[x]
			}
			operands[i] = x
		}
		slices.Sort(operands)
		operands = slices.Compact(operands)
		slices.SortStableFunc(operands, func(a, b int32) int { return len(t.nodes[a].legs) - len(t.nodes[b].legs) })
		for i := 1; i < len(operands); i++ {
			id := int32(len(t.nodes))
			t.nodes, mergedInto = append(t.nodes, node{}), append(mergedInto, id)
			mergedInto[operands[i-1]], mergedInto[operands[i]] = id, id
			t.setChildren(id, operands[i-1], operands[i], clock)
			t.releaseIfOversized(operands[i-1])
			t.releaseIfOversized(operands[i])
			operands[i] = id
		}
		return clock.AddTicks(work.Ticks(10 * len(inputs)))
	}
	for _, v := range order {
		if !contractAll(n.tensorsOf[v]) {
			return nil
		}
	}
	contractAll(slices.Clone(mergedInto[:len(n.tensors)]))
	return t
}

func (t *Tree) setChildren(id, a, b int32, clock *work.Clock) {
	legs, logTime := t.contractLegs(t.nodes[a].legs, t.nodes[b].legs)
	t.nodes[id] = node{children: [2]int32{a, b}, legs: legs, logTime: logTime}
	clock.AddTicks(work.Ticks(30 + 2*cap(legs)))
}

func (t *Tree) releaseIfOversized(id int32) {
	if x := &t.nodes[id]; x.logTime > maxLogTime && t.measureLegs(x.legs) > maxLogTime {
		x.legs, x.isOversized = nil, true
	}
}

// ComputeTime returns Cost.Time of the tree.
func (t *Tree) ComputeTime() float64 {
	times := make([]float64, 0, len(t.tensors))
	for _, x := range t.nodes[len(t.tensors):] {
		times = append(times, x.logTime)
	}
	return treewidth.SumLog2(times)
}

// Snapshot returns a function that builds the path of the tree as it is now.
func (t *Tree) Snapshot() func() Path {
	children := make([][2]int32, len(t.nodes))
	for i, x := range t.nodes {
		children[i] = x.children
	}
	return func() Path { return buildPath(children, len(t.tensors)) }
}

// buildPath lists the contractions in depth-first postorder, which keeps few intermediate tensors alive.
func buildPath(children [][2]int32, tensorCount int) Path {
	var preorder []int32
	for stack := []int32{int32(len(children) - 1)}; len(stack) > 0; {
		x := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if int(x) >= tensorCount {
			preorder, stack = append(preorder, x), append(stack, children[x][:]...)
		}
	}
	// Each tensor has the rank of its creation, so the list of ranks stays sorted.
	rankOf, ranks, path := make([]int32, len(children)), make([]int32, tensorCount), Path{}
	for i := range ranks {
		rankOf[i], ranks[i] = int32(i), int32(i)
	}
	for _, x := range slices.Backward(preorder) {
		a, b := rankOf[children[x][0]], rankOf[children[x][1]]
		i, _ := slices.BinarySearch(ranks, min(a, b))
		j, _ := slices.BinarySearch(ranks, max(a, b))
		rankOf[x] = int32(tensorCount + len(path))
		ranks = append(slices.Delete(slices.Delete(ranks, j, j+1), i, i+1), rankOf[x])
		path = append(path, [2]int32{int32(i), int32(j)})
	}
	return path
}
