package cost

import (
	"slices"

	"github.com/satchel/satchel/internal/bitset"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
)

// TableSize is the additive function whose size of a bag is log2 of the product of its vertices' domain sizes.
type TableSize struct {
	weights   []float64
	isUniform bool
}

// NewTableSize returns the function for the given log2 of each vertex's domain size.
func NewTableSize(logDomainSizes []float64) *TableSize {
	return &TableSize{logDomainSizes, len(logDomainSizes) > 0 && slices.Min(logDomainSizes) == slices.Max(logDomainSizes)}
}

// HasUnequalDomains reports whether f is a TableSize under which bags of equally many vertices can differ in size.
func HasUnequalDomains(f Function) bool {
	tableSize, ok := f.(*TableSize)
	return ok && !tableSize.isUniform
}

// MeasureBag implements Function.
func (f *TableSize) MeasureBag(bag []vertex, clock *work.Clock) (size float64) {
	for _, v := range bag {
		size += f.weights[v]
	}
	clock.AddTicks(work.Ticks(2 + len(bag)/2))
	return size
}

// EstimateBag implements Function.
func (f *TableSize) EstimateBag(bag bitset.Set) (size float64, ticks work.Ticks) {
	if f.isUniform {
		return float64(float64(bag.Len()) * f.weights[0]), work.Ticks(len(bag) / 16)
	}
	for v := range bag.All() {
		size += f.weights[v]
		ticks++
	}
	return size, ticks/2 + work.Ticks(len(bag)/4)
}

// Evaluate implements Function.
func (f *TableSize) Evaluate(e *treewidth.Elimination, clock *work.Clock) *Order {
	sums, isContained := e.SumNeighborWeights(f.weights), make([]bool, len(e.Order))
	var sizes []float64
	for _, v := range e.Order {
		if p := e.Parent[v]; p >= 0 && e.Degree[v] == e.Degree[p]+1 {
			isContained[p] = true
		}
		if !isContained[v] {
			sizes = append(sizes, sums[v]+f.weights[v])
		}
	}
	clock.AddTicks(work.Ticks(12 * len(e.Order)))
	return &Order{Elimination: e, Cost: treewidth.SumLog2(sizes)}
}

// IsAdditive implements Function.
func (*TableSize) IsAdditive() bool { return true }

// Restrict implements Function.
func (f *TableSize) Restrict(vertices []vertex) Function {
	return NewTableSize(selectByVertex(f.weights, vertices))
}
