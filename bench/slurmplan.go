package bench

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/satchel/satchel/bench/internal/slurm"
	"github.com/satchel/satchel/internal/atomicfile"
	"github.com/satchel/satchel/internal/process"
)

// plan is slurm/plan.json: a campaign, and the job array that was last submitted for it.
type plan struct {
	atomicfile.Header
	Slurm Slurm `json:"slurm"`
	// Clusters is stored because it may come from the environment, which differs when the results are collected.
	Clusters         string    `json:"clusters,omitempty"`
	Manifest         *manifest `json:"manifest"`
	WorkDir          string    `json:"work_dir"`
	MaxParallelTasks int       `json:"at_once"`
	Tasks            [][]batch `json:"tasks"`
	// FailedSubmissionCount is the number of submissions since a run was last recorded.
	FailedSubmissionCount int `json:"fruitless"`
}

const maxFailedSubmissions = 3

func getPlanHeader() atomicfile.Header { return atomicfile.Header{Kind: "Slurm plan", Format: 1} }

func getSlurmDir(dir string) string { return filepath.Join(dir, "slurm") }
func getPlanPath(dir string) string { return filepath.Join(getSlurmDir(dir), "plan.json") }

func readPlan(dir string) (*plan, error) {
	p := &plan{Manifest: new(manifest)}
	err := atomicfile.ReadJSON(getPlanPath(dir), getPlanHeader(), p)
	p.Clusters = slurm.SelectClusters(p.Slurm.Flags, p.Clusters)
	return p, err
}

func (p *plan) writeFile(dir string) error { return atomicfile.WriteJSON(getPlanPath(dir), p) }

func hashValues(values ...any) string {
	text, _ := json.Marshal(values) // marshaling these types cannot fail
	return fmt.Sprintf("%.12x", sha256.Sum256(text))
}

func getJobName(dir string) string { return "satchel-" + hashValues(canonicalizePath(dir)) }

// submitArray queues the pending runs as one job array. dir is absolute.
func (p *plan) submitArray(ctx context.Context, dir string, pending []batch) error {
	maxTaskCount, err := slurm.QueryMaxTaskCount(ctx, p.Clusters)
	if err != nil {
		return err
	}
	l := p.Manifest.Limits
	minRunsPerTask := (countRuns(pending) + maxTaskCount - 1) / maxTaskCount
	p.Tasks = packTasks(pending, max(int(cmp.Or(p.Slurm.Pack, 10*time.Minute)/l.Timeout), minRunsPerTask))
	p.FailedSubmissionCount++
	if err := p.writeFile(dir); err != nil {
		return err
	}
	// The time margin for parsing instances and verifying answers grows with each failed submission.
	marginFactor := time.Duration(p.FailedSubmissionCount)
	timePerRun := l.Timeout + process.KillGrace + marginFactor*5*time.Second
	array := slurm.Array{
		Name: getJobName(dir), Dir: getSlurmDir(dir), Clusters: p.Clusters, Flags: p.Slurm.Flags,
		TaskCount: len(p.Tasks), MaxParallelTasks: p.MaxParallelTasks, Cores: l.Cores,
		TimeLimit: time.Duration(countRuns(p.Tasks[0]))*timePerRun + marginFactor*2*time.Minute,
		Command:   append(slices.Clone(p.Slurm.Worker), dir),
	}
	if l.Memory > 0 {
		array.Memory = l.Memory + l.Memory/4 + 256<<20 // the worker also holds the instance
	}
	if err := array.Submit(ctx); err != nil {
		p.FailedSubmissionCount--
		return errors.Join(err, p.writeFile(dir))
	}
	return nil
}

// packTasks divides runs into tasks of runsPerTask each, in their order.
func packTasks(batches []batch, runsPerTask int) (tasks [][]batch) {
	capacity := 0
	for _, b := range batches {
		for len(b.Solvers) > 0 {
			if capacity == 0 {
				tasks, capacity = append(tasks, nil), runsPerTask
			}
			count, last := min(capacity, len(b.Solvers)), &tasks[len(tasks)-1]
			*last = append(*last, batch{b.Instance, b.Solvers[:count]})
			b.Solvers, capacity = b.Solvers[count:], capacity-count
		}
	}
	return tasks
}
