package selection

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// runtimeSample is a weighted, perturbed copy of the runtimes of a training instance that some solver solves.
type runtimeSample struct {
	weight float64
	times  []float32 // by solver: the remaining seconds
}

// estimateTailExponent fits a Pareto distribution to the runtimes near the cutoff, by maximum likelihood
// with timeouts as right-censored observations (Hill, 1975). It returns 0 if all of them are timeouts.
func (m *Model) estimateTailExponent() float64 {
	threshold, solvedCount, exposure := tailCutoffFraction*m.Cutoff, 0.0, 1e-9
	for _, t := range m.fitted.Performance.Times {
		if seconds := float64(t); seconds > threshold {
			exposure += math.Log(min(seconds, m.Cutoff) / threshold)
			if seconds < m.Cutoff {
				solvedCount++
			}
		}
	}
	return solvedCount / exposure
}

// drawSamples returns perturbed copies of each training instance's runtimes, in proportion to its weight. A timeout is
// replaced by a draw from the tail beyond the cutoff. Each copy is scaled by a common factor and by log-normal noise
// for each solver, so that a schedule does not overfit the measured runtimes.
//
// usedSeconds is nil, or has the time that each solver has run without finishing. That time is deducted, and the
// copies that contradict it are omitted.
func (m *Model) drawSamples(weights, usedSeconds []float64) (samples []runtimeSample) {
	rng, tailExponent := rand.New(rand.NewPCG(1, 2)), m.estimateTailExponent()
	for i, weight := range weights {
		times, count := m.getTimes(i), int(math.Round(weight*samplesPerUnitWeight))
		if float64(slices.Min(times)) >= m.Cutoff {
			continue
		}
		if weight < minSampleWeight { // Russian roulette keeps the expected weight
			if rng.Float64()*minSampleWeight >= weight {
				continue
			}
			weight = minSampleWeight
		}
		count = max(count, 1)
		for k := range count {
			sample := runtimeSample{weight / float64(count), make([]float32, len(times))}
			logScale := maxLogScale * (2*(float64(k)+rng.Float64())/float64(count) - 1)
			for solver, t := range times {
				logFactor := logScale + float64(solverNoise*rng.NormFloat64())
				if float64(t) >= m.Cutoff {
					logFactor += rng.ExpFloat64() / tailExponent
				}
				seconds := min(float64(t), m.Cutoff) * math.Exp(logFactor)
				if usedSeconds != nil {
					seconds -= usedSeconds[solver]
				}
				sample.times[solver] = float32(min(seconds, math.MaxFloat32))
			}
			if slices.Min(sample.times) >= 0 {
				samples = append(samples, sample)
			}
		}
	}
	return samples
}

// findBestSolver returns the solver with the lowest expected PAR-2 cost on the weighted training instances.
func (m *Model) findBestSolver(weights []float64) int {
	expectedCosts := make([]float64, len(m.Solvers))
	for i, weight := range weights {
		for solver, t := range m.getTimes(i) {
			expectedCosts[solver] += float64(weight * float64(t))
		}
	}
	return floats.MinIdx(expectedCosts)
}

// planSchedule returns a schedule of three stages for the weighted training instances.
func (m *Model) planSchedule(weights, usedSeconds []float64, horizon float64) Schedule {
	stages := m.optimizeSchedule(m.drawSamples(weights, usedSeconds), horizon, firstStageEnd, secondStageEnd)
	return Schedule{stages, m.findBestSolver(weights)}
}

// IsTimeSliced reports whether m is a "default" model. The others give all the time to one solver.
func (m *Model) IsTimeSliced() bool { return m.fitted.Performance != nil }

// Reschedule returns the solvers' shares for the next horizon seconds of a run, in which each has already run for its
// usedSeconds without finishing. The model must be time-sliced.
func (m *Model) Reschedule(features, usedSeconds []float64, horizon float64) []float64 {
	weights := m.computeInstanceWeights(m.imputeMissing(features))
	return m.optimizeSchedule(m.drawSamples(weights, usedSeconds), horizon)[0].Shares
}
