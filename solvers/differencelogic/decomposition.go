package differencelogic

import (
	"math"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/solvers"
)

// decomposition is a problem as a Boolean part without digits, a system, and the cost of its variables.
type decomposition struct {
	boolean      *solvers.Problem
	system       pb.DifferenceSystem // over the problem's variables; a digit that the problem lacks is NoLit
	integerCosts []costTerm
	isDigit      []bool // by variable
}

// splitProblem returns nil unless the cost of the digits is a sum of the system's variables with non-negative weights.
// The least solution of the active constraints is then optimal.
func splitProblem(p *solvers.Problem, system *pb.DifferenceSystem) *decomposition {
	d := &decomposition{
		boolean: &solvers.Problem{Formula: wcnf.Formula{NumVars: p.NumVars}}, isDigit: make([]bool, p.NumVars),
	}
	d.projectSystem(system, p.Vars)
	hasDigit := func(lits []cnf.Lit) bool {
		return slices.ContainsFunc(lits, func(l cnf.Lit) bool { return d.isDigit[l.Var()] })
	}
	for _, clause := range p.Hard.All() {
		if !hasDigit(clause) {
			d.boolean.Hard.Add(clause...)
		}
	}
	d.boolean.AtMosts = slices.DeleteFunc(slices.Clone(p.AtMosts), func(c wcnf.AtMost) bool { return hasDigit(c.Lits) })
	digitCosts := map[cnf.Lit]uint64{}
	var totalWeight uint64
	for i, clause := range p.Soft.All() {
		totalWeight += p.Weights[i]
		switch {
		case !hasDigit(clause):
			d.boolean.AddSoft(p.Weights[i], clause...)
		case len(clause) == 1:
			digitCosts[clause[0].Not()] = p.Weights[i]
		default:
			return nil
		}
	}
	if totalWeight > math.MaxInt64 || !d.collectIntegerCosts(digitCosts) {
		return nil
	}
	return d
}

// projectSystem sets d.system. It omits a constraint whose condition the problem lacks, since that can be false.
func (d *decomposition) projectSystem(system *pb.DifferenceSystem, vars solvers.VarMap) {
	for _, v := range system.Variables {
		v.Digits = slices.Clone(v.Digits)
		for i, l := range v.Digits {
			v.Digits[i] = cnf.NoLit
			if projected, exists := vars.ProjectLit(l); exists {
				v.Digits[i], d.isDigit[projected.Var()] = projected, true
			}
		}
		d.system.Variables = append(d.system.Variables, v)
	}
	for _, c := range system.Constraints {
		exists := true
		if c.Condition != cnf.NoLit {
			c.Condition, exists = vars.ProjectLit(c.Condition)
		}
		if exists {
			d.system.Constraints = append(d.system.Constraints, c)
		}
	}
}

// collectIntegerCosts sets d.integerCosts, and reports whether they equal the costs of the digits.
func (d *decomposition) collectIntegerCosts(digitCosts map[cnf.Lit]uint64) bool {
	termCount := 0
	for i, v := range d.system.Variables {
		if len(v.Digits) == 0 || digitCosts[v.Digits[0]] == 0 {
			continue
		}
		weight := digitCosts[v.Digits[0]]
		for position, l := range v.Digits {
			if cost := digitCosts[l]; cost>>position != weight || cost != weight<<position {
				return false
			}
		}
		d.integerCosts, termCount = append(d.integerCosts, costTerm{getNode(i), weight}), termCount+len(v.Digits)
	}
	return termCount == len(digitCosts)
}

// completeModel returns a model of the Boolean part with the digits of the lower bounds in g.
func (d *decomposition) completeModel(boolean cnf.Model, g *graph) cnf.Model {
	model := slices.Clone(boolean)
	for i, v := range d.system.Variables {
		for position, l := range v.Digits {
			if l != cnf.NoLit {
				model[l.Var()] = l.IsPos() == (g.bounds[getNode(i)]>>position&1 == 1)
			}
		}
	}
	return model
}
