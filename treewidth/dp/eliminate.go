package dp

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/work"
)

// Run is the engine that executes the plan. run.Problem must be the problem that NewPlan received.
func (p *Plan) Run(run *solvers.Run) error {
	defer run.Clock.EnterPhase("dynamic programming")()
	if !run.Clock.RequireMemory(uint64(p.estimateBytes())) {
		return nil
	}
	if p.needs64Bits {
		executePlan[uint64](run, p)
	} else {
		executePlan[uint32](run, p)
	}
	return nil
}

func executePlan[C entryCost](run *solvers.Run, plan *Plan) {
	model := make(cnf.Model, run.Problem.NumVars)
	optimum := newPass[C](run, plan, model, plan.recovery == nil).enumerateCutset(plan.cutset, solvers.Infinity)
	if run.Done() {
		return
	}
	run.Incumbent.UpdateLowerBound(optimum)
	if !run.Done() {
		newPass[C](run, plan.recovery, model, true).enumerateCutset(plan.recovery.cutset[len(plan.cutset):], optimum+1)
	}
}

// pass eliminates all buckets under one assignment to the cutset. Buckets are processed in postorder, so the pending
// messages and their cost arrays form stacks.
type pass[C entryCost] struct {
	*layout
	run            *solvers.Run
	model          cnf.Model
	recordsChoices bool // store each bucket's choices, from which a model is reconstructed
	messageStack   []message[C]
	costs          []C
	freeTables     []*table[C]
}

func newPass[C entryCost](run *solvers.Run, plan *Plan, model cnf.Model, recordsChoices bool) *pass[C] {
	stored, _ := estimateFootprint(plan.elimination)
	return &pass[C]{
		layout: newLayout(run.Problem, plan), run: run, model: model,
		recordsChoices: recordsChoices, costs: make([]C, int(stored)),
	}
}

// enumerateCutset runs one pass per assignment to the cutset variables in free. It returns the minimum cost below both
// limit and the incumbent's cost, and leaves that assignment in p.model. If there is none, it returns limit.
func (p *pass[C]) enumerateCutset(free []int32, limit uint64) uint64 {
	assignCutset := func(values int) {
		for bit, v := range free {
			p.model[v] = values>>bit&1 == 1
		}
	}
	best := 0
	for values := 0; values < 1<<len(free) && !p.run.Done(); values++ {
		assignCutset(values)
		if minCost, improves := p.eliminateAll(limit); improves {
			best, limit = values, minCost
			if p.recordsChoices {
				p.completeModel(p.model)
				p.run.Incumbent.UpdateModel(p.model)
			}
		}
	}
	assignCutset(best)
	return limit
}

// eliminateAll runs one pass. It aborts when its lower bound reaches limit or the incumbent's cost.
func (p *pass[C]) eliminateAll(limit uint64) (minCost uint64, improves bool) {
	minCost = p.problem.Offset
	for _, c := range p.appendCubes(nil, p.cutsetClauses, nil, p.model) {
		minCost = solvers.AddCosts(minCost, c.weight)
	}
	p.run.Clock.AddTicks(work.Ticks(30 + 10*len(p.cutsetClauses)))
	p.messageStack = append(p.messageStack[:0], message[C]{bound: minCost})
	for next := 0; !p.run.Done() && minCost < min(limit, p.run.Incumbent.UpperBound()); next++ {
		if next == len(p.buckets) {
			return minCost, true
		}
		p.eliminateBucket(&p.buckets[next])
		minCost = p.messageStack[len(p.messageStack)-1].bound
	}
	return minCost, false
}

// eliminateBucket pops the incoming messages of b from the stack and pushes its outgoing message.
func (p *pass[C]) eliminateBucket(b *bucket) {
	first := len(p.messageStack)
	for len(p.messageStack[first-1].scope) > 0 && p.messageStack[first-1].scope[0] == b.scope[0] {
		first--
	}
	below, top := p.messageStack[first-1], p.messageStack[len(p.messageStack)-1]
	if p.recordsChoices && b.choices == nil {
		b.choices = make([]uint64, (1<<len(b.scope)/2+63)/64)
	}
	t := p.acquireTable()
	updateCount := t.reset(b, p.messageStack[first:], p.appendCubes(t.cubes[:0], b.clauses, b.scope, p.model))
	p.run.Clock.AddTicks(work.Ticks(30 + 10*len(b.clauses) + updateCount/6))
	out := message[C]{scope: b.scope[1:], end: top.end, bound: top.bound}
	if len(out.scope) > 0 && isStreamed(len(out.scope), len(p.buckets[out.scope[0]].scope)) {
		out.source = t
	} else {
		size := 1 << len(out.scope)
		result := p.costs[top.end:][:size]
		t.computeMessage(result, p.run.Clock)
		p.releaseTable(t)
		out.costs, out.end, out.bound = p.costs[below.end:][:size], below.end+size, solvers.Infinity
		copy(out.costs, result)
		if minCost := slices.Min(out.costs); minCost != ^C(0) {
			out.bound = solvers.AddCosts(below.bound, uint64(minCost))
		}
	}
	p.messageStack = append(p.messageStack[:first], out)
}

func (p *pass[C]) acquireTable() *table[C] {
	if len(p.freeTables) == 0 {
		return new(table[C])
	}
	t := p.freeTables[len(p.freeTables)-1]
	p.freeTables = p.freeTables[:len(p.freeTables)-1]
	return t
}

func (p *pass[C]) releaseTable(t *table[C]) {
	for _, source := range t.sources {
		p.releaseTable(source)
	}
	p.freeTables = append(p.freeTables, t)
}
