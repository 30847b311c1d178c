package main

import (
	"context"
	"iter"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/instance"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/portfolio"
)

// wcnfProblem is a WCNF file, or an OPB file whose constraints are translated one by one for a proof.
type wcnfProblem struct {
	detailFlags
	formula *wcnf.Formula
	file    *instance.Instance
	lines   wcnf.Lines // empty unless a detail flag or --proof is set
	hint    []cnf.Lit
}

// buildBounds returns the result without its model.
func (p *wcnfProblem) buildBounds(a wcnf.Answer) result {
	r := result{Status: a.Status, ClaimedBy: a.ClaimedBy}
	units := p.file.Units()
	if !p.file.HasObjective() {
		if a.Status.HasModel() {
			r.Status = wcnf.Satisfiable
		}
		return r
	}
	if a.Status != wcnf.Unsatisfiable && !units.Negated {
		r.LowerBound = formatCost(units, a.LowerBound)
	}
	if a.Status.HasModel() {
		r.Cost = formatCost(units, a.Cost)
	}
	return r
}

func (p *wcnfProblem) buildResult(a wcnf.Answer) result {
	r := p.buildBounds(a)
	if !a.Status.HasModel() {
		return r
	}
	r.Model = new(p.file.FormatModel(a.Model))
	if p.violated {
		r.Violated = []constraintLocation{}
		for i, clause := range p.formula.Soft.All() {
			if p.file.OPB == nil && !a.Model.Satisfies(clause) {
				weight := formatCost(p.formula.Units(), p.formula.Weights[i])
				r.Violated = append(r.Violated, constraintLocation{p.lines.Soft[i], weight})
			}
		}
	}
	return r
}

func (p *wcnfProblem) solve(ctx context.Context, options portfolio.Options, onProgress func(result)) (result, error) {
	options.Hint = p.hint
	options.Progress = func(progress portfolio.Progress) {
		r := p.buildBounds(wcnf.Answer{Status: progress.Status, Cost: progress.Cost, LowerBound: progress.LowerBound})
		r.reconstructModel = func() (result, error) {
			answer, err := progress.Answer()
			return p.buildResult(answer), err
		}
		onProgress(r)
	}
	answer, err := portfolio.Solve(ctx, p.formula, options)
	r := p.buildResult(answer)
	r.hasProof = options.Proof != nil
	if err != nil || answer.Status != wcnf.Unsatisfiable || !p.why {
		return r, err
	}
	r.Conflict, err = locateConflict(ctx, p.formula, slices.Concat(p.lines.Hard, p.lines.AtMosts))
	if p.file.OPB != nil {
		r.Conflict = slices.Compact(r.Conflict) // an equality has two constraints
	}
	return r, err
}

// locateConflict returns the lines of a minimal unsatisfiable subset of f. hardLines has those of its hard clauses, and
// then those of its at-most constraints.
func locateConflict(ctx context.Context, f *wcnf.Formula, hardLines []int) (conflict []constraintLocation, err error) {
	indices, err := portfolio.Conflict(ctx, f)
	for _, i := range indices {
		conflict = append(conflict, constraintLocation{Line: hardLines[i]})
	}
	slices.SortFunc(conflict, func(a, b constraintLocation) int { return a.Line - b.Line })
	return conflict, err
}

func (p *wcnfProblem) enumerateSolutions(
	ctx context.Context, options portfolio.Options, onlyOptima bool,
) iter.Seq2[result, error] {
	options.Hint = p.hint
	return mapResults(portfolio.Enumerate(ctx, p.formula, options, onlyOptima), p.buildResult)
}
