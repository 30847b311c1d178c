package ml

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/satchel/satchel/internal/testutil"
)

func newRandomRows(rng *rand.Rand, rows, columns int) [][]float64 {
	x := make([][]float64, rows)
	for i := range x {
		for range columns {
			x[i] = append(x[i], rng.Float64())
		}
	}
	return x
}

// labelQuadrants labels points by their first two coordinates; the others are noise.
func labelQuadrants(x [][]float64) (labels []int) {
	for _, p := range x {
		labels = append(labels, int(2*p[0])+2*int(2*p[1]))
	}
	return labels
}

func TestClassifierGeneralizes(t *testing.T) {
	rng := testutil.NewRand(1)
	x, testX := newRandomRows(rng, 400, 5), newRandomRows(rng, 200, 5)
	f, correctCount := FitClassifier(x, labelQuadrants(x), nil, ForestSettings{TreeCount: 30}), 0
	for i, expected := range labelQuadrants(testX) {
		if f.PredictLabel(testX[i], labelQuadrants(x)) == expected {
			correctCount++
		}
	}
	uses := make([]float64, 5)
	f.CountFeatureUses(uses)
	if correctCount < 190 || min(uses[0], uses[1]) < slices.Max(uses[2:]) {
		t.Errorf("got %d of 200 correct and feature uses %v, expected 190 and mostly the first two", correctCount, uses)
	}
}

func TestWeightsDetermineLabelOfIdenticalSamples(t *testing.T) {
	x, labels := slices.Repeat([][]float64{{1}}, 30), slices.Repeat([]int{0, 0, 1}, 10)
	for expected, weights := range [][]float64{nil, slices.Repeat([]float64{1, 1, 10}, 10)} {
		if got := FitClassifier(x, labels, weights, ForestSettings{}).PredictLabel(x[0], labels); got != expected {
			t.Errorf("got label %d, expected %d", got, expected)
		}
	}
}

func TestContributionsSumToPrediction(t *testing.T) {
	x := newRandomRows(testutil.NewRand(2), 500, 3)
	var targets [][]float64
	for _, p := range x {
		targets = append(targets, []float64{10 * p[0], -p[0]})
	}
	f := FitRegressor(x, targets, nil, ForestSettings{TreeCount: 20, FeaturesPerSplit: 2})
	point := []float64{0.9, 0.5, 0.5}
	var predicted float64
	for i, weight := range f.computeLeafWeights(point) {
		predicted += weight * targets[i][0]
	}
	var base float64
	for i, weight := range f.ComputeShrunkWeights(point, 1e15) { // the weights at the roots
		base += weight * targets[i][0]
	}
	contributions := f.ComputeContributions(point, func(i int) float64 { return targets[i][0] })
	if math.Abs(predicted-9) > 0.2 || math.Abs(base+floats.Sum(contributions)-predicted) > 1e-9 || contributions[0] < 3.5 {
		t.Errorf("got prediction %v, base %v and contributions %v; expected a sum near 9", predicted, base, contributions)
	}
}

func TestForestJSONRoundTrip(t *testing.T) {
	x := newRandomRows(testutil.NewRand(3), 300, 4)
	f, decoded := FitClassifier(x, labelQuadrants(x), nil, ForestSettings{TreeCount: 5}), new(Forest)
	text, err := json.Marshal(f)
	if err != nil || json.Unmarshal(text, decoded) != nil || !reflect.DeepEqual(f, decoded) ||
		decoded.Validate(300, 4) != nil || decoded.Validate(300, 1) == nil {
		t.Errorf("the decoded forest differs or validates incorrectly, error %v", err)
	}
}

func FuzzTree(f *testing.F) {
	x := newRandomRows(testutil.NewRand(4), 10, 2)
	text, _ := FitClassifier(x, labelQuadrants(x), nil, ForestSettings{}).Trees[0].MarshalText()
	f.Add(text)
	f.Fuzz(func(t *testing.T, text []byte) {
		forest := Forest{Trees: make([]Tree, 1), Weights: slices.Repeat(Floats{1}, 10)}
		if forest.Trees[0].UnmarshalText(text) == nil && forest.Validate(10, 2) == nil &&
			math.Abs(floats.Sum(forest.computeLeafWeights(x[0]))-1) > 1e-9 {
			t.Error("the leaf weights do not sum to 1")
		}
	})
}

