package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/format"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/portfolio"
)

type satFlags struct {
	searchFlags
	inputFormat string
	options     portfolio.Options
	proof       proofFlag
	why         bool
}

func newSATCommand() *cobra.Command {
	var f satFlags
	cmd := &cobra.Command{
		Use:   "sat [FILE]",
		Short: "Decide whether a DIMACS CNF file is satisfiable",
		Long: `Decide whether a DIMACS CNF file, which may be compressed, is satisfiable. Every
clause is hard, also in a WCNF file. "-" or no file is standard input. The output
has the format of the SAT Competition.

Exit codes: 10 satisfiable, 20 unsatisfiable, 0 unknown, 1 error.`,
		Args: cobra.MaximumNArgs(1),
		RunE: f.runCommand,
	}
	cmd.Flags().StringVar(&f.inputFormat, "input-format", "",
		"cnf or wcnf (default: detected from the extension, then the header)")
	cmd.Flags().StringVar(&f.proof.path, "proof", "", "write a DRAT proof of unsatisfiability to this `FILE`")
	registerWhyFlag(cmd, &f.why)
	registerParamFlag(cmd, &f.options.Params)
	f.registerFlags(cmd, &f.options.Seed, &f.options.Threads, "0 is no limit")
	return cmd
}

func (f *satFlags) runCommand(cmd *cobra.Command, args []string) error {
	if err := cmp.Or(f.proof.prepareProof(&f.options, getDRATKind()), f.options.Validate()); err != nil {
		return err
	}
	ctx, release, err := f.startSearch(cmd.Context())
	if err != nil {
		return err
	}
	defer release()
	defer closeProof(&f.options)
	start := time.Now()
	var formula *wcnf.Formula
	var lines wcnf.Lines
	answer, err := runUntilCancelled(ctx, func() (_ wcnf.Answer, err error) {
		read := func(ctx context.Context, source *format.Source) (*wcnf.Formula, error) {
			if f.why {
				return readHardFormula(ctx, source, &lines)
			}
			return readHardFormula(ctx, source, nil)
		}
		formula, err = readPath(ctx, getInputPath(args), f.inputFormat, format.Formula, read)
		if err != nil {
			return wcnf.Answer{}, err
		}
		return portfolio.Satisfy(ctx, formula, f.options)
	})
	var conflict []constraintLocation
	if f.why && answer.Status == wcnf.Unsatisfiable {
		conflict, err = locateConflict(ctx, formula, slices.Concat(lines.Soft, lines.Hard, lines.AtMosts))
		if conflict == nil {
			fmt.Fprintln(os.Stderr, conflictStoppedMessage)
		}
	}
	if err != nil && !errors.Is(err, context.Canceled) && !errors.Is(err, context.Cause(ctx)) {
		return err
	}
	if f.json {
		err = printSATAnswerAsJSON(answer, conflict, time.Since(start))
	} else {
		_, err = os.Stdout.Write(append(appendDetails(nil, result{Conflict: conflict}), formatSATAnswer(answer)...))
	}
	if err == nil && answer.Status == wcnf.Unsatisfiable {
		err = f.proof.writeProof(ctx, f.options.Proof, true)
	}
	if err != nil {
		return err
	}
	return exitCode(answer.Status.ExitCode())
}

// readHardFormula reads a CNF or WCNF source, and makes all of its clauses hard. lines may be nil.
func readHardFormula(ctx context.Context, source *format.Source, lines *wcnf.Lines) (*wcnf.Formula, error) {
	if source.Format != format.WCNF && source.Format != format.CNF {
		return nil, fmt.Errorf(`%s: expected the format cnf or wcnf, got %s; use "satchel solve"`, source.Name, source.Format)
	}
	in, err := readInstance(ctx, source, lines)
	if err != nil {
		return nil, err
	}
	return hardenAllClauses(in.WCNF), nil
}

// hardenAllClauses returns a formula whose hard clauses are the soft clauses of f, and then its hard ones.
func hardenAllClauses(f *wcnf.Formula) *wcnf.Formula {
	formula := &wcnf.Formula{NumVars: f.NumVars, Hard: f.Soft, AtMosts: f.AtMosts}
	for _, clause := range f.Hard.All() {
		formula.AddClause(clause...)
	}
	return formula
}

// formatSATAnswer returns the "s" line and, for a model, "v" lines of at most 80 characters that end with a 0.
func formatSATAnswer(answer wcnf.Answer) []byte {
	const maxLineLength, maxLiteralLength = 80, len(" -268435456")
	text := fmt.Appendln(nil, "s", answer.Status.Line())
	if !answer.Status.HasModel() {
		return text
	}
	lineStart := len(text)
	text = append(text, 'v')
	for v, value := range answer.Model {
		text = strconv.AppendInt(append(text, ' '), int64(cnf.Var(v).Lit(value).Dimacs()), 10)
		if len(text)-lineStart+maxLiteralLength > maxLineLength {
			lineStart = len(text) + 1
			text = append(text, "\nv"...)
		}
	}
	return append(text, " 0\n"...)
}

func printSATAnswerAsJSON(answer wcnf.Answer, conflict []constraintLocation, elapsed time.Duration) error {
	var model *string
	if answer.Status.HasModel() {
		model = new(string(wcnf.AppendBits(nil, answer.Model)))
	}
	return printJSON(struct {
		Status   string               `json:"status"`
		Model    *string              `json:"model"`
		Conflict []constraintLocation `json:"conflict,omitzero"`
		Seconds  float64              `json:"seconds"`
	}{answer.Status.String(), model, conflict, elapsed.Seconds()})
}
