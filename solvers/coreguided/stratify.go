package coreguided

import (
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// stratification returns the minimum weight of the next stratum, or 0 if weights is empty. weights contains the
// weights of the soft literals that are not yet assumed, in descending order.
type stratification func(weights []uint64, clock *work.Clock) uint64

// computeSuffixSums returns the sum of weights[i:] for each i in [0, len(weights)].
func computeSuffixSums(weights []uint64) []uint64 {
	sums := make([]uint64, len(weights)+1)
	for i := len(weights) - 1; i >= 0; i-- {
		sums[i] = solvers.AddCosts(sums[i+1], weights[i])
	}
	return sums
}

// stratifyByDiversity ends a stratum at the first weight that exceeds the sum of all lower weights, or below which
// there are many literals per distinct weight (Ansótegui et al., CP 2012).
func stratifyByDiversity(weights []uint64, clock *work.Clock) uint64 {
	distinctCount := 0
	for i, w := range weights {
		if i == 0 || w != weights[i-1] {
			distinctCount++
		}
	}
	sums, lowerDistinctCount := computeSuffixSums(weights), distinctCount
	for i, w := range weights {
		lowerCount := len(weights) - i - 1
		if lowerCount > 0 && weights[i+1] == w {
			continue
		}
		lowerDistinctCount--
		if w > sums[i+1] || params.OLLDiversityFactor.Get(clock)*lowerCount > distinctCount*lowerDistinctCount {
			return w
		}
	}
	return 0
}

// stratifyGeometrically returns a stratum whose weights span a factor of oll.stratum_ratio. It ends the stratum
// earlier if the GCD of its weights exceeds the sum of all lower weights (generalized multilevel optimization;
// Paxian, Raiola and Becker, 2021). Such a level is solved separately and then hardened.
func stratifyGeometrically(weights []uint64, clock *work.Clock) uint64 {
	sums := computeSuffixSums(weights)
	var gcd uint64
	for i, w := range weights {
		gcd = pb.GCD(gcd, w)
		if gcd > sums[i+1] || weights[i+1] <= weights[0]/params.OLLStratumRatio.Get(clock) {
			return w
		}
	}
	return 0
}
