package selection

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Schedule assigns time shares to solvers that are time-sliced and keep their state between slices.
type Schedule struct {
	Stages []Stage
	// BestSolver is the index of the solver with the lowest expected PAR-2 cost.
	BestSolver int
}

// Stage is a time interval with a share for each solver. The shares sum to at most 1.
type Stage struct {
	Until  float64 // seconds from the start; infinite in the last stage
	Shares []float64
}

func newSingleSolverSchedule(solver, solverCount int) Schedule {
	shares := make([]float64, solverCount)
	shares[solver] = 1
	return Schedule{[]Stage{{math.Inf(1), shares}}, solver}
}

// computeFinishTime returns the elapsed time at which solver has run for cpuSeconds, or +Inf if it never does.
func (s *Schedule) computeFinishTime(solver int, cpuSeconds float64) float64 {
	var start float64
	for _, stage := range s.Stages {
		if share := stage.Shares[solver]; share > 0 {
			if end := start + cpuSeconds/share; end <= stage.Until {
				return end
			}
			cpuSeconds -= float64(share * (stage.Until - start))
		}
		start = stage.Until
	}
	return math.Inf(1)
}

// ComputeMeanShares returns each solver's mean share over the stages.
func (s Schedule) ComputeMeanShares() []float64 {
	means := make([]float64, len(s.Stages[0].Shares))
	for _, stage := range s.Stages {
		floats.AddScaled(means, 1/float64(len(s.Stages)), stage.Shares)
	}
	return means
}

// GetShares returns the shares of the stage that contains the given time.
func (s Schedule) GetShares(seconds float64) []float64 {
	return s.Stages[slices.IndexFunc(s.Stages, func(stage Stage) bool { return seconds < stage.Until })].Shares
}
