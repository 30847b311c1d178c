package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/satchel/satchel/encode/format"
	"github.com/satchel/satchel/internal/render"
	"github.com/satchel/satchel/portfolio"
)

func newSelectorPredictCommand() *cobra.Command {
	var inputFormat string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "predict MODEL FILE...",
		Short: "Print the solver that a model chooses for each file",
		Long: `Print the name of the chosen solver, on one line for each file. For a default
model, that is the solver that gets the most time. No outside solver is run.`,
		Args: cobra.MinimumNArgs(2),
		RunE: makeInterruptible(func(cmd *cobra.Command, args []string) error {
			m, err := portfolio.LoadSelector(args[0])
			if err != nil {
				return err
			}
			explain := func(ctx context.Context, source *format.Source) (*portfolio.Explanation, error) {
				return explainSource(ctx, source, portfolio.Options{Selector: m})
			}
			for _, path := range args[1:] {
				e, err := readPath(cmd.Context(), path, inputFormat, format.Formula, explain)
				if err != nil {
					return err
				}
				name := cmp.Or(e.BestSolver, "auto") // the model is not consulted for linear constraints
				if asJSON {
					err = printJSON(map[string]string{"file": path, "solver": name})
				} else {
					_, err = fmt.Println(render.QuoteUnprintable(name))
				}
				if err != nil {
					return err
				}
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object for each file, one on each line")
	registerInputFormat(cmd, &inputFormat, format.Formula)
	return cmd
}
