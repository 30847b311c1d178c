package sliceutil_test

import (
	"testing"

	"github.com/satchel/satchel/internal/sliceutil"
)

func TestReleaseUnusedKeepsTheElementsAndAdjacentMemory(t *testing.T) {
	const length = 4 << 20
	all := sliceutil.Resize([]uint32(nil), length, 7)
	sliceutil.ReleaseUnused(all[: length/4+1 : 3*length/4-1])
	for i, value := range all {
		if isUnused := i > length/4 && i < 3*length/4-1; !isUnused && value != 7 {
			t.Fatalf("got element %d = %d, expected 7", i, value)
		}
	}
}
