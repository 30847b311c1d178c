package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/satchel/satchel/internal/input"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/portfolio"
)

const runMainVariable = "SATCHEL_TEST_AS_PROGRAM"

// TestMain runs main instead of the tests if runMainVariable is set. Child processes inherit the variable.
func TestMain(m *testing.M) {
	if os.Getenv(runMainVariable) != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

const smallFormula = "h 1 2 0\nh -1 3 0\n5 -2 0\n3 -3 0\n4 1 -3 0\n"

type commandResult struct {
	stdout, stderr string
	code           int
}

func newTestCommand(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), self, args...)
	cmd.Env = append(os.Environ(), runMainVariable+"=1")
	return cmd
}

func runCommand(t *testing.T, cmd *exec.Cmd) commandResult {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return commandResult{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func runSatchel(t *testing.T, stdin string, args ...string) commandResult {
	t.Helper()
	cmd := newTestCommand(t, args...)
	cmd.Stdin = strings.NewReader(stdin)
	return runCommand(t, cmd)
}

func writeTempFile(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "input")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// formatHardFormula returns testutil.HardRandomFormula in the WCNF format.
func formatHardFormula(t *testing.T) string {
	t.Helper()
	var text strings.Builder
	if err := testutil.HardRandomFormula().Write(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestOutputAndExitCodes(t *testing.T) {
	const cycle = "p tw 4 4\n1 2\n2 3\n3 4\n4 1\n"
	path, graph, largeFile := writeTempFile(t, smallFormula), writeTempFile(t, cycle), writeTempFile(t, "")
	if err := os.Truncate(largeFile, 1<<28); err != nil {
		t.Fatal(err)
	}
	const optimum = "o 3\ns OPTIMUM FOUND\nv 101\n"
	for _, c := range []struct {
		stdin    string
		args     []string
		expected commandResult // a suffix of stdout, and a prefix of stderr
	}{
		{"", []string{"solve", path}, commandResult{optimum, "", 30}},
		{"", []string{path, "60"}, commandResult{optimum, "", 30}},
		{smallFormula, nil, commandResult{optimum, "", 30}},
		{smallFormula, []string{"solve", "-", "--sat", "gini", "--timeout", "2m", "--memory", "2GiB", "--seed", "4"},
			commandResult{optimum, "", 30}},
		{"", []string{"solve"}, commandResult{"o 0\ns OPTIMUM FOUND\nv \n", "", 30}},
		{"h 1 0\nh -1 0\n", []string{"solve"}, commandResult{"s UNSATISFIABLE\n", "", 20}},
		{"p wcnf 1 5 9\n9 1 0\n", []string{"solve"},
			commandResult{"v 1\n", "<stdin>:1: warning: the header declares 5 clauses", 30}},
		{"h 1 0\n4 x 0\n", []string{"solve"}, commandResult{"", `<stdin>:2: expected a literal, found "x"`, 1}},
		{"", []string{"solve", "missing.wcnf"}, commandResult{"", "missing.wcnf: ", 1}},
		{"", []string{"slove"},
			commandResult{"", `slove: unknown command, and no such file; did you mean "solve"?`, 1}},
		{"", []string{"transform", "x"}, commandResult{"", "transform: unknown command", 1}},
		{"", []string{"transform", "x", "y", "--to", "z"}, commandResult{"", "transform: unknown command", 1}},
		{"", []string{"solve", "--solver", "x"}, commandResult{"", `unknown solver "x"`, 1}},
		{"", []string{"solve", "--timeout", "-1"}, commandResult{"", `invalid argument "-1"`, 1}},
		{"", []string{"solve", "--memory", "4096"}, commandResult{"", `invalid argument "4096"`, 1}},
		{"1073741824 1 0\n", []string{"solve", "--solver", "gophersat"},
			commandResult{"", "gophersat needs soft weights", 1}},
		{"h 268435456 0\nh -268435456 0\n", []string{"solve", "--why", "--memory", "400MiB"},
			commandResult{"line 2\ns UNSATISFIABLE\n", "", 20}},
		{"h 67108865 0\n", []string{"solve", "--all"},
			commandResult{"", "the formula has 67108865 variables; the limit", 1}},
		{"1\nx\n", []string{"solve", path, "--hint", "-"}, commandResult{"", `<stdin>:2: "x" is neither`, 1}},
		{"", []string{"solve", path, "--model", largeFile, "--memory", "100MiB"},
			commandResult{"", largeFile + ": damaged, or not a selection model", 1}},
		{optimum, []string{"verify", path},
			commandResult{"valid: the model satisfies all hard clauses and costs 3\n", "", 0}},
		{"s OPTIMUM FOUND\no 1\nv 101", []string{"verify", path, "-"}, commandResult{"but its model costs 3\n", "", 1}},
		{"s UNSATISFIABLE", []string{"verify", path, "--json"}, commandResult{"there is no model\"}\n", "", 2}},
		{cycle, []string{"treewidth"}, commandResult{"b 1 2 3 4\nb 2 1 2 4\n1 2\n", "", 0}},
		{smallFormula, []string{"treewidth", "--exact", "--json"}, commandResult{"}\n", "", 0}},
		{cycle, []string{"treewidth", "--nice", "--format", "dot"}, commandResult{";\n}\n", "", 0}},
		{"p tw 3 1\n1 7\n", []string{"treewidth"}, commandResult{"", `<stdin>:2: vertex "7"`, 1}},
		{cycle, []string{"treewidth", "--lb", "5"},
			commandResult{"", "lb, lt, st, sf, ni, reach, breadth and heat belong to the fixed policy", 1}},
		{"s td 1 4 4\nb 1 1 2 3 4\n", []string{"verify", graph},
			commandResult{"valid: a tree decomposition of width 3\n", "", 0}},
		{"s td 2 2 4\nb 1 1 2\nb 2 3 4\n1 2\n", []string{"verify", graph},
			commandResult{"wrong: edge 2-3 is in no bag\n", "", 1}},
		{"s td 1 4 4\nb 1 1 2 3 4\n", []string{"treewidth", graph, "--initial", "-", "--json"},
			commandResult{`"edges":[[1,2]]}` + "\n", "", 0}},
	} {
		got := runSatchel(t, c.stdin, c.args...)
		if got.code != c.expected.code || !strings.HasSuffix(got.stdout, c.expected.stdout) ||
			!strings.HasPrefix(got.stderr, c.expected.stderr) ||
			(got.stdout == "") != (c.expected.stdout == "") || (got.stderr == "") != (c.expected.stderr == "") {
			t.Errorf("%q: got %+v, expected %+v", c.args, got, c.expected)
		}
	}
}

func TestJSONOutputPreserves64BitCosts(t *testing.T) {
	var got struct {
		Status     string
		Cost       *uint64
		LowerBound *uint64 `json:"lower_bound"`
		Model      *string
	}
	out := runSatchel(t, "9223372036854775807 1 0\n9223372036854775806 -1 0\n", "solve", "--json")
	if err := json.Unmarshal([]byte(out.stdout), &got); err != nil {
		t.Fatal(err)
	}
	if got.Status != "optimum" || *got.Cost != 1<<63-2 || *got.LowerBound != 1<<63-2 || *got.Model != "1" ||
		out.code != 30 {
		t.Errorf("got %+v, expected the optimum 2^63-2", out)
	}
}

func TestSignalPrintsTheBestModel(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no POSIX signals")
	}
	path := writeTempFile(t, formatHardFormula(t))
	for _, solver := range portfolio.Solvers() {
		cmd := newTestCommand(t, "solve", path, "--solver", solver)
		pipe, err := cmd.StdoutPipe()
		if err != nil || cmd.Start() != nil {
			t.Fatal(err)
		}
		stdout := bufio.NewReader(pipe)
		var first string
		for err == nil && !strings.HasPrefix(first, "o ") {
			first, err = stdout.ReadString('\n')
		}
		if err := cmd.Process.Signal([]os.Signal{syscall.SIGTERM, os.Interrupt}[len(solver)%2]); err != nil {
			t.Fatal(err)
		}
		_ = cmd.Process.Signal(syscall.SIGTERM) // as a wrapper forwards it; the process may have ended
		rest, _ := io.ReadAll(stdout)
		_ = cmd.Wait()
		verdict := runSatchel(t, first+string(rest), "verify", path)
		if cmd.ProcessState.ExitCode() != 10 || verdict.code != 0 {
			t.Errorf("%s: got %v after %q and the verdict %+v, expected exit code 10 and a valid model",
				solver, cmd.ProcessState, first, verdict)
		}
	}
}

// newBlockedCommand returns a command whose standard input stays open, so that reading it blocks.
func newBlockedCommand(t *testing.T, args ...string) (*exec.Cmd, io.Writer) {
	t.Helper()
	cmd := newTestCommand(t, args...)
	stdin, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	return cmd, stdin
}

func TestTimeoutInterruptsBlockedRead(t *testing.T) {
	path := writeTempFile(t, smallFormula)
	for _, args := range [][]string{{}, {"--all"}, {path, "--hint", "-"}, {path, "--model", "-"}} {
		cmd, _ := newBlockedCommand(t, append([]string{"solve", "--timeout", "0.05"}, args...)...)
		if got := runCommand(t, cmd); got != (commandResult{"s UNKNOWN\n", "", 0}) {
			t.Errorf("%q: got %+v, expected s UNKNOWN", args, got)
		}
	}
	cmd, _ := newBlockedCommand(t, "treewidth", path, "--pool", "-", "--timeout", "0.05")
	if got := runCommand(t, cmd); got.code != 1 || !strings.Contains(got.stderr, "stopped before the input was read") {
		t.Errorf("got %+v, expected an error about the unread input", got)
	}
}

func TestSignalInterruptsBlockedRead(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no POSIX signals")
	}
	path := writeTempFile(t, smallFormula)
	for _, args := range [][]string{{"features"}, {"explain"}, {"verify", path}, {"selector", "show", "-"}} {
		cmd, stdin := newBlockedCommand(t, args...)
		go func() {
			_, _ = io.WriteString(stdin, strings.Repeat("\n", 1<<21)) // returns once the command is reading
			_ = cmd.Process.Signal(os.Interrupt)
		}()
		if got := runCommand(t, cmd); got.code != 1 || !strings.Contains(got.stderr, "interrupt") {
			t.Errorf("%q: got %+v, expected an interrupt error", args, got)
		}
	}
}

func TestTimeoutPrintsTheBestDecomposition(t *testing.T) {
	path := writeTempFile(t, formatHardFormula(t))
	got := runSatchel(t, "", "treewidth", path, "--timeout", "1")
	if verdict := runSatchel(t, got.stdout, "verify", path); got.code != 0 || verdict.code != 0 {
		t.Errorf("got stderr %q and the verdict %+v, expected a valid decomposition", got.stderr, verdict)
	}
}

func TestMemoryLimitStopsReading(t *testing.T) {
	text := formatHardFormula(t) + strings.Repeat("h 1 2 3 4 5 6 7 8 9 0\n", 1_000_000)
	got := runSatchel(t, text, "solve", "--memory", "16MiB")
	if got != (commandResult{"s UNKNOWN\n", "stopped: the memory limit was reached\n", 0}) {
		t.Errorf("got %+v, expected s UNKNOWN at the memory limit", got)
	}
}

func TestGraphExceedingMemoryLimitIsRejected(t *testing.T) {
	path := writeTempFile(t, "p tw 500000 1\n1 2\n")
	got := runSatchel(t, "", "treewidth", path, "--memory", "64MiB")
	if got.code != 1 || !strings.Contains(got.stderr, "needs about 95 MiB") {
		t.Errorf("got %+v, expected an error about the required memory", got)
	}
	got = runSatchel(t, "", "treewidth", path, "--memory", "96MiB")
	if got.code != 0 || !strings.HasPrefix(got.stdout, "c width 1\n") {
		t.Errorf("got exit code %d and stderr %q, expected width 1", got.code, got.stderr)
	}
}

func TestProfileFlagWritesEachKind(t *testing.T) {
	for kind, name := range map[string]string{"cpu": "cpu.pprof", "mem": "mem.pprof", "trace": "trace.out"} {
		cmd := newTestCommand(t, "solve", writeTempFile(t, smallFormula), "--profile", kind)
		cmd.Dir = t.TempDir()
		got := runCommand(t, cmd)
		if info, err := os.Stat(filepath.Join(cmd.Dir, name)); err != nil || info.Size() == 0 || got.code != 30 {
			t.Errorf("%s: got %+v and error %v, expected a non-empty %s", kind, got, err, name)
		}
	}
}

func TestProfileWriteErrorIsReported(t *testing.T) {
	cmd := newTestCommand(t, "solve", writeTempFile(t, smallFormula), "--profile", "cpu")
	cmd.Dir = t.TempDir()
	_, err := os.Stat("/dev/full")
	if err != nil || os.Symlink("/dev/full", filepath.Join(cmd.Dir, "cpu.pprof")) != nil {
		t.Skip("/dev/full is not available")
	}
	got := runCommand(t, cmd)
	if !strings.Contains(got.stderr, "cpu.pprof is incomplete") || !strings.Contains(got.stdout, "s OPTIMUM") {
		t.Errorf("got %+v, expected a warning and the optimum", got)
	}
}

func TestMemoryProfileIncludesSearch(t *testing.T) {
	cmd := newTestCommand(t, "solve", writeTempFile(t, formatHardFormula(t)), "--solver", "treedp", "--profile", "mem")
	cmd.Dir = t.TempDir()
	runCommand(t, cmd)
	profile, err := input.ReadAll(filepath.Join(cmd.Dir, "mem.pprof"))
	if err != nil || !strings.Contains(string(profile), "solvers.NewSoftSet") {
		t.Errorf("expected solvers.NewSoftSet in the memory profile; read error %v", err)
	}
}

func TestBenchSolvesAllExamples(t *testing.T) {
	got := runSatchel(t, "", "bench", "run", "../../examples", "--solver", "auto", "--solver", "cashw", "--timeout", "5m",
		"--known", "../../examples/optima.csv", "--out", t.TempDir(), "--jobs", "2", "--json")
	examples, _ := filepath.Glob("../../examples/*.wcnf")
	if got.code != 0 || strings.Count(got.stdout, fmt.Sprintf(`"solved":%d,`, len(examples))) != 3 {
		t.Errorf("got %+v, expected all examples solved by both solvers", got)
	}
}

func TestInfiniteCSVInputIsRejected(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no /dev/zero")
	}
	got := runSatchel(t, "", "selector", "eval", "/dev/zero", "/dev/zero", "--cutoff", "1")
	if got.code != 1 || !strings.Contains(got.stderr, "exceeds 256 MiB") {
		t.Errorf("got %+v, expected an error about the input size", got)
	}
}
