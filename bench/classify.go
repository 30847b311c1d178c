package bench

import (
	"errors"
	"regexp"

	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/process"
	"github.com/satchel/satchel/internal/solveroutput"
)

// classifyResult sets the measured status of a run from the result of checkAnswer and the way the solver exited.
func (r *Run) classifyResult(answer wcnf.Answer, answerErr error, usage process.Usage) {
	if answerErr == nil && !usage.OutOfMemory {
		r.LowerBound, r.HasModel, r.Cost = answer.LowerBound, answer.Status.HasModel(), answer.Cost
	}
	// Incomplete output is tolerated after a timeout or a crash. A complete but invalid answer is always Wrong.
	_, isMalformed := errors.AsType[*wcnf.SyntaxError](answerErr)
	isIncomplete := isMalformed || errors.Is(answerErr, solveroutput.ErrTruncated) ||
		errors.Is(answerErr, solveroutput.ErrModelTooLong) || errors.Is(answerErr, errOutputLimit)
	switch {
	case usage.OutOfMemory:
		r.Status = OutOfMemory
	case errors.Is(answerErr, errUnsupported), isIncomplete && usage.TimedOut:
		r.Status, r.Note = Timeout, answerErr.Error()
	case answerErr != nil && (!isIncomplete || !usage.HasFailed()):
		r.Status, r.Note = Wrong, answerErr.Error()
	case r.HasModel && !usage.TimedOut && (answer.Status == wcnf.Optimum || answer.Cost == 0):
		r.Status = Optimum
	case r.HasModel:
		r.Status = Feasible
	case usage.TimedOut:
		r.Status = Timeout
	case answerErr == nil && answer.Status == wcnf.Unsatisfiable:
		r.Status = Unsatisfiable
	case reportsOutOfMemory(usage.StderrTail):
		r.Status, r.Note = OutOfMemory, usage.DescribeExit()
	case usage.HasFailed():
		r.Status, r.Note = Crash, usage.DescribeExit()
	default:
		r.Status, r.Note = Timeout, "ended early without an answer"
	}
}

// reportsOutOfMemory recognises how C++, Java, Python, Rust, Go and the C library report a failed allocation.
func reportsOutOfMemory(stderr string) bool {
	const pattern = `(?i)bad_alloc|out ?of ?memory|MemoryError|memory allocation of|cannot allocate|memory limit`
	matches, _ := regexp.MatchString(pattern, stderr)
	return matches
}
