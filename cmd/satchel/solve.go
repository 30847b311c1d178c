package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/format"
	"github.com/satchel/satchel/encode/instance"
	"github.com/satchel/satchel/encode/opb"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/input"
	"github.com/satchel/satchel/portfolio"
	"github.com/satchel/satchel/solvers/preprocess"
)

const conflictStoppedMessage = "stopped before a minimal unsatisfiable subset was found"

type solveFlags struct {
	searchFlags
	detailFlags
	inputFormat string
	options     portfolio.Options
	selector    selectorFlags
	hintPath    string
	proof       proofFlag
	all         bool
	top         int
}

func newSolveCommand() *cobra.Command {
	var f solveFlags
	cmd := &cobra.Command{
		Use:   "solve [FILE]",
		Short: "Find a minimum-cost model for a WCNF, OPB, WBO, LP or MPS file",
		Long: `Find a minimum-cost model for a WCNF, CNF, OPB, WBO, LP or MPS file, which may
be compressed. "-" or no file is standard input. A timeout, SIGTERM or Ctrl-C
prints the best model so far.

Exit codes: 30 optimum, 20 unsatisfiable, 10 a model that is not proved optimal,
0 unknown or unsupported, 1 error.`,
		Args: cobra.MaximumNArgs(1),
		RunE: f.runCommand,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.options.Solver, "solver", "auto", "one of "+strings.Join(portfolio.Solvers(), ", "))
	flags.StringVar(&f.options.SAT, "sat", "native", "SAT solver for core-guided search: native or gini")
	flags.StringVar(&f.options.Preprocess, "preprocess", "",
		"comma-separated changes to the preprocessing passes: all, none, NAME or no-NAME;\nNAME is one of "+
			strings.Join(preprocess.All.Names(), ", "))
	f.selector.registerFlags(cmd)
	flags.StringVar(&f.hintPath, "hint", "", "file with an initial assignment: a solver's output, or a list of literals")
	flags.BoolVar(&f.all, "all", false, "print every optimal model")
	flags.IntVar(&f.top, "top", 0, "print the `K` best models")
	flags.BoolVar(&f.violated, "violated", false, "print the line numbers of the violated soft constraints")
	registerWhyFlag(cmd, &f.why)
	registerInputFormat(cmd, &f.inputFormat, format.Formula)
	registerParamFlag(cmd, &f.options.Params)
	flags.StringVar(&f.proof.path, "proof", "", "write a VeriPB proof of the answer to this `FILE`")
	cmd.MarkFlagsMutuallyExclusive("all", "top", "proof")
	f.registerFlags(cmd, &f.options.Seed, &f.options.Threads, "0 is no limit")
	return cmd
}

func (f *solveFlags) validateFlags(cmd *cobra.Command) error {
	if cmd.Flags().Changed("top") && f.top < 1 {
		return fmt.Errorf("--top must be at least 1, got %d", f.top)
	}
	if self, err := os.Executable(); err == nil {
		f.options.GophersatCommand = []string{self, portfolio.GophersatSubcommand}
	}
	return cmp.Or(f.proof.prepareProof(&f.options, getVeriPBKind()), f.options.Validate())
}

func (f *solveFlags) runCommand(cmd *cobra.Command, args []string) error {
	if err := f.validateFlags(cmd); err != nil {
		return err
	}
	ctx, release, err := f.startSearch(cmd.Context())
	if err != nil {
		return err
	}
	defer release()
	defer closeProof(&f.options)
	out, path := newReporter(f.json), getInputPath(args)
	var final result
	var list enumeration
	if f.all || f.top > 0 {
		final, list, err = f.enumerateFile(ctx, path, out)
	} else {
		final, err = f.solveFile(ctx, path, out)
	}
	out.clearLiveLine()
	if errors.Is(err, opb.ErrUnsupported) {
		return out.printUnsupported(err)
	} else if err != nil {
		return err
	}
	if final.Status == wcnf.Unsatisfiable && f.why && final.Conflict == nil {
		fmt.Fprintln(os.Stderr, conflictStoppedMessage)
	}
	if f.options.Solver == "treedp" && ctx.Err() == nil && final.Cost != nil && final.Status != wcnf.Optimum {
		fmt.Fprintln(os.Stderr, "treedp stopped: the tables for this formula's decomposition exceed its limits")
	}
	if err := out.printAnswer(final, list.solutions); err != nil {
		return err
	}
	if err := f.proof.writeProof(ctx, f.options.Proof, final.hasProof); err != nil {
		return err
	}
	if list.complete { // also for a decision problem, whose status stays Satisfiable
		return exitCode(wcnf.Optimum.ExitCode())
	}
	return exitCode(final.Status.ExitCode())
}

