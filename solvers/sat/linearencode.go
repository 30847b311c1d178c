package sat

import (
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/solvers/params"
)

// This file also encodes a linear constraint as clauses once its explanations are much larger than the encoding would
// be (Abío and Stuckey, CP 2012). Learnt clauses can then contain the auxiliary variables, which represent partial
// sums.

func (s *Solver) computeEncodingThreshold(c *wcnf.AtMost) int64 {
	return params.SATEncodingFactor.Get(s.clock) * int64(1+pb.EstimateAtMostClauses(c.ListTerms(), uint64(c.Bound)))
}

// countExplanation deducts an explanation from a constraint's litsUntilEncoding. An explanation of one literal does not
// count.
func (s *Solver) countExplanation(index int32, litCount int) {
	if c := &s.linear.constraints[index]; c.litsUntilEncoding > 0 && s.allowsNewVars && s.proof.log == nil {
		c.litsUntilEncoding -= int64(max(litCount-1, 0))
		if c.litsUntilEncoding <= 0 {
			s.linear.pendingEncodings = append(s.linear.pendingEncodings, index)
		}
	}
}

// encodePending backtracks to the root, and adds the clauses for the constraints whose litsUntilEncoding has reached 0.
func (s *Solver) encodePending() {
	s.backtrack(0)
	for _, index := range s.linear.pendingEncodings {
		if c, isNeeded := s.normalizeLinear(&s.linear.constraints[index].AtMost); isNeeded {
			for _, clause := range pb.NewEncoder(s, pb.Sorter).EncodeAtMost(c.ListTerms(), uint64(c.Bound)) {
				s.AddClause(clause...)
			}
			s.clock.AddCount("encoded constraints", 1)
		}
	}
	s.linear.pendingEncodings = s.linear.pendingEncodings[:0]
}
