package process

import (
	"context"
	"os"
	"os/exec"
	"time"
)

// supervisor enforces the limits of one run, and accumulates its usage.
type supervisor struct {
	limits Command
	tree   *processTree
	start  time.Time
	usage  Usage

	leaderState *os.ProcessState // nil until the leader has exited
	killed      bool             // SIGKILL was sent
	isPaused    bool
}

// waitForExit samples the process tree of the started cmd until the run ends, and then kills the remainder of the
// tree. Before the time limit, a run ends when the leader exits. After SIGTERM it ends when every process has
// exited or KillGrace has passed, because the leader may be a wrapper that exits before the solver has printed.
func (s *supervisor) waitForExit(ctx context.Context, cmd *exec.Cmd) Usage {
	leaderExit := make(chan time.Time)
	go func() {
		_ = cmd.Wait() // cmd.ProcessState has the exit status
		leaderExit <- time.Now()
	}()
	deadline, poll := time.NewTimer(s.limits.Wall), time.NewTimer(time.Millisecond)
	defer deadline.Stop()
	defer poll.Stop()
	cancelled, lastEvent := ctx.Done(), s.start
	for {
		var now time.Time
		select {
		case <-poll.C:
			s.sampleUsage()
			if s.exceedsMemoryLimit() {
				s.killTree()
			} else if s.usage.CPU > s.limits.CPU && !s.usage.TimedOut {
				s.startGracePeriod(deadline)
			}
			now = time.Now()
		case <-cancelled:
			cancelled, now = nil, time.Now()
			s.killTree()
		case <-deadline.C:
			if s.usage.TimedOut {
				s.killTree()
			} else {
				s.startGracePeriod(deadline)
			}
			now = time.Now()
		case request := <-s.limits.Requests:
			s.applyRequest(request, deadline)
			now = time.Now()
		case now = <-leaderExit:
			s.leaderState = cmd.ProcessState
		}
		s.usage.Suspended = s.usage.Suspended || now.Sub(lastEvent) > suspensionThreshold
		lastEvent = now
		if s.leaderState != nil && (!s.usage.TimedOut || s.killed || !s.tree.isRunning()) {
			return s.finishRun(now)
		}
		poll.Reset(s.computePollInterval())
	}
}

func (s *supervisor) computePollInterval() time.Duration {
	maxPollInterval := 100 * time.Millisecond
	if s.limits.Memory > 0 || s.leaderState != nil {
		maxPollInterval /= 5
	}
	return min(time.Millisecond+time.Since(s.start)/8, maxPollInterval)
}

func (s *supervisor) applyRequest(request Request, deadline *time.Timer) {
	if request == Terminate && !s.usage.TimedOut {
		s.startGracePeriod(deadline)
	}
	if isPaused := request == Pause; isPaused != s.isPaused {
		s.isPaused = isPaused
		s.tree.setPaused(isPaused)
	}
}

func (s *supervisor) startGracePeriod(deadline *time.Timer) {
	s.usage.TimedOut = true
	s.tree.terminate()
	deadline.Reset(KillGrace)
}

func (s *supervisor) killTree() {
	s.killed = true
	s.tree.kill()
}

func (s *supervisor) exceedsMemoryLimit() bool {
	return s.limits.Memory > 0 && s.usage.PeakMemory > s.limits.Memory
}

func (s *supervisor) sampleUsage() {
	cpu, resident := s.tree.sampleUsage()
	if s.limits.Memory > 0 && resident > s.limits.Memory {
		resident = s.tree.readProportionalMemory()
	}
	if s.leaderState != nil {
		cpu += s.leaderState.UserTime() + s.leaderState.SystemTime()
	}
	s.usage.CPU, s.usage.PeakMemory = max(s.usage.CPU, cpu), max(s.usage.PeakMemory, resident)
}

// finishRun kills the remaining processes of a run that ended at end, and returns its usage.
func (s *supervisor) finishRun(end time.Time) Usage {
	s.sampleUsage()
	s.tree.killAndWait()
	u, state := &s.usage, s.leaderState
	u.Wall, u.PeakMemory = end.Sub(s.start), max(u.PeakMemory, getFinalPeakMemory(state))
	u.ExitCode, u.ExitStatus = state.ExitCode(), state.String()
	u.OutOfMemory = s.exceedsMemoryLimit() || !u.TimedOut && s.tree.wasOOMKilled(state)
	u.TimedOut = u.TimedOut || u.CPU > s.limits.CPU
	return *u
}
