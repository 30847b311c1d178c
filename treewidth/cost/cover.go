package cost

import (
	"math/bits"
	"slices"

	"github.com/satchel/satchel/internal/bitset"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
)

// Cover is the function whose size of a bag is the number of hyperedges that cover it, as far as a bounded search
// minimizes that. The size depends only on the bag's vertices in the hypergraph, not on their numbers in a subgraph.
type Cover struct {
	incident                    [][]int32  // by vertex of the hypergraph: its hyperedges
	originalIDs                 []vertex   // by vertex: its ID in the hypergraph
	estimateTicks, measureTicks work.Ticks // the budgets of one search
	maxEntries                  int

	search           coverSearch
	bag, originalBag []vertex
	cache            []cacheEntry // direct-mapped
}

type cacheEntry struct {
	hash       uint64
	size       int32
	isMeasured bool // the search had the larger budget
}

const cacheSize = 1 << 15

// NewCover returns the function for the primal graph of h.
func NewCover(h *treewidth.Hypergraph, clock *work.Clock) *Cover {
	f := &Cover{
		incident: h.ListIncidentEdges(), originalIDs: make([]vertex, h.NumVertices),
		estimateTicks: params.CoverEstimateTicks.Get(clock),
		measureTicks:  max(params.CoverEstimateTicks.Get(clock), params.CoverMeasureTicks.Get(clock)),
		maxEntries:    params.TWMaxTreeEntries.Get(clock),
	}
	for v := range f.originalIDs {
		f.originalIDs[v] = vertex(v)
	}
	return f
}

func (f *Cover) searchCover(bag []vertex, budget work.Ticks) (cover []int32, ticks work.Ticks) {
	f.originalBag = f.originalBag[:0]
	for _, v := range bag {
		f.originalBag = append(f.originalBag, f.originalIDs[v])
	}
	slices.Sort(f.originalBag)
	return f.search.findCover(f.originalBag, f.incident, budget)
}

// FindCovers returns a cover for each bag, of at most targetSize hyperedges or else as many as MeasureBag counts. It is
// safe for concurrent use.
func (f *Cover) FindCovers(bags [][]vertex, targetSize int) [][]int32 {
	searcher, covers := Cover{incident: f.incident, originalIDs: f.originalIDs}, make([][]int32, len(bags))
	for i, bag := range bags {
		cover, _ := searcher.searchCover(bag, f.estimateTicks)
		if len(cover) > targetSize {
			cover, _ = searcher.searchCover(bag, f.measureTicks)
		}
		covers[i] = slices.Sorted(slices.Values(cover))
	}
	return covers
}

func (f *Cover) lookUpSize(bag []vertex, mustMeasure bool) (size float64, ticks work.Ticks) {
	var hash uint64
	for _, v := range bag {
		high, low := bits.Mul64(uint64(v+1)*0x9e3779b97f4a7c15, uint64(v+1)*0xbf58476d1ce4e5b9^0xe7037ed1a0b428db)
		hash += high ^ low
	}
	if f.cache == nil {
		f.cache = make([]cacheEntry, cacheSize)
	}
	entry := &f.cache[hash%cacheSize]
	if entry.hash != hash || mustMeasure && !entry.isMeasured {
		budget := f.estimateTicks
		if mustMeasure {
			budget = f.measureTicks
		}
		var cover []int32
		cover, ticks = f.searchCover(bag, budget)
		*entry = cacheEntry{hash, int32(len(cover)), mustMeasure}
	}
	return float64(entry.size), ticks + work.Ticks(4+len(bag))
}

// MeasureBag implements Function.
func (f *Cover) MeasureBag(bag []vertex, clock *work.Clock) float64 {
	if clock.Stopped() {
		return float64(len(bag))
	}
	size, ticks := f.lookUpSize(bag, true)
	clock.AddTicks(ticks + work.Ticks(2*len(bag)))
	return size
}

// EstimateBag implements Function.
func (f *Cover) EstimateBag(bag bitset.Set) (float64, work.Ticks) {
	f.bag = bag.AppendTo(f.bag[:0])
	return f.lookUpSize(f.bag, false)
}

// Evaluate implements Function. If the bags are too large to store, it counts a hyperedge per vertex.
func (f *Cover) Evaluate(e *treewidth.Elimination, clock *work.Clock) *Order {
	if e.CountEntries(0) > f.maxEntries {
		return newMaxOrder(e, e.Degree, e.Width+1)
	}
	d, _ := e.Decomposition(0)
	sizes, largest := make([]int32, len(d.Bags)), 0
	for i, bag := range d.Bags {
		sizes[i] = int32(f.MeasureBag(bag, clock))
		largest = max(largest, int(sizes[i]))
	}
	return newMaxOrder(e, sizes, largest)
}

// IsAdditive implements Function.
func (*Cover) IsAdditive() bool { return false }

// Restrict implements Function.
func (f *Cover) Restrict(vertices []vertex) Function {
	return &Cover{
		incident: f.incident, originalIDs: selectByVertex(f.originalIDs, vertices),
		estimateTicks: f.estimateTicks, measureTicks: f.measureTicks, maxEntries: f.maxEntries,
	}
}
