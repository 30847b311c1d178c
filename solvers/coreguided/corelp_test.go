package coreguided

import (
	"testing"

	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/internal/testutil/enginetest"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/work"
)

func TestReweightingPreservesTheOptimum(t *testing.T) {
	stats := new(work.Statistics)
	subject := enginetest.Subject{MaxWeight: 1000, Params: map[string]float64{"oll.lp_row_growth": 1}}
	subject.Engine = func(run *solvers.Run) error {
		task := solvers.Engine(CASHW).Start(work.WithStatistics(run.Clock.Context(), stats), *run)
		defer task.Close()
		_, err := task.ResumeWithin(run.Clock, work.Unlimited)
		return err
	}
	subject.CheckAgainstBruteForce(t, 2000)
	subject.CheckBoundSharing(t, 1000)
	subject.CheckAgainst(t, enginetest.Subject{Engine: CGSS, MaxWeight: 1000}, 200, 28)
	testutil.CheckCounters(t, stats, 100, "reweightings")
}
