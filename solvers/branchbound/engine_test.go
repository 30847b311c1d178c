package branchbound

import (
	"testing"

	"github.com/satchel/satchel/bench/gen"
	"github.com/satchel/satchel/internal/testutil/enginetest"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/coreguided"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

func searchWithWorkers(run *solvers.Run) error {
	run.Workers = &sat.WorkerPool{Size: 1 + int(run.Seed%3), ExchangeInterval: work.Ticks(50) << (run.Seed % 5)}
	return searchWithLearning(run)
}

func TestContract(t *testing.T) {
	for name, engine := range map[string]solvers.Engine{
		"both": Search, "learning": searchWithLearning, "resolution": searchWithResolution, "workers": searchWithWorkers,
	} {
		t.Run(name, func(t *testing.T) {
			subject := enginetest.Subject{Engine: engine, NeedsClauses: name == "resolution"}
			subject.Run(t, 26)
			subject.CheckAgainst(t, enginetest.Subject{Engine: coreguided.CGSS}, 150, 36)
		})
	}
}

// BenchmarkLookahead measures a lookahead at decision level 0 on a max-cut instance.
func BenchmarkLookahead(b *testing.B) {
	family, _ := gen.FindFamily("max-cut")
	propagator := newRootPropagator(b, family.GenerateFormula(200, 1))
	for b.Loop() {
		if propagator.computeRootBound() == 0 {
			b.Fatal("got root bound 0, expected a positive bound")
		}
	}
	b.ReportMetric(float64(len(propagator.cores)), "cores")
}
