// Package localsearch is clause-weighting local search for MaxSAT, with the weighting schemes of SPB (Zheng et al.,
// 2024) and NuWLS (Chu, Cai and Luo, AAAI 2023).
package localsearch

import (
	"math/rand/v2"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// selectConfigs returns the configurations that the restarts cycle through. By default, LocalSearchWeighted and
// LocalSearchUnweighted scale the whole objective (SPB weighting); the others weight each soft clause (NuWLS).
func selectConfigs(p *solvers.Problem) []params.LocalSearchConfig {
	weighted, unweighted := params.LocalSearchWeighted, params.LocalSearchUnweighted
	switch {
	case p.Soft.Len() == 0:
		return []params.LocalSearchConfig{unweighted, weighted}
	case p.Hard.Len() == 0 && !p.IsLinear():
		return []params.LocalSearchConfig{params.LocalSearchHighLimit, params.LocalSearchLowLimit, weighted}
	case slices.Min(p.Weights) == slices.Max(p.Weights):
		return []params.LocalSearchConfig{unweighted, weighted, params.LocalSearchHighLimit}
	}
	return []params.LocalSearchConfig{weighted, unweighted, weighted, params.LocalSearchHighLimit}
}

// localSearch is the state of the search. A try is the part of the search between two restarts.
type localSearch struct {
	*solvers.Run
	*assignment
	config         params.LocalSearchConfig
	rng            *rand.Rand
	repairLits     []cnf.Lit
	initialWeights []int64 // by soft clause: its weight, scaled so that the mean is about softWeightScale

	best           cnf.Model // the best model of the current try
	bestCost       uint64
	isUnpublished  bool      // best has changed since the last publishBest
	flipsSinceBest []cnf.Var // variables flipped since best; incomplete if it is longer than the model
	publishedAt    work.Ticks
}

// Search is an incomplete engine: it finds low-cost models quickly, and proves optimality only by reaching the
// incumbent's lower bound. Its restarts use the incumbent's model, so it also improves the models of other engines.
func Search(run *solvers.Run) error {
	defer run.Clock.EnterPhase("local search")()
	p := run.Problem
	if p.Soft.Len() == 0 && !p.IsLinear() || p.NumVars == 0 {
		return nil
	}
	s := &localSearch{Run: run, assignment: newAssignment(p, run.Clock), rng: rand.New(rand.NewPCG(run.Seed, 2))}
	if s.assignment == nil {
		return nil
	}
	for _, clause := range s.clauses.All() {
		if len(clause) == 0 {
			return nil
		}
	}
	var mean float64
	for _, w := range p.Weights {
		mean += float64(w) / float64(len(p.Weights))
	}
	for _, w := range p.Weights {
		s.initialWeights = append(s.initialWeights, 1+int64(float64(w)/mean*softWeightScale))
	}
	configs, divisor := selectConfigs(p), params.LocalSearchStagnationDivisor.Get(run.Clock)
	stagnationLimit := params.LocalSearchStagnationTicks.Get(run.Clock) +
		work.Ticks(params.LocalSearchStagnationPerLiteral.Get(run.Clock)*p.NumLiterals())
	for configIndex := 0; !s.Done(); {
		previousCost := s.Incumbent.UpperBound()
		s.config = configs[configIndex%len(configs)]
		s.startTry(configIndex/len(configs)%2 == 1)
		s.runTry(stagnationLimit)
		if s.Incumbent.UpperBound() == previousCost { // a configuration is kept while it improves the incumbent
			configIndex++
			stagnationLimit = min(stagnationLimit+stagnationLimit/divisor, work.Unlimited)
		}
	}
	return nil
}

// startTry resets the dynamic weights and the assignment. It copies the incumbent's model, unless there is none or
// randomize is set: then it assigns random values that satisfy the soft unit clauses.
func (s *localSearch) startTry(randomize bool) {
	if s.Incumbent.HasModel() && !randomize {
		copy(s.model, s.Incumbent.Model())
	} else {
		for v := range s.model {
			s.model[v] = s.rng.IntN(2) == 0
		}
		for _, clause := range s.Problem.Soft.All() {
			if len(clause) == 1 {
				s.model[clause[0].Var()] = clause[0].IsPos()
			}
		}
	}
	for c := range s.states[:s.numHard] {
		s.states[c].weight = 1
	}
	for i, w := range s.initialWeights {
		s.states[int(s.numHard)+i].weight = w
	}
	s.objectiveWeight = 1.0 / softWeightScale
	s.recomputeScores()
	s.best, s.flipsSinceBest, s.bestCost = append(s.best[:0], s.model...), s.flipsSinceBest[:0], solvers.Infinity
}

// runTry flips variables until stagnationLimit ticks pass without an improvement of bestCost, or objectiveWeight
// reaches its limit.
func (s *localSearch) runTry(stagnationLimit work.Ticks) {
	defer s.publishBest()
	const ticksPerReport = 4096
	maxObjectiveWeight := params.LocalSearchMaxObjectiveWeight.Get(s.Clock)
	// Publishing a model takes time linear in the number of soft clauses and variables.
	publishInterval := params.LocalSearchPublishInterval.Get(s.Clock) * (s.Problem.Soft.Len() + len(s.model))
	deadline := s.Clock.Ticks() + stagnationLimit
	for s.Clock.Ticks() < deadline && s.objectiveWeight < maxObjectiveWeight {
		for s.ticks < ticksPerReport {
			if s.isFeasible() && s.cost < s.bestCost {
				s.saveBest()
				deadline = s.Clock.Ticks() + stagnationLimit
				if s.cost <= s.Incumbent.LowerBound() || len(s.violated[soft].members) == 0 {
					return
				}
			}
			v := s.pickVar()
			s.flipVar(v)
			if len(s.flipsSinceBest) <= len(s.model) {
				s.flipsSinceBest = append(s.flipsSinceBest, v)
			}
		}
		if s.Clock.Ticks() > s.publishedAt+work.Ticks(publishInterval) {
			s.publishBest()
		}
		s.Clock.AddTicks(s.ticks)
		s.ticks = 0
		if s.Done() {
			return
		}
	}
}

// saveBest copies the current assignment to best.
func (s *localSearch) saveBest() {
	if len(s.flipsSinceBest) > len(s.model) {
		copy(s.best, s.model)
	} else {
		for _, v := range s.flipsSinceBest {
			s.best[v] = s.model[v]
		}
	}
	s.flipsSinceBest, s.bestCost, s.isUnpublished = s.flipsSinceBest[:0], s.cost, true
}

// publishBest passes best to the incumbent if it improves the upper bound.
func (s *localSearch) publishBest() {
	if s.isUnpublished && s.bestCost < s.Incumbent.UpperBound() {
		s.Incumbent.UpdateModel(s.best)
		s.ticks += work.Ticks(s.Problem.Soft.Len())
		s.publishedAt = s.Clock.Ticks()
	}
	s.isUnpublished = false
}

// isBetter reports whether v has a higher score than other, or an equal score and an earlier last flip.
func (s *localSearch) isBetter(v cnf.Var, score float64, other cnf.Var, otherScore float64) bool {
	return score > otherScore || score == otherScore && s.flippedAt[v] < s.flippedAt[other]
}

// pickVar returns the variable to flip. At a local optimum it updates the weights, and picks a variable from a random
// violated constraint.
func (s *localSearch) pickVar() cnf.Var {
	if v, ok := s.pickGoodVar(); ok {
		return v
	}
	s.updateWeights()
	clause := s.pickViolated()
	best := clause[s.rng.IntN(len(clause))].Var()
	if s.rng.Float64() < s.config.WalkProbability.Get(s.Clock) {
		return best
	}
	s.ticks += work.Ticks(len(clause))
	bestScore := s.getScore(best)
	for _, l := range clause {
		if score := s.getScore(l.Var()); s.isBetter(l.Var(), score, best, bestScore) {
			best, bestScore = l.Var(), score
		}
	}
	return best
}

// pickViolated returns the literals that repair a random violated constraint, which is hard if any hard one is
// violated.
func (s *localSearch) pickViolated() []cnf.Lit {
	violated, linear := s.violated[hard].members, s.linear.violated.members
	if s.isFeasible() {
		violated = s.violated[soft].members
	}
	i := s.rng.IntN(len(violated) + len(linear))
	if i < len(violated) {
		return s.clauses.At(int(violated[i]))
	}
	s.repairLits = s.listRepairLits(s.repairLits[:0], linear[i-len(violated)])
	return s.repairLits
}

// pickGoodVar returns the best of up to sampleCount variables with a positive score (best from multiple selections,
// BMS). It removes each sampled variable whose score is not positive from goodVars.
func (s *localSearch) pickGoodVar() (best cnf.Var, found bool) {
	set, sampleCount := &s.goodVars, s.config.SampleCount.Get(s.Clock)
	if s.rng.Float64() < s.config.Noise.Get(s.Clock) {
		sampleCount = 1
	}
	var bestScore float64
	exhaustive := len(set.members) <= sampleCount
	for i := 0; i < sampleCount && len(set.members) > 0 && (!exhaustive || i < len(set.members)); {
		position := i
		if !exhaustive {
			position = s.rng.IntN(len(set.members))
		}
		v := cnf.Var(set.members[position])
		s.ticks += 2
		score := s.getScore(v)
		if score <= 0 {
			set.remove(int32(v))
			continue
		}
		i++
		if s.isBetter(v, score, best, bestScore) {
			best, bestScore = v, score
		}
	}
	return best, bestScore > 0
}

// updateWeights increases the dynamic weights at a local optimum, so that some variable gets a positive score.
func (s *localSearch) updateWeights() {
	increment, maxMultiplier := s.config.HardIncrement.Get(s.Clock), s.config.MaxSoftMultiplier.Get(s.Clock)
	for _, c := range s.violated[hard].members {
		s.states[c].weight += increment
		s.addToScores(c, increment)
	}
	for _, c := range s.linear.violated.members {
		s.raiseLinearWeight(&s.linear.states[c], increment)
	}
	if s.cost < s.bestCost {
		return
	}
	if growth := s.config.Growth.Get(s.Clock); growth > 0 {
		s.objectiveWeight = growth * (s.objectiveWeight + 1.0/softWeightScale)
		for _, c := range s.violated[soft].members {
			for _, l := range s.clauses.At(int(c)) {
				if s.getScore(l.Var()) > 0 {
					s.goodVars.add(int32(l.Var()))
				}
			}
		}
		s.ticks += work.Ticks(len(s.violated[soft].members))
		return
	}
	if !s.isFeasible() {
		return
	}
	for _, c := range s.violated[soft].members {
		if initialWeight := s.initialWeights[c-s.numHard]; s.states[c].weight < initialWeight*maxMultiplier {
			s.states[c].weight += initialWeight
			s.addToScores(c, initialWeight)
		}
	}
	s.ticks += work.Ticks(len(s.violated[soft].members) / 2)
}
