package selection

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/satchel/satchel/portfolio/internal/ml"
)

// performanceModel is the state of the "default" model. Its regression forest weights the training instances by their
// similarity to a new instance. Their weighted runtimes are the predicted runtime distribution.
type performanceModel struct {
	Forest *ml.Forest `json:"forest"`
	// Times has the PAR-2 costs in row-major order: a row for each instance and a column for each solver.
	Times ml.Floats `json:"times"`
}

func (m *Model) getTimes(instance int) ml.Floats {
	return m.fitted.Performance.Times[instance*len(m.Solvers):][:len(m.Solvers)]
}

// toLogTime returns the logarithm of the normalized runtime.
func (m *Model) toLogTime(seconds float64) float64 {
	return math.Log(seconds/m.Cutoff + logTimeOffset)
}

func (t *trainer) fitPerformance() {
	var times []float64
	var targets [][]float64
	for _, in := range t.data.Instances {
		// Logarithmic targets separate short runtimes, and linear targets long ones.
		var logarithmic, linear []float64
		for _, r := range in.Runs {
			seconds := t.data.PAR2(r)
			times = append(times, seconds)
			logarithmic = append(logarithmic, t.toLogTime(seconds))
			linear = append(linear, linearTargetScale*seconds/t.Cutoff)
		}
		// Differences between solvers matter more than the instance's hardness.
		floats.AddConst(-hardnessDiscount*floats.Min(logarithmic), logarithmic)
		floats.AddConst(-hardnessDiscount*floats.Min(linear), linear)
		targets = append(targets, append(logarithmic, linear...))
	}
	settings := ml.ForestSettings{TreeCount: cmp.Or(t.TreeCount, defaultTreeCount), Seed: t.Seed}
	settings.FeaturesPerSplit = max(1, int(splitFeatureFraction*float64(len(t.Features))))
	t.fitted.Performance = &performanceModel{ml.FitRegressor(t.x, targets, t.weights, settings), ml.ToFloats(times)}
}

// computePriorWeight returns the weight of the whole training set in the prediction for x; the forest has the rest. It
// rises with the distance from x to the nearest training instance.
func (m *Model) computePriorWeight(x []float64) float64 {
	_, distance := m.fitted.TrainingSet.findNearest(x, -1)
	novelty := distance / m.fitted.TrainingSet.NeighborRadius
	return minPriorWeight + noveltyPriorWeight*novelty*novelty/(1+novelty*novelty)
}

// computeInstanceWeights returns each training instance's weight in the prediction for x. The weights sum to 1.
func (m *Model) computeInstanceWeights(x []float64) []float64 {
	forest, prior := m.fitted.Performance.Forest, m.computePriorWeight(x)
	weights, total := forest.ComputeShrunkWeights(x, leafShrinkage), 0.0
	for i, w := range forest.Weights {
		weights[i] = math.Pow(weights[i], flatteningExponent)
		total += float64(w)
	}
	floats.Scale(1/floats.Sum(weights), weights)
	for i, w := range forest.Weights {
		weights[i] = float64((1-prior)*weights[i]) + float64(prior*float64(w)/total)
	}
	return weights
}
