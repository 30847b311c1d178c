package coreguided

import (
	"math/rand/v2"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// This file handles ordered objectives (Berg, Schidler and Järvisalo, AAAI 2026), whose soft literals form a chain of
// implications, like the order encoding of a makespan. Assuming one literal then bounds the whole cost.

// bisectOrderedObjective runs a binary search along the chain, with SAT calls of at most callTicks. After a call that
// reaches that limit, it continues with the weaker literals. It reports whether the objective is ordered.
func (o *oll) bisectOrderedObjective(callTicks work.Ticks) (isOrdered bool) {
	if !o.Incumbent.HasModel() {
		return false
	}
	rng := rand.New(rand.NewPCG(o.Seed, uint64(o.Clock.Ticks())))
	candidates := o.listUnitSofts()
	minLength := params.OLLMinChainLength.Get(o.Clock)
	for !o.isDone() {
		model := o.Incumbent.Model()
		candidates = slices.DeleteFunc(candidates, func(l cnf.Lit) bool { return model.Holds(l) || o.sat.Fixed(l.Not()) })
		if len(candidates) == 0 || !isOrdered && len(candidates) < minLength {
			break
		}
		pivot := candidates[rng.IntN(len(candidates))]
		weaker, isComparable := o.partitionByImplication(candidates, pivot)
		if !isComparable {
			break
		}
		isOrdered = true
		o.Clock.AddCount("bisection steps", 1)
		switch o.callSAT([]cnf.Lit{pivot}, sat.Limit{Ticks: callTicks}) {
		case sat.Unsat:
			o.sat.AddClause(pivot.Not())
			o.sat.Probe(pivot) // propagates the unit clause
			o.reportFixedCost()
			candidates = weaker
		case sat.Unknown:
			candidates = weaker
		case sat.Sat:
			candidates = slices.DeleteFunc(candidates, func(l cnf.Lit) bool { return l == pivot })
		}
	}
	return isOrdered
}

// listUnitSofts returns the literals of the problem's soft clauses, or nil if one of those is not a unit clause.
func (o *oll) listUnitSofts() []cnf.Lit {
	soft := &o.Problem.Soft
	if len(soft.Lits()) > soft.Len() {
		return nil
	}
	o.Clock.AddTicks(work.Ticks(soft.Len()))
	return slices.Clone(soft.Lits())
}

// partitionByImplication returns the literals of lits that pivot implies by unit propagation. isComparable is true if
// all others imply pivot.
func (o *oll) partitionByImplication(lits []cnf.Lit, pivot cnf.Lit) (weaker []cnf.Lit, isComparable bool) {
	isOther := make([]bool, 2*o.Problem.NumVars)
	for _, l := range lits {
		isOther[l] = l != pivot
	}
	o.Clock.AddTicks(work.Ticks(len(lits) + len(isOther)/32))
	strongerCount := 0
	implied, _ := o.sat.Probe(pivot.Not())
	for _, l := range implied {
		if int(l) < len(isOther) && isOther[l.Not()] {
			strongerCount, isOther[l.Not()] = strongerCount+1, false
		}
	}
	implied, isConsistent := o.sat.Probe(pivot)
	if !isConsistent { // a failed literal implies every literal
		return slices.DeleteFunc(slices.Clone(lits), func(l cnf.Lit) bool { return !isOther[l] }), strongerCount > 0
	}
	for _, l := range implied {
		if int(l) < len(isOther) && isOther[l] {
			weaker = append(weaker, l)
		}
	}
	return weaker, len(weaker)+strongerCount == len(lits)-1
}

// reportFixedCost raises the incumbent's lower bound to the weight of the soft unit clauses that are false at the root.
func (o *oll) reportFixedCost() {
	cost := o.Problem.Offset
	for i, l := range o.Problem.Soft.Lits() {
		if o.sat.Fixed(l.Not()) {
			cost += o.Problem.Weights[i]
		}
	}
	o.Clock.AddTicks(work.Ticks(o.Problem.Soft.Len()))
	o.Incumbent.UpdateLowerBound(cost)
}
