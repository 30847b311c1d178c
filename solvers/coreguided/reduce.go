package coreguided

import (
	"cmp"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// computeBudget returns the remaining ticks of a technique: oll.base_effort, plus percent of the ticks used by the
// rest of the search, minus the ticks that the technique has used.
func (o *oll) computeBudget(used, percent work.Ticks) work.Ticks {
	return params.OLLBaseEffort.Get(o.Clock) + (o.Clock.Ticks()-used)*percent/100 - used
}

// isCore reports whether limited SAT calls prove that lits is a core. Decisions are limited too: after many of them
// the call is probably satisfiable, and completing the model takes time linear in the size of the formula. A call with
// few decisions comes first. A longer one follows only while such calls have succeeded often enough.
func (o *oll) isCore(lits []cnf.Lit) bool {
	limit := sat.Limit{
		Conflicts: params.OLLReduceConflicts.Get(o.Clock), Decisions: params.OLLReduceShortDecisions.Get(o.Clock),
	}
	conflictLimit := o.sat.Stats().Conflicts + limit.Conflicts
	status := o.callSAT(lits, limit)
	limit.Conflicts, limit.Decisions = conflictLimit-o.sat.Stats().Conflicts, params.OLLReduceDecisions.Get(o.Clock)
	if status != sat.Unknown || limit.Conflicts <= 0 {
		return status == sat.Unsat
	}
	reward := params.OLLReduceReward.Get(o.Clock)
	if o.longCallDebt > reward {
		o.longCallDebt -= 1 / reward
		return false
	}
	o.longCallDebt++
	if o.callSAT(lits, limit) != sat.Unsat {
		return false
	}
	o.longCallDebt = max(0, o.longCallDebt-reward)
	return true
}

// reduceCore trims and minimizes the core lits within the budget, and returns the resulting core.
func (o *oll) reduceCore(lits []cnf.Lit) []cnf.Lit {
	start := o.Clock.Ticks()
	budget := o.computeBudget(o.reduceTicks, params.OLLReduceEffort.Get(o.Clock))
	if len(lits) > 1 && budget > 0 {
		lits = o.minimizeCore(o.trimCore(lits), start+budget/params.OLLMinimizeDivisor.Get(o.Clock))
	}
	o.reduceTicks += o.Clock.Ticks() - start
	return lits
}

// trimCore solves with the core lits as assumptions in reverse order, and repeats while the resulting core shrinks.
func (o *oll) trimCore(lits []cnf.Lit) []cnf.Lit {
	for range params.OLLTrimRounds.Get(o.Clock) {
		slices.Reverse(lits)
		if len(lits) <= 2 || !o.isCore(lits) || len(o.sat.Core()) == len(lits) {
			break
		}
		lits = append(lits[:0], o.sat.Core()...)
	}
	return lits
}

// minimizeCore is deletion-based core minimization. It tests the literals in ascending order of weight until the
// clock reaches deadline, or oll.minimize_failures consecutive tests fail. The untested literals are a prefix of lits,
// so successive SAT calls reuse the trail.
func (o *oll) minimizeCore(lits []cnf.Lit, deadline work.Ticks) []cnf.Lit {
	slices.SortFunc(lits, func(a, b cnf.Lit) int {
		return cmp.Or(cmp.Compare(o.getWeight(b), o.getWeight(a)), cmp.Compare(a, b))
	})
	var subset []cnf.Lit
	failureCount, maxFailures := 0, params.OLLMinimizeFailures.Get(o.Clock)
	for i := len(lits) - 1; i >= 0 && len(lits) > 1 && o.Clock.Ticks() < deadline && !o.isDone(); i-- {
		subset = append(append(subset[:0], lits[:i]...), lits[i+1:]...)
		if !o.isCore(subset) {
			failureCount++
			if failureCount == maxFailures {
				break
			}
			continue
		}
		failureCount = 0
		for _, l := range lits {
			o.getInfo(l).scratch = 0
		}
		for _, l := range o.sat.Core() {
			o.getInfo(l).scratch = 1
		}
		isDropped := func(l cnf.Lit) bool { return o.getInfo(l).scratch == 0 }
		untested := slices.DeleteFunc(lits[:i], isDropped)
		i, lits = len(untested), append(untested, slices.DeleteFunc(lits[i+1:], isDropped)...)
	}
	return lits
}
