package preprocess

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/internal/unionfind"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

const copyTicksPerLiteral = 4

// Partition is the connected components of a problem's primal graph.
type Partition struct {
	// Components have no offset. Their Vars map to the variables of the whole problem.
	Components []*solvers.Problem

	componentOf []int32   // by variable; -1 if it occurs in no clause
	localVars   []cnf.Var // by variable: its index in its component
}

// SplitComponents returns the components of a problem. It returns nil if there is only one, if a clause is empty, or if
// the clock stops.
func SplitComponents(p *solvers.Problem, clock *work.Clock) *Partition {
	partition := findComponents(p, clock)
	if partition == nil || len(partition.Components) == 1 {
		return nil
	}
	// Splitting copies every clause. A long copy is not worthwhile if one component has nearly all variables.
	isCopyLong := copyTicksPerLiteral*work.Ticks(p.NumLiterals()) > params.ImmediateTicks.Get(clock)
	maxVarCount := p.NumVars - int(params.MinSplitGain.Get(clock)*float64(p.NumVars))
	isGiant := func(c *solvers.Problem) bool { return c.NumVars > maxVarCount }
	if isCopyLong && slices.ContainsFunc(partition.Components, isGiant) || !partition.distributeClauses(p, clock) {
		return nil
	}
	for _, c := range partition.Components {
		c.DeriveProof(p.Proof, nil)
	}
	clock.AddTicks(work.Ticks(50 * len(partition.Components)))
	return partition
}

// findComponents returns the partition of the variables, by union-find. The components have no clauses yet.
func findComponents(p *solvers.Problem, clock *work.Clock) *Partition {
	forest := unionfind.New(p.NumVars)
	componentOf := slices.Repeat([]int32{-1}, p.NumVars)
	connect := func(lits []cnf.Lit) bool {
		forest.Connect(lits)
		for _, l := range lits {
			componentOf[l.Var()] = 0
		}
		return clock.AddTicks(work.Ticks(2 * len(lits)))
	}
	for _, clauses := range []*cnf.Clauses{&p.Hard, &p.Soft} {
		for _, clause := range clauses.All() {
			if len(clause) == 0 || !connect(clause) {
				return nil
			}
		}
	}
	for _, c := range p.AtMosts {
		connect(c.Lits)
	}
	partition := &Partition{componentOf: componentOf, localVars: make([]cnf.Var, p.NumVars)}
	for v := range cnf.Var(p.NumVars) {
		if v%4096 == 0 && clock.CheckStopped() {
			return nil
		} else if componentOf[v] < 0 {
			continue
		}
		if forest.FindRoot(v) == v {
			componentOf[v] = int32(len(partition.Components))
			component := &solvers.Problem{Vars: solvers.VarMap{ParentVarCount: p.NumVars}}
			partition.Components = append(partition.Components, component)
		}
		componentOf[v] = componentOf[forest.FindRoot(v)]
		c := partition.Components[componentOf[v]]
		partition.localVars[v], c.Vars.ParentVars = cnf.Var(c.NumVars), append(c.Vars.ParentVars, v)
		c.NumVars++
	}
	return partition
}

// ProjectClause renumbers a non-empty clause to the variables of its component and appends it to buffer. It also
// returns the component index, or -1 if the variables are not all in one component.
func (p *Partition) ProjectClause(buffer []cnf.Lit, clause ...cnf.Lit) (projected []cnf.Lit, component int) {
	index := p.componentOf[clause[0].Var()]
	for _, l := range clause {
		if p.componentOf[l.Var()] != index {
			return buffer, -1
		}
		buffer = append(buffer, l.On(p.localVars[l.Var()]))
	}
	return buffer, int(index)
}

// distributeClauses adds each constraint of whole to its component. It returns false if the clock stops.
func (p *Partition) distributeClauses(whole *solvers.Problem, clock *work.Clock) bool {
	// Counting each component's clauses and literals first avoids reallocation.
	type size struct{ clauseCount, literalCount int }
	sizes := make([][2]size, len(p.Components))
	for kind, clauses := range []*cnf.Clauses{&whole.Hard, &whole.Soft} {
		for _, clause := range clauses.All() {
			s := &sizes[p.componentOf[clause[0].Var()]][kind]
			s.clauseCount, s.literalCount = s.clauseCount+1, s.literalCount+len(clause)
		}
	}
	for i, c := range p.Components {
		c.Hard.Reserve(sizes[i][0].clauseCount, sizes[i][0].literalCount)
		c.Soft.Reserve(sizes[i][1].clauseCount, sizes[i][1].literalCount)
		c.Weights = make([]uint64, 0, sizes[i][1].clauseCount)
	}
	for _, c := range whole.AtMosts {
		var index int
		c.Lits, index = p.ProjectClause(nil, c.Lits...)
		p.Components[index].AtMosts = append(p.Components[index].AtMosts, c)
	}
	var projected []cnf.Lit
	for kind, clauses := range []*cnf.Clauses{&whole.Hard, &whole.Soft} {
		for i, clause := range clauses.All() {
			var index int
			projected, index = p.ProjectClause(projected[:0], clause...)
			if kind == 0 {
				p.Components[index].AddClause(projected...)
			} else { // the renumbering is monotone, so the soft clauses stay in normal form
				p.Components[index].AddSoft(whole.Weights[i], projected...)
			}
			if !clock.AddTicks(work.Ticks(copyTicksPerLiteral * len(clause))) {
				return false
			}
		}
	}
	return true
}
