package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/satchel/satchel/internal/memory"
	"github.com/satchel/satchel/internal/render"
	"github.com/satchel/satchel/solvers/work"
)

// searchFlags are common to the commands that search until they are stopped.
type searchFlags struct {
	timeout duration
	memory  byteSize
	json    bool
	stats   bool
	profile profileFlag

	deadline      time.Time
	timer         *time.Timer // nil without a timeout
	reservedBytes atomic.Uint64
}

func (f *searchFlags) registerFlags(cmd *cobra.Command, seed *uint64, threads *int, timeoutNote string) {
	flags := cmd.Flags()
	flags.Uint64Var(seed, "seed", 0, "random seed")
	flags.IntVar(threads, "threads", 0, "maximum number of threads (default all cores)")
	flags.Var(&f.timeout, "timeout", "stop after this time, such as 10s or 2m; "+timeoutNote)
	flags.Var(&f.memory, "memory", "memory limit, such as 4GiB (default: the system's limits)")
	flags.BoolVar(&f.json, "json", false, "print one JSON object")
	flags.BoolVar(&f.stats, "stats", false, "print the time and counters of each phase to standard error")
	f.profile.registerFlag(cmd)
}

// startSearch starts the profile, and returns a context that is cancelled at the timeout or the memory limit.
func (f *searchFlags) startSearch(parent context.Context) (ctx context.Context, release func(), err error) {
	memory.RestartWithOneMallocArena()
	stopProfile, err := f.profile.startProfiling()
	if err != nil {
		return nil, nil, err
	}
	statistics := new(work.Statistics)
	if f.stats {
		parent = work.WithStatistics(parent, statistics)
	}
	ctx, cancel := context.WithCancel(parent)
	if f.timeout > 0 {
		timeout := time.Duration(f.timeout)
		f.deadline, f.timer = time.Now().Add(timeout), time.AfterFunc(timeout, cancel)
	}
	// The library inherits the limit from ctx. From here on, f.memory is the effective limit.
	ctx, stopMonitor := memory.LimitProcess(ctx, uint64(f.memory), &f.reservedBytes)
	f.memory = byteSize(memory.GetBudget(ctx))
	return ctx, func() {
		if errors.Is(context.Cause(ctx), memory.ErrLimit) {
			fmt.Fprintln(os.Stderr, "stopped:", memory.ErrLimit)
		}
		if f.timer != nil {
			f.timer.Stop()
		}
		stopMonitor()
		cancel()
		stopProfile()
		if f.stats {
			printStats(statistics.Phases())
		}
	}, nil
}

// reserveForOutput lowers the search's limits by the time and memory that building and printing the answer needs.
// The search keeps at least two thirds of the remaining time.
func (f *searchFlags) reserveForOutput(outputTime time.Duration, outputBytes uint64) {
	f.reservedBytes.Store(outputBytes)
	if f.timer != nil {
		remaining := time.Until(f.deadline)
		f.timer.Reset(max(remaining-outputTime, remaining*2/3))
	}
}

// printStats prints the table of --stats to stderr.
func printStats(phases []work.Phase) {
	t := render.Table{Header: []string{"phase", "seconds", "work", "counters"}}
	for _, p := range phases {
		var counters []string
		for _, c := range p.Counters {
			counters = append(counters, fmt.Sprintf("%d %s", c.Count, c.Name))
		}
		t.Add(p.Name, p.Time.Seconds(), p.Ticks, strings.Join(counters, ", "))
	}
	_ = t.WriteText(os.Stderr) // a failed write to stderr cannot be reported
}
