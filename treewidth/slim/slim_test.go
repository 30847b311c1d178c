package slim_test

import (
	"slices"
	"testing"

	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/internal/testutil/graphtest"
	"github.com/satchel/satchel/solvers/external/gini"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
	"github.com/satchel/satchel/treewidth/cost"
	"github.com/satchel/satchel/treewidth/slim"
)

func listLocalSolvers() map[string]slim.LocalSolver {
	return map[string]slim.LocalSolver{
		"gini": slim.NewSATSolver(gini.New), "native": slim.NewSATSolver(sat.Native),
		"pid": slim.SolveWithPID, "restarts": slim.SolveWithRestarts, "anneal": slim.NewAnnealer(1),
	}
}

func newWidthTree(t *testing.T, g *treewidth.Graph, order []treewidth.Vertex) *slim.Tree {
	t.Helper()
	return slim.NewTree(g, cost.Width{}, treewidth.Eliminate(g, order), work.NewClock(t.Context()))
}

func TestStepPreservesValidity(t *testing.T) {
	for name, local := range listLocalSolvers() {
		t.Run(name, func(t *testing.T) {
			totalGain := 0
			for seed := range testutil.GetSeedCount(60) {
				g, rng, clock := graphtest.RandomGraph(seed, 60), testutil.NewRand(seed), work.NewClock(t.Context())
				if g.NumVertices() == 0 {
					continue
				}
				tree := newWidthTree(t, g, graphtest.RandomOrder(g, seed))
				for range 8 {
					before := tree.Width()
					config := slim.Config{
						Local: local, MaxVertices: min(before+rng.IntN(12), 24), InstanceTicks: 40_000, CallTicks: 20_000,
						Shuffle: rng.IntN(2) == 0,
					}
					tree.Step(slices.Repeat([]slim.Config{config}, 1+int(seed%3)), rng, clock)
					d := tree.Decomposition()
					if err := d.Verify(g); err != nil || d.Width() != tree.Width() || d.Width() > before {
						t.Fatalf("seed %d: got width %d, expected at most %d; error %v", seed, d.Width(), before, err)
					}
					totalGain += before - d.Width()
				}
			}
			if totalGain == 0 {
				t.Error("got total gain 0, expected a step that decreases the width")
			}
		})
	}
}

func TestStepOnWholeGraphFindsTreewidth(t *testing.T) {
	for name, local := range listLocalSolvers() {
		for seed := range testutil.GetSeedCount(100) {
			g := graphtest.RandomGraph(seed, 10)
			if g.NumVertices() == 0 {
				continue
			}
			expected := graphtest.ComputeTreewidth(g)
			tree := newWidthTree(t, g, graphtest.RandomOrder(g, seed))
			config := slim.Config{Local: local, MaxVertices: 10, InstanceTicks: work.Unlimited, CallTicks: work.Unlimited}
			isExact := true
			if name == "restarts" || name == "anneal" {
				config.InstanceTicks, isExact = 200_000, false
			}
			report := tree.Step([]slim.Config{config}, testutil.NewRand(seed), work.NewClock(t.Context()))[0]
			if tree.Width() != expected || isExact && report.LowerBound != expected || !isExact && report.LowerBound != 0 {
				t.Fatalf("%s, seed %d: got width %d and lower bound %d, expected %d",
					name, seed, tree.Width(), report.LowerBound, expected)
			}
		}
	}
}

func TestLowerBoundIsTheTreewidthUnderAnotherCost(t *testing.T) {
	for seed := range testutil.GetSeedCount(2000) {
		g, rng, clock := graphtest.RandomGraph(seed, 10), testutil.NewRand(seed), work.NewClock(t.Context())
		if g.NumVertices() == 0 {
			continue
		}
		weights := make([]float64, g.NumVertices())
		for v := range weights {
			weights[v] = float64(1 + 20*rng.IntN(2))
		}
		tree := slim.NewTree(g, cost.NewTableSize(weights), treewidth.Eliminate(g, graphtest.RandomOrder(g, seed)), clock)
		config := slim.Config{Local: slim.SolveWithPID, MaxVertices: 10, InstanceTicks: 1e9, CallTicks: 1e9}
		got, expected := tree.Step([]slim.Config{config}, rng, clock)[0].LowerBound, graphtest.ComputeTreewidth(g)
		if got != expected {
			t.Fatalf("seed %d: got lower bound %d, expected %d", seed, got, expected)
		}
	}
}

func TestStepTicksAreIndependentOfGraphSize(t *testing.T) {
	var ticks [2]work.Ticks
	for i, columns := range []int{100, 20_000} {
		g, clock := graphtest.NewGrid(4, columns), work.NewClock(t.Context())
		order := make([]treewidth.Vertex, g.NumVertices())
		for k := range order {
			order[k] = treewidth.Vertex(k%4*columns + k/4)
		}
		tree := newWidthTree(t, g, order)
		tree.Step([]slim.Config{{Local: slim.NewAnnealer(1), MaxVertices: 40}}, testutil.NewRand(0), clock)
		ticks[i] = clock.Ticks()
	}
	if ticks[1] > 2*ticks[0] {
		t.Errorf("got ticks %v, expected the large graph to need at most twice as many as the small one", ticks)
	}
}
