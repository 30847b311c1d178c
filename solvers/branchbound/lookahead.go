package branchbound

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/proof"
	"github.com/satchel/satchel/solvers/work"
)

// span is the index range [from, to) of a slice.
type span struct{ from, to int32 }

// localCore is a set of unassigned soft literals that cannot all be true while its reasons, which are literals on the
// trail, are true.
type localCore struct {
	members, reasons span
	residual         uint64   // residual weight of the soft constraint "at most one member is violated"
	isNested         bool     // the core also contains the soft constraints of other cores
	lemma            proof.ID // its clause, if that is in the proof
}

// coreList stores the local cores of one lookahead.
type coreList struct {
	cores   []localCore
	members []int32
	reasons []cnf.Lit
}

func (l *coreList) getMembers(c localCore) []int32 { return l.members[c.members.from:c.members.to] }

func (l *coreList) getReasons(c localCore) []cnf.Lit { return l.reasons[c.reasons.from:c.reasons.to] }

// lookahead is the state of the search for local cores.
type lookahead struct {
	coreList
	previous        coreList
	level           int          // decision level at which the lookahead started
	assumptions     []assumption // one for each decision level above level
	order           []int32      // members of the previous cores, which are assumed before all other soft literals
	hasJustHardened bool         // the last call of Propagate hardened literals after a lookahead

	// The core that is being traced.
	causes          []cnf.Lit
	usedAssumptions []int32
	usedCores       []int32
}

// assumption is a soft literal that the lookahead has decided.
type assumption struct {
	soft, position int32   // index in softs, and position in the assumption order
	core           int32   // the unlocked core that contains the literal, if unlockedBy is set
	unlockedBy     cnf.Lit // the true literal that violates another member of core, or NoLit
	isUsed         bool    // it is a cause of the core that is being traced
}

// getOrderLength returns the length of the assumption order: p.order followed by all soft literals.
func (p *costPropagator) getOrderLength() int32 { return int32(len(p.order) + len(p.softs)) }

// computeLookaheadBound returns a lower bound on the weight of the unassigned soft literals that any extension of the
// trail violates. It stops when the bound reaches gap. Each local core contributes the minimum residual weight of its
// members, so a literal of higher weight can be in several cores.
func (p *costPropagator) computeLookaheadBound(gap uint64) (coreWeight uint64) {
	p.previous, p.coreList = p.coreList, p.previous
	p.cores, p.members, p.reasons = p.cores[:0], p.members[:0], p.reasons[:0]
	for _, i := range p.previous.members {
		p.softs[i].residual = p.softs[i].weight
	}
	p.level = p.sat.Level()
	p.order = p.order[:0]
	maxSize := params.BnBMaxReusedCoreSize.Get(p.sat.Clock()) // propagation often replaces a larger core by a subset
	for _, c := range p.previous.cores {
		members, reasons := p.previous.getMembers(c), p.previous.getReasons(c)
		if coreWeight < gap && !c.isNested && len(members) <= maxSize && p.isReusable(members, reasons) &&
			p.proof.isStillProvable(c) {
			p.members, p.reasons = append(p.members, members...), append(p.reasons, reasons...)
			coreWeight = solvers.AddCosts(coreWeight, p.finishCore())
			p.cores[len(p.cores)-1].lemma = c.lemma
		} else {
			if c.lemma != 0 {
				p.sat.DeleteLemmas(c.lemma)
			}
			p.order = append(p.order, members...) // these members probably form a core again
		}
	}
	p.proof.forgottenCount = p.proof.log.CountForgotten()
	p.sat.Clock().AddTicks(work.Ticks(len(p.previous.members) + len(p.previous.reasons)/2))

	for position := int32(0); coreWeight < gap && (p.assumeFrom(position) || p.unlockCores(gap, coreWeight)); {
		coreWeight = solvers.AddCosts(coreWeight, p.finishCore())
		position = p.backtrackLookahead()
		if !p.sat.FlushTicks() {
			break
		}
	}
	p.sat.Backtrack(p.level)
	p.sat.FlushTicks()
	p.sat.Clock().AddCount("lookaheads", 1)
	p.assumptions = p.assumptions[:0]
	return coreWeight
}

// assumeFrom assumes the soft literals from position start of the assumption order, until it has traced a core. It
// reports whether it found a core.
func (p *costPropagator) assumeFrom(start int32) (found bool) {
	position := start
	for end := p.getOrderLength(); position < end && !found; position++ {
		i := position - int32(len(p.order))
		if i < 0 {
			i = p.order[position]
		}
		s := &p.softs[i]
		found = s.residual > 0 && p.isUnassigned(s.lit) &&
			p.assumeAndTraceCore(assumption{soft: i, position: position, unlockedBy: cnf.NoLit})
	}
	p.sat.Clock().AddTicks(work.Ticks(position-start) / 2)
	return found
}

