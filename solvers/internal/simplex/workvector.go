package simplex

import (
	"math"
	"math/bits"

	"github.com/satchel/satchel/internal/bitset"
)

// workVector is the operand of the triangular solves, indexed by elimination step. A solve visits only the steps in
// pattern, so that it takes time proportional to its non-zeros (hypersparsity; Hall and McKinnon, 2005). Iterating over
// a bit set gives the steps in order, without the usual depth-first search.
type workVector struct {
	values     []float64
	pattern    bitset.Set // a superset of the non-zeros
	denseAfter int        // after this many operations, a solve visits all remaining steps and not only pattern
	operations int        // not yet converted to ticks
}

// triangularMatrix has the off-diagonal entries of each step, and the reciprocal of its diagonal element. A reciprocal
// of 0 deletes the step's row and column.
type triangularMatrix struct {
	vectors  [][]entry
	inverses []float64
}

// stepOverhead is the cost of visiting a non-zero step, in operations.
const stepOverhead = 8

func (w *workVector) add(step int32, value float64) {
	w.values[step] += value
	w.pattern.Add(step)
}

// findNext returns the first step in pattern from step onwards in the given direction, 1 or -1. If there is none, the
// result is negative or at least len(w.values).
func (w *workVector) findNext(step, direction int) int {
	if direction > 0 {
		for ; step < len(w.values); step = step | 63 + 1 {
			if word := w.pattern[step>>6] >> (step & 63); word != 0 {
				return step + bits.TrailingZeros64(word)
			}
		}
		return step
	}
	for ; step >= 0; step = step&^63 - 1 {
		if word := w.pattern[step>>6] << (63 - step&63); word != 0 {
			return step - bits.LeadingZeros64(word)
		}
	}
	return step
}

// solveTriangular substitutes forwards if direction is 1, and backwards if it is -1.
func (w *workVector) solveTriangular(matrix triangularMatrix, direction int) {
	if len(matrix.vectors) == 0 {
		return
	}
	values, pattern, operations := w.values, w.pattern, 0
	vectors, inverses := matrix.vectors, matrix.inverses[:len(matrix.vectors)]
	step := w.findNext(max(0, -direction*(len(vectors)-1)), direction)
	for ; uint(step) < uint(len(vectors)) && operations < w.denseAfter; step = w.findNext(step+direction, direction) {
		x := values[step] * inverses[step]
		if math.Abs(x) <= zeroTolerance {
			values[step] = 0
			continue
		}
		values[step] = x
		for _, e := range vectors[step] {
			values[e.index] -= x * e.value
			pattern.Add(e.index)
		}
		operations += stepOverhead + len(vectors[step])
	}
	for ; uint(step) < uint(len(vectors)); step += direction {
		x := values[step] * inverses[step]
		operations++
		if math.Abs(x) <= zeroTolerance {
			values[step] = 0
			continue
		}
		values[step] = x
		pattern.Add(int32(step))
		for _, e := range vectors[step] {
			values[e.index] -= x * e.value
		}
		operations += stepOverhead + len(vectors[step])
	}
	w.operations += operations + len(pattern)
}

// appendNonZeros appends the non-zeros to list.
func (w *workVector) appendNonZeros(list []entry) []entry {
	for i, word := range w.pattern {
		for ; word != 0; word &= word - 1 {
			step := int32(i<<6 + bits.TrailingZeros64(word))
			if x := w.values[step]; math.Abs(x) > zeroTolerance {
				list = append(list, entry{step, x})
			}
			w.operations += 3
		}
	}
	w.operations += len(w.pattern)
	return list
}

// extractNonZeros overwrites list with the non-zeros, with each step replaced by indices[step], and sets w to zero.
func (w *workVector) extractNonZeros(list []entry, indices []int32) []entry {
	list = list[:0]
	for i, word := range w.pattern {
		w.pattern[i] = 0
		for ; word != 0; word &= word - 1 {
			step := i<<6 + bits.TrailingZeros64(word)
			if x := w.values[step]; math.Abs(x) > zeroTolerance {
				list = append(list, entry{indices[step], x})
			}
			w.values[step] = 0
		}
	}
	w.operations += len(w.pattern) + 3*len(list)
	return list
}
