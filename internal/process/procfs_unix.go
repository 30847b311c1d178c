//go:build unix

package process

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// This file reads Linux's /proc. A process may exit between any two reads, so a read error counts as absence.

// process holds the fields of /proc/PID/stat that a monitor needs.
type process struct {
	parent, group int
	startTime     int // distinguishes it from a later process with the same PID
	isZombie      bool
	cpu           time.Duration // includes the children that it has waited for
	resident      uint64
}

// clockTick is 1/USER_HZ, which Linux fixes at 10 ms for user space.
const clockTick = 10 * time.Millisecond

func getProcPath(pid int, name string) string { return "/proc/" + strconv.Itoa(pid) + "/" + name }

func listPIDs() (pids []int) {
	dir, err := os.Open("/proc")
	if err != nil {
		return nil
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(-1)
	for _, name := range names {
		if pid, err := strconv.Atoi(name); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

func readProcess(pid int) (p process, exists bool) {
	stat, _ := os.ReadFile(getProcPath(pid, "stat"))
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:]) // the command name may contain any byte
	if len(fields) < 22 {
		return p, false
	}
	getInt := func(number int) int { // number is the field number in proc(5)
		value, _ := strconv.Atoi(string(fields[number-3]))
		return value
	}
	return process{
		parent: getInt(4), group: getInt(5), startTime: getInt(22), isZombie: fields[0][0] == 'Z' && getInt(20) <= 1,
		cpu:      clockTick * time.Duration(getInt(14)+getInt(15)+getInt(16)+getInt(17)),
		resident: uint64(getInt(24)) * uint64(os.Getpagesize()),
	}, true
}

// hasVariable searches a process's environment for variable. isCertain is false if it is empty, as during exec.
func hasVariable(pid int, variable string) (found, isCertain bool) {
	environment, err := os.ReadFile(getProcPath(pid, "environ"))
	return bytes.Contains(environment, []byte(variable)), err != nil || len(environment) > 0
}

// handlesSIGTERM reports whether a process catches, ignores or blocks SIGTERM.
func handlesSIGTERM(pid int) bool {
	status, _ := os.ReadFile(getProcPath(pid, "status"))
	for _, label := range []string{"\nSigCgt:", "\nSigIgn:", "\nSigBlk:"} {
		if scanNumber(status, label, "%x")>>(syscall.SIGTERM-1)&1 == 1 {
			return true
		}
	}
	return false
}

// readPipeID identifies the pipe that a process has open as descriptor. It returns "" for any other file.
func readPipeID(pid, descriptor int) string {
	target, _ := os.Readlink(getProcPath(pid, "fd/"+strconv.Itoa(descriptor)))
	if !strings.HasPrefix(target, "pipe:") {
		return ""
	}
	return target
}

// scanNumber returns the number that follows label in text, in the notation of the fmt verb, or 0.
func scanNumber(text []byte, label, verb string) (n uint64) {
	_, rest, _ := bytes.Cut(text, []byte(label))
	_, _ = fmt.Sscanf(string(rest[:min(len(rest), 40)]), verb, &n)
	return n
}

// readNumber returns the decimal number that follows label in the file at path, or 0.
func readNumber(path, label string) uint64 {
	text, _ := os.ReadFile(path)
	return scanNumber(text, label, "%d")
}

func readPeakMemory(pid string) uint64 { return readNumber("/proc/"+pid+"/status", "VmHWM:") << 10 }

func readOOMKillCount() uint64 { return readNumber("/proc/vmstat", "\noom_kill ") }
