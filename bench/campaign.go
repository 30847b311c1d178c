// Package bench runs solvers on instances in child processes, on one machine or through Slurm, verifies their
// answers, and compares them.
package bench

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"
)

// Campaign configures the runs of every solver on every instance.
type Campaign struct {
	// Instances is replaced by a copy when the campaign runs. In the copy, a file with runs in Dir has its stored
	// name, and a different file whose name collides with a stored one gets its parent directories as a prefix.
	Instances []Instance
	Solvers   []Solver
	Timeout   time.Duration // limit on each run's wall time, and on its CPU time per core
	Memory    uint64        // limit on the resident bytes of each run; 0 is no limit
	Cores     int           // number of cores for each run; 0 means 1. Above 1, scores use wall time.
	Jobs      int           // number of concurrent runs
	Dir       string        // output directory for runs.csv, bounds.csv and campaign.json
	// Rewrite gives solvers each CNF and WCNF instance in the 2022 format, since some misread the older ones.
	Rewrite bool
	// Exact treats a decomposition that is printed within the time limit as a claim of optimality. Otherwise only a
	// "c lower bound" comment can make that claim.
	Exact bool
	// RerunChanged archives and repeats the runs in Dir whose solver, instance or limits have changed. Without it
	// they are an error.
	RerunChanged bool
	// Progress, if set, is called at the start and after each run, by one goroutine at a time.
	Progress func(done, total int)
}

// Run executes the runs that Dir lacks, and returns all runs of the campaign. Each is recorded as it ends, so the same
// call resumes after an interruption. An unreadable instance is reported after the other instances have run.
func (c *Campaign) Run(ctx context.Context) ([]Run, error) {
	if c.Jobs < 1 {
		return nil, fmt.Errorf("the number of jobs must be at least 1, got %d", c.Jobs)
	}
	r := new(runner)
	s, update, err := c.openStore(r)
	if err != nil {
		return nil, err
	}
	if err = s.applyUpdate(update); err == nil {
		err = c.executeMissingRuns(ctx, r, s)
	}
	if err := errors.Join(err, s.Close()); err != nil {
		return nil, err
	}
	runs := s.listRecordedRuns(r.manifest)
	return runs, convertKnownCosts(c.Instances, runs)
}

func (c *Campaign) executeMissingRuns(ctx context.Context, r *runner, s *resultStore) error {
	missing, total := s.listMissingRuns(r.manifest), len(c.Instances)*len(c.Solvers)
	done := total - countRuns(missing)
	c.reportProgress(done, total)
	var instanceErrors []string
	err := r.executeBatches(ctx, missing, c.Jobs, func(result runResult) error {
		if result.InstanceError != "" {
			instanceErrors = append(instanceErrors, result.InstanceError)
			return nil
		}
		if err := s.recordRun(result); err != nil {
			return err
		}
		done++
		c.reportProgress(done, total)
		return nil
	})
	if ctx.Err() != nil {
		return fmt.Errorf("stopped after %d of %d runs; the same command resumes: %w", done, total, context.Cause(ctx))
	}
	return errors.Join(joinInstanceErrors(instanceErrors, done), err)
}

func (c *Campaign) reportProgress(done, total int) {
	if c.Progress != nil {
		c.Progress(done, total)
	}
}

// openStore sets r.manifest, and returns the store of c.Dir with the update that adds c to it.
func (c *Campaign) openStore(r *runner) (s *resultStore, update storeUpdate, err error) {
	if err := c.validate(); err != nil {
		return nil, update, err
	}
	if r.manifest, err = newManifest(c, &r.digests); err != nil {
		return nil, update, err
	}
	if s, err = openStore(c.Dir); err != nil {
		return nil, update, err
	}
	if update, err = s.prepareUpdate(r.manifest, c.RerunChanged); err != nil {
		return nil, update, errors.Join(err, s.Close())
	}
	c.Instances = r.manifest.listInstances()
	return s, update, nil
}

func (c *Campaign) validate() error {
	if c.Timeout <= 0 || c.Cores < 0 {
		return fmt.Errorf("the time limit and the number of cores must be positive, got %v and %d", c.Timeout, c.Cores)
	}
	solverNames, instanceNames := map[string]bool{}, map[string]bool{}
	for _, s := range c.Solvers {
		for _, in := range c.Instances {
			if len(s.selectCommand(in)) == 0 {
				return fmt.Errorf("solver %q cannot run on %s", s.Name, in.Name)
			}
		}
		if err := errors.Join(s.Dialect.Validate(), addUniqueName(solverNames, "solver", s.Name)); err != nil {
			return err
		}
	}
	for _, in := range c.Instances {
		if err := addUniqueName(instanceNames, "instance", in.Name); err != nil {
			return err
		}
	}
	return nil
}

// addUniqueName adds name to names. It rejects a duplicate, and a name that CSV or JSON would not preserve.
func addUniqueName(names map[string]bool, kind, name string) error {
	if !utf8.ValidString(name) || strings.ContainsRune(name, '\r') {
		return fmt.Errorf("the name of %s %q is not UTF-8 text, or has a carriage return", kind, name)
	}
	if names[name] {
		return fmt.Errorf("duplicate %s name %q", kind, name)
	}
	names[name] = true
	return nil
}
