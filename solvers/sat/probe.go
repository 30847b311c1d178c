package sat

import (
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/work"
)

// Probe implements Interface. If l is a failed literal, it is fixed to false at the root.
func (s *Solver) Probe(l cnf.Lit) (implied []cnf.Lit, ok bool) {
	s.activateVar(l.Var())
	defer s.FlushTicks()
	if !s.PropagateAtRoot() || s.vals[l] == isFalse {
		return nil, false
	}
	if s.vals[l] == isTrue {
		return nil, true
	}
	return s.probeLit(l)
}

// probeLit propagates the unassigned literal l and backtracks to the root. On a conflict it learns a unit clause.
func (s *Solver) probeLit(l cnf.Lit) (implied []cnf.Lit, ok bool) {
	s.decideLit(l)
	if s.propagate() {
		implied = s.trail[s.levelStarts[1]+1:]
		s.unassignAbove(0)
		return implied, true
	}
	s.analyzeConflict() // the first UIP is a failed literal too, and its negation implies that of l
	s.unassignAbove(0)
	s.queue.cursor = s.queue.front
	s.logDerived(s.analysis.learnt, learnt)
	s.addUnit(s.analysis.learnt)
	s.PropagateAtRoot()
	return nil, false
}

// probeRoots runs failed literal probing on the roots of the binary implication graph, in round-robin order.
func (s *Solver) probeRoots(budget work.Ticks) {
	end := s.ticks + budget
	for range len(s.vals) {
		if s.unsat || s.ticks >= end || !s.FlushTicks() {
			return
		}
		s.schedule.nextProbe = (s.schedule.nextProbe + 1) % len(s.vals)
		l := cnf.Lit(s.schedule.nextProbe)
		if s.isActive(l.Var()) && len(s.watches.getBinaries(l)) == 0 && len(s.watches.getBinaries(l.Not())) > 0 {
			s.probeLit(l)
		}
	}
}
