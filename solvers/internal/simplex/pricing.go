package simplex

import (
	"github.com/satchel/satchel/internal/sliceutil"
	"github.com/satchel/satchel/solvers/work"
)

// pricing is the state of dual steepest-edge pricing (Forrest and Goldfarb, 1992).
type pricing struct {
	norms      []float64 // by position: the steepest-edge weights
	violations []float64 // by position: the squared bound violation, or unlisted if infeasible lacks the position
	infeasible []int32   // a superset of the positions with a violation
	scanStart  int       // an index into infeasible
}

const unlisted = -1

func (s *pricing) copyFrom(from *pricing) {
	s.norms, s.violations = append(s.norms[:0], from.norms...), append(s.violations[:0], from.violations...)
	s.infeasible, s.scanStart = append(s.infeasible[:0], from.infeasible...), from.scanStart
}

func (lp *LP) resetPricing() {
	lp.violations, lp.infeasible = sliceutil.Resize(lp.violations[:0], len(lp.basis), unlisted), lp.infeasible[:0]
	for p := range lp.basis {
		lp.addToBasicValue(int32(p), 0)
	}
}

// addToBasicValue adds change to the value of the basic variable at position p, and updates its violation.
func (lp *LP) addToBasicValue(p int32, change float64) {
	v := lp.basis[p]
	x := lp.x[v] + change
	lp.x[v] = x
	violation := lp.lower[v] - x
	if x > lp.upper[v] {
		violation = x - lp.upper[v]
	}
	if violation > primalTolerance {
		if lp.violations[p] == unlisted {
			lp.infeasible = append(lp.infeasible, p)
		}
		lp.violations[p] = violation * violation
	} else if lp.violations[p] > 0 {
		lp.violations[p] = 0
	}
}

// chooseLeaving returns the basis position of the leaving variable, or -1 if the basis is primal feasible. It compares
// at most scanLimit infeasible positions, and the next call continues after them.
func (lp *LP) chooseLeaving(scanLimit int) int32 {
	list, k := lp.infeasible, lp.scanStart
	if len(list) <= scanLimit {
		k = 0
	}
	best, bestScore := int32(-1), 0.0
	for scanned := 0; scanned < min(scanLimit, len(list)); {
		if k >= len(list) {
			k = 0
		}
		p := list[k]
		violation := lp.violations[p]
		if violation == 0 {
			lp.violations[p], list[k], list = unlisted, list[len(list)-1], list[:len(list)-1]
			continue
		}
		if violation > bestScore*lp.norms[p] || best < 0 {
			best, bestScore = p, violation/lp.norms[p]
		}
		k, scanned = k+1, scanned+1
	}
	lp.ticks += work.Ticks(min(scanLimit, len(lp.infeasible)) / 2)
	lp.infeasible, lp.scanStart = list, k
	return best
}

// updateNorms updates the steepest-edge weights for a pivot at position p. lp.rho must be sign times row p of the basis
// inverse.
func (lp *LP) updateNorms(p int32, pivot, sign float64) {
	const minNorm = 1e-4
	norm, tau := 0.0, lp.scratch
	for _, e := range lp.rho {
		lp.addToRow(e.index, sign*e.value)
		norm += e.value * e.value
	}
	lp.solution = lp.ftran(lp.solution, false)
	for _, e := range lp.solution {
		tau[e.index] = e.value
	}
	inverse := 1 / pivot
	for _, e := range lp.column {
		ratio := e.value * inverse
		updated := lp.norms[e.index] + ratio*(ratio*norm-2*tau[e.index])
		if updated < minNorm {
			updated = minNorm
		}
		lp.norms[e.index] = updated
	}
	lp.norms[p] = max(norm*inverse*inverse, minNorm)
	for _, e := range lp.solution {
		tau[e.index] = 0
	}
	lp.ticks += work.Ticks((len(lp.rho) + len(lp.solution) + len(lp.column)) / 3)
}
