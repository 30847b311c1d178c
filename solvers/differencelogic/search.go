// Package differencelogic solves a problem whose integer variables occur only in difference constraints and in the
// objective, such as a job shop. CDCL decides which constraints apply, and a propagator maintains the variables' bounds
// and explains them by paths (Siala, Artigues and Hebrard, CP 2015). The cost of that is independent of the domains.
package differencelogic

import (
	"math"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/internal/linearsearch"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/scheduler"
)

// NewEngine returns the engine that interleaves the search on system with generalEngine. It must be run on the problem
// of the formula that system describes.
func NewEngine(generalEngine solvers.Engine, system *pb.DifferenceSystem) solvers.Engine {
	return func(run *solvers.Run) error {
		d := splitProblem(run.Problem, system)
		if d == nil {
			return generalEngine(run)
		}
		generalShare := params.DifferenceGeneralShare.Get(run.Clock)
		if d.boolean.Soft.Len() > 0 {
			generalShare = params.DifferenceSoftGeneralShare.Get(run.Clock)
		}
		return scheduler.Interleave(run.Clock, run.Incumbent.Solved,
			scheduler.Part{Search: solvers.Engine(d.search).Bind(*run), Share: 1},
			scheduler.Part{Search: generalEngine.Bind(*run), Share: generalShare})
	}
}

func (d *decomposition) search(run *solvers.Run) error {
	defer run.Clock.EnterPhase("difference logic")()
	p := d.loadPropagator(run)
	s := p.solver
	descent := linearsearch.Descent{
		Solver: s, LiteralCount: len(p.arcs) + d.boolean.NumLiterals(), SetPhase: s.ForcePhase,
		GetModel: func() cnf.Model { return d.completeModel(s.Model(), p.graph) },
		SetMaxCost: func(maxCost uint64) {
			s.ReplaceBound(wcnf.NewAtMost(p.booleanCosts, int64(maxCost)))
			p.setCostLimit(maxCost + 1)
		},
		ExchangeBounds: func() {
			if s.PropagateAtRoot() {
				p.Propagate(0)
				run.Incumbent.UpdateLowerBound(run.Problem.Offset + p.computeCost())
			}
		},
	}
	return descent.Search(run)
}

// loadPropagator returns the propagator of a new solver that has the Boolean part of the problem.
func (d *decomposition) loadPropagator(run *solvers.Run) *propagator {
	s := sat.New(run.Clock, run.Seed)
	p := &propagator{
		graph: newGraph(&d.system), solver: s, constraintsOf: make([][]int32, 2*d.boolean.NumVars),
		integerCosts: d.integerCosts, costLimit: math.MaxUint64,
	}
	p.booleanCosts = new(run.ForProblem(d.boolean, run.Incumbent)).LoadProblem(s)
	for i, c := range d.system.Constraints {
		if c.Condition != cnf.NoLit {
			s.Freeze(c.Condition.Var())
			p.constraintsOf[c.Condition] = append(p.constraintsOf[c.Condition], int32(i))
		}
	}
	for v, isDigit := range d.isDigit {
		if isDigit { // avoids decisions on them
			s.AddClause(cnf.Var(v).Neg())
		}
	}
	p.sets = findDisjunctiveSets(p.graph, &d.boolean.Hard, func(clause []cnf.Lit) { s.AddClause(cnf.Negate(clause)...) })
	p.setsOf, p.isSetChanged = make([][]int32, len(p.bounds)/2), slices.Repeat([]bool{true}, len(p.sets))
	for i, set := range p.sets {
		for _, t := range set.tasks {
			p.setsOf[t.start/2] = append(p.setsOf[t.start/2], int32(i))
		}
	}
	s.SetPropagator(p)
	return p
}
