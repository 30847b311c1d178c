package coreguided

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/internal/atmostone"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
)

// extractAtMostOnes finds groups of soft literals in the current stratum of which at most one can be true, and
// reformulates the objective with them. A failed literal is a unit core.
func (o *oll) extractAtMostOnes() {
	o.collectAssumptions()
	lits := slices.Clone(o.assumptions)
	budget := params.OLLAtMostOneTicks.Get(o.Clock) + o.Clock.Ticks()/params.OLLAtMostOneDivisor.Get(o.Clock)
	graph := atmostone.NewGraph(o.sat, o.Clock, lits, budget)
	for _, i := range graph.Failed {
		o.addCore([]cnf.Lit{lits[i]}, o.getWeight(lits[i]))
	}
	graph.CoverWithCliques(func(i int32) bool { return o.getWeight(lits[i]) >= o.stratumWeight }, func(members []int32) {
		group := make([]cnf.Lit, len(members))
		for k, i := range members {
			group[k] = lits[i]
		}
		o.addAtMostOne(group, o.findMinWeight(group))
	})
}

// addAtMostOne subtracts weight from each literal of an at-most-one group, adds (len(group)-1)*weight to the lower
// bound, and adds the disjunction of the group as a soft literal with that weight.
func (o *oll) addAtMostOne(group []cnf.Lit, weight uint64) {
	for _, l := range group {
		o.getInfo(l).weight -= weight
		o.extendBoundAfter(l)
	}
	disjunction := sat.FreezingSink{Interface: o.sat}.NewVar().Pos()
	proofRow := o.proof.addRow(sat.AddGroup(o.sat, group, disjunction), weight)
	o.addSoft(disjunction, weight)
	o.lp.addRow(coreRow{inputs: group, minViolated: len(group) - 1, output: disjunction, proofRow: proofRow})
	o.raiseLowerBound(atmostone.ComputeLowerBoundIncrease(len(group), weight))
}
