package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/satchel/satchel/encode/format"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/treewidth"
	"github.com/satchel/satchel/treewidth/contraction"
)

type verifyFlags struct {
	inputFormat string
	graph       graphKind
	json        bool
	proofPath   string
	profile     profileFlag
}

func newVerifyCommand() *cobra.Command {
	var f verifyFlags
	cmd := &cobra.Command{
		Use:   "verify INPUT [ANSWER]",
		Short: "Check any solver's model or tree decomposition",
		Long: `Check that the model in a solver's output satisfies the hard constraints of a
file that "solve" reads, and has the claimed cost. Or check a .td file, a .htd file
with its covers, an elimination order or a contraction path, and print its cost.
Claims of optimality, of a lower bound and of unsatisfiability are checked only
with --proof. "-" or no answer file is standard input.

Exit codes: 0 the answer is valid, 1 it is wrong or a file is malformed, 2 the
output has no model or proof to check.`,
		Args: cobra.RangeArgs(1, 2),
		RunE: f.profile.wrapAction(makeInterruptible(f.runCommand)),
	}
	registerInputFormat(cmd, &f.inputFormat, format.Any)
	cmd.Flags().BoolVar(&f.json, "json", false, "print one JSON object")
	cmd.Flags().StringVar(&f.proofPath, "proof", "", "check the answer's claims with the VeriPB 3.0 proof in this `FILE`")
	f.graph.registerFlag(cmd)
	f.profile.registerFlag(cmd)
	return cmd
}

// verdict is the outcome of verify, as --json prints it.
type verdict struct {
	Verdict   string       `json:"verdict"`
	Status    string       `json:"status,omitempty"`
	Cost      *json.Number `json:"cost,omitempty"`
	Width     *int         `json:"width,omitempty"`
	TableSize *float64     `json:"table_size,omitempty"`
	GHW       *int         `json:"ghw,omitempty"`
	Space     *float64     `json:"space,omitempty"`
	IsProved  bool         `json:"proved,omitempty"`
	Reason    string       `json:"reason"`
}

func (f *verifyFlags) runCommand(cmd *cobra.Command, args []string) error {
	problemPath, answerPath := args[0], getInputPath(args[1:])
	if problemPath == "-" && answerPath == "-" {
		return errors.New("only one of INPUT and ANSWER can be standard input")
	} else if f.proofPath == "-" && (problemPath == "-" || answerPath == "-") {
		return errors.New("the proof can be standard input only if INPUT and ANSWER are files")
	}
	v, err := f.verifyAnswer(cmd.Context(), problemPath, answerPath)
	if err != nil {
		return err
	}
	if f.json {
		err = printJSON(v)
	} else {
		_, err = fmt.Printf("%s: %s\n", v.Verdict, v.Reason)
	}
	if err != nil {
		return err
	}
	return map[string]exitCode{"valid": 0, "wrong": 1, "unchecked": 2}[v.Verdict]
}

func (f *verifyFlags) verifyAnswer(ctx context.Context, problemPath, answerPath string) (verdict, error) {
	answer, err := openAnswer(answerPath)
	if err != nil {
		return verdict{}, err
	}
	defer answer.closeFile()
	// The answer for a formula may be a model or a decomposition, so its content determines the kind.
	isPath := contraction.IsPath(answer.head)
	isDecomposition, accepted := treewidth.IsDecomposition(answer.head) || answer.isOrder() || isPath, format.Formula
	if _, known := format.ByExtension(problemPath); known || isDecomposition || f.inputFormat != "" {
		accepted = format.Any
	}
	verify := func(ctx context.Context, source *format.Source) (verdict, error) {
		if !isDecomposition && source.Format.Kind() == format.Formula {
			return f.verifyModel(ctx, source, answer.text, answer.name)
		} else if f.proofPath != "" {
			return verdict{}, errors.New("--proof applies to the answer for a formula, not to a decomposition")
		}
		g, err := f.graph.readGraph(ctx, source)
		if err != nil {
			return verdict{}, err
		} else if isPath {
			return verifyPath(g, answer)
		}
		return verifyDecomposition(ctx, g, answer)
	}
	return readPath(ctx, problemPath, f.inputFormat, accepted, verify)
}

