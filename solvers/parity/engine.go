// Package parity solves problems whose clauses mainly encode XOR constraints, such as syndrome decoding and the
// distance of a code. It recovers the XORs, and interleaves methods from coding theory: shortest odd cycles, a search
// for connected errors, Brouwer-Zimmermann enumeration and information set decoding.
package parity

import (
	"cmp"
	"math"
	"slices"

	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

const phaseName = "parity"

// method is a search that runs in steps.
type method interface {
	runStep()
	estimateStepTicks() float64
	getLowerBound() uint64 // without the problem's offset
}

// scheduledMethod is a method with the ticks that it has used.
type scheduledMethod struct {
	method
	ticks float64
}

// search is the state of the engine.
type search struct {
	*system
	methods []*scheduledMethod
	ticks   float64 // of all methods
	history []boundRecord
}

// boundRecord is an increase of the methods' best lower bound.
type boundRecord struct {
	ticks float64
	bound uint64
}

// Plan searches until the predicted ticks are below parity.prediction_horizon times the ticks so far. It then returns
// the engine that continues on the same problem and incumbent, and the predicted ticks. It returns nil if the run is
// done, or if IsDominant does not hold for the problem.
func Plan(run *solvers.Run) (solvers.Engine, work.Ticks) {
	defer run.Clock.EnterPhase(phaseName)()
	s := &search{system: newSystem(run), history: []boundRecord{{}}}
	if s.system == nil {
		return nil, 0
	}
	run.Clock.AddCount("XORs", int64(len(s.rows)))
	if params.ParityCycles.Get(run.Clock) == 1 {
		boundByCycles(s.system)
	}
	if !run.Done() {
		s.methods = s.listMethods()
	}
	for len(s.methods) > 0 && !run.Done() {
		if predicted := s.predictTicks(); predicted < params.ParityPredictionHorizon.Get(run.Clock)*s.ticks {
			return s.resumeSearch, work.Ticks(predicted)
		}
		s.runNextStep()
	}
	return nil, 0
}

func (s *search) resumeSearch(run *solvers.Run) error {
	defer run.Clock.EnterPhase(phaseName)()
	s.run = run
	for !run.Done() {
		s.runNextStep()
	}
	return nil
}

// predictTicks returns the total ticks at which the lower bound will reach the upper bound, assuming that the ticks are
// exponential in the lower bound. It measures the rate over the latest interval of s.history in which the ticks grew by
// at least the factor minTickRatio, and returns +Inf if there is none.
func (s *search) predictTicks() float64 {
	const minTickRatio = 16
	last := s.history[len(s.history)-1]
	for _, earlier := range slices.Backward(s.history[1:]) {
		if minTickRatio*earlier.ticks <= last.ticks {
			exponent := float64(s.getUpperBound()-last.bound) / float64(last.bound-earlier.bound)
			return s.ticks * math.Pow(last.ticks/earlier.ticks, exponent)
		}
	}
	return math.Inf(1)
}

// listMethods returns the enabled methods. It updates the lower bound if Gaussian elimination refutes the XORs.
func (s *system) listMethods() (methods []*scheduledMethod) {
	clock := s.run.Clock
	if params.ParityClusters.Get(clock) == 1 {
		methods = append(methods, &scheduledMethod{method: newClusterSearch(s)})
	}
	t, isRefuted := newTableau(s.rows, s.vars, clock)
	if isRefuted {
		s.updateLowerBound(solvers.Infinity)
	}
	if t == nil {
		return methods
	}
	if maxSetCount := params.ParityInformationSets.Get(clock); maxSetCount > 0 {
		methods = append(methods, &scheduledMethod{method: newEnumeration(s, t, maxSetCount)})
	}
	if len(methods) > 0 && len(t.columns) > 0 && params.ParitySamplingShare.Get(clock) > 0 {
		methods = append(methods, &scheduledMethod{method: newSampler(s, t)})
	}
	return methods
}

// runNextStep runs the step that would end first if the methods ran in parallel with their shares.
func (s *search) runNextStep() {
	clock, bestBound := s.run.Clock, s.history[len(s.history)-1].bound
	estimateEnd := func(m *scheduledMethod) float64 {
		share := 1.0
		if _, isSampler := m.method.(*sampler); isSampler {
			share = params.ParitySamplingShare.Get(clock)
		} else if m.getLowerBound() < bestBound {
			share = params.ParityTrailingShare.Get(clock)
		}
		return (m.ticks + m.estimateStepTicks()) / share
	}
	m := slices.MinFunc(s.methods, func(a, b *scheduledMethod) int { return cmp.Compare(estimateEnd(a), estimateEnd(b)) })
	start := clock.Ticks()
	m.runStep()
	stepTicks := float64(clock.Ticks() - start)
	m.ticks, s.ticks = m.ticks+stepTicks, s.ticks+stepTicks
	if bound := m.getLowerBound(); bound > bestBound && !s.run.Done() {
		s.history = append(s.history, boundRecord{s.ticks, bound})
		s.updateLowerBound(bound)
	}
}
