package selection

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/satchel/satchel/portfolio/scenario"
)

// presolving is a schedule that needs no features. It runs alone at first, so that easy instances avoid the cost of the
// features, and then shares the time with their computation, as SATzilla's presolvers precede it (Xu et al., 2008).
type presolving struct {
	Schedule
	exclusiveSeconds float64
}

// planPresolving returns the presolving schedule for the training set, or nil if its features have no costs.
func (t *trainer) planPresolving() *presolving {
	var meanCost float64
	for _, in := range t.data.Instances {
		meanCost += in.FeatureCost / float64(len(t.data.Instances))
	}
	if !t.IsTimeSliced() || meanCost == 0 {
		return nil
	}
	weights := slices.Clone(t.weights)
	floats.Scale(1/floats.Sum(weights), weights)
	return &presolving{t.planSchedule(weights, nil, t.Cutoff), exclusiveCostFraction * meanCost}
}

// listStagesUntil returns the stages while the features are computed, which takes featureSeconds of CPU time. The last
// stage ends when they are complete.
func (p *presolving) listStagesUntil(featureSeconds float64) (stages []Stage) {
	end := p.exclusiveSeconds + featureSeconds/featureShare
	var start float64
	addStage := func(until float64, shares []float64, factor float64) {
		if until > start {
			stages, start = append(stages, Stage{until, floats.ScaleTo(make([]float64, len(shares)), factor, shares)}), until
		}
	}
	for _, stage := range p.Stages {
		addStage(min(stage.Until, p.exclusiveSeconds), stage.Shares, 1)
		addStage(min(stage.Until, end), stage.Shares, 1-featureShare)
	}
	return stages
}

// selectAfterPresolving returns the decision that runs p until the features of in are complete, and then the schedule
// for those features, given that no solver has finished.
func (m *Model) selectAfterPresolving(p *presolving, in *scenario.Instance) Decision {
	stages, usedSeconds, start := p.listStagesUntil(in.FeatureCost), make([]float64, len(m.Solvers)), 0.0
	for _, stage := range stages {
		floats.AddScaled(usedSeconds, stage.Until-start, stage.Shares)
		start = stage.Until
	}
	rest := m.planSchedule(m.computeInstanceWeights(m.imputeMissing(in.Features)), usedSeconds, max(m.Cutoff-start, 1))
	for _, stage := range rest.Stages {
		stages = append(stages, Stage{start + stage.Until, stage.Shares})
	}
	return Decision{Schedule: Schedule{stages, rest.BestSolver}, UsesFeatures: true, PresolvingSeconds: start}
}
