package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/satchel/satchel/encode/format"
	"github.com/satchel/satchel/internal/input"
	"github.com/satchel/satchel/portfolio"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
)

const defaultTreewidthTimeout = 10 * time.Second

// Estimates of the time and memory to build, verify and print a decomposition.
const (
	outputTimePerVertex  = 800 * time.Nanosecond
	outputBytesPerVertex = 130
	minBytesPerVertex    = 200 // also includes the graph and the initial search state
)

type treewidthFlags struct {
	searchFlags
	options     portfolio.DecomposeOptions
	inputFormat string
	graph       graphKind
	shuffle     bool
	initialPath string
	format      string
	nice        bool
	status      bool
	log         bool
	poolPath    string
	order       string
}

func newTreewidthCommand() *cobra.Command {
	var f treewidthFlags
	cmd := &cobra.Command{
		Use:   "treewidth [FILE]",
		Short: "Find a tree decomposition of low width, table size, contraction cost or ghw",
		Long: `Find a tree decomposition of a PACE graph, a DIMACS graph or an edge list, or of the
primal graph of a UAI or BIF network, a tensor network, a hypergraph, or a CNF, WCNF,
OPB or WBO file. The file may be compressed; "-" or no file is standard input. The
search ends when the cost is proved optimal. A timeout, SIGTERM or Ctrl-C prints the
best decomposition so far.`,
		Args: cobra.MaximumNArgs(1),
		RunE: f.runCommand,
	}
	flags, o := cmd.Flags(), &f.options
	flags.StringVar(&o.Objective, "objective", "width", "what to minimize: "+strings.Join(portfolio.Objectives(), ", "))
	f.graph.registerFlag(cmd)
	flags.BoolVar(&o.Exact, "exact", false, "allocate most of the time to proving optimality")
	flags.StringVar(&o.Policy, "policy", "auto", "one of "+strings.Join(portfolio.Policies(), ", "))
	flags.StringVar(&f.poolPath, "pool", "", `configuration pool from "satchel tune"`)
	flags.StringVar(&f.order, "order", "sum", "cascade order: sum (TΣ) or count (T#) of the width reductions")
	flags.BoolVar(&o.UniqueBest, "unique-best", false, "use only configurations that were uniquely best in training")
	flags.StringVar(&o.Local, "local", "auto", "local solver: "+strings.Join(portfolio.LocalSolvers(), ", "))
	flags.IntVar(&o.Fixed.MaxVertices, "lb", 0, "fixed policy: maximum vertices of a local instance (default 100)")
	flags.Int64Var(&o.Fixed.InstanceTicks, "lt", 0,
		"fixed policy: tick limit for a local instance (default 60000000)")
	flags.Int64Var(&o.Fixed.CallTicks, "st", 0,
		"fixed policy: tick limit for a solver call (default 30000000)")
	flags.BoolVar(&f.shuffle, "sf", true, "fixed policy: accept other decompositions of equal width")
	flags.IntVar(&o.Fixed.MaxNonImprovingSteps, "ni", 0,
		"fixed policy: maximum consecutive non-improving steps (default no limit)")
	flags.Float64Var(&o.Fixed.VerticesPerWidth, "reach", 0,
		"fixed policy: additional local instance vertices per unit of width")
	flags.BoolVar(&o.Fixed.BreadthFirst, "breadth", false,
		"fixed policy: grow a local instance breadth-first, not toward large bags")
	flags.Float64Var(&o.Fixed.InitialTemperature, "heat", 0,
		"fixed policy: initial temperature of simulated annealing (default 1)")
	flags.BoolVar(&o.FromMinFill, "from-min-fill", false, "start from the min-fill policy's decomposition")
	flags.BoolVar(&f.log, "log", false, "log each cost reduction and its source to standard error")
	flags.StringVar(&f.initialPath, "initial", "", "start from the decomposition or elimination order in this file")
	flags.StringVar(&f.format, "format", "",
		"output format: "+strings.Join(listOutputFormats(), ", ")+" (default td, or path for a contraction)")
	registerInputFormat(cmd, &f.inputFormat, format.Any)
	flags.BoolVar(&f.nice, "nice", false, "print a nice decomposition")
	flags.BoolVar(&f.status, "status", false, "print a comment when a bound improves: PACE's \"c status\", and \"c LB\"")
	registerParamFlag(cmd, &o.Params)
	f.registerFlags(cmd, &o.Seed, &o.Threads, "0 is no limit (default 10s, or none with --exact)")
	return cmd
}

