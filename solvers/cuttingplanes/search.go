// Package cuttingplanes is the engine cuttingplanes: CDCL that learns linear constraints, in the style of RoundingSat
// (Elffers and Nordström, IJCAI 2018). It bounds the objective from above by a linear constraint, and solves the LP
// relaxation during the search.
package cuttingplanes

import (
	"math"

	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/coreguided"
	"github.com/satchel/satchel/solvers/ilp"
	"github.com/satchel/satchel/solvers/internal/linearsearch"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
)

// Search is the engine. If the soft weights sum to more than a linear constraint allows, it runs OLL instead.
func Search(run *solvers.Run) error {
	var totalWeight uint64
	for _, weight := range run.Problem.Weights {
		totalWeight += weight
	}
	if totalWeight > math.MaxInt64 {
		return coreguided.CGSS(run)
	}
	defer run.Clock.EnterPhase("cutting planes")()
	s := sat.New(run.Clock, run.Seed)
	objective := run.LoadProblem(s)
	if run.Done() {
		return nil
	}
	sat.GetProofLog(s).UseHypothesis()
	isCertified := run.Problem.Proof != nil
	if !isCertified {
		s.LearnCuts()
	}
	s.SetClauseBuffer(run.Clauses, run.Problem.NumVars, true)
	if !isCertified && params.SeparatorEffort.Get(run.Clock) > 0 && s.PropagateAtRoot() {
		s.SetSeparator(ilp.NewSeparator(run, s, objective))
	}
	var units solvers.UnitExchange
	descent := linearsearch.Descent{
		Solver: s, LiteralCount: run.Problem.NumLiterals(), SetPhase: s.SetPhase, GetModel: s.Model,
		SetMaxCost: func(maxCost uint64) { s.ReplaceBound(wcnf.NewAtMost(objective, int64(maxCost))) },
		ExchangeBounds: func() {
			units.Import(run, s)
			units.Export(run, s)
		},
	}
	return descent.Search(run)
}
