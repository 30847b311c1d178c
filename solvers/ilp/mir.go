package ilp

import (
	"slices"

	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// findMIRCuts appends, for each binding inequality of the problem, its most efficacious complemented mixed-integer
// rounding cut (Marchand and Wolsey, 2001). The divisors are the coefficients of the fractional columns.
func (r *relaxation) findMIRCuts(cuts []row) []row {
	x, maxDivisors := r.lp.X(), params.ILPMIRMaxDivisors.Get(r.clock)
	var divisors []int64
	for i := range r.rows {
		c := &r.rows[i]
		if c.origin != originModel || c.scale == 1 || !r.lp.IsBinding(i) {
			continue
		}
		divisors = divisors[:0]
		for _, t := range c.terms {
			divisor := int64(max(t.Coefficient, -t.Coefficient))
			isFractional := getFractionality(x[t.Index]) > integralTolerance
			if isFractional && len(divisors) < maxDivisors && !slices.Contains(divisors, divisor) {
				divisors = append(divisors, divisor)
			}
		}
		r.clock.AddTicks(work.Ticks(len(c.terms) * (1 + 12*len(divisors))))
		best, bestEfficacy := row{}, 0.0
		for _, divisor := range divisors {
			cut, ok := r.sum.deriveMIRCut(c, divisor, x)
			if ok && cut.computeEfficacy(x) > bestEfficacy {
				best, bestEfficacy = cut, cut.computeEfficacy(x)
			}
		}
		if bestEfficacy > 0 {
			cuts = append(cuts, best)
			r.clock.AddCount("MIR cuts", 1)
		}
	}
	return cuts
}

// deriveMIRCut complements the columns of c that exceed 1/2 in x, and applies mixed-integer rounding to c/divisor.
func (s *rowSum) deriveMIRCut(c *row, divisor int64, x []float64) (cut row, ok bool) {
	s.reset()
	s.addRow(c, 1)
	for _, t := range c.terms {
		if x[t.Index] > 0.5 {
			s.bound -= int64(t.Coefficient)
		}
	}
	getRemainder := func(a int64) int64 { return (a%divisor + divisor) % divisor }
	boundRemainder := getRemainder(s.bound)
	roundValue := func(a int64) int64 {
		return (a-getRemainder(a))/divisor*boundRemainder + min(getRemainder(a), boundRemainder)
	}
	s.bound = roundValue(s.bound)
	for _, t := range c.terms {
		a := int64(t.Coefficient)
		s.coefficients[t.Index] = roundValue(a)
		if x[t.Index] > 0.5 {
			s.coefficients[t.Index] = -roundValue(-a)
			s.bound -= roundValue(-a)
		}
	}
	return s.toCut(len(c.terms))
}
