package coreguided

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/solvers/work"
)

// buildSharedCardinalities encodes a totalizer for each of sets. Overlapping sets share one subtree for their common
// literals (structure sharing; Ihalainen, Berg and Järvisalo, CP 2021). This saves clauses, and clauses learnt about
// the subtree apply to all these sets.
func (o *oll) buildSharedCardinalities(sets [][]cnf.Lit) []pb.Cardinality {
	// occurrences[l] lists the sets in which l is not yet part of a shared subtree.
	occurrences := map[cnf.Lit][]int32{}
	for i, set := range sets {
		if len(set) >= o.minSharedInputs {
			for _, l := range set {
				occurrences[l] = append(occurrences[l], int32(i))
			}
		}
	}
	children := make([][]pb.Cardinality, len(sets))
	cardinalities := make([]pb.Cardinality, len(sets))
	overlap := make([]int, len(sets))
	// countOverlaps sets overlap[j] to the number of lits that sets[j] contains, for each j > after. It returns the
	// indices j with a positive count.
	countOverlaps := func(lits []cnf.Lit, after int) (overlapping []int32) {
		clear(overlap[after:])
		for _, l := range lits {
			for _, j := range occurrences[l] {
				if int(j) > after {
					overlap[j]++
					if overlap[j] == 1 {
						overlapping = append(overlapping, j)
					}
				}
			}
			o.Clock.AddTicks(work.Ticks(4 + len(occurrences[l])/2))
		}
		return overlapping
	}
	intersectWithSet := func(lits []cnf.Lit, set int32) []cnf.Lit {
		return slices.DeleteFunc(lits, func(l cnf.Lit) bool { return !slices.Contains(occurrences[l], set) })
	}
	for i := range sets {
		for len(sets[i]) >= o.minSharedInputs && !o.isDone() {
			overlapping := countOverlaps(sets[i], i)
			if len(overlapping) == 0 {
				break
			}
			partner := slices.MaxFunc(overlapping, func(a, b int32) int { return overlap[a] - overlap[b] })
			if overlap[partner] < o.minSharedInputs {
				break
			}
			common := intersectWithSet(slices.Clone(sets[i]), partner)
			overlapping = countOverlaps(common, i)
			supersets := slices.DeleteFunc(overlapping, func(j int32) bool { return overlap[j] < len(common) })
			supersets = append(supersets, int32(i))
			isSuperset := func(j int32) bool { return slices.Contains(supersets, j) }
			for _, l := range common {
				occurrences[l] = slices.DeleteFunc(occurrences[l], isSuperset)
			}
			shared := o.encoder.EncodeCardinality(common)
			for _, j := range supersets {
				sets[j] = intersectWithSet(sets[j], j)
				children[j] = append(children[j], shared)
			}
		}
		for _, l := range sets[i] {
			children[i] = append(children[i], pb.NewUnitCardinality(l))
		}
		cardinalities[i] = o.encoder.MergeCardinalities(children[i]...)
	}
	return cardinalities
}
