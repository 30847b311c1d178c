// Package sattest is the conformance suite of sat.Interface.
package sattest

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// Run checks a back end on fixed scenarios and on random call sequences.
func Run(t *testing.T, factory sat.Factory) {
	t.Helper()
	for name, scenario := range map[string]func(*checkedSolver){
		"empty formula":                     testEmptyFormula,
		"solve after unsat":                 testSolveAfterUnsat,
		"limit applies to one call":         testLimitAppliesToOneCall,
		"implicitly created variables":      testImplicitVariables,
		"probing propagates binary clauses": testProbing,
	} {
		t.Run(name, func(t *testing.T) { scenario(newCheckedSolver(t, factory, 0)) })
	}
	t.Run("context cancellation", func(t *testing.T) { testCancellation(t, factory) })
	t.Run("random sequences", func(t *testing.T) {
		for seed := range testutil.GetSeedCount(600) {
			testRandomSequence(newCheckedSolver(t, factory, seed), testutil.NewRand(seed))
		}
	})
}

// checkedSolver wraps a solver and records its clauses. It checks each model against the recorded clauses, and each
// unsatisfiability result with DPLL.
type checkedSolver struct {
	t       *testing.T
	seed    uint64
	solver  sat.Interface
	formula wcnf.Formula
}

func newCheckedSolver(t *testing.T, factory sat.Factory, seed uint64) *checkedSolver {
	return &checkedSolver{t: t, seed: seed, solver: factory(work.NewClock(t.Context()), seed)}
}

func (c *checkedSolver) failf(format string, args ...any) {
	c.t.Helper()
	c.t.Fatalf("seed %d: "+format, append([]any{c.seed}, args...)...)
}

func (c *checkedSolver) NewVar() cnf.Var {
	c.solver.Reserve(c.formula.NumVars)
	if v := c.solver.NewVar(); v != c.formula.NewVar() {
		c.failf("NewVar: got %d, expected %d", v, c.formula.NumVars-1)
	}
	return cnf.Var(c.formula.NumVars - 1)
}

func (c *checkedSolver) AddClause(lits ...cnf.Lit) {
	c.formula.AddClause(lits...)
	c.solver.AddClause(lits...)
}

func (c *checkedSolver) solveAndCheck(assumptions []cnf.Lit, limit sat.Limit) sat.Status {
	c.t.Helper()
	status := c.solver.Solve(assumptions, limit)
	switch status {
	case sat.Sat:
		model := c.solver.Model()
		for _, clause := range c.formula.Hard.All() {
			if !model.Satisfies(clause) {
				c.failf("got a model that violates the clause %v", clause)
			}
		}
		if model.Satisfies(cnf.Negate(assumptions)) {
			c.failf("got a model that violates one of the assumptions %v", assumptions)
		}
	case sat.Unsat:
		core := c.solver.Core()
		if slices.ContainsFunc(core, func(l cnf.Lit) bool { return !slices.Contains(assumptions, l) }) {
			c.failf("got core %v, expected a subset of the assumptions %v", core, assumptions)
		}
		c.requireUnsat(core...)
	case sat.Unknown:
		if limit == (sat.Limit{}) {
			c.failf("got status unknown without a limit, expected sat or unsat")
		}
	}
	return status
}

func (c *checkedSolver) requireUnsat(lits ...cnf.Lit) {
	c.t.Helper()
	if testutil.IsSatisfiable(&c.formula, lits) {
		c.failf("got unsat under the literals %v, but DPLL found a model", lits)
	}
}

func (c *checkedSolver) requireStatus(expected sat.Status, assumptions ...cnf.Lit) {
	c.t.Helper()
	if got := c.solveAndCheck(assumptions, sat.Limit{}); got != expected {
		c.failf("Solve(%v): got %v, expected %v", assumptions, got, expected)
	}
}

func testEmptyFormula(c *checkedSolver) {
	c.requireStatus(sat.Sat)
	c.AddClause()
	c.requireStatus(sat.Unsat)
}

func testSolveAfterUnsat(c *checkedSolver) {
	a, b := c.NewVar(), c.NewVar()
	for i := range 4 {
		c.AddClause(a.Lit(i&1 == 0), b.Lit(i&2 == 0))
	}
	c.requireStatus(sat.Unsat, a.Pos())
	for range 3 {
		c.requireStatus(sat.Unsat)
		c.AddClause(a.Pos(), c.NewVar().Pos())
		c.requireStatus(sat.Unsat, b.Neg())
	}
}

// AddPigeonhole adds the unsatisfiable pigeonhole formula for holes+1 pigeons, and returns its activation literal.
func AddPigeonhole(sink cnf.Sink, holes int) cnf.Lit {
	enabled := sink.NewVar().Pos()
	var pigeons [][]cnf.Lit
	for range holes + 1 {
		var holeLits []cnf.Lit
		for hole := range holes {
			holeLits = append(holeLits, sink.NewVar().Pos())
			for _, other := range pigeons {
				sink.AddClause(holeLits[hole].Not(), other[hole].Not())
			}
		}
		pigeons = append(pigeons, holeLits)
		sink.AddClause(append(holeLits, enabled.Not())...)
	}
	return enabled
}

