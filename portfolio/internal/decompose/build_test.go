package decompose

import (
	"slices"
	"testing"

	"github.com/satchel/satchel/treewidth"
)

func TestBuildIncreasesWidthOnlyToFitMemoryLimit(t *testing.T) {
	const vertexCount, width = 20_000, 200
	var edges [][2]vertex
	for v := range vertex(vertexCount - width) {
		edges = append(edges, [2]vertex{v, v + 1}, [2]vertex{v, v + width})
	}
	g, err := treewidth.NewGraph(vertexCount, edges)
	if err != nil {
		t.Fatal(err)
	}
	e := treewidth.Eliminate(g, slices.Collect(g.Vertices()))
	for maxBytes, maxWidth := range map[uint64]int{1 << 30: width, 2 << 20: width + 16, 0: width + 32} {
		d, widened := buildWithinMemory(e, true, func(size uint64) bool { return size <= maxBytes })
		size := entryBytes * uint64(len(slices.Concat(d.Bags...)))
		if err := d.Verify(g); err != nil || widened != (maxWidth > width) || d.Width() > maxWidth ||
			size > max(maxBytes, entryBytes*minEntriesPerVertex*vertexCount) {
			t.Errorf("limit %d: got width %d in %d bytes, widened=%v, error %v; expected width at most %d",
				maxBytes, d.Width(), size, widened, err, maxWidth)
		}
	}
}
