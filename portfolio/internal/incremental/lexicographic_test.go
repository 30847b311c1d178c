package incremental

import (
	"testing"

	"github.com/satchel/satchel/encode"
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/work"
)

const termCount = 5000

func generateObjective() (objective []pb.Term, model cnf.Model) {
	rng := testutil.NewRand(1)
	for v := range cnf.Var(termCount) {
		objective, model = append(objective, pb.Term{Lit: v.Pos(), Weight: 1 + rng.Uint64N(1<<30)}), append(model, v%2 == 0)
	}
	return objective, model
}

func TestIndependentVariablesAreBoundedByUnitClauses(t *testing.T) {
	objective, model := generateObjective()
	e := encode.Encoding{Hard: wcnf.Formula{NumVars: termCount}}
	restricted := e.Restrict(boundByComponent(e, [][]pb.Term{objective}, model))
	f := solvers.NewProblem(&restricted.Hard, work.NewClock(t.Context()))
	if got := len(f.Hard.Lits()); got != termCount/2 || f.Hard.Len() != got {
		t.Errorf("got %d literals in %d clauses, expected %d unit clauses", got, f.Hard.Len(), termCount/2)
	}
}
