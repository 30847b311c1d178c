package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/satchel/satchel/bench"
	"github.com/satchel/satchel/bench/scenarioio"
	"github.com/satchel/satchel/portfolio/scenario"
	"github.com/satchel/satchel/portfolio/selection"
)

const dataHelp = `DATA is a campaign's directory, an ASlib scenario, or a CSV table of seconds with a
row for each instance and a column for each solver. A table needs --cutoff, and a
second table of FEATURES, as printed by "satchel features".`

// dataFlags select the training data and the training settings of a selector.
type dataFlags struct {
	cutoff         duration
	familiesPath   string
	solvers        []string
	exclude        []string
	featureSteps   []string
	portfolioSize  int
	searchFeatures bool
	settings       selection.Settings
	profile        profileFlag
}

func (f *dataFlags) registerFlags(cmd *cobra.Command) {
	flags, s := cmd.Flags(), &f.settings
	flags.Var(&f.cutoff, "cutoff", "the time limit of the runs in a table")
	registerFamilyFlags(cmd, &f.familiesPath, &s.MinFamilySize)
	flags.StringSliceVar(&f.featureSteps, "feature-steps", nil,
		"feature steps of an ASlib scenario, or * for all (default its default_steps)")
	flags.BoolVar(&f.searchFeatures, "search-features", false,
		"use the features of a campaign's preprocessed instances, so that selection is repeated during a run")
	flags.StringSliceVar(&f.solvers, "solvers", nil, "use only these solvers")
	flags.StringSliceVar(&f.exclude, "exclude", nil, "omit these families; * matches any text")
	flags.IntVar(&f.portfolioSize, "portfolio", 0, "use only the best set of this many solvers, by beam search")
	flags.IntVar(&s.TreeCount, "trees", 0, "trees of each forest (default 100, and 250 in the default model)")
	flags.IntVarP(&s.MaxClusters, "clusters", "k", 34, "maximum number of clusters of cp and chp")
	flags.IntVar(&s.MinClusterSize, "min-cluster", 0, "minimum size of a cluster (default the number of features)")
	flags.IntVar(&s.MaxFamilyWeight, "cap", 0, "limit the total weight of a family to that of this many instances")
	flags.Uint64Var(&s.Seed, "seed", 0, "seed of the models and the folds")
	f.profile.registerFlag(cmd)
}

// minFamilyFlag is a minimum family size. It stores 0 as 1, since 0 selects the library's default.
type minFamilyFlag int

func (m *minFamilyFlag) String() string { return strconv.Itoa(int(*m)) }
func (*minFamilyFlag) Type() string     { return "int" }

func (m *minFamilyFlag) Set(text string) error {
	size, err := strconv.Atoi(text)
	if err != nil || size < 0 {
		return errors.New("expected a non-negative integer")
	}
	*m = minFamilyFlag(max(size, 1))
	return nil
}

// registerFamilyFlags adds the flags by which "bench report" and "selector" group instances into families.
func registerFamilyFlags(cmd *cobra.Command, file *string, minSize *int) {
	*minSize = scenario.DefaultMinFamilySize
	cmd.Flags().Var((*minFamilyFlag)(minSize), "min-family", `smaller families are merged into "miscellaneous"`)
	cmd.Flags().StringVar(file, "families", "",
		"CSV file with the columns instance, family and optionally year (default by directory, or by prefix)")
}

// readRuns loads a scenario, a campaign or a table of times. It computes a campaign's features if withFeatures is set.
func (f *dataFlags) readRuns(ctx context.Context, source string, withFeatures bool) (*scenario.Scenario, error) {
	if f.searchFeatures {
		results, err := bench.Load(source)
		if err != nil {
			return nil, err
		}
		return results.WithSearchFeatures(ctx)
	}
	if scenarioio.IsASlib(source) {
		return scenarioio.ReadASlib(source, f.featureSteps...)
	}
	if len(f.featureSteps) > 0 {
		return nil, fmt.Errorf("%s: --feature-steps requires an ASlib scenario", source)
	}
	if info, _ := os.Stat(source); info != nil && !info.IsDir() && filepath.Base(source) != "runs.csv" {
		if f.cutoff == 0 {
			return nil, fmt.Errorf("%s: a table of times needs --cutoff, the time limit of its runs", source)
		}
		return scenarioio.ReadRuntimes(source, time.Duration(f.cutoff).Seconds(), f.solvers...)
	}
	results, err := bench.Load(source)
	if err != nil {
		return nil, err
	}
	if withFeatures {
		return results.WithFeatures(ctx)
	}
	return results.Scenario()
}

// readData loads the runs, and the features from a table if one is named.
func (f *dataFlags) readData(ctx context.Context, source string, features ...string) (*scenario.Scenario, error) {
	s, err := f.readRuns(ctx, source, len(features) == 0)
	if err != nil {
		return nil, err
	}
	if len(features) > 0 {
		s.IgnoreFeatureCosts() // the costs belong to the features that the table replaces
		err = scenarioio.ReadFeatures(s, features[0])
	}
	for _, warning := range s.Warnings {
		fmt.Fprintln(os.Stderr, "warning:", warning)
	}
	return s, err
}

// loadTrainingData is readData followed by --families, --solvers, --exclude and --portfolio.
func (f *dataFlags) loadTrainingData(
	ctx context.Context, args []string,
) (s *scenario.Scenario, portfolios []selection.Portfolio, err error) {
	if f.portfolioSize < 0 {
		return nil, nil, fmt.Errorf("--portfolio must not be negative, got %d", f.portfolioSize)
	}
	if s, err = f.readData(ctx, args[0], args[1:]...); err == nil && f.familiesPath != "" {
		err = scenarioio.ReadFamilies(s, f.familiesPath)
	}
	if err == nil && len(f.solvers) > 0 {
		s, err = s.WithSolvers(f.solvers)
	}
	if err != nil {
		return nil, nil, err
	}
	for _, pattern := range f.exclude {
		unfiltered := s
		s = unfiltered.Filter(func(i int) bool {
			matched, _ := path.Match(pattern, unfiltered.Instances[i].Family)
			return !matched && pattern != unfiltered.Instances[i].Family
		})
		if slices.Contains([]int{0, len(unfiltered.Instances)}, len(s.Instances)) {
			return nil, nil, fmt.Errorf("--exclude %q matches no family, or all remaining families", pattern)
		}
	}
	if f.portfolioSize > 0 {
		portfolios = selection.BeamSearch(s, f.portfolioSize, 20)
		s, err = s.WithSolvers(portfolios[len(portfolios)-1].Solvers)
	}
	return s, portfolios, err
}
