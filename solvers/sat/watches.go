package sat

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/internal/sliceutil"
)

// watches stores the watch lists of all literals in one pointer-free pool.
//
// A list grows in both directions from its index mid. The part below mid holds the other literal of each binary clause;
// binary clauses are stored nowhere else. The part from mid on holds two words for each long clause: a blocking literal
// and the clauseRef. Propagation thus reads contiguous memory and needs no test of the watch type.
type watches struct {
	lists         []watchList
	capacityStart []uint32 // indexed by literal: the minimum value of watchList.low
	pool          []cnf.Lit
	wastedWords   int // pool words that relocated lists no longer use
}

// watchList holds indices into the pool: low ≤ mid ≤ high ≤ capacityEnd.
type watchList struct{ low, mid, high, capacityEnd uint32 }

func (w *watches) reserve(lits int) {
	w.lists = sliceutil.Extend(w.lists, lits)
	w.capacityStart = sliceutil.Extend(w.capacityStart, lits)
	w.pool = sliceutil.Reserve(w.pool, 1)
}

// getBinaries returns the other literal of each binary clause that contains l.
func (w *watches) getBinaries(l cnf.Lit) []cnf.Lit { return w.pool[w.lists[l].low:w.lists[l].mid] }

func (w *watches) addBinary(l, other cnf.Lit) {
	list := &w.lists[l]
	if list.low == w.capacityStart[l] {
		w.relocateList(l, 2*(list.mid-list.low)+2, list.capacityEnd-list.mid)
	}
	list.low--
	w.pool[list.low] = other
}

func (w *watches) addLong(l, blocker cnf.Lit, c clauseRef) {
	list := &w.lists[l]
	if list.high == list.capacityEnd {
		w.growLongWatches(l)
	}
	w.pool[list.high], w.pool[list.high+1] = blocker, cnf.Lit(c)
	list.high += 2
}

//go:noinline
func (w *watches) growLongWatches(l cnf.Lit) {
	list := &w.lists[l]
	w.relocateList(l, list.mid-w.capacityStart[l], 2*(list.high-list.mid)+4)
}

// relocateList moves the list of l to the end of the pool, with capacity for below binary watch words and above long
// watch words. If the pool is full, it may be repacked, which moves every list.
func (w *watches) relocateList(l cnf.Lit, below, above uint32) {
	size := int(below+above) + 1
	if size > cap(w.pool)-len(w.pool) && w.wastedWords > len(w.pool)/8 {
		plan := capacityPlan{w}
		for l, list := range w.lists {
			plan.setCapacity(l, list.mid-w.capacityStart[l], list.capacityEnd-list.mid)
		}
		plan.repackLists(size)
	}
	w.wastedWords += int(w.lists[l].capacityEnd - w.capacityStart[l])
	start := uint32(len(w.pool))
	// The extra word keeps a pointer to the end of the last list inside the allocation.
	w.pool = sliceutil.Reserve(w.pool, size)[:start+below+above]
	w.copyList(l, w.pool, start, below, above)
}

// copyList copies the list of l to pool at index start, and returns its new capacityEnd.
func (w *watches) copyList(l cnf.Lit, pool []cnf.Lit, start, below, above uint32) uint32 {
	old := w.lists[l]
	mid := start + below
	low := mid - (old.mid - old.low)
	copy(pool[low:], w.pool[old.low:old.high])
	w.lists[l], w.capacityStart[l] = watchList{low, mid, mid + old.high - old.mid, mid + above}, start
	return mid + above
}

// clearLists empties every list and keeps its capacity.
func (w *watches) clearLists() {
	for l := range w.lists {
		list := &w.lists[l]
		list.low, list.high = list.mid, list.mid
	}
}

// releaseList empties the list of l and releases its capacity.
func (w *watches) releaseList(l cnf.Lit) {
	w.wastedWords += int(w.lists[l].capacityEnd - w.capacityStart[l])
	w.lists[l], w.capacityStart[l] = watchList{}, 0
}

// removeLongFrom removes the watches of all clauses at offsets from start on.
func (w *watches) removeLongFrom(start clauseRef) {
	for l := range w.lists {
		list := &w.lists[l]
		long := w.pool[list.mid:list.high]
		n := 0
		for i := 1; i < len(long); i += 2 {
			long[n], long[n+1] = long[i-1], long[i]
			if clauseRef(long[i]) < start {
				n += 2
			}
		}
		list.high = list.mid + uint32(n)
	}
}

func (w *watches) removeLong(l cnf.Lit, c clauseRef) {
	list := &w.lists[l]
	for i := list.mid; i < list.high; i += 2 {
		if clauseRef(w.pool[i+1]) == c {
			list.high -= 2
			w.pool[i], w.pool[i+1] = w.pool[list.high], w.pool[list.high+1]
			return
		}
	}
}

// deduplicateBinaries removes duplicate binary clauses, and returns the number of remaining binary clauses.
func (w *watches) deduplicateBinaries(seen []bool) int {
	total := 0
	for l := range w.lists {
		others := w.getBinaries(cnf.Lit(l))
		n := len(others)
		for _, other := range slices.Backward(others) {
			if !seen[other] {
				seen[other] = true
				n--
				others[n] = other
			}
		}
		for _, other := range others[n:] {
			seen[other] = false
		}
		w.lists[l].low += uint32(n)
		total += len(others) - n
	}
	return total / 2
}
