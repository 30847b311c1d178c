package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"strconv"

	"github.com/satchel/satchel/portfolio"
	"github.com/satchel/satchel/treewidth"
)

func listOutputFormats() []string { return []string{"td", "order", "dot", "svg", "json", "path"} }

// formatObjective formats a width, or a logarithmic cost with at most three decimals.
func formatObjective(cost float64) string {
	return strconv.FormatFloat(math.Round(1000*cost)/1000, 'f', -1, 64)
}

func (f *treewidthFlags) printDecomposition(result portfolio.DecompositionResult) error {
	d := result.Decomposition
	if f.nice {
		d = d.Nice()
	}
	switch f.format {
	case "order":
		return d.WriteOrder(os.Stdout)
	case "dot":
		return d.WriteDOT(os.Stdout)
	case "svg":
		return d.WriteSVG(os.Stdout)
	case "path":
		fmt.Fprintln(os.Stderr, describePath(result.Cost, result.Space))
		return json.NewEncoder(os.Stdout).Encode(result.Path)
	case "json":
		summary := treewidth.Summary{
			LowerBound: result.LowerBound, IsOptimal: result.IsOptimal(), Objective: f.options.Objective,
			Cost: result.Cost, CostBound: result.CostBound, Path: result.Path,
		}
		if result.Path != nil {
			summary.Space = &result.Space
		}
		return d.WriteSummaryJSON(os.Stdout, summary)
	}
	comments := fmt.Sprintf("c width %d\nc lower bound %d\n", d.Width(), result.LowerBound)
	if f.options.Objective != "width" {
		comments += fmt.Sprintf("c %s %s\nc %[1]s lower bound %[3]s\n",
			f.options.Objective, formatObjective(result.Cost), formatObjective(result.CostBound))
	}
	if _, err := fmt.Print(comments); err != nil {
		return err
	}
	return d.Write(os.Stdout)
}

func describePath(time, space float64) string {
	return fmt.Sprintf("a contraction path of time 2^%s and space 2^%s", formatObjective(time), formatObjective(space))
}
