// Package cost defines what the algorithms minimize. A Function gives each bag a size, and the cost of a decomposition
// is the largest size or, for an additive function, log2 of the sum of 2^size over the maximal bags.
package cost

import (
	"math"

	"github.com/satchel/satchel/internal/bitset"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
)

type vertex = treewidth.Vertex

// Function measures the bags of one graph. It is not safe for concurrent use.
type Function interface {
	// MeasureBag returns the size of a bag. Once clock has stopped, it may return a larger one.
	MeasureBag(bag []vertex, clock *work.Clock) float64
	// EstimateBag is a faster MeasureBag, whose size may be larger. It also returns the ticks that it took.
	EstimateBag(bag bitset.Set) (size float64, ticks work.Ticks)
	// Evaluate returns the cost of e, an order of the function's graph.
	Evaluate(e *treewidth.Elimination, clock *work.Clock) *Order
	IsAdditive() bool
	// Restrict returns the function for the graph whose vertex i is vertices[i], or for the same graph if vertices is
	// nil. The result shares no mutable state with the receiver.
	Restrict(vertices []vertex) Function
}

// Order is an elimination order with its cost.
type Order struct {
	*treewidth.Elimination
	Cost float64
	// load is the sum of 4^(size-Cost) over the bags, which breaks ties. It is 0 for an additive function.
	load float64
}

// Tolerance is the rounding error of an additive cost.
const Tolerance = 1e-7

// ComputeGain returns how much e improves on old, an order of the same graph. That is the decrease in cost if the
// costs differ. Otherwise it is half the relative decrease in load.
func ComputeGain(old, e *Order) float64 {
	if gain := old.Cost - e.Cost; math.Abs(gain) > Tolerance {
		return gain
	} else if old.load == 0 {
		return 0
	}
	return (1 - e.load/old.load) / 2
}

// newMaxOrder returns e with the cost of its largest bag. sizes has an entry for each vertex.
func newMaxOrder(e *treewidth.Elimination, sizes []int32, largest int) *Order {
	o := &Order{Elimination: e, Cost: float64(largest)}
	for _, size := range sizes {
		if distance := largest - int(size); distance < 20 {
			o.load += 1 / float64(int(1)<<(2*distance))
		}
	}
	return o
}

// Width is the function whose size of a bag is its number of vertices minus 1.
type Width struct{}

// IsWidth reports whether f is Width, for which the algorithms have faster paths and lower bounds.
func IsWidth(f Function) bool { return f == Width{} }

// MeasureBag implements Function.
func (Width) MeasureBag(bag []vertex, _ *work.Clock) float64 { return float64(len(bag) - 1) }

// EstimateBag implements Function.
func (Width) EstimateBag(bag bitset.Set) (float64, work.Ticks) { return float64(bag.Len() - 1), 0 }

// Evaluate implements Function.
func (Width) Evaluate(e *treewidth.Elimination, _ *work.Clock) *Order {
	return newMaxOrder(e, e.Degree, e.Width)
}

// IsAdditive implements Function.
func (Width) IsAdditive() bool { return false }

// Restrict implements Function.
func (Width) Restrict([]vertex) Function { return Width{} }

// selectByVertex returns the values of the given vertices, or all values if vertices is nil.
func selectByVertex[T any](values []T, vertices []vertex) []T {
	if vertices == nil {
		return values
	}
	selected := make([]T, len(vertices))
	for i, v := range vertices {
		selected[i] = values[v]
	}
	return selected
}
