package sat

import "github.com/satchel/satchel/encode/cnf"

// FindLuckyPhases tries to find a model without clause learning, as the lucky phases of Kissat and CaDiCaL do: it
// decides all variables in ascending or descending order, all with the same phase. If it succeeds, the next Solve call
// without assumptions finds that model without a conflict. Otherwise the saved phases are unchanged.
func (s *Solver) FindLuckyPhases() {
	s.runAtRoot(func() {
		for attempt := range 4 {
			if s.decideInOrder(attempt >= 2, phase(attempt%2)) {
				s.backtrack(0) // saves the phases
				return
			}
			s.unassignAbove(0)
		}
	})
}

// decideInOrder decides each active variable with phase p, or with the opposite phase if p leads to a conflict. It
// returns false if both do, or if the clock stops.
func (s *Solver) decideInOrder(isDescending bool, p phase) bool {
	for i := range cnf.Var(len(s.vars)) {
		v := i
		if isDescending {
			v = cnf.Var(len(s.vars)) - 1 - i
		}
		if !s.isActive(v) || s.DecideAndPropagate(p.toLit(v)) {
			continue
		}
		s.unassignAbove(s.level() - 1)
		if !s.FlushTicks() || !s.DecideAndPropagate(p.toLit(v).Not()) {
			return false
		}
	}
	return true
}
