package process

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"
)

func TestRequestsReachAllDescendants(t *testing.T) {
	monitor, err := NewMonitor()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = monitor.Close() }()
	requests := make(chan Request)
	// waitForState returns whether the process pid is in the state of proc(5) within 10 s.
	waitForState := func(pid int, state string) bool {
		for deadline := time.Now().Add(10 * time.Second); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
			if stat, _ := os.ReadFile(getProcPath(pid, "stat")); strings.Contains(string(stat), ") "+state) {
				return true
			}
		}
		return false
	}
	usage, err := monitor.Run(t.Context(), Command{
		Args: []string{"sh", "-c", "setsid sh -c 'echo $$; while :; do :; done' & wait"},
		Wall: time.Minute, CPU: time.Minute, Requests: requests,
		ReadOutput: func(stdout io.Reader, _ time.Time) {
			var pid int
			_, _ = fmt.Fscan(stdout, &pid)
			for _, request := range []Request{Pause, Resume, Pause} {
				requests <- request
				if state := map[Request]string{Pause: "T", Resume: "R"}[request]; !waitForState(pid, state) {
					t.Errorf("request %d: got another state of process %d, expected %s", request, pid, state)
				}
			}
			requests <- Terminate
		},
	})
	if err != nil || usage.ExitStatus != "signal: terminated" {
		t.Errorf("got %+v and error %v, expected termination by SIGTERM", usage, err)
	}
}
