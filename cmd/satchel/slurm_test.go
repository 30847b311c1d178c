//go:build slurm

// These tests need a Slurm cluster: .ci/with-slurm starts one.

package main

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestSlurmAgreesWithLocalRuns(t *testing.T) {
	t.Chdir(t.TempDir())
	requireSuccess(t, "bench", "gen", "in $(x)", "--family", "max-cut,auction", "--size", "15")
	// Only the solver that never ends has a short timeout, so that no outcome depends on the machine's speed.
	for timeout, solvers := range map[string][]string{
		"1": {"slow=sh -c 'sleep 600'"},
		"60": {
			"cgss", "maxcdcl", "crash=sh -c 'kill -SEGV $$'", "wrong=sh -c 'echo s UNSATISFIABLE'",
			"allocator=sh -c 'tail /dev/zero'",
		},
	} {
		run := []string{"bench", "run", "in $(x)", "--timeout", timeout, "--memory", "200MiB"}
		for _, solver := range solvers {
			run = append(run, "--solver", solver)
		}
		localDir, clusterDir := "local"+timeout, "cluster %j"+timeout
		local := runSatchel(t, "", append(slices.Clone(run), "--out", localDir)...)
		// --pack 1s gives each run a task, and 10 tasks are more than the cluster's MaxArraySize.
		cluster := runSatchel(t, "", append(run, "--out", clusterDir, "--slurm", "--pack", "1s")...)
		results, _ := filepath.Glob(clusterDir + "/slurm/results/*.json")
		a, b := readOutcomes(t, localDir), readOutcomes(t, clusterDir)
		runCount := 2 * len(solvers)
		if !maps.Equal(a, b) || len(a) != runCount || len(results) != runCount || local.code != cluster.code {
			t.Errorf("expected %d equal runs, got\nlocal: %v\ncluster: %v\ncommand: %+v", runCount, a, b, cluster)
		}
	}
}

func TestSlurmFailuresAreRetried(t *testing.T) {
	t.Chdir(t.TempDir())
	requireSuccess(t, "bench", "gen", "in", "--family", "max-cut", "--size", "10")
	self, _ := os.Executable()
	blocking := "blocking=sh -c 'test -e open || { touch waiting; sleep 600; }; exec \"$0\" \"$1\"' " + self + " {}"
	run := []string{"bench", "run", "in", "--timeout", "60", "--solver", "cgss", "--solver", blocking,
		"--slurm", "--detach", "--out", "results"}
	requireSuccess(t, run...)
	waitUntil(t, "the second run", func() bool { _, err := os.Stat("waiting"); return err == nil })
	requireSuccess(t, run...)
	queue, _ := exec.CommandContext(t.Context(), "squeue", "--noheader", "--format=%i").Output()
	out := runSatchel(t, "", "bench", "collect", "results")
	if out.code != 2 || len(readOutcomes(t, "results")) != 1 || len(strings.Fields(string(queue))) != 1 {
		t.Fatalf("got %+v and the queue %q, expected exit code 2, 1 recorded run and 1 queued job", out, queue)
	}
	if os.WriteFile("open", nil, 0o600) != nil ||
		exec.CommandContext(t.Context(), "scancel", strings.TrimSpace(string(queue))).Run() != nil {
		t.Fatal("could not cancel the job")
	}
	requireSuccess(t, "bench", "collect", "results", "--wait")
	got := readOutcomes(t, "results")
	if len(got) != 2 || !strings.HasPrefix(got["max-cut/max-cut-n10-s1.wcnf blocking"], "optimum") {
		t.Errorf("got %v, expected 2 runs and an optimum from the blocking solver", got)
	}
}

func TestSlurmToleratesUserEnvironmentAndFlags(t *testing.T) {
	t.Chdir(t.TempDir())
	writeBenchFile(t, "a.wcnf", "h 1 0\n")
	t.Setenv("SQUEUE_PARTITION", "other")
	t.Setenv("SQUEUE_ACCOUNT", "other")
	t.Setenv("SBATCH_MEM_PER_CPU", "100")
	t.Setenv("SBATCH_WAIT", "1")
	for i, flag := range []string{"--mem-per-cpu=300M", "--mem=300M", "--partition=main"} {
		dir := "results" + strconv.Itoa(i)
		requireSuccess(t, "bench", "run", "a.wcnf", "--solver", "x=sh -c 'sleep 2; echo v 1'", "--memory", "100MiB",
			"--slurm", "--sbatch="+flag, "--out", dir)
		logs, _ := filepath.Glob(dir + "/slurm/*.log")
		if got := readOutcomes(t, dir); len(logs) != 1 || got["a.wcnf x"] != "optimum true 0" {
			t.Errorf("%s: got runs %v and logs %v, expected an optimum and 1 log", flag, got, logs)
		}
	}
}

func TestSlurmTrainsAPool(t *testing.T) {
	t.Chdir(t.TempDir())
	requireSuccess(t, "bench", "gen", "in", "--family", "random", "--size", "60", "--count", "4")
	requireSuccess(t, "tune", "in", "--timeout", "0.1", "--min-vertices", "10", "--clusters", "2",
		"--iterations", "1", "--sample", "1", "--slurm")
	if results, _ := filepath.Glob("tuned/*/slurm/results/*.json"); len(results) != 1+1+4+2*4 {
		t.Errorf("got result files %v, expected 14", results)
	}
	requireSuccess(t, "explain", "in/random/random-n60-s1.gr", "--pool", "tuned/pool.json")
}
