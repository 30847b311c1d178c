package sat

import (
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/internal/sliceutil"
	"github.com/satchel/satchel/solvers/params"
)

// phase is the value that a decision assigns to a variable.
type phase uint8

const (
	positive phase = iota // equals the sign bit of a literal
	negative
	noPhase
)

func getPhase(l cnf.Lit) phase { return phase(l & 1) }

func (p phase) toLit(v cnf.Var) cnf.Lit { return v.Pos() | cnf.Lit(p) }

// phases holds the saved, target and best phases. The latter two guide decisions toward the largest conflict-free
// assignments (Biere and Fleury, POS 2020).
type phases struct {
	saved        []phase     // the last assigned value
	target       trailPhases // since the last rephasing
	best         trailPhases // since the last rephasing to best
	forced       []phase     // set by ForcePhase; may be shorter than the other slices
	rephaseCount int
}

// trailPhases holds the phases of the longest conflict-free trail.
type trailPhases struct {
	values     []phase // indexed by variable
	size       int     // the length of that trail
	sharedSize int     // the length of its common prefix with the current trail
}

// update stores the phases of a conflict-free trail if it is the longest so far.
func (t *trailPhases) update(trail []cnf.Lit) {
	if len(trail) > t.size {
		for _, l := range trail[min(t.sharedSize, len(trail)):] {
			t.values[l.Var()] = getPhase(l)
		}
		t.size, t.sharedSize = len(trail), len(trail)
	}
}

func (p *phases) reserve(n int) {
	p.saved = sliceutil.Resize(p.saved, n, negative)
	p.target.values = sliceutil.Resize(p.target.values, n, noPhase)
	p.best.values = sliceutil.Resize(p.best.values, n, noPhase)
}

// SetPhase implements Interface.
func (s *Solver) SetPhase(l cnf.Lit) {
	v := l.Var()
	s.Reserve(int(v) + 1)
	if s.vals[l] == isFalse && s.vars[v].level > 0 {
		s.backtrack(s.vars[v].level - 1) // otherwise a later backtrack would overwrite the saved phase
	}
	s.phases.saved[v] = getPhase(l)
}

// ForcePhase makes every decision on l's variable assign l, until the next ForcePhase call for that variable.
func (s *Solver) ForcePhase(l cnf.Lit) {
	s.Reserve(int(l.Var()) + 1)
	s.phases.forced = sliceutil.Resize(s.phases.forced, len(s.vars), noPhase)
	s.phases.forced[l.Var()] = getPhase(l)
}

func (s *Solver) usesTargetPhases() bool { return s.stable || s.config.focusedTarget }

func (s *Solver) pickPhase(v cnf.Var) cnf.Lit {
	if forced := s.phases.forced; int(v) < len(forced) && forced[v] != noPhase {
		return forced[v].toLit(v)
	}
	if s.usesTargetPhases() && s.phases.target.values[v] != noPhase {
		return s.phases.target.values[v].toLit(v)
	}
	return s.phases.saved[v].toLit(v)
}

// fillPhases sets all phases to p. Every Solve call may run it, so it doubles a prefix with copy, which is vectorized.
func fillPhases(phases []phase, p phase) {
	for n := copy(phases, []phase{p}); n < len(phases); {
		n += copy(phases[n:], phases[:n])
	}
}

func (p *phases) resetTarget() {
	if p.target.size > 0 {
		p.target.size, p.target.sharedSize = 0, 0
		fillPhases(p.target.values, noPhase)
	}
}

// resetPhases is rephasing. It follows Kissat's cycle: best, walk, inverted, best, walk, original.
func (s *Solver) resetPhases() {
	s.backtrack(int32(len(s.assumed)))
	p := &s.phases
	switch p.rephaseCount % 6 {
	case 0, 3:
		for v, best := range p.best.values {
			if best != noPhase {
				p.saved[v] = best
			}
		}
		p.best.size = 0
	case 1, 4:
		s.runLocalSearch(s.schedule.walk.takeBudget(s.searchTicks(), params.SATWalkEffort.Get(s.clock)))
	case 2:
		fillPhases(p.saved, positive)
	case 5:
		fillPhases(p.saved, negative)
	}
	p.rephaseCount++
	p.resetTarget()
	s.schedule.nextRephase = s.stats.Conflicts + params.SATRephaseInterval.Get(s.clock)*int64(p.rephaseCount+1)
}
