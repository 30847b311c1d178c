package branchbound

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/internal/atmostone"
	"github.com/satchel/satchel/solvers/internal/linearsearch"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/proof"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// cdclSearch is one CDCL search for models that cost less than a limit.
type cdclSearch struct {
	*solvers.Run
	sat            *sat.Solver
	propagator     *costPropagator
	costEncoding   *linearsearch.Encoding // CNF encoding of the propagator's constraint, or nil if it would be too large
	sharedVarCount int                    // number of variables that have the same meaning in other engines
	units          solvers.UnitExchange
}

// searchWithLearning runs CDCL searches with increasing cost limits. A limit close to the lower bound prunes strongly
// and is refuted quickly, so the limit starts low and grows until a model is found; SAT-UNSAT search follows. Clauses
// learnt under one limit are invalid under a higher one, so each limit gets a new solver.
func searchWithLearning(run *solvers.Run) error {
	for step := uint64(1); !run.Done(); {
		c, err := newCDCLSearch(run)
		if err != nil || run.Done() {
			return err
		}
		start, base, lowerBound := run.Clock.Ticks(), c.propagator.base, run.Incumbent.LowerBound()
		// If the step covers a large part of the gap, the upper bound is used as the limit instead.
		limit := run.Incumbent.UpperBound()
		minStep := (lowerBound - min(base, lowerBound)) / params.BnBMinStepDivisor.Get(run.Clock)
		step = max(step, minStep, c.propagator.getMinWeight())
		if step < (limit-lowerBound)/params.BnBMaxStepDivisor.Get(run.Clock) {
			limit = lowerBound + step
		}
		c.searchBelow(limit)
		if err := c.sat.Err(); err != nil {
			return err
		}
		// step doubles, or quadruples if the search took fewer than params.BnBShortSearch ticks per literal.
		if run.Clock.Ticks()-start < params.BnBShortSearch.Get(run.Clock)*work.Ticks(run.Problem.NumLiterals()) {
			step = solvers.AddCosts(step, step)
		}
		step = solvers.AddCosts(step, step)
	}
	return nil
}

func newCDCLSearch(run *solvers.Run) (*cdclSearch, error) {
	c := &cdclSearch{Run: run, sat: sat.New(run.Clock, run.Seed)}
	terms := run.LoadProblem(c.sat)
	c.sharedVarCount = c.sat.NumVars()
	if run.Done() {
		return nil, nil
	}
	sat.GetProofLog(c.sat).UseHypothesis()
	c.units.Import(run, c.sat)
	base := run.Problem.Offset
	for _, t := range terms {
		if t.Weight >= run.Incumbent.UpperBound()-base {
			c.sat.AddClause(t.Lit.Not())
		}
	}
	terms = slices.DeleteFunc(terms, func(t pb.Term) bool { return c.sat.Fixed(t.Lit.Not()) })
	var groups []pb.Term
	costBound := new(proof.Derivation).AddMultiple(proof.Hypothesis, 1)
	budget := params.BnBAtMostOneTicks.Get(run.Clock)
	base += atmostone.ReformulateObjective(c.sat, run.Clock, terms, budget, func(weight uint64, clause []cnf.Lit) {
		violated := sat.FreezingSink{Interface: c.sat}.NewVar().Pos()
		costBound.AddMultiple(sat.AddGroup(c.sat, clause, violated.Not()), weight)
		groups = append(groups, pb.Term{Lit: violated, Weight: weight})
	})
	terms = slices.DeleteFunc(append(groups, terms...), func(t pb.Term) bool { return t.Weight == 0 })
	c.propagator = newCostPropagator(c.sat, run, terms, base)
	c.propagator.proof = lookaheadProof{log: sat.GetProofLog(c.sat), costBound: sat.GetProofLog(c.sat).Derive(costBound)}
	run.Incumbent.UpdateLowerBound(c.propagator.computeRootBound())
	return c, c.sat.Err()
}

// encodeBoundIfSmall also encodes the cost constraint as clauses if the encoding is small. Learnt clauses can then
// contain its auxiliary variables, which represent partial sums.
func (c *cdclSearch) encodeBoundIfSmall() {
	var terms []pb.Term
	for _, s := range c.propagator.softs {
		if !c.sat.Fixed(s.lit) {
			terms = append(terms, pb.Term{Lit: s.lit.Not(), Weight: s.weight})
		}
	}
	if !linearsearch.CanEncode(c.sat, terms) {
		return
	}
	inputs, maxProduct := linearsearch.CountInputs(terms), params.BnBEncodeMaxProduct.Get(c.Clock)
	if inputs <= params.BnBEncodeInputs.Get(c.Clock) ||
		inputs <= params.BnBEncodeMaxInputs.Get(c.Clock) && c.propagator.getSlack() <= maxProduct/uint64(inputs) {
		c.costEncoding = linearsearch.NewEncoding(c.sat, pb.Sorter, terms, c.propagator.proof.costBound)
	}
}

// searchBelow runs SAT-UNSAT search for models that cost less than limit. If it completes without finding one, it
// raises the lower bound to limit.
func (c *cdclSearch) searchBelow(limit uint64) {
	c.propagator.limit = limit
	c.encodeBoundIfSmall()
	c.sat.SetPropagator(c.propagator)
	c.sat.TuneForLookahead()
	c.sat.SetWorkerPool(c.Workers)
	for !c.Done() && c.sat.Err() == nil {
		// Clauses and units that are learnt under a limit below the upper bound are not valid for other engines.
		c.sat.SetClauseBuffer(c.Clauses, c.sharedVarCount, limit >= c.Incumbent.UpperBound())
		c.units.Import(c.Run, c.sat)
		if limit >= c.Incumbent.UpperBound() {
			c.units.Export(c.Run, c.sat)
		}
		slack := c.propagator.getSlack()
		if slack == 0 {
			c.Incumbent.UpdateLowerBound(limit)
			return
		}
		var assumptions []cnf.Lit
		if c.costEncoding != nil {
			assumptions = c.costEncoding.AtMost(slack - 1)
		}
		if len(assumptions) == 1 { // every later, tighter bound implies this literal
			c.sat.AddClause(assumptions[0])
			assumptions = nil
		}
		if linearsearch.SolveBelow(c.Run, c.sat, limit, assumptions, sat.Limit{}) == sat.Unsat {
			return
		}
	}
}
