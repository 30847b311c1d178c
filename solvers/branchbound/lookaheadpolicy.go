package branchbound

import (
	"math"
	"math/rand/v2"

	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// lookaheadPolicy is the selective lookahead of WMaxCDCL: a lookahead runs only if the gap is not much larger than
// the gaps at which sampled lookaheads have succeeded. A lookahead succeeds if its bound reaches the gap.
type lookaheadPolicy struct {
	rng *rand.Rand
	// Statistics of the gaps at which sampled lookaheads succeeded (Welford's algorithm).
	sampleCount, mean, squaredDeviations float64
	coefficient                          float64 // a lookahead runs if gap <= mean + coefficient * standard deviation
	isSampling, lastSucceeded            bool
	successes, attempts                  float64 // since the last adaptation of coefficient
}

// shouldRun reports whether to run a lookahead at gap. After a conflict it may start sampling, which runs a lookahead
// at every node until the next conflict.
func (p *lookaheadPolicy) shouldRun(clock *work.Clock, gap uint64, afterConflict bool) bool {
	if afterConflict {
		p.isSampling = p.rng.Float64() < params.BnBSampleRate.Get(clock) ||
			int(p.sampleCount) < params.BnBMinSamples.Get(clock) && p.rng.Float64() < params.BnBWarmupSampleRate.Get(clock)
	}
	if p.isSampling || p.lastSucceeded {
		return true
	}
	return p.sampleCount > 0 && float64(gap) <= p.mean+float64(p.coefficient*math.Sqrt(p.squaredDeviations/p.sampleCount))
}

// recordResult updates the statistics with the outcome of a lookahead. It adapts coefficient to keep the success rate
// between bnb.min_success_rate and bnb.max_success_rate.
func (p *lookaheadPolicy) recordResult(clock *work.Clock, gap uint64, success bool) {
	p.lastSucceeded = success
	if p.isSampling {
		if success {
			if int(p.sampleCount) >= params.BnBMaxSamples.Get(clock) { // old samples decay, since the cost limit decreases
				p.sampleCount, p.squaredDeviations = p.sampleCount/2, p.squaredDeviations/2
			}
			p.sampleCount++
			delta := float64(gap) - p.mean
			p.mean += delta / p.sampleCount
			p.squaredDeviations += float64(delta * (float64(gap) - p.mean))
		}
		return
	}
	if success {
		p.attempts, p.successes = p.attempts+1, p.successes+1
	} else {
		p.attempts += params.BnBFailureWeight.Get(clock)
	}
	if int(p.attempts) < params.BnBAdaptInterval.Get(clock) {
		return
	}
	rate, step := p.successes/p.attempts, params.BnBCoefficientStep.Get(clock)
	if rate < params.BnBMinSuccessRate.Get(clock) {
		p.coefficient = max(p.coefficient-step, params.BnBMinCoefficient.Get(clock))
	} else if rate > params.BnBMaxSuccessRate.Get(clock) {
		p.coefficient = min(p.coefficient+step, params.BnBMaxCoefficient.Get(clock))
	}
	p.attempts, p.successes = 0, 0
}
