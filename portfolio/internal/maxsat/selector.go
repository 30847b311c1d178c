package maxsat

import (
	"cmp"
	"context"
	"sync"

	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/portfolio/features"
	"github.com/satchel/satchel/portfolio/selection"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/scheduler"
	"github.com/satchel/satchel/solvers/work"
)

// sharedSelection holds what the selectors of all components compute only once. It is safe for concurrent use.
type sharedSelection struct {
	loadModel func() (*selection.Model, error)
	// planInput returns the model's schedule for the input's features. It counts no ticks, since the component that
	// calls it first depends on timing.
	planInput func() (selection.Schedule, error)
}

func newSharedSelection(ctx context.Context, f *wcnf.Formula, config Config) *sharedSelection {
	s := &sharedSelection{loadModel: sync.OnceValues(config.LoadSelector)}
	s.planInput = sync.OnceValues(func() (selection.Schedule, error) {
		m, err := s.loadModel()
		if err != nil {
			return selection.Schedule{}, err
		}
		clock := work.NewClock(ctx)
		values, err := ComputeModelFeatures(f, m, clock)
		if err != nil {
			return selection.Schedule{}, err
		}
		return PlanSolvers(m, values, false, clock), nil
	})
	return s
}

// selector is the scheduler.Worker that builds the first schedule of an engine set. With a model of the search's
// features, it also repeats the selection.
type selector struct {
	scheduler.TaskWorker // its Task is nil before the first slice
	set                  *engineSet
	// The task writes these fields, which are complete once isReady is set.
	model    *selection.Model
	probed   *features.Probed // nil if the model has the input's features
	schedule selection.Schedule

	isReady     bool
	nextSeconds float64 // the elapsed time at which selection is repeated
}

// RunSlice implements scheduler.Worker.
func (s *selector) RunSlice(budget work.Ticks, clock *work.Clock) (finished bool, err error) {
	if s.Task == nil {
		s.Task = work.NewTask(clock.Context(), s.buildSchedule)
	}
	return runScaledSlice(s.Task, budget, params.PlanningTickScale.Get(clock), clock)
}

// ExportShared implements scheduler.Worker.
func (s *selector) ExportShared() (gain float64) {
	s.isReady = s.schedule.Stages != nil
	return 0
}

func (s *selector) buildSchedule(clock *work.Clock) (err error) {
	shared := s.set.pipeline.selection
	if s.model, err = shared.loadModel(); err != nil {
		return err
	}
	var planned selection.Schedule
	if UsesSearchFeatures(s.model) {
		s.probed, s.nextSeconds = features.Probe(&s.set.run.Problem.Formula, clock), params.FirstReselection.Get(clock)
		planned = PlanSolvers(s.model, s.selectFeatures(nil), true, clock)
	} else if planned, err = shared.planInput(); err != nil {
		return err
	}
	if !clock.Stopped() {
		s.setSchedule(planned, clock)
	}
	return nil
}

func (s *selector) selectFeatures(current *features.Bounds) []float64 {
	vector := s.probed.ComputeSearchFeatures(current)
	values, _ := s.model.SelectFeatures(vector.Names, vector.Values) // CheckSelector has accepted the names
	return values
}

func (s *selector) setSchedule(planned selection.Schedule, clock *work.Clock) {
	s.schedule = s.set.pipeline.Registry.ConvertSchedule(&s.set.run.Problem.Formula, s.model.Solvers, planned, clock)
}

// repeatIfDue selects again, from the engines' current bounds and the time that each has used without finishing.
func (s *selector) repeatIfDue(seconds float64, clock *work.Clock) {
	if s.probed == nil || seconds < s.nextSeconds {
		return
	}
	defer clock.EnterPhase("selection")()
	clock.AddCount("repeated selections", 1)
	s.nextSeconds = seconds * params.ReselectionFactor.Get(clock)
	usedSeconds := make([]float64, len(s.model.Solvers))
	for solver, name := range s.model.Solvers {
		if i := s.set.pipeline.Registry.findEntry(name); i >= 0 && s.set.workers[i].task != nil {
			w := s.set.workers[i]
			usedSeconds[solver] = float64(w.task.Ticks()) * cmp.Or(w.TickScale, 1) * params.SecondsPerTick.Get(clock)
		}
	}
	horizon := max(params.MinHorizon.Get(clock), seconds*params.HorizonFactor.Get(clock))
	shares := s.model.Reschedule(s.selectFeatures(new(s.set.collectBounds())), usedSeconds, horizon)
	s.setSchedule(newConstantSchedule(shares), clock)
}

// collectBounds returns the best cost, and the best of the engines' own lower bounds for each role.
func (s *engineSet) collectBounds() features.Bounds {
	offset := s.run.Problem.Offset
	getBound := func(role Role) (best float64) {
		for _, w := range s.workers {
			if w.Role == role && w.incumbent != nil {
				bound, _ := w.incumbent.LocalLowerBound()
				best = max(best, float64(bound-offset))
			}
		}
		return best
	}
	return features.Bounds{
		Upper: float64(s.run.Incumbent.UpperBound() - offset), Cores: getBound(CoreGuided), LP: getBound(Relaxation),
		Lookahead: getBound(BranchAndBound),
	}
}

func (s *selector) closeTask() {
	if s.Task != nil {
		s.Close()
	}
}
