package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/satchel/satchel/bench/report"
	"github.com/satchel/satchel/bench/scenarioio"
	"github.com/satchel/satchel/internal/render"
	"github.com/satchel/satchel/portfolio/scenario"
	"github.com/satchel/satchel/portfolio/selection"
)

type selectorEvalFlags struct {
	dataFlags
	models    []string
	split     string
	folds     int
	test      []string
	holdout   float64
	sweep     string
	outputDir string
	json      bool

	ignoreFeatureCosts bool
}

func newSelectorEvalCommand() *cobra.Command {
	var f selectorEvalFlags
	cmd := &cobra.Command{
		Use:   "eval DATA [FEATURES]",
		Short: "Cross-validate models against the single and virtual best solver",
		Long:  "Cross-validate selection models, and print PAR-2, gap closure, accuracy and MCC.\n\n" + dataHelp,
		Example: `  satchel selector eval results --split families --out plots
  satchel selector eval aslib/MAXSAT12-PMS --models dsp,default --json
  satchel selector eval times.csv --cutoff 1h --portfolio 3`,
		Args: cobra.RangeArgs(1, 2),
		RunE: f.profile.wrapAction(makeInterruptible(f.runCommand)),
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&f.models, "models", []string{"dsp", "fp", "cp", "fhp", "chp", "default"},
		"any of "+strings.Join(selection.ModelNames(), ", "))
	flags.StringVar(&f.split, "split", "",
		"scenario, stratified, or families (no family spans folds); default scenario if it has folds, else stratified")
	flags.IntVar(&f.folds, "folds", 10, "number of folds")
	flags.StringSliceVar(&f.test, "test", nil, "DATA or DATA,FEATURES to test on, instead of cross-validation")
	flags.Float64Var(&f.holdout, "holdout", 0,
		"fraction of each family to reserve as a test set, such as 0.2; the rest is cross-validated, also with --test")
	flags.StringVar(&f.sweep, "sweep", "", "also evaluate cp with each number of clusters in a range, such as 15-44")
	flags.StringVar(&f.outputDir, "out", "",
		"also write an HTML page and SVG plots, with the models' structure, to this directory")
	flags.BoolVar(&f.ignoreFeatureCosts, "ignore-feature-costs", false, "ignore an ASlib scenario's feature costs")
	flags.BoolVar(&f.json, "json", false, "print one JSON object")
	f.registerFlags(cmd)
	return cmd
}

// loadTestSet reads --test with the solvers, features and families of the training data.
func (f *selectorEvalFlags) loadTestSet(ctx context.Context, training *scenario.Scenario) (*scenario.Scenario, error) {
	if len(f.test) > 2 {
		return nil, fmt.Errorf("--test takes DATA or DATA,FEATURES, got %q", f.test)
	}
	test, err := f.readData(ctx, f.test[0], f.test[1:]...)
	if err != nil {
		return nil, err
	}
	if f.familiesPath != "" {
		if err := scenarioio.ReadFamilies(test, f.familiesPath); errors.Is(err, scenarioio.ErrNoInstanceMatches) {
			fmt.Fprintf(os.Stderr, "warning: %v of --test\n", err)
		} else if err != nil {
			return nil, err
		}
	}
	if f.ignoreFeatureCosts {
		test.IgnoreFeatureCosts()
	}
	if test.Cutoff != training.Cutoff {
		return nil, fmt.Errorf("the cutoff of --test is %g s, and that of the training data %g s",
			test.Cutoff, training.Cutoff)
	}
	if test, err = test.WithSolvers(training.Solvers); err != nil {
		return nil, fmt.Errorf("--test: %w", err)
	}
	if err := test.SelectFeatures(training.Features); err != nil {
		return nil, fmt.Errorf("--test must have the features of the training data: %w", err)
	}
	return test, nil
}

