package sliceutil_test

import (
	"slices"
	"testing"

	"github.com/satchel/satchel/internal/sliceutil"
	"github.com/satchel/satchel/internal/testutil"
)

func TestSortByWeightDescendingIsStable(t *testing.T) {
	for _, n := range []int{0, 50, 5000} {
		got := testutil.NewRand(1).Perm(n)
		expected := slices.Clone(got)
		slices.SortStableFunc(expected, func(a, b int) int { return b%7 - a%7 })
		sliceutil.SortByWeightDescending(got, func(a int) uint64 { return uint64(a % 7) })
		if !slices.Equal(got, expected) {
			t.Errorf("%d items: the order differs from that of slices.SortStableFunc", n)
		}
	}
}
