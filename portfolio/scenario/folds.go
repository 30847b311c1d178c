package scenario

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// ListStoredFolds returns each instance's zero-based fold, for each repetition of the scenario's cross-validation that
// covers all instances.
func (s *Scenario) ListStoredFolds() (repetitions [][]int) {
	for repetition := 0; len(s.Instances) > 0; repetition++ {
		var folds []int
		for _, in := range s.Instances {
			if repetition >= len(in.Folds) {
				return repetitions
			}
			folds = append(folds, in.Folds[repetition]-1)
		}
		repetitions = append(repetitions, folds)
	}
	return nil
}

// AssignStratifiedFolds returns a fold in [0, k) for each instance, distributing each family evenly over the folds.
func (s *Scenario) AssignStratifiedFolds(k int, seed uint64) []int {
	order := rand.New(rand.NewPCG(seed, 0)).Perm(len(s.Instances))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(s.Instances[a].Family, s.Instances[b].Family) })
	folds := make([]int, len(order))
	for rank, i := range order {
		folds[i] = rank % k
	}
	return folds
}

// AssignFamilyFolds returns a fold in [0, k) for each instance, with one fold for all instances of a family. It assigns
// the families in descending order of size, each to the currently smallest fold.
func (s *Scenario) AssignFamilyFolds(k int) []int {
	families := s.SplitByFamily()
	slices.SortStableFunc(families, func(a, b *Scenario) int { return len(b.Instances) - len(a.Instances) })
	sizes, foldOf := make([]int, k), map[string]int{}
	for _, family := range families {
		smallest := slices.Index(sizes, slices.Min(sizes))
		foldOf[family.Name] = smallest
		sizes[smallest] += len(family.Instances)
	}
	folds := make([]int, len(s.Instances))
	for i, in := range s.Instances {
		folds[i] = foldOf[in.Family]
	}
	return folds
}

// SplitHoldout moves a fraction of the instances to a test set, stratified by family. Families of fewer than
// minFamilySize instances form one stratum.
func (s *Scenario) SplitHoldout(fraction float64, minFamilySize int, seed uint64) (training, test *Scenario) {
	ranks := s.MergeSmallFamilies(minFamilySize).AssignStratifiedFolds(len(s.Instances), seed)
	isTest := func(i int) bool { return int(fraction*float64(ranks[i]+1)+0.5) > int(fraction*float64(ranks[i])+0.5) }
	return s.Filter(func(i int) bool { return !isTest(i) }), s.Filter(isTest)
}
