package maxsat

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/portfolio/features"
	"github.com/satchel/satchel/portfolio/selection"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/preprocess"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// This file turns a selection model's output into shares of the registry's entries.

// isSelectable reports whether a model's solver of this name is a native engine.
func (r Registry) isSelectable(name string) bool {
	i := r.findEntry(name)
	return i >= 0 && !r[i].IsAuxiliary && !r[i].IsBlocking
}

// UsesSearchFeatures reports whether m takes the features of a component during the search, and not those of the input.
func UsesSearchFeatures(m *selection.Model) bool {
	return features.IsSearchName(m.Features[0])
}

// CheckSelector returns an error unless m is valid, and has only the features of the input or only those of the search.
func CheckSelector(m *selection.Model) error {
	if err := m.Validate(); err != nil {
		return fmt.Errorf("the selection model is invalid: %w", err)
	}
	names := features.Names()
	if UsesSearchFeatures(m) {
		names = features.ListSearchNames()
	}
	_, err := m.SelectFeatures(names, make([]float64, len(names)))
	return err
}

// ComputeFeatures returns the features of f or, if ofSearch is set, those with which the search on its largest
// component starts.
func ComputeFeatures(f *wcnf.Formula, ofSearch bool, clock *work.Clock) features.Vector {
	if !ofSearch {
		return features.ComputeForFormula(f, clock)
	}
	problem := solvers.NewProblem(f, clock)
	if problem == nil {
		return features.Probe(f, clock).ComputeSearchFeatures(nil)
	}
	run := &solvers.Run{Problem: problem, Incumbent: solvers.NewIncumbent(problem, nil), Clock: clock, NewSAT: sat.Native}
	if reduction := preprocess.SimplifyProblem(run, Registry{}.SelectPasses(Auto)); reduction != nil {
		problem = reduction.Problem
	}
	if partition := preprocess.SplitComponents(problem, clock); partition != nil && len(partition.Components) > 0 {
		problem = slices.MaxFunc(partition.Components, func(a, b *solvers.Problem) int {
			return a.NumLiterals() - b.NumLiterals()
		})
	}
	return features.Probe(&problem.Formula, clock).ComputeSearchFeatures(nil)
}

// ComputeModelFeatures returns the values of m.Features for f.
func ComputeModelFeatures(f *wcnf.Formula, m *selection.Model, clock *work.Clock) ([]float64, error) {
	vector := ComputeFeatures(f, UsesSearchFeatures(m), clock)
	return m.SelectFeatures(vector.Names, vector.Values)
}

// PlanSolvers returns the shares of m's solvers at the start of a run. If selection is repeated, that is one stage for
// a short horizon.
func PlanSolvers(m *selection.Model, featureValues []float64, isRepeated bool, clock *work.Clock) selection.Schedule {
	defer clock.EnterPhase("selection")()
	if isRepeated {
		return newConstantSchedule(m.Reschedule(featureValues, nil, params.MinHorizon.Get(clock)))
	}
	return extendPastCutoff(m.Schedule(featureValues), m.Cutoff)
}

func newConstantSchedule(shares []float64) selection.Schedule {
	return selection.Schedule{Stages: []selection.Stage{{Until: math.Inf(1), Shares: shares}}}
}

// extendPastCutoff ends the last stage at the cutoff of the training runs, since it is fitted to that limit. It appends
// an unbounded stage with the mean shares of all stages.
func extendPastCutoff(s selection.Schedule, cutoff float64) selection.Schedule {
	if len(s.Stages) > 1 {
		s.Stages[len(s.Stages)-1].Until = cutoff
		s.Stages = append(s.Stages, selection.Stage{Until: math.Inf(1), Shares: s.ComputeMeanShares()})
	}
	return s
}

// ConvertSchedule converts a schedule of the named solvers to one of the registry's entries, for f. It applies the
// entries' partners, minimum shares and memory estimates.
func (r Registry) ConvertSchedule(
	f *wcnf.Formula, names []string, s selection.Schedule, clock *work.Clock,
) (converted selection.Schedule) {
	for _, stage := range s.Stages {
		shares := make([]float64, len(r))
		for solver, share := range stage.Shares {
			// Entry.Plan predicts the runtime better than a model.
			if i := r.findEntry(names[solver]); r.isSelectable(names[solver]) && r[i].Plan == nil {
				r.addSolverShare(shares, i, share)
			}
		}
		for i, e := range r {
			shares[i] = max(shares[i], e.MinShare)
		}
		converted.Stages = append(converted.Stages, selection.Stage{Until: stage.Until, Shares: shares})
	}
	admitted := r.admitEngines(f, converted.ComputeMeanShares(), clock)
	for _, stage := range converted.Stages {
		for i := range stage.Shares {
			if !admitted[i] {
				stage.Shares[i] = 0
			}
		}
		floats.Scale(1/floats.Sum(stage.Shares), stage.Shares)
	}
	return converted
}

// UsesLinearSchedule reports whether Auto schedules p without the selector, which knows only clausal formulas. That is
// so unless its linear constraints have a negligible part of its literals.
func UsesLinearSchedule(p *solvers.Problem, clock *work.Clock) bool {
	literalCount := p.NumLiterals()
	return float64(literalCount-p.Formula.NumLiterals()) > params.LinearMinTermFraction.Get(clock)*float64(literalCount)
}

// BuildLinearSchedule returns the schedule for UsesLinearSchedule, which has one stage.
func (r Registry) BuildLinearSchedule() selection.Schedule {
	shares := make([]float64, len(r))
	for i, e := range r {
		shares[i] = e.LinearShare
	}
	floats.Scale(1/floats.Sum(shares), shares)
	return newConstantSchedule(shares)
}
