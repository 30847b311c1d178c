// Package sat provides an incremental CDCL solver, and the interface that it shares with other SAT back ends.
//
// The solver follows the design of Kissat 4 and CaDiCaL (Armin Biere et al.): the clause arena, the focused and stable
// search modes, the restart, clause reduction and rephasing policies, and the inprocessing techniques. Many parameter
// defaults are theirs too; package params gives the source of each. "Glue" is the LBD (literal block distance) of a
// clause, and "root" is decision level 0.
package sat

import (
	"errors"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/solvers/work"
)

// Status is the outcome of a call to Solve.
type Status uint8

// The outcomes of Solve.
const (
	Unknown Status = iota // a Limit was reached or the clock stopped
	Sat
	Unsat
)

func (s Status) String() string { return [...]string{"unknown", "sat", "unsat"}[s] }

// Limit bounds one call to Solve. A zero field sets no bound.
type Limit struct {
	Conflicts int64
	Decisions int64 // excluding assumptions; the gini back end ignores this limit
	Ticks     work.Ticks
}

// Stats holds the cumulative counters of a solver.
type Stats struct {
	Conflicts     int64
	Decisions     int64
	Propagations  int64
	Chronological int64 // backjumps replaced by chronological backtracking
	Cuts          int64 // conflicts from which a linear constraint was learnt
	Eliminated    int64 // variables removed by bounded variable elimination
	Congruent     int64 // equivalences found by congruence closure
	Substituted   int64 // variables replaced by an equivalent literal
	Subsumed      int64 // clauses removed or shortened by subsumption
	Vivified      int64 // clauses shortened by vivification
}

// ErrFull is returned by Err when the clause database exceeds the range of 32-bit clause references.
var ErrFull = errors.New("the SAT solver's clause database exceeds the limit of 8 GiB")

// Interface is an incremental SAT solver. Methods may be called in any order, and create variables on first use.
type Interface interface {
	cnf.Sink
	// AddAtMost adds a linear constraint. It may keep the slices of c, which must not be modified afterwards.
	AddAtMost(c wcnf.AtMost)
	// Reserve creates the variables with an index below n.
	Reserve(n int)
	// Freeze excludes v from elimination. It is a performance hint for variables that later clauses or assumptions
	// contain: an eliminated variable is restored on demand.
	Freeze(v cnf.Var)
	// SetPhase sets the saved phase of l's variable, so that the next decision on it makes l true.
	SetPhase(l cnf.Lit)
	// Solve searches for a model that satisfies all assumptions. It is fastest when they share a long prefix with the
	// assumptions of the previous call.
	Solve(assumptions []cnf.Lit, limit Limit) Status
	// Model returns the model found by the last Solve call. Only Core and Stats may be called between Solve and Model.
	// The result is valid until the next Solve call.
	Model() cnf.Model
	// Core returns an unsatisfiable subset of the last Solve call's assumptions. An empty core means that the clauses
	// are unsatisfiable. The result is valid until the next Solve call.
	Core() []cnf.Lit
	// Probe returns the literals that l implies by unit propagation, or false if propagation ends in a conflict. The
	// slice is valid until the next call on the solver.
	Probe(l cnf.Lit) (implied []cnf.Lit, ok bool)
	// Fixed reports whether l is known to be true in every model.
	Fixed(l cnf.Lit) bool
	// Stats returns the counters. Those that the back end does not support are 0.
	Stats() Stats
	// Err returns the error that prevents further solving, or nil.
	Err() error
}

// Factory creates a solver that adds its ticks to clock and stops when clock stops.
type Factory func(clock *work.Clock, seed uint64) Interface

// Native is the Factory of this package's Solver.
func Native(clock *work.Clock, seed uint64) Interface { return New(clock, seed) }

// FreezingSink adapts a solver as the sink of an incremental encoding. It freezes each new variable, because the
// clauses of later bounds contain these variables.
type FreezingSink struct{ Interface }

// IsStopped implements pb.Stopper. A solver whose clock has stopped never returns Sat, so an incomplete encoding cannot
// lead to a wrong result.
func (s FreezingSink) IsStopped() bool {
	clocked, ok := s.Interface.(interface{ Clock() *work.Clock })
	return ok && clocked.Clock().CheckStopped()
}

// NewVar implements cnf.Sink.
func (s FreezingSink) NewVar() cnf.Var {
	v := s.Interface.NewVar()
	s.Freeze(v)
	return v
}
