package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/satchel/satchel/bench"
	"github.com/satchel/satchel/encode/format"
	"github.com/satchel/satchel/encode/wcnf"
)

// executorFlags select where a campaign's runs are executed.
type executorFlags struct {
	jobs       int
	slurm      bool
	pack       duration
	sbatchArgs []string
}

func (f *executorFlags) registerFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.IntVar(&f.jobs, "jobs", 1, "number of concurrent runs; with --slurm, unlimited unless set")
	flags.BoolVar(&f.slurm, "slurm", false, "run as a Slurm job array")
	flags.Var(&f.pack, "pack", "with --slurm: duration of a task whose runs all time out (default 10m)")
	flags.StringArrayVar(&f.sbatchArgs, "sbatch", nil,
		"with --slurm: an argument for sbatch, such as --sbatch=--partition=long; may be repeated")
}

// buildSlurmConfig returns the Slurm configuration, or nil without --slurm. self is the path of this program.
func (f *executorFlags) buildSlurmConfig(cmd *cobra.Command, self string) (*bench.Slurm, error) {
	if !f.slurm {
		if changed := cmd.Flags().Changed; changed("pack") || changed("sbatch") || changed("detach") {
			return nil, errors.New("--pack, --sbatch and --detach require --slurm")
		}
		return nil, nil
	}
	if !cmd.Flags().Changed("jobs") {
		f.jobs = 0
	}
	worker := []string{self, "bench", bench.WorkerSubcommand}
	return &bench.Slurm{Worker: worker, Pack: time.Duration(f.pack), Flags: f.sbatchArgs}, nil
}

type benchRunFlags struct {
	executorFlags
	campaign       bench.Campaign
	solvers        []string
	dialects       dialectFlag
	timeout        duration
	memory         byteSize
	knownCostsPath string
	inputFormat    string
	detach         bool
	json           bool
	profile        profileFlag
}

func newBenchRunCommand() *cobra.Command {
	f := benchRunFlags{timeout: duration(10 * time.Second)}
	cmd := &cobra.Command{
		Use:   "run DIR_OR_LIST",
		Short: "Run solvers on instances, verify their answers and tabulate them",
		Long: `Run each solver on each instance in a child process, verify every answer, write
a row for each run to runs.csv, and print solved counts and PAR-2. The same
command resumes an interrupted campaign.

DIR_OR_LIST is a directory, which is searched for formulas and graphs by extension,
or a file with one path on each line, relative to that file. The exit code is 1 if
an answer is wrong or an instance is unreadable.`,
		Example: `  satchel bench run examples --solver cgss --solver cashw --out results
  satchel bench run my.list --solver auto --solver 'other=./other -q {}' --slurm --out results`,
		Args: cobra.ExactArgs(1),
		RunE: f.profile.wrapAction(f.runCommand),
	}
	flags, c := cmd.Flags(), &f.campaign
	flags.StringArrayVar(&f.solvers, "solver", []string{"auto"},
		"a built-in NAME, or NAME=COMMAND with {} for the file; may be repeated")
	f.dialects.registerFlag(cmd)
	flags.Var(&f.timeout, "timeout", "time limit of each run")
	flags.Var(&f.memory, "memory", "limit on each run's resident memory, such as 4GiB (default none)")
	flags.IntVar(&c.Cores, "cores", 1, "number of cores for each run; above 1, scores use wall time")
	flags.StringVar(&c.Dir, "out", "bench-results", "output directory")
	flags.StringVar(&f.knownCostsPath, "known", "", "CSV file of reference costs: path, best_cost, is_optimal")
	flags.BoolVar(&c.Rewrite, "rewrite", false, "convert each CNF or WCNF instance to the 2022 WCNF format")
	flags.BoolVar(&c.Exact, "exact", false, "treat a decomposition printed before the timeout as claimed optimal")
	flags.BoolVar(&c.RerunChanged, "rerun-changed", false,
		"archive and repeat the runs whose solver, instance or limits have changed")
	flags.BoolVar(&f.detach, "detach", false, `with --slurm: only submit; "bench collect" records the results`)
	flags.BoolVar(&f.json, "json", false, "print one JSON object")
	registerInputFormat(cmd, &f.inputFormat, format.Any)
	f.registerFlags(cmd)
	f.profile.registerFlag(cmd)
	return cmd
}

func (f *benchRunFlags) configureCampaign(source, self string) (err error) {
	c := &f.campaign
	c.Timeout, c.Memory, c.Jobs = time.Duration(f.timeout), uint64(f.memory), f.jobs
	for _, spec := range f.solvers {
		solver, err := bench.ParseSolver(spec, self)
		if err != nil {
			return err
		}
		c.Solvers = append(c.Solvers, solver)
	}
	dialects := map[string]*wcnf.Dialect{}
	for i, solver := range c.Solvers {
		dialects[solver.Name] = &c.Solvers[i].Dialect
	}
	if err := f.dialects.assignDialects(dialects); err != nil {
		return err
	}
	finder := bench.InstanceFinder{OnSkippedLink: func(err error) { fmt.Fprintln(os.Stderr, "warning:", err) }}
	if f.inputFormat != "" {
		if finder.Format, err = format.Parse(f.inputFormat, format.Any); err != nil {
			return err
		}
	}
	if c.Instances, err = finder.Find(source); err == nil && f.knownCostsPath != "" {
		err = bench.AttachKnownCosts(c.Instances, f.knownCostsPath)
	}
	return err
}

func (f *benchRunFlags) runCommand(cmd *cobra.Command, args []string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cluster, err := f.buildSlurmConfig(cmd, self)
	if err != nil {
		return err
	}
	if err := f.configureCampaign(args[0], self); err != nil {
		return err
	}
	c, counter := &f.campaign, newRunCounter()
	if f.detach {
		if err := c.Submit(cmd.Context(), *cluster); err != nil {
			return err
		}
		fmt.Fprintf(os.Stderr, "submitted; \"satchel bench collect\" on %s records the results\n", c.Dir)
		return nil
	}
	c.Progress = counter.showProgress
	runs, err := c.RunOn(cmd.Context(), cluster)
	counter.clearLiveLine()
	if err != nil {
		return err
	}
	return printCampaign(&bench.Results{Runs: runs, Instances: c.Instances, WallTime: c.Cores > 1}, f.json)
}

// exitRunsMissing is the exit code of "bench collect" while runs are missing.
const exitRunsMissing exitCode = 2

func newBenchCollectCommand() *cobra.Command {
	var wait, asJSON bool
	cmd := &cobra.Command{
		Use:   "collect DIR",
		Short: "Record the results of a campaign that was submitted to Slurm",
		Long: `Add the results of finished Slurm tasks to runs.csv, and resubmit the runs of
tasks that ended without one. The exit code is 2 while runs are missing.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return collectResults(cmd.Context(), args[0], wait, asJSON)
		},
	}
	cmd.Flags().BoolVar(&wait, "wait", false, "wait until no run is missing")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return cmd
}

func collectResults(ctx context.Context, dir string, wait, asJSON bool) error {
	counter := newRunCounter()
	runs, missing, err := bench.Collect(ctx, dir, wait, counter.showProgress)
	counter.clearLiveLine()
	if err != nil {
		return err
	}
	if missing > 0 {
		fmt.Fprintf(os.Stderr, "%d of %d runs are done; the rest are queued or running\n", len(runs), len(runs)+missing)
		return exitRunsMissing
	}
	results, err := bench.Load(dir)
	if err != nil {
		return err
	}
	return printCampaign(results, asJSON)
}
