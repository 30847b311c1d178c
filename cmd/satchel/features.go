package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/satchel/satchel/encode/format"
	"github.com/satchel/satchel/internal/csvutil"
	"github.com/satchel/satchel/portfolio"
	"github.com/satchel/satchel/portfolio/features"
	"github.com/satchel/satchel/portfolio/scenario"
)

type featuresFlags struct {
	inputFormat        string
	base, search, json bool
	profile            profileFlag
}

func newFeaturesCommand() *cobra.Command {
	var f featuresFlags
	cmd := &cobra.Command{
		Use:   "features [FILE...]",
		Short: "Print the features of WCNF, OPB or WBO files",
		Long: `Print a CSV row for each file: the 73 base features of the Global Benchmark
Database, then ratios, weight statistics, a treewidth estimate and probing features.
A feature that exceeds its budget is left empty. Linear constraints are counted as
the clauses of their encoding.`,
		RunE: f.profile.wrapAction(makeInterruptible(f.runCommand)),
	}
	cmd.Flags().BoolVar(&f.base, "base", false, "print only the 73 base features")
	cmd.Flags().BoolVar(&f.search, "search", false, "print the features of the largest preprocessed component instead")
	cmd.MarkFlagsMutuallyExclusive("base", "search")
	cmd.Flags().BoolVar(&f.json, "json", false, "print one JSON object for each file, one on each line")
	registerInputFormat(cmd, &f.inputFormat, format.Formula)
	f.profile.registerFlag(cmd)
	return cmd
}

func (f *featuresFlags) runCommand(cmd *cobra.Command, paths []string) error {
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	ctx := cmd.Context()
	for i, path := range paths {
		formula, err := readPath(ctx, path, f.inputFormat, format.Formula, readFormula)
		if err != nil {
			return err
		}
		v, err := portfolio.ComputeFeatures(ctx, formula, f.search)
		if err != nil {
			return err
		}
		if f.base {
			v.Names, v.Values = v.Names[:features.BaseFeatureCount], v.Values[:features.BaseFeatureCount]
		}
		if err := f.printFeatures(path, v, i == 0); err != nil {
			return err
		}
	}
	return nil
}

func (f *featuresFlags) printFeatures(path string, v features.Vector, withHeader bool) error {
	if f.json { // encoding a map would not preserve the order of the features
		var members [][]byte
		for i, value := range scenario.FormatFeatures(v.Values, "null") {
			members = append(members, fmt.Appendf(nil, "%q:%s", v.Names[i], value))
		}
		_, err := fmt.Printf("{%s}\n", bytes.Join(members, []byte(",")))
		return err
	}
	records := [][]string{append([]string{csvutil.Escape(path)}, scenario.FormatFeatures(v.Values, "")...)}
	if withHeader {
		records = append([][]string{append([]string{"instance"}, v.Names...)}, records...)
	}
	return csv.NewWriter(os.Stdout).WriteAll(records)
}
