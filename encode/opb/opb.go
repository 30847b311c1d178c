// Package opb reads the OPB and WBO formats of the Pseudo-Boolean Competition, from the syntax of 2005 on.
// Read returns a model to solve. Parse returns the file as written, to check an assignment against.
package opb

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/satchel/satchel/encode"
	"github.com/satchel/satchel/encode/cnf"
)

// Problem is a file as a model, in which each constraint is labelled with its line number.
type Problem struct {
	*encode.Model
	// HasObjective is false for a decision problem.
	HasObjective bool
	Maximized    bool
	// File is the parsed file, with its warnings. The model's objective is the file's objective multiplied by
	// 10^File.Units.Decimals.
	File *File
}

// Read is Parse and then BuildProblem.
func Read(ctx context.Context, r io.Reader, name string) (*Problem, error) {
	file, err := Parse(ctx, r, name)
	if err != nil {
		return nil, err
	}
	problem, err := file.BuildProblem(ctx)
	if err != nil && !errors.Is(err, ErrUnsupported) { // that error has the name
		err = fmt.Errorf("%s: %w", name, err)
	}
	return problem, err
}

// BuildProblem encodes the file as a model. It returns the context's error if ctx ends first.
func (f *File) BuildProblem(ctx context.Context) (*Problem, error) {
	if err := f.CheckUnrestricted(); err != nil {
		return nil, err
	}
	return f.BuildRestrictedProblem(ctx)
}

func (f *File) buildModel(ctx context.Context) (*Problem, error) {
	p := &Problem{Model: new(encode.Model), HasObjective: f.HasObjective, Maximized: f.Units.Negated, File: f}
	var softCost encode.Linear
	for i := range f.statements {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		s := &f.statements[i]
		sum, label := p.buildSum(s), strconv.Itoa(s.line)
		switch {
		case s.kind == objective && p.Maximized:
			p.Maximize(sum)
		case s.kind == objective:
			p.Minimize(sum)
		case s.kind == softConstraint:
			constraint := s.buildComparison(sum)
			p.Soft(s.cost, constraint).Label(label)
			softCost.Add(s.cost, encode.Not(constraint))
		default:
			p.Hard(s.buildComparison(sum)).Label(label)
		}
	}
	if f.topLine != 0 {
		p.Hard(encode.Not(softCost.AtLeast(f.top))).Label(strconv.Itoa(f.topLine))
	}
	for _, name := range f.Names { // also those that occur in no statement
		p.Var(name)
	}
	return p, nil
}

func (p *Problem) buildLiterals(lits []cnf.Lit) []encode.Expr {
	literals := make([]encode.Expr, len(lits))
	for i, l := range lits {
		literals[i] = p.Var(p.File.Names[l.Var()])
		if !l.IsPos() {
			literals[i] = encode.Not(literals[i])
		}
	}
	return literals
}

func (p *Problem) buildSum(s *statement) *encode.Linear {
	sum := new(encode.Linear)
	for i := s.firstTerm; i < s.endTerm; i++ {
		if factors := p.buildLiterals(p.File.factors.At(i)); len(factors) == 1 {
			sum.Add(p.File.coefficients[i], factors[0])
		} else {
			sum.Add(p.File.coefficients[i], encode.And(factors...))
		}
	}
	return sum
}

func (s *statement) buildComparison(sum *encode.Linear) encode.Expr {
	switch s.relation {
	case less | equal:
		return sum.AtMost(s.bound)
	case greater | equal:
		return sum.AtLeast(s.bound)
	case less:
		return encode.Not(sum.AtLeast(s.bound))
	case greater:
		return encode.Not(sum.AtMost(s.bound))
	case equal:
		return sum.Equal(s.bound)
	default:
		return encode.Not(sum.Equal(s.bound))
	}
}

// SetHint is Hint for literals over the variables of p.File.
func (p *Problem) SetHint(lits []cnf.Lit) { p.Hint(p.buildLiterals(lits)...) }
