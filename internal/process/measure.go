// Package process runs a program under time and memory limits, measures the resource usage of its whole process
// tree, and terminates that tree. It needs no privileges.
package process

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"
)

const (
	// KillGrace is the time between SIGTERM and SIGKILL, in which a solver prints its model.
	KillGrace = time.Second
	// A gap of suspensionThreshold between two samples means that the monitor was suspended.
	suspensionThreshold = 5 * time.Second
	// markerPrefix starts the name of the environment variable that identifies descendants in any process group. The
	// name is unique, so that monitors can be nested.
	markerPrefix = "SATCHEL_RUN_"
)

// Command is a program to measure, with its limits.
type Command struct {
	Args []string
	Dir  string // working directory; "" is that of the current process
	// InputPath, if set, replaces each Placeholder in Args. If there is none, that file is the standard input.
	InputPath string
	Wall, CPU time.Duration
	Memory    uint64 // limit on the resident bytes of the process tree; 0 is no limit
	// ReadOutput consumes the standard output of the program, which was started at start.
	ReadOutput func(stdout io.Reader, start time.Time)
	Requests   <-chan Request // may be nil
}

// Request changes the state of a running program.
type Request uint8

// The requests. Pause and Resume have no effect on a system without signals.
const (
	Pause Request = iota
	Resume
	Terminate // as at the time limit
)

// Usage is the exit status and resource usage of a program.
type Usage struct {
	CPU, Wall   time.Duration
	PeakMemory  uint64 // bytes; 0 if unknown
	TimedOut    bool   // Command.Wall or Command.CPU was reached
	OutOfMemory bool   // Command.Memory was exceeded, or the kernel's OOM killer ended the program
	Suspended   bool   // the monitor was suspended during the run, so the times are invalid
	ExitCode    int    // -1 after a signal
	ExitStatus  string
	StderrTail  string
}

// HasFailed reports whether a solver ended by a signal, or with an exit code that the MaxSAT Evaluation does not use.
func (u Usage) HasFailed() bool { return u.ExitCode < 0 || u.ExitCode > 30 || u.ExitCode%10 != 0 }

// DescribeExit returns the exit status, with the last line of standard error.
func (u Usage) DescribeExit() string {
	lines := strings.FieldsFunc(u.StderrTail, func(r rune) bool { return r == '\n' || r == '\r' })
	if len(lines) == 0 {
		return u.ExitStatus
	}
	return fmt.Sprintf("%s: %.200q", u.ExitStatus, lines[len(lines)-1])
}

// Monitor measures one program at a time.
type Monitor struct {
	marker   string
	watchdog *watchdog
}

// NewMonitor returns a monitor, which the caller must Close.
func NewMonitor() (*Monitor, error) {
	marker := markerPrefix + rand.Text() + "=1"
	w, err := startProcessWatchdog(marker)
	return &Monitor{marker, w}, err
}

// Close releases the monitor.
func (m *Monitor) Close() error { return m.watchdog.stop() }

// Run measures a program. It returns an error if the program cannot start or ctx is cancelled.
func (m *Monitor) Run(ctx context.Context, c Command) (Usage, error) {
	if err := ctx.Err(); err != nil {
		return Usage{}, err
	}
	args, hasPlaceholder := expandPlaceholders(c.Args, c.InputPath)
	cmd := exec.Command(args[0], args[1:]...) //nolint:noctx // supervisor kills the whole process tree
	cmd.Dir, cmd.Env = c.Dir, append(os.Environ(), m.marker)
	if c.InputPath != "" && !hasPlaceholder {
		file, err := os.Open(c.InputPath)
		if err != nil {
			return Usage{}, err
		}
		defer file.Close()
		cmd.Stdin = file
	}
	// With explicit pipes, cmd.Wait returns when the program exits, even if a descendant still holds them.
	stdout, stdoutWriter, err := os.Pipe()
	if err != nil {
		return Usage{}, err
	}
	defer stdout.Close()
	stderr, stderrWriter, err := os.Pipe()
	if err != nil {
		return Usage{}, errors.Join(err, stdoutWriter.Close())
	}
	defer stderr.Close()
	cmd.Stdout, cmd.Stderr = stdoutWriter, stderrWriter
	useNewProcessGroup(cmd)
	s := supervisor{limits: c, tree: newProcessTree(m.marker), start: time.Now()}
	if err := errors.Join(cmd.Start(), stdoutWriter.Close(), stderrWriter.Close()); err != nil {
		return Usage{}, err
	}
	m.watchdog.setProcessGroup(cmd.Process.Pid)
	defer m.watchdog.setProcessGroup(0)
	s.tree.setLeader(cmd.Process)

	var stderrTail tailBuffer
	var readers sync.WaitGroup
	readers.Go(func() {
		c.ReadOutput(stdout, s.start)
		_, _ = io.Copy(io.Discard, stdout) // the program must not block if ReadOutput returns early
	})
	readers.Go(func() { _, _ = io.Copy(&stderrTail, stderr) }) // fails only when closed below
	usage := s.waitForExit(ctx, cmd)
	// Only a process that could not be killed can still hold the pipes open.
	defer time.AfterFunc(suspensionThreshold, func() { stdout.Close(); stderr.Close() }).Stop()
	readers.Wait()
	usage.StderrTail = string(stderrTail)
	return usage, ctx.Err()
}

// tailBuffer keeps the last bytes written to it.
type tailBuffer []byte

func (t *tailBuffer) Write(p []byte) (int, error) {
	const minSize = 1 << 16 // enough for an error message that is followed by a stack trace
	*t = append(*t, p...)
	if len(*t) > 2*minSize {
		*t = append((*t)[:0], (*t)[len(*t)-minSize:]...)
	}
	return len(p), nil
}
