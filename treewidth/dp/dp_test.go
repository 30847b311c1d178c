package dp_test

import (
	"errors"
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/internal/testutil/enginetest"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/branchbound"
	"github.com/satchel/satchel/solvers/coreguided"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth/dp"
)

func TestContract(t *testing.T) {
	for _, maxWeight := range []uint64{1 << 20, 1 << 62} {
		subject := enginetest.Subject{Engine: dp.Search, MaxWeight: maxWeight, NeedsClauses: true}
		subject.Run(t, 18)
		subject.CheckAgainst(t, enginetest.Subject{Engine: coreguided.CGSS, MaxWeight: maxWeight}, 100, 20)
	}
}

func TestContractWithRandomCutset(t *testing.T) {
	for _, maxWeight := range []uint64{1 << 20, 1 << 62} {
		enginetest.Subject{Engine: dp.SearchWithRandomCutset, MaxWeight: maxWeight, NeedsClauses: true}.Run(t, 18)
	}
}

func TestNewPlanRejectsWideFormulaEarly(t *testing.T) {
	clock := work.NewClock(t.Context())
	run := &solvers.Run{Problem: solvers.NewProblem(testutil.HardRandomFormula(), clock), Clock: clock}
	if plan := dp.NewPlan(run, 1<<30, 1_000_000); plan != nil || clock.Ticks() > 5_000_000 {
		t.Errorf("got plan %+v after %d ticks, expected nil within 5,000,000", plan, clock.Ticks())
	}
}

// newHubFormula returns a formula in which each of the first hubCount variables shares a soft clause with every later
// variable.
func newHubFormula(seed uint64, hubCount, varCount int) *wcnf.Formula {
	rng, f := testutil.NewRand(seed), new(wcnf.Formula)
	for u := range cnf.Var(hubCount) {
		for v := u + 1; int(v) < varCount; v++ {
			f.AddSoft(1+rng.Uint64N(1<<(10+30*(seed%2))), u.Lit(rng.IntN(2) == 0), v.Lit(rng.IntN(2) == 0))
		}
		f.AddClause(append(testutil.RandomClause(rng, hubCount, 2), u.Lit(true))...)
	}
	return f
}

func TestStreamedMessagesAgreeWithBruteForce(t *testing.T) {
	for seed := range testutil.GetSeedCount(12) {
		f := newHubFormula(seed, 12+int(seed%3), 16)
		expected, _ := testutil.SolveByBruteForce(f)
		for _, engine := range []solvers.Engine{dp.Search, dp.SearchWithRandomCutset} {
			if got := (enginetest.Subject{Engine: engine}).ComputeOptimum(t, f, seed); got != expected {
				t.Fatalf("seed %d: got optimum %d, expected %d", seed, got, expected)
			}
		}
	}
}

func TestCutsetReducesMemory(t *testing.T) {
	f := newHubFormula(0, 24, 28)
	// Without a cutset, the recorded choices would need 10 MiB.
	limitedSearch := func(run *solvers.Run) error {
		plan := dp.NewPlan(run, 4<<20, 1_000_000)
		if plan == nil {
			return errors.New("got a nil plan, expected one within 4 MiB")
		}
		return plan.Run(run)
	}
	expected := enginetest.Subject{Engine: branchbound.Search}.ComputeOptimum(t, f, 0)
	if got := (enginetest.Subject{Engine: limitedSearch}).ComputeOptimum(t, f, 0); got != expected {
		t.Errorf("got optimum %d, expected %d", got, expected)
	}
}
