package ml

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Clustering is the result of k-means.
type Clustering struct {
	Centers [][]float64
	Labels  []int   // by point
	Inertia float64 // the within-cluster sum of squares, WCSS
}

func computeSquaredDistance(a, b []float64) (sum float64) {
	for i, x := range a {
		sum += float64((x - b[i]) * (x - b[i]))
	}
	return sum
}

// findNearest returns the index of the center that is nearest to x.
func findNearest(centers [][]float64, x []float64) int {
	distances := make([]float64, len(centers))
	for i, center := range centers {
		distances[i] = computeSquaredDistance(x, center)
	}
	return floats.MinIdx(distances)
}

// KMeans returns k clusters with sizes in [minSize, maxSize] (Bradley, Bennett and Demiriz, 2000), the best of three
// restarts. It requires k*minSize <= len(points) <= k*maxSize.
func KMeans(points [][]float64, k, minSize, maxSize int, seed uint64) (best Clustering) {
	rng := rand.New(rand.NewPCG(seed, 8))
	for restart := range 3 {
		c := runLloyd(points, seedCenters(points, k, rng), max(minSize, 1), maxSize)
		if restart == 0 || c.Inertia < best.Inertia {
			best = c
		}
	}
	return best
}

// seedCenters implements k-means++: it draws each center with probability proportional to the point's squared distance
// from the nearest earlier center.
func seedCenters(points [][]float64, k int, rng *rand.Rand) (centers [][]float64) {
	distances := slices.Repeat([]float64{math.Inf(1)}, len(points))
	for next := rng.IntN(len(points)); len(centers) < k; {
		centers = append(centers, slices.Clone(points[next]))
		for i, p := range points {
			distances[i] = min(distances[i], computeSquaredDistance(p, points[next]))
		}
		cumulative := floats.CumSum(make([]float64, len(points)), distances)
		next, _ = slices.BinarySearch(cumulative, rng.Float64()*cumulative[len(points)-1])
	}
	return centers
}

func runLloyd(points, centers [][]float64, minSize, maxSize int) Clustering {
	c, costs := Clustering{Centers: centers, Inertia: math.Inf(1)}, make([][]float64, len(points))
	for iteration := 0; ; iteration++ {
		for i, p := range points {
			costs[i] = costs[i][:0]
			for _, center := range centers {
				costs[i] = append(costs[i], computeSquaredDistance(p, center))
			}
		}
		previousInertia := c.Inertia
		c.Labels, c.Inertia = assignPoints(costs, minSize, maxSize), 0
		for i, label := range c.Labels {
			c.Inertia += costs[i][label]
		}
		if iteration == 50 || c.Inertia >= previousInertia*(1-1e-4) {
			return c
		}
		sizes := make([]float64, len(centers))
		for _, center := range centers {
			clear(center)
		}
		for i, label := range c.Labels {
			floats.Add(centers[label], points[i])
			sizes[label]++
		}
		for label, center := range centers {
			floats.Scale(1/sizes[label], center)
		}
	}
}
