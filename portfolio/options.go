package portfolio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/satchel/satchel/encode"
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/internal/memory"
	"github.com/satchel/satchel/portfolio/internal/maxsat"
	"github.com/satchel/satchel/portfolio/selection"
	"github.com/satchel/satchel/solvers/external/gini"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// Options configures Solve. The zero value is the default.
type Options struct {
	// Solver is one of Solvers. The default is "auto".
	Solver string
	// SAT is the back end of core-guided search: "native", the default, or "gini".
	SAT string
	// Preprocess changes the solver's preprocessing passes, in the syntax of the flag --preprocess: for example "none"
	// or "no-elimination,at-most-ones".
	Preprocess string
	// Selector, if set, replaces the built-in selection model of "auto". See LoadSelector.
	Selector *selection.Model
	// Externals has the command of each outside solver that Selector names. An entry replaces a native engine of the
	// same name. Enumerations accept none.
	Externals []ExternalSolver
	// ExternalFailed, if set, is called when an outside solver crashes, gives an invalid answer or ends without a proof.
	// The other solvers continue.
	ExternalFailed func(name string, err error)
	// Seed seeds the random choices. Equal options give equal answers on one architecture, unless a limit stops the
	// run or it uses gini, gophersat or an outside solver.
	Seed uint64
	// Threads is the maximum number of threads; 0 means one for each core. Only "auto" uses more than one.
	Threads int
	// MemoryLimit is the maximum memory of the process's Go runtime during a solve, in bytes. The
	// address-space limit, the cgroup limit and physical memory always apply; 0 adds no further limit.
	// Near the limit a solve returns as if its context had ended. A nonzero value also bounds the
	// tables and the solver copies, so it can change which optimal solution is returned.
	MemoryLimit uint64
	// Params overrides tunable parameters by name. "satchel params" lists them; the names may change in any release.
	Params map[string]float64
	// Improved, if set, is called with each improving solution of a model. It blocks the search.
	Improved func(*encode.Solution)
	// SkipConflict disables the search for the minimal unsatisfiable subset of an infeasible model.
	SkipConflict bool
	// Progress, if set, is called when a bound on a formula improves. It blocks the search.
	Progress func(Progress)
	// Hint is an assignment to start from, for a formula. It may be partial, and may violate clauses.
	Hint []cnf.Lit
	// Proof, if set, records a proof of the answer for a formula. The search then uses only certified techniques.
	Proof *Proof

	// GophersatCommand starts the child process of the solver "gophersat". The default runs satchel from PATH.
	GophersatCommand []string
}

// ErrMemoryLimit is the final error of an enumeration that reaches the memory limit.
var ErrMemoryLimit = memory.ErrLimit

// GophersatSubcommand is the argument that runs the satchel program as gophersat's child process.
const GophersatSubcommand = "gophersat-child"

// maxThreads bounds Options.Threads.
const maxThreads = 1024

func resolveThreadCount(requested int) int {
	return min(cmp.Or(requested, runtime.GOMAXPROCS(0)), maxThreads)
}

// Solvers returns the names that Options.Solver accepts.
func Solvers() []string { return Options{}.buildRegistry(context.Background()).ListSolvers() }

func (o Options) buildRegistry(ctx context.Context) maxsat.Registry {
	command := o.GophersatCommand
	if len(command) == 0 {
		command = []string{"satchel", GophersatSubcommand}
	}
	return maxsat.NewRegistry(work.NewClock(ctx), command)
}

// buildConfig returns the pipeline's configuration, with the parameter values of ctx.
func (o Options) buildConfig(ctx context.Context) (config maxsat.Config, err error) {
	config = maxsat.Config{
		Registry: o.buildRegistry(ctx), Solver: cmp.Or(o.Solver, maxsat.Auto), LoadSelector: BuiltInSelector,
		Seed: o.Seed, Threads: resolveThreadCount(o.Threads), IsMemoryLow: memory.GetMonitor(ctx).IsLow,
	}
	if names := config.Registry.ListSolvers(); !slices.Contains(names, config.Solver) {
		return config, fmt.Errorf("unknown solver %q: choose from %s", o.Solver, strings.Join(names, ", "))
	}
	if o.needsDispatch() {
		config.Dispatch = o.buildDispatch()
	} else {
		config.LoadSelector = o.loadSelector
	}
	switch o.SAT {
	case "", "native":
		config.NewSAT = sat.Native
	case "gini":
		config.NewSAT = gini.New
	default:
		return config, fmt.Errorf("unknown SAT solver %q: choose from native, gini", o.SAT)
	}
	config.Passes, err = config.Registry.SelectPasses(config.Solver).ApplyList(o.Preprocess)
	if err == nil && o.Proof != nil {
		err = o.restrictToCertified(&config)
	}
	return config, err
}

// Validate returns the error that Solve would return for these options.
func (o Options) Validate() error {
	config, err := o.buildConfig(context.Background())
	switch {
	case err != nil:
		return err
	case o.Threads < 0:
		return fmt.Errorf("the number of threads must not be negative, got %d", o.Threads)
	case o.Selector != nil && config.Solver != maxsat.Auto:
		return fmt.Errorf("a selection model requires the solver auto, got %s", o.Solver)
	case o.Selector != nil:
		err = cmp.Or(maxsat.CheckSelector(o.Selector), o.checkExternals(config.Registry))
	case len(o.Externals) > 0:
		return fmt.Errorf("the outside solver %q needs a selection model that names it", o.Externals[0].Name)
	}
	return errors.Join(err, params.Validate(o.Params))
}

// configureContext returns a context that carries the memory limit and the parameter overrides.
func (o Options) configureContext(ctx context.Context) (configured context.Context, release func()) {
	return memory.WithLimit(params.WithOverrides(ctx, o.Params), o.MemoryLimit)
}
