package ilp

import (
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/internal/testutil/enginetest"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/coreguided"
	"github.com/satchel/satchel/solvers/internal/simplex"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

func TestContract(t *testing.T) { enginetest.Subject{Engine: Search}.Run(t, 20) }

func TestAgreesWithOLL(t *testing.T) {
	reference := enginetest.Subject{Engine: coreguided.CGSS, MaxWeight: 1 << 24}
	enginetest.Subject{Engine: Search}.CheckAgainst(t, reference, 150, 32)
}

func TestOLLWithDualCoresSatisfiesContract(t *testing.T) {
	coreCount := 0
	subject := enginetest.Subject{Engine: func(run *solvers.Run) error {
		cores := ExtractCores(run)
		coreCount += len(cores)
		return coreguided.CASHWFrom(run, cores)
	}}
	subject.Run(t, 20)
	if coreCount == 0 {
		t.Error("got no core from the LP duals, expected at least one")
	}
}

// Random multipliers simulate arbitrarily large floating-point errors in the simplex.
func TestBoundsAndCutsHoldForAnyMultipliers(t *testing.T) {
	cutCount := 0
	for seed := range testutil.GetSeedCount(1000) {
		clock, rng := work.NewClock(t.Context()), testutil.NewRand(seed)
		p := solvers.NewProblem(testutil.RandomFormula(seed, 10, 1<<62), clock)
		optimum, optimal := testutil.SolveByBruteForce(&p.Formula)
		run, solver := &solvers.Run{Problem: p, Incumbent: solvers.NewIncumbent(p, nil), Clock: clock}, sat.New(clock, 0)
		objective := run.LoadProblem(solver)
		if optimum == testutil.NoModel || !solver.PropagateAtRoot() {
			continue
		}
		for _, clause := range p.Soft.All() {
			if len(clause) > 1 {
				optimal = append(optimal, !optimal.Satisfies(clause))
			}
		}
		s := newSearch(run, solver, objective)
		s.solveLP(true)
		for i := range s.lp.Duals() {
			s.lp.Duals()[i] *= 1 + rng.NormFloat64()/float64(int(1)<<rng.IntN(40))
		}
		if bound := s.computeBound(); bound > optimum+p.Offset {
			t.Fatalf("seed %d: got lower bound %d, expected at most %d", seed, bound, optimum+p.Offset)
		}
		multipliers := make([]simplex.Multiplier, len(s.rows))
		for i := range multipliers {
			multipliers[i].Row = int32(i)
			multipliers[i].Value = []float64{0, 0.5, 1.0 / 3, rng.NormFloat64()}[rng.IntN(4)]
		}
		if cut, ok := s.deriveGomoryCut(multipliers, len(s.lits)); ok {
			cutCount++
			if !isRowSatisfied(optimal, s.lits, cut) {
				t.Fatalf("seed %d: got cut %+v that excludes the optimal model, expected a valid cut", seed, cut)
			}
		}
	}
	if cutCount == 0 {
		t.Error("got no Gomory cut, expected at least one")
	}
}

func isRowSatisfied(m cnf.Model, columns []cnf.Lit, c row) bool {
	var sum int64
	for _, t := range c.terms {
		if m.Holds(columns[t.Index]) {
			sum += int64(t.Coefficient)
		}
	}
	return sum >= c.bound
}
