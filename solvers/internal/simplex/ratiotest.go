package simplex

import (
	"cmp"
	"math"
	"slices"

	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// candidate is a breakpoint of the ratio test: variable v would enter the basis at the dual step length ratio.
type candidate struct {
	v            int32
	ratio, alpha float64 // alpha is the absolute value of the pivot element
}

// runRatioTest is the bound-flipping ratio test with Harris tolerances (Koberstein, 2005). It passes groups of
// breakpoints while slope, the infeasibility of the leaving variable, stays positive, and returns the variable with the
// largest pivot element in the last group. entering.v is -1 if the dual is unbounded.
func (lp *LP) runRatioTest(slope float64) (entering candidate, flips []candidate) {
	all := lp.collectCandidates(slope)
	sortAfter := params.SimplexSortAfterGroups.Get(lp.clock) // a knapsack row can flip half of all columns
	for passed, groupCount := 0, 0; passed < len(all); groupCount++ {
		remaining, maxRatio := all[passed:], math.Inf(1)
		if groupCount == sortAfter {
			slices.SortFunc(remaining, func(a, b candidate) int { return cmp.Compare(a.ratio, b.ratio) })
			lp.ticks += work.Ticks(16 * len(remaining))
		}
		for k, c := range remaining {
			if c.ratio <= maxRatio {
				maxRatio = min(maxRatio, c.ratio+dualTolerance/c.alpha)
			} else if groupCount >= sortAfter {
				remaining = remaining[:k]
				break
			}
		}
		lp.ticks += work.Ticks(len(remaining) / 2)
		groupSize, best := 0, candidate{}
		for k, c := range remaining {
			if c.ratio <= maxRatio {
				slope -= c.alpha * (lp.upper[c.v] - lp.lower[c.v])
				if c.alpha > best.alpha {
					best = c
				}
				remaining[k], remaining[groupSize] = remaining[groupSize], c
				groupSize++
			}
		}
		if slope <= primalTolerance {
			return best, all[:passed]
		}
		if groupSize == 0 { // only if a ratio is NaN
			break
		}
		passed += groupSize
	}
	return candidate{v: -1}, nil
}

// collectCandidates returns the breakpoints of the pivot row, except for most of those that the ratio test cannot
// reach: if a batch of breakpoints reduces slope to 0 or less, the step length is at most the batch's maximum ratio.
func (lp *LP) collectCandidates(slope float64) []candidate {
	all, directions, reduced := lp.candidates[:0], lp.directions, lp.reduced
	limit, batchLimit, batchSlope := 1e100, 0.0, slope
	for _, e := range lp.pivotRow {
		direction := float64(directions[e.index])
		a, d := direction*e.value, direction*reduced[e.index]
		if d > limit*a || a <= pivotTolerance {
			continue
		}
		ratio := max(d, 0) / a
		all = append(all, candidate{e.index, ratio, a})
		harrisRatio, decrease := ratio+dualTolerance/a, a*(lp.upper[e.index]-lp.lower[e.index])
		batchLimit, batchSlope = max(batchLimit, harrisRatio), batchSlope-decrease
		if decrease >= slope {
			limit = min(limit, harrisRatio)
		}
		if batchSlope <= 0 {
			limit, batchLimit, batchSlope = min(limit, batchLimit), 0, slope
		}
	}
	lp.ticks += work.Ticks(len(lp.pivotRow)/3 + 2*len(all))
	lp.candidates = all
	return slices.DeleteFunc(all, func(c candidate) bool { return c.ratio > limit })
}