// checkTimePerLiteral estimates the time per literal to verify the model and release memory after the search.
const checkTimePerLiteral = 15 * time.Nanosecond

func (f *solveFlags) readProblem(ctx context.Context, path string) (p problem, err error) {
	if err := cmp.Or(f.selector.applyFlags(&f.options), f.options.Validate()); err != nil {
		return nil, err
	}
	var lines wcnf.Lines
	read := func(ctx context.Context, source *format.Source) (*instance.Instance, error) {
		if f.violated || f.why || f.options.Proof != nil {
			return readInstance(ctx, source, &lines)
		}
		return readInstance(ctx, source, nil)
	}
	in, err := readPath(ctx, path, f.inputFormat, format.Formula, read)
	if err != nil {
		return nil, err
	}
	if in.IsPlainCNF {
		fmt.Fprintln(os.Stderr, `plain CNF: maximising the satisfied clauses; "satchel sat" decides satisfiability`)
	}
	outputTime := f.getExternalGrace()
	if in.WCNF != nil {
		outputTime += time.Duration(in.WCNF.NumLiterals()) * checkTimePerLiteral
	}
	f.reserveForOutput(outputTime, 0)
	hint, err := f.readHint(ctx, in)
	if err != nil {
		return nil, err
	}
	if f.options.Proof != nil {
		formula, origin, err := translateForProof(in, lines)
		f.options.Proof.Origin = origin
		return &wcnfProblem{f.detailFlags, formula, in, origin.Lines, hint}, err
	}
	return newProblem(ctx, in, lines, hint, f.detailFlags)
}

// getExternalGrace returns the additional time that a stopped search needs for its outside solvers.
func (f *solveFlags) getExternalGrace() time.Duration {
	if len(f.selector.externals) == 0 {
		return 0
	}
	return portfolio.ExternalStopGrace + stopGracePeriod
}

func (f *solveFlags) readHint(ctx context.Context, in *instance.Instance) ([]cnf.Lit, error) {
	if f.hintPath == "" {
		return nil, nil
	}
	file, err := input.Open(f.hintPath)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return in.ReadHint(ctx, file, input.GetDisplayName(f.hintPath))
}

func (f *solveFlags) solveFile(ctx context.Context, path string, out *reporter) (result, error) {
	search := func(onProgress func(result)) (final result, err error) {
		p, err := f.readProblem(ctx, path)
		if err == nil {
			final, err = p.solve(ctx, f.options, onProgress)
		}
		if errors.Is(err, context.Canceled) || errors.Is(err, context.Cause(ctx)) {
			err = nil
		}
		return final, err
	}
	grace := f.getExternalGrace() + f.proof.getProofGrace()
	return superviseSearch(ctx, grace, search, out.printProgress, func(latest result) (result, error) {
		if latest.reconstructModel != nil {
			return latest.reconstructModel()
		}
		return latest, nil
	})
}

// enumeration is the outcome of --all or --top.
type enumeration struct {
	solutions []result // nil if there is no model; empty unless --json is set
	complete  bool
}

// enumerateFile prints solutions as they are found, and returns the first.
func (f *solveFlags) enumerateFile(ctx context.Context, path string, out *reporter) (result, enumeration, error) {
	var first result
	list, count := enumeration{solutions: []result{}}, 0
	p, err := runUntilCancelled(ctx, func() (problem, error) { return f.readProblem(ctx, path) })
	if err == nil {
		for solution, searchErr := range p.enumerateSolutions(ctx, f.options, f.all) {
			err = searchErr
			if err == nil {
				err = out.printSolution(solution)
			}
			if err != nil {
				break
			}
			count++
			if count == 1 {
				first = solution
			}
			if f.json {
				list.solutions = append(list.solutions, solution)
			}
			if count == f.top {
				break
			}
		}
	}
	switch stopped := err != nil && ctx.Err() != nil; {
	case stopped && count > 0:
		first.Status, err = wcnf.Satisfiable, nil
	case stopped:
		err = nil
	case err == nil && count == 0 && f.why:
		first, err = p.solve(ctx, f.options, func(result) {})
		list.solutions = nil
	case err == nil && count == 0:
		first.Status, list.solutions = wcnf.Unsatisfiable, nil
	default:
		list.complete = true
	}
	return first, list, err
}
