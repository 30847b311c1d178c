package ml

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestTSNEKeepsClustersApart(t *testing.T) {
	const clusterCount = 4
	rng, points := rand.New(rand.NewPCG(1, 1)), make([][]float64, 120)
	for i := range points {
		for k := range 9 {
			points[i] = append(points[i], rng.NormFloat64())
			if k == i%clusterCount {
				points[i][k] += 12
			}
		}
	}
	positions := EmbedByTSNE(points)
	for i, a := range positions {
		nearest, minDistance := -1, math.Inf(1)
		for j, b := range positions {
			if distance := computeSquaredDistance(a[:], b[:]); j != i && distance < minDistance {
				nearest, minDistance = j, distance
			}
		}
		if nearest < 0 || nearest%clusterCount != i%clusterCount {
			t.Fatalf("got the nearest neighbor %d of point %d, expected one of the same cluster", nearest, i)
		}
	}
}
