package sat

import (
	"context"

	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// NewEager returns a solver whose parameters trigger every technique within a few conflicts. Its clock stops with ctx.
func NewEager(ctx context.Context, seed uint64) *Solver {
	overrides := map[string]float64{
		"sat.reduce_interval": 2, "sat.rephase_interval": 1, "sat.mode_interval": 2,
		"sat.inprocess_interval": float64(1 + seed%3), "sat.inprocess_spacing": float64(seed % 2),
		"sat.max_assumption_jump": float64(seed % 4),
		"sat.backoff":             1, "sat.factor_min_saving": 1,
		"sat.max_jump": float64(seed % 7), "sat.max_chrono_conflicts": float64(1 + seed%5),
		"sat.encoding_factor": 1, "sat.linear_learnt_terms": 30, "sat.linear_learnt_growth": 1,
		"sat.vivify_effort": 5000, "sat.probe_effort": 200, "sat.eliminate_effort": 2000, "sat.walk_effort": 500,
	}
	if err := params.Validate(overrides); err != nil {
		panic(err)
	}
	s := New(work.NewClock(params.WithOverrides(ctx, overrides)), seed)
	s.schedule.nextInprocess = int64(seed % 5)
	s.queue.lastStamp = 1<<32 - 500 // forces a timestamp overflow
	return s
}

// CopyFrom exports copyFrom to tests.
func (s *Solver) CopyFrom(other *Solver) { s.copyFrom(other) }

// MergeCongruentGates runs congruence closure without a tick limit.
func (s *Solver) MergeCongruentGates() {
	s.runAtRoot(func() { s.mergeCongruentGates(work.Unlimited) })
}

// CountExtensionLits returns the number of literals on the extension stack.
func (s *Solver) CountExtensionLits() int { return len(s.extension.clauses.Lits()) }

// FactorClauses runs bounded variable addition without a tick limit.
func (s *Solver) FactorClauses() { s.runAtRoot(func() { s.factorClauses(work.Unlimited) }) }