func (f *treewidthFlags) validateFlags(cmd *cobra.Command) error {
	f.options.ByCount = f.order == "count"
	if f.order != "sum" && f.order != "count" {
		return fmt.Errorf("unknown order %q: choose from sum, count", f.order)
	}
	f.options.Fixed.NoShuffle = !f.shuffle
	if !cmd.Flags().Changed("timeout") && !f.options.Exact {
		f.timeout = duration(defaultTreewidthTimeout)
	}
	if f.json && cmd.Flags().Changed("format") && f.format != "json" {
		return fmt.Errorf("--json contradicts --format %s", f.format)
	} else if f.json {
		f.format = "json"
	}
	isContraction := f.options.Objective == "contraction"
	if f.format == "" && isContraction {
		f.format = "path"
	}
	f.format = cmp.Or(f.format, "td")
	switch {
	case !slices.Contains(listOutputFormats(), f.format):
		return fmt.Errorf("unknown format %q: choose from %s", f.format, strings.Join(listOutputFormats(), ", "))
	case f.format == "path" && !isContraction:
		return fmt.Errorf("--format path requires --objective contraction, got %q", f.options.Objective)
	case f.status && f.format != "td":
		return fmt.Errorf("--status requires --format td, got %q", f.format)
	}
	return f.options.Validate()
}

func (f *treewidthFlags) runCommand(cmd *cobra.Command, args []string) error {
	if err := f.validateFlags(cmd); err != nil {
		return err
	}
	ctx, release, err := f.startSearch(cmd.Context())
	if err != nil {
		return err
	}
	defer release()
	live, start := newLiveLine(), time.Now()
	live.enabled = live.enabled && !f.log
	search := func(progress func(portfolio.Bounds)) (portfolio.Bounds, error) {
		if f.log {
			progress = addCostLog(progress, f.options.Objective, start)
		}
		return f.searchBounds(ctx, getInputPath(args), progress)
	}
	var shown portfolio.Bounds
	last, err := superviseSearch(ctx, 0, search, func(b portfolio.Bounds) error {
		if f.status && (b.Width != shown.Width || b.LowerBound != shown.LowerBound) {
			live.clearLiveLine()
			_, err := fmt.Printf("c status %d %d\nc LB %d\n", b.Width+1, time.Now().UnixMilli(), max(b.LowerBound, 0))
			if err != nil {
				return err
			}
			shown = b
		}
		seconds := time.Since(start).Seconds()
		live.showLiveLine(fmt.Sprintf("%.1fs  lower bound %s  %s %s",
			seconds, formatObjective(b.CostBound), f.options.Objective, formatObjective(b.Cost)))
		return nil
	}, func(b portfolio.Bounds) (portfolio.Bounds, error) { return b, nil })
	live.clearLiveLine()
	var result portfolio.DecompositionResult
	if err == nil {
		defer work.NewClock(ctx).EnterPhase("checking and printing")()
		result, err = last.Result()
	}
	if errors.Is(err, context.Canceled) || err == nil && result.Decomposition == nil {
		return fmt.Errorf("%s: stopped before the input was read", input.GetDisplayName(getInputPath(args)))
	} else if err != nil {
		return err
	}
	return f.printDecomposition(result)
}

// addCostLog returns a progress callback that calls progress, and logs each reduction of the cost to stderr.
func addCostLog(progress func(portfolio.Bounds), objective string, start time.Time) func(portfolio.Bounds) {
	var logged string
	return func(b portfolio.Bounds) {
		progress(b)
		if cost := formatObjective(b.Cost); cost != logged {
			logged = cost
			fmt.Fprintf(os.Stderr, "%.3fs  %s %s by %s\n", time.Since(start).Seconds(), objective, cost, b.FoundBy)
		}
	}
}

func (f *treewidthFlags) searchBounds(
	ctx context.Context, path string, progress func(portfolio.Bounds),
) (portfolio.Bounds, error) {
	g, err := readPath(ctx, path, f.inputFormat, format.Any, f.graph.readGraph)
	if err != nil {
		return portfolio.Bounds{}, err
	}
	vertexCount := uint64(g.NumVertices())
	if minBytes := vertexCount * minBytesPerVertex; f.memory > 0 && uint64(f.memory) < minBytes {
		return portfolio.Bounds{}, fmt.Errorf("%s: a decomposition of %d vertices needs about %s; the limit is %s",
			input.GetDisplayName(path), vertexCount, humanize.IBytes(minBytes), humanize.IBytes(uint64(f.memory)))
	}
	reserveOnce := sync.OnceFunc(func() {
		f.reserveForOutput(time.Duration(vertexCount)*outputTimePerVertex, vertexCount*outputBytesPerVertex)
	})
	options := f.options
	if f.poolPath != "" {
		if options.Pool, err = portfolio.LoadPool(f.poolPath); err != nil {
			return portfolio.Bounds{}, err
		}
	}
	options.Progress = func(b portfolio.Bounds) {
		progress(b)
		reserveOnce() // the limits are lowered only once a decomposition exists
	}
	if f.initialPath != "" {
		if options.Initial, err = readInitial(ctx, f.initialPath, g); err != nil {
			return portfolio.Bounds{}, err
		}
	}
	return portfolio.Narrow(ctx, g, options)
}

// readInitial returns the decomposition of g in a file with a decomposition or an elimination order.
func readInitial(ctx context.Context, path string, g *treewidth.Graph) (*treewidth.Decomposition, error) {
	answer, err := openAnswer(path)
	if err != nil {
		return nil, err
	}
	defer answer.closeFile()
	d, violation, err := answer.readDecomposition(ctx, g)
	if violation != nil {
		return nil, fmt.Errorf("the initial decomposition is invalid: %w", violation)
	}
	return d, err
}
