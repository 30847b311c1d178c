package parity

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/internal/testutil/enginetest"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/coreguided"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// addXOR adds the direct encoding of an XOR, as soft clauses unless weight is 0.
func addXOR(f *wcnf.Formula, lits []cnf.Lit, isOdd bool, weight uint64) {
	for signs := range 1 << len(lits) {
		clause, excludesOdd := slices.Clone(lits), false
		for i := range clause {
			if signs>>i&1 == 1 {
				clause[i], excludesOdd = clause[i].Not(), !excludesOdd
			}
		}
		switch {
		case excludesOdd == isOdd:
		case weight == 0:
			f.AddClause(clause...)
		default:
			f.AddSoft(weight, clause...)
		}
	}
}

// addChainedXOR cuts a hard XOR into pieces of 3 variables while f has fewer than maxVars.
func addChainedXOR(f *wcnf.Formula, lits []cnf.Lit, isOdd bool, maxVars int) {
	for len(lits) > 3 && f.NumVars < maxVars {
		sum := f.NewVar().Pos()
		addXOR(f, []cnf.Lit{lits[0], lits[1], sum}, false, 0)
		lits = append([]cnf.Lit{sum}, lits[2:]...)
	}
	addXOR(f, lits, isOdd, 0)
}

// addLabelledXOR adds a soft XOR as hard clauses with a new label.
func addLabelledXOR(f *wcnf.Formula, lits []cnf.Lit, rng *rand.Rand) {
	var direct wcnf.Formula
	addXOR(&direct, lits, rng.IntN(2) == 0, 0)
	label := f.NewVar().Lit(rng.IntN(2) == 0)
	for _, clause := range direct.Hard.All() {
		f.AddClause(append(clause, label)...)
	}
	f.AddSoft(1+rng.Uint64N(9), label.Not())
}

func TestLabelledXORsAreRecovered(t *testing.T) {
	const xorCount = 20
	rng := testutil.NewRand(1)
	f, errors := generateErrors(rng, 12)
	for range xorCount {
		addLabelledXOR(f, sampleLits(rng, errors, 4), rng)
	}
	hard, _, isDominant := recoverDominantXORs(f, work.NewClock(t.Context()))
	if !isDominant || len(hard.xors) != xorCount {
		t.Errorf("got %d XORs and isDominant %t, expected %d and true", len(hard.xors), isDominant, xorCount)
	}
}

func sampleLits(rng *rand.Rand, lits []cnf.Lit, count int) (sample []cnf.Lit) {
	for _, i := range rng.Perm(len(lits))[:min(count, len(lits))] {
		sample = append(sample, lits[i])
	}
	return sample
}

// generateErrors returns a formula with count literals, most of which have a cost.
func generateErrors(rng *rand.Rand, count int) (f *wcnf.Formula, errors []cnf.Lit) {
	f = &wcnf.Formula{NumVars: count}
	maxWeight := []uint64{1, 9, 1 << 44}[rng.IntN(3)]
	for v := range cnf.Var(count) {
		isWeighted := rng.IntN(8) > 0
		errors = append(errors, v.Lit(!isWeighted || rng.IntN(2) == 0))
		if isWeighted {
			f.AddSoft(1+rng.Uint64N(maxWeight), errors[v].Not())
		}
	}
	return f, errors
}

// generateSystem returns random hard and soft XORs, with some other clauses.
func generateSystem(seed uint64, maxVars int) *wcnf.Formula {
	rng := testutil.NewRand(seed)
	f, errors := generateErrors(rng, 4+rng.IntN(maxVars-3))
	addXOR(f, sampleLits(rng, errors, 3), rng.IntN(2) == 0, 0)
	for range rng.IntN(len(errors)) {
		if lits := sampleLits(rng, errors, 1+rng.IntN(5)); rng.IntN(6) == 0 {
			addXOR(f, lits, rng.IntN(2) == 0, 1+rng.Uint64N(9))
		} else if f.NumVars < maxVars && rng.IntN(4) == 0 {
			addLabelledXOR(f, lits, rng)
		} else {
			addChainedXOR(f, lits, rng.IntN(2) == 0, maxVars)
		}
	}
	for range rng.IntN(4) {
		f.AddClause(testutil.RandomClause(rng, f.NumVars, 2+rng.IntN(3))...)
	}
	for range rng.IntN(3) {
		f.AddSoft(1+rng.Uint64N(9), testutil.RandomClause(rng, f.NumVars, 2)...)
	}
	return f
}

// generateCode returns the distance problem of a code in which each error is in at most maxDegree checks.
func generateCode(seed uint64, maxVars, maxDegree int) *wcnf.Formula {
	rng := testutil.NewRand(seed)
	f, errors := generateErrors(rng, 4+rng.IntN(maxVars-5))
	if labels := errors[:len(errors)/3]; rng.IntN(3) == 0 { // the weights move from the errors to shared labels
		f, errors = &wcnf.Formula{NumVars: f.NumVars}, errors[len(labels):]
		for _, label := range labels {
			f.AddSoft(1+rng.Uint64N(3), label.Not())
		}
		for i, l := range errors {
			errors[i] = l.Var().Pos()
			f.AddClause(errors[i].Not(), labels[rng.IntN(len(labels))])
		}
	}
	checks := make([][]cnf.Lit, maxDegree+len(errors)/2)
	for _, l := range errors {
		for _, i := range rng.Perm(len(checks))[:1+rng.IntN(maxDegree)] {
			checks[i] = append(checks[i], l)
		}
	}
	outputs := []cnf.Lit{f.NewVar().Pos(), f.NewVar().Pos()}[:1+rng.IntN(2)]
	for _, output := range outputs {
		checks = append(checks, append(sampleLits(rng, errors, 2+rng.IntN(4)), output))
	}
	for _, check := range checks {
		addChainedXOR(f, check, false, maxVars)
	}
	if rng.IntN(8) == 0 {
		outputs = errors
	}
	f.AddClause(outputs...)
	return f
}

