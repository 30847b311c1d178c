package ilp

import (
	"cmp"
	"math"
	"slices"

	"github.com/satchel/satchel/solvers/internal/simplex"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

const (
	modulus  = 1 << 36 // multipliers are rounded to multiples of 1/modulus
	cutScale = 5040    // the right-hand side of a cut before its slack variables are substituted
)

// findGomoryCuts appends Gomory mixed-integer cuts to cuts, for the fractional columns whose tableau rows are short.
func (r *relaxation) findGomoryCuts(cuts []row) []row {
	x, minFractionality := r.lp.X(), params.ILPGomoryMinFractionality.Get(r.clock)
	var columns []int
	for j := range x {
		if getFractionality(x[j]) > minFractionality && r.lp.IsBasic(j) {
			columns = append(columns, j)
		}
	}
	getScore := func(j int) float64 { return x[j] * (1 - x[j]) / r.lp.GetTableauNorm(j) }
	slices.SortStableFunc(columns, func(a, b int) int { return cmp.Compare(getScore(b), getScore(a)) })
	r.clock.AddTicks(work.Ticks(len(x)/2 + 30*len(columns)))
	failureCount := 0
	for _, j := range columns[:min(len(columns), params.ILPGomoryMaxCuts.Get(r.clock))] {
		if r.clock.Stopped() || failureCount == params.ILPGomoryMaxFailures.Get(r.clock) {
			break
		}
		failureCount++
		c, ok := r.deriveGomoryCut(r.lp.ComputeTableauRow(j), r.getMaxCutTerms())
		if ok && c.computeEfficacy(x) > params.ILPCutMinEfficacy.Get(r.clock) {
			cuts, failureCount = append(cuts, c), 0
		}
	}
	return cuts
}

func getFractionality(x float64) float64 { return min(x, 1-x) }

// deriveGomoryCut derives a cut in integer arithmetic, so it is valid for any multipliers. The weighted sum of the rows
// and their slack variables is an equation over non-negative integers, and the cut follows from that equation taken
// modulo the constant modulus. Sums may overflow, because modulus divides 2^64.
func (r *relaxation) deriveGomoryCut(multipliers []simplex.Multiplier, maxTerms int) (cut row, ok bool) {
	sum, dense := &r.sum, r.sum.coefficients
	sum.reset()
	defer func() { r.clock.AddTicks(work.Ticks(sum.operations + 2*len(multipliers))) }()
	type weightedRow struct {
		row        *row
		multiplier int64
	}
	var weightedRows []weightedRow
	for _, y := range multipliers {
		c := &r.rows[y.Row]
		_, fraction := math.Modf(y.Value * c.scale)
		if math.Abs(fraction) < 1e-9 || !r.lp.IsBinding(int(y.Row)) || math.IsNaN(fraction) {
			continue
		}
		u := int64(math.Round(fraction * modulus))
		weightedRows = append(weightedRows, weightedRow{c, u})
		sum.addRow(c, u)
	}
	x, rhs := r.lp.X(), sum.bound
	for j := range sum.support.All() {
		if x[j] > 0.5 { // complement the column: substitute 1 - x
			rhs, dense[j] = rhs-dense[j], -dense[j]
		}
	}
	f0 := rhs & (modulus - 1)
	if f0 < modulus/100 || f0 > modulus-modulus/100 {
		return row{}, false
	}
	// computeCoefficient returns the coefficient of a variable in units of 1/precision, rounded up.
	const precision = 1 << 12
	computeCoefficient := func(a int64) int64 {
		f, denominator := a&(modulus-1), f0
		if f > f0 {
			f, denominator = modulus-f, modulus-f0
		}
		return (f*cutScale*precision + denominator - 1) / denominator
	}
	bound, roundingError := int64(cutScale), int64(0)
	for j := range sum.support.All() {
		a := dense[j]
		if a == 0 {
			continue
		}
		// Coefficients just above an integer are rounded down. Otherwise floating-point error makes every cut dense.
		w := computeCoefficient(a)
		sum.operations += 4
		if w%precision < 16 && roundingError+w%precision < precision {
			roundingError, w = roundingError+w%precision, w-w%precision
		}
		dense[j] = (w + precision - 1) / precision
		if x[j] > 0.5 {
			bound, dense[j] = bound-dense[j], -dense[j]
		}
	}
	// roundingError is below one unit and the left-hand side is an integer, so bound remains valid.
	sum.bound = bound
	for _, u := range weightedRows {
		sum.addRow(u.row, (computeCoefficient(-u.multiplier)+precision-1)/precision)
	}
	return sum.toCut(maxTerms)
}
