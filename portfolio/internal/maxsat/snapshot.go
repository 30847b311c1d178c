package maxsat

import (
	"fmt"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/solvers"
)

// Snapshot is the state of a search at one moment. It is immutable.
type Snapshot struct {
	Bounds wcnf.Answer // without a model

	vars  solvers.VarMap
	model cnf.Model
}

func takeSnapshot(problem *solvers.Problem, incumbent *solvers.Incumbent) Snapshot {
	return Snapshot{incumbent.Bounds(), problem.Vars, incumbent.Model()}
}

// Answer returns the answer with its model, verified against formula: either the solved formula, or the
// original that it encodes with auxiliary variables. It takes time linear in the formula.
func (s Snapshot) Answer(formula *wcnf.Formula) (wcnf.Answer, error) {
	answer := s.Bounds
	if s.model != nil {
		answer.Model = s.vars.LiftModel(s.model)[:formula.NumVars]
		if err := formula.Verify(answer); err != nil {
			return wcnf.Answer{}, fmt.Errorf("internal error, no answer given: %w", err)
		}
	}
	return answer, nil
}
