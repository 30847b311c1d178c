// Satchel solves weighted MaxSAT and computes tree decompositions. Run "satchel help" for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/satchel/satchel/internal/memory"
)

// signalDebounce is the interval after a stop signal in which further ones are ignored; later ones terminate the
// process. A wrapper such as timeout forwards a signal that its process group has already received.
const signalDebounce = 250 * time.Millisecond

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), listStopSignals()...)
	context.AfterFunc(ctx, func() { time.AfterFunc(signalDebounce, stop) })
	err := newRootCommand().ExecuteContext(ctx)
	if code, ok := errors.AsType[exitCode](err); ok {
		os.Exit(int(code))
	} else if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// listStopSignals returns SIGINT, SIGTERM and, unless it is ignored as under nohup, SIGHUP.
func listStopSignals() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) {
		return []os.Signal{os.Interrupt, syscall.SIGTERM}
	}
	return []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
}

// exitCode is an error that sets the process's exit code and prints no message.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "satchel FILE [SECONDS]",
		Short: "Satchel solves weighted MaxSAT and computes tree decompositions",
		Long: `Satchel solves weighted MaxSAT and computes tree decompositions.

"satchel FILE [SECONDS]" runs "satchel solve" on one thread, with the calling
convention of the MaxSAT Evaluation.`,
		Version:          formatVersion(),
		Args:             cobra.ArbitraryArgs,
		SilenceErrors:    true,
		SilenceUsage:     true,
		RunE:             runEvaluationMode,
		PersistentPreRun: configureGC,
	}
	root.SuggestionsMinimumDistance = 2
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if !cmd.HasParent() {
			if unknown := checkFirstArgument(cmd, cmd.Flags().Args()); unknown != nil {
				return unknown
			}
		}
		return fmt.Errorf("%w (see \"%s --help\")", err, cmd.CommandPath())
	})
	root.AddCommand(newSolveCommand(), newTreewidthCommand(), newVerifyCommand(), newFeaturesCommand(),
		newExplainCommand(), newSelectorCommand(), newTuneCommand(), newBenchCommand(), newParamsCommand(),
		newSATCommand(), newConvertCommand(), newGophersatCommand())
	return root
}

// formatVersion returns the module version, the commit and the Go version of the build.
func formatVersion() string {
	version, commit, suffix := "unknown", "unknown", ""
	if info, ok := debug.ReadBuildInfo(); ok {
		version = info.Main.Version
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				commit = setting.Value
			} else if setting.Key == "vcs.modified" && setting.Value == "true" {
				suffix = " (modified)"
			}
		}
	}
	return fmt.Sprintf("%s, commit %s%s, %s", version, commit, suffix, runtime.Version())
}

// configureGC makes garbage collection more frequent, to reduce peak memory. A multi-threaded search leaves no core
// idle for the collector, so there the setting applies only above minHeapBytes.
func configureGC(cmd *cobra.Command, _ []string) {
	var minHeapBytes uint64
	if threads, err := cmd.Flags().GetInt("threads"); err == nil && threads != 1 {
		minHeapBytes = 64 << 20
	}
	memory.TuneGC(minHeapBytes)
}

// checkFirstArgument returns an error if the root command's first argument is neither a command nor a file.
func checkFirstArgument(root *cobra.Command, args []string) error {
	if len(args) == 0 || args[0] == "-" {
		return nil
	}
	if _, err := os.Stat(args[0]); errors.Is(err, fs.ErrNotExist) {
		suggestion := `see "satchel --help"`
		if similar := root.SuggestionsFor(args[0]); len(similar) > 0 {
			suggestion = fmt.Sprintf("did you mean %q?", similar[0])
		}
		return fmt.Errorf("%s: unknown command, and no such file; %s", args[0], suggestion)
	}
	return nil
}

// runEvaluationMode implements "satchel FILE [SECONDS]".
func runEvaluationMode(cmd *cobra.Command, args []string) error {
	if len(args) == 0 && isTerminal(os.Stdin) {
		return cmd.Help()
	}
	if err := checkFirstArgument(cmd, args); err != nil {
		return err
	}
	if len(args) > 2 {
		return errors.New(`usage: satchel FILE [SECONDS], or a command (see "satchel --help")`)
	}
	var flags solveFlags
	flags.options.Threads = 1
	if len(args) == 2 {
		if err := flags.timeout.Set(args[1]); err != nil {
			return fmt.Errorf("time limit %q: %w", args[1], err)
		}
	}
	return flags.runCommand(cmd, args[:min(len(args), 1)])
}
