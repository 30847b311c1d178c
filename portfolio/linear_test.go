package portfolio_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/satchel/satchel/encode"
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/opb"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/portfolio"
	"github.com/satchel/satchel/solvers/work"
)

// generateOPB returns a random OPB file in which a planted assignment satisfies most constraints. It writes an
// equation as two inequalities, since clasp 3.3.5 wrongly reports 2x + 3y = 4 as satisfiable.
func generateOPB(seed uint64, vars int, maxWeight int64) string {
	rng := testutil.NewRand(seed)
	planted := rng.Uint64()
	generateSum := func(terms int, maxWeight int64) (text, negated string, value int64) {
		sign := 1 - 2*rng.Int64N(2)
		for range terms {
			w, v := sign*(1+rng.Int64N(maxWeight)), rng.IntN(vars)
			if rng.IntN(6) == 0 {
				w = -w
			}
			text, negated = text+fmt.Sprintf("%+d x%d ", w, v+1), negated+fmt.Sprintf("%+d x%d ", -w, v+1)
			value += w * int64(planted>>v&1)
		}
		return text, negated, value
	}
	objective, _, _ := generateSum(vars, []int64{1, 50, maxWeight}[rng.IntN(3)])
	var rows []string
	for range 1 + rng.IntN(vars/2) {
		text, negated, value := generateSum(2+rng.IntN(vars), []int64{1, 3, 50, maxWeight}[rng.IntN(4)])
		value += rng.Int64N(12)/11 - rng.Int64N(4)/3
		rows = append(rows, fmt.Sprintf("%s>= %d ;\n", text, value))
		if rng.IntN(5) == 0 {
			rows = append(rows, fmt.Sprintf("%s>= %d ;\n", negated, -value))
		}
	}
	return fmt.Sprintf("* #variable= %d #constraint= %d\nmin: %s;\n", vars, len(rows), objective) +
		strings.Join(rows, "")
}

func solveOPB(ctx context.Context, t *testing.T, text string, opts portfolio.Options) *encode.Solution {
	t.Helper()
	p, err := opb.Read(t.Context(), strings.NewReader(text), "random")
	if err != nil {
		t.Fatal(err)
	}
	opts.SkipConflict = true
	s, err := portfolio.Solve(ctx, p.Model, opts)
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return s
}

// The reference is cgss on gini, which has only the CNF encoding of the inequalities.
func TestInequalitiesAgreeWithTheirClauses(t *testing.T) {
	for seed := range testutil.GetSeedCount(300) {
		text := generateOPB(seed, 14, []int64{1000, 1 << 33, 1 << 57}[seed%3])
		expected := solveOPB(t.Context(), t, text, portfolio.Options{Solver: "cgss", SAT: "gini"})
		got := solveOPB(t.Context(), t, text, portfolio.Options{Seed: seed})
		if got.Status != expected.Status || got.Cost != expected.Cost {
			t.Fatalf("seed %d: got %v with cost %d, expected %v with cost %d",
				seed, got.Status, got.Cost, expected.Status, expected.Cost)
		}
		stopped := solveOPB(cancelAfterPolls(t.Context(), int(seed%12)), t, text, portfolio.Options{})
		if expected.Status == encode.Optimum &&
			(stopped.LowerBound > expected.Cost || stopped.Status == encode.Infeasible) {
			t.Fatalf("seed %d: got %+v after cancellation, expected a lower bound of at most %d",
				seed, stopped, expected.Cost)
		}
	}
}

// Optimality proofs from the CNF encodings are intractable here. The largest instance is encoded with adders.
func TestKnapsacksAgreeWithDynamicProgramming(t *testing.T) {
	for _, items := range []int{60, 300, 5000} {
		rng, capacity := testutil.NewRand(uint64(items)), 30*items
		var m encode.Model
		var weight, value encode.Linear
		best := make([]int64, capacity+1)
		for i := range items {
			w, v := 1+rng.IntN(255), 1+rng.Int64N(math.MaxInt16)
			weight.Add(int64(w), m.Varf("x%d", i))
			value.Add(v, m.Varf("x%d", i))
			for limit := capacity; limit >= w; limit-- {
				best[limit] = max(best[limit], best[limit-w]+v)
			}
		}
		m.Hard(weight.AtMost(int64(capacity)))
		m.Maximize(&value)
		s, err := portfolio.Solve(t.Context(), &m, portfolio.Options{})
		if err != nil || s.Status != encode.Optimum || s.Objectives[0] != best[capacity] {
			t.Errorf("%d items: got %v with objectives %v, expected %d; error %v",
				items, s.Status, s.Objectives, best[capacity], err)
		}
	}
}

