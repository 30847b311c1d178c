package coreguided

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/internal/sliceutil"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// Incremental is OLL for a sequence of problems over one growing set of hard clauses (Niskanen, Berg and Järvisalo,
// SAT 2022). It adds only clauses that are valid under all weights and assumptions, so the SAT solver keeps its
// learnt clauses. It caches the cores, and each solve reuses those that are still applicable.
type Incremental struct {
	sat         *sat.Solver
	cachedCores []*cachedCore
	isActive    []bool // by variable: a model has violated the soft literal, so it is assumed
	solveCount  int
}

// cachedCore is a set of soft literals that cannot all be true under userAssumptions.
type cachedCore struct {
	lits, userAssumptions []cnf.Lit
	cardinality           pb.Cardinality // counts the false lits; empty until the core is first relaxed
	lastUsed              int            // Incremental.solveCount at the last use
}

// NewIncremental returns an incremental search on s, which contains the hard clauses.
func NewIncremental(s *sat.Solver) *Incremental { return &Incremental{sat: s} }

// assumptionSolver prepends the user's assumptions to those of every call, and removes them from the cores.
type assumptionSolver struct {
	*sat.Solver
	isUserAssumption      map[cnf.Lit]bool
	assumptions           []cnf.Lit // the user's assumptions, then those of the current call
	userAssumptionCount   int
	core, userAssumptions []cnf.Lit // the last core, split into soft literals and user assumptions
}

func (a *assumptionSolver) Solve(softs []cnf.Lit, limit sat.Limit) sat.Status {
	a.assumptions = append(a.assumptions[:a.userAssumptionCount], softs...)
	status := a.Solver.Solve(a.assumptions, limit)
	if status == sat.Unsat {
		a.core, a.userAssumptions = a.core[:0], nil
		for _, l := range a.Solver.Core() {
			if a.isUserAssumption[l] {
				a.userAssumptions = append(a.userAssumptions, l)
			} else {
				a.core = append(a.core, l)
			}
		}
	}
	return status
}

func (a *assumptionSolver) Core() []cnf.Lit { return a.core }

// incrementalSolve is the state of one call of Incremental.Solve. It assumes only the soft literals that a model has
// violated. The others are satisfied through forced phases, so that a SAT call need not process all soft literals.
type incrementalSolve struct {
	*oll
	*Incremental
	wrapper       *assumptionSolver
	softByVar     []cnf.Lit     // the variable's soft literal, or NoLit
	pendingCached []*cachedCore // parallel to oll.pendingCores
}

// Solve optimizes run.Problem under assumptions. Its soft clauses must be unit clauses over the solver's variables.
func (in *Incremental) Solve(run *solvers.Run, assumptions []cnf.Lit) error {
	defer run.Clock.EnterPhase("incremental search")()
	in.sat.SetClock(run.Clock)
	wrapper := &assumptionSolver{
		Solver: in.sat, isUserAssumption: map[cnf.Lit]bool{},
		assumptions: slices.Clone(assumptions), userAssumptionCount: len(assumptions),
	}
	for _, l := range assumptions {
		wrapper.isUserAssumption[l] = true
	}
	s := incrementalSolve{Incremental: in, wrapper: wrapper}
	s.oll = &oll{Run: run, sat: wrapper, lowerBound: run.Problem.Offset}
	s.encoder = pb.NewEncoder(sat.FreezingSink{Interface: in.sat}, pb.Totalizer)
	s.infos = make([]softInfo, in.sat.NumVars(), in.sat.NumVars()*9/8+64) // spare capacity for new cardinality sums
	s.softs = make([]cnf.Lit, 0, run.Problem.Soft.Len()+len(in.cachedCores))
	for i, clause := range run.Problem.Soft.All() {
		s.addSoft(clause[0], run.Problem.Weights[i])
		in.sat.ForcePhase(clause[0])
	}
	in.solveCount++
	oldest := in.solveCount - params.OLLMaxCoreAge.Get(run.Clock)
	in.cachedCores = slices.DeleteFunc(in.cachedCores, func(c *cachedCore) bool { return c.lastUsed < oldest })
	s.indexSofts(0)
	for _, c := range in.cachedCores {
		if s.isApplicable(c) {
			s.addCachedCore(c)
			s.relaxCachedCores()
		}
	}
	s.collectActiveSofts()
	s.runMainLoop(s.processCore, s.processModel)
	return in.sat.Err()
}

