package sat

import (
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// isInprocessingDue reports whether enough search ticks have passed since the last inprocessing round. The required
// number is much larger until the scheduled conflict count is reached.
func (s *Solver) isInprocessingDue() bool {
	sch := &s.schedule
	spacing := s.config.inprocessSpacing * s.formulaSize()
	if s.stats.Conflicts < sch.nextInprocess {
		spacing += params.SATEarlyInprocessTicks.Get(s.clock)
		spacing *= params.SATEarlyInprocessFactor.Get(s.clock) * work.Ticks(sch.roundCount+1)
	}
	return s.searchTicks()-sch.inprocessedAt > spacing
}

// runInprocessing runs one round of inprocessing at the root.
func (s *Solver) runInprocessing() {
	sch, searchTicks, start := &s.schedule, s.searchTicks(), s.ticks
	sch.roundCount++
	sch.nextInprocess = s.stats.Conflicts + params.SATInprocessInterval.Get(s.clock)*(sch.roundCount+1)
	sch.inprocessedAt = searchTicks
	for _, l := range s.assumptions {
		s.flags[l.Var()] |= assumedNow
	}
	if s.PropagateAtRoot() && s.FlushTicks() && sch.roundCount >= sch.nextCongruenceRound &&
		!s.mergeCongruentGates(params.SATCongruenceBudget.Get(s.clock)*s.formulaSize()) {
		sch.nextCongruenceRound = sch.roundCount * params.SATBackoff.Get(s.clock)
	}
	if s.PropagateAtRoot() && s.FlushTicks() {
		s.probeRoots(sch.probe.takeBudget(searchTicks, params.SATProbeEffort.Get(s.clock)))
	}
	if s.PropagateAtRoot() && s.FlushTicks() {
		s.substituteEquivalences()
	}
	if s.PropagateAtRoot() && s.FlushTicks() {
		s.vivifyClauses(sch.vivify.takeBudget(searchTicks, params.SATVivifyEffort.Get(s.clock)))
	}
	if s.PropagateAtRoot() && s.FlushTicks() && (sch.roundCount-1)%params.SATEliminatePeriod.Get(s.clock) == 0 {
		budget := sch.eliminate.takeBudget(searchTicks, params.SATEliminateEffort.Get(s.clock))
		s.eliminateVars(budget + params.SATEliminateBaseBudget.Get(s.clock)*s.formulaSize())
	}
	factorBudget := params.SATFactorBudget.Get(s.clock) * s.formulaSize()
	if s.allowsNewVars && factorBudget > 0 && sch.roundCount >= sch.nextFactorRound && s.PropagateAtRoot() &&
		s.FlushTicks() && !s.factorClauses(factorBudget) {
		sch.nextFactorRound = sch.roundCount * params.SATBackoff.Get(s.clock)
	}
	for _, l := range s.assumptions {
		s.flags[l.Var()] &^= assumedNow
	}
	sch.inprocessTicks += s.ticks - start
	sch.collectedAt = s.searchTicks()
}

// isProtected reports whether v is frozen, assumed or in a linear constraint, and so must not be eliminated.
func (s *Solver) isProtected(v cnf.Var) bool { return s.flags[v]&(frozen|assumedNow|inLinear) != 0 }
