package bench

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/satchel/satchel/bench/internal/slurm"
	"github.com/satchel/satchel/internal/atomicfile"
)

// resultFile is one run as a worker writes it.
type resultFile struct {
	atomicfile.Header
	runResult
	Host string `json:"host"`
}

func getResultHeader() atomicfile.Header { return atomicfile.Header{Kind: "result", Format: 1} }

func getResultsDir(dir string) string { return filepath.Join(getSlurmDir(dir), "results") }

// getResultPath hashes all conditions of a run, so that a result of another binary, instance or limit is never
// collected.
func (m *manifest) getResultPath(dir string, instanceIndex, solverIndex int) string {
	in := m.Instances[instanceIndex]
	hash := hashValues(m.Limits, in.Name, in.SHA256+string(in.Format), m.Solvers[solverIndex])
	return filepath.Join(getResultsDir(dir), hash+".json")
}

// Work executes the runs of the current Slurm task for the campaign in dir, and writes a file for each. A run that
// the scheduler interrupts leaves no file.
func Work(ctx context.Context, dir string) error {
	taskIndex, err := slurm.GetTaskIndex()
	if err != nil {
		return err
	}
	p, err := readPlan(dir)
	if err != nil {
		return err
	}
	if taskIndex < 0 || taskIndex >= len(p.Tasks) {
		return fmt.Errorf("%s: task index %d is outside [0, %d)", getPlanPath(dir), taskIndex, len(p.Tasks))
	}
	m, r := p.Manifest, &runner{manifest: p.Manifest, workDir: p.WorkDir}
	host, _ := os.Hostname()
	var errs []error
	for _, b := range p.Tasks[taskIndex] {
		b.Solvers = slices.DeleteFunc(b.Solvers, func(solverIndex int) bool { // a requeued task resumes
			_, err := os.Stat(m.getResultPath(dir, b.Instance, solverIndex))
			return err == nil
		})
		errs = append(errs, r.executeBatches(ctx, []batch{b}, 1, func(result runResult) error {
			// Slurm may signal the solver before the worker, so wait for a cancellation before recording an early exit.
			if !result.Run.Solved() && result.Run.Wall < result.Run.Limit && !sleep(ctx, 500*time.Millisecond) {
				return ctx.Err()
			}
			solverIndex := slices.IndexFunc(m.Solvers, func(s storedSolver) bool { return s.Name == result.Run.Solver })
			path := m.getResultPath(dir, b.Instance, solverIndex)
			return atomicfile.WriteJSON(path, resultFile{getResultHeader(), result, host})
		}))
	}
	return errors.Join(errs...)
}

// visitResultFiles calls visit with the result file of each missing run of m, and returns the runs that have none.
// It removes a corrupt file, which a node failure can cause, so that its run is repeated.
func (s *resultStore) visitResultFiles(
	m *manifest, visit func(path string, result runResult) error,
) (pending []batch, err error) {
	entries, err := os.ReadDir(getResultsDir(s.dir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	exists := map[string]bool{}
	for _, entry := range entries {
		exists[entry.Name()] = true
	}
	for _, b := range s.listMissingRuns(m) {
		var pendingSolvers []int
		for _, solverIndex := range b.Solvers {
			path := m.getResultPath(s.dir, b.Instance, solverIndex)
			if !exists[filepath.Base(path)] {
				pendingSolvers = append(pendingSolvers, solverIndex)
				continue
			}
			text, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			var file resultFile
			if atomicfile.DecodeJSON(text, getResultHeader(), &file) == nil {
				err = visit(path, file.runResult)
			} else {
				pendingSolvers, err = append(pendingSolvers, solverIndex), os.Remove(path)
			}
			if err != nil {
				return nil, err
			}
		}
		if len(pendingSolvers) > 0 {
			pending = append(pending, batch{b.Instance, pendingSolvers})
		}
	}
	return pending, nil
}

// collectResults records the results that workers have written for m.
func (s *resultStore) collectResults(m *manifest) (progress planProgress, err error) {
	progress.pending, err = s.visitResultFiles(m, func(_ string, result runResult) error {
		if result.InstanceError == "" {
			return s.recordRun(result)
		}
		progress.instanceErrors = append(progress.instanceErrors, result.InstanceError)
		return nil
	})
	return progress, err
}

// removeInstanceErrors removes the result files that report an invalid instance, so that it is tried again.
func (s *resultStore) removeInstanceErrors(m *manifest) error {
	_, err := s.visitResultFiles(m, func(path string, result runResult) error {
		if result.InstanceError == "" {
			return nil
		}
		return os.Remove(path)
	})
	return err
}
