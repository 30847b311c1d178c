package pooltraining

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/satchel/satchel/bench"
	"github.com/satchel/satchel/portfolio/tune"
)

// newSolver returns the solver that runs "satchel treewidth" from the min-fill decomposition, with flags.
func (t *Tuning) newSolver(name string, flags ...string) bench.Solver {
	command := []string{t.Executable, "treewidth", "--threads=1", "--timeout=0", "--from-min-fill"}
	return bench.Solver{Name: name, GraphCommand: slices.Concat(command, flags, []string{"{}"})}
}

// newFixedSolver returns the solver that runs the configuration c, with budgets for the time limit.
func (t *Tuning) newFixedSolver(name string, c tune.Config, limit time.Duration) bench.Solver {
	instanceTicks, callTicks := c.ComputeBudgets(tune.EstimateTicks(limit))
	return t.newSolver(name, "--policy=fixed", "--local="+c.Local,
		fmt.Sprint("--lb=", c.LB), fmt.Sprint("--reach=", c.VerticesPerWidth), fmt.Sprint("--lt=", instanceTicks),
		fmt.Sprint("--st=", callTicks), fmt.Sprint("--sf=", c.SF), fmt.Sprint("--breadth=", c.BreadthFirst),
		fmt.Sprint("--heat=", c.InitialTemperature))
}

func (t *Tuning) listNumberedSolvers(firstIndex int, configs []tune.Config) (solvers []bench.Solver) {
	for i, config := range configs {
		solvers = append(solvers, t.newFixedSolver(strconv.Itoa(firstIndex+i), config, t.Timeout))
	}
	return solvers
}

// runTrainingCampaign implements tune.Runner.
func (t *Tuning) runTrainingCampaign(
	ctx context.Context, name string, graphs []int, firstIndex int, configs []tune.Config,
) ([][]int, error) {
	return t.runCampaign(ctx, name, t.training.selectSubset(graphs), t.listNumberedSolvers(firstIndex, configs), t.Timeout)
}

// runCampaign returns the gains by graph and solver. It skips the runs that the subdirectory name already has.
func (t *Tuning) runCampaign(
	ctx context.Context, name string, graphs graphSet, solvers []bench.Solver, limit time.Duration,
) ([][]int, error) {
	c := &bench.Campaign{
		Instances: graphs.instances, Solvers: solvers, Timeout: limit, Jobs: t.Jobs, Dir: t.getPath(name),
		RerunChanged: t.RerunChanged,
	}
	var reportedCount int
	c.Progress = func(done, _ int) {
		t.reportProgress(done - reportedCount)
		reportedCount = done
	}
	runs, err := c.RunOn(ctx, t.Slurm)
	if err != nil {
		return nil, err
	}
	gains := make([][]int, len(graphs.instances))
	for i, r := range runs {
		row, gain := i/len(solvers), 0
		if r.Status == bench.Wrong || r.Status == bench.Crash {
			return nil, fmt.Errorf("%s: configuration %s on %s: %s: %s", c.Dir, r.Solver, r.Instance, r.Status, r.Note)
		} else if r.HasModel {
			gain = max(0, graphs.widths[row]-int(r.Cost))
		}
		gains[row] = append(gains[row], gain)
	}
	return gains, nil
}

func (t *Tuning) reportProgress(newRunCount int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.doneRunCount += newRunCount
	if t.Progress != nil {
		t.Progress(t.doneRunCount, max(t.doneRunCount, t.totalRunCount))
	}
}
