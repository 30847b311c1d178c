// Package contraction orders the pairwise contractions of a tensor network. The hyperedges of a hypergraph are the
// tensors, and its vertices the indices.
package contraction

import (
	"fmt"
	"slices"

	"github.com/satchel/satchel/treewidth"
)

type index = treewidth.Vertex

// Network is an immutable tensor network.
type Network struct {
	// LogDimensions has log2 of each index's dimension. It is 0 for an index that only one tensor has and that is not
	// an output, since that is summed before any contraction.
	LogDimensions []float64
	tensors       [][]leg
	tensorsOf     [][]int32 // by index
	useCounts     []int32   // by index: the number of its tensors, plus 1 if it is an output
}

// leg is an index of a tensor that a later contraction or the output needs. A list of legs is sorted by index.
type leg struct {
	index    index
	useCount int32 // how many of the contracted input tensors have the index
}

// NewNetwork returns the network of g.Hypergraph.
func NewNetwork(g *treewidth.Graph) (*Network, error) {
	logDimensions, err := g.ComputeLogDomainSizes()
	if err != nil {
		return nil, err
	}
	h := g.Hypergraph()
	if len(h.Edges) > MaxTensors {
		return nil, fmt.Errorf("the network has %d tensors; the limit is 2^17", len(h.Edges))
	}
	n := &Network{logDimensions, make([][]leg, len(h.Edges)), h.ListIncidentEdges(), make([]int32, h.NumVertices)}
	for _, v := range h.Output {
		n.useCounts[v] = 1
	}
	for v, tensors := range n.tensorsOf {
		n.useCounts[v] += int32(len(tensors))
		if n.useCounts[v] <= 1 {
			n.LogDimensions[v] = 0
		}
		if n.LogDimensions[v] == 0 {
			continue
		}
		for _, tensor := range tensors {
			n.tensors[tensor] = append(n.tensors[tensor], leg{index(v), 1})
		}
	}
	return n, nil
}

// NumTensors returns the number of input tensors.
func (n *Network) NumTensors() int { return len(n.tensors) }

// contractLegs returns the legs of the contraction of a and b, and log2 of its number of multiplications.
func (n *Network) contractLegs(a, b []leg) (result []leg, logTime float64) {
	result = make([]leg, 0, len(a)+len(b))
	for len(a) > 0 || len(b) > 0 {
		var next leg
		switch {
		case len(b) == 0 || len(a) > 0 && a[0].index < b[0].index:
			next, a = a[0], a[1:]
		case len(a) == 0 || b[0].index < a[0].index:
			next, b = b[0], b[1:]
		default:
			next, a, b = leg{a[0].index, a[0].useCount + b[0].useCount}, a[1:], b[1:]
		}
		logTime += n.LogDimensions[next.index]
		if next.useCount < n.useCounts[next.index] {
			result = append(result, next)
		}
	}
	return result, logTime
}

// measureLegs returns log2 of the number of elements of a tensor.
func (n *Network) measureLegs(legs []leg) (logSize float64) {
	for _, l := range legs {
		logSize += n.LogDimensions[l.index]
	}
	return logSize
}

// Path is an order of pairwise contractions, in the format of opt_einsum and cotengra. Each step removes the tensors
// at its two positions, which count from 0, from the list of tensors, and appends their contraction.
type Path [][2]int32

// Cost is the cost of a path.
type Cost struct {
	// Time is log2 of the sum, over the contractions, of the product of the dimensions of both operands' indices.
	Time float64
	// Space is log2 of the number of elements of the largest result.
	Space float64
}

// Evaluate returns the cost of path, or an error unless it contracts the network to one tensor.
func (n *Network) Evaluate(path Path) (cost Cost, err error) {
	if expected := max(0, len(n.tensors)-1); len(path) != expected {
		return cost, fmt.Errorf("the path has %d contractions, but %d tensors need %d", len(path), len(n.tensors), expected)
	}
	tensors, times := slices.Clone(n.tensors), make([]float64, len(path))
	for step, pair := range path {
		i, j := int(min(pair[0], pair[1])), int(max(pair[0], pair[1]))
		if i < 0 || i == j || j >= len(tensors) {
			return cost, fmt.Errorf("contraction %d is %v, but needs two distinct positions below %d",
				step+1, pair, len(tensors))
		}
		var result []leg
		result, times[step] = n.contractLegs(tensors[i], tensors[j])
		tensors = append(slices.Delete(slices.Delete(tensors, j, j+1), i, i+1), result)
		cost.Space = max(cost.Space, n.measureLegs(result))
	}
	if len(tensors) == 1 {
		cost.Space = max(cost.Space, n.measureLegs(tensors[0]))
	}
	cost.Time = treewidth.SumLog2(times)
	return cost, nil
}

// MaxTensors is the size limit of a network. Converting and evaluating a path takes quadratic time.
const MaxTensors = 1 << 17
