//go:build unix

package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/satchel/satchel/bench"
)

func requireSuccess(t *testing.T, args ...string) string {
	t.Helper()
	out := runSatchel(t, "", args...)
	if out.code != 0 {
		t.Fatalf("%v: got %+v, expected exit code 0", args, out)
	}
	return out.stdout
}

func waitUntil(t *testing.T, description string, condition func() bool) {
	t.Helper()
	for attempt := 0; !condition(); attempt++ {
		if attempt > 3000 {
			t.Fatal("timed out waiting for", description)
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// readOutcomes returns each run's status and cost, and fails if one is recorded twice.
func readOutcomes(t *testing.T, dir string) map[string]string {
	t.Helper()
	runs, err := bench.ReadRuns(filepath.Join(dir, "runs.csv"))
	all := map[string]string{}
	for _, r := range runs {
		all[r.Instance+" "+r.Solver] = fmt.Sprint(r.Status, " ", r.HasModel, " ", r.Cost)
	}
	if err != nil || len(all) != len(runs) {
		t.Fatalf("got %d rows and %d distinct runs, expected equal counts; error %v", len(runs), len(all), err)
	}
	return all
}

func TestGenerateRunExportImportAndReport(t *testing.T) {
	t.Chdir(t.TempDir())
	requireSuccess(t, "bench", "gen", "in", "--family", "max-cut,auction", "--size", "12", "--count", "2")
	requireSuccess(t, "bench", "run", "in", "--solver", "cgss", "--solver", "maxcdcl", "--out", "results")
	requireSuccess(t, "bench", "export", "results", "scenario")
	requireSuccess(t, "bench", "import", "scenario", "copy")
	var firstVBS float64
	for _, source := range []string{"results", "scenario", "copy"} {
		var got struct {
			VBS      float64
			Families []struct{ Count int }
		}
		err := json.Unmarshal([]byte(requireSuccess(t, "bench", "report", source, "--json", "--min-family=2")), &got)
		firstVBS = cmp.Or(firstVBS, got.VBS)
		if err != nil || got.VBS != firstVBS || len(got.Families) != 2 || got.Families[0].Count != 2 {
			t.Errorf("%s: got %+v and error %v, expected VBS %v and 2 families of 2", source, got, err, firstVBS)
		}
	}
	if _, err := os.Stat("results/cactus.svg"); err != nil {
		t.Error(err)
	}
}

func TestCampaignResumesAfterKillAndFullDisk(t *testing.T) {
	t.Chdir(t.TempDir())
	requireSuccess(t, "bench", "gen", "in", "--family", "max-cut", "--size", "8", "--count", "2")
	args := []string{"bench", "run", "in", "--out", "results", "--solver", "cgss",
		"--solver", "blocking=sh -c 'test -e open || { touch waiting; sleep 600; }'"}
	child := newTestCommand(t, args...)
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	waitUntil(t, "the second run", func() bool { _, err := os.Stat("waiting"); return err == nil })
	if child.Process.Kill() != nil || child.Wait() == nil || len(readOutcomes(t, "results")) != 1 ||
		os.WriteFile("open", nil, 0o600) != nil {
		t.Fatal("expected 1 recorded run after SIGKILL")
	}

	// RLIMIT_FSIZE causes a partial write, which simulates a full disk.
	args = append(args, "--solver", strings.Repeat("long", 1000)+"=true")
	full := newTestCommand(t, args...)
	full.Path, _ = exec.LookPath("sh")
	full.Args = append([]string{"sh", "-c", `ulimit -f 14; exec "$@"`, "sh"}, full.Args...)
	if out := runCommand(t, full); out.code != 1 || !strings.Contains(out.stderr, "the same command resumes") ||
		len(readOutcomes(t, "results")) < 3 {
		t.Fatalf("got %+v, expected a resumable write error after at least 3 runs", out)
	}
	requireSuccess(t, args...)
	if len(readOutcomes(t, "results")) != 6 {
		t.Errorf("got %v, expected 6 runs", readOutcomes(t, "results"))
	}
}

func writeBenchFile(t *testing.T, path, content string) {
	t.Helper()
	err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o700))
	if err != nil {
		t.Fatal(err)
	}
}

func TestDecompressedCopyIsRemovedAfterSignal(t *testing.T) {
	var compressed bytes.Buffer
	w := gzip.NewWriter(&compressed)
	if _, err := w.Write([]byte("h 1 0\n")); errors.Join(err, w.Close()) != nil {
		t.Fatal(err)
	}
	for _, signal := range []syscall.Signal{syscall.SIGHUP, syscall.SIGTERM, syscall.SIGKILL} {
		t.Chdir(t.TempDir())
		writeBenchFile(t, "a.wcnf.gz", compressed.String())
		tempDir := t.TempDir()
		child := newTestCommand(t, "bench", "run", "a.wcnf.gz", "--timeout", "600", "--solver", "x=sh -c 'sleep 600'")
		child.Env = append(child.Env, "TMPDIR="+tempDir)
		if err := child.Start(); err != nil {
			t.Fatal(err)
		}
		exists := func(pattern string) bool {
			paths, _ := filepath.Glob(filepath.Join(tempDir, pattern))
			return len(paths) > 0
		}
		waitUntil(t, "the decompressed copy", func() bool { return exists("*/*/a.wcnf") })
		if err := child.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		waitUntil(t, "its removal after "+signal.String(), func() bool { return !exists("*") })
		if child.Wait() == nil {
			t.Errorf("got exit code 0 after %v, expected a failure", signal)
		}
	}
}

func TestBuiltInSolversRunOnEveryFormat(t *testing.T) {
	t.Chdir(t.TempDir())
	for i, test := range []struct {
		path, content, expectedRow string
		flags                      []string
	}{
		{"a.opb", "min: -7 x1 -2 x2;\n+1 x1 +1 x2 = 1;\n", "optimum,-7,", []string{"--rewrite"}},
		{"a.wbo", "soft: ;\n[2] +1 x2 >= 1;\n[7] +1 x1 >= 1;\n+1 x1 +1 x2 = 1;\n", "optimum,2,", nil},
		{"a.wcnf", "h 1 2 0\n3.75 -1 0\n5 -2 0\n", "optimum,3.75,", []string{"--rewrite"}},
		{"a.cnf", "p cnf 1 2\n1 0\n-1 0\n", "optimum,1,", []string{"--rewrite"}},
		{"a.txt", "1 0\n-1 0\n", "optimum,1,", []string{"--input-format", "cnf"}},
		{"a.edges", "0 1\n1 2\n2 0\n", "optimum,2,", []string{"--solver", "exact"}},
		{"a.txt", "1 0\n2 0\n", "optimum,1,", []string{"--solver", "exact", "--input-format", "edges"}},
	} {
		dir := fmt.Sprint("set", i)
		writeBenchFile(t, filepath.Join(dir, test.path), test.content)
		requireSuccess(t, append([]string{"bench", "run", dir, "--out", dir + "-results"}, test.flags...)...)
		if rows, _ := os.ReadFile(dir + "-results/runs.csv"); !strings.Contains(string(rows), test.expectedRow) {
			t.Errorf("%s with %v: expected %q in\n%s", test.path, test.flags, test.expectedRow, rows)
		}
	}
}

func TestStatsFlagPrintsPhasesAndCounters(t *testing.T) {
	out := runSatchel(t, "", "solve", "--stats", "--solver", "cgss", "../../examples/roster.wcnf")
	for _, expected := range []string{"reading", "hard clauses", "core-guided search", " cores", "checking"} {
		if !strings.Contains(out.stderr, expected) || out.code != 30 {
			t.Errorf("got %+v, expected exit code 30 and %q in stderr", out, expected)
		}
	}
}
