package gen

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/satchel/satchel/treewidth"
)

type edge = [2]treewidth.Vertex

func newGraph(n int, edges []edge) *treewidth.Graph {
	g, _ := treewidth.NewGraph(n, edges) // the edges are in range
	return g
}

func newEdge(u, v int) edge { return edge{treewidth.Vertex(u), treewidth.Vertex(v)} }

func sampleEdges(rng *rand.Rand, edges []edge, probability float64) []edge {
	return slices.DeleteFunc(edges, func(edge) bool { return rng.Float64() >= probability })
}

func generateRandomGraph(rng *rand.Rand, n, degree int) (edges []edge) {
	for range n * degree / 2 {
		u := rng.IntN(n)
		edges = append(edges, newEdge(u, (u+1+rng.IntN(n-1))%n))
	}
	return edges
}

func generateGridGraph(n int) (edges []edge) {
	side := int(math.Ceil(math.Sqrt(float64(n))))
	for v := range n {
		if v%side > 0 {
			edges = append(edges, newEdge(v-1, v))
		}
		if v >= side {
			edges = append(edges, newEdge(v-side, v))
		}
	}
	return edges
}

// generateGeometricGraph returns a unit disk graph on n random points in a square, scaled to the mean degree.
func generateGeometricGraph(rng *rand.Rand, n int, degree float64) (edges []edge) {
	side := math.Sqrt(float64(n) * math.Pi / degree)
	points, cells := make([][2]float64, n), map[[2]int][]int{}
	for v := range points {
		x, y := side*rng.Float64(), side*rng.Float64()
		for cellOffset := range 9 {
			for _, u := range cells[[2]int{int(x) + cellOffset%3 - 1, int(y) + cellOffset/3 - 1}] {
				if math.Hypot(x-points[u][0], y-points[u][1]) < 1 {
					edges = append(edges, newEdge(u, v))
				}
			}
		}
		cell := [2]int{int(x), int(y)}
		points[v], cells[cell] = [2]float64{x, y}, append(cells[cell], v)
	}
	return edges
}

// generateKTreeGraph connects each new vertex to k vertices of a random existing clique of size k+1.
func generateKTreeGraph(rng *rand.Rand, n, k int) (edges []edge) {
	cliques := [][]treewidth.Vertex{nil}
	for v := range treewidth.Vertex(n) {
		clique := slices.Clone(cliques[len(cliques)-1])
		if int(v) > k {
			clique = slices.Clone(cliques[k+1+rng.IntN(len(cliques)-k-1)])
			removedIndex := rng.IntN(len(clique))
			clique = slices.Delete(clique, removedIndex, removedIndex+1)
		}
		for _, u := range clique {
			edges = append(edges, edge{u, v})
		}
		cliques = append(cliques, append(clique, v))
	}
	return edges
}

// generatePreferentialGraph implements the Barabási-Albert model. Taking an endpoint of a random edge selects a
// vertex with a probability proportional to its degree.
func generatePreferentialGraph(rng *rand.Rand, n int) []edge {
	edges := []edge{{0, 1}}
	for v := 2; v < n; v++ {
		existingCount := len(edges)
		for range 3 {
			edges = append(edges, edge{edges[rng.IntN(existingCount)][rng.IntN(2)], treewidth.Vertex(v)})
		}
	}
	return edges
}
