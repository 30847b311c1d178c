package ml

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// targetEntry is an entry of a sparse target vector.
type targetEntry struct {
	output int
	value  float64
}

// featureColumn stores each sample's rank among the distinct values of a feature, so that nodes sort integers.
type featureColumn struct {
	ranks  []uint32
	values []float32
}

// treeBuilder builds the trees of one forest.
type treeBuilder struct {
	ForestSettings
	rng        *rand.Rand
	columns    []featureColumn
	targets    [][]targetEntry
	features   []int     // permuted while features are sampled
	drawCounts []int32   // by sample: its multiplicity in the bootstrap sample
	weights    []float64 // by sample: its weight times its draw count
	current    Tree

	keys, scratch []uint64  // sort keys, rank<<32 | sample
	total, left   []float64 // weighted target sums of the node and of its left side
}

func newTreeBuilder(x [][]float64, targets [][]targetEntry, outputCount int, s ForestSettings) *treeBuilder {
	b := &treeBuilder{
		ForestSettings: s, rng: rand.New(rand.NewPCG(s.Seed, 7)), targets: targets,
		drawCounts: make([]int32, len(x)), weights: make([]float64, len(x)),
		keys: make([]uint64, len(x)), scratch: make([]uint64, len(x)),
		total: make([]float64, outputCount), left: make([]float64, outputCount),
	}
	for feature := range x[0] {
		c := featureColumn{ranks: make([]uint32, len(x))}
		for _, row := range x {
			c.values = append(c.values, toFloat32(row[feature]))
		}
		slices.Sort(c.values)
		c.values = slices.Compact(c.values)
		for i, row := range x {
			rank, _ := slices.BinarySearch(c.values, toFloat32(row[feature]))
			c.ranks[i] = uint32(rank)
		}
		b.columns, b.features = append(b.columns, c), append(b.features, feature)
	}
	return b
}

func (b *treeBuilder) buildTree(weights []float64) Tree {
	clear(b.drawCounts)
	for range b.drawCounts {
		b.drawCounts[b.rng.IntN(len(b.drawCounts))]++
	}
	drawn := make([]int32, 0, len(b.drawCounts))
	for i, drawCount := range b.drawCounts {
		b.weights[i] = weights[i] * float64(drawCount)
		if drawCount > 0 {
			drawn = append(drawn, int32(i))
		}
	}
	b.current = Tree{nodes: b.current.nodes[:0], samples: make([]int32, 0, len(b.drawCounts))}
	b.buildSubtree(drawn, len(b.features))
	return Tree{slices.Clone(b.current.nodes), b.current.samples}
}

// split sends the samples whose rank in feature is at most rank to the left child.
type split struct {
	feature   int
	rank      uint32
	threshold float32
	score     float64
}

// buildSubtree appends the subtree for samples. All features except features[:nonConstant] are constant on them.
func (b *treeBuilder) buildSubtree(samples []int32, nonConstant int) {
	index := len(b.current.nodes)
	b.current.nodes = append(b.current.nodes, node{feature: -1})
	best, nonConstant := b.findBestSplit(samples, nonConstant)
	if best.feature < 0 {
		for _, i := range samples {
			for range b.drawCounts[i] {
				b.current.samples = append(b.current.samples, i)
			}
		}
		return
	}
	ranks, middle := b.columns[best.feature].ranks, 0
	for k, i := range samples {
		if ranks[i] <= best.rank {
			samples[k], samples[middle] = samples[middle], i
			middle++
		}
	}
	b.buildSubtree(samples[:middle], nonConstant)
	tree := &b.current
	tree.nodes[index] = node{int32(best.feature), best.threshold, int32(len(tree.nodes)), int32(len(tree.samples))}
	b.buildSubtree(samples[middle:], nonConstant)
}

