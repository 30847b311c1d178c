package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/satchel/satchel/bench/internal/slurm"
)

// Slurm configures a campaign on a cluster. The output directory, the instances, the solvers and the worker must be
// on a file system that the nodes share.
type Slurm struct {
	// Worker is the satchel program with the arguments "bench" and WorkerSubcommand.
	Worker []string `json:"worker"`
	// Pack is the target duration of an array task, assuming that all its runs time out. The default is ten minutes.
	Pack time.Duration `json:"pack_ns"`
	// Flags are further arguments of sbatch, such as --partition=long.
	Flags []string `json:"flags"`
}

// WorkerSubcommand makes "satchel bench" call Work.
const WorkerSubcommand = "slurm-task"

// RunOn is Run through Slurm, or on this machine if s is nil.
func (c *Campaign) RunOn(ctx context.Context, s *Slurm) ([]Run, error) {
	if s == nil {
		return c.Run(ctx)
	}
	if err := c.Submit(ctx, *s); err != nil {
		return nil, err
	}
	runs, _, err := Collect(ctx, c.Dir, true, c.Progress)
	if err != nil {
		return nil, err
	}
	return runs, convertKnownCosts(c.Instances, runs)
}

// Submit queues the runs that Dir lacks as a Slurm job array with at most Jobs concurrent tasks; 0 is no
// limit. It does not wait: Collect records the results.
func (c *Campaign) Submit(ctx context.Context, config Slurm) error {
	workDir, err := os.Getwd()
	if err := errors.Join(err, slurm.CheckFlags(config.Flags), slurm.CheckDirectory(getSlurmDir(c.Dir))); err != nil {
		return err
	}
	if _, err := readPlan(c.Dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	r := new(runner)
	s, update, err := c.openStore(r)
	if err != nil {
		return err
	}
	p := &plan{
		Header: getPlanHeader(), Slurm: config, Manifest: r.manifest, WorkDir: workDir, MaxParallelTasks: c.Jobs,
		Clusters: slurm.SelectClusters(config.Flags, slurm.GetDefaultClusters()),
	}
	return errors.Join(s.startPlan(ctx, p, update), s.Close())
}

// startPlan applies update and submits p. If the jobs of the stored plan are still queued, it submits nothing, and
// if those jobs are for other runs, it returns an error without applying update.
func (s *resultStore) startPlan(ctx context.Context, p *plan, update storeUpdate) error {
	const maxAttempts = 3
	previous, err := readPlan(s.dir)
	if errors.Is(err, fs.ErrNotExist) {
		previous = p
	} else if err != nil {
		return err
	}
	var isQueued bool
	queryErr := retryWithBackoff(ctx, maxAttempts, func() (err error) {
		isQueued, err = slurm.IsQueued(ctx, previous.Clusters, getJobName(s.dir))
		return err
	})
	hasSameRuns := previous != p && p.Manifest.isSubsetOf(previous.Manifest) && previous.Manifest.isSubsetOf(p.Manifest)
	if isQueued && !hasSameRuns {
		return fmt.Errorf("%s: the jobs of another campaign are still queued: wait for them, or end them with %s",
			s.dir, slurm.FormatCancelCommand(previous.Clusters, getJobName(s.dir)))
	}
	if queryErr != nil && !update.hasAllRuns(p.Manifest) {
		return queryErr
	}
	if err := s.applyUpdate(update); err != nil || isQueued {
		return err
	}
	if err := s.removeInstanceErrors(p.Manifest); err != nil {
		return err
	}
	if err := p.writeFile(s.dir); err != nil {
		return err
	}
	return retryWithBackoff(ctx, maxAttempts, func() error {
		_, err := s.advancePlan(ctx, p)
		return err
	})
}

// planProgress is the state of the runs of a plan that are not recorded.
type planProgress struct {
	pending        []batch
	instanceErrors []string // one for each run that will not be executed
}

// advancePlan records the results that have arrived. If no job is queued, it submits the pending runs.
func (s *resultStore) advancePlan(ctx context.Context, p *plan) (planProgress, error) {
	recordedCount := len(s.measurements)
	// The queue is read first, so that a run that finishes between the two reads is not resubmitted.
	isQueued, queryErr := slurm.IsQueued(ctx, p.Clusters, getJobName(s.dir))
	progress, err := s.collectResults(p.Manifest)
	if err == nil && len(s.measurements) > recordedCount && p.FailedSubmissionCount > 0 {
		p.FailedSubmissionCount = 0
		err = p.writeFile(s.dir)
	}
	switch {
	case err != nil || len(progress.pending) == 0:
		return progress, err
	case isQueued || queryErr != nil:
		return progress, queryErr
	case p.FailedSubmissionCount >= maxFailedSubmissions:
		return progress, fmt.Errorf("%d submissions in a row gave no result, and %d runs are missing: "+
			"see the logs in %s, then repeat the command that began the campaign",
			p.FailedSubmissionCount, countRuns(progress.pending), getSlurmDir(s.dir))
	}
	return progress, p.submitArray(ctx, canonicalizePath(s.dir), progress.pending)
}

// retryWithBackoff repeats operation while it fails with a *slurm.Error, up to maxAttempts times.
func retryWithBackoff(ctx context.Context, maxAttempts int, operation func() error) error {
	for attempt, delay := 1, time.Second; ; attempt, delay = attempt+1, min(2*delay, time.Minute) {
		err := operation()
		_, isTransient := errors.AsType[*slurm.Error](err)
		if !isTransient || attempt == maxAttempts || !sleep(ctx, delay) {
			return err
		}
	}
}

// sleep reports whether duration passed before ctx was cancelled.
func sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(duration):
		return true
	}
}

