package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/satchel/satchel/bench"
	"github.com/satchel/satchel/bench/report"
	"github.com/satchel/satchel/internal/render"
)

type benchReportFlags struct {
	options   report.Options
	outputDir string
	wall      bool
	json      bool
	profile   profileFlag
}

func newBenchReportCommand() *cobra.Command {
	var f benchReportFlags
	cmd := &cobra.Command{
		Use:   "report DIR",
		Short: "Compare the solvers of a campaign, in tables and plots",
		Long: `Print the scores of a campaign or an ASlib scenario, and write them with plots to
report.html, a self-contained page. Each plot is also saved as SVG.`,
		Args: cobra.ExactArgs(1),
		RunE: f.profile.wrapAction(makeInterruptible(f.runCommand)),
	}
	flags := cmd.Flags()
	flags.StringVar(&f.outputDir, "out", "", `output directory (default the campaign's, or "bench-report")`)
	flags.StringVar(&f.options.Baseline, "baseline", "",
		"reference solver for TΣ and T# (default min-fill, or else the maximum width of each graph)")
	registerFamilyFlags(cmd, &f.options.FamiliesFile, &f.options.MinFamilySize)
	flags.BoolVar(&f.wall, "wall", false, "score by wall time instead of CPU time")
	flags.BoolVar(&f.json, "json", false, "print one JSON object")
	f.profile.registerFlag(cmd)
	return cmd
}

func (f *benchReportFlags) runCommand(_ *cobra.Command, args []string) error {
	results, err := bench.Load(args[0])
	if err != nil {
		return err
	}
	results.WallTime = results.WallTime || f.wall
	campaign, err := report.NewCampaign(results, f.options)
	if err != nil {
		return err
	}
	return emitReport(campaign.Page(), campaign, f.json, cmp.Or(f.outputDir, results.Dir, "bench-report"))
}

// emitReport prints p as text or statistics as JSON, and saves p in dir unless dir is empty.
func emitReport(p *render.Page, statistics any, asJSON bool, dir string) (err error) {
	if asJSON {
		err = printJSON(statistics)
	} else {
		err = p.WriteText(os.Stdout)
	}
	if err != nil || dir == "" {
		return err
	}
	if err := p.Save(dir); err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "wrote", filepath.Join(dir, render.FileName))
	return nil
}

func newBenchExportCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "export CAMPAIGN SCENARIO",
		Short: "Write a campaign as an ASlib scenario, with its instances' features",
		Args:  cobra.ExactArgs(2),
		RunE: makeInterruptible(func(cmd *cobra.Command, args []string) error {
			return bench.Export(cmd.Context(), args[0], args[1])
		}),
	}
}

func newBenchImportCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "import SCENARIO CAMPAIGN",
		Short: "Write an ASlib scenario as a campaign's runs.csv and features.csv",
		Args:  cobra.ExactArgs(2),
		RunE:  makeInterruptible(func(_ *cobra.Command, args []string) error { return bench.Import(args[0], args[1]) }),
	}
}
