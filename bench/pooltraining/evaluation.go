package pooltraining

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/satchel/satchel/bench"
	"github.com/satchel/satchel/portfolio/tune"
)

// Evaluation holds Tables 4, 6 and 7 of Xia and Szeider.
type Evaluation struct {
	Limits   []float64  `json:"limits"` // in seconds
	Training Comparison `json:"training"`
	Test     Comparison `json:"test"`
}

// Comparison holds the results on one set of graphs.
type Comparison struct {
	GraphCount int `json:"graphs"`
	// Static has the methods that choose one configuration, with one score at the time limit of the training.
	Static []Method `json:"static"`
	// Policies has a score for each of Evaluation.Limits, on the first PolicyGraphCount graphs.
	Policies         []Method `json:"policies"`
	PolicyGraphCount int      `json:"policy_graphs"`
}

// Method is one row of a table.
type Method struct {
	Name   string  `json:"name"`
	Scores []Score `json:"scores"`
}

// Score is the sum of the reductions in width (TΣ), and the number of graphs with one (T#).
type Score struct {
	Sum   int `json:"t_sum"`
	Count int `json:"t_count"`
}

func (s Score) String() string { return fmt.Sprintf("%d/%d", s.Sum, s.Count) }

func sumGains(graphCount int, getGain func(graph int) int) (s Score) {
	for g := range graphCount {
		gain := getGain(g)
		s.Sum, s.Count = s.Sum+gain, s.Count+min(gain, 1)
	}
	return s
}

// The names of the methods that Table 4 compares.
const (
	HandTuned = "hand-tuned"
	Overall   = "sb-all"
)

// listPolicies returns the rows of Table 7, as the arguments after --policy.
func listPolicies() []string {
	return []string{
		"ca", Overall, "cc-sta", "cc-dyn", "sb-one", "icp-sta", "icp-sta --order=count", "icp-dyn",
		"icp-dyn --order=count", "icp-sta --unique-best",
	}
}

// evaluatePool compares the methods on the training graphs and on test. The policies run on as many training graphs as
// there are test graphs.
func (t *Tuning) evaluatePool(ctx context.Context, pool *tune.Pool, test []bench.Instance) (*Evaluation, error) {
	testSet, err := t.selectImprovable(ctx, test)
	if err != nil {
		return nil, err
	} else if len(testSet.instances) == 0 {
		return nil, fmt.Errorf("no run can improve any of the %d test graphs: raise the holdout", len(test))
	}
	e, limits := new(Evaluation), slices.Compact(slices.Sorted(slices.Values(t.EvaluationLimits)))
	for _, limit := range limits {
		e.Limits = append(e.Limits, limit.Seconds())
	}
	testCount := len(testSet.instances)
	t.totalRunCount = t.doneRunCount + (len(pool.Members)+2)*(len(t.Graphs)+testCount) +
		(len(listPolicies())+1)*len(limits)*(min(len(t.Graphs), testCount)+testCount)
	for _, part := range []struct {
		name, poolCampaign string
		graphs             graphSet
		result             *Comparison
	}{{"training", "pool", t.training, &e.Training}, {"test", "test-pool", testSet, &e.Test}} {
		c, graphs := part.result, part.graphs
		c.GraphCount, c.PolicyGraphCount = len(graphs.instances), min(len(graphs.instances), testCount)
		if c.Static, err = t.compareStatic(ctx, part.poolCampaign, part.name+"-baselines", pool, graphs); err != nil {
			return nil, err
		}
		graphs.instances = graphs.instances[:c.PolicyGraphCount]
		if c.Policies, err = t.comparePolicies(ctx, part.name, graphs, limits); err != nil {
			return nil, err
		}
	}
	return e, nil
}

func (t *Tuning) compareStatic(
	ctx context.Context, poolCampaign, baselineCampaign string, pool *tune.Pool, graphs graphSet,
) (methods []Method, err error) {
	var configs []tune.Config
	for _, m := range pool.Members {
		configs = append(configs, m.Config)
	}
	gains, err := t.runCampaign(ctx, poolCampaign, graphs, t.listNumberedSolvers(0, configs), t.Timeout)
	if err != nil {
		return nil, err
	}
	baselines, err := t.runCampaign(ctx, baselineCampaign, graphs, []bench.Solver{
		t.newFixedSolver(HandTuned, tune.NewHandTunedConfig(), t.Timeout), t.newFixedSolver(Overall, pool.Overall, t.Timeout),
	}, t.Timeout)
	if err != nil {
		return nil, err
	}
	addMethod := func(name string, getGain func(graph int) int) {
		methods = append(methods, Method{name, []Score{sumGains(len(gains), getGain)}})
	}
	singleBest := pool.Cascade(tune.AllClusters, tune.Ordering{})[0]
	addMethod(HandTuned, func(g int) int { return baselines[g][0] })
	addMethod(Overall, func(g int) int { return baselines[g][1] })
	addMethod("ca", func(g int) int { return gains[g][pool.SelectMember(graphs.features[g])] })
	addMethod("cc-sta", func(g int) int { return gains[g][pool.Clusters.Assign(graphs.features[g].Values)] })
	addMethod("single best", func(g int) int { return gains[g][singleBest] })
	addMethod("virtual best", func(g int) int { return slices.Max(gains[g]) })
	return methods, nil
}

// comparePolicies runs each policy once for each limit. The bounds of a longer run would not do, since a policy reports
// a width only when a time slice ends.
func (t *Tuning) comparePolicies(
	ctx context.Context, setName string, graphs graphSet, limits []time.Duration,
) ([]Method, error) {
	methods := make([]Method, 1+len(listPolicies()))
	for _, limit := range limits {
		solvers := []bench.Solver{t.newFixedSolver(HandTuned, tune.NewHandTunedConfig(), limit)}
		for _, policy := range listPolicies() {
			flags := append([]string{"--pool", t.getPath(poolFile), "--policy"}, strings.Fields(policy)...)
			solvers = append(solvers, t.newSolver(policy, flags...))
		}
		gains, err := t.runCampaign(ctx, fmt.Sprintf("%s-policies-%v", setName, limit), graphs, solvers, limit)
		if err != nil {
			return nil, err
		}
		for i, solver := range solvers {
			score := sumGains(len(gains), func(g int) int { return gains[g][i] })
			methods[i] = Method{solver.Name, append(methods[i].Scores, score)}
		}
	}
	return methods, nil
}
