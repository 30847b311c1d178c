package encode

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"sync"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
)

// Status is the outcome of a solve.
type Status = wcnf.Status

// The statuses of a Solution.
const (
	Unknown    = wcnf.Unknown       // stopped without a solution
	Feasible   = wcnf.Satisfiable   // stopped with a solution that is not proved optimal
	Infeasible = wcnf.Unsatisfiable // the hard constraints are unsatisfiable
	Optimum    = wcnf.Optimum
)

// Solution is the result of solving a model. Later changes to the model do not affect it.
type Solution struct {
	Status Status
	// Objectives has the value of each objective, in ascending order of rank.
	Objectives []int64
	// Results has the status and bound of each objective, in the same order. It is empty if the status is Infeasible.
	Results []ObjectiveResult
	// Cost is the first objective, negated if it is maximised. No solution costs less than LowerBound.
	Cost, LowerBound int64
	// GivenUp has the violated soft constraints, in the order of the model.
	GivenUp []Violation
	// Conflict is set if the status is Infeasible. It has labels and assumptions that are unsatisfiable together with
	// the unlabelled constraints, and satisfiable if any one is removed. It is nil if the context ended before it was
	// found, or if portfolio.Options.SkipConflict is set.
	Conflict []string
	// ClaimedBy is the name of the outside solver whose unverified claim the status and the bounds rest on, or "".
	ClaimedBy string

	costs          []int64 // Objectives, with the maximised ones negated
	model          *Model  // identifies the variables; its later changes are not read
	vars           []Expr
	namedInts      []*intVar
	values         cnf.Model
	intValues      []int64
	getValueByName func() map[string]bool
	getIntByName   func() map[string]int64
}

// ObjectiveResult is the state of one objective, among the solutions that are optimal for all objectives of lower rank.
type ObjectiveResult struct {
	// Status is Optimum if this objective and those of lower rank are proved optimal, and Unknown without a solution.
	Status Status
	// Value is the objective's value in the solution. No such solution is better than Bound, which is a lower bound, or
	// an upper bound if the objective is maximised.
	Value, Bound int64
}

// Violation is a violated soft constraint.
type Violation struct {
	Label  string // the formula as text, if the constraint has no label
	Weight int64
}

// Value returns the value of the variable with the given name, or false if there is no such variable.
func (s *Solution) Value(name string) bool {
	value, _ := s.Lookup(name)
	return value
}

// Lookup returns the value of the variable with the given name. exists is false if the solution has no such variable.
func (s *Solution) Lookup(name string) (value, exists bool) {
	if s.model != nil {
		value, exists = s.getValueByName()[name]
	}
	return value, exists
}

// LookupInt is Lookup for integer variables.
func (s *Solution) LookupInt(name string) (value int64, exists bool) {
	if s.model != nil {
		value, exists = s.getIntByName()[name]
	}
	return value, exists
}

// Holds evaluates any formula over the model's variables. A variable that the solution lacks is false, or has its lower
// bound.
func (s *Solution) Holds(x Expr) bool { return s.newEvaluator().isSatisfied(x) }

// Int evaluates any integer expression, like Holds. The value of an invalid expression is 0.
func (s *Solution) Int(x IntExpr) int64 {
	if sum, isLinear := x.(*Linear); isLinear && sum != nil { // its value may exceed MaxMagnitude
		return s.newEvaluator().sumWeights(sum.weights, sum.terms)
	}
	return s.newEvaluator().evaluateInt(AsInt(x))
}

// Ints yields the name and value of each named integer variable, in the order of creation.
func (s *Solution) Ints() iter.Seq2[string, int64] {
	return func(yield func(string, int64) bool) {
		for _, v := range s.namedInts {
			if !yield(v.name, s.intValues[v.index]) {
				return
			}
		}
	}
}

// Values yields the name and value of each named Boolean variable, in the order of creation.
func (s *Solution) Values() iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		for _, x := range s.vars {
			if !yield(x.name, s.values[x.v]) {
				return
			}
		}
	}
}