// Collect records the results of a submitted campaign, and resubmits the runs that the scheduler lost. It returns
// the recorded runs and the number of missing ones; with wait, it returns only when none is missing. progress may be
// nil.
func Collect(
	ctx context.Context, dir string, wait bool, progress func(done, total int),
) (runs []Run, missing int, err error) {
	if _, err := readPlan(dir); errors.Is(err, fs.ErrNotExist) {
		return nil, 0, fmt.Errorf("%s: no campaign was submitted to Slurm from this directory", dir)
	} else if err != nil {
		return nil, 0, err
	}
	s, err := openStore(dir)
	if err != nil {
		return nil, 0, err
	}
	p, err := readPlan(dir) // the plan may have changed before the lock was acquired
	if err == nil && !p.Manifest.isSubsetOf(s.manifest) {
		err = fmt.Errorf("%s: the campaign has changed since it was submitted: repeat the command that began it", dir)
	}
	if err == nil {
		err = s.applyUpdate(storeUpdate{keptRuns: s.measurements})
	}
	if err == nil {
		missing, err = s.pollPlan(ctx, p, wait, progress)
	}
	if err := errors.Join(err, s.Close()); err != nil {
		return nil, missing, err
	}
	return s.listRecordedRuns(p.Manifest), missing, nil
}

// pollPlan advances p once or, with wait, until no run is pending. It returns the number of missing runs.
func (s *resultStore) pollPlan(ctx context.Context, p *plan, wait bool, report func(done, total int)) (int, error) {
	maxAttempts, total := 2, len(p.Manifest.Instances)*len(p.Manifest.Solvers)
	if wait {
		maxAttempts = 20 // about 15 minutes, for a restart of the controller
	}
	// Slurm's manual asks programs to call squeue sparingly.
	for interval := time.Second; ; interval = min(interval+interval/4, time.Minute) {
		var progress planProgress
		err := retryWithBackoff(ctx, maxAttempts, func() (err error) {
			progress, err = s.advancePlan(ctx, p)
			return err
		})
		missing := countRuns(s.listMissingRuns(p.Manifest))
		if report != nil {
			report(total-missing, total)
		}
		if len(progress.pending) == 0 {
			return missing, cmp.Or(err, joinInstanceErrors(progress.instanceErrors, total-missing))
		}
		if err == nil && wait && sleep(ctx, interval) {
			continue
		}
		if ctx.Err() != nil {
			err = fmt.Errorf("stopped waiting; the jobs continue, and the same command resumes: %w", context.Cause(ctx))
		}
		return missing, err
	}
}
