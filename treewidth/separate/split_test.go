package separate_test

import (
	"testing"

	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/internal/testutil/graphtest"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
	"github.com/satchel/satchel/treewidth/separate"
)

func TestSplitPreservesTreewidth(t *testing.T) {
	addedEdges := 0
	for seed := range testutil.GetSeedCount(2000) {
		g := graphtest.RandomGraph(seed, 13)
		e := treewidth.Eliminate(g, graphtest.RandomOrder(g, seed))
		maxTreewidth, maxOrderWidth := -1, -1
		var fullOrder []treewidth.Vertex
		for _, p := range separate.Split(g, e, work.Unlimited, testutil.NewRand(seed), work.NewClock(t.Context())) {
			order := graphtest.RandomOrder(p.Graph, seed)
			maxTreewidth = max(maxTreewidth, graphtest.ComputeTreewidth(p.Graph))
			maxOrderWidth = max(maxOrderWidth, graphtest.ComputeWidth(p.Graph, order))
			fullOrder = p.AppendOrder(fullOrder, order)
			addedEdges += p.Graph.NumEdges()
		}
		addedEdges -= g.NumEdges()
		if maxTreewidth != graphtest.ComputeTreewidth(g) || graphtest.ComputeWidth(g, fullOrder) > maxOrderWidth {
			t.Fatalf("seed %d: got part treewidth %d, expected %d; got order width %d, expected at most %d",
				seed, maxTreewidth, graphtest.ComputeTreewidth(g), graphtest.ComputeWidth(g, fullOrder), maxOrderWidth)
		}
	}
	if addedEdges == 0 {
		t.Error("got no added edges, expected a safe separator that is not a clique")
	}
}
