package selection

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/floats"

	"github.com/satchel/satchel/portfolio/scenario"
)

// Split is a training set and a test set with the same solvers and features.
type Split struct{ Train, Test *scenario.Scenario }

// NewSplits returns the splits of a cross-validation, in which instance i belongs to folds[i].
func NewSplits(data *scenario.Scenario, folds []int) (splits []Split, err error) {
	for _, fold := range slices.Compact(slices.Sorted(slices.Values(folds))) {
		isTest := func(i int) bool { return folds[i] == fold }
		splits = append(splits, Split{data.Filter(func(i int) bool { return !isTest(i) }), data.Filter(isTest)})
	}
	if len(splits) < 2 {
		return nil, fmt.Errorf("cross-validation needs at least 2 folds, got %d: too few instances or families", len(splits))
	}
	return splits, nil
}

// Outcome is a selector's result on one test instance.
type Outcome struct {
	Instance   *scenario.Instance
	Split      int     // index of the split
	Group      string  // see Decision.Group
	Chosen     int     // the schedule's BestSolver
	Fastest    int     // the solver that the VBS chooses
	Cost       float64 // PAR-2 cost under the schedule
	ChosenCost float64 // PAR-2 cost if Chosen gets all the time
	SBSCost    float64 // PAR-2 cost of the training set's single best solver
	VBSCost    float64 // PAR-2 cost of Fastest
	Noise      float64 // timing noise of VBSCost
}

// ComputeCost returns the expected PAR-2 cost of in if the solvers start after startSeconds and are time-sliced by s
// until one finishes. Each solver's run is drawn independently from its repetitions.
func ComputeCost(data *scenario.Scenario, in *scenario.Instance, s Schedule, startSeconds float64) (cost float64) {
	type completion struct {
		seconds float64
		solver  int
	}
	var completions []completion
	remaining := make([]float64, len(in.Runs)) // each solver's repetitions that have not completed
	for solver, run := range in.Runs {
		for _, r := range run.Samples() {
			remaining[solver]++
			if data.IsSolved(r) {
				completions = append(completions, completion{startSeconds + s.computeFinishTime(solver, r.Seconds), solver})
			}
		}
	}
	slices.SortStableFunc(completions, func(a, b completion) int { return cmp.Compare(a.seconds, b.seconds) })
	unsolvedProbability := 1.0
	for _, c := range completions {
		probability := unsolvedProbability / remaining[c.solver]
		cost += probability * data.PAR2(scenario.Run{Seconds: c.seconds, Status: scenario.OK})
		unsolvedProbability -= probability
		remaining[c.solver]--
	}
	return cost + unsolvedProbability*2*data.Cutoff
}

// Decision is a selector's output for one instance.
type Decision struct {
	Schedule
	Group        string // the predicted family or cluster, if the model has groups
	UsesFeatures bool   // the instance's feature cost applies
	// PresolvingSeconds is positive if Schedule includes the time of the features, which are complete at that time.
	PresolvingSeconds float64
}

// computeCost is ComputeCost plus the feature cost, if the decision uses features.
func (d Decision) computeCost(data *scenario.Scenario, in *scenario.Instance) float64 {
	switch {
	case !d.UsesFeatures:
		return ComputeCost(data, in, d.Schedule, 0)
	case d.PresolvingSeconds > 0 && in.Presolved:
		presolvedCost := data.PAR2(scenario.Run{Seconds: d.PresolvingSeconds, Status: scenario.OK})
		return min(presolvedCost, ComputeCost(data, in, d.Schedule, 0))
	case d.PresolvingSeconds > 0:
		return ComputeCost(data, in, d.Schedule, 0)
	case in.Presolved:
		return data.PAR2(scenario.Run{Seconds: in.FeatureCost, Status: scenario.OK})
	}
	return ComputeCost(data, in, d.Schedule, in.FeatureCost)
}

// Selector returns the decision for an instance.
type Selector func(*scenario.Instance) Decision

// NewOracle returns a selector that allocates all the time to the solver that choose returns, without feature costs.
func NewOracle(choose func(*scenario.Instance) int) Selector {
	return func(in *scenario.Instance) Decision {
		return Decision{Schedule: newSingleSolverSchedule(choose(in), len(in.Runs))}
	}
}

// Select implements Selector.
func (m *Model) Select(in *scenario.Instance) Decision {
	d := Decision{Schedule: m.Schedule(in.Features), UsesFeatures: true}
	if len(m.fitted.Groups) > 1 {
		d.Group = m.fitted.Groups[m.predictGroup(m.imputeMissing(in.Features))].Name
	}
	return d
}

// NewTrainer returns a function for Evaluate that trains a model with settings s on a split's training set.
func NewTrainer(s Settings) func(Split) (Selector, error) {
	return func(split Split) (Selector, error) {
		t, err := fitForScheduling(split.Train, s)
		if err != nil {
			return nil, err
		}
		if p := t.planPresolving(); p != nil {
			return func(in *scenario.Instance) Decision { return t.selectAfterPresolving(p, in) }, nil
		}
		return t.Select, nil
	}
}

