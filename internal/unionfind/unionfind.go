// Package unionfind tracks the connected components of a formula's variables.
package unionfind

import "github.com/satchel/satchel/encode/cnf"

// Forest has the parent of each variable. The root of a component is its smallest variable.
type Forest []cnf.Var

// New returns a forest in which each variable is its own component.
func New(varCount int) Forest {
	parents := make(Forest, varCount)
	for v := range parents {
		parents[v] = cnf.Var(v)
	}
	return parents
}

// FindRoot returns the root of the component of v.
func (f Forest) FindRoot(v cnf.Var) cnf.Var {
	for f[v] != v {
		f[v] = f[f[v]]
		v = f[v]
	}
	return v
}

// Connect merges the components of a clause's variables.
func (f Forest) Connect(clause []cnf.Lit) {
	for _, l := range clause {
		a, b := f.FindRoot(clause[0].Var()), f.FindRoot(l.Var())
		f[max(a, b)] = min(a, b)
	}
}