func (b *treeBuilder) findBestSplit(samples []int32, nonConstant int) (best split, newNonConstant int) {
	best.feature, best.score = -1, -1
	first := b.targets[samples[0]]
	if !slices.ContainsFunc(samples[1:], func(i int32) bool { return !slices.Equal(b.targets[i], first) }) {
		return best, nonConstant
	}
	clear(b.total)
	var parent splitSide
	for _, i := range samples {
		parent.weight += b.weights[i]
		for _, t := range b.targets[i] {
			b.total[t.output] += float64(b.weights[i] * t.value)
		}
	}
	for _, sum := range b.total {
		parent.squares += float64(sum * sum)
	}
	for tried := 0; tried < min(b.FeaturesPerSplit, nonConstant); {
		k := tried + b.rng.IntN(nonConstant-tried)
		feature, keys := b.features[k], b.keys[:len(samples)]
		ranks, minRank, maxRank := b.columns[feature].ranks, uint32(math.MaxUint32), uint32(0)
		for j, i := range samples {
			keys[j], minRank, maxRank = uint64(ranks[i])<<32|uint64(i), min(minRank, ranks[i]), max(maxRank, ranks[i])
		}
		if minRank == maxRank {
			nonConstant--
			b.features[k], b.features[nonConstant] = b.features[nonConstant], feature
			continue
		}
		b.features[k], b.features[tried] = b.features[tried], feature
		tried++
		clear(b.left)
		b.scanThresholds(feature, b.sortByRank(keys, minRank, maxRank), parent, &best)
	}
	return best, nonConstant
}

// splitSide is the total weight of one side of a split, and the sum of its squared target sums. Maximizing
// squares/weight, summed over both sides, minimizes the variance.
type splitSide struct{ weight, squares float64 }

// moveLeft returns both sides after moving sample i from right to left.
func (b *treeBuilder) moveLeft(i int32, left, right splitSide) (_, _ splitSide) {
	w := b.weights[i]
	for _, t := range b.targets[i] {
		d, before := float64(w*t.value), b.left[t.output]
		left.squares += float64(d * (2*before + d))
		right.squares -= float64(d * (2*(b.total[t.output]-before) - d))
		b.left[t.output] = before + d
	}
	left.weight, right.weight = left.weight+w, right.weight-w
	return left, right
}

func (b *treeBuilder) scanThresholds(feature int, keys []uint64, right splitSide, best *split) {
	var left splitSide
	for j, key := range keys[:len(keys)-1] {
		left, right = b.moveLeft(int32(key), left, right)
		if rank, next := key>>32, keys[j+1]>>32; rank != next {
			if score := left.squares/left.weight + right.squares/right.weight; score > best.score {
				values := b.columns[feature].values
				*best = split{feature, uint32(rank), computeMidpoint(values[rank], values[next]), score}
			}
		}
	}
}

// computeMidpoint returns the midpoint of lo and hi, or lo if that would round to hi.
func computeMidpoint(lo, hi float32) float32 {
	if mid := lo/2 + hi/2; lo <= mid && mid < hi {
		return mid
	}
	return lo
}

// sortByRank sorts keys by rank, with an LSD radix sort if there are 24 or more. The result may alias scratch.
func (b *treeBuilder) sortByRank(keys []uint64, minRank, maxRank uint32) []uint64 {
	if len(keys) < 24 {
		slices.Sort(keys)
		return keys
	}
	width := bits.Len32(maxRank - minRank)
	passes := (width + 5) / 6
	digitBits, scratch := (width+passes-1)/passes, b.scratch[:len(keys)]
	for shift := 0; shift < width; shift += digitBits {
		var starts [65]int32
		getDigit := func(key uint64) uint32 { return (uint32(key>>32) - minRank) >> shift & (1<<digitBits - 1) & 63 }
		for _, key := range keys {
			starts[getDigit(key)+1]++
		}
		for d := range 1 << digitBits {
			starts[d+1] += starts[d]
		}
		for _, key := range keys {
			scratch[starts[getDigit(key)]] = key
			starts[getDigit(key)]++
		}
		keys, scratch = scratch, keys
	}
	return keys
}
