//go:build oracle

package portfolio_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/satchel/satchel/bench/gen"
	"github.com/satchel/satchel/encode"
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/portfolio"
)

// generateLargeFormula returns a structured formula or a disjoint union of random ones, with over 30 variables.
func generateLargeFormula(seed uint64) *wcnf.Formula {
	rng := testutil.NewRand(seed)
	if seed%2 == 0 {
		families := slices.DeleteFunc(gen.Families(), gen.Family.IsGraph)
		family := families[int(seed/2)%len(families)]
		scale := min(0.2, 30/float64(family.DefaultSize)) * (1 + rng.Float64())
		for size := family.ScaleSize(scale); ; size++ {
			if f := family.GenerateFormula(size, seed); f.NumVars > 30 {
				return f
			}
		}
	}
	f, maxWeight := new(wcnf.Formula), []uint64{1000, 1000, 1 << 20, 1 << 50}[rng.IntN(4)]
	for f.NumVars <= 30 {
		part, first := testutil.RandomFormula(rng.Uint64(), 38, maxWeight), cnf.Lit(2*f.NumVars)
		for _, lits := range [][]cnf.Lit{part.Hard.Lits(), part.Soft.Lits()} {
			for i := range lits {
				lits[i] += first
			}
		}
		for _, clause := range part.Hard.All() {
			f.AddClause(clause...)
		}
		for i, clause := range part.Soft.All() {
			f.AddSoft(part.Weights[i], clause...)
		}
		f.NumVars = int(first/2) + part.NumVars
	}
	return f
}

// solveWithClasp returns false if the weights exceed clasp's range, or clasp reaches its conflict limit.
func solveWithClasp(t *testing.T, f *wcnf.Formula) (optimum uint64, found bool) {
	t.Helper()
	top := uint64(1)
	for _, w := range f.Weights {
		top += w
	}
	var text strings.Builder
	if err := f.Write(&text); err != nil || top > math.MaxInt32 {
		return 0, false
	}
	lines := slices.DeleteFunc(strings.SplitAfter(text.String(), "\n"), func(line string) bool {
		return line == "" || line[0] == '0'
	})
	clauses := strings.ReplaceAll(strings.Join(lines, ""), "h", fmt.Sprint(top))
	tokens := runOracle(t, fmt.Sprintln("p wcnf", f.NumVars, len(lines), top)+clauses, "clasp", "-q",
		"--opt-strategy=usc,stratify", "--solve-limit=3000")
	switch index := slices.Index(tokens, "Optimization"); {
	case slices.Contains(tokens, "UNSATISFIABLE"):
		return testutil.NoModel, true
	case index >= 0 && slices.Contains(tokens, "OPTIMUM"):
		return parseOptimum(t, tokens[index+2]), true
	}
	return 0, false
}

// No solver's lower bound may exceed another's cost, so all solvers that finish must agree.
func TestAgreesWithClasp(t *testing.T) {
	for first, name := range []string{"structured", "random"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			compareWithClasp(t, uint64(first))
		})
	}
}

func compareWithClasp(t *testing.T, firstSeed uint64) {
	configurations := []portfolio.Options{{Threads: 2}, {Solver: "cgss", Preprocess: "none"}}
	for _, solver := range listNativeSolvers() {
		configurations = append(configurations, portfolio.Options{Solver: solver, Threads: 1})
	}
	solvedCount := map[string]int{}
	for seed := firstSeed; seed < testutil.GetSeedCount(280); seed += 2 {
		f, lower, upper := generateLargeFormula(seed), uint64(0), testutil.NoModel
		if expected, found := solveWithClasp(t, f); found {
			lower, upper = expected, expected
			solvedCount["clasp"]++
		}
		for _, opts := range configurations {
			opts.Seed = seed
			ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
			a, err := portfolio.Solve(ctx, f, opts)
			cancel()
			if a.Status == wcnf.Unsatisfiable {
				a.LowerBound, a.Cost = testutil.NoModel, testutil.NoModel
			} else if !a.Status.HasModel() {
				a.Cost = testutil.NoModel
			}
			if err != nil || a.LowerBound > upper || a.Cost < lower {
				t.Fatalf("seed %d: %+v: got bounds [%d, %d], expected overlap with [%d, %d]; error %v",
					seed, opts, a.LowerBound, a.Cost, lower, upper, err)
			}
			lower, upper = max(lower, a.LowerBound), min(upper, a.Cost)
			if a.LowerBound == a.Cost {
				solvedCount[fmt.Sprint(opts.Solver, opts.Preprocess, "/", opts.Threads)]++
			}
		}
	}
	t.Log("instances solved:", solvedCount)
	if solvedCount["clasp"] == 0 {
		t.Error("clasp solved no instance")
	}
}

func TestInequalitiesAgreeWithClasp(t *testing.T) {
	solvedCount := 0
	for seed := range testutil.GetSeedCount(200) {
		text := generateOPB(seed, 24+int(seed%20), 10_000)
		tokens := runOracle(t, text, "clasp", "-q", "--solve-limit=20000")
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		s := solveOPB(ctx, t, text, portfolio.Options{Seed: seed, Threads: 1})
		cancel()
		agrees := s.Status == encode.Unknown || !slices.Contains(tokens, "UNSATISFIABLE") ||
			s.Status == encode.Infeasible
		if index := slices.Index(tokens, "Optimization"); index >= 0 {
			cost, err := strconv.ParseInt(tokens[index+2], 10, 64)
			agrees = err == nil && s.Status != encode.Infeasible && s.LowerBound <= cost &&
				(!s.Status.HasModel() || s.Cost >= cost || !slices.Contains(tokens, "OPTIMUM"))
		}
		if !agrees {
			t.Fatalf("seed %d: got %v with bounds [%d, %d], which contradicts clasp's output %v",
				seed, s.Status, s.LowerBound, s.Cost, tokens)
		}
		if s.Status == encode.Optimum && slices.Contains(tokens, "OPTIMUM") {
			solvedCount++
		}
	}
	t.Log("optima proved by both solvers:", solvedCount)
	if solvedCount == 0 {
		t.Error("no optimum was proved by both solvers")
	}
}
