package preprocess

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/work"
)

// This file removes the slack variables of linear equations, which converters from MIP formats write in binary.

// slackEquation is the equation rest + slack = rest.Bound. The variables of slack occur nowhere else, and its sum can
// take every value from 0 to slack.Bound. Its weights are ascending.
type slackEquation struct{ rest, slack wcnf.AtMost }

// slackFinder holds the occurrences of a problem's variables.
type slackFinder struct {
	*solvers.Problem
	hardOccurrences cnf.Occurrences
	otherCounts     []int32 // by variable: its occurrences in linear constraints and soft clauses
	isDropped       []bool  // by hard clause
}

// eliminateSlacks replaces each equation with a slack by two inequalities. It returns nil if there is none, or if the
// clock stops.
func eliminateSlacks(p *solvers.Problem, clock *work.Clock) *Reduction {
	finder := newSlackFinder(p)
	f := &wcnf.Formula{NumVars: p.NumVars, Soft: p.Soft, Weights: p.Weights}
	var equations []slackEquation
	for i := 0; i < len(p.AtMosts); i++ {
		e, exists := finder.findSlack(i)
		if !exists {
			f.AtMosts = append(f.AtMosts, p.AtMosts[i])
			continue
		}
		lower := wcnf.AtMost{Lits: cnf.Negate(e.rest.Lits), Weights: e.rest.Weights, Bound: p.AtMosts[i+1].Bound}
		f.AtMosts, equations = append(f.AtMosts, e.rest, lower), append(equations, e)
		i++
	}
	if !clock.AddTicks(work.Ticks(2*p.NumLiterals())) || len(equations) == 0 {
		return nil
	}
	for i, clause := range p.Hard.All() {
		if !finder.isDropped[i] {
			f.Hard.Add(clause...)
		}
	}
	reduced := solvers.NewProblem(f, clock)
	if reduced == nil {
		return nil
	}
	reduced.Offset = p.Offset
	clock.AddCount("eliminated slacks", int64(len(equations)))
	return &Reduction{Problem: reduced, vars: reduced.Vars, reconstruct: func(model cnf.Model) {
		for _, e := range equations {
			e.assignSlack(model)
		}
	}}
}

func newSlackFinder(p *solvers.Problem) *slackFinder {
	finder := &slackFinder{p, p.Hard.Occurrences(p.NumVars), make([]int32, p.NumVars), make([]bool, p.Hard.Len())}
	countLits := func(lits []cnf.Lit) {
		for _, l := range lits {
			finder.otherCounts[l.Var()]++
		}
	}
	countLits(p.Soft.Lits())
	for _, c := range p.AtMosts {
		countLits(c.Lits)
	}
	return finder
}

// findSlack returns the equation that the constraints index and index+1 form, if it has a slack. It then drops the
// clauses of the slack variables.
func (f *slackFinder) findSlack(index int) (e slackEquation, exists bool) {
	c := &f.AtMosts[index]
	if index+1 == len(f.AtMosts) || f.AtMosts[index+1].Bound != c.ComputeExcess() ||
		!slices.Equal(f.AtMosts[index+1].Weights, c.Weights) || !slices.Equal(f.AtMosts[index+1].Lits, cnf.Negate(c.Lits)) {
		return e, false
	}
	e.rest.Bound = c.Bound
	for i, l := range slices.Backward(c.Lits) {
		part := &e.rest
		if c.Weights[i] <= e.slack.Bound+1 && f.otherCounts[l.Var()] == 2 && f.dropImpliedClauses(l, c) {
			part, e.slack.Bound = &e.slack, e.slack.Bound+c.Weights[i]
		}
		part.Lits, part.Weights = append(part.Lits, l), append(part.Weights, c.Weights[i])
	}
	return e, e.slack.Bound > 0
}

// dropImpliedClauses reports whether the equation implies every hard clause of l's variable modulo 2, and then drops
// those clauses.
func (f *slackFinder) dropImpliedClauses(l cnf.Lit, equation *wcnf.AtMost) bool {
	clauses := slices.Concat(f.hardOccurrences.Of(l), f.hardOccurrences.Of(l.Not()))
	if slices.ContainsFunc(clauses, func(c int32) bool { return !isImpliedByParity(f.Hard.At(int(c)), equation) }) {
		return false
	}
	for _, c := range clauses {
		f.isDropped[c] = true
	}
	return true
}

// isImpliedByParity reports whether falsifying clause assigns all terms of odd weight, with the wrong parity.
func isImpliedByParity(clause []cnf.Lit, equation *wcnf.AtMost) bool {
	remainder := equation.Bound
	for i, l := range equation.Lits {
		switch {
		case equation.Weights[i]%2 == 0:
		case slices.Contains(clause, l.Not()):
			remainder--
		case !slices.Contains(clause, l):
			return false
		}
	}
	return remainder%2 != 0
}

func (e *slackEquation) assignSlack(model cnf.Model) {
	remainder := e.rest.Bound
	for i, l := range e.rest.Lits {
		if model.Holds(l) {
			remainder -= e.rest.Weights[i]
		}
	}
	for i, l := range slices.Backward(e.slack.Lits) {
		isTrue := e.slack.Weights[i] <= remainder
		model[l.Var()] = isTrue == l.IsPos()
		if isTrue {
			remainder -= e.slack.Weights[i]
		}
	}
}