// indexSofts adds softs[start:] to softByVar.
func (s *incrementalSolve) indexSofts(start int) {
	s.softByVar = sliceutil.Resize(s.softByVar, len(s.infos), cnf.NoLit)
	s.isActive = sliceutil.Extend(s.isActive, len(s.infos))
	for _, l := range s.softs[start:] {
		s.softByVar[l.Var()] = l
	}
}

// isApplicable reports whether the user assumptions of c are assumed and all its literals are soft with weight > 0.
func (s *incrementalSolve) isApplicable(c *cachedCore) bool {
	return !slices.ContainsFunc(c.userAssumptions, func(l cnf.Lit) bool { return !s.wrapper.isUserAssumption[l] }) &&
		!slices.ContainsFunc(c.lits, func(l cnf.Lit) bool { return s.softByVar[l.Var()] != l || s.getWeight(l) == 0 })
}

func (s *incrementalSolve) addCachedCore(c *cachedCore) {
	c.lastUsed, s.pendingCached = s.solveCount, append(s.pendingCached, c)
	s.splitCoreWeight(c.lits, s.findMinWeight(c.lits))
}

// relaxCachedCores adds a cardinality sum for each pending core. Its encoding is built once and cached.
func (s *incrementalSolve) relaxCachedCores() {
	start := len(s.softs)
	for i, c := range s.pendingCached {
		for _, l := range c.lits {
			s.extendBoundAfter(l)
		}
		if len(c.lits) > 1 {
			if c.cardinality.Size() == 0 {
				c.cardinality = s.encoder.EncodeCardinality(cnf.Negate(c.lits))
			}
			s.addSum(c.cardinality, s.pendingCores[i])
		}
		s.Clock.AddTicks(work.Ticks(10 * len(c.lits)))
	}
	s.pendingCached, s.pendingCores = s.pendingCached[:0], s.pendingCores[:0]
	s.indexSofts(start)
	for _, l := range s.softs[start:] {
		s.isActive[l.Var()] = true
	}
}

// processCore trims and caches the core of the last SAT call, and adds its weight to the lower bound.
func (s *incrementalSolve) processCore() {
	if len(s.wrapper.core) == 0 {
		return
	}
	c := &cachedCore{lits: s.trimCore(slices.Clone(s.wrapper.core))}
	c.userAssumptions, s.cachedCores = s.wrapper.userAssumptions, append(s.cachedCores, c)
	s.addCachedCore(c)
	s.assumptions = slices.DeleteFunc(s.assumptions, func(l cnf.Lit) bool { return s.getWeight(l) == 0 })
}

// processModel extends the assumptions after a satisfiable SAT call.
func (s *incrementalSolve) processModel() {
	s.activateViolatedSofts(s.wrapper.Model())
	s.relaxCachedCores()
	s.collectActiveSofts()
}

// activateViolatedSofts activates the soft literals that model violates and whose weight is within a factor of
// oll.activation_ratio of the maximum among them. This stratifies the search.
func (s *incrementalSolve) activateViolatedSofts(model cnf.Model) {
	var violated []cnf.Lit
	var maxWeight uint64
	for _, l := range s.softs {
		if !model.Holds(l) && s.getWeight(l) > 0 {
			violated, maxWeight = append(violated, l), max(maxWeight, s.getWeight(l))
		}
	}
	threshold := maxWeight / params.OLLActivationRatio.Get(s.Clock)
	for _, l := range violated {
		s.isActive[l.Var()] = s.isActive[l.Var()] || s.getWeight(l) > threshold
	}
}

// collectActiveSofts sets assumptions to the active soft literals, except those that the user already assumes.
func (s *incrementalSolve) collectActiveSofts() {
	s.selectAssumptions(func(l cnf.Lit) bool {
		return s.isActive[l.Var()] && s.getWeight(l) > 0 && !s.wrapper.isUserAssumption[l]
	})
}
