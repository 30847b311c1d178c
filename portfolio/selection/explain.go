package selection

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/satchel/satchel/portfolio/internal/ml"
)

// Explanation is a model's schedule for an instance, with the forecasts and feature contributions behind it.
type Explanation struct {
	Schedule Schedule `json:"-"`
	// Forecasts has one entry for each solver. Only the "default" model sets it.
	Forecasts []Forecast `json:"forecasts,omitempty"`
	// Group is the predicted family or cluster, if the model has groups.
	Group string `json:"group,omitempty"`
	// BestSolver is the name of the solver that gets the most time. Reasons lists the features with the largest
	// contributions.
	BestSolver string   `json:"leader"`
	Reasons    []Reason `json:"reasons"`
	// Family is the family of the nearest training instance.
	Family string `json:"family"`
	// Cluster is the nearest cluster of training instances, and ClusterFamilies its most frequent families.
	Cluster         int      `json:"cluster"`
	ClusterFamilies []string `json:"cluster_families"`
	// Novelty is the distance to the nearest training instance, divided by the 95th percentile of that distance within
	// the training set.
	Novelty   float64 `json:"novelty"`
	IsOutlier bool    `json:"unlike_training_data"` // Novelty exceeds 1
}

// Forecast is the distribution of one solver's runtime on the training instances similar to a new instance.
type Forecast struct {
	Solver           string  `json:"solver"`
	SolveProbability float64 `json:"solves"` // probability of solving the instance within the model's cutoff
	// The quartiles of the runtime in seconds. An unsolved run counts as twice the cutoff.
	LowerQuartile float64 `json:"low"`
	Median        float64 `json:"median"`
	UpperQuartile float64 `json:"high"`
}

// Reason is a feature's contribution along the decision paths of a forest (Saabas, 2014).
type Reason struct {
	Feature   string  `json:"feature"`
	Value     float64 `json:"value"`
	Median    float64 `json:"median"`  // over the training set
	IsMissing bool    `json:"missing"` // the value was imputed with Median
	// Contribution is positive if the feature favors the best solver. Its unit is the logarithm of that solver's
	// speedup over the others in the "default" model, and class probability in the other models.
	Contribution float64 `json:"contribution"`
}

// Explain returns the explanation for features, which are in the order of m.Features. Its BestSolver is the one that
// gets the most time.
func (m *Model) Explain(features []float64) Explanation {
	schedule := m.Schedule(features)
	e := m.ExplainSolver(features, floats.MaxIdx(schedule.ComputeMeanShares()))
	e.Schedule = schedule
	return e
}

// ExplainSolver is Explain for a caller that has its own schedule, in which the solver with index best leads.
func (m *Model) ExplainSolver(features []float64, best int) Explanation {
	x, e := m.imputeMissing(features), Explanation{Reasons: []Reason{}}
	e.BestSolver = m.Solvers[best]
	if m.fitted.Performance != nil {
		e.Forecasts = m.computeForecasts(m.computeInstanceWeights(x))
	} else if len(m.fitted.Groups) > 1 {
		e.Group = m.fitted.Groups[m.predictGroup(x)].Name
	}
	if forest, target := m.findDecidingForest(x, best); forest != nil {
		for i, c := range forest.ComputeContributions(x, target) {
			if math.Abs(c) > 1e-9 {
				e.Reasons = append(e.Reasons, Reason{m.Features[i], x[i], m.fitted.Medians[i], math.IsNaN(features[i]), c})
			}
		}
		slices.SortStableFunc(e.Reasons, func(a, b Reason) int {
			return cmp.Compare(math.Abs(b.Contribution), math.Abs(a.Contribution))
		})
		e.Reasons = e.Reasons[:min(len(e.Reasons), 6)]
	}
	s := &m.fitted.TrainingSet
	nearest, distance := s.findNearest(x, -1)
	e.Family, e.Cluster, e.Novelty = s.FamilyNames[s.Families[nearest]], s.Clusters.Assign(x), distance/s.NeighborRadius
	e.IsOutlier, e.ClusterFamilies = e.Novelty > 1, s.getTopFamilies(e.Cluster)
	return e
}

// findDecidingForest returns the forest that determines the solver for x, and a target function whose prediction is
// higher the more the forest favors best. It returns nil if k-means alone determines the solver.
func (m *Model) findDecidingForest(x []float64, best int) (*ml.Forest, func(sample int) float64) {
	if m.fitted.Performance != nil {
		return m.fitted.Performance.Forest, func(i int) (logSpeedup float64) {
			bestLogTime := m.toLogTime(float64(m.getTimes(i)[best]))
			for _, t := range m.getTimes(i) {
				logSpeedup += (m.toLogTime(float64(t)) - bestLogTime) / float64(max(1, len(m.Solvers)-1))
			}
			return logSpeedup
		}
	}
	c, label := m.fitted.Groups[m.predictGroup(x)].SolverClassifier, best
	if c == nil || slices.Min(c.Labels) == slices.Max(c.Labels) { // the group determines the solver
		c, label = m.fitted.ByFamily, m.predictGroup(x)
		if c == nil {
			return nil, nil
		}
	}
	return c.Forest, func(i int) float64 {
		if c.Labels[i] == label {
			return 1
		}
		return 0
	}
}

func (m *Model) computeForecasts(weights []float64) (forecasts []Forecast) {
	for solver, name := range m.Solvers {
		f, times := Forecast{Solver: name}, make([]float64, len(weights))
		for i, weight := range weights {
			times[i] = float64(m.getTimes(i)[solver])
			if times[i] < m.Cutoff {
				f.SolveProbability += weight
			}
		}
		f.LowerQuartile, f.Median, f.UpperQuartile = ml.ComputeQuartiles(times, weights)
		forecasts = append(forecasts, f)
	}
	return forecasts
}

// getTopFamilies returns the names of the three most frequent families in cluster, or fewer if it has fewer.
func (s *trainingSet) getTopFamilies(cluster int) (names []string) {
	counts := make([]float64, len(s.FamilyNames))
	for i, family := range s.Families {
		if s.ClusterOf[i] == cluster {
			counts[family]++
		}
	}
	for top := floats.MaxIdx(counts); len(names) < 3 && counts[top] > 0; top = floats.MaxIdx(counts) {
		names, counts[top] = append(names, s.FamilyNames[top]), 0
	}
	return names
}

// ComputeImportance returns, for each feature, its fraction of the samples at all split nodes of the forests.
func (m *Model) ComputeImportance() []float64 {
	uses, classifiers := make([]float64, len(m.Features)), []*classifier{m.fitted.ByFamily}
	if m.fitted.Performance != nil {
		classifiers = append(classifiers, &classifier{Forest: m.fitted.Performance.Forest})
	}
	for _, g := range m.fitted.Groups {
		classifiers = append(classifiers, g.SolverClassifier)
	}
	for _, c := range classifiers {
		if c != nil {
			c.Forest.CountFeatureUses(uses)
		}
	}
	floats.Scale(1/max(1, floats.Sum(uses)), uses)
	return uses
}
