package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/satchel/satchel/bench/report"
	"github.com/satchel/satchel/portfolio"
	"github.com/satchel/satchel/portfolio/selection"
)

func newSelectorCommand() *cobra.Command {
	return newGroupCommand("selector", "Train, evaluate, apply and describe solver selection models",
		newSelectorTrainCommand(), newSelectorEvalCommand(), newSelectorPredictCommand(), newSelectorShowCommand())
}

func newSelectorTrainCommand() *cobra.Command {
	var f dataFlags
	var outputPath string
	cmd := &cobra.Command{
		Use:     "train DATA [FEATURES]",
		Short:   "Fit a model and save it",
		Long:    "Fit a selection model and save it, for \"satchel solve --model\".\n\n" + dataHelp,
		Example: "  satchel selector train results --out model.json",
		Args:    cobra.RangeArgs(1, 2),
		RunE: f.profile.wrapAction(makeInterruptible(func(cmd *cobra.Command, args []string) error {
			if err := f.settings.Validate(); err != nil {
				return err
			}
			if err := selection.CheckDestination(outputPath); err != nil {
				return err
			}
			data, _, err := f.loadTrainingData(cmd.Context(), args)
			if err != nil {
				return err
			}
			m, err := selection.Train(data, f.settings)
			if err == nil {
				err = m.Save(outputPath)
			}
			if err == nil {
				fmt.Fprintf(os.Stderr, "wrote %s, trained on %d instances\n", outputPath, len(data.Instances))
			}
			return err
		})),
	}
	cmd.Flags().StringVar(&f.settings.Model, "model", "default", "one of "+strings.Join(selection.ModelNames(), ", "))
	cmd.Flags().StringVar(&outputPath, "out", "model.json", "output file")
	f.registerFlags(cmd)
	return cmd
}

func newSelectorShowCommand() *cobra.Command {
	var asJSON bool
	var outputDir string
	cmd := &cobra.Command{
		Use:   "show [MODEL]",
		Short: "Describe a model, or the built-in one",
		Args:  cobra.MaximumNArgs(1),
		RunE: makeInterruptible(func(_ *cobra.Command, args []string) (err error) {
			var m *selection.Model
			if len(args) == 0 {
				m, err = portfolio.BuiltInSelector()
			} else {
				m, err = selection.Load(args[0])
			}
			if err != nil {
				return err
			}
			d := report.Describe(m)
			return emitReport(d.Page(), d, asJSON, outputDir)
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	cmd.Flags().StringVar(&outputDir, "out", "", "also write an HTML page and SVG plots to this directory")
	return cmd
}
