// Package portfolio has the library's entry points. Solve optimises an encode.Model or a wcnf.Formula, NewSession
// solves a model incrementally, and Decompose computes a tree decomposition. Every solution and decomposition is
// verified against its input before it is returned.
package portfolio

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/satchel/satchel/encode"
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/portfolio/internal/maxsat"
	"github.com/satchel/satchel/solvers"
)

// Problem is the input of Solve: an *encode.Model, whose result is an *encode.Solution,
// or a *wcnf.Formula, whose result is a wcnf.Answer.
type Problem[Result any] interface {
	Validate() error
	Unsolved() Result
}

// Solve finds a solution of minimum cost. If ctx ends or the memory limit is reached first, it returns the best
// solution and lower bound so far, and no error. It does not change the problem.
func Solve[Result any](ctx context.Context, p Problem[Result], opts Options) (Result, error) {
	ctx, release := opts.configureContext(ctx)
	defer release()
	var result any
	var err error
	switch p := any(p).(type) {
	case *wcnf.Formula:
		result, err = p.Unsolved(), checkInput(p, opts)
		if err == nil {
			result, err = opts.solveFormula(ctx, p)
		}
	case *encode.Model:
		s := NewSession(p, opts)
		s.solver.Incremental = false
		result, err = s.Solve(ctx)
	default:
		err = fmt.Errorf("cannot solve a %T", p)
	}
	typed, _ := result.(Result)
	return typed, err
}

func (o Options) solveFormula(ctx context.Context, f *wcnf.Formula) (wcnf.Answer, error) {
	record, err := o.Proof.startRecording(f, false)
	if err != nil {
		return wcnf.Answer{}, err
	}
	answer, err := o.runPipeline(ctx, maxsat.Input{Formula: f, Hint: o.Hint, Proof: record})
	o.Proof.setAnswer(f, answer, err)
	return answer, err
}

// runPipeline solves a valid input with valid options.
func (o Options) runPipeline(ctx context.Context, input maxsat.Input) (wcnf.Answer, error) {
	config, err := o.buildConfig(ctx)
	if err != nil {
		return wcnf.Answer{}, err
	}
	if o.Progress != nil {
		config.OnProgress = func(s maxsat.Snapshot) {
			o.Progress(Progress{s.Bounds.Status, s.Bounds.Cost, s.Bounds.LowerBound, s, input.Formula})
		}
	}
	return maxsat.Solve(ctx, input, config)
}

// solveFromScratch implements incremental.SolveFunc.
func (o Options) solveFromScratch(
	ctx context.Context, f *wcnf.Formula, differences *pb.DifferenceSystem, incumbent wcnf.Answer, hint []cnf.Lit,
	onImprove func(wcnf.Answer),
) (wcnf.Answer, error) {
	if incumbent.Status.HasModel() {
		hint = incumbent.Model.Lits()
	}
	o.Progress = nil
	if reportedCost := solvers.Infinity; onImprove != nil {
		o.Progress = func(p Progress) {
			if !p.Status.HasModel() || p.Cost >= reportedCost {
				return
			}
			if answer, err := p.Answer(); err == nil { // otherwise the final answer fails verification too
				reportedCost = answer.Cost
				onImprove(answer)
			}
		}
	}
	input := maxsat.Input{Formula: f, Differences: differences, Hint: hint, LowerBound: incumbent.LowerBound}
	answer, err := o.runPipeline(ctx, input)
	if err == nil && incumbent.Status.HasModel() && (!answer.Status.HasModel() || answer.Cost > incumbent.Cost) {
		return incumbent, nil // the run was stopped before it had completed the hint
	}
	return answer, err
}

func checkInput(f *wcnf.Formula, opts Options) error {
	if f == nil {
		return errors.New("the formula is nil")
	}
	if opts.Improved != nil {
		return errors.New("Options.Improved applies only to models: use Options.Progress for a formula")
	}
	if i := slices.IndexFunc(opts.Hint, func(l cnf.Lit) bool { return int(l.Var()) >= f.NumVars }); i >= 0 {
		return fmt.Errorf("Options.Hint has the literal %v, but the formula has %d variables", opts.Hint[i], f.NumVars)
	}
	return errors.Join(opts.Validate(), f.Validate())
}

// Progress is the state of a search at one moment. It is immutable, and may be used from any goroutine.
type Progress struct {
	Status     wcnf.Status
	Cost       uint64 // of the best model, if Status.HasModel()
	LowerBound uint64

	snapshot maxsat.Snapshot
	formula  *wcnf.Formula
}

// Answer returns what Solve would have returned had it stopped at this moment. It takes time linear in the formula.
func (p Progress) Answer() (wcnf.Answer, error) { return p.snapshot.Answer(p.formula) }
