package maxsat

import (
	"slices"

	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// engineState is the share policy's input for one engine.
type engineState struct {
	role     Role
	share    float64 // the selector's share, which applySharePolicy overwrites
	progress float64 // see scheduler.Arm.Progress
	ticks    work.Ticks
	// lowerBound is the engine's own bound, without the problem's offset. It is 0 unless hasLowerBound is set.
	lowerBound    uint64
	hasLowerBound bool
	isAuxiliary   bool // see Entry.IsAuxiliary
}

// searchState is the share policy's input for the whole search. The bounds exclude the problem's offset.
type searchState struct {
	seconds                float64
	lowerBound, upperBound uint64
	isLinear               bool
	meanViolatedWeight     float64 // in the best model; estimates the lower bound increase per core
}

// adaptShares sets the shares of the main phase.
func (s *engineSet) adaptShares(elapsed work.Ticks) {
	incumbent, offset := s.run.Incumbent, s.run.Problem.Offset
	search := searchState{
		seconds:    float64(elapsed) * params.SecondsPerTick.Get(s.run.Clock),
		lowerBound: incumbent.LowerBound() - offset, upperBound: incumbent.UpperBound() - offset,
		meanViolatedWeight: s.getMeanViolatedWeight(), isLinear: s.usesLinearSchedule,
	}
	engines := make([]engineState, len(s.workers))
	for i, share := range s.getBaseShares(search.seconds) {
		w := s.workers[i]
		engines[i] = engineState{role: w.Role, share: share, progress: w.arm.Progress, isAuxiliary: w.IsAuxiliary}
		if w.task != nil {
			bound, exists := w.incumbent.LocalLowerBound()
			engines[i].lowerBound, engines[i].hasLowerBound, engines[i].ticks = bound-offset, exists, w.task.Ticks()
		}
	}
	applySharePolicy(engines, search, s.run.Clock)
	for i, w := range s.workers {
		if w.Plan == nil {
			w.arm.Share = engines[i].share
		}
	}
}

// getBaseShares returns the share of each engine before it is adapted to the bounds.
func (s *engineSet) getBaseShares(seconds float64) []float64 {
	if s.usesLinearSchedule {
		return s.pipeline.Registry.BuildLinearSchedule().GetShares(seconds)
	}
	return s.selector.schedule.GetShares(seconds)
}

func (s *engineSet) getMeanViolatedWeight() float64 {
	if p, incumbent := s.run.Problem, s.run.Incumbent; s.meanWeightCost != incumbent.UpperBound() {
		violatedCount := 0
		for _, clause := range p.Soft.All() {
			if !incumbent.Model().Satisfies(clause) {
				violatedCount++
			}
		}
		s.meanWeightCost = incumbent.UpperBound()
		s.meanViolatedWeight = float64(s.meanWeightCost-p.Offset) / float64(max(violatedCount, 1))
	}
	return s.meanViolatedWeight
}

// findLeader returns the engine of a role with the largest share, or a zero engineState if there is none.
func findLeader(engines []engineState, role Role) *engineState {
	leader := new(engineState)
	for i := range engines {
		if engines[i].role == role && engines[i].share > leader.share {
			leader = &engines[i]
		}
	}
	return leader
}

// applySharePolicy adjusts the selector's shares to the progress on the bounds. A share of 0 is not changed.
func applySharePolicy(engines []engineState, search searchState, clock *work.Clock) {
	getProgress := func(e *engineState) float64 { return min(e.progress/params.FullProgress.Get(clock), 1) }
	// A lack of progress is stronger evidence in a longer run.
	confidence := min(1, search.seconds/params.StallSeconds.Get(clock))
	coreGuided := findLeader(engines, CoreGuided)
	var stall, largeGapStall float64 // in [0, 1]; largeGapStall is 0 if few cores remain to be found
	if coreGuided.hasLowerBound {
		stall = confidence * (1 - getProgress(coreGuided))
	}
	if float64(search.upperBound-search.lowerBound) > params.DistantGapSteps.Get(clock)*search.meanViolatedWeight {
		largeGapStall = stall
	}
	moveShareToSearchFromAbove(engines, (1-getProgress(coreGuided))*estimateProofDistance(search, clock), clock)
	// Branch and bound reports no progress. Once core-guided search stalls, both are equally likely to finish first.
	if branchAndBound := findLeader(engines, BranchAndBound); branchAndBound.share > 0 {
		moved := float64(stall * max(0, coreGuided.share-branchAndBound.share) / 2)
		coreGuided.share -= moved
		branchAndBound.share += moved
	}
	for i := range engines {
		switch e := &engines[i]; {
		case e.share == 0:
		case e.role == CoreGuided:
			e.share *= 1 - float64(params.DistantProofPenalty.Get(clock)*largeGapStall)
		case e.role == Relaxation && e.hasLowerBound:
			e.share *= computeRelaxationFactor(e, search, clock)
			if e.lowerBound > coreGuided.lowerBound {
				e.share = max(e.share, params.RelaxationLeadingShare.Get(clock))
			}
			gap := float64(search.upperBound - e.lowerBound)
			isGapSmall := gap <= params.LinearSmallGap.Get(clock)*float64(search.upperBound)
			if search.isLinear && isGapSmall && e.lowerBound >= coreGuided.lowerBound {
				e.share *= params.LinearClosingFactor.Get(clock)
			}
		case e.role == ModelImproving:
			e.share += float64(params.ImprovementBonus.Get(clock) * (float64(confidence*getProgress(e)) + largeGapStall))
		}
	}
}

// estimateProofDistance returns a value in [0, 1] that grows with the run's length and with the number of cores that
// remain to be found.
func estimateProofDistance(search searchState, clock *work.Clock) float64 {
	stepCount := float64(search.upperBound-search.lowerBound) / max(1, search.meanViolatedWeight)
	gapFactor := min(1, stepCount/params.LongRunGapSteps.Get(clock))
	return gapFactor * gapFactor * min(1, search.seconds/params.LongRunSeconds.Get(clock))
}

// moveShareToSearchFromAbove moves a part of the core-guided leader's share, in proportion to strength, to the
// ModelImproving engine that can also prove optimality.
func moveShareToSearchFromAbove(engines []engineState, strength float64, clock *work.Clock) {
	i := slices.IndexFunc(engines, func(e engineState) bool {
		return e.role == ModelImproving && !e.isAuxiliary && e.share > 0
	})
	if i >= 0 {
		coreGuided := findLeader(engines, CoreGuided)
		moved := float64(strength * params.LongRunFraction.Get(clock) * coreGuided.share)
		coreGuided.share -= moved
		engines[i].share += moved
	}
}

// computeRelaxationFactor returns the fraction of its share that branch and cut keeps, given its lower bound.
func computeRelaxationFactor(e *engineState, search searchState, clock *work.Clock) float64 {
	gap, engineGap := search.upperBound-search.lowerBound, search.upperBound-min(e.lowerBound, search.lowerBound)
	// A bound below half the upper bound is weak even if it is the highest lower bound.
	tightness := float64(gap) / float64(engineGap) * min(1, 2*float64(e.lowerBound)/float64(search.upperBound))
	remainingTrialFraction := 1 - float64(e.ticks)/float64(params.RelaxationTrialTicks.Get(clock))
	return max(params.RelaxationMinFactor.Get(clock), tightness, remainingTrialFraction)
}
