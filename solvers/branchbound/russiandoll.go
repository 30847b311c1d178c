package branchbound

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

const maxRussianDollVars = 64 // an assignment is stored in one uint64

// maskClause is a clause as the bit masks of its positive and its negative variables.
type maskClause struct{ positive, negative, weight uint64 }

func (c maskClause) minVar() int { return bits.TrailingZeros64(c.positive | c.negative) }
func (c maskClause) maxVar() int { return bits.Len64(c.positive|c.negative) - 1 }

// RussianDoll is Russian doll search (Verfaillie, Lemaître and Schiex, 1996), for problems so small that engine
// setup would dominate the run time. Subproblem i has the clauses whose variables are all at least i, and its optimum
// is a lower bound for the larger subproblems. The zero value is usable, and successive calls reuse its buffers.
type RussianDoll struct {
	clauses         []maskClause
	clausesByMaxVar [maxRussianDollVars][]maskClause // of the current subproblem
	optima          [maxRussianDollVars + 1]uint64   // by subproblem
	varCount        int
	bestCost        uint64
	bestAssignment  uint64
	ticks, maxTicks work.Ticks
}

// Solve reports whether it solved p within params.RussianDollTicks. p must have no empty clause.
func (d *RussianDoll) Solve(p *solvers.Problem, incumbent *solvers.Incumbent, clock *work.Clock) (solved bool) {
	if p.NumVars > maxRussianDollVars || p.NumClauses() > params.RussianDollMaxClauses.Get(clock) {
		return false
	}
	d.loadProblem(p)
	d.ticks, d.maxTicks = 0, params.RussianDollTicks.Get(clock)
	remaining := d.clauses
	for first := d.varCount - 1; first >= 0 && d.ticks < d.maxTicks && d.bestCost != solvers.Infinity; first-- {
		for ; len(remaining) > 0 && remaining[0].minVar() == first; remaining = remaining[1:] {
			c := remaining[0]
			d.clausesByMaxVar[c.maxVar()] = append(d.clausesByMaxVar[c.maxVar()], c)
		}
		d.bestCost = solvers.Infinity
		d.branchOnVar(first, d.bestAssignment, 0)
		d.optima[first] = d.bestCost
	}
	clock.AddTicks(d.ticks + work.Ticks(4*len(d.clauses)))
	if d.ticks >= d.maxTicks {
		return false
	}
	if d.bestCost != solvers.Infinity {
		model := make(cnf.Model, p.NumVars)
		for v := range model {
			model[v] = d.bestAssignment>>v&1 == 1
		}
		incumbent.UpdateModel(model)
	}
	incumbent.UpdateLowerBound(solvers.Infinity)
	return true
}

func (d *RussianDoll) loadProblem(p *solvers.Problem) {
	d.clauses, d.varCount, d.bestCost, d.bestAssignment = d.clauses[:0], p.NumVars, 0, 0
	addClause := func(clause []cnf.Lit, weight uint64) {
		var masks [2]uint64 // by sign
		for _, l := range clause {
			masks[l&1] |= 1 << l.Var()
		}
		d.clauses = append(d.clauses, maskClause{masks[0], masks[1], weight})
	}
	for _, clause := range p.Hard.All() {
		addClause(clause, solvers.Infinity)
	}
	for i, clause := range p.Soft.All() {
		addClause(clause, p.Weights[i])
	}
	slices.SortFunc(d.clauses, func(a, b maskClause) int { return cmp.Compare(b.minVar(), a.minVar()) })
	for v := range d.varCount {
		d.clausesByMaxVar[v] = d.clausesByMaxVar[v][:0]
	}
	d.optima[d.varCount] = 0
}

// branchOnVar tries both values of v, starting with its value in assignment. prefixCost is the violated weight of
// the clauses whose variables are all less than v.
func (d *RussianDoll) branchOnVar(v int, assignment, prefixCost uint64) {
	if v == d.varCount {
		d.bestCost, d.bestAssignment = prefixCost, assignment
		return
	}
	for branch := 0; branch < 2 && d.ticks < d.maxTicks; branch, assignment = branch+1, assignment^1<<v {
		cost := prefixCost
		for _, c := range d.clausesByMaxVar[v] {
			if assignment&c.positive|^assignment&c.negative == 0 {
				cost = solvers.AddCosts(cost, c.weight)
			}
		}
		d.ticks += work.Ticks(1 + len(d.clausesByMaxVar[v])/4)
		if solvers.AddCosts(cost, d.optima[v+1]) < d.bestCost {
			d.branchOnVar(v+1, assignment, cost)
		}
	}
}
