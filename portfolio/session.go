package portfolio

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/satchel/satchel/encode"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/portfolio/internal/incremental"
	"github.com/satchel/satchel/portfolio/internal/mus"
)

// Session solves one model incrementally, and keeps learnt clauses and cores between solves. Between solves, variables
// and constraints can be added to the model, and its weights and objectives can change. A session is not safe for
// concurrent use, and a solve with assumptions or an enumeration can modify the model.
type Session struct {
	model      *encode.Model
	opts       Options
	solver     incremental.Solver
	extractor  mus.Extractor
	projection []encode.IntExpr // nil for the named variables
}

// NewSession returns a session for m. It holds no goroutines or files, and does not need to be closed.
func NewSession(m *encode.Model, opts Options) *Session {
	solver := incremental.Solver{SolveFromScratch: opts.solveFromScratch, Incremental: true}
	return &Session{model: m, opts: opts, solver: solver}
}

// Solve solves the current state of the model, like the function [Solve]. The assumptions are hard constraints for this
// call only, and can be part of Solution.Conflict.
func (s *Session) Solve(ctx context.Context, assumptions ...encode.Expr) (*encode.Solution, error) {
	ctx, release := s.opts.configureContext(ctx)
	defer release()
	e, err := s.encodeModel(assumptions)
	if err != nil {
		return s.model.Unsolved(), err
	}
	s.solver.Improved = s.newImprovedCallback(assumptions)
	a, err := s.solver.Solve(ctx, e)
	if err != nil {
		return s.model.Unsolved(), err
	}
	solution, err := s.model.Decode(a, assumptions...)
	if err != nil || a.Status != wcnf.Unsatisfiable || s.opts.SkipConflict {
		return cmp.Or(solution, s.model.Unsolved()), err
	}
	conflict, err := s.extractor.Extract(ctx, e)
	if conflict != nil {
		solution.Conflict = conflict.Labels
		for _, i := range conflict.Assumed {
			solution.Conflict = append(solution.Conflict, assumptions[i].String())
		}
	}
	return solution, err
}

func (s *Session) encodeModel(assumptions []encode.Expr) (encode.Encoding, error) {
	if len(s.opts.Hint) > 0 || s.opts.Progress != nil {
		return encode.Encoding{}, errors.New(
			"Options.Hint and Options.Progress are for formulas: for a model, use Model.Hint and Options.Improved")
	}
	e, err := s.model.Encoding(assumptions...)
	if s.opts.Proof != nil {
		return e, errProofUnsupported
	}
	return e, errors.Join(err, s.opts.Validate())
}

// newImprovedCallback returns a function that decodes an answer and calls Options.Improved if its objectives are
// better. The solver's cost can overestimate them: the encoding may count a satisfied soft constraint as violated.
func (s *Session) newImprovedCallback(assumptions []encode.Expr) func(encode.Answer) {
	if s.opts.Improved == nil {
		return nil
	}
	var best *encode.Solution
	return func(a encode.Answer) {
		// A decoding error is ignored here. Solve reports it if the final answer has it too.
		if next, err := s.model.Decode(a, assumptions...); err == nil && (best == nil || next.Better(best)) {
			best = next
			s.opts.Improved(next)
		}
	}
}

// Project makes Optima and Ranked yield one solution, the best, for each combination of the values of xs. Without
// arguments it restores the default, which is the model's named variables.
func (s *Session) Project(xs ...encode.IntExpr) { s.projection = append([]encode.IntExpr(nil), xs...) }

// Optima yields every optimal solution of the current model. If ctx ends first, the last item is its error, or
// ErrMemoryLimit if the memory limit was reached.
func (s *Session) Optima(ctx context.Context, assumptions ...encode.Expr) iter.Seq2[*encode.Solution, error] {
	return s.enumerateSolutions(ctx, true, slices.Clone(assumptions))
}

// Ranked is like Optima, but yields all solutions, best first: stop after k for the k best. Each has the status Optimum
// and a lower bound relative to the solutions not yet yielded. The model must not change during the iteration.
func (s *Session) Ranked(ctx context.Context, assumptions ...encode.Expr) iter.Seq2[*encode.Solution, error] {
	return s.enumerateSolutions(ctx, false, slices.Clone(assumptions))
}

// ParetoFront yields one solution for each Pareto-optimal combination of the objectives' values, in lexicographic
// order. Each has the status Optimum, and bounds relative to the solutions that no earlier one dominates. It ends like
// Optima.
func (s *Session) ParetoFront(ctx context.Context, assumptions ...encode.Expr) iter.Seq2[*encode.Solution, error] {
	assumptions = slices.Clone(assumptions)
	return s.decodeAnswers(ctx, assumptions, func(ctx context.Context) (answerSequence, error) {
		e, err := s.encodeModel(assumptions)
		return incremental.EnumerateParetoFront(ctx, s.opts.solveFromScratch, e), err
	})
}

type answerSequence = iter.Seq2[encode.Answer, error]

func (s *Session) enumerateSolutions(
	ctx context.Context, onlyOptima bool, assumptions []encode.Expr,
) iter.Seq2[*encode.Solution, error] {
	return s.decodeAnswers(ctx, assumptions, func(ctx context.Context) (answerSequence, error) {
		if err := s.model.Validate(); err != nil {
			return nil, err
		}
		projection := s.model.EncodeProjection(s.projection)
		e, err := s.encodeModel(assumptions)
		return incremental.Enumerate(ctx, s.opts.solveFromScratch, e, projection, onlyOptima), err
	})
}

// decodeAnswers yields the solutions for the sequence that startSequence returns, until the first error.
func (s *Session) decodeAnswers(
	ctx context.Context, assumptions []encode.Expr, startSequence func(context.Context) (answerSequence, error),
) iter.Seq2[*encode.Solution, error] {
	return func(yield func(*encode.Solution, error) bool) {
		ctx, release := s.opts.configureContext(ctx)
		defer release()
		answers, err := startSequence(ctx)
		if err == nil && len(s.opts.Externals) > 0 {
			err = errExternalEnumeration
		}
		if err != nil {
			yield(nil, err)
			return
		}
		for a, err := range answers {
			var solution *encode.Solution
			if err == nil {
				solution, err = s.model.Decode(a, assumptions...)
			}
			if !yield(solution, err) || err != nil {
				return
			}
		}
	}
}
