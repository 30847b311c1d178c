package main

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/satchel/satchel/bench/report"
	"github.com/satchel/satchel/encode/format"
	"github.com/satchel/satchel/portfolio"
)

type explainFlags struct {
	inputFormat string
	selector    selectorFlags
	poolPath    string
	graph, json bool
	profile     profileFlag
}

func newExplainCommand() *cobra.Command {
	var f explainFlags
	cmd := &cobra.Command{
		Use:   "explain [FILE]",
		Short: "Show the schedule that is selected for a formula or a graph",
		Long: `For a formula, print the engines and time shares that --solver auto selects, the
features that determine them, and the nearest training instances. For a graph,
print its cluster and its cascade of TW-SLIM configurations.`,
		Args: cobra.MaximumNArgs(1),
		RunE: f.profile.wrapAction(makeInterruptible(f.runCommand)),
	}
	flags := cmd.Flags()
	f.selector.registerFlags(cmd)
	flags.StringVar(&f.poolPath, "pool", "", `use this configuration pool from "satchel tune"`)
	flags.BoolVar(&f.graph, "graph", false, "explain a formula's primal graph")
	flags.BoolVar(&f.json, "json", false, "print one JSON object")
	registerInputFormat(cmd, &f.inputFormat, format.Any)
	f.profile.registerFlag(cmd)
	return cmd
}

func (f *explainFlags) runCommand(cmd *cobra.Command, args []string) error {
	source, err := format.Open(getInputPath(args), f.inputFormat, format.Any)
	if err != nil {
		return err
	}
	defer source.Close()
	switch {
	case !f.graph && f.poolPath == "" && source.Format.Kind() == format.Formula:
		return f.explainFormula(cmd.Context(), source)
	case f.selector.modelPath != "" || len(f.selector.externals) > 0:
		return errors.New("--model requires a formula, and cannot be combined with --graph or --pool")
	default:
		return f.explainGraph(cmd.Context(), source)
	}
}

func (f *explainFlags) explainFormula(ctx context.Context, source *format.Source) (err error) {
	var options portfolio.Options
	if err := f.selector.applyFlags(&options); err != nil {
		return err
	}
	e, err := explainSource(ctx, source, options)
	if err != nil {
		return err
	} else if f.json {
		return printJSON(e)
	}
	return report.WriteExplanation(os.Stdout, e)
}

func explainSource(
	ctx context.Context, source *format.Source, options portfolio.Options,
) (*portfolio.Explanation, error) {
	in, err := readInstance(ctx, source, nil)
	if err != nil {
		return nil, err
	}
	formula, err := in.BuildLinearFormula(ctx)
	if err != nil {
		return nil, err
	}
	return portfolio.Explain(ctx, formula, options)
}

func (f *explainFlags) explainGraph(ctx context.Context, source *format.Source) (err error) {
	var options portfolio.DecomposeOptions
	if f.poolPath != "" {
		if options.Pool, err = portfolio.LoadPool(f.poolPath); err != nil {
			return err
		}
	}
	g, err := primalGraph.readGraph(ctx, source)
	if err != nil {
		return err
	}
	e, err := portfolio.ExplainGraph(ctx, g, options)
	if err != nil {
		return err
	} else if f.json {
		return printJSON(e)
	}
	return report.WriteGraphExplanation(os.Stdout, e)
}
