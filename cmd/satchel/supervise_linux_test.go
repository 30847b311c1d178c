package main

import (
	"fmt"
	"io"
	"os/exec"
	"strings"
	"testing"
)

// newLimitedCommand returns a command that runs satchel under "ulimit option kibibytes".
func newLimitedCommand(t *testing.T, option string, kibibytes int, args ...string) *exec.Cmd {
	t.Helper()
	wrapCommand := func(args ...string) *exec.Cmd {
		program, script := newTestCommand(t, args...), fmt.Sprintf(`ulimit %s %d && exec "$@"`, option, kibibytes)
		cmd := exec.CommandContext(t.Context(), "sh", append([]string{"-c", script, "sh"}, program.Args...)...)
		cmd.Env = program.Env
		return cmd
	}
	if err := wrapCommand("help").Run(); err != nil { // as with the race detector
		t.Skipf("the Go runtime does not start under ulimit %s %d: %v", option, kibibytes, err)
	}
	return wrapCommand(args...)
}

// repeatingReader is an infinite repetition of a text.
type repeatingReader struct{ text, rest string }

func (r *repeatingReader) Read(buffer []byte) (int, error) {
	if r.rest == "" {
		r.rest = r.text
	}
	count := copy(buffer, r.rest)
	r.rest = r.rest[count:]
	return count, nil
}

func TestResourceLimitsStopTheRunByDefault(t *testing.T) {
	for option, kibibytes := range map[string]int{"-v": 1_700_000, "-d": 250_000} {
		cmd := newLimitedCommand(t, option, kibibytes, "solve", "--memory", "100GiB")
		clauses := &repeatingReader{text: strings.Repeat("h 1 2 3 4 5 6 7 8 9 0\n", 1000)}
		cmd.Stdin = io.LimitReader(clauses, 22*20_000_000)
		expected := commandResult{"s UNKNOWN\n", "stopped: the memory limit was reached\n", 0}
		if got := runCommand(t, cmd); got != expected {
			t.Errorf("ulimit %s: got %+v, expected %+v", option, got, expected)
		}
	}
}

func TestKnapsackRowsHaveAModelUnderAnAddressSpaceLimit(t *testing.T) {
	var rows strings.Builder
	for row := range 30 {
		for i := range 500 {
			fmt.Fprintf(&rows, "+%d x%d ", 1+(row+7)*(i+3)*7919%997, i+1)
		}
		rows.WriteString("<= 120000 ;\n")
	}
	cmd := newLimitedCommand(t, "-v", 1_800_000, "solve")
	cmd.Stdin = strings.NewReader("* #variable= 500 #constraint= 30\n" + rows.String())
	if got := runCommand(t, cmd); !strings.Contains(got.stdout, "s SATISFIABLE\nv ") {
		t.Errorf("got %+v, expected s SATISFIABLE and a model", got)
	}
}
