package branchbound

import (
	"testing"

	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/work"
)

func TestRussianDollAgreesWithBruteForce(t *testing.T) {
	var search RussianDoll
	var problemCount, solvedCount int
nextSeed:
	for seed := range testutil.GetSeedCount(2000) {
		f, clock := testutil.RandomFormula(seed, 12, solvers.Infinity), work.NewClock(t.Context())
		p := solvers.NewProblem(f, clock)
		for _, clause := range p.Hard.All() {
			if len(clause) == 0 {
				continue nextSeed
			}
		}
		problemCount++
		incumbent := solvers.NewIncumbent(p, nil)
		if !search.Solve(p, incumbent, clock) {
			continue
		}
		solvedCount++
		if expected, _ := testutil.SolveByBruteForce(f); incumbent.UpperBound() != expected || !incumbent.Solved() {
			t.Fatalf("seed %d: got bounds %+v, expected optimum %d", seed, incumbent.Bounds(), expected)
		}
	}
	if solvedCount < problemCount*9/10 {
		t.Errorf("got %d of %d problems solved, expected at least 90%%", solvedCount, problemCount)
	}
}
