// Package ml implements the machine learning methods of selection and tuning: random forests, size-constrained k-means
// and Gaussian processes. Results are deterministic for a given seed.
package ml

import (
	"fmt"
	"math"
	"slices"
)

// ForestSettings configures a forest. The zero value has scikit-learn's defaults for a classifier: 100 trees on
// bootstrap samples, grown until their leaves are pure, with sqrt(feature count) candidate features for each split.
type ForestSettings struct {
	TreeCount        int
	FeaturesPerSplit int
	Seed             uint64
}

// Forest is a random forest whose leaves keep their training samples, as in a quantile regression forest (Meinshausen,
// 2006). It can therefore predict the distribution of any function of the samples.
type Forest struct {
	Trees   []Tree `json:"trees"`
	Weights Floats `json:"weights"` // by sample
}

// Tree stores its nodes in preorder. Each node covers a contiguous range of samples.
type Tree struct {
	nodes   []node
	samples []int32 // the bootstrap sample, with repetitions
}

// node is a split or a leaf. A value of at most threshold goes to the left child, which is the next node.
type node struct {
	feature    int32 // -1 in a leaf
	threshold  float32
	right      int32 // index of the right child
	rightStart int32 // index in Tree.samples of the right child's first sample
}

// FitRegressor trains a multi-output regression forest on finite features x. If weights is nil, all are 1.
func FitRegressor(x, targets [][]float64, weights []float64, s ForestSettings) *Forest {
	rows := make([][]targetEntry, len(targets))
	for i, row := range targets {
		for k, value := range row {
			rows[i] = append(rows[i], targetEntry{k, value})
		}
	}
	return fitForest(x, rows, len(targets[0]), weights, s)
}

// FitClassifier trains a classification forest by Gini impurity, which equals the variance of one-hot targets.
func FitClassifier(x [][]float64, labels []int, weights []float64, s ForestSettings) *Forest {
	rows := make([][]targetEntry, len(labels))
	for i, label := range labels {
		rows[i] = []targetEntry{{label, 1}}
	}
	return fitForest(x, rows, slices.Max(labels)+1, weights, s)
}

func fitForest(x [][]float64, targets [][]targetEntry, outputCount int, weights []float64, s ForestSettings) *Forest {
	if weights == nil {
		weights = slices.Repeat([]float64{1}, len(x))
	}
	if s.TreeCount == 0 {
		s.TreeCount = 100
	}
	if s.FeaturesPerSplit == 0 {
		s.FeaturesPerSplit = int(math.Sqrt(float64(len(x[0]))))
	}
	f := &Forest{Weights: ToFloats(weights)}
	builder := newTreeBuilder(x, targets, outputCount, s)
	for range s.TreeCount {
		f.Trees = append(f.Trees, builder.buildTree(weights))
	}
	return f
}

// findLeaf follows x from the root to a leaf, and returns the leaf's samples. If visit is not nil, it receives each
// node's samples and the split feature of its parent, which is -1 for the root.
func (t *Tree) findLeaf(x []float64, visit func(feature int, samples []int32)) []int32 {
	lo, hi, feature := int32(0), int32(len(t.samples)), -1
	for index := int32(0); ; {
		n := t.nodes[index]
		if visit != nil {
			visit(feature, t.samples[lo:hi])
		}
		feature = int(n.feature)
		if feature < 0 {
			return t.samples[lo:hi]
		}
		if toFloat32(x[feature]) <= n.threshold {
			index, hi = index+1, n.rightStart
		} else {
			index, lo = n.right, n.rightStart
		}
	}
}

func (f *Forest) sumWeights(samples []int32) (total float64) {
	for _, i := range samples {
		total += float64(f.Weights[i])
	}
	return total
}

// distributeWeight adds amount/len(f.Trees) to weights, divided among samples in proportion to f.Weights.
func (f *Forest) distributeWeight(weights []float64, samples []int32, amount float64) {
	total := f.sumWeights(samples) * float64(len(f.Trees)) / amount
	for _, i := range samples {
		weights[i] += float64(f.Weights[i]) / total
	}
}

// computeLeafWeights returns each training sample's weight in the prediction for x. The weights sum to 1.
func (f *Forest) computeLeafWeights(x []float64) []float64 {
	weights := make([]float64, len(f.Weights))
	for t := range f.Trees {
		f.distributeWeight(weights, f.Trees[t].findLeaf(x, nil), 1)
	}
	return weights
}

// ComputeShrunkWeights is computeLeafWeights with hierarchical shrinkage (Agarwal et al., 2022): the child of a node
// with n samples keeps the weight n/(n+strength), and its ancestors get the remainder.
func (f *Forest) ComputeShrunkWeights(x []float64, strength float64) []float64 {
	weights := make([]float64, len(f.Weights))
	for t := range f.Trees {
		var parent []int32
		retained := 1.0
		leaf := f.Trees[t].findLeaf(x, func(_ int, samples []int32) {
			if n := float64(len(parent)); n > 0 {
				f.distributeWeight(weights, parent, retained-n/(n+strength))
				retained = n / (n + strength)
			}
			parent = samples
		})
		f.distributeWeight(weights, leaf, retained)
	}
	return weights
}

// PredictLabel returns the most probable label for x, given the labels of the training samples.
func (f *Forest) PredictLabel(x []float64, labels []int) int {
	votes := make([]float64, slices.Max(labels)+1)
	for i, weight := range f.computeLeafWeights(x) {
		votes[labels[i]] += weight
	}
	return slices.Index(votes, slices.Max(votes))
}

// ComputeContributions returns, for each feature, the change in the mean of target(sample) that its splits cause
// along the decision paths of x (Saabas, 2014). The mean at the roots plus all contributions is the prediction.
func (f *Forest) ComputeContributions(x []float64, target func(sample int) float64) (byFeature []float64) {
	byFeature = make([]float64, len(x))
	for t := range f.Trees {
		var parentMean float64
		f.Trees[t].findLeaf(x, func(feature int, samples []int32) {
			var mean float64
			for _, i := range samples {
				mean += float64(f.Weights[i]) * target(int(i))
			}
			mean /= f.sumWeights(samples) * float64(len(f.Trees))
			if feature >= 0 {
				byFeature[feature] += mean - parentMean
			}
			parentMean = mean
		})
	}
	return byFeature
}

// Validate returns an error unless a decoded forest is consistent with sampleCount and featureCount.
func (f *Forest) Validate(sampleCount, featureCount int) error {
	isInvalid := func(t Tree) bool {
		return len(t.nodes) == 0 || int(slices.Max(t.samples)) >= sampleCount ||
			slices.ContainsFunc(t.nodes, func(n node) bool { return int(n.feature) >= featureCount })
	}
	if f == nil || len(f.Trees) == 0 || len(f.Weights) != sampleCount || slices.ContainsFunc(f.Trees, isInvalid) ||
		slices.ContainsFunc(f.Weights, func(w float32) bool { return w <= 0 }) {
		return fmt.Errorf("a forest is missing, or invalid for %d samples of %d features", sampleCount, featureCount)
	}
	return nil
}

// CountFeatureUses adds to uses[feature] the number of samples at each node that splits on feature.
func (f *Forest) CountFeatureUses(uses []float64) {
	for _, t := range f.Trees {
		var visitNode func(index, lo, hi int32)
		visitNode = func(index, lo, hi int32) {
			if n := t.nodes[index]; n.feature >= 0 {
				uses[n.feature] += float64(hi - lo)
				visitNode(index+1, lo, n.rightStart)
				visitNode(n.right, n.rightStart, hi)
			}
		}
		visitNode(0, 0, int32(len(t.samples)))
	}
}
