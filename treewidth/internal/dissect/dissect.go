// Package dissect implements nested dissection: a small separator is eliminated after the subgraphs that it separates.
// Separators are minimum vertex cuts, computed by maximum flow.
package dissect

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/satchel/satchel/internal/graphutil"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
	"github.com/satchel/satchel/treewidth/cost"
)

type vertex = treewidth.Vertex

// Settings configures a nested dissection.
type Settings struct {
	Attempts int     // the number of terminal pairs tried per separator
	Balance  float64 // the minimum fraction of the vertices on each side; less than 0.5
	LeafSize int     // subgraphs of at most this many vertices are not dissected
}

// ComputeStages returns the stage of each vertex for greedy.Rule.Stages, or nil if clock stops. A separator has a
// higher stage than the subgraphs that it separates.
func ComputeStages(g *treewidth.Graph, f cost.Function, s Settings, rng *rand.Rand, clock *work.Clock) []int32 {
	type part struct {
		vertices []vertex
		stage    int32
	}
	n := g.NumVertices()
	stages, subgraphs := make([]int32, n), graphutil.NewSubgraphBuilder(g)
	for parts := []part{{slices.Collect(g.Vertices()), int32(n)}}; len(parts) > 0; {
		p := parts[len(parts)-1]
		parts = parts[:len(parts)-1]
		if len(p.vertices) <= max(s.LeafSize, 4) {
			continue
		}
		sub := subgraphs.BuildTorso(p.vertices, nil)
		if !clock.AddTicks(work.Ticks(8*len(p.vertices) + 4*sub.NumEdges())) {
			return nil
		}
		subsets := sub.Components()
		if len(subsets) == 1 {
			subsets = make([][]vertex, 3)
			measureCut := func(cut []vertex) float64 {
				bag := make([]vertex, len(cut))
				for i, v := range cut {
					bag[i] = p.vertices[v]
				}
				return f.MeasureBag(bag, clock) + 1 // positive, and the number of vertices for cost.Width
			}
			for v, side := range s.findSeparator(sub, measureCut, rng, clock) {
				subsets[side] = append(subsets[side], vertex(v))
			}
			for _, v := range subsets[inCut] {
				stages[p.vertices[v]] = p.stage
			}
			subsets[inCut] = nil
		}
		for _, subset := range subsets {
			for i, v := range subset {
				subset[i] = p.vertices[v]
			}
			parts = append(parts, part{subset, p.stage - 1})
		}
	}
	return stages
}

// findSeparator returns the vertex cut of minimum expansion among those found in the connected graph g, or nil. Each
// attempt embeds the vertices on a line by their distances from two vertices, and computes a minimum cut between both
// ends of the line. It then repeats with the signed distance from that cut, while the expansion decreases.
func (s Settings) findSeparator(
	g *treewidth.Graph, measureCut func([]vertex) float64, rng *rand.Rand, clock *work.Clock,
) (best []side) {
	n := g.NumVertices()
	net, sorted, position := newNetwork(g, clock), slices.Collect(g.Vertices()), make([]float32, n)
	bestRatio := math.Inf(1)
	for range s.Attempts {
		fromA, b := g.Distances(vertex(rng.IntN(n)))
		if rng.IntN(2) == 0 {
			b = vertex(rng.IntN(n))
		}
		fromB, _ := g.Distances(b)
		for v := range position {
			position[v] = float32(fromA[v] - fromB[v])
		}
		for previous := math.Inf(1); ; {
			smoothPositions(g, position, params.TWDissectionSmoothing.Get(clock), rng)
			slices.SortFunc(sorted, func(a, b vertex) int {
				return cmp.Or(cmp.Compare(position[a], position[b]), cmp.Compare(a, b))
			})
			terminalCount := max(1, int(float64(n)*(s.Balance+float64((0.5-s.Balance)*rng.Float64()/2))))
			for i, v := range sorted {
				net.roles[v] = side(min(1, i/terminalCount) + min(1, i/(n-terminalCount)))
			}
			sides := net.findMinCut()
			ratio, cut := computeExpansion(sides, measureCut)
			if !clock.AddTicks(work.Ticks(40*n+6*g.NumEdges())) || ratio >= previous {
				break
			}
			previous = ratio
			if ratio < bestRatio {
				best, bestRatio = sides, ratio
			}
			fromCut, _ := g.Distances(cut...)
			for v, side := range sides {
				position[v] = (float32(side) - 1) * float32(fromCut[v])
			}
		}
	}
	return best
}

// smoothPositions averages the position of each vertex with those of its neighbors, to break ties between distances.
func smoothPositions(g *treewidth.Graph, position []float32, rounds int, rng *rand.Rand) {
	for range rounds {
		for v := range g.Vertices() {
			sum := position[v] + rng.Float32()/1024
			for _, u := range g.Neighbors(v) {
				sum += position[u]
			}
			position[v] = sum / float32(1+len(g.Neighbors(v)))
		}
	}
}

// computeExpansion returns measureCut(cut) * (1/|left| + 1/|right|) and the cut. The ratio is +Inf if one of the three
// is empty.
func computeExpansion(sides []side, measureCut func([]vertex) float64) (ratio float64, cut []vertex) {
	var sizes [3]float64
	for v, side := range sides {
		sizes[side]++
		if side == inCut {
			cut = append(cut, vertex(v))
		}
	}
	if sizes[left] == 0 || sizes[right] == 0 || len(cut) == 0 {
		return math.Inf(1), nil
	}
	return measureCut(cut) * (1/sizes[left] + 1/sizes[right]), cut
}

// RandomSettings samples settings for a randomized restart.
func RandomSettings(g *treewidth.Graph, rng *rand.Rand, clock *work.Clock) Settings {
	return Settings{
		Attempts: 1 + rng.IntN(params.TWDissectionAttempts.Get(clock)),
		Balance:  0.05 + params.TWDissectionBalanceRange.Get(clock)*rng.Float64(),
		LeafSize: max(params.TWDissectionMinLeaf.Get(clock), g.NumVertices()>>(1+rng.IntN(5))),
	}
}
