package maxsat

import (
	"fmt"
	"slices"
	"time"

	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/external/program"
	"github.com/satchel/satchel/solvers/scheduler"
	"github.com/satchel/satchel/solvers/work"
)

// externalWorker is an outside solver as a scheduler.Worker. Its process is paused between slices.
type externalWorker struct {
	dispatcher *dispatcher
	solver     program.Solver
	arm        scheduler.Arm
	process    *program.Process // nil before the first slice, and after collectAnswer
	hasExited  bool
}

// ImportShared implements scheduler.Worker.
func (*externalWorker) ImportShared() {}

// RunSlice implements scheduler.Worker.
func (w *externalWorker) RunSlice(budget work.Ticks, clock *work.Clock) (finished bool, err error) {
	w.runProcess(time.Duration(float64(budget)*w.dispatcher.tickNanoseconds), clock)
	if w.process != nil && !w.hasExited {
		w.process.Pause()
	}
	clock.AddUnattributedTicks(budget)
	return w.hasExited, nil
}

// runProcess starts or resumes the solver, and waits for duration.
func (w *externalWorker) runProcess(duration time.Duration, clock *work.Clock) {
	defer clock.EnterPhase("outside solvers")()
	defer clock.CheckStopped()
	if w.process == nil {
		clauses, err := w.dispatcher.getClauses()
		if err != nil { // the run was stopped, or the encoding is too large: the native engines continue
			w.hasExited = true
			return
		}
		w.process = w.solver.Start(clauses, w.dispatcher.MemoryLimit)
	}
	w.hasExited = w.process.RunFor(clock.Context(), duration)
}

// ExportShared implements scheduler.Worker.
func (w *externalWorker) ExportShared() (gain float64) {
	if w.hasExited && w.process != nil {
		w.collectAnswer()
	}
	return 0
}

// collectAnswer passes the solver's model to the incumbent, and accepts its claim unless a known model refutes it.
func (w *externalWorker) collectAnswer() {
	d, incumbent := w.dispatcher, w.dispatcher.run.Incumbent
	answer, err := w.process.Wait()
	w.process = nil
	claimedBound := solvers.Infinity
	if answer.Status.HasModel() {
		incumbent.UpdateModel(d.run.Problem.Vars.ProjectModel(answer.Model[:d.input.Formula.NumVars]))
		claimedBound = answer.Cost
	}
	switch {
	case answer.Status != wcnf.Optimum && answer.Status != wcnf.Unsatisfiable:
	case incumbent.UpperBound() < claimedBound:
		err = fmt.Errorf("its answer %s is refuted by a model of cost %s", answer.Status.Line(),
			d.input.Formula.Units().Format(incumbent.UpperBound()))
	case !d.isDone():
		d.claim = wcnf.Answer{Status: answer.Status, Cost: answer.Cost, LowerBound: answer.Cost, ClaimedBy: w.solver.Name}
	}
	if err != nil && d.OnFailure != nil {
		d.OnFailure(w.solver.Name, err)
	}
}

// stopExternals ends all outside solvers. Unless the problem is solved, they may first print their best models.
func (d *dispatcher) stopExternals() {
	running := slices.DeleteFunc(slices.Clone(d.externals), func(w *externalWorker) bool {
		return w == nil || w.process == nil
	})
	isDone := d.isDone()
	for _, w := range running {
		if isDone {
			w.process.Kill()
		} else if !w.hasExited {
			w.process.Terminate()
		}
	}
	for _, w := range running {
		if isDone {
			_, _ = w.process.Wait() // the answer of a killed solver is not needed
		} else {
			w.collectAnswer()
		}
	}
}
