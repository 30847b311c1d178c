package process_test

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/satchel/satchel/internal/process"
)

func runScript(t testing.TB, c process.Command, script string) (usage process.Usage, stdout string) {
	t.Helper()
	monitor, err := process.NewMonitor()
	if err != nil {
		t.Fatal(err)
	}
	c.Args, c.Wall, c.CPU = []string{"sh", "-c", script}, cmp.Or(c.Wall, time.Minute), cmp.Or(c.CPU, time.Minute)
	if c.ReadOutput == nil {
		c.ReadOutput = func(r io.Reader, _ time.Time) {
			text, _ := io.ReadAll(r)
			stdout = string(text)
		}
	}
	usage, err = monitor.Run(t.Context(), c)
	if err := errors.Join(err, monitor.Close()); err != nil {
		t.Fatal(err)
	}
	return usage, stdout
}

func isRunning(pid string) bool {
	stat, err := os.ReadFile("/proc/" + pid + "/stat")
	return err == nil && !strings.Contains(string(stat), ") Z ")
}

// startDaemons prints the PIDs of a child, of one in its own session, and of one with an empty environment.
const startDaemons = `sleep 600 & echo $!; (setsid sleep 600 & echo $!); (env -i sleep 600 & echo $!); `

func TestKillsAllDescendants(t *testing.T) {
	for script, timesOut := range map[string]bool{
		startDaemons: false,
		"trap '' TERM; " + startDaemons + "sleep 600":                     true,
		"trap exit TERM; (trap '' TERM; " + startDaemons + "); sleep 600": true, // they outlive the leader
	} {
		var c process.Command
		if timesOut {
			c.Wall = 500 * time.Millisecond
		}
		usage, stdout := runScript(t, c, script)
		pids := strings.Fields(stdout)
		if usage.TimedOut != timesOut || len(pids) != 3 || slices.ContainsFunc(pids, isRunning) {
			t.Errorf("%s: got usage %+v and PIDs %v, expected TimedOut %t and 3 exited PIDs", script, usage, pids, timesOut)
		}
	}
}

func TestWrappedSolverGetsGracePeriod(t *testing.T) {
	dir := t.TempDir()
	const solver = `trap 'trap "" TERM; sleep 0.2; echo answer; exit 10' TERM; while :; do sleep 0.05; done`
	if err := os.WriteFile(filepath.Join(dir, "solver"), []byte(solver), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, wrapper := range map[string]string{
		"exec":                 `exec sh solver`,
		"no exec":              `sh solver; true`,
		"nested":               `sh -c 'sh -c "sh solver; true"; true'; true`,
		"trap that exits":      `trap 'exit 143' TERM; sh solver & wait`,
		"trap that forwards":   `trap 'kill $!' TERM; sh solver & wait`,
		"new session":          `trap exit TERM; setsid sh solver & wait`,
		"pipeline":             `sh solver | cat | grep answer`,
		"temporary file":       `sh solver >output; cat output`,
		"command substitution": `output=$(sh solver); echo "$output"`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			usage, stdout := runScript(t, process.Command{Dir: dir, Wall: 500 * time.Millisecond}, wrapper)
			if stdout != "answer\n" || !usage.TimedOut {
				t.Errorf("got stdout %q and usage %+v, expected the answer and TimedOut", stdout, usage)
			}
		})
	}
}

func TestCleansUpAfterSIGKILL(t *testing.T) {
	if os.Getenv("MEASURE_TEST_CHILD") != "" {
		dir, err := process.NewTempDir("test-")
		if err != nil {
			t.Fatal(err)
		}
		copyOutput := func(r io.Reader, _ time.Time) { _, _ = io.Copy(os.Stdout, r) }
		runScript(t, process.Command{Dir: dir.Path, ReadOutput: copyOutput}, "touch f; "+startDaemons+"echo $$; sleep 600")
	}
	tempDir := t.TempDir()
	countEntries := func() int {
		entries, _ := os.ReadDir(tempDir)
		return len(entries)
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=AfterSIGKILL")
	child.Env = append(os.Environ(), "MEASURE_TEST_CHILD=1", "TMPDIR="+tempDir)
	stdout, _ := child.StdoutPipe()
	if err := child.Start(); err != nil {
		t.Fatal(err)
	}
	pids := make([]string, 4)
	_, err := fmt.Fscan(stdout, &pids[0], &pids[1], &pids[2], &pids[3])
	if err != nil || countEntries() != 1 || child.Process.Kill() != nil || child.Wait() == nil {
		t.Fatalf("got PIDs %v, %d directories and error %v; expected 4 PIDs and 1 directory", pids, countEntries(), err)
	}
	for attempt := 0; slices.ContainsFunc(pids, isRunning) || countEntries() > 0; attempt++ {
		if attempt > 3000 {
			t.Fatalf("got %d temporary directories, expected 0 and the exit of PIDs %v", countEntries(), pids)
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func TestCountsCPUTimeOfOrphans(t *testing.T) {
	const limit = 200 * time.Millisecond
	usage, _ := runScript(t, process.Command{CPU: limit}, `(setsid sh -c 'while :; do :; done' &); sleep 50`)
	if !usage.TimedOut || usage.CPU < limit {
		t.Errorf("got usage %+v, expected TimedOut and a CPU time of at least %v", usage, limit)
	}
}

func TestMemoryLimitAppliesToProcessTree(t *testing.T) {
	const allocate = `head -c 40M /dev/zero | tail | sleep 600`
	for script, expected := range map[string]bool{
		"tail /dev/zero | head -c 1":             true,
		allocate + " & " + allocate + " & wait":  true, // only the sum exceeds the limit
		"head -c 8M /dev/zero | tail >/dev/null": false,
	} {
		usage, _ := runScript(t, process.Command{Memory: 64 << 20}, script)
		if usage.OutOfMemory != expected || usage.TimedOut {
			t.Errorf("%s: got usage %+v, expected OutOfMemory %t and no timeout", script, usage, expected)
		}
	}
}
