package ilp

import (
	"math"

	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
)

// ExtractCores solves the root LP relaxation and returns, as weighted cores, the binding rows over only soft clause
// columns. Each weight is the row's dual value, so relaxing the cores gives OLL approximately the LP bound. It returns
// nil if the cores' bound is less than ilp.dual_core_min_fraction of the LP objective. The problem must have no linear
// constraints.
func ExtractCores(run *solvers.Run) []solvers.Core {
	defer run.Clock.EnterPhase("LP duals")()
	solver := sat.New(run.Clock, run.Seed)
	objective := run.LoadProblem(solver)
	if run.Done() || !solver.PropagateAtRoot() {
		return nil
	}
	s := newSearch(run, solver, objective)
	if !solver.PropagateAtRoot() || s.solveLP(true) >= run.Incumbent.UpperBound() {
		return nil
	}
	var cores []solvers.Core
	var coreBound float64
nextRow:
	for i, y := range s.lp.Duals() {
		row, units := &s.rows[i], math.Floor(y/s.scale+1e-3)
		if units < 1 || units*float64(s.unit) >= 1<<63 {
			continue
		}
		core := solvers.Core{Violated: int(row.bound), Weight: uint64(units) * s.unit}
		for _, t := range row.terms {
			if t.Coefficient != 1 || int(t.Index) >= len(s.softs) {
				continue nextRow
			}
			core.Softs = append(core.Softs, s.softs[t.Index])
		}
		cores, coreBound = append(cores, core), coreBound+units*float64(core.Violated)
	}
	if coreBound < params.ILPDualCoreMinFraction.Get(run.Clock)*s.lp.Objective()/s.scale {
		return nil
	}
	return cores
}
