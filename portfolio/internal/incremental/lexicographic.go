package incremental

import (
	"cmp"
	"context"
	"slices"

	"github.com/satchel/satchel/encode"
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/unionfind"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/coreguided"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// solveRemainingObjectives minimises the objectives whose weights did not fit into the flattened objective. previous is
// optimal for the others, and has one lower bound for each of them.
func (s *Solver) solveRemainingObjectives(
	ctx context.Context, e encode.Encoding, previous encode.Answer,
) (encode.Answer, error) {
	solvedCount := len(previous.LowerBounds)
	bounded, isRestricted := restrictByCores(ctx, e, previous.Model)
	if !isRestricted {
		bounded = e.Restrict(boundByComponent(e, e.Objectives[:solvedCount], previous.Model))
	}
	bounded.Objectives, bounded.Hint = e.Objectives[solvedCount:], previous.Model.Lits()
	toOuterAnswer := func(a encode.Answer) encode.Answer {
		if !a.Status.HasModel() {
			return previous
		}
		a.Model, a.LowerBounds = a.Model[:e.Hard.NumVars], slices.Concat(previous.LowerBounds, a.LowerBounds)
		a.ClaimedBy = cmp.Or(a.ClaimedBy, previous.ClaimedBy)
		return a
	}
	innerSolver := Solver{SolveFromScratch: s.SolveFromScratch}
	if s.Improved != nil {
		innerSolver.Improved = func(a encode.Answer) { s.Improved(toOuterAnswer(a)) }
	}
	a, err := innerSolver.Solve(ctx, bounded)
	return toOuterAnswer(a), err
}

// restrictByCores returns e with only the solutions that are as good as optimal in its flattened objective. It fails if
// core-guided search exceeds its budget.
func restrictByCores(ctx context.Context, e encode.Encoding, optimal cnf.Model) (_ encode.Encoding, isRestricted bool) {
	terms, _ := e.Flatten()
	clock, problem := work.NewClock(ctx), &solvers.Problem{Formula: *e.Formula(nil)}
	setObjective(problem, terms)
	var optimality *wcnf.Formula
	budget := params.SessionTicks.Get(clock) + params.OptimalityEffort.Get(clock)*work.Ticks(problem.NumLiterals())
	clock.RunWithLimit(budget, func(clock *work.Clock) {
		optimality = coreguided.EncodeOptimality(problem, optimal, clock)
	})
	if optimality == nil {
		return e, false
	}
	e = e.Restrict(nil)
	e.Hard.NumVars = optimality.NumVars
	for _, clause := range optimality.Hard.All() {
		e.Hard.AddClause(clause...)
	}
	return e, true
}

// boundByComponent returns inequalities that hold exactly in the solutions that are as good as optimal, which is
// lexicographically optimal for objectives. Each connected component is then optimal by itself, so it gets its own
// bounds, which propagate more than a bound on the total.
func boundByComponent(e encode.Encoding, objectives [][]pb.Term, optimal cnf.Model) (bounds [][]wcnf.AtMost) {
	components := unionfind.New(e.Hard.NumVars)
	for _, clause := range e.Hard.Hard.All() {
		components.Connect(clause)
	}
	for _, c := range e.Hard.AtMosts {
		components.Connect(c.Lits)
	}
	for _, terms := range objectives {
		indexByRoot := map[cnf.Var]int{}
		for _, t := range terms {
			root := components.FindRoot(t.Lit.Var())
			if _, known := indexByRoot[root]; !known {
				indexByRoot[root], bounds = len(bounds), append(bounds, make([]wcnf.AtMost, 1))
			}
			bound := &bounds[indexByRoot[root]][0]
			bound.Lits, bound.Weights = append(bound.Lits, t.Lit), append(bound.Weights, int64(t.Weight))
			if optimal.Holds(t.Lit) {
				bound.Bound += int64(t.Weight)
			}
		}
	}
	return bounds
}
