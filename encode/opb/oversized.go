package opb

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/satchel/satchel/encode"
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/internal/input"
)

// oversizedTerms are the largest terms of an objective whose coefficients add up to more than 2^63-1. They have the
// coefficient 0 in File.coefficients, so costs are exact only for assignments in which all of them are false.
type oversizedTerms struct {
	indices []int
	minCost uint64 // a lower bound on the cost of an assignment in which one of them is true
	err     error  // wraps ErrUnsupported; nil if there is no such term
}

// removeOversizedTerms sets the largest cost-increasing coefficients of the objective in p.numbers to 0, until the
// magnitudes of the others add up to at most 2^63-1.
func (p *parser) removeOversizedTerms(s *statement, isMaximized bool) {
	decimals := p.getMaxDecimalPlaces()
	type term struct {
		index     int
		magnitude uint64 // at most 2^63
	}
	var increasing []term
	var sum uint64
	for i, number := range p.numbers {
		magnitude, ok := number.ScaleToInteger(decimals)
		if !ok || magnitude > math.MaxInt64 {
			magnitude = math.MaxInt64 + 1
		}
		switch {
		case number.Negative == isMaximized:
			increasing = append(increasing, term{i, magnitude})
		case sum+magnitude > math.MaxInt64:
			return // addStatement reports the overflow
		default:
			sum += magnitude
		}
	}
	slices.SortStableFunc(increasing, func(a, b term) int { return cmp.Compare(a.magnitude, b.magnitude) })
	for ; len(increasing) > 0 && sum+increasing[0].magnitude <= math.MaxInt64; increasing = increasing[1:] {
		sum += increasing[0].magnitude
	}
	if len(increasing) == 0 {
		return
	}
	oversized := &p.file.oversized
	oversized.err = p.ErrorAt(s.line, describeOverflow(decimals))
	for _, t := range increasing {
		oversized.indices = append(oversized.indices, s.firstTerm+t.index)
		p.numbers[t.index] = input.Decimal{}
	}
	// Without the removed terms, the scale of the costs may be smaller.
	oversized.minCost = increasing[0].magnitude
	for range decimals - p.getMaxDecimalPlaces() {
		oversized.minCost /= 10
	}
}

// checkOversizedTerms returns an error that wraps ErrUnsupported if the cost of m is not representable.
func (f *File) checkOversizedTerms(m cnf.Model) error {
	if slices.ContainsFunc(f.oversized.indices, func(i int) bool { return f.isTermTrue(i, m) }) {
		return fmt.Errorf("the cost of the model is out of range: %w", f.oversized.err)
	}
	return nil
}

// BuildRestrictedProblem is BuildProblem that also accepts an objective whose coefficients add up to more than 2^63-1.
// It then constrains the largest terms to be false. Pass each solution to Problem.LiftSolution.
func (f *File) BuildRestrictedProblem(ctx context.Context) (*Problem, error) {
	p, err := f.buildModel(ctx)
	if err != nil {
		return nil, err
	}
	for _, i := range f.oversized.indices {
		p.Hard(encode.Not(encode.And(p.buildLiterals(f.factors.At(i))...)))
	}
	return p, p.Validate()
}

// CheckUnrestricted returns an error that wraps ErrUnsupported if BuildRestrictedProblem excludes assignments.
func (f *File) CheckUnrestricted() error { return f.oversized.err }

// LiftSolution returns a copy of s whose Status and LowerBound also hold for the assignments that
// BuildRestrictedProblem excludes. The error wraps ErrUnsupported if only those can be models.
func (p *Problem) LiftSolution(s *encode.Solution) (*encode.Solution, error) {
	lifted, oversized := *s, &p.File.oversized
	switch offset := p.File.Units.Offset; {
	case oversized.err == nil:
	case s.Status == encode.Infeasible:
		return &encode.Solution{LowerBound: offset}, oversized.err
	case uint64(s.LowerBound-offset) > oversized.minCost:
		lifted.LowerBound = int64(oversized.minCost) + offset
		lifted.Status = min(s.Status, encode.Feasible)
	}
	return &lifted, nil
}
