package ml

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Scaler standardizes features to z-scores.
type Scaler struct {
	// Log applies sign(x)*log(1+|x|) first, for features that span orders of magnitude.
	Log     bool      `json:"log"`
	Means   []float64 `json:"means"`
	StdDevs []float64 `json:"units"`
}

func (s Scaler) transformValue(x float64) float64 {
	if s.Log {
		return math.Copysign(math.Log1p(math.Abs(x)), x)
	}
	return float64(toFloat32(x))
}

// computeMeanStdDev returns the mean and the population standard deviation, by the corrected two-pass algorithm.
func computeMeanStdDev(values []float64) (mean, stdDev float64) {
	n := float64(len(values))
	mean = floats.Sum(values) / n
	var squares, residual float64
	for _, value := range values {
		squares, residual = squares+(value-mean)*(value-mean), residual+(value-mean)
	}
	return mean, math.Sqrt((squares - residual*residual/n) / n)
}

// ComputeQuartiles returns the quartiles of the weighted empirical distribution of values. It sorts values.
func ComputeQuartiles(values, weights []float64) (lower, median, upper float64) {
	order, cumulative, total := make([]int, len(values)), make([]float64, len(values)), 0.0
	floats.Argsort(values, order)
	for rank, i := range order {
		total += weights[i]
		cumulative[rank] = total
	}
	getQuantile := func(p float64) float64 {
		rank, _ := slices.BinarySearch(cumulative, p*total)
		return values[rank]
	}
	return getQuantile(0.25), getQuantile(0.5), getQuantile(0.75)
}

// NewScaler fits a scaler to rows of finite features.
func NewScaler(x [][]float64, log bool) Scaler {
	s, values := Scaler{Log: log}, make([]float64, len(x))
	for feature := range x[0] {
		for i, row := range x {
			values[i] = s.transformValue(row[feature])
		}
		mean, stdDev := computeMeanStdDev(values)
		if !(stdDev > 1e-9*math.Abs(mean)) {
			stdDev = 1
		}
		s.Means, s.StdDevs = append(s.Means, mean), append(s.StdDevs, stdDev)
	}
	return s
}

// Apply returns the z-scores of row.
func (s Scaler) Apply(row []float64) []float64 {
	scores := make([]float64, len(row))
	for i, x := range row {
		scores[i] = (s.transformValue(x) - s.Means[i]) / s.StdDevs[i]
	}
	return scores
}

// ApplyAll returns the z-scores of each row of x.
func (s Scaler) ApplyAll(x [][]float64) (scores [][]float64) {
	for _, row := range x {
		scores = append(scores, s.Apply(row))
	}
	return scores
}

// Clusters is the stored form of a k-means clustering of z-scores.
type Clusters struct {
	Scaler  Scaler      `json:"scaler"`
	Centers [][]float64 `json:"centres"`
}

// Assign returns the index of the cluster nearest to a row of features.
func (c *Clusters) Assign(row []float64) int { return findNearest(c.Centers, c.Scaler.Apply(row)) }

// Validate returns an error unless decoded clusters are consistent with featureCount.
func (c *Clusters) Validate(featureCount int) error {
	hasWrongLength := func(row []float64) bool { return len(row) != featureCount }
	if len(c.Centers) == 0 || slices.ContainsFunc(c.Centers, hasWrongLength) ||
		hasWrongLength(c.Scaler.Means) || hasWrongLength(c.Scaler.StdDevs) || slices.Contains(c.Scaler.StdDevs, 0) {
		return fmt.Errorf("the cluster centers or the scaler are invalid for %d features", featureCount)
	}
	return nil
}
