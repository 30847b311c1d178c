package sat

import (
	"math/rand/v2"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/internal/sliceutil"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// Solver is a CDCL solver with inprocessing. It is not safe for concurrent use.
type Solver struct {
	// The assignment.
	vals        []value // indexed by literal
	vars        []varInfo
	trail       []cnf.Lit // its capacity is at least NumVars, so propagation never reallocates it
	propagated  int       // trail[:propagated] has been propagated
	levelStarts []int32   // by decision level: the trail index of its first literal

	// The clauses.
	arena           []cnf.Lit
	watches         watches
	firstUnwatched  clauseRef // arena offset of the first clause that is not watched yet
	pendingBinaries []cnf.Lit // binary clauses that are not watched yet, as pairs of literals
	deferredUnits   []cnf.Lit // see learnUnit
	binaryCount     int
	conflict        conflict
	ignoredClause   clauseRef // the clause being vivified, which propagation skips

	// The linear constraints.
	linear             *linearStore // nil if there are none
	learnsCuts         bool
	cut                cutAnalysis
	separator          Separator
	hasPendingConflict bool // learnLinear has set conflict

	assumptions []cnf.Lit // the argument of the current Solve call
	assumed     []cnf.Lit // assumed[i] is the assumption of decision level i+1
	core        []cnf.Lit
	model       cnf.Model
	modelStale  bool
	unsat       bool
	err         error

	engineSharing     clauseSharing // clause sharing with other engines
	workerSharing     clauseSharing // clause sharing with the workers of a parallel search
	workerPool        *WorkerPool
	propagator        Propagator
	unchangedTrailLen int // minimum trail length since the last Propagator.Propagate call

	allowsNewVars bool
	proof         proofState

	flags  []varFlags
	stable bool // the search mode: stable or focused
	queue  vmtf
	heap   vsids
	phases phases

	conflictsSinceDecision int64

	analysis   analysis
	restarts   restarts
	schedule   schedule
	extension  extensionStack
	config     config
	litMarks   []bool // indexed by literal; all false between uses
	clauseBuf  []cnf.Lit
	reduceKeys []uint64

	rng          *rand.Rand
	clock        *work.Clock
	ticks        work.Ticks
	flushedTicks work.Ticks // the value of ticks at the last FlushTicks call
	stats        Stats
}

var _ Interface = (*Solver)(nil)

type value int8

const (
	isFalse    value = -1
	unassigned value = 0
	isTrue     value = 1
)

// varInfo holds the data of a variable that conflict analysis reads. Its size is 16 bytes.
type varInfo struct {
	level  int32
	reason reason
	pos    int32 // index in the trail
	marks  marks
}

type varFlags uint8

const (
	frozen           varFlags = 1 << iota
	assumedNow                // assumed in the current Solve call; set during inprocessing only
	eliminated                // its clauses are on the extension stack
	inLinear                  // occurs in a linear constraint
	eliminationTried          // elimination was tried, and none of its clauses has been removed since
)

// New returns an empty solver that adds its ticks to clock and stops when clock stops. The results are a deterministic
// function of seed, the parameters of clock and the sequence of calls.
func New(clock *work.Clock, seed uint64) *Solver {
	return &Solver{
		levelStarts:   make([]int32, 1, 64),
		ignoredClause: noRef,
		queue:         newVMTF(),
		heap:          vsids{increment: 1, decay: params.SATScoreDecay.Get(clock)},
		config:        newConfig(clock),
		schedule:      newSchedule(clock),
		restarts:      newRestarts(clock),
		rng:           rand.New(rand.NewPCG(seed, 0x5a7c4e1)),
		clock:         clock,
	}
}

// NumVars returns the number of variables.
func (s *Solver) NumVars() int { return len(s.vars) }

// NewVar implements cnf.Sink.
func (s *Solver) NewVar() cnf.Var {
	s.Reserve(len(s.vars) + 1)
	return cnf.Var(len(s.vars) - 1)
}

// Reserve implements Interface.
func (s *Solver) Reserve(n int) {
	old := len(s.vars)
	if n <= old {
		return
	}
	s.vals = sliceutil.Resize(s.vals, 2*n, unassigned)
	s.litMarks = sliceutil.Extend(s.litMarks, 2*n)
	s.vars = sliceutil.Extend(s.vars, n)
	s.flags = sliceutil.Extend(s.flags, n)
	s.trail = sliceutil.Reserve(s.trail, cap(s.vars)-len(s.trail))
	s.watches.reserve(2 * n)
	s.phases.reserve(n)
	s.queue.reserve(n)
	if s.stable {
		s.heap.reserve(n)
		for v := old; v < n; v++ {
			s.heap.push(cnf.Var(v))
		}
	}
}

// activateVar makes v usable in a clause or an assumption: it creates v, or restores v if it is eliminated.
func (s *Solver) activateVar(v cnf.Var) {
	if int(v) >= len(s.vars) {
		s.Reserve(int(v) + 1)
	} else if len(s.extension.blocks) > 0 && s.flags[v]&eliminated != 0 {
		s.restoreVar(v)
	}
}

// Freeze implements Interface.
func (s *Solver) Freeze(v cnf.Var) {
	s.activateVar(v)
	s.flags[v] |= frozen
}

// Melt undoes Freeze.
func (s *Solver) Melt(v cnf.Var) {
	s.Reserve(int(v) + 1)
	s.flags[v] &^= frozen
}

// Fixed implements Interface.
func (s *Solver) Fixed(l cnf.Lit) bool {
	return int(l) < len(s.vals) && s.getRootValue(l) == isTrue
}

func (s *Solver) getRootValue(l cnf.Lit) value {
	if s.vals[l] == unassigned || s.vars[l.Var()].level != 0 {
		return unassigned
	}
	return s.vals[l]
}

// isActive reports whether v is unassigned and not eliminated.
func (s *Solver) isActive(v cnf.Var) bool {
	return s.vals[v.Pos()] == unassigned && s.flags[v]&eliminated == 0
}

// Core implements Interface.
func (s *Solver) Core() []cnf.Lit { return s.core }

// Model implements Interface.
func (s *Solver) Model() cnf.Model {
	if s.modelStale {
		s.modelStale = false
		s.model = sliceutil.Extend(s.model, len(s.vars))
		for v := range s.model {
			s.model[v] = s.vals[2*v] == isTrue
		}
		s.extension.extendModel(s.model)
		s.ticks += work.Ticks(len(s.model)/8 + len(s.extension.clauses.Lits())/4)
	}
	return s.model
}

// Clock returns the clock that the solver adds its ticks to.
func (s *Solver) Clock() *work.Clock { return s.clock }

// SetClock replaces the clock that the solver adds its ticks to.
func (s *Solver) SetClock(clock *work.Clock) { s.clock = clock }

// Stats implements Interface.
func (s *Solver) Stats() Stats { return s.stats }

// Err implements Interface.
func (s *Solver) Err() error { return s.err }

// FlushTicks adds the ticks since its last call to the clock. It returns false if the search must stop.
func (s *Solver) FlushTicks() bool {
	n := s.ticks - s.flushedTicks
	s.flushedTicks = s.ticks
	return s.clock.AddTicks(n) && s.err == nil
}
