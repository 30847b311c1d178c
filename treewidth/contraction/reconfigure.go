package contraction

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/satchel/satchel/internal/sliceutil"
	"github.com/satchel/satchel/solvers/work"
)

// This file is subtree reconfiguration as in cotengra: a few adjacent contractions are replaced by an optimal
// tree of the same operands, from dynamic programming over their subsets.

// maxLogTime is the size of the largest subtree whose costs fit in a float64.
const maxLogTime = 480

// optimizer has the tables of the dynamic program. A subset of the operands is a bit mask.
type optimizer struct {
	operands, inner []int32    // the nodes below and inside the subtree
	uses            []indexUse // by index; all zero between subtrees
	indices         []index
	// within has log2 of the product of the dimensions of the indices that only operands in a subset have, and summed
	// the same for those of them that no other tensor has either.
	within, summed []float64
	summedFactors  []float64 // 2^-summed
	times          []float64
	splits         []uint32
}

type indexUse struct {
	mask  uint32
	count int32
}

// Reconfigure optimizes count random subtrees of at most operandCount operands. It selects their roots with a
// probability that increases with their time.
func (t *Tree) Reconfigure(count, operandCount int, rng *rand.Rand, clock *work.Clock) {
	inner, total := t.nodes[len(t.tensors):], t.ComputeTime()
	cumulative, sum := make([]float64, len(inner)), 0.0
	for i, x := range inner {
		sum += math.Exp2((x.logTime - total) / 2)
		cumulative[i] = sum
	}
	for i := 0; i < count && len(inner) > 0 && clock.AddTicks(work.Ticks(1+16*len(inner)/count)); i++ {
		root, _ := slices.BinarySearch(cumulative, sum*rng.Float64())
		t.selectSubtree(int32(len(t.tensors)+root), operandCount, rng)
		t.optimizeSubtree(rng, clock)
	}
}

// Optimize makes the whole tree optimal and returns true, unless its costs are too large. It takes time 3^NumTensors.
func (t *Tree) Optimize(rng *rand.Rand, clock *work.Clock) bool {
	if len(t.tensors) <= 2 {
		return true
	}
	t.selectSubtree(int32(len(t.nodes)-1), len(t.tensors), rng)
	return t.optimizeSubtree(rng, clock)
}

// selectSubtree expands root downwards. Each step expands the slower of two random operands.
func (t *Tree) selectSubtree(root int32, operandCount int, rng *rand.Rand) {
	o := &t.optimizer
	o.operands, o.inner = o.operands[:0], o.inner[:0]
	frontier := []int32{root}
	for len(frontier) > 0 && len(o.inner) < operandCount-1 {
		i := rng.IntN(len(frontier))
		if j := rng.IntN(len(frontier)); t.nodes[frontier[j]].logTime > t.nodes[frontier[i]].logTime {
			i = j
		}
		x := frontier[i]
		frontier, o.inner = slices.Delete(frontier, i, i+1), append(o.inner, x)
		for _, child := range t.nodes[x].children {
			if int(child) < len(t.tensors) {
				o.operands = append(o.operands, child)
			} else {
				frontier = append(frontier, child)
			}
		}
	}
	o.operands = append(o.operands, frontier...)
}

// measureSubsets fills within and summed.
func (t *Tree) measureSubsets() {
	o := &t.optimizer
	o.uses, o.indices = sliceutil.Extend(o.uses, len(t.useCounts)), o.indices[:0]
	for i, x := range o.operands {
		for _, l := range t.nodes[x].legs {
			use := &o.uses[l.index]
			if use.mask == 0 {
				o.indices = append(o.indices, l.index)
			}
			use.mask, use.count = use.mask|1<<i, use.count+l.useCount
		}
	}
	subsetCount := 1 << len(o.operands)
	o.within, o.summed = sliceutil.Extend(o.within[:0], subsetCount), sliceutil.Extend(o.summed[:0], subsetCount)
	for _, v := range o.indices {
		o.within[o.uses[v].mask] += t.LogDimensions[v]
		if o.uses[v].count == t.useCounts[v] {
			o.summed[o.uses[v].mask] += t.LogDimensions[v]
		}
		o.uses[v] = indexUse{}
	}
	for bit := 1; bit < subsetCount; bit *= 2 {
		for subset := bit; subset < subsetCount; subset = (subset + 1) | bit {
			o.within[subset] += o.within[subset^bit]
			o.summed[subset] += o.summed[subset^bit]
		}
	}
}

// optimizeSubtree replaces the selected subtree by an optimal one, and breaks ties by a random order of the operands.
// It returns false if the costs are too large.
func (t *Tree) optimizeSubtree(rng *rand.Rand, clock *work.Clock) bool {
	o := &t.optimizer
	if slices.ContainsFunc(o.operands, func(x int32) bool { return t.nodes[x].isOversized }) {
		return false
	}
	rng.Shuffle(len(o.operands), func(i, j int) { o.operands[i], o.operands[j] = o.operands[j], o.operands[i] })
	t.measureSubsets()
	all := uint32(len(o.within) - 1)
	clock.AddTicks(work.Ticks(4*len(o.indices) + 12*int(all) + int(math.Pow(3, float64(len(o.operands))))/5))
	if o.within[all] > maxLogTime {
		return false
	}
	o.times, o.splits = sliceutil.Extend(o.times[:0], int(all)+1), sliceutil.Extend(o.splits, int(all)+1)
	o.summedFactors = sliceutil.Extend(o.summedFactors, int(all)+1)
	times, factors := o.times, o.summedFactors
	for subset := uint32(1); subset <= all; subset++ {
		factors[subset] = math.Exp2(-o.summed[subset])
		rest := subset & (subset - 1)
		if rest == 0 {
			continue
		}
		product, best, bestSplit := math.Exp2(o.within[all]-o.within[all^subset]), math.Inf(1), rest
		for a := rest; a != 0; a = (a - 1) & rest {
			if time := times[a] + times[subset^a] + float64(product*factors[a]*factors[subset^a]); time < best {
				best, bestSplit = time, a
			}
		}
		times[subset], o.splits[subset] = best, bestSplit
	}
	t.buildSubtree(all, clock)
	return true
}

// buildSubtree stores the optimal tree of subset in the nodes of optimizer.inner, and returns its root.
func (t *Tree) buildSubtree(subset uint32, clock *work.Clock) int32 {
	o := &t.optimizer
	if subset&(subset-1) == 0 {
		return o.operands[bits.TrailingZeros32(subset)]
	}
	id := o.inner[0]
	o.inner = o.inner[1:]
	t.setChildren(id, t.buildSubtree(o.splits[subset], clock), t.buildSubtree(subset^o.splits[subset], clock), clock)
	return id
}
