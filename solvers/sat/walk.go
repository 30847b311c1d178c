package sat

import (
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/internal/probsat"
	"github.com/satchel/satchel/solvers/work"
)

// Walk runs local search for at most budget ticks. If it satisfies all clauses, the next Solve call without assumptions
// finds that model without a conflict.
func (s *Solver) Walk(budget work.Ticks) { s.runAtRoot(func() { s.runLocalSearch(budget) }) }

// GetSavedPhases returns the current value of each assigned variable, and the saved phase of each other one.
func (s *Solver) GetSavedPhases() cnf.Model {
	assignment := make(cnf.Model, len(s.vars))
	for v, p := range s.phases.saved {
		assignment[v] = p == positive
	}
	for _, l := range s.trail {
		assignment[l.Var()] = l.IsPos()
	}
	return assignment
}

// runLocalSearch starts from the saved phases, and replaces them by the assignment with the fewest violated clauses
// that it finds. Assigned variables are not flipped.
func (s *Solver) runLocalSearch(budget work.Ticks) {
	const bytesPerClause = 40
	clauseCount := s.binaryCount + len(s.arena)/(headerSize+3) // an upper bound
	if budget < s.formulaSize() || !s.clock.RequireMemory(bytesPerClause*uint64(clauseCount)) {
		return
	}
	var clauses cnf.Clauses
	clauses.Reserve(clauseCount, 2*s.binaryCount+len(s.arena))
	for clause := range s.residualClauses() {
		if len(clause) > 0 {
			clauses.Add(probsat.Truncate(clause)...)
		}
	}
	assignment := s.GetSavedPhases()
	start := s.ticks
	s.ticks += s.formulaSize()
	probsat.Search(&clauses, assignment, probsat.Options{
		Budget: budget - s.formulaSize(), Rand: s.rng, Clock: s.clock,
		AddTicks: func(ticks work.Ticks) bool {
			s.ticks += ticks
			return s.FlushTicks()
		},
	})
	for v, value := range assignment {
		s.phases.saved[v] = getPhase(cnf.Var(v).Lit(value))
	}
	s.schedule.inprocessTicks += s.ticks - start
}
