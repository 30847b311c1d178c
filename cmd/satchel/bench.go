package main

import (
	"encoding/json"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/satchel/satchel/bench"
	"github.com/satchel/satchel/internal/render"
)

// newGroupCommand returns a command that only has subcommands.
func newGroupCommand(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: name, Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(commands...)
	return cmd
}

func newBenchCommand() *cobra.Command {
	worker := &cobra.Command{
		Use: bench.WorkerSubcommand + " DIR", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return bench.Work(cmd.Context(), args[0]) },
	}
	return newGroupCommand("bench", "Compare solvers on a set of instances",
		newBenchGenCommand(), newBenchRunCommand(), newBenchCollectCommand(), newBenchReportCommand(),
		newBenchExportCommand(), newBenchImportCommand(), worker)
}

// runCounter shows the progress of a campaign and its estimated remaining time.
type runCounter struct {
	liveLine
	start        time.Time
	initialCount int // number of runs that were recorded at start
}

func newRunCounter() *runCounter { return &runCounter{liveLine: newLiveLine()} }

func (c *runCounter) showProgress(done, total int) {
	if c.start.IsZero() || done < c.initialCount {
		c.start, c.initialCount = time.Now(), done
	}
	text := fmt.Sprintf("%d of %d runs", done, total)
	if done > c.initialCount {
		remaining := time.Duration(float64(time.Since(c.start)) * float64(total-done) / float64(done-c.initialCount))
		text += fmt.Sprintf(", about %v remaining", remaining.Round(time.Second))
	}
	c.showLiveLine(text)
}

// printCampaign prints the wrong and crashed runs, and the scores. A wrong answer gives exit code 1.
func printCampaign(results *bench.Results, asJSON bool) error {
	var code exitCode
	for _, r := range results.Runs {
		if r.Status == bench.Wrong || r.Status == bench.Crash {
			fmt.Fprintf(os.Stderr, "%s: %s: %s: %s\n",
				render.QuoteUnprintable(r.Instance), render.QuoteUnprintable(r.Solver), r.Status, r.Note)
		}
		if r.Status == bench.Wrong {
			code = 1
		}
	}
	var err error
	if summary := results.Summary(); asJSON {
		err = printJSON(summary)
	} else {
		err = summary.WriteTable(os.Stdout)
	}
	if err != nil {
		return err
	}
	return code
}

func printJSON(value any) error { return json.NewEncoder(os.Stdout).Encode(value) }
