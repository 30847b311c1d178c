package simplex

import (
	"math"
	"slices"

	"github.com/satchel/satchel/internal/sliceutil"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// entry is a non-zero element of a sparse vector.
type entry struct {
	index int32
	value float64
}

// sparseVectors is a list of sparse vectors in one slice.
type sparseVectors struct {
	entries []entry
	ends    []int32 // starts with 0
}

func (v *sparseVectors) reset()           { v.entries, v.ends = v.entries[:0], append(v.ends[:0], 0) }
func (v *sparseVectors) endVector()       { v.ends = append(v.ends, int32(len(v.entries))) }
func (v *sparseVectors) at(k int) []entry { return v.entries[v.ends[k]:v.ends[k+1]] }

// pivot is one step of Gaussian elimination: a row, a basis position, and the reciprocal of the pivot element.
type pivot struct {
	row, position int32
	inverse       float64
}

// elimination is the result of Gaussian elimination on a basis, and its scratch data.
type elimination struct {
	pivots         []pivot
	rowMultipliers sparseVectors // by step: the multipliers, indexed by row
	pivotRows      sparseVectors // by step, indexed by position
	ticks          work.Ticks    // not yet added to clock
	clock          *work.Clock

	activeRows   [][]entry
	activeCols   [][]int32 // may include eliminated rows
	columnCounts []int32   // by position: the number of active entries, or -1 if eliminated
	eliminated   []bool    // by row
	indexOf      []int32   // scratch, by position: an index into a row
}

const (
	zeroTolerance     = 1e-12
	minPivot          = 1e-9
	minSingletonPivot = 1e-3
)

func resetLists[T any](lists [][]T, n int) [][]T {
	lists = slices.Grow(lists[:cap(lists)], max(0, n-cap(lists)))[:n]
	for i := range lists {
		lists[i] = lists[i][:0]
	}
	return lists
}

// eliminateBasis computes the LU factors of an m by m matrix, with Markowitz threshold pivoting. It returns false if
// the matrix is singular.
func (f *elimination) eliminateBasis(m int, column func(position int) []entry) bool {
	f.pivots = f.pivots[:0]
	f.rowMultipliers.reset()
	f.pivotRows.reset()
	f.activeRows, f.activeCols = resetLists(f.activeRows, m), resetLists(f.activeCols, m)
	f.columnCounts, f.eliminated = sliceutil.Resize(f.columnCounts[:0], m, 0), sliceutil.Resize(f.eliminated[:0], m, false)
	f.indexOf = sliceutil.Resize(f.indexOf[:0], m, 0)
	for p := range m {
		for _, e := range column(p) {
			f.activeRows[e.index] = append(f.activeRows[e.index], entry{int32(p), e.value})
			f.activeCols[p] = append(f.activeCols[p], e.index)
		}
		f.columnCounts[p] = int32(len(f.activeCols[p]))
		f.ticks += work.Ticks(4 + f.columnCounts[p])
	}
	// Singleton rows and columns are eliminated first: they cause no fill-in, and make up most of a basis.
	var remaining []int32
	for progress := true; progress; {
		before := len(f.pivots)
		for p := range int32(m) {
			if f.columnCounts[p] == 1 && !f.eliminateColumn(p) {
				return false
			}
		}
		for i, row := range f.activeRows {
			if !f.eliminated[i] && len(row) == 1 && math.Abs(row[0].value) > minSingletonPivot {
				f.eliminateEntry(int32(i), row[0])
			}
		}
		f.ticks += work.Ticks(m / 2)
		progress = len(f.pivots) > before+int(params.SimplexSingletonMinProgress.Get(f.clock)*float64(m))
	}
	for p := range int32(m) {
		if f.columnCounts[p] >= 0 {
			remaining = append(remaining, p)
		}
	}
	for searchLimit := params.SimplexMarkowitzSearchLimit.Get(f.clock); len(remaining) > 0; {
		sparsest := 0
		for k, p := range remaining {
			if f.columnCounts[p] < f.columnCounts[remaining[sparsest]] {
				sparsest = k
			}
			f.ticks += work.Ticks(k & 1)
			if f.columnCounts[p] <= 1 || f.columnCounts[p] == 2 && k > searchLimit {
				break
			}
		}
		if !f.eliminateColumn(remaining[sparsest]) {
			return false
		}
		remaining[sparsest], remaining = remaining[len(remaining)-1], remaining[:len(remaining)-1]
	}
	return true
}

func findEntry(row []entry, position int32) int {
	return slices.IndexFunc(row, func(e entry) bool { return e.index == position })
}

// eliminateColumn pivots in column p on the shortest row that passes the threshold test. It returns false if all
// entries are below minPivot.
func (f *elimination) eliminateColumn(p int32) bool {
	f.activeCols[p] = slices.DeleteFunc(f.activeCols[p], func(i int32) bool { return f.eliminated[i] })
	getValue := func(i int32) float64 { return f.activeRows[i][findEntry(f.activeRows[i], p)].value }
	var maxValue float64
	for _, i := range f.activeCols[p] {
		maxValue = max(maxValue, math.Abs(getValue(i)))
	}
	if maxValue < minPivot {
		return false
	}
	best, threshold := int32(-1), params.SimplexPivotThreshold.Get(f.clock)*maxValue
	for _, i := range f.activeCols[p] {
		if (best < 0 || len(f.activeRows[i]) < len(f.activeRows[best])) && math.Abs(getValue(i)) >= threshold {
			best = i
		}
	}
	f.eliminateEntry(best, entry{p, getValue(best)})
	return true
}

func (f *elimination) eliminateEntry(r int32, element entry) {
	f.pivots = append(f.pivots, pivot{r, element.index, 1 / element.value})
	f.eliminated[r], f.columnCounts[element.index] = true, -1
	for _, e := range f.activeRows[r] {
		if e.index != element.index {
			f.pivotRows.entries = append(f.pivotRows.entries, e)
			f.columnCounts[e.index]--
		}
	}
	f.pivotRows.endVector()
	rest := f.pivotRows.at(len(f.pivots) - 1)
	for _, i := range f.activeCols[element.index] {
		if f.eliminated[i] {
			continue
		}
		row := f.activeRows[i]
		k, last := findEntry(row, element.index), len(row)-1
		multiplier := row[k].value / element.value
		row[k], row = row[last], row[:last]
		if math.Abs(multiplier) > zeroTolerance {
			f.rowMultipliers.entries = append(f.rowMultipliers.entries, entry{i, multiplier})
			row = f.subtractPivotRow(i, row, multiplier, rest)
		}
		f.activeRows[i] = row
		f.ticks += work.Ticks(2 + (len(row)+len(rest))/2)
	}
	f.rowMultipliers.endVector()
}

// subtractPivotRow subtracts multiplier times rest, the pivot row without its pivot element, from row i.
func (f *elimination) subtractPivotRow(i int32, row []entry, multiplier float64, rest []entry) []entry {
	if len(rest) == 0 {
		return row
	}
	for k, e := range row {
		f.indexOf[e.index] = int32(k)
	}
	for _, e := range rest {
		// indexOf is not cleared between rows, so the index must be validated.
		if k := int(f.indexOf[e.index]); k < len(row) && row[k].index == e.index {
			row[k].value -= multiplier * e.value
		} else {
			row = append(row, entry{e.index, -multiplier * e.value})
			f.activeCols[e.index] = append(f.activeCols[e.index], i)
			f.columnCounts[e.index]++
		}
	}
	return row
}
