package coreguided

import (
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// relaxPendingCores adds a cardinality sum for each pending core, and extends each sum whose current bound is in one
// of these cores. It then exhausts the new bounds within the budget.
func (o *oll) relaxPendingCores() {
	var inputs [][]cnf.Lit
	var relaxed []core
	var newBounds []cnf.Lit
	for _, c := range o.pendingCores {
		violated := cnf.Negate(c.lits)
		for _, l := range c.lits {
			if next := o.extendBoundAfter(l); next != cnf.NoLit && len(c.lits) == 1 {
				newBounds = append(newBounds, next)
			}
		}
		if len(violated) > 1 {
			o.sat.AddClause(violated...)
			inputs, relaxed = append(inputs, violated), append(relaxed, c)
		}
	}
	o.pendingCores = o.pendingCores[:0]
	for i, c := range o.buildCardinalities(inputs) {
		if !o.Clock.AddTicks(work.Ticks(20 * c.Size())) {
			return
		}
		newBounds = append(newBounds, o.addSum(c, relaxed[i]))
		o.lp.addRow(coreRow{
			inputs: relaxed[i].lits, minViolated: 1, sumIndex: int32(len(o.sums)), proofRow: relaxed[i].proofRow,
		})
	}
	start := o.Clock.Ticks()
	budget := o.computeBudget(o.exhaustTicks, params.OLLExhaustEffort.Get(o.Clock))
	for _, l := range newBounds {
		if o.Clock.Ticks()-start < budget {
			o.exhaustCore(l)
		}
	}
	o.exhaustTicks += o.Clock.Ticks() - start
}

func (o *oll) buildCardinalities(inputs [][]cnf.Lit) []pb.Cardinality {
	if o.minSharedInputs > 0 {
		return o.buildSharedCardinalities(inputs)
	}
	cardinalities := make([]pb.Cardinality, len(inputs))
	for i, lits := range inputs {
		cardinalities[i] = o.encoder.EncodeCardinality(lits)
	}
	return cardinalities
}

// exhaustCore extends a cardinality sum while its current bound is a unit core (core exhaustion, as in RC2).
func (o *oll) exhaustCore(bound cnf.Lit) {
	limit := sat.Limit{Conflicts: params.OLLExhaustConflicts.Get(o.Clock)}
	for bound != cnf.NoLit && !o.isDone() && o.callSAT([]cnf.Lit{bound}, limit) == sat.Unsat {
		o.sat.AddClause(bound.Not())
		weight := o.getWeight(bound)
		o.getInfo(bound).weight = 0
		o.raiseLowerBound(weight)
		bound = o.extendBoundAfter(bound)
	}
}
