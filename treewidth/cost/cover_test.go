package cost_test

import (
	"math/bits"
	"slices"
	"testing"

	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
	"github.com/satchel/satchel/treewidth/cost"
)

func TestCoverSizeAgreesWithBruteForce(t *testing.T) {
	const vertexCount, edgeCount = 16, 12
	for seed := range testutil.GetSeedCount(300) {
		rng, clock := testutil.NewRand(seed), work.NewClock(t.Context())
		h, unions := &treewidth.Hypergraph{NumVertices: vertexCount}, []uint{0} // by subset of the hyperedges
		for range edgeCount {
			var edge []treewidth.Vertex
			var mask uint
			for _, v := range rng.Perm(vertexCount)[:1+rng.IntN(5)] {
				edge, mask = append(edge, treewidth.Vertex(v)), mask|1<<v
			}
			h.Edges = append(h.Edges, edge)
			for _, union := range slices.Clone(unions) {
				unions = append(unions, union|mask)
			}
		}
		var bag, localBag []treewidth.Vertex
		var bagMask uint
		for i, v := range rng.Perm(vertexCount)[:1+rng.IntN(vertexCount)] {
			bag, localBag, bagMask = append(bag, treewidth.Vertex(v)), append(localBag, treewidth.Vertex(i)), bagMask|1<<v
		}
		expected := edgeCount
		for subset, union := range unions {
			if bagMask&unions[len(unions)-1]&^union == 0 {
				expected = min(expected, bits.OnesCount(uint(subset)))
			}
		}
		f := cost.NewCover(h, clock)
		size, localSize := f.MeasureBag(bag, clock), f.Restrict(bag).MeasureBag(localBag, clock)
		cover := f.FindCovers([][]treewidth.Vertex{bag}, expected)[0]
		if int(size) != expected || localSize != size || len(cover) != expected {
			t.Fatalf("seed %d: got sizes %g and %g and cover %v, expected %d hyperedges", seed, size, localSize, cover, expected)
		}
	}
}
