// Package incremental solves a sequence of related encodings, and enumerates the solutions of one.
package incremental

import (
	"context"
	"slices"

	"github.com/satchel/satchel/encode"
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/coreguided"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// SolveFunc solves f without state from earlier calls. It may start from incumbent or hint, and calls onImprove for
// each better answer.
type SolveFunc func(
	ctx context.Context, f *wcnf.Formula, differences *pb.DifferenceSystem,
	incumbent wcnf.Answer, hint []cnf.Lit, onImprove func(wcnf.Answer),
) (wcnf.Answer, error)

// Solver solves a sequence of encodings, each of which extends the hard clauses of the previous one.
type Solver struct {
	SolveFromScratch SolveFunc
	// Improved, if not nil, is called with each better answer.
	Improved func(encode.Answer)
	// Incremental runs incremental OLL before SolveFromScratch, and keeps its SAT solver and cores between solves.
	Incremental bool

	mapped              *MappedSolver
	oll                 *coreguided.Incremental
	consecutiveTimeouts int // the number of consecutive solves in which oll exceeded its budget
}

// Solve minimises the objectives lexicographically.
func (s *Solver) Solve(ctx context.Context, e encode.Encoding) (encode.Answer, error) {
	return s.solve(ctx, e, nil)
}

// solve is Solve with a known lexicographic lower bound, which may be nil.
func (s *Solver) solve(ctx context.Context, e encode.Encoding, lowerBounds []uint64) (encode.Answer, error) {
	terms, factors := e.Flatten()
	var answer wcnf.Answer
	for i, bound := range lowerBounds[:min(len(lowerBounds), len(factors))] {
		answer.LowerBound += bound * factors[i]
	}
	unflatten := func(a wcnf.Answer) encode.Answer {
		result := encode.Answer{Status: a.Status, Model: a.Model, ClaimedBy: a.ClaimedBy}
		if a.Status == wcnf.Optimum && len(factors) < len(e.Objectives) {
			result.Status = wcnf.Satisfiable
		}
		for _, factor := range factors {
			result.LowerBounds, a.LowerBound = append(result.LowerBounds, a.LowerBound/factor), a.LowerBound%factor
		}
		return result
	}
	var onImprove func(wcnf.Answer)
	if s.Improved != nil {
		onImprove = func(a wcnf.Answer) { s.Improved(unflatten(a)) }
	}
	var err error
	if s.Incremental {
		answer, err = s.solveIncrementally(ctx, e, terms, answer.LowerBound, onImprove)
	}
	if err == nil && answer.Status != wcnf.Optimum && answer.Status != wcnf.Unsatisfiable && ctx.Err() == nil {
		answer, err = s.SolveFromScratch(ctx, e.Formula(terms), e.Differences, answer, e.Hint, onImprove)
	}
	if err != nil || answer.Status != wcnf.Optimum || len(factors) == len(e.Objectives) {
		return unflatten(answer), err
	}
	return s.solveRemainingObjectives(ctx, e, unflatten(answer))
}

// solveIncrementally runs incremental OLL within a tick budget. A problem that exceeds the budget is left to
// SolveFromScratch, which is more likely to solve it.
func (s *Solver) solveIncrementally(
	ctx context.Context, e encode.Encoding, terms []pb.Term, lowerBound uint64, onImprove func(wcnf.Answer),
) (a wcnf.Answer, err error) {
	clock := work.NewClock(ctx)
	// A solver with too many variables is rebuilt: most of them belong to the totalizers of obsolete cores.
	maxVars := params.SessionMaxVarsFactor.Get(clock)*e.Hard.NumVars + params.SessionMaxExtraVars.Get(clock)
	if s.mapped == nil || s.mapped.SAT.NumVars() > maxVars {
		s.mapped = NewMappedSolver(clock)
		s.oll = coreguided.NewIncremental(s.mapped.SAT)
	}
	m := s.mapped
	if !m.Sync(&e.Hard, clock, nil, nil) {
		return a, nil
	}
	problem := &solvers.Problem{Formula: wcnf.Formula{NumVars: m.SAT.NumVars()}}
	mapped := slices.Clone(terms)
	for i, t := range terms {
		mapped[i].Lit = m.toSolverLit(t.Lit)
		m.SAT.Freeze(mapped[i].Lit.Var())
	}
	setObjective(problem, mapped)
	reportedCost := solvers.Infinity
	incumbent := solvers.NewIncumbent(problem, func(incumbent *solvers.Incumbent) {
		if onImprove != nil && incumbent.UpperBound() < reportedCost {
			reportedCost = incumbent.UpperBound()
			onImprove(m.toAnswer(incumbent))
		}
	})
	incumbent.UpdateLowerBound(lowerBound)
	literalCount := work.Ticks((&solvers.Problem{Formula: e.Hard}).NumLiterals() + len(terms))
	budget := min(params.SessionTicks.Get(clock), params.SessionMaxTicksPerLiteral.Get(clock)*literalCount) +
		params.SessionTicksPerLiteral.Get(clock)*literalCount
	budget >>= min(s.consecutiveTimeouts, params.SessionMaxHalvings.Get(clock))
	assumed, hintLimit := m.ToSolverLits(e.Assumed), sat.Limit{Conflicts: params.SessionHintConflicts.Get(clock)}
	finished := clock.RunWithLimit(budget, func(clock *work.Clock) {
		m.SAT.SetClock(clock)
		if len(e.Hint) > 0 && m.SAT.Solve(slices.Concat(assumed, m.ToSolverLits(e.Hint)), hintLimit) == sat.Sat {
			incumbent.UpdateModel(m.SAT.Model())
		}
		err = s.oll.Solve(&solvers.Run{Problem: problem, Incumbent: incumbent, Clock: clock}, assumed)
	})
	s.consecutiveTimeouts++
	if finished {
		s.consecutiveTimeouts = 0
	}
	return m.toAnswer(incumbent), err
}

// setObjective gives a problem without soft clauses the cost of terms.
func setObjective(problem *solvers.Problem, terms []pb.Term) {
	softs := solvers.NewSoftSet(problem.NumVars, len(terms))
	for _, t := range terms {
		softs.Add(t.Weight, []cnf.Lit{t.Lit.Not()})
	}
	problem.Offset = softs.MoveTo(&problem.Formula)
}
