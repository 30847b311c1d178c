package portfolio

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/satchel/satchel/portfolio/internal/decompose"
	"github.com/satchel/satchel/portfolio/tune"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
	"github.com/satchel/satchel/treewidth/slim"
)

// DecomposeOptions configures Decompose. The zero value is the default.
type DecomposeOptions struct {
	// Objective is one of Objectives: "width" (the default); "table-size", which uses the graph's domain sizes;
	// "contraction", which treats its hyperedges as tensors; or "ghw", the generalized hypertree width.
	Objective string
	// Policy is one of Policies: "auto" (the default), "fixed" for the single configuration in Fixed, "min-fill" for
	// one min-fill order, or one of the pool-based policies of Xia and Szeider.
	Policy string
	Fixed  FixedPolicy
	// Pool, if set, replaces the built-in configurations. See LoadPool.
	Pool *tune.Pool
	// ByCount orders the cascade by the number of training graphs improved, instead of the total width decrease.
	ByCount bool
	// UniqueBest omits the configurations that were not the unique best on any training graph.
	UniqueBest bool
	// Local is one of LocalSolvers; the default is "auto". With any other value, the first decomposition is improved
	// only by TW-SLIM with that local solver.
	Local string
	// Exact allocates most of the ticks to the exact solver, to prove optimality.
	Exact bool
	// Initial, if set, is the decomposition to improve.
	Initial *treewidth.Decomposition
	// FromMinFill starts from the result of the "min-fill" policy, as in Xia and Szeider's experiments.
	FromMinFill bool
	// Seed is the random seed. Runs with equal Seed and Threads give equal results, unless the context is canceled
	// or the local solver is gini.
	Seed uint64
	// Threads is the number of local instances solved in parallel; 0 means one per core.
	Threads int
	// MemoryLimit is in bytes. See Options.MemoryLimit.
	MemoryLimit uint64
	// Params overrides tunable parameters. See Options.Params.
	Params map[string]float64
	// Progress, if set, is called synchronously whenever a bound improves.
	Progress func(Bounds)
}

// FixedPolicy holds the parameters of TW-SLIM. A zero field selects its default.
type FixedPolicy struct {
	MaxVertices          int     // lb: the maximum number of vertices of a local instance; default 100
	InstanceTicks        int64   // lt: ticks per local instance; default 60 million
	CallTicks            int64   // st: ticks per call of the local solver; default 30 million
	NoShuffle            bool    // the negation of sf: reject a different decomposition of equal width
	MaxNonImprovingSteps int     // ni: stop after this many consecutive non-improving steps; default no limit
	VerticesPerWidth     float64 // additional vertices of a local instance per unit of width
	BreadthFirst         bool    // grow the subtree breadth-first instead of preferring large bags
	InitialTemperature   float64 // the relative initial temperature of annealing; default 1
}

// Policies returns the names that DecomposeOptions.Policy accepts.
func Policies() []string {
	return append([]string{"auto", "fixed", "min-fill"}, decompose.Policies()...)
}

// Objectives returns the names that DecomposeOptions.Objective accepts.
func Objectives() []string {
	return []string{
		string(decompose.Width), string(decompose.TableSize), string(decompose.Contraction), string(decompose.GHW),
	}
}

func (o DecomposeOptions) getObjective() decompose.Objective {
	return cmp.Or(decompose.Objective(o.Objective), decompose.Width)
}

// LocalSolvers returns the names that DecomposeOptions.Local accepts.
func LocalSolvers() []string { return []string{"auto", "gini", "native", "pid", "heuristic", "anneal"} }

