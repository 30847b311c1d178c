package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/satchel/satchel/bench/gen"
	"github.com/satchel/satchel/internal/render"
)

type benchGenFlags struct {
	families  []string
	graphs    bool
	scales    []float64
	size      int
	count     int
	seed      uint64
	outputDir string
	list      bool
	profile   profileFlag
}

func newBenchGenCommand() *cobra.Command {
	var f benchGenFlags
	cmd := &cobra.Command{
		Use:   "gen [DIR]",
		Short: "Generate seeded MaxSAT instances or graphs",
		Long: `Write instances of structured families to DIR (default "instances"), with one
subdirectory for each family. The output is determined by the flags.`,
		Example: `  satchel bench gen instances
  satchel bench gen graphs --graphs --scale 10 --count 5 --seed 7
  satchel bench gen big --family set-cover --size 1000000`,
		Args: cobra.MaximumNArgs(1),
		RunE: f.profile.wrapAction(f.runCommand),
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&f.families, "family", nil, "comma-separated families (default all formula families)")
	flags.BoolVar(&f.graphs, "graphs", false, "generate all graph families")
	flags.Float64SliceVar(&f.scales, "scale", []float64{0.7, 1, 1.4}, "multiples of each family's default size")
	flags.IntVar(&f.size, "size", 0, "absolute size, in each family's unit")
	flags.IntVar(&f.count, "count", 1, "number of instances for each family and size, with consecutive seeds")
	flags.Uint64Var(&f.seed, "seed", 1, "seed of the first instance")
	flags.StringVar(&f.outputDir, "out", "instances", "output directory, as an alternative to DIR")
	flags.BoolVar(&f.list, "list", false, "list the families")
	cmd.MarkFlagsMutuallyExclusive("size", "scale")
	cmd.MarkFlagsMutuallyExclusive("family", "graphs")
	f.profile.registerFlag(cmd)
	return cmd
}

func printFamilies() error {
	t := render.Table{Header: []string{"family", "kind", "default size", "problem"}}
	for _, family := range gen.Families() {
		kind := "formula"
		if family.IsGraph() {
			kind = "graph"
		}
		t.Add(family.Name, kind, fmt.Sprint(family.DefaultSize, " ", family.Unit), family.Description)
	}
	return t.WriteText(os.Stdout)
}

func (f *benchGenFlags) selectFamilies() (families []gen.Family, err error) {
	if f.count < 1 || len(f.scales) == 0 || !(slices.Min(f.scales) > 0) {
		return nil, fmt.Errorf("--count and --scale must be positive, got %d and %v", f.count, f.scales)
	}
	if len(f.families) == 0 {
		isExcluded := func(family gen.Family) bool { return family.IsGraph() != f.graphs }
		return slices.DeleteFunc(gen.Families(), isExcluded), nil
	}
	for _, name := range f.families {
		family, err := gen.FindFamily(name)
		if err != nil {
			return nil, err
		}
		families = append(families, family)
	}
	return families, nil
}

func (f *benchGenFlags) runCommand(cmd *cobra.Command, args []string) error {
	if f.list {
		return printFamilies()
	}
	families, err := f.selectFamilies()
	if err != nil {
		return err
	}
	if len(args) > 0 {
		f.outputDir = args[0]
	}
	err = f.forEachInstance(cmd, families, func(family gen.Family, size int, seed uint64) error {
		return family.CheckDestination(f.outputDir, size, seed)
	})
	if err != nil {
		return err
	}
	written := map[string]bool{}
	err = f.forEachInstance(cmd, families, func(family gen.Family, size int, seed uint64) error {
		path, err := family.Save(f.outputDir, size, seed)
		written[path] = true
		return err
	})
	if err == nil {
		fmt.Fprintf(os.Stderr, "wrote %d files to %s\n", len(written), f.outputDir)
	}
	return err
}

func (f *benchGenFlags) forEachInstance(
	cmd *cobra.Command, families []gen.Family, visit func(family gen.Family, size int, seed uint64) error,
) error {
	for _, family := range families {
		sizes := []int{f.size}
		if !cmd.Flags().Changed("size") {
			sizes = nil
			for _, scale := range f.scales {
				sizes = append(sizes, family.ScaleSize(scale))
			}
		}
		for i := range len(sizes) * f.count {
			err := visit(family, sizes[i/f.count], f.seed+uint64(i%f.count))
			if err = errors.Join(err, context.Cause(cmd.Context())); err != nil {
				return err
			}
		}
	}
	return nil
}