func TestAssignmentAgreesWithBruteForce(t *testing.T) {
	for seed := range testutil.GetSeedCount(300) {
		rng := testutil.NewRand(seed)
		n, k := 4+rng.IntN(4), 2+rng.IntN(3)
		costs, minSize, maxSize := newRandomRows(rng, n, k), rng.IntN(n/k+1), (n+k-1)/k+rng.IntN(3)
		computeCost := func(labels []int) (sum float64) {
			sizes := make([]int, k)
			for p, c := range labels {
				sum, sizes[c] = sum+costs[p][c], sizes[c]+1
			}
			if slices.Min(sizes) < minSize || slices.Max(sizes) > maxSize {
				return math.Inf(1)
			}
			return sum
		}
		expected, labels := math.Inf(1), make([]int, n)
		for code := range int(math.Pow(float64(k), float64(n))) {
			for p := range labels {
				labels[p], code = code%k, code/k
			}
			expected = min(expected, computeCost(labels))
		}
		if got := computeCost(assignPoints(costs, minSize, maxSize)); !(math.Abs(got-expected) < 1e-9) {
			t.Fatalf("seed %d: got cost %v, expected %v", seed, got, expected)
		}
	}
}

func TestKMeansRespectsSizeBounds(t *testing.T) {
	points := newRandomRows(testutil.NewRand(5), 60, 2)
	for i, p := range points { // clusters of 40, 10 and 10
		p[0] += 100 * float64(max(0, i/10-3))
	}
	for bounds, expected := range map[[2]int][]int{{1, 60}: {10, 10, 40}, {15, 60}: {15, 15, 30}, {1, 20}: {20, 20, 20}} {
		sizes := make([]int, 3)
		for _, label := range KMeans(points, 3, bounds[0], bounds[1], 1).Labels {
			sizes[label]++
		}
		slices.Sort(sizes)
		if sizes[0] < bounds[0] || sizes[2] > bounds[1] || bounds[0] == 1 && !slices.Equal(sizes, expected) {
			t.Errorf("bounds %v: got sizes %v, expected %v", bounds, sizes, expected)
		}
	}
	if c := KMeans(slices.Repeat([][]float64{{1}}, 6), 3, 2, 2, 1); c.Inertia != 0 {
		t.Errorf("identical points: got %+v, expected inertia 0", c)
	}
}

func TestGaussianProcessInterpolatesSine(t *testing.T) {
	var points [][]float64
	var values []float64
	for x := 0.0; x < 0.65; x += 0.1 {
		points, values = append(points, []float64{x}), append(values, math.Sin(3*x))
	}
	p := NewGaussianProcess(points, values)
	mean, near := p.Predict([]float64{0.25})
	_, far := p.Predict([]float64{1.5})
	if math.Abs(mean-math.Sin(0.75)) > 0.02 || far < 10*near ||
		p.ComputeExpectedImprovement([]float64{0.52}, 0.99) <= p.ComputeExpectedImprovement([]float64{0.1}, 0.99) {
		t.Errorf("got mean %v, deviations %v at 0.25 and %v at 1.5; expected sin(0.75) and a ratio >= 10", mean, near, far)
	}
}

func TestShrinkageInterpolatesBetweenLeavesAndRoots(t *testing.T) {
	x := newRandomRows(testutil.NewRand(3), 100, 2)
	f := FitClassifier(x, labelQuadrants(x), nil, ForestSettings{})
	if !floats.EqualApprox(f.ComputeShrunkWeights(x[0], 0), f.computeLeafWeights(x[0]), 1e-12) {
		t.Error("strength 0 does not give the leaf weights")
	}
	weak, strong := f.ComputeShrunkWeights(x[0], 2), f.ComputeShrunkWeights(x[0], 1e12)
	if math.Abs(floats.Sum(weak)-1) > 1e-9 || slices.Min(weak) <= 0 || slices.Max(strong) > 0.015 {
		t.Errorf("got weights %v for strength 2 and %v for 1e12, expected positive and uniform ones", weak, strong)
	}
}
