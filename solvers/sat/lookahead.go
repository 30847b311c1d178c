package sat

import "github.com/satchel/satchel/encode/cnf"

// The methods in this file let a Propagator or an external search inspect and extend the trail.

// Trail returns the true literals in assignment order.
func (s *Solver) Trail() []cnf.Lit { return s.trail }

// IsTrue reports whether l is on the trail.
func (s *Solver) IsTrue(l cnf.Lit) bool { return s.vals[l] == isTrue }

// Level returns the current decision level.
func (s *Solver) Level() int { return int(s.level()) }

// LevelOf returns the decision level of l's variable, which must be assigned.
func (s *Solver) LevelOf(l cnf.Lit) int { return int(s.vars[l.Var()].level) }

// DecideAndPropagate assigns the unassigned literal l on a new decision level, and propagates. It returns false on a
// conflict, after which only Explain and Backtrack may be called.
func (s *Solver) DecideAndPropagate(l cnf.Lit) bool { return s.DecideAndPropagateBelow(l, cnf.NoLit) }

// DecideAndPropagateBelow is DecideAndPropagate, but does not propagate literals greater than or equal to litLimit.
func (s *Solver) DecideAndPropagateBelow(l, litLimit cnf.Lit) bool {
	s.decideLit(l)
	return s.propagateBelow(litLimit)
}

// Backtrack unassigns the levels above level, all of which must have been opened by DecideAndPropagate.
func (s *Solver) Backtrack(level int) { s.unassignAbove(int32(level)) }

// Explain returns the literals that imply the true literal l, or the last conflict if l is cnf.NoLit. It appends the
// decisions above level base to decisions, and the literals of the levels 1 to base to baseLits.
func (s *Solver) Explain(l cnf.Lit, base int, decisions, baseLits []cnf.Lit) (_, _ []cnf.Lit) {
	if l != cnf.NoLit {
		return s.traceReasons(l, nil, int32(base), decisions, baseLits)
	}
	var buf [1]cnf.Lit
	return s.traceReasons(s.conflict.lit, s.getConflictAntecedents(&buf), int32(base), decisions, baseLits)
}
