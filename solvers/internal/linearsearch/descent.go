package linearsearch

import (
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// Descent is a SAT-UNSAT search on a solver that propagates the cost bound natively.
type Descent struct {
	Solver       *sat.Solver
	LiteralCount int // the size of the solver's constraints, which scales the limit of a SAT call
	// SetMaxCost restricts the solver to models of at most maxCost, which excludes the problem's offset.
	SetMaxCost func(maxCost uint64)
	// SetPhase receives each literal of a new best model.
	SetPhase func(cnf.Lit)
	// ExchangeBounds runs before each SAT call.
	ExchangeBounds func()
	// GetModel returns the solver's model as a model of the problem.
	GetModel func() cnf.Model
}

// Search improves run.Incumbent until the run is done.
func (d *Descent) Search(run *solvers.Run) error {
	clock := run.Clock
	callTicks := params.DescentCallTicks.Get(clock) + params.DescentCallEffort.Get(clock)*work.Ticks(d.LiteralCount)
	for bound := solvers.Infinity; !run.Done() && d.Solver.Err() == nil; {
		if run.Incumbent.UpperBound() < bound {
			bound = run.Incumbent.UpperBound()
			for v, value := range run.Incumbent.Model() {
				d.SetPhase(cnf.Var(v).Lit(value))
			}
			d.SetMaxCost(bound - run.Problem.Offset - 1)
		}
		d.ExchangeBounds()
		switch d.Solver.Solve(nil, sat.Limit{Ticks: callTicks}) {
		case sat.Sat:
			run.Incumbent.UpdateModel(d.GetModel())
		case sat.Unsat:
			run.Incumbent.UpdateLowerBound(solvers.Infinity)
		case sat.Unknown:
			callTicks += 1 + callTicks/params.DescentCallDivisor.Get(clock)
		}
	}
	return d.Solver.Err()
}
