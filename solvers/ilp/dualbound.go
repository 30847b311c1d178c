package ilp

import (
	"math"
	"math/bits"

	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/work"
)

// computeSafeDualBound returns the Lagrangian bound for factor*multipliers under the current column bounds, in integer
// arithmetic. r.reducedCosts holds the costs on entry and the reduced costs on return. The bound is valid for
// any multipliers, so floating-point error in the simplex can only weaken it (Neumaier and Shcherbina, 2004).
func (r *relaxation) computeSafeDualBound(multipliers []float64, factor float64) int64 {
	var sum int64
	magnitudeBudget := float64(1 << 61) // prevents int64 overflow in sum and r.reducedCosts
	touched := len(r.rows) + len(r.reducedCosts)
	r.proof.multipliers = r.proof.multipliers[:0]
	for i, y := range multipliers {
		c := &r.rows[i]
		y *= factor * c.scale
		if y < 1 || math.IsNaN(y) {
			continue
		}
		magnitude := math.Abs(float64(c.bound))
		for _, t := range c.terms {
			magnitude += math.Abs(float64(t.Coefficient))
		}
		if y*(magnitude+1) > magnitudeBudget {
			continue
		}
		magnitudeBudget -= y * (magnitude + 1)
		multiplier := int64(y)
		if r.proof.log != nil {
			r.proof.multipliers = append(r.proof.multipliers, rowMultiplier{i, uint64(multiplier)})
		}
		sum += multiplier * c.bound
		for _, t := range c.terms {
			r.reducedCosts[t.Index] -= multiplier * int64(t.Coefficient)
		}
		touched += len(c.terms)
	}
	for j, d := range r.reducedCosts {
		lower, upper := r.getBounds(j)
		sum += min(d*lower, d*upper)
	}
	r.clock.AddTicks(work.Ticks(touched / 2))
	return sum
}

// computeBound returns a lower bound on the cost of any model that extends the trail, from the LP duals.
func (r *relaxation) computeBound() uint64 {
	for j, c := range r.costs {
		r.reducedCosts[j] = r.scaleToExact(c)
	}
	r.proof.usesCosts = true
	r.exactBound = r.computeSafeDualBound(r.lp.Duals(), math.Ldexp(1/r.scale, r.shift))
	return r.convertToCost(r.exactBound)
}

// scaleToExact converts a multiple of r.unit to the scale of exact bounds, and rounds down.
func (r *relaxation) scaleToExact(units uint64) int64 {
	if r.shift >= 0 {
		return int64(units << r.shift)
	}
	return int64(units >> -r.shift)
}

// convertToCost converts an exact bound to a cost, rounded up to r.base plus a multiple of r.unit.
func (r *relaxation) convertToCost(exact int64) uint64 {
	if exact <= 0 {
		return r.base
	}
	var units, overflow uint64
	if r.shift >= 0 {
		units = uint64(exact-1)>>r.shift + 1
	} else {
		overflow, units = bits.Mul64(uint64(exact), 1<<-r.shift)
	}
	high, cost := bits.Mul64(units, r.unit)
	if overflow|high != 0 {
		return solvers.Infinity
	}
	return solvers.AddCosts(r.base, cost)
}

// computeFarkasBound is computeSafeDualBound for the LP's dual ray, without costs. A positive result proves that the
// node is infeasible.
func (r *relaxation) computeFarkasBound() int64 {
	var maxMultiplier float64
	ray := r.lp.Ray()
	for _, y := range ray {
		maxMultiplier = max(maxMultiplier, y)
	}
	clear(r.reducedCosts)
	r.proof.usesCosts = false
	return r.computeSafeDualBound(ray, (1<<36)/maxMultiplier)
}
