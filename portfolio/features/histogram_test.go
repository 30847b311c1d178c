package features

import (
	"slices"
	"testing"
)

func TestHistogramBoundsTableSizeAndMergesBins(t *testing.T) {
	var counts histogram
	counts.add(4_000_000)
	for range 3000 {
		counts.add(2000)
	}
	if got := counts.toBins(); !slices.Equal(got, []bin{{2000, 3000}, {4_000_000, 1}}) || len(counts.small) > 10_000 {
		t.Errorf("got bins %v and table size %d, expected two bins and at most 10000", got, len(counts.small))
	}
}
