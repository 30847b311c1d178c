package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/satchel/satchel/encode/format"
	"github.com/satchel/satchel/encode/instance"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
)

// getInputPath returns the first argument, or "-" for standard input.
func getInputPath(args []string) string {
	if len(args) == 0 {
		return "-"
	}
	return args[0]
}

// registerInputFormat adds the --input-format flag, for formats of the accepted kinds.
func registerInputFormat(cmd *cobra.Command, formatName *string, accepted format.Kind) {
	usage := "one of " + format.ListNames(accepted) + " (default: detected from the extension, then the header)"
	cmd.Flags().StringVar(formatName, "input-format", "", usage)
}

func printWarnings(warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(os.Stderr, warning)
	}
}

// readInstance parses source, prints its warnings, and records the phase for --stats. lines may be nil.
func readInstance(ctx context.Context, source *format.Source, lines *wcnf.Lines) (*instance.Instance, error) {
	clock := work.NewClock(ctx)
	defer clock.EnterPhase("reading")()
	in, err := instance.ReadWithLines(ctx, source, lines)
	if err != nil {
		return nil, err
	}
	printWarnings(in.Warnings)
	clock.AddCount("variables", int64(in.NumVars()))
	if in.WCNF != nil {
		clock.AddCount("hard clauses", int64(in.WCNF.Hard.Len()))
		clock.AddCount("soft clauses", int64(in.WCNF.Soft.Len()))
	}
	return in, nil
}

// readFormula returns the source's problem as clauses.
func readFormula(ctx context.Context, source *format.Source) (*wcnf.Formula, error) {
	in, err := readInstance(ctx, source, nil)
	if err != nil {
		return nil, err
	}
	return in.BuildFormula(ctx)
}

const primalGraph graphKind = "primal"

// graphKind is the flag --graph, which selects the graph of a formula or hypergraph.
type graphKind string

func (k *graphKind) registerFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar((*string)(k), "graph", string(primalGraph), "of a formula or hypergraph: primal or incidence")
}

// readGraph returns the graph of that kind.
func (k graphKind) readGraph(ctx context.Context, source *format.Source) (*treewidth.Graph, error) {
	if k != primalGraph && k != "incidence" {
		return nil, fmt.Errorf("unknown graph %q: choose from primal, incidence", string(k))
	}
	clock := work.NewClock(ctx)
	defer clock.EnterPhase("reading")()
	read := treewidth.ReadSource
	if k == "incidence" {
		read = treewidth.ReadIncidence
	}
	g, warnings, err := read(ctx, source)
	if err != nil {
		return nil, err
	}
	printWarnings(warnings)
	clock.AddCount("vertices", int64(g.NumVertices()))
	clock.AddCount("edges", int64(g.NumEdges()))
	return g, nil
}

// readPath opens the file at path, and passes it to read.
func readPath[T any](
	ctx context.Context, path, formatName string, accepted format.Kind,
	read func(context.Context, *format.Source) (T, error),
) (content T, err error) {
	source, err := format.Open(path, formatName, accepted)
	if err != nil {
		return content, err
	}
	defer source.Close()
	return read(ctx, source)
}