// isReusable reports whether a core of the previous lookahead is still valid, so that it needs no propagation.
func (p *costPropagator) isReusable(members []int32, reasons []cnf.Lit) bool {
	isUnavailable := func(i int32) bool { return p.softs[i].residual == 0 || !p.isUnassigned(p.softs[i].lit) }
	return !slices.ContainsFunc(reasons, func(l cnf.Lit) bool { return !p.sat.IsTrue(l) }) &&
		!slices.ContainsFunc(members, isUnavailable)
}

// assumeAndTraceCore decides and propagates a. If that causes a conflict or falsifies a soft literal with positive
// residual weight, it traces the core and returns true.
func (p *costPropagator) assumeAndTraceCore(a assumption) bool {
	start := len(p.sat.Trail())
	p.assumptions = append(p.assumptions, a)
	// Literals beyond softIndexByFalsifier belong to the encoding of the cost bound. They are not propagated, because
	// they would dominate the propagation time without yielding small cores.
	isConsistent := p.sat.DecideAndPropagateBelow(p.softs[a.soft].lit, cnf.Lit(len(p.softIndexByFalsifier)))
	falsifier := cnf.NoLit
	// A falsified soft literal precedes any conflict on the trail, so it has fewer causes and is preferred.
	for _, m := range p.sat.Trail()[start:] {
		if i := p.findFalsifiedSoft(m); i >= 0 && p.softs[i].residual > 0 {
			falsifier, p.members = m, append(p.members, i)
			break
		}
	}
	if isConsistent && falsifier == cnf.NoLit {
		return false
	}
	p.traceCauses(falsifier)
	return true
}

// traceCauses appends the assumptions that imply the true literal l to members, and the trail literals involved to
// reasons. If l is NoLit, it traces the conflict.
func (p *costPropagator) traceCauses(l cnf.Lit) {
	from := len(p.causes)
	p.causes, p.reasons = p.sat.Explain(l, p.level, p.causes, p.reasons)
	for _, cause := range p.causes[from:] {
		index := p.sat.LevelOf(cause) - p.level - 1
		if a := &p.assumptions[index]; !a.isUsed {
			a.isUsed, p.usedAssumptions = true, append(p.usedAssumptions, int32(index))
			if a.unlockedBy == cnf.NoLit {
				p.members = append(p.members, a.soft)
			} else {
				p.addNestedCore(a.core, a.unlockedBy)
			}
		}
	}
	p.causes = p.causes[:from]
}

// finishCore creates a core from the members and reasons appended since the last core. It subtracts the core's weight
// from the residual weights of its members, and returns that weight.
func (p *costPropagator) finishCore() uint64 {
	var last localCore
	if n := len(p.cores); n > 0 {
		last = p.cores[n-1]
	}
	members, weight := p.members[last.members.to:], solvers.Infinity
	for _, i := range members {
		weight = min(weight, p.softs[i].residual)
	}
	for _, c := range p.usedCores {
		weight = min(weight, p.cores[c].residual)
	}
	for _, i := range members {
		p.softs[i].residual -= weight
	}
	for _, c := range p.usedCores {
		p.cores[c].residual -= weight
	}
	p.cores = append(p.cores, localCore{
		members: span{last.members.to, int32(len(p.members))}, reasons: span{last.reasons.to, int32(len(p.reasons))},
		residual: weight, isNested: len(p.usedCores) > 0,
	})
	p.usedCores = p.usedCores[:0]
	return weight
}

// backtrackLookahead undoes the last assumption and all unlocked assumptions. If the new core has reduced the
// residual weight of an assumption to 0, it backtracks over that one too. It returns the position in the assumption
// order from which to continue.
func (p *costPropagator) backtrackLookahead() int32 {
	keptCount := len(p.assumptions) - 1
	for _, index := range p.usedAssumptions {
		a := &p.assumptions[index]
		a.isUsed = false
		if p.softs[a.soft].residual == 0 {
			keptCount = min(keptCount, int(index))
		}
	}
	for keptCount > 0 && p.assumptions[keptCount-1].unlockedBy != cnf.NoLit {
		keptCount--
	}
	position := p.assumptions[keptCount].position
	p.assumptions, p.usedAssumptions = p.assumptions[:keptCount], p.usedAssumptions[:0]
	p.sat.Backtrack(p.level + keptCount)
	return position
}
