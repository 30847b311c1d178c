// Package gini adapts the gini SAT solver to sat.Interface.
//
// gini counts no ticks and does not support setting phases. A sat.Limit is converted to a timeout, so a search that
// sets limits is not reproducible on this back end.
package gini

import (
	"runtime"
	"time"

	"github.com/go-air/gini"
	"github.com/go-air/gini/z"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/sliceutil"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// Conversion factors between elapsed time and ticks or conflicts.
const (
	timePerTick     = 4 * time.Nanosecond
	timePerConflict = 20 * time.Microsecond
)

type solver struct {
	backend *gini.Gini
	clock   *work.Clock
	numVars int
	// unsat is true once the clauses are refuted. Another call to gini would then terminate the process.
	unsat        bool
	units        []bool      // by literal
	implications [][]cnf.Lit // by literal
	model        cnf.Model
	core         []cnf.Lit
	lits         []cnf.Lit
	giniLits     []z.Lit
}

// New is the sat.Factory for gini. It ignores the seed.
func New(clock *work.Clock, _ uint64) sat.Interface {
	return &solver{backend: gini.New(), clock: clock}
}

// gini uses the same literal encoding as cnf.Lit, but numbers variables from 1.
func toGini(l cnf.Lit) z.Lit   { return z.Lit(l + 2) }
func fromGini(m z.Lit) cnf.Lit { return cnf.Lit(m - 2) }

func (s *solver) Reserve(n int) {
	if n > s.numVars {
		s.numVars, s.units, s.implications = n, sliceutil.Extend(s.units, 2*n), sliceutil.Extend(s.implications, 2*n)
	}
}

// Clock returns the clock that the solver adds its ticks to. An encoding checks it for cancellation.
func (s *solver) Clock() *work.Clock { return s.clock }

func (s *solver) NewVar() cnf.Var {
	s.Reserve(s.numVars + 1)
	return cnf.Var(s.numVars - 1)
}

func (s *solver) reserveLits(lits ...cnf.Lit) {
	for _, l := range lits {
		s.Reserve(int(l.Var()) + 1)
	}
}

func (s *solver) Freeze(v cnf.Var)     { s.reserveLits(v.Pos()) }
func (s *solver) SetPhase(l cnf.Lit)   { s.reserveLits(l) }
func (s *solver) Model() cnf.Model     { return s.model }
func (s *solver) Core() []cnf.Lit      { return s.core }
func (s *solver) Fixed(l cnf.Lit) bool { return int(l) < len(s.units) && s.units[l] }
func (s *solver) Stats() sat.Stats     { return sat.Stats{} }
func (s *solver) Err() error           { return nil }

// AddAtMost encodes c as clauses, over new variables.
func (s *solver) AddAtMost(c wcnf.AtMost) {
	s.reserveLits(c.Lits...)
	if normal, isNeeded := c.Normalize(s.AddClause); isNeeded {
		encoder := pb.NewEncoder(sat.FreezingSink{Interface: s}, pb.Sorter)
		for _, clause := range encoder.EncodeAtMost(normal.ListTerms(), uint64(normal.Bound)) {
			s.AddClause(clause...)
		}
	}
}

func (s *solver) AddClause(lits ...cnf.Lit) {
	s.reserveLits(lits...)
	s.lits = append(s.lits[:0], lits...)
	clause, isFalsifiable := cnf.Normalize(s.lits)
	s.unsat = s.unsat || len(clause) == 0
	if s.unsat || !isFalsifiable {
		return
	}
	switch len(clause) {
	case 1:
		s.units[clause[0]] = true
	case 2:
		s.implications[clause[0].Not()] = append(s.implications[clause[0].Not()], clause[1])
		s.implications[clause[1].Not()] = append(s.implications[clause[1].Not()], clause[0])
	}
	for _, l := range clause {
		s.backend.Add(toGini(l))
	}
	s.backend.Add(z.LitNull)
}

// addAssumptions creates the variables that gini does not have yet, and passes lits as assumptions.
func (s *solver) addAssumptions(lits ...cnf.Lit) {
	s.reserveLits(lits...)
	for int(s.backend.MaxVar()) < s.numVars {
		s.backend.Lit()
	}
	for _, l := range lits {
		s.backend.Assume(toGini(l))
	}
}

func (s *solver) Solve(assumptions []cnf.Lit, limit sat.Limit) sat.Status {
	s.core = s.core[:0]
	if s.unsat {
		return sat.Unsat
	}
	if !s.clock.AddTicks(1) {
		return sat.Unknown
	}
	s.addAssumptions(assumptions...)
	start := time.Now()
	result := s.solveWithTimeout(limit)
	s.clock.AddTicks(work.Ticks(time.Since(start) / timePerTick))
	switch result {
	case 1:
		// Copy the model now: adding a clause invalidates gini's model and core.
		s.model = sliceutil.Extend(s.model, s.numVars)
		for v := range s.model {
			s.model[v] = s.backend.Value(toGini(cnf.Var(v).Pos()))
		}
		return sat.Sat
	case -1:
		s.giniLits = s.backend.Why(s.giniLits[:0])
		for _, m := range s.giniLits {
			s.core = append(s.core, fromGini(m))
		}
		s.core, _ = cnf.Normalize(s.core)
		// gini would analyze the pending conflict in its next call, and terminate the process if the analysis reached
		// level 0. Adding a clause clears the conflict. AddClause skips a core with complementary literals, but gini
		// then has no pending conflict.
		s.AddClause(cnf.Negate(s.core)...)
		return sat.Unsat
	}
	return sat.Unknown
}

// solveWithTimeout starts a background search and polls it. gini's Try is unsuitable because its deadline persists in
// later calls, and Wait is unsuitable because it blocks Stop.
func (s *solver) solveWithTimeout(limit sat.Limit) int {
	timeout := time.Duration(1 << 62)
	if limit.Conflicts > 0 {
		timeout = time.Duration(min(limit.Conflicts, 1<<40)) * timePerConflict
	}
	if limit.Ticks > 0 {
		timeout = min(timeout, time.Duration(min(limit.Ticks, 1<<50))*timePerTick)
	}
	start, search := time.Now(), s.backend.GoSolve()
	for {
		runtime.Gosched()
		if result, done := search.Test(); done {
			return result
		}
		elapsed := time.Since(start)
		if elapsed > timeout || s.clock.Context().Err() != nil {
			return search.Stop()
		}
		if elapsed > time.Millisecond { // most calls are shorter than the minimum sleep time
			time.Sleep(min(elapsed/16, 5*time.Millisecond))
		}
	}
}

// Probe propagates binary clauses only, because gini's Test can terminate the process.
func (s *solver) Probe(l cnf.Lit) (implied []cnf.Lit, ok bool) {
	s.reserveLits(l)
	reached := map[cnf.Lit]bool{l: true}
	s.lits = append(s.lits[:0], l)
	for i := 0; i < len(s.lits); i++ {
		m := s.lits[i]
		if s.unsat || reached[m.Not()] || s.units[m.Not()] {
			return nil, false
		}
		s.clock.AddTicks(work.Ticks(8 + 4*len(s.implications[m])))
		for _, next := range s.implications[m] {
			if !reached[next] {
				reached[next] = true
				s.lits = append(s.lits, next)
			}
		}
	}
	return s.lits[1:], true
}
