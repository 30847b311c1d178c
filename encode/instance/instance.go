// Package instance reads an optimisation problem from a file of any format, and checks a solver's output against it.
// Costs are non-negative integers to minimise; Units converts them to values of the file's objective.
package instance

import (
	"context"
	"fmt"
	"io"

	"github.com/satchel/satchel/encode"
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/format"
	"github.com/satchel/satchel/encode/mip"
	"github.com/satchel/satchel/encode/opb"
	"github.com/satchel/satchel/encode/wcnf"
)

// Instance has exactly one of WCNF and OPB.
type Instance struct {
	WCNF *wcnf.Formula
	OPB  *opb.File
	// Integers is set for an LP or MPS file, whose binary expansion OPB then is.
	Integers *mip.Expansion
	Warnings []string
	// IsPlainCNF is set if the file has no weights, so that WCNF has each of its clauses as a soft one.
	IsPlainCNF bool
}

// Read parses a source of the kind format.Formula. The error wraps opb.ErrUnsupported if a number is too large.
func Read(ctx context.Context, source *format.Source) (*Instance, error) {
	return ReadWithLines(ctx, source, nil)
}

// ReadWithLines is Read that also fills in the line numbers of a WCNF file's clauses, unless lines is nil.
func ReadWithLines(ctx context.Context, source *format.Source, lines *wcnf.Lines) (*Instance, error) {
	switch source.Format {
	case format.OPB:
		file, err := opb.Parse(ctx, source.Text, source.Name)
		if err != nil {
			return nil, err
		}
		return &Instance{OPB: file, Warnings: file.Warnings}, nil
	case format.LP:
		return readProgram(ctx, source, mip.ReadLP)
	case format.MPS:
		return readProgram(ctx, source, mip.ReadMPS)
	case format.WCNF, format.CNF:
		var isPlain bool
		options := wcnf.ReadOptions{Lines: lines, PlainCNF: source.Format == format.CNF, IsPlain: &isPlain}
		formula, warnings, err := wcnf.ReadWithOptions(ctx, source.Text, source.Name, options)
		if err != nil {
			return nil, err
		}
		return &Instance{WCNF: formula, Warnings: warnings, IsPlainCNF: isPlain}, nil
	default:
		return nil, fmt.Errorf("%s: the format %s holds no formula", source.Name, source.Format)
	}
}

func readProgram(
	ctx context.Context, source *format.Source, read func(context.Context, io.Reader, string) (*mip.Program, error),
) (*Instance, error) {
	program, err := read(ctx, source.Text, source.Name)
	if err != nil {
		return nil, err
	}
	expansion, err := mip.Expand(program, source.Name)
	if err != nil {
		return nil, err
	}
	return &Instance{OPB: expansion.File, Integers: expansion}, nil
}

// ReadFile is Read on the file at path, or on standard input for "-". formatName may be empty.
func ReadFile(ctx context.Context, path, formatName string) (*Instance, error) {
	source, err := format.Open(path, formatName, format.Formula)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	return Read(ctx, source)
}

// NumVars returns the number of the file's variables.
func (in *Instance) NumVars() int {
	if in.OPB != nil {
		return len(in.OPB.Names)
	}
	return in.WCNF.NumVars
}

// HasObjective is false for an OPB decision problem, whose models all cost 0.
func (in *Instance) HasObjective() bool { return in.OPB == nil || in.OPB.HasObjective }

// Units returns the conversion between costs and the values of the file's objective.
func (in *Instance) Units() wcnf.Units {
	if in.OPB != nil {
		return in.OPB.Units
	}
	return in.WCNF.Units()
}

// Check returns the cost of an assignment to the file's variables, or an error if it violates a hard constraint.
func (in *Instance) Check(model cnf.Model) (uint64, error) {
	if in.OPB != nil {
		return in.OPB.Check(model)
	}
	return in.WCNF.Check(model)
}

// BuildFormula returns the instance as clauses only, with the same optimum. That needs auxiliary variables, unless the
// instance is a WCNF formula without at-most constraints.
func (in *Instance) BuildFormula(ctx context.Context) (*wcnf.Formula, error) {
	f, err := in.BuildLinearFormula(ctx)
	if err != nil {
		return nil, err
	}
	return encode.Clausify(ctx, f)
}

// BuildLinearFormula is BuildFormula, but keeps the linear constraints as at-most constraints.
func (in *Instance) BuildLinearFormula(ctx context.Context) (*wcnf.Formula, error) {
	if in.OPB == nil {
		return in.WCNF, nil
	}
	problem, err := in.OPB.BuildProblem(ctx)
	if err != nil {
		return nil, err
	}
	encoding, err := problem.Encoding()
	if err != nil {
		return nil, err
	}
	terms, _ := encoding.Flatten()
	return encoding.Formula(terms), nil
}