func generateFormula(seed uint64, maxVars int) *wcnf.Formula {
	if seed%2 == 0 {
		return generateSystem(seed, maxVars)
	}
	return generateCode(seed, maxVars, 2+int(seed/2%2))
}

func planAndSearch(run *solvers.Run) error {
	if search, _ := Plan(run); search != nil {
		return search(run)
	}
	return nil
}

// newSubject returns the engine with overrides, such that it accepts formulas with any fraction of XORs.
func newSubject(overrides map[string]float64) enginetest.Subject {
	overrides["parity.min_fraction"] = 0
	return enginetest.Subject{
		Engine: planAndSearch, Params: overrides, StartsWithoutModel: true, MaxWeight: 1 << 40, NeedsClauses: true,
	}
}

func TestEngineContract(t *testing.T) { newSubject(map[string]float64{}).Run(t, 20) }

// Each exact method must find the optimum alone, so each has a subject in which all other methods are disabled.
func TestMethodsFindOptimum(t *testing.T) {
	subjects := []enginetest.Subject{newSubject(map[string]float64{})}
	for _, disabled := range []string{"parity.clusters", "parity.information_sets"} {
		subjects = append(subjects, newSubject(map[string]float64{
			disabled: 0, "parity.cycles": 0, "parity.sampling_share": 0,
		}))
	}
	for seed := range testutil.GetSeedCount(600) {
		f := generateFormula(seed, 8+int(seed%23))
		expected := enginetest.Subject{Engine: coreguided.CGSS}.ComputeOptimum(t, f, seed)
		for _, subject := range subjects {
			if got := subject.ComputeOptimum(t, f, seed); got != expected {
				t.Fatalf("seed %d, parameters %v: got optimum %d, expected %d", seed, subject.Params, got, expected)
			}
		}
	}
}

func TestCyclesBoundTheDistance(t *testing.T) {
	ctx := params.WithOverrides(t.Context(), map[string]float64{"parity.min_fraction": 0})
	seedCount, solvedCount := testutil.GetSeedCount(500), uint64(0)
	for seed := range seedCount {
		clock := work.NewClock(ctx)
		p := solvers.NewProblem(generateCode(seed, 12, 2+int(seed%2)), clock)
		run := &solvers.Run{Problem: p, Incumbent: solvers.NewIncumbent(p, nil), Clock: clock}
		boundByCycles(newSystem(run))
		optimum, _ := testutil.SolveByBruteForce(&p.Formula)
		if got := run.Incumbent.LowerBound(); got > optimum {
			t.Fatalf("seed %d: got lower bound %d, expected at most %d", seed, got, optimum)
		}
		if run.Incumbent.Solved() {
			solvedCount++
		}
	}
	if solvedCount < seedCount/3 {
		t.Errorf("got %d solved codes, expected at least %d", solvedCount, seedCount/3)
	}
}

func TestSolveXORsDecidesSatisfiability(t *testing.T) {
	for seed := range testutil.GetSeedCount(500) {
		rng := testutil.NewRand(seed)
		clock := work.NewClock(params.WithOverrides(t.Context(), map[string]float64{
			"parity.sparse_merge_size": float64(rng.IntN(30)),
		}))
		f, lits := generateErrors(rng, 12)
		for range rng.IntN(16) {
			addChainedXOR(f, sampleLits(rng, lits, 1+rng.IntN(5)), rng.IntN(2) == 0, 16)
		}
		model, isRefuted := SolveXORs(FindXORs(&f.Hard, clock), f.NumVars, clock)
		if expected := !testutil.IsSatisfiable(f, nil); isRefuted != expected {
			t.Fatalf("seed %d: got isRefuted %v, expected %v", seed, isRefuted, expected)
		}
		if _, err := f.Check(model); !isRefuted && err != nil {
			t.Fatalf("seed %d: got error %v, expected a model", seed, err)
		}
	}
}

func TestIsDominantRequiresCompleteEncodings(t *testing.T) {
	f, lits := generateErrors(testutil.NewRand(1), 4)
	addXOR(f, lits, true, 0)
	incomplete := &wcnf.Formula{NumVars: f.NumVars}
	for i := range f.Hard.Len() {
		incomplete.AddClause(f.Hard.At(max(i, 1))...)
	}
	clock := work.NewClock(t.Context())
	if got := [2]bool{IsDominant(f, clock), IsDominant(incomplete, clock)}; got != [2]bool{true, false} {
		t.Errorf("got %v for a complete and an incomplete encoding, expected [true false]", got)
	}
}
