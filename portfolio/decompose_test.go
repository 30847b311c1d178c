package portfolio_test

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/internal/testutil/graphtest"
	"github.com/satchel/satchel/portfolio"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/treewidth"
)

func ExampleDecompose() {
	cycle, err := treewidth.NewGraph(5, [][2]treewidth.Vertex{{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 0}})
	if err != nil {
		panic(err)
	}
	result, err := portfolio.Decompose(context.Background(), cycle, portfolio.DecomposeOptions{})
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Width(), result.LowerBound)
	// Output: 2 2
}

func decomposeOptimally(
	t *testing.T, g *treewidth.Graph, opts portfolio.DecomposeOptions,
) portfolio.DecompositionResult {
	t.Helper()
	result, err := portfolio.Decompose(t.Context(), g, opts)
	if err != nil || result.Verify(g) != nil || result.Width() != result.LowerBound {
		t.Fatalf("options %+v: got %+v and error %v, expected a valid optimal decomposition", opts, result, err)
	}
	return result
}

func TestDecomposeAgreesWithBruteForce(t *testing.T) {
	for seed := range testutil.GetSeedCount(300) {
		g := graphtest.RandomGraph(seed, 13)
		initial, _ := treewidth.Eliminate(g, graphtest.RandomOrder(g, seed)).Decomposition(0)
		opts := []portfolio.DecomposeOptions{
			{}, {Exact: true}, {Local: "gini"}, {Local: "native"}, {Local: "pid"}, {Policy: "fixed"}, {Initial: initial},
		}[seed%7]
		opts.Seed, opts.Threads = seed, 1+int(seed%2)
		if got, expected := decomposeOptimally(t, g, opts).Width(), graphtest.ComputeTreewidth(g); got != expected {
			t.Fatalf("seed %d: got width %d, expected %d", seed, got, expected)
		}
	}
}

// The reference run sets Initial, which disables the reduction rules and the splitting at separators.
func TestReductionsPreserveTreewidth(t *testing.T) {
	for seed := range testutil.GetSeedCount(400) / 10 {
		g := graphtest.RandomGraph(seed, 32)
		initial, _ := treewidth.Eliminate(g, graphtest.RandomOrder(g, seed)).Decomposition(0)
		opts := portfolio.DecomposeOptions{Exact: true, Threads: 2}
		first, second := decomposeOptimally(t, g, opts), decomposeOptimally(t, g, opts)
		opts.Initial = initial
		expected := decomposeOptimally(t, g, opts).Width()
		if first.Width() != expected || !reflect.DeepEqual(first, second) {
			t.Fatalf("seed %d: got widths %d and %d, expected %d and identical decompositions",
				seed, first.Width(), second.Width(), expected)
		}
	}
}

func TestLargePathAndStarHaveWidthOne(t *testing.T) {
	star := make([][2]treewidth.Vertex, 50_000)
	for i := range star {
		star[i][1] = treewidth.Vertex(i + 1)
	}
	starGraph, _ := treewidth.NewGraph(len(star)+1, star)
	for _, g := range []*treewidth.Graph{graphtest.NewGrid(1, 50_000), starGraph} {
		if got := decomposeOptimally(t, g, portfolio.DecomposeOptions{}).Width(); got != 1 {
			t.Errorf("got width %d, expected 1", got)
		}
	}
}

func TestCanceledDecomposeReturnsDecomposition(t *testing.T) {
	g := graphtest.NewGrid(30, 30)
	for _, local := range portfolio.LocalSolvers() {
		for calls := range 3 {
			ctx, cancel := context.WithCancel(t.Context())
			remainingCalls := calls
			progress := func(portfolio.Bounds) {
				remainingCalls--
				if remainingCalls < 0 || local != "auto" {
					cancel()
				}
			}
			result, err := portfolio.Decompose(ctx, g, portfolio.DecomposeOptions{Local: local, Progress: progress})
			cancel()
			if err != nil || result.Verify(g) != nil || result.LowerBound > 30 {
				t.Errorf("%s: got error %v, expected a valid decomposition and lower bound", local, err)
			}
		}
	}
}