func testLimitAppliesToOneCall(c *checkedSolver) {
	hard, easy := AddPigeonhole(c, 14), AddPigeonhole(c, 7)
	for _, limit := range []sat.Limit{{Conflicts: 1}, {Ticks: 1}, {Conflicts: 200}} {
		if got := c.solveAndCheck([]cnf.Lit{hard}, limit); got != sat.Unknown {
			c.failf("Solve with limit %+v: got %v, expected unknown", limit, got)
		}
		c.requireStatus(sat.Sat, hard.Not(), easy.Not())
	}
	if got := c.solver.Solve([]cnf.Lit{easy, hard.Not()}, sat.Limit{}); got != sat.Unsat {
		c.failf("Solve without a limit after calls with one: got %v, expected unsat", got)
	}
}

func testImplicitVariables(c *checkedSolver) {
	c.formula.NumVars = 600
	c.solver.Reserve(300)
	c.requireStatus(sat.Sat, cnf.Var(599).Pos())
	if n := len(c.solver.Model()); n != 600 {
		c.failf("got a model of %d values, expected 600", n)
	}
	c.requireStatus(sat.Unsat, cnf.Var(5).Pos(), cnf.Var(5).Neg())
	c.requireStatus(sat.Sat, cnf.Var(5).Pos(), cnf.Var(5).Pos())
}

func testProbing(c *checkedSolver) {
	a, b, d := c.NewVar(), c.NewVar(), c.NewVar()
	c.AddClause(a.Neg(), b.Pos())
	c.AddClause(b.Neg(), d.Neg())
	if implied, ok := c.solver.Probe(a.Pos()); !ok || !slices.Equal(implied, []cnf.Lit{b.Pos(), d.Neg()}) {
		c.failf("Probe: got implied %v, ok %v; expected [%v %v], true", implied, ok, b.Pos(), d.Neg())
	}
	c.AddClause(a.Neg(), d.Pos())
	if _, ok := c.solver.Probe(a.Pos()); ok {
		c.failf("Probe of a failed literal: got ok true, expected false")
	}
	c.requireStatus(sat.Sat)
}

func testCancellation(t *testing.T, factory sat.Factory) {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	s := factory(work.NewClock(ctx), 0)
	if got := s.Solve([]cnf.Lit{AddPigeonhole(s, 20)}, sat.Limit{}); got != sat.Unknown {
		t.Errorf("Solve: got %v, expected unknown", got)
	}
}

// testRandomSequence calls all methods in random order, on a formula that grows until it may become unsatisfiable.
func testRandomSequence(c *checkedSolver, rng *rand.Rand) {
	c.formula.NumVars = 4 + rng.IntN(50)
	var assumptions []cnf.Lit
	drawLits := func(size int) []cnf.Lit { return testutil.RandomClause(rng, c.formula.NumVars, size) }
	for range c.formula.NumVars * rng.IntN(5) {
		c.AddClause(drawLits(3 + rng.IntN(8)/7)...)
	}
	for range 60 {
		switch l := drawLits(1)[0]; rng.IntN(12) {
		case 0:
			c.AddClause(drawLits(1 + rng.IntN(6))...)
		case 1:
			for range 8 {
				c.AddClause(drawLits(2 + rng.IntN(4))...)
			}
		case 2, 3:
			addGate(c, rng, drawLits(3))
		case 4:
			c.solver.Freeze(l.Var())
			c.solver.SetPhase(drawLits(1)[0])
		case 5:
			implied, ok := c.solver.Probe(l)
			if !ok {
				c.requireUnsat(l)
			}
			for _, m := range implied[:min(len(implied), 3)] {
				c.requireUnsat(l, m.Not())
			}
		case 6:
			if c.solver.Fixed(l) {
				c.requireUnsat(l.Not())
			}
		default:
			assumptions = append(assumptions[:rng.IntN(len(assumptions)+1)], drawLits(rng.IntN(5))...)
			limit := []sat.Limit{{}, {}, {}, {Conflicts: 3}, {Ticks: 500}}[rng.IntN(5)]
			if c.solveAndCheck(assumptions, limit) == sat.Unsat && len(c.solver.Core()) == 0 {
				c.requireStatus(sat.Unsat)
				return
			}
		}
	}
}

// addGate defines a new variable as a random gate over inputs, to exercise elimination and substitution.
func addGate(c *checkedSolver, rng *rand.Rand, inputs []cnf.Lit) {
	out := c.NewVar().Lit(rng.IntN(2) == 0)
	if kind := rng.IntN(4); kind < 3 { // an AND gate, which is an equivalence if it has one input
		inputs = inputs[:kind+1]
		for _, l := range inputs {
			c.AddClause(out.Not(), l)
		}
		c.AddClause(append(cnf.Negate(inputs), out)...)
		return
	}
	for i, condition := range []cnf.Lit{inputs[0], inputs[0].Not()} {
		c.AddClause(condition, inputs[i+1], out.Not())
		c.AddClause(condition, inputs[i+1].Not(), out)
	}
}
