package branchbound

import (
	"math/rand/v2"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/internal/sliceutil"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// soft is a literal that costs weight if it is false.
type soft struct {
	lit      cnf.Lit
	weight   uint64
	residual uint64 // weight minus the weights of the local cores that contain the literal
}

// violation is a soft literal that is false on the trail.
type violation struct {
	position int   // index in the trail
	soft     int32 // index in softs
}

// costPropagator is a sat.Propagator for the constraint base + violated weight < min(limit, incumbent's upper bound).
type costPropagator struct {
	sat                  *sat.Solver
	incumbent            *solvers.Incumbent
	base, limit          uint64
	softs                []soft  // in descending order of weight
	softIndexByFalsifier []int32 // by literal: 1 + the index of the soft literal that it falsifies, or 0

	violations     []violation
	violatedWeight uint64 // total weight of violations
	scannedCount   int    // length of the trail prefix that violations covers

	lookahead
	policy        lookaheadPolicy
	proof         lookaheadProof
	conflictCount int64 // the solver's conflict count at the last lookahead decision in Propagate
	reason        []cnf.Lit
	implied       []cnf.Lit
	isInReason    []bool // by variable
}

func newCostPropagator(s *sat.Solver, run *solvers.Run, terms []pb.Term, base uint64) *costPropagator {
	p := &costPropagator{
		sat: s, incumbent: run.Incumbent, base: base, limit: solvers.Infinity,
		softIndexByFalsifier: make([]int32, 2*s.NumVars()), isInReason: make([]bool, s.NumVars()),
		policy: lookaheadPolicy{rng: rand.New(rand.NewPCG(run.Seed, 4))},
	}
	p.policy.coefficient = params.BnBInitialCoefficient.Get(run.Clock)
	sliceutil.SortByWeightDescending(terms, func(t pb.Term) uint64 { return t.Weight })
	for i, t := range terms {
		p.softs = append(p.softs, soft{t.Lit.Not(), t.Weight, t.Weight})
		p.softIndexByFalsifier[t.Lit] = int32(i) + 1
	}
	run.Clock.AddTicks(work.Ticks(10 * len(terms)))
	return p
}

// Fork implements sat.Propagator.
func (p *costPropagator) Fork(clone *sat.Solver, seed uint64) sat.Propagator {
	fork := &costPropagator{
		sat: clone, incumbent: p.incumbent, base: p.base, limit: p.limit,
		softs: slices.Clone(p.softs), softIndexByFalsifier: p.softIndexByFalsifier, policy: p.policy,
	}
	fork.policy.rng = rand.New(rand.NewPCG(seed, 4))
	for i := range fork.softs {
		fork.softs[i].residual = fork.softs[i].weight
	}
	return fork
}

func (p *costPropagator) getMinWeight() uint64 {
	if len(p.softs) == 0 {
		return 1
	}
	return p.softs[len(p.softs)-1].weight
}

// getSlack returns the smallest violated weight that falsifies the constraint.
func (p *costPropagator) getSlack() uint64 {
	limit := min(p.limit, p.incumbent.UpperBound())
	return limit - min(p.base, limit)
}

// findFalsifiedSoft returns the index of the soft literal that l falsifies, or -1.
func (p *costPropagator) findFalsifiedSoft(l cnf.Lit) int32 {
	if int(l) >= len(p.softIndexByFalsifier) {
		return -1
	}
	return p.softIndexByFalsifier[l] - 1
}

// syncTrail updates violations from the trail, whose first unchangedCount literals are unchanged since the last call.
func (p *costPropagator) syncTrail(unchangedCount int) {
	p.scannedCount = min(p.scannedCount, unchangedCount)
	for n := len(p.violations); n > 0 && p.violations[n-1].position >= p.scannedCount; n-- {
		p.violatedWeight -= p.softs[p.violations[n-1].soft].weight
		p.violations = p.violations[:n-1]
	}
	for trail := p.sat.Trail(); p.scannedCount < len(trail); p.scannedCount++ {
		if i := p.findFalsifiedSoft(trail[p.scannedCount]); i >= 0 {
			p.violations = append(p.violations, violation{p.scannedCount, i})
			p.violatedWeight += p.softs[i].weight
		}
	}
}

// computeRootBound returns the lower bound from one lookahead at decision level 0.
func (p *costPropagator) computeRootBound() uint64 {
	if !p.sat.PropagateAtRoot() {
		return solvers.Infinity
	}
	p.syncTrail(0)
	coreWeight := p.computeLookaheadBound(solvers.Infinity)
	p.logCores(cnf.NoLit)
	return solvers.AddCosts(p.base+p.violatedWeight, coreWeight)
}

// Propagate implements sat.Propagator.
func (p *costPropagator) Propagate(unchangedCount int) (reason, implied []cnf.Lit, conflict bool) {
	p.deleteUnusedSums()
	hasBacktracked := unchangedCount < p.scannedCount
	p.syncTrail(unchangedCount)
	slack := p.getSlack()
	if p.violatedWeight >= slack {
		return p.buildReason(nil, p.violatedWeight-slack), nil, true
	}
	gap := slack - p.violatedWeight
	if implied := p.hardenSofts(gap, false); len(implied) > 0 {
		return p.buildReason(nil, 0), implied, false
	}
	isSameNode, afterConflict := p.hasJustHardened && !hasBacktracked, p.conflictCount != p.sat.Stats().Conflicts
	p.hasJustHardened, p.conflictCount = false, p.sat.Stats().Conflicts
	if isSameNode || p.isTooDeep(slack) || !p.policy.shouldRun(p.sat.Clock(), gap, afterConflict) {
		return nil, nil, false
	}
	coreWeight := p.computeLookaheadBound(gap)
	p.policy.recordResult(p.sat.Clock(), gap, coreWeight >= gap)
	if coreWeight >= gap {
		p.logCores(cnf.NoLit)
		return p.buildReason(p.cores, coreWeight-gap), nil, true
	}
	if implied := p.hardenSofts(gap-coreWeight, true); len(implied) > 0 {
		p.hasJustHardened = true
		p.logCores(implied[0])
		return p.buildReason(p.cores, 0), implied, false
	}
	return nil, nil, false
}

// isTooDeep reports whether the decision level is far higher than the number of violations that slack allows. A
// lookahead conflict would then give a learnt clause of high LBD, which prunes little and bumps the soft variables,
// so that the search stays at high decision levels.
func (p *costPropagator) isTooDeep(slack uint64) bool {
	return uint64(p.sat.Level()/params.BnBLevelsPerViolation.Get(p.sat.Clock())) > slack/p.getMinWeight()
}

// hardenSofts returns the unassigned soft literals whose weight is at least gap. If useResidual is set, it compares
// their residual weights instead.
func (p *costPropagator) hardenSofts(gap uint64, useResidual bool) []cnf.Lit {
	p.implied = p.implied[:0]
	i := 0
	for ; i < len(p.softs) && p.softs[i].weight >= gap; i++ {
		if s := &p.softs[i]; p.isUnassigned(s.lit) && (!useResidual || s.residual >= gap) {
			p.implied = append(p.implied, s.lit)
		}
	}
	p.sat.Clock().AddTicks(work.Ticks(2 + i/2))
	return p.implied
}

func (p *costPropagator) isUnassigned(l cnf.Lit) bool {
	return !p.sat.IsTrue(l) && !p.sat.IsTrue(l.Not())
}

// buildReason returns the reasons of cores and the negations of the violated soft literals. It omits the most recent
// violations, up to a total weight of surplus.
func (p *costPropagator) buildReason(cores []localCore, surplus uint64) []cnf.Lit {
	p.reason = p.reason[:0]
	if n := p.sat.NumVars(); len(p.isInReason) < n {
		p.isInReason = make([]bool, n)
	}
	addToReason := func(l cnf.Lit) {
		if !p.isInReason[l.Var()] {
			p.isInReason[l.Var()] = true
			p.reason = append(p.reason, l)
		}
	}
	for _, c := range cores {
		for _, l := range p.getReasons(c) {
			addToReason(l)
		}
	}
	for _, v := range slices.Backward(p.violations) {
		s := &p.softs[v.soft]
		if p.sat.LevelOf(s.lit) == 0 {
			break
		}
		if s.weight <= surplus && !p.isInReason[s.lit.Var()] {
			surplus -= s.weight
		} else {
			addToReason(s.lit.Not())
		}
	}
	for _, l := range p.reason {
		p.isInReason[l.Var()] = false
	}
	p.sat.Clock().AddTicks(work.Ticks(len(p.reason)))
	return p.reason
}
