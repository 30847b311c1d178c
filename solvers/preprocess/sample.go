package preprocess

import (
	"math/rand/v2"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// gains predicts the effect of the passes that need occurrence lists of the whole formula.
type gains struct {
	subsumption float64 // the fraction of the literals that it removes
	elimination float64 // the sum of the fractions of the literals and of the variables that it removes
}

// listUnprofitablePasses returns the passes whose predicted gain is below their minimum.
func (g gains) listUnprofitablePasses(clock *work.Clock) (passes Passes) {
	if g.subsumption < params.MinSubsumptionGain.Get(clock) {
		passes |= Subsumption
	}
	if g.elimination < params.MinEliminationGain.Get(clock) {
		passes |= Elimination
	}
	return passes
}

// estimateGains runs subsumption and elimination on the clauses of a random sample of the variables. These clauses
// alone decide whether a sampled variable can be eliminated.
func (s *simplifier) estimateGains(clauses *cnf.Clauses) gains {
	isSampled, rate, sampleSize := s.sampleVars(clauses)
	if sampleSize == 0 {
		return gains{}
	}
	sample := s.loadSample(clauses, isSampled)
	loadedSize := countLiterals(sample)
	budget := params.EliminationPassEffort.Get(s.clock) * work.Ticks(loadedSize)
	sample.Subsume(budget)
	subsumedSize := countLiterals(sample)
	sample.Eliminate(budget)
	eliminatedLiteralFraction := float64(subsumedSize-countLiterals(sample)) / rate / float64(len(clauses.Lits()))
	return gains{
		subsumption: float64(loadedSize-subsumedSize) / float64(max(loadedSize, 1)),
		elimination: max(0, eliminatedLiteralFraction+float64(sample.Stats().Eliminated)/float64(sampleSize)),
	}
}

// sampleVars selects each variable with probability rate, so that the selected variables' clauses have about
// preprocess.sample_fraction of all literals. It omits the variables that have too many clauses for either pass.
func (s *simplifier) sampleVars(clauses *cnf.Clauses) (isSampled []bool, rate float64, sampleSize int) {
	const minSampleSize = 24
	occurrenceCounts := make([]int32, s.soft.NumVars)
	var squaredSizeSum float64
	usedVarCount := 0
	for _, clause := range clauses.All() {
		squaredSizeSum += float64(len(clause) * len(clause))
	}
	for _, l := range clauses.Lits() {
		occurrenceCounts[l.Var()]++
	}
	for _, count := range occurrenceCounts {
		usedVarCount += int(min(count, 1))
	}
	s.clock.AddTicks(work.Ticks(len(clauses.Lits())/2 + s.soft.NumVars))
	targetSize := params.SampleFraction.Get(s.clock) * float64(len(clauses.Lits()))
	rate = min(1, max(targetSize/max(squaredSizeSum, 1), minSampleSize/float64(max(usedVarCount, 1))))
	rng, maxOccurrences := rand.New(rand.NewPCG(s.run.Seed, 7)), params.SATMaxOccurrences.Get(s.clock)
	isSampled = make([]bool, s.soft.NumVars)
	for v, count := range occurrenceCounts {
		isSampled[v] = count > 0 && int(count) <= maxOccurrences && rng.Float64() < rate
		if isSampled[v] {
			sampleSize++
		}
	}
	return isSampled, rate, sampleSize
}

// loadSample returns a solver with the clauses of the sampled variables, renumbered. It can eliminate only those
// sampled variables that are in no soft clause and no linear constraint.
func (s *simplifier) loadSample(clauses *cnf.Clauses, isSampled []bool) *sat.Solver {
	isEliminable := slices.Clone(isSampled)
	for _, l := range s.soft.Soft.Lits() {
		isEliminable[l.Var()] = false
	}
	for _, c := range s.run.Problem.AtMosts {
		for _, l := range c.Lits {
			isEliminable[l.Var()] = false
		}
	}
	sample := sat.New(s.clock, s.run.Seed)
	sampleVars := make([]cnf.Var, len(isSampled)) // by variable: its index in sample plus 1, or 0
	var renumbered []cnf.Lit
	for _, clause := range clauses.All() {
		if !slices.ContainsFunc(clause, func(l cnf.Lit) bool { return isSampled[l.Var()] }) ||
			slices.ContainsFunc(clause, s.hard.Fixed) {
			continue
		}
		renumbered = renumbered[:0]
		for _, l := range clause {
			v := l.Var()
			if s.hard.Fixed(l.Not()) {
				continue
			}
			if sampleVars[v] == 0 {
				sampleVars[v] = sample.NewVar() + 1
				if !isEliminable[v] {
					sample.Freeze(sampleVars[v] - 1)
				}
			}
			renumbered = append(renumbered, l.On(sampleVars[v]-1))
		}
		sample.AddClause(renumbered...)
	}
	s.clock.AddTicks(work.Ticks(len(clauses.Lits()) / 2))
	return sample
}

func countLiterals(s *sat.Solver) (literalCount int) {
	for clause := range s.Clauses() {
		literalCount += len(clause)
	}
	return literalCount
}
