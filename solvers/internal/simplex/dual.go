package simplex

import (
	"math"
	"slices"

	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// Status is the reason why Solve returned.
type Status uint8

// The outcomes of Solve.
const (
	Optimal    Status = iota
	Infeasible        // see Ray
	CutOff            // the objective exceeds the cutoff
	Unfinished        // the iteration limit was reached, or the clock stopped
)

const (
	primalTolerance = 1e-7
	dualTolerance   = 1e-9
	pivotTolerance  = 1e-7
)

// Solve runs up to maxIterations of the dual simplex from the current basis.
func (lp *LP) Solve(cutoff float64, maxIterations int) Status {
	if lp.factored && !lp.needsRefactoring() {
		lp.computePrimalValues()
	} else {
		lp.refactorBasis()
	}
	return lp.runIterations(cutoff, maxIterations, true)
}

// StrongBranch returns the objective after at most maxIterations with the basic column j fixed to value, or +Inf if
// that LP is infeasible. It restores the basis and the bounds. It must follow a call of Solve.
func (lp *LP) StrongBranch(j int, value, cutoff float64, maxIterations int) float64 {
	if lp.position[j] < 0 {
		return lp.objective
	}
	lp.saved.copyFrom(&lp.state)
	lower, upper, updateCount := lp.lower[j], lp.upper[j], len(lp.updates)
	lp.lower[j], lp.upper[j] = value, value
	lp.addToBasicValue(lp.position[j], 0)
	objective := math.Inf(1)
	if lp.runIterations(cutoff, maxIterations, false) != Infeasible {
		objective = lp.objective
	}
	lp.lower[j], lp.upper[j] = lower, upper
	lp.truncateUpdates(updateCount)
	lp.state, lp.saved = lp.saved, lp.state
	lp.ticks += work.Ticks(len(lp.x) / 4)
	return objective
}

func (lp *LP) runIterations(cutoff float64, maxIterations int, mayRefactor bool) Status {
	minScanLimit := params.SimplexMinPricingScan.Get(lp.clock)
	for i := 0; ; i++ {
		ticks := lp.ticks
		lp.ticks = 0
		if !lp.clock.AddTicks(ticks+10) || i == maxIterations {
			return Unfinished
		}
		if lp.objective > cutoff {
			return CutOff
		}
		// The limit keeps pricing from dominating hypersparse iterations.
		p := lp.chooseLeaving(minScanLimit + int(ticks/2))
		if p < 0 {
			return Optimal
		}
		feasible, accurate := lp.performPivot(p)
		lp.chargeUpdates()
		switch {
		case !feasible:
			return Infeasible
		case !accurate && !mayRefactor:
			return Unfinished
		case !accurate || mayRefactor && lp.needsRefactoring():
			lp.refactorBasis()
		}
	}
}

// performPivot performs one iteration in which the variable at basis position p leaves. accurate is false if ftran and
// btran disagree on the pivot element. The basis is then unchanged and must be refactored.
func (lp *LP) performPivot(p int32) (feasible, accurate bool) {
	leaving := lp.basis[p]
	target, sign := lp.lower[leaving], -1.0
	if lp.x[leaving] > lp.upper[leaving] {
		target, sign = lp.upper[leaving], 1
	}
	lp.addToPosition(p, sign)
	lp.rho = lp.btran(lp.rho, true)
	lp.computePivotRow()
	best, flips := lp.runRatioTest(math.Abs(lp.x[leaving] - target))
	entering := best.v
	if entering < 0 {
		return false, true
	}
	lp.scatterColumn(int(entering), 1)
	lp.column = lp.ftran(lp.column, true)
	pivot, alpha := 0.0, best.alpha*float64(lp.directions[entering])
	if k := findEntry(lp.column, p); k >= 0 {
		pivot = lp.column[k].value
	}
	if math.Abs(sign*pivot-alpha) > 1e-6*math.Abs(pivot) && len(lp.updates) > 0 || pivot == 0 {
		return true, false
	}
	lp.flipBounds(flips)
	move := (lp.x[leaving] - target) / pivot
	lp.objective += move * lp.reduced[entering]
	if reduced := lp.reduced; best.ratio > 0 {
		for _, e := range lp.pivotRow {
			reduced[e.index] -= best.ratio * e.value
		}
	}
	lp.reduced[entering], lp.reduced[leaving] = 0, -sign*best.ratio
	lp.updateNorms(p, pivot, sign)
	for _, e := range lp.column {
		lp.addToBasicValue(e.index, -move*e.value)
	}
	lp.x[leaving], lp.directions[leaving], lp.directions[entering] = target, int8(-sign), 0
	if lp.lower[leaving] == lp.upper[leaving] {
		lp.directions[leaving] = 0
	}
	lp.basis[p], lp.position[entering], lp.position[leaving] = entering, p, -1
	lp.addToBasicValue(p, move)
	lp.updateBasis(p, pivot, sign)
	lp.ticks += work.Ticks(len(lp.column) + len(lp.pivotRow)/6)
	return true, true
}

// computePivotRow sets pivotRow to the product of rho and the columns of the nonbasic variables that are not fixed.
func (lp *LP) computePivotRow() {
	n, elementCount := lp.numCols, 0
	for _, r := range lp.rho {
		elementCount += addMultiple(lp.scratch, lp.getUnfixedElements(r.index), r.value)
	}
	row := slices.Grow(lp.pivotRow[:0], min(n, elementCount)+len(lp.rho)+1)
	row = row[:cap(row)]
	sums, directions, size := lp.scratch[:n], lp.directions, 0
	// The loops store every element and advance size conditionally, which avoids unpredictable branches.
	if elementCount < n {
		for _, r := range lp.rho {
			for _, e := range lp.getUnfixedElements(r.index) {
				row[size], sums[e.index] = entry{e.index, sums[e.index]}, 0
				size += countPivotElement(row[size].value, directions[e.index])
			}
		}
	} else {
		for j, sum := range sums {
			row[size] = entry{int32(j), sum}
			size += countPivotElement(sum, directions[j])
		}
		clear(sums)
	}
	for _, r := range lp.rho {
		row[size] = entry{int32(n) + r.index, -r.value}
		size += countPivotElement(r.value, directions[n+int(r.index)])
	}
	lp.pivotRow = row[:size]
	lp.ticks += work.Ticks(elementCount/6 + min(n, elementCount)/4 + 2*len(lp.rho))
}

// countPivotElement returns 1 if value and direction are both non-zero, and otherwise 0.
func countPivotElement(value float64, direction int8) (count int) {
	if value*value > zeroTolerance*zeroTolerance {
		count = 1
	}
	return count & int(direction)
}

// flipBounds moves the given nonbasic variables to their opposite bounds, and updates the basic variables.
func (lp *LP) flipBounds(flips []candidate) {
	if len(flips) == 0 {
		return
	}
	for _, c := range flips {
		change := float64(lp.directions[c.v]) * (lp.upper[c.v] - lp.lower[c.v])
		lp.scatterColumn(int(c.v), change)
		lp.x[c.v], lp.directions[c.v] = lp.x[c.v]+change, -lp.directions[c.v]
		lp.objective += change * lp.reduced[c.v]
	}
	lp.solution = lp.ftran(lp.solution, false)
	for _, e := range lp.solution {
		lp.addToBasicValue(e.index, -e.value)
	}
	lp.ticks += work.Ticks(len(lp.solution) / 2)
}
