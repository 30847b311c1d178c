package maxsat

import (
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// completeHint updates the incumbent with a model that extends inputHint, a partial assignment of the input's
// variables. If none is found within the tick limit, a second SAT call uses inputHint only as the phases.
func completeHint(run *solvers.Run, inputHint []cnf.Lit) {
	var hint []cnf.Lit
	for _, l := range inputHint {
		if projected, ok := run.Problem.Vars.ProjectLit(l); ok {
			hint = append(hint, projected)
		}
	}
	if len(hint) == 0 {
		return
	}
	s := sat.New(run.Clock, run.Seed)
	for _, term := range run.LoadProblem(s) {
		s.ForcePhase(term.Lit.Not())
	}
	for _, l := range hint {
		s.ForcePhase(l)
	}
	effort := params.FeasibilityEffort.Get(run.Clock) * work.Ticks(run.Problem.NumLiterals())
	limit := sat.Limit{Ticks: params.HintTicks.Get(run.Clock) + effort}
	if !run.Done() && (s.Solve(hint, limit) == sat.Sat || s.Solve(nil, limit) == sat.Sat) {
		run.Incumbent.UpdateModel(s.Model())
	}
}
