package portfolio_test

import (
	"bytes"
	"context"
	"slices"
	"testing"
	"time"

	"github.com/satchel/satchel/bench/gen"
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/portfolio"
	"github.com/satchel/satchel/solvers/work"
)

var certifiedSolvers = []string{"auto", "cgss", "cashw", "maxcdcl", "ilp", "cuttingplanes", "auto"}

// provedCase is a formula with an answer and its proof.
type provedCase struct {
	formula *wcnf.Formula
	answer  wcnf.Answer
	text    []byte
}

func solveWithProof(ctx context.Context, t testing.TB, f *wcnf.Formula, options portfolio.Options) provedCase {
	t.Helper()
	options.Proof = new(portfolio.Proof)
	answer, err := portfolio.Solve(ctx, f, options)
	var text bytes.Buffer
	if err == nil {
		err = options.Proof.Write(t.Context(), &text)
	}
	if err != nil || options.Proof.Close() != nil {
		t.Fatalf("solver %s: got the error %v, expected a proof", options.Solver, err)
	}
	return provedCase{f, answer, text.Bytes()}
}

func (c provedCase) checkProof(t testing.TB) error {
	return portfolio.CheckProof(t.Context(), c.formula, wcnf.Origin{}, c.answer, bytes.NewReader(c.text))
}

// generateProofFormula returns a random formula with up to maxVars variables in each of up to three components.
func generateProofFormula(seed uint64, maxVars int) *wcnf.Formula {
	rng, union := testutil.NewRand(seed), new(wcnf.Formula)
	maxWeight := []uint64{1, 5, 1000, 1 << 55}[rng.IntN(4)]
	for range max(1, rng.IntN(6)-2) {
		partSeed, base := rng.Uint64(), cnf.Lit(2*union.NumVars)
		part := testutil.RandomFormula(partSeed, maxVars, maxWeight)
		if rng.IntN(4) == 0 {
			testutil.AddRandomAtMosts(part, partSeed)
		}
		shiftLits := func(lits []cnf.Lit) []cnf.Lit {
			shifted := slices.Clone(lits)
			for i := range shifted {
				shifted[i] += base
			}
			return shifted
		}
		union.NumVars += part.NumVars
		for _, clause := range part.Hard.All() {
			union.AddClause(shiftLits(clause)...)
		}
		for i, clause := range part.Soft.All() {
			union.AddSoft(part.Weights[i], shiftLits(clause)...)
		}
		for _, c := range part.AtMosts {
			union.AtMosts = append(union.AtMosts, wcnf.AtMost{Lits: shiftLits(c.Lits), Weights: c.Weights, Bound: c.Bound})
		}
	}
	return union
}

// generateProvedCase solves a random formula with random options. Every fifth search is stopped at a random bound.
func generateProvedCase(ctx context.Context, t testing.TB, seed uint64, maxVars int) provedCase {
	t.Helper()
	rng := testutil.NewRand(^seed)
	options := portfolio.Options{Solver: certifiedSolvers[seed%7], Threads: 1 + rng.IntN(3), Seed: seed}
	if rng.IntN(2) == 0 {
		options.Params = drawParams(seed)
	}
	if rng.IntN(4) == 0 {
		options.Preprocess = "none"
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second) // the proof of a stopped search must be valid too
	defer cancel()
	if remainingCount := rng.IntN(12); seed%5 == 0 {
		options.Progress = func(portfolio.Progress) {
			remainingCount--
			if remainingCount < 0 {
				cancel()
			}
		}
	}
	c := solveWithProof(ctx, t, generateProofFormula(seed, maxVars), options)
	if isFinal := c.answer.Status == wcnf.Optimum || c.answer.Status == wcnf.Unsatisfiable; !isFinal && ctx.Err() == nil {
		t.Fatalf("seed %d: got the status %v from a search that was not stopped", seed, c.answer.Status)
	}
	return c
}

func TestProofsOfRandomFormulasAreAccepted(t *testing.T) {
	stats := new(work.Statistics)
	ctx := work.WithStatistics(t.Context(), stats)
	for seed := range testutil.GetSeedCount(700) {
		c := generateProvedCase(ctx, t, seed, 12+int(seed%3)*6)
		if err := c.checkProof(t); err != nil {
			t.Fatalf("seed %d, solver %s: %v", seed, certifiedSolvers[seed%7], err)
		}
	}
	testutil.CheckCounters(t, stats, 1, "cores", "lookaheads", "conflicts", "components")
}

func TestProofsOfGeneratedFamiliesAreAccepted(t *testing.T) {
	families := slices.DeleteFunc(gen.Families(), gen.Family.IsGraph)
	for seed := range testutil.GetSeedCount(7 * len(families)) {
		family := families[int(seed/7)%len(families)]
		f := family.GenerateFormula(family.ScaleSize(min(0.3, 40/float64(family.DefaultSize))), seed)
		options := portfolio.Options{Solver: certifiedSolvers[seed%7], Threads: 1}
		if seed%2 == 1 {
			options.Params = map[string]float64{"oll.stall_ticks": 2000, "sat.inprocess_interval": 5, "sat.reduce_interval": 10}
		}
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		c := solveWithProof(ctx, t, f, options)
		cancel()
		if err := c.checkProof(t); err != nil {
			t.Errorf("seed %d, %s, solver %s: %v", seed, family.Name, options.Solver, err)
		}
	}
}
