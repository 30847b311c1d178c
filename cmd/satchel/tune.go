package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/satchel/satchel/bench"
	"github.com/satchel/satchel/bench/pooltraining"
	"github.com/satchel/satchel/bench/report"
	"github.com/satchel/satchel/internal/render"
)

type tuneFlags struct {
	executorFlags
	tuning  pooltraining.Tuning
	timeout duration
	exclude string
	limits  []string
	json    bool
	profile profileFlag
}

func newTuneCommand() *cobra.Command {
	f := &tuneFlags{timeout: duration(time.Second)}
	cmd := &cobra.Command{
		Use:   "tune DIR_OR_LIST",
		Short: "Train a pool of TW-SLIM configurations, and its cascades, on graphs",
		Long: `Cluster the graphs, tune a configuration of TW-SLIM for each cluster, run the pool
on all graphs, and write pool.json for "satchel treewidth --pool". The same command
resumes an interrupted training.`,
		Example: "  satchel tune graphs --timeout 1s --jobs 4 --out tuned\n  satchel treewidth --pool tuned/pool.json new.gr",
		Args:    cobra.ExactArgs(1),
		RunE:    f.profile.wrapAction(f.runCommand),
	}
	flags, t := cmd.Flags(), &f.tuning
	flags.Var(&f.timeout, "timeout", "time limit of each run")
	flags.IntVar(&t.Clusters, "clusters", 30, "maximum number of clusters; each gets one configuration")
	flags.IntVar(&t.Iterations, "iterations", 30, "number of configurations to race for each cluster")
	flags.IntVar(&t.Sample, "sample", 20, "maximum number of graphs per cluster on which a configuration is evaluated")
	flags.IntVar(&t.MinVertices, "min-vertices", 100, "skip smaller graphs")
	flags.Float64Var(&t.Holdout, "holdout", 0, "fraction of the graphs to reserve for testing, in test.list")
	flags.StringVar(&f.exclude, "exclude", "",
		"a list or directory of graphs to exclude from training; they count toward --holdout")
	flags.StringSliceVar(&f.limits, "evaluate", nil,
		"time limits, such as 1s,3s,10s, at which to compare the policies afterwards; needs --holdout")
	flags.Uint64Var(&t.Seed, "seed", 0, "seed of the split, the clusters and the configurator")
	flags.StringVar(&t.Dir, "out", "tuned", "directory for pool.json, the report and the campaigns")
	flags.BoolVar(&t.RerunChanged, "rerun-changed", false,
		"archive and repeat the runs whose configuration, graph or limit has changed")
	flags.BoolVar(&f.json, "json", false, "print one JSON object")
	f.registerFlags(cmd)
	f.profile.registerFlag(cmd)
	return cmd
}

func (f *tuneFlags) runCommand(cmd *cobra.Command, args []string) (err error) {
	t, counter := &f.tuning, newRunCounter()
	if t.Executable, err = os.Executable(); err != nil {
		return err
	}
	if t.Slurm, err = f.buildSlurmConfig(cmd, t.Executable); err != nil {
		return err
	}
	if t.Instances, err = bench.FindInstances(args[0]); err == nil && f.exclude != "" {
		t.Exclude, err = bench.FindInstances(f.exclude)
	}
	if err != nil {
		return err
	}
	if err := render.CheckDestination(t.Dir, report.ClustersFigure); err != nil {
		return err
	}
	for _, text := range f.limits {
		var limit duration
		if err := limit.Set(text); err != nil {
			return fmt.Errorf("--evaluate %q: %w", text, err)
		}
		t.EvaluationLimits = append(t.EvaluationLimits, time.Duration(limit))
	}
	t.InputPaths = []string{args[0], f.exclude}
	t.Timeout, t.Jobs, t.Progress = time.Duration(f.timeout), f.jobs, counter.showProgress
	result, err := t.Run(cmd.Context())
	counter.clearLiveLine()
	if err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "wrote", filepath.Join(t.Dir, "pool.json"))
	pool := report.NewPool(result)
	return emitReport(pool.Page(), pool, f.json, t.Dir)
}
