package preprocess

import (
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers"
)

// Reduction is a simplified problem with the same optimum as the original. It implements solvers.Mapping.
type Reduction struct {
	Problem *solvers.Problem
	// Cache may have the solver of the simplifier, if Problem is the original.
	Cache solvers.SolverCache

	vars        solvers.VarMap
	reconstruct func(cnf.Model) // assigns the fixed and eliminated variables; nil if there are none
	// dominations has a list for each dominated literal: that literal, and then the literals that replace it.
	dominations cnf.Clauses
}

func newIdentityReduction(p *solvers.Problem) *Reduction {
	return &Reduction{Problem: p, vars: solvers.VarMap{ParentVarCount: p.NumVars}}
}

// ProjectModel maps a model of the original problem to one of at most the same cost. The cost of original must be at
// most the upper bound after SimplifyProblem, so that it satisfies all hardened soft clauses.
func (r *Reduction) ProjectModel(original cnf.Model) cnf.Model {
	model := append(cnf.Model{}, original...)
	// All other passes only add implied clauses and remove clauses, so they preserve every model.
	for _, lits := range r.dominations.All() {
		if model.Holds(lits[0]) {
			model[lits[0].Var()] = !lits[0].IsPos()
			for _, l := range lits[1:] {
				model[l.Var()] = l.IsPos()
			}
		}
	}
	return r.vars.ProjectModel(model)
}

// LiftModel maps a model of the simplified problem to one of the original with the same cost.
func (r *Reduction) LiftModel(simplified cnf.Model) cnf.Model {
	model := r.vars.LiftModel(simplified)
	if r.reconstruct != nil {
		r.reconstruct(model)
	}
	return model
}

// ProjectLit implements solvers.Mapping.
func (r *Reduction) ProjectLit(l cnf.Lit) (cnf.Lit, bool) { return r.vars.ProjectLit(l) }

// LiftLit implements solvers.Mapping. After domination, a lifted fixed literal holds in every improving model that
// LiftModel can return. These models include an optimal one, so bounds derived from the literal are valid.
func (r *Reduction) LiftLit(l cnf.Lit) (cnf.Lit, bool) { return r.vars.LiftLit(l) }
