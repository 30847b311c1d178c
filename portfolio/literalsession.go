package portfolio

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/satchel/satchel/encode"
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/sliceutil"
	"github.com/satchel/satchel/portfolio/internal/incremental"
)

// LiteralSession is a Session on DIMACS literals: non-zero integers, which need no declaration and may be sparse. It
// has the semantics of IPAMIR (Niskanen, Berg and Järvisalo, SAT 2022), and is not safe for concurrent use.
type LiteralSession struct {
	opts   Options
	solver incremental.Solver
	hard   wcnf.Formula
	terms  []pb.Term // may have weights of 0
	err    error     // of the first invalid literal

	numbers []int32 // by variable: its positive DIMACS literal
	// The variables by their numbers, as 1 plus their index. A number is in sparseVars only if it was too high for the
	// slice.
	denseVars   []uint32
	sparseVars  map[int32]uint32
	termIndices []int32 // by literal: 1 plus its index in terms, or 0
	clause      []cnf.Lit
}

// LiteralAnswer is the result of LiteralSession.Solve.
type LiteralAnswer struct {
	Status           wcnf.Status
	Cost, LowerBound uint64
	Model            []int32 // if Status.HasModel(): the true literal of each variable, in the order of first use
}

// NewLiteralSession returns a session without clauses. It does not need to be closed.
func NewLiteralSession(opts Options) *LiteralSession {
	solver := incremental.Solver{SolveFromScratch: opts.solveFromScratch, Incremental: true}
	return &LiteralSession{opts: opts, solver: solver, sparseVars: map[int32]uint32{}}
}

// mapLiteral returns the formula's literal, and creates its variable on first use.
func (s *LiteralSession) mapLiteral(literal int32) cnf.Lit {
	if literal == 0 || literal == math.MinInt32 {
		s.err, literal = fmt.Errorf("%d is not a literal", literal), 1
	}
	const minDenseCount, maxSparsity = 1 << 20, 8
	number := max(literal, -literal)
	isDense := int(number) < minDenseCount+maxSparsity*len(s.numbers)
	if isDense {
		s.denseVars = sliceutil.Extend(s.denseVars, int(number)+1)
		if entry := s.denseVars[number]; entry != 0 {
			return cnf.Var(entry - 1).Lit(literal > 0)
		}
	}
	entry := s.sparseVars[number]
	if entry == 0 {
		entry, s.numbers = uint32(s.hard.NewVar())+1, append(s.numbers, number)
	}
	if isDense {
		s.denseVars[number] = entry
	} else {
		s.sparseVars[number] = entry
	}
	return cnf.Var(entry - 1).Lit(literal > 0)
}

func (s *LiteralSession) appendMapped(lits []cnf.Lit, literals []int32) []cnf.Lit {
	for _, literal := range literals {
		lits = append(lits, s.mapLiteral(literal))
	}
	return lits
}

// AddClause adds a hard clause. After the literal 0 or math.MinInt32, in any method, each Solve returns an error.
func (s *LiteralSession) AddClause(literals ...int32) {
	s.clause = s.appendMapped(s.clause[:0], literals)
	s.hard.Hard.Add(s.clause...)
}

// SetWeight makes it cost weight if literal is true, and replaces the literal's earlier weight. Its negation has a
// weight of its own.
func (s *LiteralSession) SetWeight(literal int32, weight uint64) {
	l := s.mapLiteral(literal)
	s.termIndices = sliceutil.Extend(s.termIndices, 2*s.hard.NumVars)
	if s.termIndices[l] == 0 {
		s.terms = append(s.terms, pb.Term{Lit: l})
		s.termIndices[l] = int32(len(s.terms))
	}
	s.terms[s.termIndices[l]-1].Weight = weight
}

// Solve finds a model of minimum cost in which the assumptions hold, like the function [Solve]. It is an error if the
// weights add up to more than wcnf.MaxWeightSum.
func (s *LiteralSession) Solve(ctx context.Context, assumptions ...int32) (LiteralAnswer, error) {
	ctx, release := s.opts.configureContext(ctx)
	defer release()
	assumed := s.appendMapped(nil, assumptions)
	terms := slices.DeleteFunc(slices.Clone(s.terms), func(t pb.Term) bool { return t.Weight == 0 })
	e := encode.Encoding{Hard: s.hard, Objectives: [][]pb.Term{terms}, Assumed: assumed}
	formula := e.Formula(terms)
	if s.opts.Improved != nil || s.opts.Progress != nil || s.opts.Hint != nil || s.opts.Proof != nil {
		return LiteralAnswer{}, errors.New("a LiteralSession takes none of the options Improved, Progress, Hint and Proof")
	} else if err := errors.Join(s.err, checkInput(formula, s.opts)); err != nil {
		return LiteralAnswer{}, err
	}
	a, err := s.solver.Solve(ctx, e)
	if err != nil {
		return LiteralAnswer{}, err
	}
	answer := LiteralAnswer{Status: a.Status, LowerBound: a.LowerBounds[0]}
	if !a.Status.HasModel() {
		return answer, nil
	}
	answer.Cost, answer.Model = formula.Cost(a.Model), slices.Clone(s.numbers)
	for v := range answer.Model {
		if !a.Model[v] {
			answer.Model[v] = -answer.Model[v]
		}
	}
	claim := wcnf.Answer{Status: a.Status, Model: a.Model, Cost: answer.Cost, LowerBound: answer.LowerBound}
	if _, err := projectAnswer(formula, claim); err != nil {
		return LiteralAnswer{}, err
	}
	return answer, nil
}
