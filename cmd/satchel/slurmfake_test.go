//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// fakeSlurmPrologue sets $cluster as Slurm's commands do, from the environment and the options.
const fakeSlurmPrologue = `#!/bin/sh
cluster=${SLURM_CLUSTERS:-local}
case $0 in *sbatch) cluster=${SBATCH_CLUSTERS:-$cluster};; esac
for arg; do
	[ "$previous" = -M ] && cluster=$arg
	case $arg in --cluster=*|--clusters=*) cluster=${arg#*=};; -M?*) cluster=${arg#-M};; esac
	previous=$arg
done
`

// installFakeSlurm puts sbatch, squeue and scontrol on PATH, and changes to a new directory with the instance a.wcnf.
// A job stays in the file queue-CLUSTER until runFakeJob runs it.
func installFakeSlurm(t *testing.T) {
	t.Helper()
	dir := t.TempDir()
	t.Chdir(dir)
	t.Setenv("PATH", filepath.Join(dir, "bin")+":"+os.Getenv("PATH"))
	writeBenchFile(t, "a.wcnf", "h 1 2 0\n3 -1 0\n5 -2 0\n")
	writeBenchFile(t, "bin/scontrol", "#!/bin/sh\necho 'MaxArraySize = 100'\n")
	writeBenchFile(t, "bin/sbatch", fakeSlurmPrologue+`
count=$({ printf '%s\n' "$@"; env; } | grep -cE '^(--mem=|--mem-per-|SBATCH_MEM_PER_)')
[ "$count" -gt 1 ] && { echo '--mem, --mem-per-cpu, and --mem-per-gpu are mutually exclusive' >&2; exit 1; }
[ -n "$SBATCH_WAIT" ] && exit 1
echo "$cluster $*" >>submissions
echo PENDING >"queue-$cluster"`)
	writeBenchFile(t, "bin/squeue", fakeSlurmPrologue+`
[ "$cluster" = local ] || echo "CLUSTER: $cluster"
[ -n "$SQUEUE_PARTITION$SQUEUE_QOS" ] || cat "queue-$cluster" 2>/dev/null
exit 0`)
}

func runFakeJob(t *testing.T, cluster string) {
	t.Helper()
	t.Setenv("SLURM_ARRAY_TASK_ID", "0")
	requireSuccess(t, "bench", "slurm-task", "results")
	writeBenchFile(t, "queue-"+cluster, "COMPLETED\n")
}

func readSubmissions() []string {
	text, _ := os.ReadFile("submissions")
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
}

func buildSubmitArgs(flags ...string) []string {
	return append([]string{"bench", "run", "a.wcnf", "--slurm", "--detach", "--out", "results"}, flags...)
}

func TestFakeSlurmSubmitsOnce(t *testing.T) {
	for _, test := range []struct{ variable, flags, cluster, expectedArg string }{
		{"SQUEUE_PARTITION", "", "local", "--array=0-0"},
		{"SBATCH_WAIT", "", "local", "--array=0-0"},
		{"SBATCH_CLUSTERS", "", "remote", "--clusters=remote"},
		{"SLURM_CLUSTERS", "--sbatch=--clusters=x", "x", "--clusters=x"},
		{"SQUEUE_QOS", "--sbatch=-M --sbatch=x", "x", "-M x"},
		{"SBATCH_CLUSTERS", "--sbatch=-Mx", "x", "-Mx"},
		{"SBATCH_MEM_PER_CPU", "--memory=1GiB", "local", "--mem=1537M"},
		{"SBATCH_MEM_PER_NODE", "--memory=1GiB --sbatch=--mem-per-cpu=2G", "local", "--mem-per-cpu=2G"},
		{"SBATCH_QOS", "--memory=1GiB --sbatch=--mem=2G", "local", "--mem=2G"},
	} {
		t.Run(test.variable+" "+test.flags, func(t *testing.T) {
			installFakeSlurm(t)
			t.Setenv(test.variable, "remote")
			requireSuccess(t, buildSubmitArgs(strings.Fields(test.flags)...)...)
			if test.variable == "SBATCH_CLUSTERS" {
				t.Setenv(test.variable, "") // simulates "bench collect" in another shell
			}
			out, submissions := runSatchel(t, "", "bench", "collect", "results"), readSubmissions()
			if out.code != 2 || len(submissions) != 1 || !strings.HasPrefix(submissions[0], test.cluster+" ") ||
				!strings.Contains(submissions[0], test.expectedArg) {
				t.Fatalf("got %+v and submissions %q, expected exit code 2 and 1 submission for %+v", out, submissions, test)
			}
			writeBenchFile(t, "queue-"+test.cluster, "NODE_FAIL\n")
			if out := runSatchel(t, "", "bench", "collect", "results"); out.code != 2 || len(readSubmissions()) != 2 {
				t.Fatalf("after NODE_FAIL: got %+v and submissions %q, expected a resubmission", out, readSubmissions())
			}
			runFakeJob(t, test.cluster)
			requireSuccess(t, "bench", "collect", "results")
		})
	}
}

