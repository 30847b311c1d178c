package sliceutil

import (
	"cmp"
	"slices"
)

// SortByWeightDescending sorts stably by descending weight.
func SortByWeightDescending[T any](items []T, weight func(T) uint64) {
	const minLengthForKeyCache = 1000
	if len(items) < minLengthForKeyCache {
		slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(weight(b), weight(a)) })
		return
	}
	// slices.SortStableFunc takes O(n log² n) time, and calls weight in every comparison.
	type entry struct {
		weight uint64
		index  int32
		item   T
	}
	entries := make([]entry, len(items))
	for i, item := range items {
		entries[i] = entry{weight(item), int32(i), item}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if a.weight == b.weight {
			return int(a.index - b.index)
		}
		return cmp.Compare(b.weight, a.weight)
	})
	for i, e := range entries {
		items[i] = e.item
	}
}