func TestNonImprovingStepLimitEndsFixedPolicy(t *testing.T) {
	fixed := portfolio.FixedPolicy{MaxVertices: 40, InstanceTicks: 100_000, CallTicks: 50_000, MaxNonImprovingSteps: 5}
	opts := portfolio.DecomposeOptions{Policy: "fixed", Fixed: fixed}
	result, err := portfolio.Decompose(t.Context(), graphtest.NewGrid(20, 20), opts)
	if err != nil || result.Width() < 20 || result.LowerBound >= 20 {
		t.Errorf("got lower bound %d and error %v, expected a bound below 20", result.LowerBound, err)
	}
}

func TestMinFillPolicyIsOptimalOnNarrowGrid(t *testing.T) {
	opts := portfolio.DecomposeOptions{Policy: "min-fill"}
	result, err := portfolio.Decompose(t.Context(), graphtest.NewGrid(2, 50), opts)
	if err != nil || result.Width() != 2 {
		t.Errorf("got %+v and error %v, expected width 2", result, err)
	}
}

func TestInvalidDecomposeOptionsAreErrors(t *testing.T) {
	for expected, opts := range map[string]portfolio.DecomposeOptions{
		"unknown local solver":      {Local: "x"},
		"unknown policy":            {Policy: "x"},
		"negative":                  {Threads: -1},
		"belong to the fixed":       {Fixed: portfolio.FixedPolicy{MaxVertices: 5}},
		"vertex 1 is in no bag":     {Initial: &treewidth.Decomposition{NumVertices: 4}},
		"a bag that does not exist": {Initial: &treewidth.Decomposition{NumVertices: 4, Edges: [][2]int32{{0, -5}}}},
	} {
		_, err := portfolio.Decompose(t.Context(), graphtest.NewGrid(2, 2), opts)
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got error %v, expected %q", err, expected)
		}
	}
}

// Each policy starts from min-fill, and is canceled once it has decreased the width by 2.
func TestEveryPolicyImprovesDeterministically(t *testing.T) {
	g := graphtest.NewGrid(16, 16)
	initialWidth, _, err := portfolio.MinFillFeatures(t.Context(), g)
	if err != nil {
		t.Fatal(err)
	}
	builtIn, _ := portfolio.BuiltInPool()
	pool := *builtIn
	pool.RunTicks = 300_000
	for _, policy := range slices.Concat(portfolio.Policies()[:1], portfolio.Policies()[3:]) {
		var logs [2][]string
		for i := range logs {
			ctx, cancel := context.WithCancel(t.Context())
			opts := portfolio.DecomposeOptions{Policy: policy, Pool: &pool, FromMinFill: true, Threads: 2}
			opts.Progress = func(b portfolio.Bounds) {
				logs[i] = append(logs[i], fmt.Sprint(b.Width, " by ", b.FoundBy))
				if b.Width <= initialWidth-2 {
					cancel()
				}
			}
			result, err := portfolio.Decompose(ctx, g, opts)
			cancel()
			if err != nil || result.Width() > initialWidth-2 {
				t.Fatalf("%s: got error %v, expected a width of at most %d", policy, err, initialWidth-2)
			}
		}
		last := logs[0][len(logs[0])-1]
		if !slices.Equal(logs[0], logs[1]) || strings.HasSuffix(last, "by ") || strings.Contains(last, "first") {
			t.Errorf("%s: got logs %q and %q, expected equal ones that end in a named method", policy, logs[0], logs[1])
		}
	}
}

func TestDecomposeIsCorrectWithRandomParams(t *testing.T) {
	for seed := range testutil.GetSeedCount(100) {
		g, rng, overrides := graphtest.RandomGraph(seed, 13), testutil.NewRand(seed), map[string]float64{}
		for _, d := range params.List() {
			if prefix, _, _ := strings.Cut(d.Name, "."); slices.Contains([]string{"tw", "slim", "anneal"}, prefix) {
				if strings.HasPrefix(d.Unit, "ticks") {
					d.Max = d.Default // larger budgets only make the test slower
				}
				overrides[d.Name] = []float64{d.Min, d.Default, d.Max}[rng.IntN(3)]
			}
		}
		opts := portfolio.DecomposeOptions{Exact: seed%2 == 0, Threads: 1, Params: overrides}
		if seed%3 > 0 {
			opts.Initial, _ = treewidth.Eliminate(g, graphtest.RandomOrder(g, seed)).Decomposition(0)
		}
		if got, expected := decomposeOptimally(t, g, opts).Width(), graphtest.ComputeTreewidth(g); got != expected {
			t.Fatalf("seed %d: got width %d, expected %d", seed, got, expected)
		}
	}
}
