package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/satchel/satchel/encode/instance"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/input"
	"github.com/satchel/satchel/portfolio"
)

// verifyProof extends v, the verdict on the answer's model, with that on the proof.
func (f *verifyFlags) verifyProof(
	ctx context.Context, formula *wcnf.Formula, origin wcnf.Origin, answer wcnf.Answer, in *instance.Instance, v verdict,
) (verdict, error) {
	file, err := input.Open(f.proofPath)
	if err != nil {
		return verdict{}, err
	}
	defer file.Close()
	err = portfolio.CheckProof(ctx, formula, origin, answer, file)
	if _, isRejected := errors.AsType[*portfolio.ProofError](err); isRejected {
		v.Verdict, v.Reason = "wrong", err.Error()
		return v, nil
	} else if err != nil {
		return verdict{}, fmt.Errorf("%s: %w", input.GetDisplayName(f.proofPath), err)
	}
	var claim string
	switch {
	case answer.Status == wcnf.Unsatisfiable:
		claim = "that there is no model"
	case answer.Status == wcnf.Optimum:
		claim = "that this is optimal"
	case answer.LowerBound > 0:
		claim = "the lower bound " + in.Units().Format(answer.LowerBound)
	default:
		return v, nil
	}
	if answer.Status.HasModel() {
		v.Reason += ", and the proof shows " + claim
	} else {
		v.Verdict, v.Reason = "valid", "the proof shows "+claim
	}
	v.IsProved = true
	return v, nil
}