// Evaluate calls newSelector for each split, in parallel, and returns the outcomes on the test sets in order.
func Evaluate(ctx context.Context, splits []Split, newSelector func(Split) (Selector, error)) ([]Outcome, error) {
	outcomes := make([][]Outcome, len(splits))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, split := range splits {
		group.Go(func() error {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			selector, err := newSelector(split)
			if err != nil {
				return err
			}
			test, fastest, singleBest := split.Test, split.Train.VirtualBest(), split.Train.SingleBest()
			for _, in := range test.Instances {
				d := selector(in)
				o := Outcome{Instance: in, Split: i, Group: d.Group, Chosen: d.BestSolver, Fastest: fastest(in)}
				o.Cost = d.computeCost(test, in)
				d.Schedule, d.PresolvingSeconds = newSingleSolverSchedule(o.Chosen, len(in.Runs)), 0
				o.ChosenCost = d.computeCost(test, in)
				o.SBSCost, o.VBSCost = test.PAR2(in.Runs[singleBest]), test.PAR2(in.Runs[o.Fastest])
				o.Noise = test.TimingNoise(o.VBSCost)
				outcomes[i] = append(outcomes[i], o)
			}
			return nil
		})
	}
	err := group.Wait()
	return slices.Concat(outcomes...), err
}

// Metrics are pooled over outcomes. A gap closure is NaN if the SBS-VBS gap is within timing noise.
type Metrics struct {
	SBS, VBS, PAR2, GapClosure float64
	// SingleSolverGapClosure is the gap closure if the schedule's BestSolver gets all the time.
	SingleSolverGapClosure float64
	Accuracy, MCC          float64
}

// ComputeMetrics returns the metrics of outcomes.
func ComputeMetrics(outcomes []Outcome) (m Metrics) {
	var chosenCost, noise float64
	var fastest, chosen []int
	n := float64(len(outcomes))
	for _, o := range outcomes {
		m.SBS, m.VBS, m.PAR2, chosenCost = m.SBS+o.SBSCost, m.VBS+o.VBSCost, m.PAR2+o.Cost, chosenCost+o.ChosenCost
		noise += o.Noise
		fastest, chosen = append(fastest, o.Fastest), append(chosen, o.Chosen)
	}
	m.SBS, m.VBS, m.PAR2, chosenCost = m.SBS/n, m.VBS/n, m.PAR2/n, chosenCost/n
	gap := scenario.Gap{SBS: m.SBS, VBS: m.VBS, Noise: noise / n}
	m.GapClosure, m.SingleSolverGapClosure = gap.Closure(m.PAR2), gap.Closure(chosenCost)
	m.Accuracy, m.MCC = ComputeAgreement(fastest, chosen)
	return m
}

// ComputeAgreement returns the accuracy of predicted against truth, and the multiclass Matthews correlation coefficient
// (Gorodkin's R_K).
func ComputeAgreement[Label comparable](truth, predicted []Label) (accuracy, mcc float64) {
	trueCounts, predictedCounts := map[Label]int{}, map[Label]int{}
	n, correctCount := len(truth), 0
	for i, label := range truth {
		trueCounts[label]++
		predictedCounts[predicted[i]]++
		if predicted[i] == label {
			correctCount++
		}
	}
	covariance, trueVariance, predictedVariance := correctCount*n, n*n, n*n
	for i, label := range truth {
		covariance -= predictedCounts[label]
		trueVariance -= trueCounts[label]
		predictedVariance -= predictedCounts[predicted[i]]
	}
	if trueVariance > 0 && predictedVariance > 0 {
		mcc = float64(covariance) / math.Sqrt(float64(trueVariance)*float64(predictedVariance))
	}
	return float64(correctCount) / float64(n), mcc
}

// SweepPoint is the cross-validation result of the "cp" model with K clusters.
type SweepPoint struct {
	K    int     `json:"k"`
	PAR2 float64 `json:"par2"`
	WCSS float64 `json:"wcss"` // within-cluster sum of squares, averaged over the folds
}

// Sweep evaluates the "cp" model for each k in [minK, maxK] for which every cluster can have the minimum size.
func Sweep(ctx context.Context, splits []Split, s Settings, minK, maxK int) (points []SweepPoint, err error) {
	for _, split := range splits {
		instanceCount, minSize := len(split.Train.Instances), cmp.Or(s.MinClusterSize, max(1, len(split.Train.Features)))
		maxK = min(maxK, max(1, instanceCount/minSize))
		if maxK < minK {
			return nil, fmt.Errorf("the sweep starts at %d clusters, but %d training instances and the minimum cluster size %d "+
				"allow at most %d", minK, instanceCount, minSize, maxK)
		}
	}
	for s.Model, s.MaxClusters = "cp", minK; s.MaxClusters <= maxK; s.MaxClusters++ {
		inertia := make(chan float64, len(splits))
		outcomes, err := Evaluate(ctx, splits, func(split Split) (Selector, error) {
			t, err := fitForScheduling(split.Train, s)
			if err != nil {
				return nil, err
			}
			inertia <- t.inertia
			return t.Select, nil
		})
		if err != nil {
			return nil, err
		}
		var sums []float64
		for range splits {
			sums = append(sums, <-inertia)
		}
		slices.Sort(sums) // the folds finish in any order, and floating-point addition is not associative
		wcss := floats.Sum(sums) / float64(len(sums))
		points = append(points, SweepPoint{s.MaxClusters, ComputeMetrics(outcomes).PAR2, wcss})
	}
	return points, nil
}
