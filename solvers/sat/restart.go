package sat

import (
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// movingAverage is an exponential moving average with bias correction for its initial value of 0, as in Kissat.
type movingAverage struct{ value, biased, alpha, decayed float64 }

func newMovingAverage(window float64) movingAverage {
	return movingAverage{alpha: 1 / window, decayed: 1}
}

func (a *movingAverage) add(x float64) {
	// The conversion prevents a fused multiply-add, so that rounding is the same on all architectures.
	a.biased += float64(a.alpha * (x - a.biased))
	a.value = a.biased
	if a.decayed > 1e-9 {
		a.decayed *= 1 - a.alpha
		a.value /= 1 - a.decayed
	}
}

// restarts holds the state of the restart policies. Focused mode restarts when the average glue rises (Biere and
// Fröhlich, POS 2015). Stable mode follows the Luby sequence, computed by Knuth's reluctant doubling.
type restarts struct {
	fast, slow movingAverage // of glue
	conflicts  int64         // since the last restart
	u, v       int64         // state of reluctant doubling: v is the current Luby value
}

func newRestarts(clock *work.Clock) restarts {
	fastWindow, slowWindow := params.SATFastWindow.Get(clock), params.SATSlowWindow.Get(clock)
	return restarts{fast: newMovingAverage(fastWindow), slow: newMovingAverage(slowWindow), u: 1, v: 1}
}

func (s *Solver) updateRestartState(glue int32) {
	r := &s.restarts
	r.conflicts++
	if !s.stable {
		r.fast.add(float64(glue))
		r.slow.add(float64(glue))
	}
}

func (s *Solver) isRestartDue() bool {
	r := &s.restarts
	// On a long trail, repeating the decisions would take more ticks than the conflicts between two restarts.
	first := len(s.assumed) + 1
	if first < len(s.levelStarts) && int64(len(s.trail)-int(s.levelStarts[first])) > r.conflicts*s.config.restartLits {
		return false
	}
	if s.stable {
		return r.conflicts >= r.v*s.config.lubyUnit
	}
	return r.conflicts >= s.config.restartInterval && r.fast.value > s.config.restartMargin*r.slow.value
}

// restartSearch backtracks, but keeps the assumptions and the decisions that would be repeated (trail reuse: van der
// Tak, Ramos and Heule, 2011).
func (s *Solver) restartSearch() {
	r := &s.restarts
	r.conflicts = 0
	if s.stable {
		if r.u&-r.u == r.v {
			r.u, r.v = r.u+1, 1
		} else {
			r.v *= 2
		}
	}
	if len(s.deferredUnits) > 0 {
		s.addDeferredUnits()
		return
	}
	next := s.pickVar()
	if next == noVar {
		return
	}
	keep := int32(len(s.assumed))
	for keep < s.level() && s.hasHigherPriority(s.trail[s.levelStarts[keep+1]].Var(), next) {
		keep++
	}
	s.backtrack(keep)
}
