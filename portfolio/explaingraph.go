package portfolio

import (
	"cmp"
	"context"
	"errors"

	"github.com/satchel/satchel/portfolio/features"
	"github.com/satchel/satchel/portfolio/tune"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
	"github.com/satchel/satchel/treewidth/greedy"
)

// GraphExplanation holds a graph's features, its nearest cluster of a pool's training graphs, and the cascade.
type GraphExplanation struct {
	// Order is "min-fill", or "min-degree" if min-fill exceeds a budget of a few seconds.
	Order string `json:"order"`
	// MinFillWidth is the width of that order.
	MinFillWidth int                `json:"min_fill_width"`
	Features     map[string]float64 `json:"features"`
	Cluster      int                `json:"cluster"`
	Graphs       int                `json:"graphs"` // the number of training graphs in the cluster
	Cascade      []Step             `json:"cascade"`
}

// Step is a configuration of a cascade, with its total width decrease (TΣ) and improved graphs (T#) on the cluster.
type Step struct {
	Member int         `json:"member"`
	Config tune.Config `json:"config"`
	Sum    int         `json:"t_sum"`
	Count  int         `json:"t_count"`
}

// ExplainGraph returns the cluster and the cascade that are selected for g and its initial decomposition.
func ExplainGraph(ctx context.Context, g *treewidth.Graph, opts DecomposeOptions) (*GraphExplanation, error) {
	settings, err := opts.buildSettings()
	if err != nil {
		return nil, err
	}
	pool, err := settings.Pool()
	if err != nil {
		return nil, err
	}
	order, initial, err := computeInitialDecomposition(ctx, g, maxMinFillTicks)
	if err != nil {
		return nil, err
	}
	vector := features.ComputeForDecomposition(g, initial.Decomposition)
	cluster := pool.Clusters.Assign(vector.Values)
	e := &GraphExplanation{
		Order: order, MinFillWidth: initial.Width(), Features: map[string]float64{},
		Cluster: cluster, Graphs: pool.Members[cluster].GraphCount,
	}
	for i, name := range vector.Names {
		e.Features[name] = vector.Values[i]
	}
	for _, i := range pool.Cascade(cluster, settings.Ordering) {
		member := pool.Members[i]
		e.Cascade = append(e.Cascade, Step{i, member.Config, member.Sum[cluster], member.Count[cluster]})
	}
	return e, nil
}

// maxMinFillTicks is the tick limit of min-fill in ExplainGraph. Min-fill's runtime is cubic in the width.
const maxMinFillTicks = 400_000_000

func computeInitialDecomposition(
	ctx context.Context, g *treewidth.Graph, minFillTicks work.Ticks,
) (order string, result DecompositionResult, err error) {
	clock, order := work.NewClock(ctx), "min-fill"
	var bounds Bounds
	runMinFill := func(clock *work.Clock) { bounds, err = searchBounds(g, DecomposeOptions{Policy: order}, clock) }
	if !clock.RunWithLimit(minFillTicks, runMinFill) {
		e := treewidth.Eliminate(g, greedy.ComputeAMDOrder(g, maxMinFillTicks, clock))
		d := e.Compact()
		return "min-degree", DecompositionResult{Decomposition: d}, cmp.Or(context.Cause(ctx), d.Verify(g))
	}
	if err = errors.Join(err, context.Cause(ctx)); err != nil {
		return "", result, err
	}
	result, err = bounds.Result()
	return order, result, err
}
