package preprocess

import (
	"slices"

	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// SimplifyAndSolve simplifies run.Problem, and calls solve with the reduction unless simplifying finishes the run.
//
// Many large formulas take less time to solve than to simplify. On those, solve first runs after unit propagation
// alone, with a budget that is proportional to the number of literals. If the run is then not done, the passes run and
// solve is called again. Both calls share run.Incumbent.
func SimplifyAndSolve(run *solvers.Run, passes Passes, solve func(*solvers.Run, *Reduction) error) (err error) {
	if run.Problem.Proof != nil && run.Problem.IsLinear() {
		passes = None
	} else if passes&Elimination != 0 && run.Problem.IsLinear() {
		run = switchToReduction(run, eliminateSlacks(run.Problem, run.Clock))
	}
	reduction, isDeferred := simplifyProblem(run, passes, true)
	if isDeferred && reduction != nil {
		budget := params.DeferralEffort.Get(run.Clock) * work.Ticks(run.Problem.NumLiterals())
		run.Clock.RunWithLimit(budget, func(clock *work.Clock) {
			limited := *run
			limited.Clock = clock
			err = solve(&limited, reduction)
		})
		reduction = nil
		if err == nil && !run.Done() {
			reduction = SimplifyProblem(run, passes)
		}
	}
	if reduction == nil {
		return err
	}
	return solve(run, reduction)
}

// switchToReduction returns a run on the reduced problem that passes each improvement to run, or run itself if
// reduction is nil.
func switchToReduction(run *solvers.Run, reduction *Reduction) *solvers.Run {
	if reduction == nil {
		return run
	}
	link := &solvers.Link{Outer: run.Incumbent, Mapping: reduction}
	link.Inner = solvers.NewIncumbent(reduction.Problem, func(*solvers.Incumbent) { link.Export() })
	link.Import()
	return new(run.ForProblem(reduction.Problem, link.Inner))
}

// defersPasses reports whether the passes take so long that search should be tried first. A deferred simplification
// must omit Domination: the literals that the search then fixes would not hold in all improving models.
func (s *simplifier) defersPasses(passes Passes) bool {
	if passes&Elimination == 0 || params.DeferralEffort.Get(s.clock) == 0 ||
		s.computeBudget(params.EliminationPassEffort) <= params.ImmediateTicks.Get(s.clock) {
		return false
	}
	g := s.estimateGains(&s.run.Problem.Hard)
	return g.listUnprofitablePasses(s.clock)&Elimination == 0 && g.subsumption < params.ImmediateGain.Get(s.clock)
}

// measureUnitGain returns the fraction of the input's hard literals that are in clauses with a fixed true literal.
func (s *simplifier) measureUnitGain() float64 {
	clauses, satisfiedCount := &s.run.Problem.Hard, 0
	for _, clause := range clauses.All() {
		if slices.ContainsFunc(clause, s.hard.Fixed) {
			satisfiedCount += len(clause)
		}
	}
	s.clock.AddTicks(work.Ticks(len(clauses.Lits()) / 2))
	return float64(satisfiedCount) / float64(max(len(clauses.Lits()), 1))
}
