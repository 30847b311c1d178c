package dp

import "math/bits"

// These loops dominate the running time. They are not inlined, because that causes register spills.

type entryCost interface{ uint32 | uint64 }

func addSaturating[C entryCost](a, b C) C { return a + min(b, ^a) }

//go:noinline
func addBlock[C entryCost](block, addend []C) {
	block = block[:len(addend)]
	for j, c := range addend {
		block[j] = addSaturating(block[j], c)
	}
}

//go:noinline
func addGathered[C entryCost](block, costs []C, offsets []uint16) {
	for j, offset := range offsets[:len(block)] {
		block[j] = addSaturating(block[j], costs[offset])
	}
}

// addCube adds c.weight to the entries of block that match c. It ignores the variables that are constant in a block.
//
//go:noinline
func addCube[C entryCost](block []C, c cube) (updateCount int) {
	low, weight := uint32(len(block)-1), C(c.weight)
	free, fixed := low&^c.mask, low&c.values
	for subset := free; ; subset = (subset - 1) & free {
		block[subset|fixed] = addSaturating(block[subset|fixed], weight)
		if subset == 0 {
			return 1 << bits.OnesCount32(free)
		}
	}
}

// minimizePairs sets minCost[j] to the minimum of pairs[2*j]+costIfFalse and pairs[2*j+1]+costIfTrue.
//
//go:noinline
func minimizePairs[C entryCost](pairs []C, costIfFalse, costIfTrue C, minCost []C) {
	if costIfFalse|costIfTrue == 0 {
		for j := range minCost {
			minCost[j] = min(pairs[2*j+1], pairs[2*j])
		}
		return
	}
	for j := range minCost {
		minCost[j] = min(addSaturating(pairs[2*j+1], costIfTrue), addSaturating(pairs[2*j], costIfFalse))
	}
}

// minimizeWithChoices is minimizePairs for at most 64 pairs. Bit j of the result is set if true has the lower cost.
//
//go:noinline
func minimizeWithChoices[C entryCost](pairs []C, costIfFalse, costIfTrue C, minCost []C) (chosen uint64) {
	for j := len(minCost) - 1; j >= 0; j-- {
		trueCost, falseCost := addSaturating(pairs[2*j+1], costIfTrue), addSaturating(pairs[2*j], costIfFalse)
		var bit uint64
		if trueCost < falseCost {
			bit = 1
		}
		minCost[j], chosen = min(falseCost, trueCost), 2*chosen+bit
	}
	return chosen
}