// Validate returns the error that Decompose would return for these options.
func (o DecomposeOptions) Validate() error {
	f, policy, local := o.Fixed, cmp.Or(o.Policy, "auto"), cmp.Or(o.Local, "auto")
	isPoolPolicy := slices.Contains(decompose.Policies(), policy)
	names := []string{"threads", "lb", "lt", "st", "ni", "reach", "heat"}
	for i, value := range []float64{
		float64(o.Threads), float64(f.MaxVertices), float64(f.InstanceTicks), float64(f.CallTicks),
		float64(f.MaxNonImprovingSteps), f.VerticesPerWidth, f.InitialTemperature,
	} {
		if !(value >= 0) {
			return fmt.Errorf("%s must be non-negative, got %g", names[i], value)
		}
	}
	switch {
	case !slices.Contains(Objectives(), string(o.getObjective())):
		return fmt.Errorf("unknown objective %q: choose from %s", o.Objective, strings.Join(Objectives(), ", "))
	case o.Exact && o.getObjective() != decompose.Width:
		return fmt.Errorf(`the exact solver requires the objective "width", got %q`, o.Objective)
	case !slices.Contains(LocalSolvers(), local):
		return fmt.Errorf("unknown local solver %q: choose from %s", o.Local, strings.Join(LocalSolvers(), ", "))
	case !slices.Contains(Policies(), policy):
		return fmt.Errorf("unknown policy %q: choose from %s", o.Policy, strings.Join(Policies(), ", "))
	case policy != "fixed" && f != FixedPolicy{}:
		return fmt.Errorf("lb, lt, st, sf, ni, reach, breadth and heat belong to the fixed policy; got policy %q", policy)
	case policy == "min-fill" && (o.Exact || o.Initial != nil || local != "auto"):
		return errors.New(`policy "min-fill" cannot be combined with Local, Initial or Exact`)
	case isPoolPolicy && local != "auto":
		return fmt.Errorf(`policy %q uses the pool's local solvers and requires Local "auto", got %q`, policy, local)
	case o.FromMinFill && o.Initial != nil:
		return errors.New("FromMinFill and Initial are mutually exclusive")
	case (o.Pool != nil || o.ByCount || o.UniqueBest) && !o.usesPool():
		return fmt.Errorf(`options Pool, ByCount and UniqueBest require a pool-based Policy and Local "auto"; `+
			"got Policy %q, Local %q", policy, local)
	case o.Pool != nil:
		return errors.Join(o.Pool.Validate(), params.Validate(o.Params))
	}
	return params.Validate(o.Params)
}

func (o DecomposeOptions) usesPool() bool {
	return o.Policy != "fixed" && o.Policy != "min-fill" && cmp.Or(o.Local, "auto") == "auto"
}

func (o DecomposeOptions) buildSettings() (decompose.Settings, error) {
	f := o.Fixed
	s := decompose.Settings{
		Local: decompose.NewLocalSolver(o.Local, cmp.Or(min(f.InitialTemperature, 100), 1)), Pool: BuiltInPool,
		Ordering: tune.Ordering{ByCount: o.ByCount, UniqueBest: o.UniqueBest}, Exact: o.Exact,
		Objective: o.getObjective(),
		MinFill:   o.Policy == "min-fill", FromMinFill: o.FromMinFill, Seed: o.Seed, Threads: resolveThreadCount(o.Threads),
	}
	if slices.Contains(decompose.Policies(), o.Policy) {
		s.Policy = o.Policy
	}
	if o.Pool != nil {
		s.Pool = func() (*tune.Pool, error) { return o.Pool, nil }
	}
	if o.Policy == "fixed" {
		s.MaxNonImprovingSteps, s.Fixed = f.MaxNonImprovingSteps, &slim.Config{
			Local: s.Local, MaxVertices: min(cmp.Or(f.MaxVertices, 100), 1<<30), Shuffle: !f.NoShuffle,
			VerticesPerWidth: min(f.VerticesPerWidth, 1<<20), BreadthFirst: f.BreadthFirst,
			InstanceTicks: work.Ticks(min(cmp.Or(f.InstanceTicks, 60_000_000), 1<<50)),
			CallTicks:     work.Ticks(min(cmp.Or(f.CallTicks, 30_000_000), 1<<50)),
		}
		if s.Local == nil {
			s.Fixed.Local = slim.SolveWithPID
		}
	}
	return s, o.Validate()
}
