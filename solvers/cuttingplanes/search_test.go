package cuttingplanes_test

import (
	"testing"

	"github.com/satchel/satchel/internal/testutil/enginetest"
	"github.com/satchel/satchel/solvers/coreguided"
	"github.com/satchel/satchel/solvers/cuttingplanes"
)

func TestContract(t *testing.T) {
	for name, overrides := range map[string]map[string]float64{
		"default":       nil,
		"without LP":    {"cuttingplanes.lp_effort": 0, "sat.linear_learnt_terms": 20, "sat.linear_learnt_growth": 1},
		"eager LP":      {"cuttingplanes.lp_effort": 1, "cuttingplanes.lp_iterations": 1, "descent.call_ticks": 1},
		"minimal calls": {"descent.call_ticks": 1, "descent.call_effort": 0, "descent.call_divisor": 4},
	} {
		t.Run(name, func(t *testing.T) {
			subject := enginetest.Subject{Engine: cuttingplanes.Search, Params: overrides, StartsWithoutModel: true}
			subject.Run(t, 30)
			subject.CheckAgainst(t, enginetest.Subject{Engine: coreguided.CGSS}, 200, 30)
		})
	}
}
