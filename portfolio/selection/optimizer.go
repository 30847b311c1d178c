package selection

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// scheduleOptimizer searches for the schedule with the lowest expected loss on samples.
type scheduleOptimizer struct {
	Schedule
	cutoff    float64
	samples   []runtimeSample
	losses    [][]float64 // by solver and sample, under Schedule
	minLosses []float64   // by sample, over all solvers
}

// computeLoss returns the PAR-2 cost of solver's finish time on sample, in units of the cutoff. The discontinuity at
// the cutoff is smoothed, since the sample only approximates the runtime on the new instance.
func (o *scheduleOptimizer) computeLoss(sample *runtimeSample, solver int) float64 {
	if float64(sample.times[solver]) >= 2*o.cutoff {
		return 2
	}
	t := min(o.computeFinishTime(solver, float64(sample.times[solver]))/o.cutoff, 2)
	timeoutOdds := float64(t*t) * t
	return (t + float64(2*timeoutOdds)) / (1 + timeoutOdds)
}

// addShare adds delta to solver's share in stage, and updates its losses.
func (o *scheduleOptimizer) addShare(stage, solver int, delta float64) {
	o.Stages[stage].Shares[solver] += delta
	for k := range o.samples {
		o.losses[solver][k] = o.computeLoss(&o.samples[k], solver)
	}
}

// findBestRecipient returns the solver for which an additional share in stage gives the lowest expected loss, and that
// loss.
func (o *scheduleOptimizer) findBestRecipient(stage int, share float64) (best int, expectedLoss float64) {
	copy(o.minLosses, o.losses[0])
	for _, losses := range o.losses[1:] {
		for k, loss := range losses {
			if loss < o.minLosses[k] {
				o.minLosses[k] = loss
			}
		}
	}
	var start float64
	if stage > 0 {
		start = o.Stages[stage-1].Until / o.cutoff
	}
	gains := make([]float64, len(o.losses))
	for k := range o.samples {
		sample, minLoss := &o.samples[k], o.minLosses[k]
		expectedLoss += float64(sample.weight * minLoss)
		if minLoss <= start { // solved before this stage
			continue
		}
		for solver, t := range sample.times {
			if float64(t) < minLoss*o.cutoff {
				o.Stages[stage].Shares[solver] += share
				gains[solver] += float64(sample.weight * max(0, minLoss-o.computeLoss(sample, solver)))
				o.Stages[stage].Shares[solver] -= share
			}
		}
	}
	best = floats.MaxIdx(gains)
	return best, expectedLoss - gains[best]
}

// optimizeSchedule returns the stages with the lowest expected PAR-2 cost on samples, for a limit of horizon seconds.
// stageEnds has the end of each stage but the last, as a fraction of horizon. It starts with all the time for the best
// solver, and moves shares between solvers while that lowers the expected loss by 0.1%, in up to 3 passes.
func (m *Model) optimizeSchedule(samples []runtimeSample, horizon float64, stageEnds ...float64) []Stage {
	o := scheduleOptimizer{cutoff: horizon, samples: samples, minLosses: make([]float64, len(samples))}
	expectedCosts := make([]float64, len(m.Solvers))
	for _, sample := range samples {
		for solver, t := range sample.times {
			expectedCosts[solver] += float64(sample.weight * min(float64(t), 2*horizon))
		}
	}
	for _, end := range append(slices.Clip(stageEnds), math.Inf(1)) {
		shares := make([]float64, len(m.Solvers))
		shares[floats.MinIdx(expectedCosts)] = 1
		o.Stages = append(o.Stages, Stage{end * horizon, shares})
	}
	for solver := range m.Solvers {
		o.losses = append(o.losses, make([]float64, len(o.samples)))
		o.addShare(0, solver, 0)
	}
	_, loss := o.findBestRecipient(0, 0)
	for range 3 {
		previousLoss := loss
		for stage := range o.Stages {
			for donor := range m.Solvers {
				for _, share := range []float64{0.5, 0.25, 0.25, 0.125, 0.125, 0.0625, 0.0625} { // exact in binary
					if share > o.Stages[stage].Shares[donor] {
						continue
					}
					o.addShare(stage, donor, -share)
					recipient, newLoss := o.findBestRecipient(stage, share)
					if newLoss < loss*0.999 {
						loss = newLoss
					} else {
						recipient = donor
					}
					o.addShare(stage, recipient, share)
				}
			}
		}
		if loss == previousLoss {
			break
		}
	}
	return o.Stages
}
