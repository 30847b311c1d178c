package solvers

import "github.com/satchel/satchel/solvers/sat"

// SolverCache passes a SAT solver that has the hard clauses of a problem from one stage to the next, which then need
// not load them. A nil cache is valid and stays empty.
type SolverCache struct{ solver *sat.Solver }

// Store keeps s, whose clauses must be equivalent to the hard clauses of p, unless it has further variables. The
// caller must not use s afterwards.
func (c *SolverCache) Store(s *sat.Solver, p *Problem) {
	if c != nil && s.NumVars() == p.NumVars {
		c.solver = s
	}
}

// Take empties the cache, and returns its solver or nil.
func (c *SolverCache) Take() (s *sat.Solver) {
	if c != nil {
		s, c.solver = c.solver, nil
	}
	return s
}
