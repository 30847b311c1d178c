package ml

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// The settings of van der Maaten and Hinton (2008), with scikit-learn's early exaggeration and learning rate.
const (
	tsnePerplexity            = 30.0
	tsneIterations            = 500
	tsneExaggeration          = 12.0
	tsneExaggeratedIterations = 125
)

// EmbedByTSNE maps points to the plane by exact t-distributed stochastic neighbor embedding, in quadratic time.
func EmbedByTSNE(points [][]float64) [][2]float64 {
	n, rng := len(points), rand.New(rand.NewPCG(0, 14))
	positions, velocities := make([][2]float64, n), make([][2]float64, n)
	for i := range positions {
		positions[i] = [2]float64{1e-4 * rng.NormFloat64(), 1e-4 * rng.NormFloat64()}
	}
	if n < 2 {
		return positions
	}
	affinities, learningRate := computeAffinities(points), max(float64(n)/tsneExaggeration/4, 50)
	attractions, repulsions := make([][2]float64, n), make([][2]float64, n)
	for iteration := range tsneIterations {
		exaggeration, momentum, kernelSum := 1.0, 0.8, 0.0
		if iteration < tsneExaggeratedIterations {
			exaggeration, momentum = tsneExaggeration, 0.5
		}
		for i, a := range positions {
			var attraction, repulsion [2]float64
			for j, b := range positions {
				dx, dy := a[0]-b[0], a[1]-b[1]
				kernel := 1 / (1 + dx*dx + dy*dy)
				pull, push := affinities[i][j]*kernel, kernel*kernel
				attraction = [2]float64{attraction[0] + pull*dx, attraction[1] + pull*dy}
				repulsion = [2]float64{repulsion[0] + push*dx, repulsion[1] + push*dy}
				kernelSum += kernel
			}
			attractions[i], repulsions[i], kernelSum = attraction, repulsion, kernelSum-1 // without the pair (i, i)
		}
		for i := range positions {
			for k := range 2 {
				gradient := 4 * (exaggeration*attractions[i][k] - repulsions[i][k]/kernelSum)
				velocities[i][k] = momentum*velocities[i][k] - learningRate*gradient
				positions[i][k] += velocities[i][k]
			}
		}
	}
	return positions
}

// computeAffinities returns the symmetric joint probabilities of all pairs of points.
func computeAffinities(points [][]float64) [][]float64 {
	n := len(points)
	affinities, entropy := make([][]float64, n), math.Log(min(tsnePerplexity, max(1, float64(n-1)/3)))
	for i, a := range points {
		var distances []float64
		for j, b := range points {
			if j != i {
				distances = append(distances, computeSquaredDistance(a, b))
			}
		}
		affinities[i] = slices.Insert(fitNeighborProbabilities(distances, entropy), i, 0)
	}
	for i := range n {
		for j := range i {
			joint := (affinities[i][j] + affinities[j][i]) / float64(2*n)
			affinities[i][j], affinities[j][i] = joint, joint
		}
	}
	return affinities
}

// fitNeighborProbabilities returns Gaussian probabilities for squared distances, with the precision that gives entropy.
func fitNeighborProbabilities(distances []float64, entropy float64) []float64 {
	probabilities, minDistance := make([]float64, len(distances)), slices.Min(distances)
	for low, high := -20.0, 20.0; high-low > 1e-3; { // bisection on the logarithm of the precision
		middle := (low + high) / 2
		precision := math.Exp(middle)
		for j, distance := range distances {
			probabilities[j] = math.Exp(precision * (minDistance - distance))
		}
		floats.Scale(1/floats.Sum(probabilities), probabilities)
		if stat.Entropy(probabilities) > entropy {
			low = middle
		} else {
			high = middle
		}
	}
	return probabilities
}
