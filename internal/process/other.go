//go:build !unix

package process

import (
	"os"
	"os/exec"
	"time"
)

// Without process groups and SIGTERM, a run is killed at its time limit, and its memory and descendants are unknown.

type processTree struct{ leader *os.Process }

func useNewProcessGroup(*exec.Cmd)                        {}
func getFinalPeakMemory(*os.ProcessState) uint64          { return 0 }
func newProcessTree(string) *processTree                  { return new(processTree) }
func (t *processTree) setLeader(p *os.Process)            { t.leader = p }
func (t *processTree) terminate()                         { t.kill() }
func (t *processTree) kill()                              { _ = t.leader.Kill() }
func (*processTree) sampleUsage() (time.Duration, uint64) { return 0, 0 }
func (*processTree) readProportionalMemory() uint64       { return 0 }
func (*processTree) setPaused(bool)                       {}
func (*processTree) isRunning() bool                      { return false }
func (*processTree) killAndWait()                         {}
func (*processTree) wasOOMKilled(*os.ProcessState) bool   { return false }

type watchdog struct{}

func startProcessWatchdog(string) (*watchdog, error)   { return nil, nil }
func startDirectoryWatchdog(string) (*watchdog, error) { return nil, nil }
func (*watchdog) setProcessGroup(int)                  {}
func (*watchdog) stop() error                          { return nil }
