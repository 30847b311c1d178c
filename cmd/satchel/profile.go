package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/pkg/profile"
	"github.com/spf13/cobra"

	"github.com/satchel/satchel/internal/input"
)

// profileFlag is the --profile flag of every long-running command.
type profileFlag string

func (p *profileFlag) registerFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar((*string)(p), "profile", "", "write a profile to the current directory: cpu, mem or trace")
}

// startProfiling starts the selected profile, if any. stop ends it and writes the file.
func (p profileFlag) startProfiling() (stop func(), err error) {
	var mode func(*profile.Profile)
	var file string
	switch p {
	case "":
		return func() {}, nil
	case "cpu":
		mode, file = profile.CPUProfile, "cpu.pprof"
	case "mem":
		file, mode = "mem.pprof", func(p *profile.Profile) {
			profile.MemProfile(p) // sets the sampling rate, which MemProfileAllocs leaves at 0
			profile.MemProfileAllocs(p)
		}
	case "trace":
		mode, file = profile.TraceProfile, "trace.out"
	default:
		return nil, fmt.Errorf("unknown profile %q: choose from cpu, mem, trace", string(p))
	}
	// The shutdown hook would exit on Ctrl-C before the answer is printed.
	profiler := profile.Start(mode, profile.ProfilePath("."), profile.NoShutdownHook, profile.Quiet)
	return func() {
		if p == "mem" {
			runtime.GC() // a memory profile only covers allocations up to the last collection
		}
		profiler.Stop()
		if err := checkProfileFile(file); err != nil {
			fmt.Fprintf(os.Stderr, "%s is incomplete, possibly because the disk is full: %v\n", file, err)
		} else {
			fmt.Fprintln(os.Stderr, "wrote", file)
		}
	}, nil
}

// checkProfileFile checks that the profile at path is readable, since pkg/profile ignores write errors.
func checkProfileFile(path string) error {
	if info, err := os.Stat(path); err != nil || info.Size() == 0 {
		return cmp.Or(err, errors.New("the file is empty"))
	}
	return input.ReadFile(path, func(r io.Reader) error {
		_, err := io.Copy(io.Discard, r)
		return err
	})
}

// wrapAction returns an action that calls run under the selected profile.
func (p *profileFlag) wrapAction(run action) action {
	return func(cmd *cobra.Command, args []string) error {
		stop, err := p.startProfiling()
		if err != nil {
			return err
		}
		defer stop()
		return run(cmd, args)
	}
}
