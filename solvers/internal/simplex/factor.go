package simplex

import (
	"slices"

	"github.com/satchel/satchel/internal/bitset"
	"github.com/satchel/satchel/internal/sliceutil"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// factor represents the basis inverse by sparse LU factors with the updates of Forrest and Tomlin (1972). All indices
// are elimination steps. An update deletes one step of U and appends a new one, so it can be undone.
type factor struct {
	elimination
	lowerCols, lowerRows [][]entry
	upperCols, upperRows [][]entry
	unitDiagonal         []float64 // of L
	inverses             []float64 // the reciprocals of the diagonal of U; 0 for a deleted step
	rowEtas              sparseVectors
	updates              []update

	stepOfRow, rowOfStep           []int32
	stepOfPosition, positionOfStep []int32

	operand     workVector // zero between solves
	spike       []entry    // the entering column before the solve with U
	partialRow  []entry    // the leaving row after the solve with U
	factorTicks work.Ticks // the cost of the last factorization
	updateTicks work.Ticks // the estimated cost of the updates in all solves since then
	spikeSize   int        // the number of entries that updates have added to U
}

// update is a step that a basis change has deleted, with its former element of factor.inverses.
type update struct {
	step    int32
	inverse float64
}

// factorizeBasis computes the factors of an m by m matrix. It returns false if the matrix is singular.
func (f *factor) factorizeBasis(m int, column func(position int) []entry) bool {
	start := f.ticks
	if !f.eliminateBasis(m, column) {
		return false
	}
	f.stepOfRow, f.stepOfPosition = sliceutil.Resize(f.stepOfRow, m, 0), sliceutil.Resize(f.stepOfPosition, m, 0)
	f.rowOfStep, f.positionOfStep, f.inverses = f.rowOfStep[:0], f.positionOfStep[:0], f.inverses[:0]
	for step, p := range f.pivots {
		f.stepOfRow[p.row], f.stepOfPosition[p.position] = int32(step), int32(step)
		f.rowOfStep, f.positionOfStep = append(f.rowOfStep, p.row), append(f.positionOfStep, p.position)
		f.inverses = append(f.inverses, p.inverse)
	}
	f.lowerCols, f.lowerRows = resetLists(f.lowerCols, m), resetLists(f.lowerRows, m)
	f.upperCols, f.upperRows = resetLists(f.upperCols, m), resetLists(f.upperRows, m)
	copyWithTranspose(&f.rowMultipliers, f.stepOfRow, f.lowerCols, f.lowerRows)
	copyWithTranspose(&f.pivotRows, f.stepOfPosition, f.upperRows, f.upperCols)
	f.unitDiagonal = sliceutil.Resize(f.unitDiagonal, m, 1)
	f.rowEtas.reset()
	f.operand.denseAfter = int(params.SimplexDenseAfter.Get(f.clock) * float64(m))
	f.resizeOperand()
	f.ticks += work.Ticks(len(f.rowMultipliers.entries) + len(f.pivotRows.entries) + 3*m)
	f.updates, f.factorTicks, f.updateTicks, f.spikeSize = f.updates[:0], f.ticks-start, 0, 0
	return true
}

// copyWithTranspose appends the vectors of source to vectors and transposed, with each index replaced by its step.
func copyWithTranspose(source *sparseVectors, steps []int32, vectors, transposed [][]entry) {
	for k := range vectors {
		for _, e := range source.at(k) {
			step := steps[e.index]
			vectors[k] = append(vectors[k], entry{step, e.value})
			transposed[step] = append(transposed[step], entry{int32(k), e.value})
		}
	}
}

func (f *factor) resizeOperand() {
	stepCount, wordCount := len(f.inverses), bitset.CountWords(len(f.inverses))
	f.operand.values = sliceutil.Resize(f.operand.values, stepCount, 0)[:stepCount]
	f.operand.pattern = sliceutil.Resize(f.operand.pattern, wordCount, 0)[:wordCount]
}

// addToRow adds value to element i of the right-hand side of the next ftran.
func (f *factor) addToRow(i int32, value float64) { f.operand.add(f.stepOfRow[i], value) }

// addToPosition adds value to element p of the right-hand side of the next btran.
func (f *factor) addToPosition(p int32, value float64) { f.operand.add(f.stepOfPosition[p], value) }

// ftran solves B·x = b, where addToRow has set b, and overwrites result with x, indexed by position. isEntering must be
// set for the column of the next updateBasis.
func (f *factor) ftran(result []entry, isEntering bool) []entry {
	w, m := &f.operand, len(f.lowerCols)
	w.solveTriangular(triangularMatrix{f.lowerCols, f.unitDiagonal}, 1)
	values := w.values
	for k, u := range f.updates {
		sum := 0.0
		for _, e := range f.rowEtas.at(k) {
			sum += values[e.index] * e.value
		}
		values[u.step] = 0
		if sum != 0 {
			w.add(int32(m+k), sum)
		}
	}
	w.operations += len(f.rowEtas.entries) + 3*len(f.updates)
	if isEntering {
		f.spike = w.appendNonZeros(f.spike[:0])
	}
	w.solveTriangular(triangularMatrix{f.upperCols, f.inverses}, -1)
	return f.finishSolve(result, f.positionOfStep)
}

// btran solves Bᵀ·y = c, where addToPosition has set c, and overwrites result with y, indexed by row. isLeaving must be
// set for the unit vector at the position of the next updateBasis.
func (f *factor) btran(result []entry, isLeaving bool) []entry {
	w, m := &f.operand, len(f.lowerRows)
	w.solveTriangular(triangularMatrix{f.upperRows, f.inverses}, 1)
	if isLeaving {
		f.partialRow = w.appendNonZeros(f.partialRow[:0])
	}
	for k := len(f.updates) - 1; k >= 0; k-- {
		if x := w.values[m+k]; x != 0 {
			w.values[m+k] = 0
			for _, e := range f.rowEtas.at(k) {
				w.add(e.index, x*e.value)
			}
			w.operations += stepOverhead + len(f.rowEtas.at(k))
		}
	}
	w.operations += len(f.updates)
	w.solveTriangular(triangularMatrix{f.lowerRows, f.unitDiagonal}, -1)
	return f.finishSolve(result, f.rowOfStep)
}

func (f *factor) finishSolve(result []entry, indices []int32) []entry {
	result = f.operand.extractNonZeros(result, indices)
	f.ticks += work.Ticks(f.operand.operations / 5)
	f.operand.operations = 0
	return result
}

// updateBasis replaces the column at position. pivot is that position's element of the entering column's ftran result,
// and sign is the non-zero of the leaving row's right-hand side, 1 or -1.
func (f *factor) updateBasis(position int32, pivot, sign float64) {
	oldStep, newStep := f.stepOfPosition[position], int32(len(f.inverses))
	inverse := f.inverses[oldStep]
	for _, e := range f.partialRow {
		f.rowEtas.entries = append(f.rowEtas.entries, entry{e.index, sign * e.value / inverse})
	}
	f.rowEtas.endVector()
	f.upperCols, f.upperRows = appendEmptyList(f.upperCols), appendEmptyList(f.upperRows)
	for _, e := range f.spike {
		if e.index != oldStep {
			f.upperCols[newStep] = append(f.upperCols[newStep], e)
			f.upperRows[e.index] = append(f.upperRows[e.index], entry{newStep, e.value})
		}
	}
	f.updates = append(f.updates, update{oldStep, inverse})
	f.inverses = append(f.inverses, inverse/pivot)
	f.inverses[oldStep] = 0
	f.stepOfPosition[position], f.positionOfStep = newStep, append(f.positionOfStep, position)
	f.resizeOperand()
	f.spikeSize += len(f.upperCols[newStep])
	f.ticks += work.Ticks(4 + len(f.spike) + len(f.partialRow)/2)
}

// appendEmptyList appends an empty list, and reuses the capacity of a list that was removed from lists earlier.
func appendEmptyList(lists [][]entry) [][]entry {
	last := len(lists)
	lists = slices.Grow(lists, 1)[:last+1]
	lists[last] = lists[last][:0]
	return lists
}

// truncateUpdates undoes all basis changes except the first n.
func (f *factor) truncateUpdates(n int) {
	m := len(f.lowerCols)
	for k := len(f.updates) - 1; k >= n; k-- {
		for _, e := range f.upperCols[m+k] {
			f.upperRows[e.index] = f.upperRows[e.index][:len(f.upperRows[e.index])-1]
		}
		u := f.updates[k]
		f.inverses[u.step], f.stepOfPosition[f.positionOfStep[u.step]] = u.inverse, u.step
		f.spikeSize -= len(f.upperCols[m+k])
	}
	f.upperCols, f.upperRows, f.inverses = f.upperCols[:m+n], f.upperRows[:m+n], f.inverses[:m+n]
	f.updates, f.positionOfStep, f.rowEtas.ends = f.updates[:n], f.positionOfStep[:m+n], f.rowEtas.ends[:n+1]
	f.rowEtas.entries = f.rowEtas.entries[:f.rowEtas.ends[n]]
	f.resizeOperand()
}

// chargeUpdates adds the cost of the current updates in the solves of one iteration to f.updateTicks.
func (f *factor) chargeUpdates() {
	f.updateTicks += work.Ticks(2*len(f.updates) + (len(f.rowEtas.entries)+f.spikeSize)/2)
}

// needsRefactoring reports whether the updates have cost more than a factorization, or are too many to be accurate.
func (f *factor) needsRefactoring() bool {
	return len(f.updates) >= params.SimplexMaxUpdates.Get(f.clock) ||
		float64(f.updateTicks) > params.SimplexUpdateEffort.Get(f.clock)*float64(f.factorTicks)
}
