package preprocess

import (
	"iter"
	"math"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/internal/atmostone"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/parity"
	"github.com/satchel/satchel/solvers/proof"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// simplifier holds a problem while the passes run. The hard clauses are in a SAT solver, which provides the
// simplifications on them and the model reconstruction.
type simplifier struct {
	run             *solvers.Run // on the problem before the passes
	hard            *sat.Solver
	soft            wcnf.Formula
	offset          uint64
	dominations     cnf.Clauses // see Reduction
	representatives []cnf.Lit   // the result of substituteEquivalences, or nil
	clock           *work.Clock

	isXORDominated       bool // see parity.IsDominant
	hasReformulatedSofts bool // mergeAtMostOnes has run

	// The result of listHardClauses, and the value of countChanges at which it was computed.
	hardClauses        *cnf.Clauses
	hardClausesVersion int64
}

// SimplifyProblem runs the passes other than Components. It may update run.Incumbent with a model or a proof of
// optimality. It returns nil if the run finishes or is stopped during simplification.
func SimplifyProblem(run *solvers.Run, passes Passes) *Reduction {
	reduction, _ := simplifyProblem(run, passes, false)
	return reduction
}

// simplifyProblem is SimplifyProblem, but if mayDefer is set, it may omit the passes. See SimplifyAndSolve.
func simplifyProblem(run *solvers.Run, passes Passes, mayDefer bool) (reduction *Reduction, isDeferred bool) {
	p, clock := run.Problem, run.Clock
	// Simplification holds a SAT solver, occurrence lists and two copies of the formula.
	if passes == None || uint64(p.NumLiterals()) > clock.MemoryBudget()/(2*solvers.EngineBytesPerLiteral) {
		return newIdentityReduction(p), false
	}
	if passes&Hardening != 0 {
		p = hardenTopWeight(run)
		run = new(run.ForProblem(p, run.Incumbent))
	}
	s := &simplifier{
		run: run, hard: sat.New(clock, run.Seed), offset: p.Offset, clock: clock, hardClauses: &p.Hard,
		soft: wcnf.Formula{NumVars: p.NumVars, Soft: p.Soft, Weights: p.Weights},
	}
	if run.LoadHardConstraints(s.hard) {
		s.probeForModel(run.Incumbent)
	}
	if run.Done() {
		return nil, false
	}
	// The other passes would destroy the encodings of the XORs, which package parity needs.
	s.isXORDominated = passes&Structure != 0 && !p.IsLinear() && parity.IsDominant(&p.Formula, clock)
	isDeferred = mayDefer && !p.IsLinear() && !s.isXORDominated && s.defersPasses(passes)
	if s.isXORDominated {
		passes = Structure
	} else if isDeferred {
		passes = None
	}
	s.runPasses(passes)
	switch {
	case run.Done():
		return nil, false
	case s.isXORDominated:
		return newIdentityReduction(p), false
	case s.countChanges() == 0 && !s.hasReformulatedSofts ||
		isDeferred && s.measureUnitGain() < params.MinUnitGain.Get(clock):
		reduction = newIdentityReduction(p)
		reduction.Cache.Store(s.hard, p)
		return reduction, isDeferred
	}
	return s.buildReduction(), isDeferred
}

func (s *simplifier) runPasses(passes Passes) {
	// Predicting the gains is worthwhile only if the passes take longer than their minimum budget.
	mustPredict := s.computeBudget(params.EliminationPassEffort) > 2*params.PassBaseTicks.Get(s.clock)
	for _, entry := range listPasses() {
		if mustPredict && passes&entry.flag&(Subsumption|Elimination) != 0 && !s.run.Done() {
			passes &^= s.estimateGains(s.listHardClauses()).listUnprofitablePasses(s.clock)
			mustPredict = false
		}
		if passes&entry.flag != 0 && entry.run != nil && !s.run.Done() {
			entry.run(s, s.computeBudget(entry.effort))
		}
	}
}

func (s *simplifier) computeBudget(effort params.Param[work.Ticks]) work.Ticks {
	return params.PassBaseTicks.Get(s.clock) + effort.Get(s.clock)*work.Ticks(s.run.Problem.NumLiterals())
}

// countChanges returns a number that is 0 for the input clauses, and increases whenever they are simplified.
func (s *simplifier) countChanges() int64 {
	if !s.hard.PropagateAtRoot() {
		return math.MaxInt64
	}
	stats := s.hard.Stats()
	return int64(len(s.hard.Trail())) + stats.Eliminated + stats.Substituted + stats.Subsumed + stats.Vivified
}

// listHardClauses returns the current hard clauses, which are incomplete if the clock stops. They are read-only, and
// are copied from the SAT solver only if they have changed.
func (s *simplifier) listHardClauses() *cnf.Clauses { return s.updateHardClauses(s.hard.Clauses) }

func (s *simplifier) updateHardClauses(getClauses func() iter.Seq[[]cnf.Lit]) *cnf.Clauses {
	version := s.countChanges()
	if version == s.hardClausesVersion {
		return s.hardClauses
	}
	if s.hardClausesVersion == 0 {
		s.hardClauses = new(cnf.Clauses)
		s.hardClauses.Reserve(s.run.Problem.Hard.Len(), len(s.run.Problem.Hard.Lits()))
	}
	s.hardClauses.Reset()
	s.hardClausesVersion = version
	for clause := range getClauses() {
		s.hardClauses.Add(clause...)
		if !s.clock.AddTicks(work.Ticks(2 + len(clause))) {
			break
		}
	}
	return s.hardClauses
}

func (s *simplifier) buildReduction() *Reduction {
	s.rewriteSofts(nil)
	s.soft.AtMosts = slices.Collect(s.hard.AtMosts())
	s.soft.Hard = *s.updateHardClauses(s.hard.DetachClauses)
	reconstruct := s.hard.Reconstruction()
	simplification := &proof.Simplification{
		Log: sat.GetProofLog(s.hard), Representatives: s.representatives, Fixed: s.hard.Trail(),
	}
	s.hard = nil // frees its memory for the copy
	p := solvers.NewProblem(&s.soft, s.clock)
	if p == nil || s.clock.Stopped() {
		return nil
	}
	p.Offset = solvers.AddCosts(p.Offset, s.offset)
	p.DeriveProof(s.run.Problem.Proof, simplification)
	return &Reduction{Problem: p, vars: p.Vars, reconstruct: reconstruct, dominations: s.dominations}
}

// probeForModel makes a short SAT call, so that the incumbent has a model if the run stops during the passes.
func (s *simplifier) probeForModel(incumbent *solvers.Incumbent) {
	if incumbent.HasModel() {
		return
	}
	softLits := s.soft.Soft.Lits()
	for _, l := range softLits {
		s.hard.Freeze(l.Var())
	}
	// On a large formula, each conflict can undo and repeat most of the assignment.
	ticks := params.PreprocessModelTicks.Get(s.clock) + s.computeBudget(params.PreprocessModelEffort)
	if s.hard.Solve(nil, sat.Limit{Conflicts: params.PreprocessModelConflicts.Get(s.clock), Ticks: ticks}) == sat.Sat {
		incumbent.UpdateModel(s.hard.Model())
	}
	for _, l := range softLits {
		s.hard.Melt(l.Var())
	}
}

// rewriteSofts replaces each literal l of the soft clauses by representatives[l], unless representatives is nil.
// It then removes false literals and satisfied clauses.
func (s *simplifier) rewriteSofts(representatives []cnf.Lit) {
	old := s.soft
	s.soft = wcnf.Formula{NumVars: old.NumVars}
	s.soft.Soft.Reserve(old.Soft.Len(), len(old.Soft.Lits()))
	var unassigned []cnf.Lit
	for i, clause := range old.Soft.All() {
		unassigned = unassigned[:0]
		for _, l := range clause {
			if representatives != nil {
				l = representatives[l]
			}
			if !s.hard.Fixed(l.Not()) {
				unassigned = append(unassigned, l)
			}
		}
		if !slices.ContainsFunc(unassigned, s.hard.Fixed) {
			s.soft.AddSoft(old.Weights[i], unassigned...)
		}
	}
	s.clock.AddTicks(work.Ticks(2 * old.NumLiterals()))
}

func (s *simplifier) findUnits(budget work.Ticks) { s.hard.FindUnits(budget) }

func (s *simplifier) substituteEquivalences(work.Ticks) {
	s.representatives = s.hard.Substitute()
	if s.representatives != nil {
		s.rewriteSofts(s.representatives)
	}
}

// mergeSofts merges soft clauses that earlier passes made equal or complementary, so that later passes see their
// total weights.
func (s *simplifier) mergeSofts(work.Ticks) {
	if s.countChanges() == 0 {
		return
	}
	s.rewriteSofts(nil)
	set := solvers.NewSoftSet(s.soft.NumVars, s.soft.Soft.Len())
	for i, clause := range s.soft.Soft.All() {
		set.Add(s.soft.Weights[i], clause)
	}
	s.clock.AddTicks(work.Ticks(4 * s.soft.NumLiterals()))
	s.soft = wcnf.Formula{NumVars: s.soft.NumVars}
	s.offset += set.MoveTo(&s.soft)
}

func (s *simplifier) subsumeClauses(budget work.Ticks) { s.hard.Subsume(budget) }

func (s *simplifier) eliminateVars(budget work.Ticks) {
	for _, l := range s.soft.Soft.Lits() {
		s.hard.Freeze(l.Var())
	}
	s.hard.Eliminate(budget)
}

func (s *simplifier) mergeAtMostOnes(budget work.Ticks) {
	s.hasReformulatedSofts = true
	old := s.soft
	s.soft = wcnf.Formula{NumVars: old.NumVars}
	var terms []pb.Term
	hasTerm := make([]bool, 2*old.NumVars)
	for i, clause := range old.Soft.All() {
		if len(clause) == 1 && !hasTerm[clause[0]] {
			hasTerm[clause[0]] = true
			terms = append(terms, pb.Term{Lit: clause[0].Not(), Weight: old.Weights[i]})
		} else {
			s.soft.AddSoft(old.Weights[i], clause...)
		}
	}
	s.offset += atmostone.ReformulateObjective(s.hard, s.clock, terms, budget, func(weight uint64, clause []cnf.Lit) {
		s.soft.AddSoft(weight, clause...)
	})
	for _, t := range terms {
		s.soft.AddSoft(t.Weight, t.Lit.Not())
	}
}
