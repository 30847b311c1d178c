package portfolio

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strconv"

	"github.com/satchel/satchel/encode"
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/memory"
	"github.com/satchel/satchel/portfolio/internal/incremental"
	"github.com/satchel/satchel/portfolio/internal/mus"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/work"
)

// projectAnswer drops the auxiliary variables of an answer for an encoding of f, and verifies it against f.
func projectAnswer(f *wcnf.Formula, answer wcnf.Answer) (wcnf.Answer, error) {
	if answer.Status.HasModel() {
		answer.Model = answer.Model[:f.NumVars]
	}
	if err := f.Verify(answer); err != nil {
		return wcnf.Answer{}, fmt.Errorf("internal error, no answer given: %w", err)
	}
	return answer, nil
}

// maxEnumeratedVars is below cnf.MaxVars because enumeration needs memory for unused variables too.
const maxEnumeratedVars = 1 << 26

// Enumerate yields the models of a formula, best first: all of them, or only the optima if onlyOptima is set. If ctx
// ends before the last model, the final item holds the context's error.
func Enumerate(ctx context.Context, f *wcnf.Formula, opts Options, onlyOptima bool) iter.Seq2[wcnf.Answer, error] {
	return func(yield func(wcnf.Answer, error) bool) {
		ctx, release := opts.configureContext(ctx)
		defer release()
		err := checkInput(f, opts)
		if err == nil && f.NumVars > maxEnumeratedVars {
			err = fmt.Errorf("the formula has %d variables; the limit for enumeration is 2^26", f.NumVars)
		}
		if err == nil && len(opts.Externals) > 0 {
			err = errExternalEnumeration
		} else if err == nil && opts.Proof != nil {
			err = errProofUnsupported
		}
		if err != nil {
			yield(wcnf.Answer{}, err)
			return
		}
		encoding, projection := relaxSoftClauses(f, opts.Hint), make([]cnf.Var, f.NumVars)
		for v := range projection {
			projection[v] = cnf.Var(v)
		}
		for a, err := range incremental.Enumerate(ctx, opts.solveFromScratch, encoding, projection, onlyOptima) {
			var answer wcnf.Answer
			if err == nil {
				cost := a.LowerBounds[0]
				answer, err = projectAnswer(f, wcnf.Answer{Status: a.Status, Model: a.Model, Cost: cost, LowerBound: cost})
			}
			if !yield(answer, err) || err != nil {
				return
			}
		}
	}
}

// relaxSoftClauses returns an encoding with a literal for each soft clause.
func relaxSoftClauses(f *wcnf.Formula, hint []cnf.Lit) encode.Encoding {
	e := encode.Encoding{Objectives: make([][]pb.Term, 1), Hint: hint}
	e.Hard = wcnf.Formula{NumVars: f.NumVars, Hard: f.Hard.Share(), AtMosts: f.AtMosts}
	for i, clause := range f.Soft.All() {
		var violated cnf.Lit
		if len(clause) == 1 {
			violated = clause[0].Not()
		} else {
			violated = e.Hard.NewVar().Pos()
			e.Hard.AddClause(append(clause, violated)...) // append copies: the slice has no spare capacity
		}
		e.Objectives[0] = append(e.Objectives[0], pb.Term{Lit: violated, Weight: f.Weights[i]})
	}
	return e
}

// Conflict returns the indices of a minimal unsatisfiable subset (MUS) of the hard clauses of an unsatisfiable
// formula. The result is deterministic. Indices from f.Hard.Len() on refer to f.AtMosts.
func Conflict(ctx context.Context, f *wcnf.Formula) (clauses []int, err error) {
	if err := checkInput(f, Options{}); err != nil {
		return nil, err
	}
	ctx, release := memory.WithLimit(ctx, 0)
	defer release()
	hard := &wcnf.Formula{NumVars: f.NumVars, Hard: f.Hard, AtMosts: f.AtMosts}
	if len(f.AtMosts) == 0 { // normalization would change the indices of at-most constraints
		compacted := solvers.NewProblem(hard, work.NewClock(ctx))
		if compacted == nil {
			return nil, context.Cause(ctx)
		}
		hard = &compacted.Formula
	}
	subset, err := new(mus.Extractor).Extract(ctx, encode.LabelHardConstraints(hard))
	if subset == nil {
		return nil, cmp.Or(err, context.Cause(ctx))
	}
	for _, label := range subset.Labels {
		index, _ := strconv.Atoi(label)
		clauses = append(clauses, index)
	}
	slices.Sort(clauses)
	return clauses, nil
}
