package sat

import (
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// config caches the parameters that the CDCL loop reads at every conflict, or that TuneForLookahead replaces.
type config struct {
	reduceInterval, lubyUnit, restartInterval   int64
	stableTickRatio, inprocessSpacing           work.Ticks
	tier1Glue, tier2Glue, maxAssumptionJump     int32
	tier1MaxAge, minimizeDepth, reasonSideLimit int
	maxJump                                     int32
	focusedTarget                               bool
	restartLits, maxChronoConflicts             int64
	restartMargin                               float64
}

func newConfig(clock *work.Clock) config {
	return config{
		reduceInterval:     params.SATReduceInterval.Get(clock),
		lubyUnit:           params.SATLubyUnit.Get(clock),
		restartInterval:    params.SATRestartInterval.Get(clock),
		stableTickRatio:    params.SATStableTickRatio.Get(clock),
		inprocessSpacing:   params.SATInprocessSpacing.Get(clock),
		tier1Glue:          params.SATTier1LBD.Get(clock),
		tier2Glue:          params.SATTier2LBD.Get(clock),
		maxAssumptionJump:  params.SATMaxAssumptionJump.Get(clock),
		maxJump:            params.SATMaxJump.Get(clock),
		focusedTarget:      params.SATFocusedTarget.Get(clock) != 0,
		maxChronoConflicts: params.SATMaxChronoConflicts.Get(clock),
		restartLits:        params.SATRestartLits.Get(clock),
		tier1MaxAge:        params.SATTier1MaxAge.Get(clock),
		minimizeDepth:      params.SATMinimizeDepth.Get(clock),
		reasonSideLimit:    params.SATReasonSideLimit.Get(clock),
		restartMargin:      params.SATRestartMargin.Get(clock),
	}
}

// schedule holds the state that determines when reduction, rephasing, mode switching and inprocessing run.
type schedule struct {
	nextReduce, nextRephase, nextInprocess int64 // conflict counts at which the steps are due
	reductionCount, roundCount             int64
	firstLearnt                            clauseRef // all long learnt clauses are at or after this offset
	explanationLitCount                    int       // number of literals in the propagator's explanations
	mustCollect                            bool

	// The first focused phase of a Solve call ends at the conflict count modeConflicts. Its length in ticks, modeUnit,
	// scales the lengths of the later phases.
	modeConflicts     int64
	modeUnit, modeEnd work.Ticks
	modeStart         work.Ticks
	modeSwitches      int64

	collectedAt    work.Ticks // search ticks at the last garbage collection or inprocessing round
	inprocessedAt  work.Ticks
	collectedUnits int        // number of root literals at the last collectGarbage call
	inprocessTicks work.Ticks // ticks used by inprocessing and local search

	vivify, probe, eliminate, walk       effortLimit
	growthBound                          int // maximum increase of the clause count per eliminated variable
	nextCongruenceRound, nextFactorRound int64
	nextProbe                            int
}

func newSchedule(clock *work.Clock) schedule {
	return schedule{
		nextReduce:    params.SATReduceInterval.Get(clock),
		nextRephase:   params.SATRephaseInterval.Get(clock),
		nextInprocess: params.SATInprocessInterval.Get(clock),
	}
}

// effortLimit holds the search ticks at the last run of a technique.
type effortLimit struct{ lastSearchTicks work.Ticks }

// takeBudget returns the given percentage of the search ticks since its last call.
func (e *effortLimit) takeBudget(searchTicks, percent work.Ticks) work.Ticks {
	budget := (searchTicks - e.lastSearchTicks) * percent / 100
	e.lastSearchTicks = searchTicks
	return budget
}

func (s *Solver) searchTicks() work.Ticks { return s.ticks - s.schedule.inprocessTicks }

// formulaSize estimates the ticks of one pass over all clauses.
func (s *Solver) formulaSize() work.Ticks {
	return work.Ticks(len(s.arena)/2 + 2*s.binaryCount + 2*len(s.vars))
}

// resetMode starts a Solve call in focused mode, whose VMTF decisions take fewer ticks than VSIDS decisions.
func (s *Solver) resetMode() {
	sch := &s.schedule
	s.phases.resetTarget()
	s.phases.best.size = 0
	s.setMode(false)
	sch.modeSwitches, sch.modeStart = 0, s.searchTicks()
	sch.modeConflicts = s.stats.Conflicts + params.SATModeInterval.Get(s.clock)
}

func (s *Solver) isModeSwitchDue() bool {
	if s.schedule.modeSwitches == 0 {
		return s.stats.Conflicts >= s.schedule.modeConflicts
	}
	return s.searchTicks() >= s.schedule.modeEnd
}

// switchMode toggles the search mode. The length in ticks of the nth pair of phases is proportional to n².
func (s *Solver) switchMode() {
	sch := &s.schedule
	if sch.modeSwitches == 0 {
		sch.modeUnit = s.searchTicks() - sch.modeStart
	}
	sch.modeSwitches++
	pair := work.Ticks(sch.modeSwitches/2 + 1)
	length := sch.modeUnit * pair * pair
	if !s.stable {
		length *= s.config.stableTickRatio
	}
	sch.modeEnd = s.searchTicks() + length
	s.backtrack(int32(len(s.assumed)))
	s.setMode(!s.stable)
}
