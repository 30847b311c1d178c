package portfolio

import (
	"testing"

	"github.com/satchel/satchel/internal/testutil/enginetest"
	"github.com/satchel/satchel/portfolio/internal/maxsat"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/preprocess"
)

// TestEverySolverWithEveryPass runs each engine with random pauses and external bounds, with each preprocessing pass
// once as the only enabled pass and once as the only disabled one.
func TestEverySolverWithEveryPass(t *testing.T) {
	passLists := []string{"none", "all"}
	for _, pass := range preprocess.All.Names() {
		passLists = append(passLists, "none,"+pass, "all,no-"+pass)
	}
	for _, solver := range Solvers() {
		if solver == "auto" || solver == "gophersat" {
			continue
		}
		for _, passList := range passLists {
			config, err := Options{Solver: solver, Preprocess: passList}.buildConfig(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			t.Run(solver+"/"+passList, func(t *testing.T) {
				t.Parallel()
				engine := func(run *solvers.Run) error { return maxsat.NewEngine(&run.Problem.Formula, config)(run) }
				subject := enginetest.Subject{Engine: engine, StartsWithoutModel: true, NeedsClauses: solver == "treedp"}
				subject.CheckBoundSharing(t, 60)
			})
		}
	}
}
