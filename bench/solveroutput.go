package bench

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/satchel/satchel/encode/instance"
	"github.com/satchel/satchel/encode/opb"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/process"
	"github.com/satchel/satchel/internal/solveroutput"
)

// solverOutput keeps the answer and the bounds of one run, and discards the rest of the output as it arrives.
type solverOutput interface {
	readStdout(stdout io.Reader, start time.Time)
	// checkAnswer verifies the answer. A decomposition counts as a model whose cost is its width.
	checkAnswer(ctx context.Context, usage process.Usage) (wcnf.Answer, error)
	finishTrace(run Run) []Point
}

// errUnsupported is checkAnswer's error for a solver that does not support the instance.
var errUnsupported = errors.New("the solver answered s " + instance.Unsupported)

const outputName = "output"

func (p *preparedInstance) newOutput() solverOutput {
	if p.graph != nil {
		return &graphOutput{graph: p.graph, exact: p.exact}
	}
	return &formulaOutput{problem: p.problem}
}

// boundsRecorder collects the points of a trace.
type boundsRecorder struct {
	current Point
	points  []Point
}

// recordBounds appends next, a modified copy of r.current, to the trace if the bounds have changed.
func (r *boundsRecorder) recordBounds(next Point, start time.Time) {
	if next != r.current {
		next.At = time.Since(start)
		r.current, r.points = next, appendPoint(r.points, next)
	}
}

// finishTrace returns the points, of which the last has the bounds of the classified run.
func (r *boundsRecorder) finishTrace(run Run) []Point {
	last := Point{At: r.current.At, LowerBound: run.LowerBound, HasModel: run.HasModel, Cost: run.Cost}
	if run.Status == Optimum {
		last.LowerBound = run.Cost
	}
	if last == r.current {
		return r.points
	}
	last.At = max(last.At, run.Wall)
	return append(r.points, last)
}

// formulaOutput is the output of a MaxSAT or pseudo-Boolean solver.
type formulaOutput struct {
	boundsRecorder
	problem *instance.Instance
	output  *solveroutput.Output
	readErr error
}

func (o *formulaOutput) readStdout(stdout io.Reader, start time.Time) {
	options, units := o.problem.OutputOptions(), o.problem.Units()
	if o.problem.HasObjective() {
		options.OnBound = func(costText, lowerBoundText string) {
			next := o.current
			if cost, err := parseReportedCost(units, costText); err == nil {
				next.HasModel, next.Cost = true, cost
			}
			if bound, err := units.ParseBound(lowerBoundText); err == nil && !units.Negated {
				next.LowerBound = bound
			}
			o.recordBounds(next, start)
		}
	}
	// The monitor closes stdout when the campaign is cancelled.
	o.output, o.readErr = solveroutput.Read(context.Background(), stdout, outputName, options)
}

func (o *formulaOutput) checkAnswer(_ context.Context, usage process.Usage) (wcnf.Answer, error) {
	if o.readErr != nil {
		return wcnf.Answer{}, o.readErr
	}
	answer, err := o.problem.CheckFinalOutput(o.output, usage.TimedOut || usage.HasFailed())
	isUnsupported := func(status solveroutput.Field) bool { return status.Text == instance.Unsupported }
	if errors.Is(err, opb.ErrUnsupported) ||
		err == nil && answer.Status == wcnf.Unknown && slices.ContainsFunc(o.output.Statuses, isUnsupported) {
		return answer, errUnsupported
	}
	return answer, err
}
