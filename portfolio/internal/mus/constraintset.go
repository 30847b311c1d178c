package mus

import (
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
)

// constraintSet has all constraints in one form: the weights of the true literals of a clause must reach its degree.
// The clause of an at-most constraint has its negated literals.
type constraintSet struct {
	numVars     int
	clauses     cnf.Clauses // the hard clauses, the assumptions, and then one for each of atMosts
	atMosts     []wcnf.AtMost
	owners      []int // by clause: its candidate, or -1 if it is always active
	occurrences cnf.Occurrences

	firstAtMost int32
	weights     map[occurrence]int64 // for the clauses of atMosts
}

type occurrence struct {
	clause int32
	lit    cnf.Lit
}

// indexConstraints adds the clauses of atMosts, and builds the occurrence lists.
func (s *constraintSet) indexConstraints() {
	s.firstAtMost, s.weights = int32(s.clauses.Len()), map[occurrence]int64{}
	for _, c := range s.atMosts {
		index := int32(s.clauses.Len())
		var distinct []cnf.Lit
		for i, l := range cnf.Negate(c.Lits) {
			if s.weights[occurrence{index, l}] == 0 {
				distinct = append(distinct, l)
			}
			s.weights[occurrence{index, l}] += c.Weights[i]
		}
		s.clauses.Add(distinct...)
	}
	s.occurrences = s.clauses.Occurrences(s.numVars)
}

func (s *constraintSet) getWeight(c int32, l cnf.Lit) int64 {
	if c < s.firstAtMost {
		return 1
	}
	return s.weights[occurrence{c, l}]
}

func (s *constraintSet) computeDegree(c int32) int64 {
	if c < s.firstAtMost {
		return 1
	}
	return s.atMosts[c-s.firstAtMost].ComputeExcess()
}

// buildFormula returns the constraints whose owner is accepted by isActive.
func (s *constraintSet) buildFormula(isActive func(owner int) bool) *wcnf.Formula {
	f := &wcnf.Formula{NumVars: s.numVars}
	for c, clause := range s.clauses.All() {
		if i := c - int(s.firstAtMost); i >= 0 && isActive(s.owners[c]) {
			f.AtMosts = append(f.AtMosts, s.atMosts[i])
		} else if isActive(s.owners[c]) {
			f.Hard.Add(clause...)
		}
	}
	return f
}
