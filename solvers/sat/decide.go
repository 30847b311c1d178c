package sat

import (
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/work"
)

// pickVar returns the active variable with the highest priority in the current mode, or noVar if there is none.
func (s *Solver) pickVar() cnf.Var {
	if s.stable {
		for len(s.heap.heap) > 0 {
			if v := s.heap.heap[0]; s.isActive(v) {
				return v
			}
			s.heap.pop()
			s.ticks += 4
		}
		return noVar
	}
	for v := s.queue.cursor; v != noVar; v = s.queue.links[v].prev {
		s.queue.cursor = v
		if s.isActive(v) {
			return v
		}
		s.ticks++
	}
	return noVar
}

// hasHigherPriority reports whether the current mode would decide a before b.
func (s *Solver) hasHigherPriority(a, b cnf.Var) bool {
	if s.stable {
		return s.heap.scores[a] > s.heap.scores[b]
	}
	return s.queue.links[a].stamp > s.queue.links[b].stamp
}

// setMode selects stable or focused mode. Only the decision order of the current mode is maintained during search, so
// that of the new mode is updated here.
func (s *Solver) setMode(stable bool) {
	if s.stable == stable {
		return
	}
	s.stable = stable
	s.restarts.conflicts, s.restarts.u, s.restarts.v = 0, 1, 1
	s.queue.cursor = s.queue.front
	if stable {
		s.heap.reserve(len(s.vars)) // a search that stays in focused mode never allocates the heap
		for v := range cnf.Var(len(s.vars)) {
			if s.isActive(v) {
				s.heap.push(v)
			}
		}
	}
}

// bumpVars raises the priority of the assigned variables vars in the current mode.
func (s *Solver) bumpVars(vars []cnf.Var) {
	if s.stable {
		s.heap.bumpVars(vars)
	} else {
		s.queue.bumpVars(vars)
	}
	s.ticks += work.Ticks(4 * len(vars))
}
