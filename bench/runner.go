package bench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/process"
)

// batch is the runs of a subset of the solvers on one instance, as indexes into a manifest.
type batch struct {
	Instance int   `json:"instance"`
	Solvers  []int `json:"solvers"`
}

func countRuns(batches []batch) (count int) {
	for _, b := range batches {
		count += len(b.Solvers)
	}
	return count
}

// runResult is the measurement of a run, or the reason why its instance is invalid.
type runResult struct {
	Run    Run     `json:"run"`
	Points []Point `json:"points"`
	// InstanceError is set if the solver was not started. Run then has only its Instance and Solver.
	InstanceError string `json:"instance_error,omitempty"`
}

// joinInstanceErrors returns an error with the distinct messages, or nil if there are none. Each skipped run has one.
func joinInstanceErrors(messages []string, recordedCount int) error {
	if len(messages) == 0 {
		return nil
	}
	return fmt.Errorf("%s\nno solver was run on the instances above: %d of %d runs are recorded; "+
		"correct or remove those instances, and the same command resumes",
		strings.Join(slices.Compact(slices.Sorted(slices.Values(messages))), "\n"),
		recordedCount, recordedCount+len(messages))
}

// runner executes runs on this machine.
type runner struct {
	manifest *manifest
	digests  digestCache
	workDir  string // working directory of the solvers
}

// executeBatches executes up to jobs runs concurrently, and calls record for each, from one goroutine at a time.
func (r *runner) executeBatches(
	ctx context.Context, batches []batch, jobs int, record func(runResult) error,
) (err error) {
	if countRuns(batches) == 0 {
		return nil
	}
	tempDir, err := process.NewTempDir("satchel-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, tempDir.Remove()) }()
	monitors := make(chan *process.Monitor, min(jobs, countRuns(batches)))
	for range cap(monitors) {
		monitor, startErr := process.NewMonitor()
		if startErr != nil {
			return startErr
		}
		defer func() { err = errors.Join(err, monitor.Close()) }()
		monitors <- monitor
	}
	var mutex sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(jobs)
	for i := 0; i < len(batches) && ctx.Err() == nil; i++ {
		in, pendingCount := r.manifest.Instances[batches[i].Instance], len(batches[i].Solvers)
		copyDir := filepath.Join(tempDir.Path, strconv.Itoa(i))
		prepareByDialect := map[wcnf.Dialect]func() (*preparedInstance, error){}
		for _, solverIndex := range batches[i].Solvers {
			dialect := r.manifest.selectDialect(solverIndex)
			if prepareByDialect[dialect] == nil {
				prepareByDialect[dialect] = sync.OnceValues(func() (*preparedInstance, error) {
					return prepareInstance(ctx, in.Instance, dialect, r.manifest.Limits.Exact, copyDir)
				})
			}
			prepare := prepareByDialect[dialect]
			group.Go(func() error {
				monitor := <-monitors
				result, err := r.executeRun(ctx, monitor, in, prepare, r.manifest.Solvers[solverIndex])
				monitors <- monitor
				if err != nil {
					return err
				}
				mutex.Lock()
				defer mutex.Unlock()
				pendingCount--
				if pendingCount == 0 {
					defer os.RemoveAll(copyDir)
				}
				return record(result)
			})
		}
	}
	return group.Wait()
}

// executeRun measures one run. It repeats the run if the machine was suspended during it.
func (r *runner) executeRun(
	ctx context.Context, monitor *process.Monitor, in storedInstance, prepare func() (*preparedInstance, error),
	solver storedSolver,
) (runResult, error) {
	const maxAttempts = 3
	run := Run{Instance: in.Name, Solver: solver.Name}
	p, err := prepare()
	if _, isInvalid := errors.AsType[invalidInstanceError](err); isInvalid {
		return runResult{Run: run, InstanceError: err.Error()}, ctx.Err()
	} else if err != nil {
		return runResult{}, err
	}
	for attempt := 1; ; attempt++ {
		output := p.newOutput()
		usage, err := r.measureSolver(ctx, monitor, p, solver.Solver, output)
		if err != nil {
			return runResult{}, fmt.Errorf("solver %q: %w", solver.Name, err)
		}
		if usage.Suspended && attempt < maxAttempts {
			continue
		}
		run.CPU, run.Wall, run.PeakMemory = usage.CPU, usage.Wall, usage.PeakMemory
		run.Limit, run.Units = r.manifest.Limits.Timeout, p.units
		answer, answerErr := output.checkAnswer(ctx, usage)
		run.classifyResult(answer, answerErr, usage)
		if err := ctx.Err(); err != nil {
			return runResult{}, err
		}
		return runResult{Run: run, Points: output.finishTrace(run)}, r.checkUnchanged(in, solver)
	}
}

// checkUnchanged returns an error if the files of a run differ from those in the manifest.
func (r *runner) checkUnchanged(in storedInstance, solver storedSolver) error {
	if change := newStoredSolver(solver.Solver, r.workDir, &r.digests).describeChange(solver); change != "" {
		return fmt.Errorf("solver %q changed during the campaign (%s)", solver.Name, change)
	}
	d, err := r.digests.hashFile(in.Path)
	if err == nil && d.sha256 != in.SHA256 {
		return fmt.Errorf("%s changed during the campaign", in.Path)
	}
	return err
}

func (r *runner) measureSolver(
	ctx context.Context, monitor *process.Monitor, p *preparedInstance, solver Solver, output solverOutput,
) (process.Usage, error) {
	l := r.manifest.Limits
	c := process.Command{
		Args: solver.buildArgs(p.Instance), InputPath: p.solverPath, Dir: r.workDir, ReadOutput: output.readStdout,
		Wall: l.Timeout, CPU: max(l.Timeout, l.Timeout*time.Duration(l.Cores)), Memory: l.Memory,
	}
	return monitor.Run(ctx, c)
}
