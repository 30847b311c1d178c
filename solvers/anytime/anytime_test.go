package anytime

import (
	"testing"

	"github.com/satchel/satchel/internal/testutil/enginetest"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/coreguided"
	"github.com/satchel/satchel/solvers/work"
)

func TestContract(t *testing.T) {
	subject := enginetest.Subject{Engine: Search, MaxWeight: 1000}
	subject.CheckAgainstBruteForce(t, 200)
	subject.CheckBoundSharing(t, 100)
	subject.CheckReproducibility(t, 10, 16)
	subject.CheckCancellation(t, 20, 16)
	subject.CheckAgainst(t, enginetest.Subject{Engine: coreguided.CGSS, MaxWeight: 20}, 20, 24)
	enginetest.Subject{Engine: Search}.CheckAgainstBruteForce(t, 40)
}

// The test runs linear search alone, because Search solves every small formula by LNS before linear search starts.
func TestLinearSearchProvesOptimality(t *testing.T) {
	enginetest.Subject{Engine: func(run *solvers.Run) error {
		im := newImprover(run)
		for !im.isDone() {
			im.runLinearSearch(run.Clock.Ticks() + 100_000)
			run.Clock.AddTicks(100_000)
		}
		return im.getError()
	}}.CheckAgainstBruteForce(t, 400)
}

func TestDescentFromRandomModelProvesOptimality(t *testing.T) {
	enginetest.Subject{Engine: func(run *solvers.Run) error {
		im := newImprover(run)
		im.startDescent()
		im.startDescent()
		if !im.descent.ignoresIncumbent {
			t.Error("the second descent starts from the incumbent, expected a random model")
		}
		im.runLinearSearch(work.Unlimited)
		return im.getError()
	}}.CheckAgainstBruteForce(t, 400)
}

func TestNeighborhoodSearchContract(t *testing.T) {
	subject := enginetest.Subject{Engine: SearchNeighborhoods}
	subject.CheckAgainstBruteForce(t, 500)
	subject.CheckBoundSharing(t, 300)
}
