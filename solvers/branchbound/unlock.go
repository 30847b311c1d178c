package branchbound

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// This file implements unlocking (Li et al., AAAI 2025). The bound counts one violation per local core. As in OLL,
// "at most one member is violated" is then a soft constraint with the core's weight, which later cores may contain.
// When the lookahead falsifies one member, that constraint implies the other members, so they can be assumed.

// unlockCores assumes the members of the unlocked cores, and reports whether it has traced a new core. Each new core
// requires a scan of all cores, so it runs only if bnb.unlock_cores more cores of mean weight would reach gap.
func (p *costPropagator) unlockCores(gap, coreWeight uint64) bool {
	coreCount := params.BnBUnlockCores.Get(p.sat.Clock())
	if coreCount == 0 || p.proof.log != nil || (gap-coreWeight)/coreCount > coreWeight/uint64(max(len(p.cores), 1)) {
		return false
	}
	for previousCount := -1; previousCount < len(p.assumptions); {
		previousCount = len(p.assumptions)
		p.sat.Clock().AddTicks(work.Ticks(len(p.members) / 2))
		for c := range p.cores {
			if p.cores[c].residual > 0 && p.unlockCore(int32(c)) {
				return true
			}
		}
	}
	return false
}

// unlockCore reports whether it has traced a new core from core c: either two members of c are false, or one is false
// and assuming the others causes a conflict or falsifies a soft literal.
func (p *costPropagator) unlockCore(c int32) bool {
	members, unlockedBy := p.getMembers(p.cores[c]), cnf.NoLit
	for _, i := range members {
		if violation := p.softs[i].lit.Not(); p.sat.IsTrue(violation) {
			if unlockedBy != cnf.NoLit {
				p.addNestedCore(c, unlockedBy)
				p.traceCauses(violation)
				return true
			}
			unlockedBy = violation
		}
	}
	return unlockedBy != cnf.NoLit && slices.ContainsFunc(members, func(i int32) bool {
		return p.isUnassigned(p.softs[i].lit) &&
			p.assumeAndTraceCore(assumption{soft: i, position: p.getOrderLength(), core: c, unlockedBy: unlockedBy})
	})
}

// addNestedCore adds the soft constraint of core c, and the causes of unlockedBy, to the core that is being traced.
func (p *costPropagator) addNestedCore(c int32, unlockedBy cnf.Lit) {
	if !slices.Contains(p.usedCores, c) {
		p.usedCores = append(p.usedCores, c)
	}
	p.traceCauses(unlockedBy)
}