// The pigeonhole formula with 15 holes is intractable for CDCL, so the MUS extraction must use the LP.
func TestPigeonholeMUSExcludesRedundantConstraints(t *testing.T) {
	const holes = 15
	for seed := range uint64(3) {
		var m encode.Model
		var expected []string
		rng := testutil.NewRand(seed)
		for _, i := range rng.Perm(2*holes + 1) {
			var xs []encode.Expr
			for other := range holes + i/(holes+1) {
				pigeon, hole := i, other
				if i > holes {
					pigeon, hole = other, i-holes-1
				}
				xs = append(xs, m.Varf("%d in %d", pigeon, hole))
			}
			necessary := encode.AtMost(1, xs...)
			if i <= holes {
				necessary = encode.Or(append(xs, encode.Not(m.Var("activation")))...)
			}
			expected = append(expected, fmt.Sprint("necessary ", i))
			m.Hard(necessary).Label(expected[len(expected)-1])
			for redundant := range rng.IntN(4) {
				operands := append(xs[:8:8], m.Varf("redundant %d %d", i, redundant))
				m.Hard(encode.AtMost(2, operands...)).Label(fmt.Sprint("redundant ", i, redundant))
			}
		}
		for _, pollCount := range []int{math.MaxInt, rng.IntN(50), rng.IntN(200), rng.IntN(500)} {
			s, err := portfolio.NewSession(&m, portfolio.Options{}).Solve(cancelAfterPolls(t.Context(), pollCount),
				m.Var("unrelated 1"), m.Var("activation"), m.Var("unrelated 2"))
			stopped := s.Conflict == nil && pollCount < math.MaxInt
			if err != nil || !stopped && !slices.Equal(s.Conflict, append(expected, "activation")) {
				t.Fatalf("seed %d, %d polls: got %q, expected %q and the activation; error %v",
					seed, pollCount, s.Conflict, expected, err)
			}
		}
	}
}

// Modulo 2 the equation forces x1, which propagation of its two inequalities does not find.
func TestParityOfAnEquationIsPropagated(t *testing.T) {
	text := "min: +1 x1 ;\n+1 x1"
	for v := range 60 {
		text += fmt.Sprintf(" +%d x%d", 2*(1+v*v%97), v+2)
	}
	p, err := opb.Read(t.Context(), strings.NewReader(text+" = 2001 ;\n"), "parity")
	if err != nil {
		t.Fatal(err)
	}
	e, err := p.Encoding()
	if expected := []cnf.Lit{cnf.Var(0).Pos()}; err != nil || !slices.Equal(e.Hard.Hard.Lits(), expected) {
		t.Errorf("got the clause literals %v and the error %v, expected %v", e.Hard.Hard.Lits(), err, expected)
	}
}

// Every variable is in two equations, and their values sum to an odd number.
func TestEquationsWithAnOddSumAreRefutedInPreprocessing(t *testing.T) {
	const equationCount = 101
	var text string
	for i := range equationCount {
		text += fmt.Sprintf("+1 a%d +1 a%d +1 b%d +1 b%d +1 c%d +1 c%d = 3 ;\n",
			i, (i+1)%equationCount, i, (i+10)%equationCount, i, (i+37)%equationCount)
	}
	stats := new(work.Statistics)
	got := solveOPB(work.WithStatistics(t.Context(), stats), t, text, portfolio.Options{Threads: 1})
	isSearchPhase := func(phase work.Phase) bool { return phase.Name == "cascade" }
	if got.Status != encode.Infeasible || slices.ContainsFunc(stats.Phases(), isSearchPhase) {
		t.Errorf("got %v after the phases %v, expected infeasible without a search", got.Status, stats.Phases())
	}
}

// addSlacks rewrites the inequalities of generateOPB as equations with a binary slack, which may be too small.
func addSlacks(text string, seed uint64) string {
	rng, lines := testutil.NewRand(seed), strings.Split(text, "\n")
	for i, line := range lines {
		var slack string
		for digit := range 1 + rng.IntN(7) {
			slack += fmt.Sprintf("-%d s%d_%d ", 1<<digit, i, digit)
		}
		lines[i] = strings.Replace(line, ">=", slack+"=", 1)
	}
	return strings.Join(lines, "\n")
}

func TestSlackEliminationKeepsTheOptimum(t *testing.T) {
	stats := new(work.Statistics)
	for seed := range testutil.GetSeedCount(300) {
		text := addSlacks(generateOPB(seed, 10, 8), seed)
		expected := solveOPB(t.Context(), t, text, portfolio.Options{Preprocess: "none"})
		got := solveOPB(work.WithStatistics(t.Context(), stats), t, text, portfolio.Options{})
		if got.Status != expected.Status || got.Cost != expected.Cost {
			t.Fatalf("seed %d: got %v with cost %d, expected %v with cost %d",
				seed, got.Status, got.Cost, expected.Status, expected.Cost)
		}
	}
	testutil.CheckCounters(t, stats, 1, "eliminated slacks")
}
