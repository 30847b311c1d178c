package features

import (
	"math"
	"slices"
)

// bin is a value and its frequency.
type bin struct {
	value float64
	count int
}

// histogram counts non-negative integers. Small values index a table, so that only large ones need sorting.
type histogram struct {
	small []int32
	large []uint64
	count uint64
}

func (h *histogram) add(value uint64) {
	h.count++
	if value >= uint64(len(h.small)) {
		if value >= 1024+h.count { // keeps the table size linear in count
			h.large = append(h.large, value)
			return
		}
		h.small = append(h.small, make([]int32, 2*int(value)+8-len(h.small))...)
	}
	h.small[value]++
}

// toBins returns the distinct values in ascending order.
func (h *histogram) toBins() (bins []bin) {
	slices.Sort(h.large)
	for ; len(h.large) > 0 && h.large[0] < uint64(len(h.small)); h.large = h.large[1:] { // values that now fit the table
		h.small[h.large[0]]++
	}
	for value, count := range h.small {
		if count > 0 {
			bins = append(bins, bin{float64(value), int(count)})
		}
	}
	for i, value := range h.large {
		if i == 0 || value != h.large[i-1] {
			bins = append(bins, bin{value: float64(value)})
		}
		bins[len(bins)-1].count++
	}
	return bins
}

// summary holds descriptive statistics of a list of numbers.
type summary struct{ mean, variance, min, max float64 }

func summarizeBins(bins []bin) (s summary) {
	if len(bins) == 0 {
		return s
	}
	var n float64
	s.min, s.max = math.Inf(1), math.Inf(-1)
	for _, b := range bins {
		n, s.mean = n+float64(b.count), s.mean+float64(b.value*float64(b.count))
		s.min, s.max = min(s.min, b.value), max(s.max, b.value)
	}
	s.mean /= n
	for _, b := range bins {
		s.variance += float64((b.value - s.mean) * (b.value - s.mean) * float64(b.count) / n)
	}
	return s
}

// computeEntropy returns the entropy of the bins' frequencies, divided by its maximum, log2(len(bins)).
func computeEntropy(bins []bin) (h float64) {
	if len(bins) < 2 {
		return 0
	}
	var n float64
	for _, b := range bins {
		n += float64(b.count)
	}
	for _, b := range bins {
		h -= float64(float64(b.count) / n * math.Log2(float64(b.count)/n))
	}
	return h / math.Log2(float64(len(bins)))
}

func (v *Vector) addSummary(name string, s summary, entropy float64) {
	v.add(name+"_mean", s.mean)
	v.add(name+"_variance", s.variance)
	v.add(name+"_min", s.min)
	v.add(name+"_max", s.max)
	v.add(name+"_entropy", entropy)
}

func (v *Vector) addHistogram(name string, h *histogram) []bin {
	bins := h.toBins()
	v.addSummary(name, summarizeBins(bins), computeEntropy(bins))
	return bins
}

// balanceHistogram counts the ratios min(pos, neg)/max(pos, neg) of positive and negative literal counts.
type balanceHistogram struct {
	small [16][16]int // indexed by pos and neg
	large []bin
}

func (b *balanceHistogram) add(pos, neg uint32) {
	if pos|neg < 16 {
		b.small[pos][neg]++
	} else {
		b.large = append(b.large, bin{float64(min(pos, neg)) / float64(max(pos, neg)), 1})
	}
}

func (v *Vector) addBalance(name string, b *balanceHistogram) {
	bins := b.large
	for pos := range b.small {
		for neg, count := range b.small[pos] {
			if count > 0 && pos+neg > 0 {
				bins = append(bins, bin{float64(min(pos, neg)) / float64(max(pos, neg)), count})
			}
		}
	}
	thousandths := make([]bin, 1001)
	for _, b := range bins {
		thousandths[int(math.Round(1000*b.value))].count += b.count
	}
	thousandths = slices.DeleteFunc(thousandths, func(b bin) bool { return b.count == 0 })
	v.addSummary(name, summarizeBins(bins), computeEntropy(thousandths))
}
