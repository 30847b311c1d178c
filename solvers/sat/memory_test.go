package sat_test

import (
	"runtime"
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

func TestWalkMemoryDoesNotGrowWithItsBudget(t *testing.T) {
	clock, rng := work.NewClock(t.Context()), testutil.NewRand(1)
	solver := sat.New(clock, 0)
	for range 2000 { // unsatisfiable, so the walk uses its whole budget
		solver.AddClause(testutil.RandomClause(rng, 300, 3)...)
	}
	const budget = 30_000_000
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	solver.Walk(budget)
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; clock.Ticks() < budget/2 || allocated > 1<<20 {
		t.Errorf("got %d ticks and %d bytes, expected at least budget/2 ticks and at most 1 MiB", clock.Ticks(), allocated)
	}
}

func TestExtensionStackDoesNotGrowWithRestorations(t *testing.T) {
	const variableCount = 4000
	solver, rng := sat.New(work.NewClock(t.Context()), 0), testutil.NewRand(1)
	var clauses [][]cnf.Lit
	for i := range 2 * variableCount {
		clauses = append(clauses, testutil.RandomClause(rng, variableCount, 3))
		solver.AddClause(clauses[i]...)
	}
	for round := range 40 {
		solver.Eliminate(work.Unlimited)
		for v := range cnf.Var(variableCount) {
			solver.Freeze(v) // restores v
			solver.Melt(v)
			if v%1000 != 0 {
				continue
			}
			if status := solver.Solve(nil, sat.Limit{}); status != sat.Sat {
				t.Fatalf("round %d: got status %v, expected sat", round, status)
			}
			for _, clause := range clauses {
				if !solver.Model().Satisfies(clause) {
					t.Fatalf("round %d: the model violates %v", round, clause)
				}
			}
		}
	}
	if count := solver.CountExtensionLits(); count > 200_000 || solver.Stats().Eliminated < 10*variableCount {
		t.Errorf("got %d literals after %d eliminations, expected at most 200,000 after at least 40,000",
			count, solver.Stats().Eliminated)
	}
}