func (f *verifyFlags) verifyModel(
	ctx context.Context, source *format.Source, output io.Reader, outputName string,
) (verdict, error) {
	var lines *wcnf.Lines
	if f.proofPath != "" {
		lines = new(wcnf.Lines)
	}
	in, err := readInstance(ctx, source, lines)
	if err != nil {
		return verdict{}, err
	}
	answer, err := in.ReadAnswer(ctx, output, outputName)
	if _, isMalformed := errors.AsType[*wcnf.SyntaxError](err); isMalformed {
		return verdict{}, err
	}
	v := verdict{Verdict: "valid", Status: answer.Status.String(), Reason: "the model satisfies all hard constraints"}
	if in.WCNF != nil {
		v.Reason = "the model satisfies all hard clauses"
	}
	switch {
	case err != nil:
		v.Verdict, v.Reason = "wrong", err.Error()
	case !answer.Status.HasModel():
		v.Verdict, v.Reason = "unchecked", "the status is "+v.Status+", so there is no model"
	case in.HasObjective():
		v.Cost = formatCost(in.Units(), answer.Cost)
		v.Reason += " and costs " + v.Cost.String()
	}
	if f.proofPath == "" || v.Verdict == "wrong" {
		return v, nil
	}
	formula, origin, err := translateForProof(in, *lines)
	if err != nil {
		return verdict{}, err
	} else if in.IsPlainCNF && answer.Status == wcnf.Unsatisfiable { // the answer of a SAT solver
		formula, origin = hardenAllClauses(formula), wcnf.Origin{IsDecision: true}
	}
	return f.verifyProof(ctx, formula, origin, answer, in, v)
}

func verifyDecomposition(ctx context.Context, g *treewidth.Graph, answer *answerFile) (verdict, error) {
	d, violation, err := answer.readDecomposition(ctx, g)
	if err != nil {
		return verdict{}, err
	} else if violation != nil {
		return rejectAnswer(violation)
	}
	v := verdict{Verdict: "valid", Width: new(d.Width())}
	v.Reason = fmt.Sprintf("a tree decomposition of width %d", d.Width())
	if tableSize, invalidWeight := d.ComputeTableSize(g); invalidWeight == nil {
		v.TableSize = &tableSize
		if g.HasDomainSizes() {
			v.Reason += " and table size 2^" + formatObjective(tableSize)
		}
	}
	if d.Covers != nil {
		v.GHW = new(d.CoverWidth())
		v.Reason += fmt.Sprintf(", with covers of at most %d hyperedges", d.CoverWidth())
	}
	return v, nil
}

func rejectAnswer(violation error) (verdict, error) {
	return verdict{Verdict: "wrong", Reason: violation.Error()}, nil
}

func verifyPath(g *treewidth.Graph, answer *answerFile) (verdict, error) {
	path, claimedTime, err := contraction.ReadPath(answer.text, answer.name)
	if err != nil {
		return verdict{}, err
	}
	network, err := contraction.NewNetwork(g)
	if err != nil {
		return verdict{}, err
	}
	const claimTolerance = 0.005 // a claim may be rounded to two decimals
	cost, violation := network.Evaluate(path)
	if violation == nil && claimedTime != nil && math.Abs(*claimedTime-cost.Time) > claimTolerance {
		violation = fmt.Errorf("the answer claims cost %g, but its path costs %g", *claimedTime, cost.Time)
	}
	if violation != nil {
		return rejectAnswer(violation)
	}
	time := json.Number(strconv.FormatFloat(cost.Time, 'f', -1, 64))
	return verdict{Verdict: "valid", Cost: &time, Space: &cost.Space, Reason: describePath(cost.Time, cost.Space)}, nil
}
