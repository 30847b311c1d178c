package main

import (
	"cmp"
	"context"
	"iter"
	"strconv"

	"github.com/satchel/satchel/encode"
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/instance"
	"github.com/satchel/satchel/encode/opb"
	"github.com/satchel/satchel/portfolio"
)

type opbProblem struct {
	*opb.Problem
	detailFlags
	file *instance.Instance
}

// parseLineLabel returns the line number that opb.Problem uses as a constraint's label.
func parseLineLabel(label string) int {
	line, _ := strconv.Atoi(label)
	return line
}

func (p *opbProblem) buildResult(s *encode.Solution) result {
	r, units := result{Status: s.Status, ClaimedBy: s.ClaimedBy}, p.File.Units
	if p.why {
		for _, label := range s.Conflict {
			r.Conflict = append(r.Conflict, constraintLocation{Line: parseLineLabel(label)})
		}
	}
	if p.HasObjective && !p.Maximized && s.Status != encode.Infeasible {
		r.LowerBound = formatCost(units, uint64(s.LowerBound-units.Offset))
	}
	if !s.Status.HasModel() {
		return r
	}
	if p.HasObjective {
		r.Cost = formatCost(units, uint64(s.Cost-units.Offset))
	} else {
		r.Status = encode.Feasible
	}
	model := make(cnf.Model, len(p.File.Names))
	for name, value := range s.Values() {
		v, _ := p.File.FindVar(name)
		model[v] = value
	}
	r.Model = new(p.file.FormatModel(model))
	if p.violated {
		r.Violated = []constraintLocation{}
		for _, v := range s.GivenUp {
			r.Violated = append(r.Violated, constraintLocation{parseLineLabel(v.Label), formatCost(units, uint64(v.Weight))})
		}
	}
	return r
}

func (p *opbProblem) solve(ctx context.Context, options portfolio.Options, onProgress func(result)) (result, error) {
	options.Improved = func(s *encode.Solution) {
		if lifted, err := p.LiftSolution(s); err == nil {
			onProgress(p.buildResult(lifted))
		}
	}
	options.SkipConflict = !p.why
	solution, err := portfolio.Solve(ctx, p.Model, options)
	solution, liftErr := p.LiftSolution(solution)
	return p.buildResult(solution), cmp.Or(err, liftErr)
}

func (p *opbProblem) enumerateSolutions(
	ctx context.Context, options portfolio.Options, onlyOptima bool,
) iter.Seq2[result, error] {
	if err := p.File.CheckUnrestricted(); err != nil {
		return func(yield func(result, error) bool) { yield(result{}, err) }
	}
	session := portfolio.NewSession(p.Model, options)
	if onlyOptima {
		return mapResults(session.Optima(ctx), p.buildResult)
	}
	return mapResults(session.Ranked(ctx), p.buildResult)
}
