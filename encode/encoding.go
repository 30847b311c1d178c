package encode

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/encode/wcnf"
)

// Encoding is a model in the form that solvers take. It is for package portfolio, and may change in any
// release.
type Encoding struct {
	// Hard has no soft clauses. A later encoding of the same model starts with the same constraints.
	Hard       wcnf.Formula
	Objectives [][]pb.Term // to minimise, in lexicographic order
	Assumed    []cnf.Lit
	Hint       []cnf.Lit
	// Differences is nil, or describes Hard.
	Differences *pb.DifferenceSystem
	// ListLabels returns the labels of Hard, until the model changes.
	ListLabels func() Labels
}

// Answer is a solver's result for an Encoding. It may change in any release.
type Answer struct {
	Status Status
	Model  cnf.Model
	// LowerBounds is a lexicographic lower bound on the costs of Encoding.Objectives. Missing elements are 0.
	LowerBounds []uint64
	ClaimedBy   string // see wcnf.Answer
}

// EncodeProjection returns Boolean variables whose values correspond one to one to those of xs, or to those of the
// named variables if xs is nil. It can add definitions to the model. It is for package portfolio, and may change in any
// release.
func (m *Model) EncodeProjection(xs []IntExpr) (vars []cnf.Var) {
	var intVars []*intVar
	if xs == nil {
		intVars = m.namedInts
		for _, x := range m.vars {
			vars = append(vars, x.v)
		}
	}
	for _, x := range xs {
		if b, isBoolean := x.(Expr); isBoolean && m.checkExpr(b) && b.op == opVar {
			vars = append(vars, b.v)
		} else {
			intVars = append(intVars, m.defineVariable(AsInt(x)).variable)
		}
	}
	for _, v := range intVars {
		for _, t := range v.listDeterminingTerms() {
			vars = append(vars, t.Lit.Var())
		}
	}
	return vars
}

// Restrict returns a copy of e without labels, in which at least one constraint of each disjunction must hold.
func (e Encoding) Restrict(disjunctions [][]wcnf.AtMost) Encoding {
	m := &Model{clauses: *e.shareHard()}
	for _, constraints := range disjunctions {
		if len(constraints) == 1 {
			m.clauses.AtMosts = append(m.clauses.AtMosts, constraints[0])
			continue
		}
		selectors := m.addLiterals(len(constraints))
		for i, c := range constraints {
			m.addAtMost(nil, []cnf.Lit{selectors[i].Not()}, c)
		}
		m.addClause(nil, nil, selectors...)
	}
	e.Hard, e.Differences, e.ListLabels = m.clauses, nil, nil
	return e
}

// shareHard returns e.Hard as a formula to which constraints can be added without changing e.
func (e Encoding) shareHard() *wcnf.Formula {
	return &wcnf.Formula{NumVars: e.Hard.NumVars, Hard: e.Hard.Hard.Share(), AtMosts: slices.Clip(e.Hard.AtMosts)}
}

// Encoding validates the model and returns its clauses. Encoding the assumptions can add definitions to the model.
func (m *Model) Encoding(assumptions ...Expr) (Encoding, error) {
	if err := m.Validate(); err != nil {
		return Encoding{}, err
	}
	e := Encoding{Hint: m.hints, ListLabels: m.listLabels}
	for _, x := range assumptions {
		e.Assumed = append(e.Assumed, m.encodeLiteral(x))
		if m.err != nil {
			return Encoding{}, m.err
		}
	}
	for _, o := range m.objectives {
		terms, _ := o.buildCostTerms()
		e.Objectives = append(e.Objectives, terms)
	}
	e.Hard, e.Differences = m.clauses, m.buildDifferenceSystem()
	return e, nil
}

// Flatten combines the longest possible prefix of the objectives into one, with weights that preserve their
// lexicographic order. It returns the factor by which each objective of that prefix is scaled.
func (e Encoding) Flatten() (terms []pb.Term, factors []uint64) {
	var total uint64
	for _, objective := range e.Objectives {
		var weightSum uint64
		for _, t := range objective {
			weightSum += t.Weight
		}
		high, scaled := bits.Mul64(total, weightSum+1)
		if len(factors) > 0 && (high > 0 || scaled > wcnf.MaxWeightSum-weightSum ||
			factors[0] > wcnf.MaxWeightSum/(weightSum+1)) {
			break
		}
		for i := range terms {
			terms[i].Weight *= weightSum + 1
		}
		for i := range factors {
			factors[i] *= weightSum + 1
		}
		terms, total, factors = append(terms, objective...), scaled+weightSum, append(factors, 1)
	}
	return terms, factors
}

// Formula returns a formula with the hard constraints and assumptions of e, and a unit soft clause for each term. It
// shares the hard constraints with e.
func (e Encoding) Formula(terms []pb.Term) *wcnf.Formula {
	f := e.shareHard()
	for _, l := range e.Assumed {
		f.AddClause(l)
	}
	for _, t := range terms {
		f.AddSoft(t.Weight, t.Lit.Not())
	}
	return f
}

// WriteWCNF writes the model in the 2022 WCNF format. Comment lines give the number of each named variable, each
// named integer as a sum, and the conversion from the file's cost to the model's.
func (m *Model) WriteWCNF(w io.Writer) error {
	e, err := m.Encoding()
	if err != nil {
		return err
	}
	terms, factors := e.Flatten()
	if len(factors) < len(e.Objectives) {
		return errors.New("the combined objectives need a total weight above 2^64-2, the limit of a WCNF file")
	}
	f, err := Clausify(context.Background(), e.Formula(terms))
	if err != nil {
		return err
	}
	comments := bufio.NewWriter(w) // Flush reports its write errors
	if len(factors) > 0 {
		_, offset := m.objectives[0].buildCostTerms()
		_, _ = fmt.Fprintf(comments, "c model cost = floor(cost / %d) + %d\n", factors[0], offset)
	}
	for _, x := range m.vars {
		_, _ = fmt.Fprintf(comments, "c variable %d %q\n", x.v+1, x.name)
	}
	for _, v := range m.namedInts {
		_, _ = fmt.Fprintf(comments, "c integer %q = %d", v.name, v.lower)
		for _, t := range v.listExistingTerms() {
			_, _ = fmt.Fprintf(comments, " + %d*x%d", t.Weight, t.Lit.Var()+1)
		}
		_, _ = fmt.Fprintln(comments)
	}
	if err := comments.Flush(); err != nil {
		return err
	}
	return f.Write(w)
}
