// Package slurm calls Slurm's commands. It needs no accounting database.
package slurm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/satchel/satchel/internal/atomicfile"
)

// Array is a job array whose tasks run one command.
type Array struct {
	Name             string
	Dir              string // for the job script and the logs, on a file system that the nodes share
	Clusters         string // the result of SelectClusters
	TaskCount        int
	MaxParallelTasks int // 0 is no limit
	TimeLimit        time.Duration
	Cores            int
	Memory           uint64   // bytes; 0 is the scheduler's default
	Flags            []string // further arguments of sbatch, which override TimeLimit, Cores and Memory
	Command          []string
}

// jobScript gets the command as its arguments, so no shell ever parses a file name.
const jobScript = "#!/bin/sh\nexec \"$@\"\n"

func getScriptPath(dir string) string { return filepath.Join(dir, "job.sh") }

// CheckDirectory returns an error if dir cannot be the Dir of an Array. It changes nothing.
func CheckDirectory(dir string) error {
	if strings.Contains(dir, `\`) { // in --output it disables the placeholders
		return fmt.Errorf("%s: Slurm cannot write logs to a path with a backslash", dir)
	}
	script, err := os.ReadFile(getScriptPath(dir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil && string(script) != jobScript {
		return fmt.Errorf("%s is not Satchel's job script: choose another output directory", getScriptPath(dir))
	}
	return err
}

// Submit queues the array.
func (a Array) Submit(ctx context.Context) error {
	if err := CheckDirectory(a.Dir); err != nil {
		return err
	}
	if err := atomicfile.WriteBytes(getScriptPath(a.Dir), []byte(jobScript)); err != nil {
		return err
	}
	indexes := fmt.Sprintf("--array=0-%d", a.TaskCount-1)
	if a.MaxParallelTasks > 0 {
		indexes += fmt.Sprintf("%%%d", a.MaxParallelTasks)
	}
	args := []string{
		indexes, "--nodes=1", "--ntasks=1", fmt.Sprintf("--time=%d", a.TimeLimit/time.Minute+1), "--open-mode=append",
		"--output=" + filepath.Join(strings.ReplaceAll(a.Dir, "%", "%%"), "%A_%a.log"),
	}
	// sbatch rejects two options of one mutually exclusive group, whether they are arguments or variables.
	excludedVariables := []string{"SBATCH_ARRAY_INX=", "SBATCH_JOB_NAME=", "SBATCH_WAIT=", "SBATCH_CPUS_PER_GPU="}
	options := parseOptions(a.Flags)
	if !slices.ContainsFunc(options, option.isCPUsPerGPU) {
		args = append(args, fmt.Sprintf("--cpus-per-task=%d", a.Cores))
	}
	hasMemoryFlag := slices.ContainsFunc(options, option.isMemory)
	if a.Memory > 0 && !hasMemoryFlag {
		args = append(args, fmt.Sprintf("--mem=%dM", a.Memory>>20+1))
	}
	if a.Memory > 0 || hasMemoryFlag {
		excludedVariables = append(excludedVariables, "SBATCH_MEM_PER_")
	}
	if !slices.ContainsFunc(options, option.isClusters) {
		args = append(args, buildClusterArgs(a.Clusters)...)
	}
	args = slices.Concat(args, a.Flags, []string{"--job-name=" + a.Name, getScriptPath(a.Dir)}, a.Command)
	_, err := runCommand(ctx, "sbatch", args, excludedVariables...)
	return err
}

// IsQueued reports whether the current user has an unfinished job of that name on clusters. Unlike a job ID, the
// name is known even if sbatch printed no output.
func IsQueued(ctx context.Context, clusters, name string) (bool, error) {
	// By default squeue omits suspended jobs and hidden partitions, and SQUEUE_* variables add filters.
	args := append(buildClusterArgs(clusters),
		"--noheader", "--all", "--states=all", "--format=%T", "--user="+strconv.Itoa(os.Getuid()), "--name="+name)
	stdout, err := runCommand(ctx, "squeue", args, "SQUEUE_")
	finalStates := []string{
		"BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED",
		"REVOKED", "TIMEOUT",
	}
	for line := range strings.Lines(stdout) {
		state := strings.TrimSpace(line)
		isHeading := strings.HasPrefix(state, "CLUSTER:") // printed with --clusters in spite of --noheader
		if state != "" && !isHeading && !slices.Contains(finalStates, state) {
			return true, nil
		}
	}
	return false, err
}

// FormatCancelCommand returns the command line that cancels the jobs of that name on clusters.
func FormatCancelCommand(clusters, name string) string {
	return strings.Join(append([]string{"scancel", "--name=" + name}, buildClusterArgs(clusters)...), " ")
}

// QueryMaxTaskCount returns the maximum size of an array on each of clusters, up to 1000, Slurm's default.
func QueryMaxTaskCount(ctx context.Context, clusters string) (int, error) {
	maxCount, limitPattern := 1000, regexp.MustCompile(`(?:MaxArraySize\s*=\s*|max_array_tasks=)(\d+)`)
	for cluster := range strings.SplitSeq(clusters, ",") { // scontrol takes one cluster at a time
		if cluster == "all" {
			cluster = ""
		}
		stdout, err := runCommand(ctx, "scontrol", append(buildClusterArgs(cluster), "show", "config"), "SCONTROL_")
		if err != nil {
			return 0, err
		}
		for _, match := range limitPattern.FindAllStringSubmatch(stdout, -1) {
			limit, _ := strconv.Atoi(match[1])
			maxCount = min(maxCount, limit)
		}
	}
	if maxCount == 0 {
		return 0, errors.New("job arrays are disabled on this Slurm cluster: the maximum array size is 0")
	}
	return maxCount, nil
}

// GetTaskIndex returns the index of the array task that the current process runs in.
func GetTaskIndex() (int, error) {
	index, err := strconv.Atoi(os.Getenv("SLURM_ARRAY_TASK_ID"))
	if err != nil {
		return 0, errors.New("not in a task of a Slurm job array: SLURM_ARRAY_TASK_ID is not an integer")
	}
	return index, nil
}

// Error is a non-zero exit of one of Slurm's commands.
type Error struct{ Command, Message string }

func (e *Error) Error() string { return e.Command + " failed: " + e.Message }

func buildClusterArgs(clusters string) []string {
	if clusters == "" {
		return nil
	}
	return []string{"--clusters=" + clusters}
}

// runCommand runs a Slurm command without the environment entries that start with one of excludedPrefixes, and
// without those that select a cluster, so that only args determines the cluster.
func runCommand(ctx context.Context, name string, args []string, excludedPrefixes ...string) (string, error) {
	excludedPrefixes = append(excludedPrefixes, "SBATCH_CLUSTERS=", "SLURM_CLUSTERS=")
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Stderr = &stderr
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return slices.ContainsFunc(excludedPrefixes, func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
	})
	stdout, err := cmd.Output()
	if _, hasExited := errors.AsType[*exec.ExitError](err); hasExited {
		return "", &Error{name, strings.TrimSpace(stderr.String())}
	} else if err != nil {
		return "", fmt.Errorf("cannot call Slurm: %w", err)
	}
	return string(stdout), nil
}