func TestFakeSlurmRejectsBeforeAnyChange(t *testing.T) {
	installFakeSlurm(t)
	for _, flag := range []string{"--array=0-9", "-a3", "--wrap=true", "-vW", "--test-only", "long"} {
		out := runSatchel(t, "", buildSubmitArgs("--sbatch="+flag)...)
		if _, err := os.Stat("results"); out.code != 1 || !strings.Contains(out.stderr, "sbatch") || err == nil {
			t.Errorf("%s: got %+v, expected an sbatch error and no output directory", flag, out)
		}
	}
	assertRejected := func(path string, flags ...string) {
		t.Helper()
		before, _ := os.ReadFile(path)
		out := runSatchel(t, "", buildSubmitArgs(flags...)...)
		if after, _ := os.ReadFile(path); out.code != 1 || len(before) == 0 || string(after) != string(before) {
			t.Errorf("got %+v and %s with content %q, expected exit code 1 and an unchanged file", out, path, after)
		}
	}
	for _, path := range []string{"results/slurm/job.sh", "results/slurm/plan.json"} {
		writeBenchFile(t, path, "a user's file")
		assertRejected(path)
		os.RemoveAll("results")
	}
	requireSuccess(t, buildSubmitArgs()...)
	assertRejected("results/campaign.json", "--timeout=20", "--rerun-changed")
}

func TestFakeSlurmUsesCorrectedKnownCost(t *testing.T) {
	installFakeSlurm(t)
	submit := func(cost string) {
		writeBenchFile(t, "known.csv", "path,best_cost,is_optimal\na.wcnf,"+cost+",1\n")
		requireSuccess(t, buildSubmitArgs("--known", "known.csv")...)
	}
	submit("4")
	submit("2") // while the job is queued
	runFakeJob(t, "local")
	if out := runSatchel(t, "", "bench", "collect", "results"); out.code != 1 || !strings.Contains(out.stderr, "cost 2") {
		t.Errorf("got %+v, expected exit code 1 and a mismatch with cost 2", out)
	}
	submit("3")
	requireSuccess(t, "bench", "collect", "results")
	if len(readSubmissions()) != 1 {
		t.Errorf("got submissions %q, expected 1", readSubmissions())
	}
}

func TestFakeSlurmReportsInvalidInstance(t *testing.T) {
	installFakeSlurm(t)
	writeBenchFile(t, "a.wcnf", "h 1 x 0\n")
	requireSuccess(t, buildSubmitArgs()...)
	runFakeJob(t, "local")
	out := runSatchel(t, "", "bench", "collect", "results")
	if out.code != 1 || !strings.Contains(out.stderr, "a.wcnf:1") || len(readSubmissions()) != 1 {
		t.Errorf("got %+v and submissions %q, expected an error at a.wcnf:1 and 1 submission", out, readSubmissions())
	}
}