// True returns the names of the true variables, in the order of creation.
func (s *Solution) True() (names []string) {
	for name, value := range s.Values() {
		if value {
			names = append(names, name)
		}
	}
	return names
}

// Better reports whether s is lexicographically better than another solution of the same model.
func (s *Solution) Better(other *Solution) bool { return slices.Compare(s.costs, other.costs) < 0 }

// Decode converts an answer for the model's Encoding to a solution, and checks it against the original constraints and
// assumptions. Decode is for package portfolio, and may change in any release.
func (m *Model) Decode(a Answer, assumptions ...Expr) (*Solution, error) {
	s := &Solution{Status: a.Status, ClaimedBy: a.ClaimedBy}
	if a.Status.HasModel() {
		s.assignValues(m, a.Model)
		if err := s.checkConstraints(assumptions); err != nil {
			return nil, err
		}
	}
	if a.Status == Infeasible {
		return s, nil
	}
	e, isPrefixOptimal := s.newEvaluator(), true
	for i, o := range m.objectives {
		_, lowerBound := o.buildCostTerms()
		if isPrefixOptimal && i < len(a.LowerBounds) {
			lowerBound += int64(a.LowerBounds[i])
		}
		result := ObjectiveResult{Bound: o.convertCost(lowerBound)}
		if a.Status.HasModel() {
			cost := s.evaluateObjective(o, e)
			if cost < lowerBound || a.Status == Optimum && cost != lowerBound {
				return nil, fmt.Errorf("internal error: cost %d contradicts the lower bound %d", cost, lowerBound)
			}
			result.Status, result.Value = Feasible, o.convertCost(cost)
			if isPrefixOptimal && cost == lowerBound {
				result.Status = Optimum
			}
			s.costs, s.Objectives = append(s.costs, cost), append(s.Objectives, result.Value)
			s.Cost = s.costs[0]
		}
		if i == 0 {
			s.LowerBound = lowerBound
		}
		s.Results, isPrefixOptimal = append(s.Results, result), result.Status == Optimum
	}
	return s, nil
}

func (s *Solution) assignValues(m *Model, values cnf.Model) {
	s.model, s.vars, s.namedInts = m, slices.Clip(m.vars), slices.Clip(m.namedInts)
	s.values = values[:m.clauses.NumVars] // later variables of the model reuse the solver's auxiliary indices
	s.intValues = make([]int64, len(m.intVars))
	for i, v := range m.intVars {
		s.intValues[i] = v.decodeValue(values)
	}
	s.getValueByName = sync.OnceValue(func() map[string]bool { return maps.Collect(s.Values()) })
	s.getIntByName = sync.OnceValue(func() map[string]int64 { return maps.Collect(s.Ints()) })
}

func (s *Solution) checkConstraints(assumptions []Expr) error {
	e := s.newEvaluator()
	for i, v := range s.model.intVars {
		if s.intValues[i] > v.lower+v.span {
			return fmt.Errorf("internal error: the value %d of %s exceeds its upper bound", s.intValues[i], v.name)
		}
	}
	for _, x := range assumptions {
		if !e.isSatisfied(x) {
			return fmt.Errorf("internal error: the solution violates the assumption %v", x)
		}
	}
	for _, c := range s.model.hard {
		if !e.isSatisfied(c.x) {
			return fmt.Errorf("internal error: the solution violates the constraint %v", c.x)
		}
	}
	return nil
}

// evaluateObjective returns the cost of o, and appends its violated soft constraints to s.GivenUp.
func (s *Solution) evaluateObjective(o *Objective, e *evaluator) (cost int64) {
	if o.target.intNode != nil {
		cost = o.convertCost(e.evaluateInt(o.target))
	} else {
		for _, c := range o.sum {
			if !e.isSatisfied(c.x) {
				cost += c.weight
			}
		}
	}
	for _, c := range o.softConstraints {
		if c.weight != 0 && !e.isSatisfied(c.x) {
			v := Violation{c.label, c.weight}
			if v.Label == "" {
				v.Label = c.x.String()
			}
			cost, s.GivenUp = cost+c.weight, append(s.GivenUp, v)
		}
	}
	return cost
}
