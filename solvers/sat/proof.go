package sat

import (
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/solvers/proof"
)

// This file connects the solver to a proof log. The log keeps all clauses but the long learnt ones, so removing or
// restoring any other clause needs no step. Neither does removing a literal that is false at the root.

// proofState is the solver's part of a proof.
type proofState struct {
	log             *proof.Log // may be nil
	loggedUnitCount int        // the length of the trail prefix whose literals are unit clauses of the log
	// pendingCores has the negations of the cores that are not in the log. They remain RUP until a clause is deleted.
	pendingCores cnf.Clauses
}

// SetProofLog makes the solver log its steps, and each clause of AddClause as a RUP step. It returns the previous log.
// A solver with a log must have no WorkerPool, ClauseBuffer or Separator, and must not call LearnCuts.
func (s *Solver) SetProofLog(log *proof.Log) (previous *proof.Log) {
	previous, s.proof.log = s.proof.log, log
	return previous
}

// GetProofLog returns the log of s, or nil.
func GetProofLog(s Interface) *proof.Log {
	if native, ok := s.(*Solver); ok {
		return native.proof.log
	}
	return nil
}

// DeleteLemmas deletes constraints from the log, but keeps the root literals and the cores that they imply.
func (s *Solver) DeleteLemmas(ids ...proof.ID) {
	if s.proof.log != nil {
		s.logConsequences()
		s.proof.log.Delete(ids...)
	}
}

// ReleaseCores says that no later step of the log relies on the cores so far.
func (s *Solver) ReleaseCores() { s.proof.pendingCores.Reset() }

func (s *Solver) keepCore() {
	if s.proof.log != nil {
		s.proof.pendingCores.Add(cnf.Negate(s.core)...)
	}
}

// logConsequences adds the root literals and the pending cores to the log.
func (s *Solver) logConsequences() {
	p, rootLits := &s.proof, s.trail
	if s.level() > 0 {
		rootLits = rootLits[:s.levelStarts[1]]
	}
	for ; p.loggedUnitCount < len(rootLits); p.loggedUnitCount++ {
		p.log.AddClause(rootLits[p.loggedUnitCount])
	}
	for _, clause := range p.pendingCores.All() {
		p.log.AddClause(clause...)
	}
	p.pendingCores.Reset()
}

// logDerived adds a clause that the solver stores with the flags m.
func (s *Solver) logDerived(lits []cnf.Lit, m clauseMeta) {
	if m&learnt != 0 && len(lits) > 2 {
		s.proof.log.AddLearnt(lits)
	} else {
		s.proof.log.AddClause(lits...)
	}
}

// logRemoval deletes a clause with the flags m from the log, if it is learnt.
func (s *Solver) logRemoval(lits []cnf.Lit, m clauseMeta) {
	if s.proof.log != nil && m&learnt != 0 {
		s.logConsequences()
		s.proof.log.ForgetLearnt(lits)
	}
}

// ProveAtMostOne returns the constraint that at most one of lits is true. Unit propagation on the log's constraints
// must refute each pair of them. The solver must have a log, and backtracks to the root.
func (s *Solver) ProveAtMostOne(lits []cnf.Lit) proof.ID {
	var pairs []proof.ID
	for k := 1; k < len(lits) && s.PropagateAtRoot(); k++ {
		l := lits[k]
		isConsistent := s.IsTrue(l) || !s.IsTrue(l.Not()) && s.DecideAndPropagate(l)
		for _, other := range lits[:k] {
			if isConsistent && !s.IsTrue(other.Not()) {
				pairs = append(pairs, s.proof.log.AddLemma(l.Not(), other.Not()))
			}
		}
		s.unassignAbove(0)
	}
	defer s.proof.log.Delete(pairs...)
	return s.proof.log.DeriveAtMostOne(lits)
}

// AddGroup makes disjunction, whose variable must be new, imply that of group, of which at most one is true. If s has a
// log, row is the result of proof.Log.DeriveGroupRow.
func AddGroup(s Interface, group []cnf.Lit, disjunction cnf.Lit) (row proof.ID) {
	if log := GetProofLog(s); log != nil {
		row = log.DeriveGroupRow(s.(*Solver).ProveAtMostOne(group), len(group), log.DefineDisjunction(disjunction, group))
	}
	s.AddClause(append(group, disjunction.Not())...)
	return row
}

// NewEncoder returns an encoder into FreezingSink{s}. If s has a log, it uses totalizers and logs their derivation.
func NewEncoder(s Interface, method pb.Method) *pb.Encoder {
	if log := GetProofLog(s); log != nil {
		return pb.NewTracingEncoder(tracedSink{FreezingSink{s}}, log)
	}
	return pb.NewEncoder(FreezingSink{s}, method)
}

// tracedSink adds clauses that are in the log already.
type tracedSink struct{ FreezingSink }

func (s tracedSink) AddClause(lits ...cnf.Lit) { s.Interface.(*Solver).addUnloggedClause(lits) }
