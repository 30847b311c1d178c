package ilp

import (
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/internal/bitset"
	"github.com/satchel/satchel/solvers/internal/simplex"
)

// rowSum accumulates an integer linear combination of rows.
type rowSum struct {
	coefficients []int64    // by column
	support      bitset.Set // a superset of the non-zero coefficients
	bound        int64
	operations   int    // since the last reset
	divisor      uint64 // of the last toCut
}

func newRowSum(columnCount int) rowSum {
	return rowSum{coefficients: make([]int64, columnCount), support: bitset.New(columnCount)}
}

func (s *rowSum) reset() {
	for j := range s.support.All() {
		s.coefficients[j] = 0
	}
	clear(s.support)
	s.bound, s.operations = 0, len(s.support)
}

func (s *rowSum) addRow(c *row, multiplier int64) {
	s.bound += multiplier * c.bound
	for _, t := range c.terms {
		s.coefficients[t.Index] += multiplier * int64(t.Coefficient)
		s.support.Add(t.Index)
	}
	s.operations += 4 + len(c.terms)
}

// toCut returns the row coefficients·x >= bound, divided by the GCD of its coefficients. ok is false if it has no terms
// or more than maxTerms, or if a coefficient exceeds 2^17 after the division, which would make the simplex unstable.
func (s *rowSum) toCut(maxTerms int) (cut row, ok bool) {
	var unit, maxCoefficient uint64
	termCount := 0
	for j := range s.support.All() {
		a := s.coefficients[j]
		if a == 0 {
			continue
		}
		if unit != 1 {
			unit = pb.GCD(uint64(max(a, -a)), unit)
		}
		maxCoefficient, termCount = max(maxCoefficient, uint64(max(a, -a))), termCount+1
	}
	s.operations += 4 * termCount
	if unit == 0 || maxCoefficient/unit > 1<<17 || termCount > maxTerms {
		return row{}, false
	}
	cut = row{bound: s.bound / int64(unit), scale: float64(unit) / float64(maxCoefficient), origin: originCut}
	if s.bound%int64(unit) > 0 {
		cut.bound++
	}
	s.divisor = unit
	cut.terms = make([]simplex.Term, 0, termCount)
	for j := range s.support.All() {
		if a := s.coefficients[j]; a != 0 {
			cut.terms = append(cut.terms, simplex.Term{Index: j, Coefficient: int32(a / int64(unit))})
		}
	}
	return cut, true
}
