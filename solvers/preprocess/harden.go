package preprocess

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// hardenTopWeight makes the soft clauses of maximum weight hard, if they are the majority of all clauses, that
// weight exceeds the sum of all smaller ones, and a short SAT call satisfies them. Legacy WCNF files without a top
// weight encode hard clauses in this way.
func hardenTopWeight(run *solvers.Run) *solvers.Problem {
	p := run.Problem
	if p.Soft.Len() <= p.Hard.Len() || p.IsLinear() {
		return p
	}
	top := slices.Max(p.Weights)
	var smallerSum uint64
	var topCount int
	for _, w := range p.Weights {
		if w < top {
			smallerSum += w
		} else {
			topCount++
		}
	}
	if smallerSum == 0 || smallerSum >= top || 2*topCount <= p.NumClauses() {
		return p
	}
	hardened := &solvers.Problem{Formula: wcnf.Formula{NumVars: p.NumVars, Hard: p.Hard.Share()}, Offset: p.Offset}
	for i, clause := range p.Soft.All() {
		if p.Weights[i] == top {
			hardened.AddClause(clause...)
		} else {
			hardened.AddSoft(p.Weights[i], clause...)
		}
	}
	hardened.DeriveProof(p.Proof, nil) // the cost of the model implies the hardened clauses
	model := findModelQuickly(new(run.ForProblem(hardened, run.Incumbent)))
	if model == nil {
		return p
	}
	run.Incumbent.UpdateModel(model)
	return hardened
}

// findModelQuickly returns a model of the hard clauses from a short SAT call or from Gaussian elimination, or nil.
func findModelQuickly(run *solvers.Run) (model cnf.Model) {
	s, limit := sat.New(run.Clock, run.Seed), sat.Limit{Conflicts: params.HardeningConflicts.Get(run.Clock)}
	if !run.LoadHardConstraints(s) {
		return nil
	}
	switch s.Solve(nil, limit) {
	case sat.Sat:
		model = s.Model()
	case sat.Unknown:
		run.Clock.RunWithLimit(params.ImmediateTicks.Get(run.Clock), func(clock *work.Clock) {
			_, model, _ = solveXORs(run.Problem, &run.Problem.Hard, clock)
		})
	case sat.Unsat:
	}
	return model
}
