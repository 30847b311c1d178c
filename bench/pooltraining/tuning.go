// Package pooltraining trains a pool of TW-SLIM configurations. Its runs are benchmark campaigns, so a training can
// resume and can run through Slurm.
package pooltraining

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/satchel/satchel/bench"
	"github.com/satchel/satchel/portfolio"
	"github.com/satchel/satchel/portfolio/features"
	"github.com/satchel/satchel/portfolio/tune"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
	"github.com/satchel/satchel/treewidth/greedy"
)

// Tuning is a tune.Training with its instances, output directory and executor.
type Tuning struct {
	tune.Training // Run sets its Graphs, RunTicks and Run
	Instances     []bench.Instance
	// Holdout is the fraction of Instances that is reserved for testing and listed in test.list. Instances in Exclude
	// count toward that fraction, and are in neither the training set nor the test set.
	Holdout     float64
	Exclude     []bench.Instance
	InputPaths  []string // the lists that Instances and Exclude came from; never replaced
	MinVertices int
	Timeout     time.Duration // time limit of one run
	Jobs        int
	Dir         string
	Executable  string       // path of the satchel executable
	Slurm       *bench.Slurm // nil to run locally
	// EvaluationLimits, if not empty, are the time limits at which the policies are compared after the training.
	EvaluationLimits []time.Duration
	// RerunChanged and Progress are as in bench.Campaign.
	RerunChanged bool
	Progress     func(done, total int)

	training                    graphSet
	mu                          sync.Mutex
	doneRunCount, totalRunCount int
}

// Result is a trained pool with the features of its training graphs.
type Result struct {
	*tune.Result
	Graphs []features.Vector
	// Skipped is the number of graphs that were too small, too large for Timeout, or solved optimally by min-fill.
	Skipped    int
	Evaluation *Evaluation // nil without Tuning.EvaluationLimits
}

// graphSet holds graphs with the width and the features of their min-fill decompositions.
type graphSet struct {
	instances []bench.Instance
	widths    []int
	features  []features.Vector
}

// Run trains the pool, and saves it as pool.json.
func (t *Tuning) Run(ctx context.Context) (*Result, error) {
	if err := t.Validate(); err != nil {
		return nil, err
	}
	switch {
	case !(t.Holdout >= 0 && t.Holdout < 1):
		return nil, fmt.Errorf("the holdout must be in [0, 1), got %v", t.Holdout)
	case t.Timeout <= 0:
		return nil, fmt.Errorf("the timeout must be positive, got %v", t.Timeout)
	case t.Jobs < 1 && t.Slurm == nil:
		return nil, fmt.Errorf("the number of jobs must be positive, got %d", t.Jobs)
	case len(t.EvaluationLimits) > 0 && (t.Holdout == 0 || slices.Min(t.EvaluationLimits) <= 0):
		return nil, fmt.Errorf("an evaluation needs a positive holdout and positive limits, got %v and %v",
			t.Holdout, t.EvaluationLimits)
	}
	training, test := t.splitInstances()
	var testList string
	for _, in := range test {
		testList += in.Path + "\n"
	}
	storedSettings, err := t.checkDestinations(testList)
	if err != nil {
		return nil, err
	}
	t.RunTicks, t.Training.Run = tune.EstimateTicks(t.Timeout), t.runTrainingCampaign
	if t.training, err = t.selectImprovable(ctx, training); err != nil {
		return nil, err
	}
	t.Graphs = t.training.features
	if len(t.Graphs) == 0 {
		return nil, fmt.Errorf("no graph to train on: each of %d has fewer than %d vertices, is too large for "+
			"runs of %v, or has an optimal min-fill order", len(training), t.MinVertices, t.Timeout)
	}
	t.totalRunCount = t.CountRuns()
	if t.Slurm != nil {
		t.Parallelism = tune.MaxClusters + 1
	}
	currentSettings, err := t.prepareSettings(storedSettings)
	if err != nil {
		return nil, err
	}
	trained, err := t.Train(ctx)
	if err != nil {
		return nil, err
	}
	result := &Result{Result: trained, Graphs: t.Graphs, Skipped: len(training) - len(t.Graphs)}
	if err := t.saveResult(trained.Pool, currentSettings, testList); err != nil || len(t.EvaluationLimits) == 0 {
		return result, err
	}
	result.Evaluation, err = t.evaluatePool(ctx, trained.Pool, test)
	return result, err
}

func (t *Tuning) splitInstances() (training, test []bench.Instance) {
	all := slices.DeleteFunc(slices.Clone(t.Instances), func(in bench.Instance) bool {
		return slices.ContainsFunc(t.Exclude, func(out bench.Instance) bool { return out.Path == in.Path })
	})
	rand.New(rand.NewPCG(t.Seed, 12)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	trainingCount := min(len(all), len(t.Instances)-int(t.Holdout*float64(len(t.Instances))))
	return all[:trainingCount], all[trainingCount:]
}

// selectImprovable returns the graphs whose min-fill decompositions a run could improve.
func (t *Tuning) selectImprovable(ctx context.Context, instances []bench.Instance) (set graphSet, err error) {
	const minTicksPerEdge = 1000
	for _, in := range instances {
		if !in.IsGraph() {
			return set, fmt.Errorf("%s: expected the file extension of a graph format, such as .gr", in.Path)
		}
		g, _, err := treewidth.ReadFile(ctx, in.Path)
		if err != nil {
			return set, err
		}
		if g.NumVertices() < t.MinVertices || work.Ticks(g.NumVertices()+g.NumEdges()) > t.RunTicks/minTicksPerEdge {
			continue
		}
		width, v, err := portfolio.MinFillFeatures(ctx, g)
		if err != nil {
			return set, err
		}
		if width > greedy.ComputeLowerBound(g, t.RunTicks, rand.New(rand.NewPCG(0, 0)), work.NewClock(ctx)) {
			set.addGraph(in, width, v)
		}
	}
	return set, nil
}

func (s *graphSet) addGraph(in bench.Instance, width int, v features.Vector) {
	s.instances, s.widths, s.features = append(s.instances, in), append(s.widths, width), append(s.features, v)
}

func (s *graphSet) selectSubset(indices []int) (subset graphSet) {
	for _, i := range indices {
		subset.addGraph(s.instances[i], s.widths[i], s.features[i])
	}
	return subset
}
