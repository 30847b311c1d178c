//go:build unix

package process

import (
	"fmt"
	"io"
	"os/exec"
)

// watchdogPrologue waits for EOF on standard input, which occurs when the parent exits.
const watchdogPrologue = `trap '' HUP INT QUIT TERM
while read -r line; do last_line=$line; done
`

// killScript kills the process group on the last input line, and every process with $1 in its environment.
const killScript = `[ "${last_line:-0}" = 0 ] && exit 0
kill -s KILL -- "-$last_line"
for file in $(grep -lF "$1" /proc/[0-9]*/environ); do
	pid=${file#/proc/}
	kill -s KILL "${pid%/*}"
done`

// removeScript removes the directory $1.
const removeScript = `command -p rm -rf -- "$1"`

// watchdog is a child process that cleans up after the current process, even after SIGKILL.
type watchdog struct {
	cmd   *exec.Cmd
	stdin io.WriteCloser
}

func startProcessWatchdog(marker string) (*watchdog, error) { return startWatchdog(killScript, marker) }

func startDirectoryWatchdog(dir string) (*watchdog, error) { return startWatchdog(removeScript, dir) }

func startWatchdog(script, argument string) (*watchdog, error) {
	//nolint:noctx // it must outlive the current process
	cmd := exec.Command("/bin/sh", "-c", "last_line=\n"+watchdogPrologue+script, "satchel-watchdog", argument)
	useNewProcessGroup(cmd)
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	return &watchdog{cmd, stdin}, cmd.Start()
}

// setProcessGroup sets the process group that killScript kills; 0 is none.
func (w *watchdog) setProcessGroup(group int) {
	_, _ = fmt.Fprintln(w.stdin, group) // a measurement is valid without its watchdog
}

// stop ends the watchdog without running its script.
func (w *watchdog) stop() error {
	err := w.cmd.Process.Kill()
	_ = w.cmd.Wait() // it reports the signal, and closes stdin
	return err
}
