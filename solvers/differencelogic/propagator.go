package differencelogic

import (
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// costTerm adds weight times the value of a variable to the cost.
type costTerm struct {
	variable node
	weight   uint64
}

// propagator enforces the difference constraints, and that the cost is below costLimit. It implements sat.Propagator.
type propagator struct {
	*graph
	solver        *sat.Solver
	constraintsOf [][]int32 // by condition literal
	sets          []disjunctiveSet
	setsOf        [][]int32 // by variable: indices into sets
	isSetChanged  []bool
	checkedCount  int // the number of changes that checkOverloads has read

	integerCosts []costTerm
	booleanCosts []pb.Term
	costLimit    uint64

	isInitialized bool
	states        []graphState // states[i] precedes the constraints of trail literal i
	implied       [1]cnf.Lit
}

// setCostLimit lowers the limit. The solver must be at the root.
func (p *propagator) setCostLimit(limit uint64) {
	p.restoreState(graphState{})
	p.costLimit, p.states, p.isInitialized, p.checkedCount = limit, p.states[:0], false, 0
	for _, t := range p.integerCosts {
		if maxValue := (limit - 1) / t.weight; maxValue < uint64(p.getUpperBound(t.variable)) {
			p.bounds[t.variable.negate()] = -int64(maxValue)
		}
	}
}

// Propagate implements sat.Propagator. It returns one implied literal at a time.
func (p *propagator) Propagate(kept int) (reason, implied []cnf.Lit, isConflict bool) {
	defer func() {
		p.solver.AddTicks(p.ticks + 4)
		p.ticks = 0
	}()
	if kept < len(p.states) {
		p.restoreState(p.states[kept])
		p.states = p.states[:kept]
	}
	p.checkedCount = min(p.checkedCount, len(p.changes))
	if !p.activateUnconditional() || !p.activateTrail() {
		return p.reason, nil, true
	}
	for len(p.refuted) > 0 {
		a := &p.arcs[p.refuted[len(p.refuted)-1]]
		p.refuted = p.refuted[:len(p.refuted)-1]
		if a.condition != cnf.NoLit && !p.solver.IsTrue(a.condition.Not()) {
			p.reason, p.implied[0] = p.reason[:0], a.condition.Not()
			p.explainRefuted(a)
			return p.reason, p.implied[:], false
		}
	}
	isConflict = !p.checkOverloads() || !p.checkCost()
	return p.reason, nil, isConflict
}

func (p *propagator) activateUnconditional() (isConsistent bool) {
	for i := int32(0); !p.isInitialized && int(i) < len(p.arcs); i += 2 {
		if p.arcs[i].condition != cnf.NoLit {
			p.checkArc(i)
		} else if !p.activateConstraint(i / 2) {
			return false
		}
		p.ticks += 2
	}
	p.isInitialized = true
	return true
}

func (p *propagator) activateTrail() (isConsistent bool) {
	for _, l := range p.solver.Trail()[len(p.states):] {
		state := p.saveState()
		for i := 0; int(l) < len(p.constraintsOf) && i < len(p.constraintsOf[l]); i++ {
			if !p.activateConstraint(p.constraintsOf[l][i]) {
				p.restoreState(state)
				return false
			}
		}
		p.states = append(p.states, state)
		p.ticks += 2
	}
	return true
}

// checkOverloads checks the disjunctive sets whose bounds have changed.
func (p *propagator) checkOverloads() (isConsistent bool) {
	for _, change := range p.changes[p.checkedCount:] {
		for _, i := range p.setsOf[p.arcs[change.arc].to/2] {
			p.isSetChanged[i] = true
		}
	}
	p.checkedCount = len(p.changes)
	for i := range p.sets {
		if p.isSetChanged[i] && !p.sets[i].checkOverload(p.graph) {
			p.solver.Clock().AddCount("overloads", 1)
			return false
		}
		p.isSetChanged[i] = false
	}
	return true
}

// computeCost returns the cost of the lower bounds and the true literals.
func (p *propagator) computeCost() (cost uint64) {
	for _, t := range p.integerCosts {
		cost += t.weight * uint64(p.bounds[t.variable])
	}
	for _, t := range p.booleanCosts {
		if p.solver.IsTrue(t.Lit) {
			cost += t.Weight
		}
	}
	p.ticks += work.Ticks(len(p.integerCosts)+len(p.booleanCosts)) / 2
	return cost
}

// checkCost sets reason and returns false if the cost reaches costLimit.
func (p *propagator) checkCost() (isConsistent bool) {
	if len(p.integerCosts) == 0 { // the solver has the limit as a linear constraint
		return true
	}
	cost := p.computeCost()
	if cost < p.costLimit {
		return true
	}
	p.reason = p.reason[:0]
	excess := cost - p.costLimit
	for _, t := range p.integerCosts {
		bound := p.bounds[t.variable]
		explained := p.explainBound(t.variable, bound-int64(min(excess/t.weight, uint64(bound))))
		excess -= t.weight * uint64(bound-max(explained, 0))
	}
	for _, t := range p.booleanCosts {
		if p.solver.IsTrue(t.Lit) {
			p.reason = append(p.reason, t.Lit)
		}
	}
	return false
}
