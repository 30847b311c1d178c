package cashw_test

import (
	"testing"

	"github.com/satchel/satchel/internal/testutil/enginetest"
	"github.com/satchel/satchel/solvers/cashw"
)

// Short time slices make the search use the LP's cores even on small formulas.
func TestContract(t *testing.T) {
	for name, overrides := range map[string]map[string]float64{
		"LP with priority": {"scheduler.min_slice": 20, "cashw.plain_oll_ticks": 100},
		"late LP": {
			"scheduler.min_slice": 20, "cashw.duals_ticks": 0, "cashw.duals_min_effort": 1, "cashw.duals_late_share": 10,
		},
	} {
		t.Run(name, func(t *testing.T) { enginetest.Subject{Engine: cashw.Search, Params: overrides}.Run(t, 30) })
	}
}
