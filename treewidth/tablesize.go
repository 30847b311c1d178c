package treewidth

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// defaultDomainSize is the domain size of the vertices of a graph that has none.
const defaultDomainSize = 2

func validateDomainSizes(sizes []uint64, vertexCount int) error {
	if sizes != nil && len(sizes) != vertexCount {
		return fmt.Errorf("got %d domain sizes, expected %d", len(sizes), vertexCount)
	}
	if v := slices.Index(sizes, 0); v >= 0 {
		return fmt.Errorf("the domain size or weight of vertex %d is not a positive integer", v+1)
	}
	return nil
}

// WithDomainSizes returns a copy of g whose vertices have the given positive numbers of values.
func (g *Graph) WithDomainSizes(sizes []uint64) (*Graph, error) {
	sized := *g
	sized.domainSizes = slices.Clone(sizes)
	return &sized, validateDomainSizes(sizes, g.NumVertices())
}

// HasDomainSizes reports whether g was read or built with domain sizes.
func (g *Graph) HasDomainSizes() bool { return g.domainSizes != nil }

// ComputeLogDomainSizes returns log2 of each vertex's domain size, which is 2 if g has none. It returns an error if g
// is from a DIMACS file with a vertex weight that is not a positive integer.
func (g *Graph) ComputeLogDomainSizes() ([]float64, error) {
	logSizes := slices.Repeat([]float64{math.Log2(defaultDomainSize)}, g.NumVertices())
	for v, size := range g.domainSizes {
		logSizes[v] = math.Log2(float64(size))
	}
	return logSizes, validateDomainSizes(g.domainSizes, g.NumVertices())
}

// SumLog2 returns log2 of the sum of 2^x over the given exponents, or 0 if there are none.
func SumLog2(exponents []float64) float64 {
	if len(exponents) == 0 {
		return 0
	}
	largest, sum := floats.Max(exponents), 0.0
	for _, x := range exponents {
		sum += math.Exp2(x - largest)
	}
	return largest + math.Log2(sum)
}

// ComputeTableSize returns log2 of the total table size: the sum, over the maximal bags, of the product of their
// vertices' domain sizes. d must be valid for g.
func (d *Decomposition) ComputeTableSize(g *Graph) (float64, error) {
	logSizes, err := g.ComputeLogDomainSizes()
	if err != nil {
		return 0, err
	}
	var exponents []float64
	for b, container := range d.findMaximalBags(func(Vertex) bool { return true }) {
		if int(container) == b {
			exponent := 0.0
			for _, v := range d.Bags[b] {
				exponent += logSizes[v]
			}
			exponents = append(exponents, exponent)
		}
	}
	return SumLog2(exponents), nil
}

// findMaximalBags returns, for each bag, the index of a maximal bag that contains it. Of equal bags, only one is
// maximal. The bags with the same result form a subtree. Only the vertices that satisfy isCounted are compared.
func (d *Decomposition) findMaximalBags(isCounted func(Vertex) bool) []int32 {
	order, parent, _ := d.orientTree(0)
	counts, sharedCounts := make([]int, len(d.Bags)), make([]int, len(d.Bags)) // by bag; the latter with its parent
	markedBy, links := slices.Repeat([]int32{-1}, d.NumVertices), make([]int32, len(d.Bags))
	markedParent := int32(-1)
	for _, b := range order {
		if p := parent[b]; p != markedParent { // siblings are consecutive in order
			markedParent = p
			for _, v := range d.Bags[p] {
				markedBy[v] = p
			}
		}
		for _, v := range d.Bags[b] {
			if isCounted(v) {
				counts[b]++
				if markedBy[v] == parent[b] {
					sharedCounts[b]++
				}
			}
		}
		links[b] = b
	}
	for _, b := range order[min(1, len(order)):] {
		if p := findRoot(links, parent[b]); sharedCounts[b] == counts[b] {
			links[b] = p
		} else if sharedCounts[b] == counts[p] {
			links[p] = b
		}
	}
	for b := range links {
		links[b] = findRoot(links, int32(b))
	}
	return links
}

// MergeContainedBags returns d with each bag merged into one that contains its vertices that satisfy isCounted. d must
// be valid.
func (d *Decomposition) MergeContainedBags(isCounted func(Vertex) bool) *Decomposition {
	containers, newIndex := d.findMaximalBags(isCounted), make([]int32, len(d.Bags))
	merged := &Decomposition{NumVertices: d.NumVertices, VertexNames: d.VertexNames}
	for b, container := range containers {
		if int(container) == b {
			newIndex[b], merged.Bags = int32(len(merged.Bags)), append(merged.Bags, nil)
		}
	}
	for b, container := range containers {
		merged.Bags[newIndex[container]] = append(merged.Bags[newIndex[container]], d.Bags[b]...)
	}
	for i, bag := range merged.Bags {
		slices.Sort(bag)
		merged.Bags[i] = slices.Clone(slices.Compact(bag))
	}
	for _, e := range d.Edges {
		if a, b := containers[e[0]], containers[e[1]]; a != b {
			merged.Edges = append(merged.Edges, [2]int32{newIndex[a], newIndex[b]})
		}
	}
	return merged
}
