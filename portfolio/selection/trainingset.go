package selection

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/satchel/satchel/portfolio/internal/ml"
)

// trainingSet holds the features of the training instances, for nearest-neighbor queries.
type trainingSet struct {
	Clusters ml.Clusters `json:"clusters"`
	// Points has the quantized features of all instances, in row-major order.
	Points      []byte   `json:"points"`
	Families    []int    `json:"families"` // index into FamilyNames, by instance
	FamilyNames []string `json:"family_names"`
	ClusterOf   []int    `json:"cluster_of"`
	// NeighborRadius is the 95th percentile of the distance from an instance to its nearest neighbor.
	NeighborRadius float64 `json:"reach"`
}

// quantizeFeatures returns the z-scores of x, clamped to [-4, 4], as signed bytes in units of 1/16.
func (s *trainingSet) quantizeFeatures(x []float64) (point []byte) {
	for _, score := range s.Clusters.Scaler.Apply(x) {
		point = append(point, byte(int8(math.Round(16*max(-4, min(score, 4))))))
	}
	return point
}

// findNearest returns the training instance nearest to x, and the mean absolute difference of their z-scores. It skips
// the instance with index excluded, unless that is the only one.
func (s *trainingSet) findNearest(x []float64, excluded int) (instance int, distance float64) {
	point, minSum := s.quantizeFeatures(x), math.MaxInt
	for i := range s.Families {
		sum := 0
		for k, score := range s.Points[i*len(point):][:len(point)] {
			d := int(int8(score)) - int(int8(point[k]))
			sum += max(d, -d)
		}
		if sum < minSum && (i != excluded || len(s.Families) == 1) {
			instance, minSum = i, sum
		}
	}
	return instance, float64(minSum) / 16 / float64(len(point))
}

// indexInstances fills the training set except for its clusters. NeighborRadius comes from at most 1000 instances.
func (t *trainer) indexInstances() {
	s := &t.fitted.TrainingSet
	s.Clusters.Scaler = ml.NewScaler(t.x, true)
	s.Families, s.FamilyNames = getFamilyLabels(t.data)
	for _, x := range t.x {
		s.Points = append(s.Points, s.quantizeFeatures(x)...)
	}
	var distances []float64
	for i := 0; i < len(t.x); i += 1 + len(t.x)/1000 {
		_, d := s.findNearest(t.x[i], i)
		distances = append(distances, d)
	}
	slices.Sort(distances)
	s.NeighborRadius = max(distances[len(distances)*95/100], 0.01)
}

// clusterInstances adds the clusters that Explain reports to the training set.
func (t *trainer) clusterInstances() {
	const maxClusterCount, minClusterSize = 16, 10
	clusters, c := t.runKMeans(true, maxClusterCount, minClusterSize)
	t.fitted.TrainingSet.Clusters, t.fitted.TrainingSet.ClusterOf = *clusters, c.Labels
}

func (s *trainingSet) validate(featureCount int) error {
	if n := len(s.Families); len(s.Points) != n*featureCount || len(s.ClusterOf) != n || !(s.NeighborRadius > 0) {
		return fmt.Errorf("atlas.points, cluster_of or reach is invalid for %d instances of %d features", n, featureCount)
	}
	return errors.Join(s.Clusters.Validate(featureCount), checkLabels(s.Families, len(s.FamilyNames)),
		checkLabels(s.ClusterOf, len(s.Clusters.Centers)))
}
