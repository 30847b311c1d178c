package instance

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/input"
	"github.com/satchel/satchel/internal/solveroutput"
)

// Unsupported is the text of the s line for an instance that a solver does not support.
const Unsupported = "UNSUPPORTED"

// auxiliaryModelBytes is the additional length of v lines that is allowed for a solver's auxiliary variables.
const auxiliaryModelBytes = 256 << 20

// OutputOptions returns the options with which to read a solver's output for the instance.
func (in *Instance) OutputOptions() solveroutput.Options {
	size := auxiliaryModelBytes + 12*in.NumVars()
	if in.OPB != nil {
		for _, name := range in.OPB.Names {
			size += len(name)
		}
	}
	return solveroutput.Options{MaxModelBytes: size}
}

func readOutput(
	ctx context.Context, r io.Reader, name string, options solveroutput.Options,
) (*solveroutput.Output, error) {
	text, err := input.Decode(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	defer text.Close()
	return solveroutput.Read(ctx, text, name, options)
}

// ReadAnswer is CheckOutput on the text of r, which may be compressed.
func (in *Instance) ReadAnswer(ctx context.Context, r io.Reader, name string) (wcnf.Answer, error) {
	output, err := readOutput(ctx, r, name, in.OutputOptions())
	if err != nil {
		return wcnf.Answer{}, err
	}
	return in.CheckOutput(output)
}

// CheckOutput returns the answer in a solver's output, after checking its model, cost and lower bound. It cannot
// confirm optimality or unsatisfiability. A model without an s line, or after "s UNKNOWN", is Satisfiable.
//
// The error is a *wcnf.SyntaxError if the output is malformed. It wraps solveroutput.ErrTruncated if the output
// may have been truncated by the solver's termination. With an error, the answer has only the claimed status.
func (in *Instance) CheckOutput(output *solveroutput.Output) (wcnf.Answer, error) {
	status, err := parseStatus(output)
	answer := wcnf.Answer{Status: status}
	if err == nil {
		answer, err = in.checkClaim(output, status)
	}
	if err != nil && output.Unterminated {
		err = truncationError{err}
	}
	if err != nil {
		return wcnf.Answer{Status: status}, err
	}
	return answer, nil
}

// CheckFinalOutput is CheckOutput for a solver that has exited. If wasInterrupted is set, its s line may announce a
// model that it never printed, and an earlier model is the answer.
func (in *Instance) CheckFinalOutput(output *solveroutput.Output, wasInterrupted bool) (wcnf.Answer, error) {
	answer, err := in.CheckOutput(output)
	if err != nil && wasInterrupted {
		withoutStatus := *output
		withoutStatus.Statuses = nil
		if earlier, err := in.CheckOutput(&withoutStatus); err == nil && earlier.Status.HasModel() {
			return earlier, nil
		}
	}
	return answer, err
}

type truncationError struct{ error }

func (e truncationError) Unwrap() []error { return []error{e.error, solveroutput.ErrTruncated} }

// parseStatus returns the strongest claim: an anytime solver may print SATISFIABLE before OPTIMUM FOUND.
func parseStatus(output *solveroutput.Output) (strongest wcnf.Status, err error) {
	var strongestLine int
	for _, field := range output.Statuses {
		status := wcnf.Unknown
		for status <= wcnf.Optimum && status.Line() != field.Text && field.Text != Unsupported {
			status++
		}
		switch {
		case status > wcnf.Optimum:
			return 0, output.ErrorAt(field.Line, fmt.Errorf("unknown status %s", input.Quote([]byte(field.Text))))
		case status != wcnf.Unknown && strongest != wcnf.Unknown && status.HasModel() != strongest.HasModel():
			return 0, output.ErrorAt(field.Line, fmt.Errorf("this s line contradicts the one on line %d", strongestLine))
		case status > strongest:
			strongest, strongestLine = status, field.Line
		}
	}
	return strongest, nil
}

func (in *Instance) checkClaim(output *solveroutput.Output, status wcnf.Status) (answer wcnf.Answer, err error) {
	values := output.Last
	hasValues := values != nil && len(bytes.TrimSpace(values.Words)) > 0
	switch {
	case status == wcnf.Unsatisfiable || status == wcnf.Unknown && !hasValues:
	case !hasValues && in.NumVars() > 0:
		return answer, incompleteModelError{errors.New("the answer claims a model but has no v line")}
	case !hasValues:
		answer, err = in.checkModel(output, new(solveroutput.Model), output.Cost)
	case status == wcnf.Optimum:
		answer, err = in.checkModel(output, values, output.Cost)
	default:
		answer, err = in.checkLatestModel(output, status)
	}
	if err != nil {
		return answer, err
	}
	answer.Status = max(answer.Status, status)
	if output.LowerBound.Line != 0 && in.HasObjective() && !in.Units().Negated {
		answer.LowerBound, err = in.Units().ParseBound(output.LowerBound.Text)
	}
	if answer.Status.HasModel() && answer.LowerBound > answer.Cost {
		return answer, fmt.Errorf("the answer claims the lower bound %s, but its model costs %s",
			output.LowerBound.Text, in.Units().Format(answer.Cost))
	}
	return answer, err
}

// checkLatestModel checks output that claims no optimum. If the solver was interrupted, the last o line may not belong
// to the last model, and that model may be truncated. The fallbacks are the model's own o line, then output.Previous.
func (in *Instance) checkLatestModel(output *solveroutput.Output, status wcnf.Status) (wcnf.Answer, error) {
	getModelCost := func(values *solveroutput.Model) solveroutput.Field {
		if output.CostsFollowModels {
			return values.CostAfter
		}
		return values.CostBefore
	}
	answer, err := in.checkModel(output, output.Last, output.Cost)
	if err == nil || status != wcnf.Unknown {
		return answer, err
	}
	if answer, err := in.checkModel(output, output.Last, getModelCost(output.Last)); err == nil {
		return answer, nil
	}
	if output.Previous != nil && (output.Unterminated || errors.Is(err, solveroutput.ErrTruncated)) {
		return in.checkModel(output, output.Previous, getModelCost(output.Previous))
	}
	return answer, err
}

// checkModel checks one model against the instance, and against its claimed cost if there is one.
func (in *Instance) checkModel(
	output *solveroutput.Output, values *solveroutput.Model, claimedCost solveroutput.Field,
) (wcnf.Answer, error) {
	model, err := in.parseModel(output, values)
	if err != nil {
		return wcnf.Answer{}, err
	}
	cost, err := in.Check(model)
	if err != nil {
		return wcnf.Answer{}, err
	}
	if claimedCost.Line != 0 && in.HasObjective() && !in.Units().Matches(claimedCost.Text, cost) {
		if _, isNumber := input.ParseDecimal(claimedCost.Text); !isNumber {
			err = fmt.Errorf("cost %s is not a number", input.Quote([]byte(claimedCost.Text)))
			return wcnf.Answer{}, output.ErrorAt(claimedCost.Line, err)
		}
		return wcnf.Answer{}, fmt.Errorf("the answer claims cost %.40s, but its model costs %s",
			claimedCost.Text, in.Units().Format(cost))
	}
	return wcnf.Answer{Status: wcnf.Satisfiable, Model: model, Cost: cost}, nil
}
