package solvers

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
)

// VarMap relates the variables of a derived problem to those of its parent. It implements Mapping.
type VarMap struct {
	// ParentVars maps each derived variable to its parent variable. It is ascending, or nil for the identity.
	ParentVars     []cnf.Var
	ParentVarCount int
}

// ProjectLit maps the parent's literal l to the derived problem. It returns false if that lacks l's variable.
func (m VarMap) ProjectLit(l cnf.Lit) (cnf.Lit, bool) {
	if m.ParentVars == nil {
		return l, int(l.Var()) < m.ParentVarCount
	}
	v, found := slices.BinarySearch(m.ParentVars, l.Var())
	return l.On(cnf.Var(v)), found
}

// LiftLit maps the derived literal l to the parent. It always returns true.
func (m VarMap) LiftLit(l cnf.Lit) (cnf.Lit, bool) {
	if m.ParentVars == nil {
		return l, true
	}
	return l.On(m.ParentVars[l.Var()]), true
}

// ProjectModel returns a new model with the values that a model of the parent gives the derived variables.
func (m VarMap) ProjectModel(parent cnf.Model) cnf.Model {
	if m.ParentVars == nil {
		return slices.Clone(parent)
	}
	model := make(cnf.Model, len(m.ParentVars))
	for v, parentVar := range m.ParentVars {
		model[v] = parent[parentVar]
	}
	return model
}

// LiftModel returns a new model of the parent. Variables that the derived problem lacks are false.
func (m VarMap) LiftModel(model cnf.Model) cnf.Model {
	parent := make(cnf.Model, m.ParentVarCount)
	m.CopyToParent(parent, model)
	return parent
}

// CopyToParent overwrites the values of the derived problem's variables in a model of the parent.
func (m VarMap) CopyToParent(parent, model cnf.Model) {
	if m.ParentVars == nil {
		copy(parent, model)
	}
	for v, parentVar := range m.ParentVars {
		if parent[parentVar] != model[v] { // avoids writes to unused memory pages of a sparse model
			parent[parentVar] = model[v]
		}
	}
}
