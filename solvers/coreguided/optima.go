package coreguided

import (
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// recordingSolver copies its new variables and clauses to a formula, while that is not nil.
type recordingSolver struct {
	*sat.Solver
	record *wcnf.Formula
}

func (r *recordingSolver) NewVar() cnf.Var {
	if r.record != nil {
		r.record.NewVar()
	}
	return r.Solver.NewVar()
}

func (r *recordingSolver) AddClause(lits ...cnf.Lit) {
	if r.record != nil {
		r.record.AddClause(lits...)
	}
	r.Solver.AddClause(lits...)
}

// EncodeOptimality returns clauses, over further variables, that hold exactly in the optimal models of p: OLL's
// reformulation with all soft literals hard. These propagate far better than a bound on the cost. The soft clauses of p
// must be unit clauses, and optimal must be an optimal model. The result is nil if the clock stops first.
func EncodeOptimality(p *solvers.Problem, optimal cnf.Model, clock *work.Clock) *wcnf.Formula {
	defer clock.EnterPhase("core-guided search")()
	solver := &recordingSolver{Solver: sat.New(clock, 0)}
	run := &solvers.Run{
		Problem: p, Incumbent: solvers.NewIncumbent(p, nil), Clock: clock,
		NewSAT: func(*work.Clock, uint64) sat.Interface { return solver },
	}
	run.Incumbent.UpdateModel(optimal)
	cfg := newCGSSConfig(clock)
	cfg.keepsOptima = true
	o, _ := newOLL(run, cfg)
	solver.record = &wcnf.Formula{NumVars: p.NumVars}
	o.runMainLoop(o.extractCores, o.processModel)
	o.relaxPendingCores()
	o.removeZeroWeights()
	for _, l := range o.softs {
		solver.record.AddClause(l)
	}
	if clock.CheckStopped() || solver.Err() != nil {
		return nil
	}
	return solver.record
}
