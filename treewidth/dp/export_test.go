package dp

import (
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/treewidth"
)

// SearchWithRandomCutset is Search with a random cutset and, with probability 1/2, a recovery plan.
func SearchWithRandomCutset(run *solvers.Run) error {
	plan := NewPlan(run, 1<<30, 1_000_000)
	if plan == nil {
		return nil
	}
	rng := testutil.NewRand(run.Seed)
	variables := rng.Perm(run.Problem.NumVars)
	extend := func(p *Plan, maxCount int) *Plan {
		for range min(len(variables), rng.IntN(maxCount+1)) {
			p, variables = p.copyWithCutsetVar(treewidth.Vertex(variables[0])), variables[1:]
		}
		return p
	}
	search := *extend(plan, 5)
	if rng.IntN(2) == 0 {
		recovery := search
		search.recovery = extend(&recovery, 3)
	}
	return search.Run(run)
}