// reserveTestSets applies --holdout. It fills testSets, and returns the remaining training data.
func (f *selectorEvalFlags) reserveTestSets(
	ctx context.Context, data *scenario.Scenario, testSets map[string]selection.Split,
) (*scenario.Scenario, error) {
	training, holdout := data.SplitHoldout(f.holdout, f.settings.MinFamilySize, f.settings.Seed)
	if len(training.Instances) == 0 || len(holdout.Instances) == 0 {
		return nil, fmt.Errorf("--holdout %g leaves %d training and %d test instances, expected some of each",
			f.holdout, len(training.Instances), len(holdout.Instances))
	}
	testSets["holdout"] = selection.Split{Train: training, Test: holdout}
	if len(f.test) == 0 {
		return training, nil
	}
	test, err := f.loadTestSet(ctx, training)
	testSets["test"] = selection.Split{Train: training, Test: test}
	return training, err
}

func (f *selectorEvalFlags) buildSplits(
	cmd *cobra.Command, data *scenario.Scenario,
) (splits []selection.Split, method string, err error) {
	if len(f.test) > 0 && f.holdout == 0 {
		test, err := f.loadTestSet(cmd.Context(), data)
		return []selection.Split{{Train: data, Test: test}}, "a separate test set", err
	}
	repetitions, k := data.ListStoredFolds(), min(f.folds, len(data.Instances))
	switch {
	case f.folds < 2:
		return nil, "", fmt.Errorf("--folds must be at least 2, got %d", f.folds)
	case f.split == "families":
		repetitions, method = [][]int{data.AssignFamilyFolds(k)}, "folds of whole families"
	case f.split == "stratified" || f.split == "" && (repetitions == nil || cmd.Flags().Changed("folds")):
		repetitions, method = [][]int{data.AssignStratifiedFolds(k, f.settings.Seed)}, "folds stratified by family"
	case f.split != "" && f.split != "scenario":
		return nil, "", fmt.Errorf("unknown split %q: choose from scenario, stratified, families", f.split)
	case repetitions == nil:
		return nil, "", errors.New("--split scenario requires data with stored folds")
	default:
		method = "folds of the scenario"
	}
	for _, folds := range repetitions {
		repetitionSplits, err := selection.NewSplits(data, folds)
		if err != nil {
			return nil, "", err
		}
		splits = append(splits, repetitionSplits...)
	}
	return splits, fmt.Sprint(len(splits), " ", method), nil
}

func (f *selectorEvalFlags) runCommand(cmd *cobra.Command, args []string) (err error) {
	study := report.Study{Models: f.models, Settings: f.settings}
	switch {
	case !(f.holdout >= 0 && f.holdout < 1):
		return fmt.Errorf("--holdout must be in [0, 1), got %g", f.holdout)
	case f.holdout > 0: // the names of the figures depend on the keys
		study.TestSets = map[string]selection.Split{"holdout": {}}
	case len(f.test) > 0 && f.split != "":
		return errors.New("--test replaces cross-validation, so --split needs --holdout")
	}
	for _, f.settings.Model = range f.models {
		if err := f.settings.Validate(); err != nil {
			return err
		}
	}
	if f.sweep != "" {
		_, err := fmt.Sscanf(f.sweep, "%d-%d", &study.Sweep[0], &study.Sweep[1])
		if err != nil || study.Sweep[0] < 1 || study.Sweep[1] < study.Sweep[0] {
			return fmt.Errorf("--sweep must be a range such as 15-44, got %q", f.sweep)
		}
	}
	if f.outputDir != "" {
		if err := render.CheckDestination(f.outputDir, study.FigureNames()...); err != nil {
			return err
		}
	}
	var data *scenario.Scenario
	if data, study.Portfolios, err = f.loadTrainingData(cmd.Context(), args); err != nil {
		return err
	}
	if f.ignoreFeatureCosts {
		data.IgnoreFeatureCosts()
	}
	if len(data.Features) == 0 && !cmd.Flags().Changed("models") {
		study.Models = nil // the baselines and the portfolio need no features
	}
	if f.holdout > 0 {
		if data, err = f.reserveTestSets(cmd.Context(), data, study.TestSets); err != nil {
			return err
		}
	}
	if study.Splits, study.Method, err = f.buildSplits(cmd, data); err != nil {
		return err
	}
	r, err := report.NewSelectors(cmd.Context(), study)
	if err == nil && f.outputDir != "" {
		err = r.AddStructure(cmd.Context())
	}
	if err != nil {
		return err
	}
	return emitReport(r.Page(), r, f.json, f.outputDir)
}
