package decompose

import (
	"github.com/satchel/satchel/portfolio/tune"
	"github.com/satchel/satchel/solvers/external/gini"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth/slim"
)

// NewLocalSolver returns the local solver with the given name, or nil. Only "anneal" uses temperature.
func NewLocalSolver(name string, temperature float64) slim.LocalSolver {
	return map[string]slim.LocalSolver{
		"gini": slim.NewSATSolver(gini.New), "native": slim.NewSATSolver(sat.Native), "pid": slim.SolveWithPID,
		"heuristic": slim.SolveWithRestarts, "anneal": slim.NewAnnealer(temperature),
	}[name]
}

// scaleConfig returns a pool's configuration with absolute budgets, for a run of runTicks.
func scaleConfig(c tune.Config, runTicks work.Ticks) slim.Config {
	instanceTicks, callTicks := c.ComputeBudgets(runTicks)
	return slim.Config{
		Local: NewLocalSolver(c.Local, c.InitialTemperature), MaxVertices: c.LB, VerticesPerWidth: c.VerticesPerWidth,
		InstanceTicks: instanceTicks, CallTicks: callTicks, Shuffle: c.SF, BreadthFirst: c.BreadthFirst,
	}
}
