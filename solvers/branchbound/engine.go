// Package branchbound solves MaxSAT by branch and bound. One search uses clause learning, in the style of WMaxCDCL
// (Coll, Li et al.). A second, for small dense formulas, uses the max-resolution rules and failed literal detection
// of MaxSatz and akmaxsat.
package branchbound

import (
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/scheduler"
	"github.com/satchel/satchel/solvers/work"
)

// Search is the branch-and-bound engine. Its pruning depends on a good upper bound, so it should be interleaved with
// local search.
func Search(run *solvers.Run) error {
	defer run.Clock.EnterPhase("branch and bound")()
	share := getMaxSatzShare(run.Problem, run.Clock)
	if share == 0 {
		return searchWithLearning(run)
	}
	sequential := *run
	sequential.Workers = nil // parallel SAT workers would be idle during the MaxSatz search
	return scheduler.Interleave(run.Clock, run.Incumbent.Solved,
		scheduler.Part{Search: solvers.Engine(searchWithResolution).Bind(sequential), Share: share},
		scheduler.Part{Search: solvers.Engine(searchWithLearning).Bind(sequential), Share: 1})
}

// getMaxSatzShare returns the share of searchWithResolution relative to searchWithLearning, or 0 if it should not
// run. MaxSatz is faster on problems with few variables and many short soft clauses: every model violates many
// soft clauses, so learnt clauses prune few nodes.
func getMaxSatzShare(p *solvers.Problem, clock *work.Clock) float64 {
	nonUnitCount := 0
	for _, clause := range p.Soft.All() {
		if len(clause) > 1 {
			nonUnitCount++
		}
	}
	switch {
	case p.Proof != nil || p.IsLinear() || nonUnitCount < p.NumVars || p.NumVars > params.BnBMaxSatzMaxVars.Get(clock) ||
		p.NumLiterals() > params.BnBMaxSatzMaxLiterals.Get(clock):
		return 0
	case nonUnitCount < p.Hard.Len():
		return params.BnBMaxSatzHardShare.Get(clock)
	}
	return params.BnBMaxSatzShare.Get(clock)
}
