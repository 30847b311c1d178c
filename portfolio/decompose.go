package portfolio

import (
	"context"
	"errors"
	"fmt"

	"github.com/satchel/satchel/portfolio/internal/decompose"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
	"github.com/satchel/satchel/treewidth/contraction"
	"github.com/satchel/satchel/treewidth/cost"
)

// DecompositionResult is a verified tree decomposition and a proved lower bound on the treewidth.
type DecompositionResult struct {
	*treewidth.Decomposition
	LowerBound int
	// Cost is the value of DecomposeOptions.Objective, and CostBound a proved lower bound on it. A table size and the
	// time of a contraction are log2 of the number of entries and of multiplications.
	Cost, CostBound float64
	// Path is set for the objective "contraction", in the format of opt_einsum and cotengra: each step removes the
	// tensors at its two positions from the list of hyperedges, and appends their contraction. Space is log2 of the
	// number of elements of the largest result.
	Path  [][2]int32
	Space float64
}

// IsOptimal reports whether no decomposition or path has a lower Cost.
func (r DecompositionResult) IsOptimal() bool { return r.Cost <= r.CostBound+cost.Tolerance }

// Decompose searches for a tree decomposition of minimum cost, until it proves one optimal or ctx is done. Set a
// deadline on ctx: for most large graphs, a proof of optimality is infeasible. The result is verified against g.
func Decompose(ctx context.Context, g *treewidth.Graph, opts DecomposeOptions) (DecompositionResult, error) {
	latest, err := Narrow(ctx, g, opts)
	if err != nil {
		return DecompositionResult{}, err
	}
	defer work.NewClock(ctx).EnterPhase("checking")()
	return latest.Result()
}

// Narrow is like Decompose, but returns only the bounds. Bounds.Result builds the decomposition, which is slow on very
// large graphs.
func Narrow(ctx context.Context, g *treewidth.Graph, opts DecomposeOptions) (Bounds, error) {
	ctx, release := Options{MemoryLimit: opts.MemoryLimit, Params: opts.Params}.configureContext(ctx)
	defer release()
	return searchBounds(g, opts, work.NewClock(ctx))
}

func searchBounds(g *treewidth.Graph, opts DecomposeOptions, clock *work.Clock) (latest Bounds, err error) {
	if g == nil {
		return latest, errors.New("the graph is nil")
	}
	settings, err := opts.buildSettings()
	if err != nil {
		return latest, err
	}
	if opts.Initial != nil {
		if err := opts.Initial.Verify(g); err != nil {
			return latest, fmt.Errorf("the initial decomposition is invalid: %w", err)
		}
		settings.Initial = opts.Initial.Order()
	}
	err = decompose.Run(g, settings, clock, func(s decompose.State) {
		latest = Bounds{s.Width, s.LowerBound, s.Cost, s.CostBound, s.FoundBy, g, settings.Objective, &s}
		if opts.Progress != nil {
			opts.Progress(latest)
		}
	})
	return latest, err
}

// Bounds is a snapshot of a search. It remains valid after the search ends, and is safe for concurrent use.
type Bounds struct {
	Width, LowerBound int
	Cost, CostBound   float64 // see DecompositionResult
	FoundBy           string  // the method or configuration that found this cost

	graph     *treewidth.Graph
	objective decompose.Objective
	state     *decompose.State
}

// Result builds and verifies the decomposition of this snapshot. Its cost exceeds b.Cost only if bags of that cost
// would exceed the memory limit.
func (b Bounds) Result() (DecompositionResult, error) {
	if b.graph == nil {
		return DecompositionResult{}, nil
	}
	d, widened := b.state.Decomposition()
	d.VertexNames = b.graph.VertexNames()
	result := DecompositionResult{Decomposition: d, LowerBound: b.LowerBound, CostBound: b.CostBound}
	err := d.Verify(b.graph)
	if err == nil {
		err = b.measureCost(&result)
	}
	switch {
	case err != nil:
	case d.Width() < b.LowerBound:
		err = fmt.Errorf("width %d is below the lower bound %d", d.Width(), b.LowerBound)
	case result.Cost < b.CostBound-cost.Tolerance || !widened && result.Cost > b.Cost+cost.Tolerance:
		err = fmt.Errorf("the cost %g is outside the bounds %g and %g", result.Cost, b.CostBound, b.Cost)
	default:
		return result, nil
	}
	return DecompositionResult{}, fmt.Errorf("internal error, no answer given: %w", err)
}

// measureCost computes the cost of r from the input, independently of the search.
func (b Bounds) measureCost(r *DecompositionResult) (err error) {
	switch b.objective {
	case decompose.Width:
		r.Cost = float64(r.Width())
	case decompose.GHW:
		r.Cost = float64(r.CoverWidth())
	case decompose.TableSize:
		r.Cost, err = r.ComputeTableSize(b.graph)
	case decompose.Contraction:
		r.Path = b.state.Path()
		r.Cost, r.Space, err = EvaluatePath(b.graph, r.Path)
	}
	return err
}

// EvaluatePath returns the Cost and Space of a DecompositionResult with the given Path, or an error unless path
// contracts the hyperedges of g to one tensor.
func EvaluatePath(g *treewidth.Graph, path [][2]int32) (time, space float64, err error) {
	network, err := contraction.NewNetwork(g)
	if err != nil {
		return 0, 0, err
	}
	pathCost, err := network.Evaluate(path)
	return pathCost.Time, pathCost.Space, err
}
