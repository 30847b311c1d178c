package main

import (
	"context"
	"encoding/json"
	"iter"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/instance"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/portfolio"
)

// result is an answer in the names and units of the input file. Absent values are nil.
type result struct {
	Status     wcnf.Status          `json:"-"`
	Cost       *json.Number         `json:"cost"`
	LowerBound *json.Number         `json:"lower_bound"`
	Model      *string              `json:"model"`
	ClaimedBy  string               `json:"claimed_by,omitempty"`
	Violated   []constraintLocation `json:"violated,omitzero"`
	Conflict   []constraintLocation `json:"conflict,omitzero"`

	// reconstructModel is set in a progress report that has only bounds. It returns the result with its model.
	reconstructModel func() (result, error)
	// hasProof is set if this is the answer that portfolio.Options.Proof has recorded.
	hasProof bool
}

// constraintLocation identifies a constraint of the input file.
type constraintLocation struct {
	Line   int          `json:"line"`
	Weight *json.Number `json:"weight,omitempty"`
}

func formatCost(units wcnf.Units, cost uint64) *json.Number {
	return new(json.Number(units.Format(cost)))
}

// problem is an input of "satchel solve".
type problem interface {
	solve(ctx context.Context, options portfolio.Options, onProgress func(result)) (result, error)
	enumerateSolutions(ctx context.Context, options portfolio.Options, onlyOptima bool) iter.Seq2[result, error]
}

// detailFlags select what an answer lists besides its model.
type detailFlags struct{ violated, why bool }

func newProblem(
	ctx context.Context, in *instance.Instance, lines wcnf.Lines, hint []cnf.Lit, details detailFlags,
) (problem, error) {
	if in.WCNF != nil {
		return &wcnfProblem{details, in.WCNF, in, lines, hint}, nil
	}
	model, err := in.OPB.BuildRestrictedProblem(ctx)
	if err != nil {
		return nil, err
	}
	model.SetHint(hint)
	return &opbProblem{model, details, in}, nil
}

// mapResults converts each value of a sequence, and stops at the first error.
func mapResults[T any](values iter.Seq2[T, error], convert func(T) result) iter.Seq2[result, error] {
	return func(yield func(result, error) bool) {
		for value, err := range values {
			if err != nil {
				yield(result{}, err)
				return
			}
			if !yield(convert(value), nil) {
				return
			}
		}
	}
}
