package feasibility

import (
	"math/rand/v2"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/internal/probsat"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// SearchUnstructured runs probSAT on a large formula whose clauses have no locality, and reports whether it found a
// model. On such a formula each CDCL conflict repeats many propagations with cache misses, and probSAT often has a
// model sooner than a SAT solver has loaded the clauses.
func SearchUnstructured(run *solvers.Run) (hasFoundModel bool) {
	p, clock := run.Problem, run.Clock
	literalCount := len(p.Hard.Lits())
	if isDone(run) || literalCount <= params.FeasibilityWalkLiterals.Get(clock) ||
		measureLocality(&p.Hard) >= params.FeasibilityMaxLocality.Get(clock) {
		return false
	}
	defer clock.EnterPhase("first model")()
	return runProbSAT(run, assignByMajority(p), params.FeasibilityWalkEffort.Get(clock)*work.Ticks(literalCount))
}

// runProbSAT runs probSAT on the hard clauses from assignment, which it overwrites with the best one that it finds,
// and reports whether that is a model. It ends once its progress predicts no model within budget.
func runProbSAT(run *solvers.Run, assignment cnf.Model, budget work.Ticks) (hasFoundModel bool) {
	p, clock := run.Problem, run.Clock
	const bytesPerLiteral = 8
	literalCount := len(p.Hard.Lits())
	if p.IsLinear() || !clock.RequireMemory(bytesPerLiteral*uint64(literalCount)) {
		return false
	}
	clauses := truncateClauses(&p.Hard)
	if clauses == nil || !clock.AddTicks(work.Ticks(2*literalCount)) {
		return false
	}
	hasFoundModel = probsat.Search(clauses, assignment, probsat.Options{
		Budget: budget, RequiresProgress: true,
		Rand: rand.New(rand.NewPCG(run.Seed, 11)), Clock: clock, AddTicks: clock.AddTicks,
	})
	if hasFoundModel {
		run.Incumbent.UpdateModel(assignment)
	}
	return hasFoundModel
}

// measureLocality returns the fraction of sampled clauses that share a variable with their predecessor. An encoder
// emits the clauses of one constraint consecutively.
func measureLocality(clauses *cnf.Clauses) float64 {
	const sampleSize, maxComparedLits = 1000, 32
	pairCount, relatedCount := 0, 0
	for i := 1; i < clauses.Len(); i += 1 + clauses.Len()/sampleSize {
		previous, clause := clauses.At(i-1), clauses.At(i)
		isInPrevious := func(l cnf.Lit) bool { return slices.Contains(previous, l) || slices.Contains(previous, l.Not()) }
		pairCount++
		if slices.ContainsFunc(clause[:min(len(clause), maxComparedLits)], isInPrevious) {
			relatedCount++
		}
	}
	return float64(relatedCount) / float64(max(pairCount, 1))
}

// truncateClauses returns clauses, or a copy with the prefixes of those that are too long for probSAT. It returns nil
// if a clause is empty.
func truncateClauses(clauses *cnf.Clauses) *cnf.Clauses {
	maxLength := 0
	for _, clause := range clauses.All() {
		if len(clause) == 0 {
			return nil
		}
		maxLength = max(maxLength, len(clause))
	}
	if maxLength <= probsat.MaxClauseLength {
		return clauses
	}
	prefixes := new(cnf.Clauses)
	prefixes.Reserve(clauses.Len(), len(clauses.Lits()))
	for _, clause := range clauses.All() {
		prefixes.Add(probsat.Truncate(clause)...)
	}
	return prefixes
}

// assignByMajority returns the assignment that satisfies the soft unit clauses, and gives every other variable the
// sign that is more frequent in the hard clauses.
func assignByMajority(p *solvers.Problem) cnf.Model {
	balances := make([]int8, p.NumVars) // an overflow only worsens the choice
	for _, l := range p.Hard.Lits() {
		balances[l.Var()] += 1 - 2*int8(l&1)
	}
	assignment := make(cnf.Model, p.NumVars)
	for v, balance := range balances {
		assignment[v] = balance > 0
	}
	for _, clause := range p.Soft.All() {
		if len(clause) == 1 {
			assignment[clause[0].Var()] = clause[0].IsPos()
		}
	}
	return assignment
}
