package tune

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/satchel/satchel/portfolio/features"
	"github.com/satchel/satchel/portfolio/internal/ml"
	"github.com/satchel/satchel/solvers/work"
)

// EstimateTicks returns the approximate number of ticks that TW-SLIM runs in d.
func EstimateTicks(d time.Duration) work.Ticks { return max(1, work.Ticks(d/(10*time.Nanosecond))) }

// Runner returns the width reduction of each configuration on each graph, indexed by graph and then configuration.
// The configurations are numbered from firstIndex. Among the calls with one name, equal numbers are equal
// configurations, and no pair of a configuration and a graph occurs twice.
type Runner func(ctx context.Context, name string, graphs []int, firstIndex int, configs []Config) ([][]int, error)

// Training is the offline phase. Its calls of Run depend only on the gains returned so far, so a Runner that stores its
// results makes it resumable.
type Training struct {
	Graphs   []features.Vector // the features of each graph and its initial decomposition
	RunTicks work.Ticks        // the ticks of one run
	// Clusters is the maximum size of the pool.
	Clusters int
	// Iterations is the number of configurations that race for each cluster, on at most Sample of its graphs.
	Iterations, Sample int
	Parallelism        int // maximum number of clusters that are tuned concurrently
	Seed               uint64
	Run                Runner
}

// Result is a trained pool, with each training graph's cluster and its gain under each member.
type Result struct {
	*Pool
	ClusterOf      []int
	Gains          [][]int // by graph and member
	SelectorConfig SelectorConfig
}

// MaxClusters is the maximum number of members of a pool.
const MaxClusters = 200

// Validate returns the error that Train would return for Clusters, Iterations and Sample.
func (t Training) Validate() error {
	if min(t.Clusters, t.Iterations, t.Sample) < 1 || t.Clusters > MaxClusters {
		return fmt.Errorf("clusters must be in [1, %d], and iterations and sample positive; got %d, %d and %d",
			MaxClusters, t.Clusters, t.Iterations, t.Sample)
	}
	return nil
}

// clusterGraphs runs k-means with cluster sizes from 9/16 to 9/4 of the mean. These are the paper's proportions: 2,664
// graphs in 30 clusters of 50 to 200.
func (t Training) clusterGraphs() (ml.Clusters, []int) {
	var x [][]float64
	for _, v := range t.Graphs {
		x = append(x, v.Values)
	}
	k, scaler := max(1, min(t.Clusters, len(x)/2)), ml.NewScaler(x, true)
	c := ml.KMeans(scaler.ApplyAll(x), k, len(x)*9/16/k, len(x)*9/4/k+1, t.Seed)
	return ml.Clusters{Scaler: scaler, Centers: c.Centers}, c.Labels
}

// sampleGraphs returns the graphs on which each of k clusters is tuned, followed by those for Pool.Overall.
func (t Training) sampleGraphs(k int, clusterOf []int) [][]int {
	samples := make([][]int, k+1)
	for _, g := range rand.New(rand.NewPCG(t.Seed, 11)).Perm(len(clusterOf)) {
		if sample := &samples[clusterOf[g]]; len(*sample) < t.Sample {
			*sample = append(*sample, g)
		}
		if len(samples[k]) < 4*t.Sample {
			samples[k] = append(samples[k], g)
		}
	}
	return samples
}

// CountRuns returns an upper bound on the number of runs that Train requests.
func (t Training) CountRuns() int {
	clusters, clusterOf := t.clusterGraphs()
	k := len(clusters.Centers)
	return t.Iterations*len(slices.Concat(t.sampleGraphs(k, clusterOf)...)) + k*len(t.Graphs)
}

// Train clusters the graphs, tunes a configuration for each cluster and an overall one, and runs the clusters'
// configurations on every graph.
func (t Training) Train(ctx context.Context) (*Result, error) {
	if err := t.Validate(); err != nil {
		return nil, err
	}
	if len(t.Graphs) == 0 {
		return nil, errors.New("no graph to train on: Training.Graphs is empty")
	}
	result := &Result{Pool: &Pool{RunTicks: t.RunTicks}}
	result.Clusters.kMeans, result.ClusterOf = t.clusterGraphs()
	k := len(result.Clusters.kMeans.Centers)
	configs := make([]Config, k+1)
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(max(1, t.Parallelism))
	for i, graphs := range t.sampleGraphs(k, result.ClusterOf) {
		name := fmt.Sprint("cluster-", i)
		if i == k {
			name = "overall"
		}
		group.Go(func() (err error) {
			configs[i], err = t.tuneConfig(groupCtx, name, graphs, t.Seed+uint64(i))
			return err
		})
	}
	err := group.Wait()
	if err != nil {
		return nil, err
	}
	all := make([]int, len(t.Graphs))
	for g := range all {
		all[g] = g
	}
	if result.Gains, err = t.Run(ctx, "pool", all, 0, configs[:k]); err != nil {
		return nil, err
	}
	result.Overall = configs[k]
	result.addMembers(configs[:k])
	regrets := result.buildRegretScenario(t.Graphs)
	if result.SelectorConfig, err = configureSelector(ctx, regrets, t.Seed); err != nil {
		return nil, err
	}
	result.Selector, err = result.SelectorConfig.trainModel(regrets, t.Seed)
	return result, err
}

// tuneConfig maximizes the total gain on graphs. The paper found that this also improves many graphs. The incumbent
// starts with half the graphs, and has all of them at the last iteration.
func (t Training) tuneConfig(ctx context.Context, name string, graphs []int, seed uint64) (Config, error) {
	c := NewConfigurator(seed)
	r := race{evaluate: func(candidate, start, end int) (scores []float64, err error) {
		gains, err := t.Run(ctx, name, graphs[start:end], candidate, c.evaluated[candidate:candidate+1])
		for _, row := range gains {
			scores = append(scores, float64(row[0]))
		}
		return scores, err
	}}
	for i := range t.Iterations {
		c.RecordScore(c.Suggest(), 0)
		if err := r.addChallenger(max(1, len(graphs)*(t.Iterations+i+1)/(2*t.Iterations))); err != nil {
			return Config{}, err
		}
		for candidate := range c.scores { // the surrogate model sees how each compares with the incumbent
			c.scores[candidate] = min(0, r.computeLead(candidate))
		}
	}
	return c.evaluated[r.incumbent], nil
}

func (r *Result) addMembers(configs []Config) {
	for _, c := range configs {
		r.Members = append(r.Members, Member{Config: c, Sum: make([]int, len(configs)), Count: make([]int, len(configs))})
	}
	for g, gains := range r.Gains {
		cluster, best := r.ClusterOf[g], slices.Index(gains, slices.Max(gains))
		r.Members[cluster].GraphCount++
		if gains[best] > 0 && !slices.Contains(gains[best+1:], gains[best]) {
			r.Members[best].UniqueBest++
		}
		for i, gain := range gains {
			r.Members[i].Sum[cluster] += gain
			r.Members[i].Count[cluster] += min(gain, 1)
		}
	}
}
