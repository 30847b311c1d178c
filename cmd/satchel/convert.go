package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/satchel/satchel/encode/format"
	"github.com/satchel/satchel/encode/instance"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/atomicfile"
)

type convertFlags struct {
	inputFormat, outputFormat string
	graph                     graphKind
	profile                   profileFlag
}

func listConversionFormats() []string { return []string{"wcnf", "wcnf-old", "opb", "lp", "mps", "gr"} }

func newConvertCommand() *cobra.Command {
	var f convertFlags
	cmd := &cobra.Command{
		Use:   "convert INPUT OUTPUT",
		Short: "Convert among WCNF, OPB, LP and MPS, or to a graph",
		Long: `Write a problem in another format, with the same optimum, or write its graph.
"-" is standard input or output. An existing OUTPUT is replaced only if it has
the output format.`,
		Args: cobra.ExactArgs(2),
		RunE: f.profile.wrapAction(f.runCommand),
	}
	cmd.Flags().StringVar(&f.outputFormat, "to", "",
		"one of "+strings.Join(listConversionFormats(), ", ")+" (default: the extension of OUTPUT)")
	registerInputFormat(cmd, &f.inputFormat, format.Any)
	f.graph.registerFlag(cmd)
	f.profile.registerFlag(cmd)
	return cmd
}

func (f *convertFlags) runCommand(cmd *cobra.Command, args []string) error {
	ctx, inputPath, outputPath := cmd.Context(), args[0], args[1]
	if f.outputFormat == "" {
		f.outputFormat = strings.ToLower(strings.TrimPrefix(filepath.Ext(outputPath), "."))
	}
	if !slices.Contains(listConversionFormats(), f.outputFormat) {
		return fmt.Errorf("unknown output format %q: set --to to one of %s",
			f.outputFormat, strings.Join(listConversionFormats(), ", "))
	} else if outputPath != "-" {
		if err := atomicfile.CheckDestination(outputPath, f.getOutputKind()); err != nil {
			return err
		}
	}
	accepted := format.Formula
	if f.outputFormat == string(format.GR) {
		accepted = format.Any
	}
	write, err := runUntilCancelled(ctx, func() (func(io.Writer) error, error) {
		return readPath(ctx, inputPath, f.inputFormat, accepted, f.prepareOutput)
	})
	if err != nil {
		return err
	} else if outputPath == "-" {
		return write(os.Stdout)
	}
	return atomicfile.Write(outputPath, write)
}

func (f *convertFlags) getOutputKind() atomicfile.Kind {
	expected := format.Format(strings.TrimSuffix(f.outputFormat, "-old"))
	return atomicfile.Kind{Name: "a file of the format " + string(expected), Matches: func(prefix []byte) bool {
		source, err := format.NewSource(bytes.NewReader(prefix), "", "", expected.Kind())
		return err == nil && source.Close() == nil && source.Format == expected
	}}
}

// prepareOutput reads source, and returns the function that writes it in the output format.
func (f *convertFlags) prepareOutput(ctx context.Context, source *format.Source) (func(io.Writer) error, error) {
	if f.outputFormat == string(format.GR) {
		g, err := f.graph.readGraph(ctx, source)
		return func(w io.Writer) error { return g.Write(w) }, err
	}
	in, err := readInstance(ctx, source, nil)
	if err != nil {
		return nil, err
	} else if dialect := wcnf.Dialect(f.outputFormat); dialect.Validate() == nil {
		return prepareWCNF(ctx, in, dialect), nil
	}
	program, err := in.BuildProgram(ctx, f.outputFormat == string(format.OPB))
	return map[format.Format]func(io.Writer) error{
		format.OPB: program.WriteOPB, format.LP: program.WriteLP, format.MPS: program.WriteMPS,
	}[format.Format(f.outputFormat)], err
}

func prepareWCNF(ctx context.Context, in *instance.Instance, dialect wcnf.Dialect) func(io.Writer) error {
	if conversion := in.DescribeCostConversion(); conversion != "" {
		fmt.Fprintln(os.Stderr, "WCNF minimises a non-negative cost:", conversion)
	}
	return func(w io.Writer) error { return in.WriteWCNF(ctx, w, dialect) }
}
