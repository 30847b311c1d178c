//go:build unix

package process

import (
	"cmp"
	"maps"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"syscall"
	"time"
)

// useNewProcessGroup makes cmd the leader of a process group, so that signals reach its children.
func useNewProcessGroup(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// processTree is a program and its descendants. A new process is a member if its parent is one, if it is in the
// leader's process group, or if its environment has the marker. Without /proc, only the process group is known.
type processTree struct {
	marker        string
	leader        int
	unrelatedPIDs map[int]bool
	members       map[int]process
	exitedCPUTime time.Duration // CPU time of the exited members that no member reaped
	oomKillCount  uint64        // system-wide count before the leader started
}

func newProcessTree(marker string) *processTree {
	t := &processTree{marker: marker, unrelatedPIDs: map[int]bool{}, oomKillCount: readOOMKillCount()}
	for _, pid := range listPIDs() {
		t.unrelatedPIDs[pid] = true
	}
	return t
}

func (t *processTree) setLeader(leader *os.Process) {
	t.leader = leader.Pid
	delete(t.unrelatedPIDs, t.leader)
	// The OOM killer should choose the solver and not the monitor.
	_ = os.WriteFile(getProcPath(t.leader, "oom_score_adj"), []byte("1000"), 0)
}

func (t *processTree) refreshMembers() {
	unrelatedPIDs, members := make(map[int]bool, len(t.unrelatedPIDs)), map[int]process{}
	for _, pid := range listPIDs() {
		if t.unrelatedPIDs[pid] {
			unrelatedPIDs[pid] = true
			continue
		}
		p, exists := readProcess(pid)
		_, isChild := members[p.parent]
		previous, wasMember := t.members[pid]
		if exists && (wasMember && previous.startTime == p.startTime || isChild || p.group == t.leader) {
			members[pid] = p
		} else if hasMarker, isCertain := hasVariable(pid, t.marker); exists && hasMarker {
			members[pid] = p
		} else if isCertain {
			unrelatedPIDs[pid] = true
		}
	}
	for pid, p := range t.members {
		_, isMember := members[pid]
		_, hadMemberParent := t.members[p.parent]
		if !isMember && !hadMemberParent && pid != t.leader {
			t.exitedCPUTime += p.cpu
		}
	}
	t.unrelatedPIDs, t.members = unrelatedPIDs, members
}

// sampleUsage returns the CPU time so far, and the maximum of the current resident memory and any member's peak.
func (t *processTree) sampleUsage() (cpu time.Duration, resident uint64) {
	t.refreshMembers()
	var peak uint64
	for pid, p := range t.members {
		cpu, resident, peak = cpu+p.cpu, resident+p.resident, max(peak, readPeakMemory(strconv.Itoa(pid)))
	}
	return cpu + t.exitedCPUTime, max(resident, peak)
}

// readProportionalMemory measures memory like sampleUsage, but counts each shared page once (PSS). It is slower.
func (t *processTree) readProportionalMemory() (total uint64) {
	var peak uint64
	for pid := range t.members {
		total += readNumber(getProcPath(pid, "smaps_rollup"), "\nPss:") << 10
		peak = max(peak, readPeakMemory(strconv.Itoa(pid)))
	}
	return max(total, peak)
}

// terminate sends SIGTERM to every member except those that relay a solver's output.
func (t *processTree) terminate() {
	t.refreshMembers()
	relays := t.findOutputRelays()
	if len(relays) == 0 {
		t.signalAll(syscall.SIGTERM)
		return
	}
	// Parents come first, so that a shell has the signal pending when its foreground command exits.
	byStartTime := func(a, b int) int { return cmp.Or(t.members[a].startTime-t.members[b].startTime, a-b) }
	for _, pid := range slices.SortedFunc(maps.Keys(t.members), byStartTime) {
		if !relays[pid] {
			_ = syscall.Kill(pid, syscall.SIGTERM) // the process may have exited
		}
	}
}

// findOutputRelays returns the members that have no SIGTERM handler and may forward the output of a solver that has
// one. These are the solver's ancestors, as in "solver >log; cat log", and the later commands of its pipeline, as in
// "solver | tee log". They exit without a signal once the solver has exited.
func (t *processTree) findOutputRelays() map[int]bool {
	relays, visited, readersByPipe := map[int]bool{}, map[int]bool{}, map[string][]int{}
	var queue []int
	for pid, p := range t.members {
		if pipe := readPipeID(pid, syscall.Stdin); pipe != "" {
			readersByPipe[pipe] = append(readersByPipe[pipe], pid)
		}
		if !p.isZombie && handlesSIGTERM(pid) {
			visited[pid], queue = true, append(queue, pid)
		}
	}
	for i := 0; i < len(queue); i++ {
		readers := readersByPipe[readPipeID(queue[i], syscall.Stdout)]
		for _, pid := range append([]int{t.members[queue[i]].parent}, readers...) {
			if _, isMember := t.members[pid]; isMember && !visited[pid] {
				relays[pid], visited[pid], queue = true, true, append(queue, pid)
			}
		}
	}
	return relays
}

func (t *processTree) setPaused(isPaused bool) {
	if isPaused {
		t.refreshMembers()
		t.signalAll(syscall.SIGSTOP)
	} else {
		t.signalAll(syscall.SIGCONT)
	}
}

func (t *processTree) kill() { t.signalAll(syscall.SIGKILL) }

// signalAll sends signal to each member once.
func (t *processTree) signalAll(signal syscall.Signal) {
	_ = syscall.Kill(-t.leader, signal) // the group may be empty
	for pid, p := range t.members {
		if p.group != t.leader {
			_ = syscall.Kill(pid, signal)
		}
	}
}

// isRunning reports whether any member has not exited.
func (t *processTree) isRunning() bool {
	// If a member forks and exits during a scan of /proc, only the next scan finds its child.
	for range 2 {
		t.refreshMembers()
		for _, p := range t.members {
			if !p.isZombie {
				return true
			}
		}
	}
	return runtime.GOOS != "linux" && syscall.Kill(-t.leader, 0) == nil
}

// killAndWait kills all members, and waits up to suspensionThreshold for them to exit.
func (t *processTree) killAndWait() {
	deadline := time.Now().Add(suspensionThreshold)
	t.kill()
	for t.isRunning() && time.Now().Before(deadline) {
		t.kill()
		time.Sleep(time.Millisecond)
	}
}

// wasOOMKilled reports whether SIGKILL ended the leader, or the program that a shell ran as the leader, while the
// kernel's OOM killer was active.
func (t *processTree) wasOOMKilled(state *os.ProcessState) bool {
	status, _ := state.Sys().(syscall.WaitStatus)
	killed := status.Signaled() && status.Signal() == syscall.SIGKILL || state.ExitCode() == 128+int(syscall.SIGKILL)
	return killed && readOOMKillCount() > t.oomKillCount
}

// getFinalPeakMemory returns the maximum resident set size of an exited process, or 0 if it may be inherited: Linux
// initialises a child's value with its parent's.
func getFinalPeakMemory(state *os.ProcessState) uint64 {
	rusage, ok := state.SysUsage().(*syscall.Rusage)
	if !ok {
		return 0
	}
	peak := uint64(rusage.Maxrss)
	if runtime.GOOS != "darwin" {
		peak <<= 10
	}
	if monitorPeak := readPeakMemory("self"); peak <= monitorPeak+monitorPeak/16 {
		return 0
	}
	return peak
}
