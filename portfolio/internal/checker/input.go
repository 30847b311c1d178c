package checker

import (
	"slices"
	"strconv"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
)

// loadInput adds the constraints of the formula, and sets the objective. As in VeriPB, a soft clause C that is not a
// unit becomes the constraint C ∨ ¬_bK and the term ¬_bK, where K is its position in the file.
func (c *checker) loadInput() {
	f := c.formula
	constraintCount := f.Hard.Len() + len(f.AtMosts)
	for _, clause := range f.Soft.All() {
		if len(clause) != 1 {
			constraintCount++
		}
	}
	c.inputOffsets = slices.Repeat([]uint32{noClause}, constraintCount)
	position := 0
	for kind, i := range c.origin.IterateStatements(f) {
		position++
		c.startIn(&c.current)
		switch {
		case kind == wcnf.HardClause:
			c.addInputClause(f.Hard.At(i))
		case kind == wcnf.AtMostConstraint:
			for k, l := range f.AtMosts[i].Lits {
				c.addTerm(fromSigned(-f.AtMosts[i].Weights[k]), c.getInputLiteral(l))
			}
			c.degree = c.degree.subtract(fromSigned(f.AtMosts[i].Bound))
		case len(f.Soft.At(i)) == 1:
			c.objective = append(c.objective, term{fromUnsigned(f.Weights[i]), c.getInputLiteral(f.Soft.At(i)[0].Not())})
			continue
		default:
			violated := c.getNamedLiteral([]byte("_b" + strconv.Itoa(position))).negate()
			c.objective = append(c.objective, term{fromUnsigned(f.Weights[i]), violated})
			c.addTerm(one, violated)
			c.addInputClause(f.Soft.At(i))
		}
		c.removeZeros()
		c.addConstraint(&c.current, &c.inequalities)
	}
}

// addInputClause adds each distinct literal of clause to the current constraint, and 1 to its degree.
func (c *checker) addInputClause(clause []cnf.Lit) {
	for _, inputLiteral := range clause {
		l := c.getInputLiteral(inputLiteral)
		if t := c.findTerm(l.variable()); t == nil || t.literal != l && t.coefficient == one {
			c.addTerm(one, l)
		}
	}
	c.degree = c.degree.add(one)
}

// buildCostBound sets c.current to the constraint cost ≥ bound or, if isUpperBound is set, cost ≤ bound.
func (c *checker) buildCostBound(bound integer, isUpperBound bool) {
	c.startIn(&c.current)
	for _, t := range c.objective {
		c.addTerm(t.coefficient, t.literal)
	}
	c.degree = c.degree.add(bound)
	c.removeZeros()
	if isUpperBound {
		c.degree = c.degree.add(one)
		c.current = c.current.negate()
	}
}

// readModel reads literals up to a semicolon, and returns their cost. They must be a model of the input, and give the
// objective that value. An input variable that they omit is false.
func (c *checker) readModel() integer {
	var literals []literal
	for !c.isAt(";") {
		literals = append(literals, c.readLiteral())
	}
	isListed := make([]bool, len(c.isTrue))
	for _, l := range literals {
		if isListed[l.negate()] {
			reject("the model has both values for a variable")
		}
		isListed[l] = true
	}
	f := c.formula
	model := make(cnf.Model, f.NumVars)
	assignVariables := func(inputLiterals []cnf.Lit) {
		for _, l := range inputLiterals {
			model[l.Var()] = isListed[c.getInputLiteral(l.Var().Pos())]
		}
	}
	assignVariables(f.Hard.Lits())
	assignVariables(f.Soft.Lits())
	for _, atMost := range f.AtMosts {
		assignVariables(atMost.Lits)
	}
	cost, err := f.Check(model)
	if err != nil {
		reject("%v", err)
	}
	value := zero
	for _, t := range c.objective {
		if !isListed[t.literal.negate()] {
			value = value.add(t.coefficient)
		}
	}
	if value != fromUnsigned(cost) {
		reject("the model costs %d, but its literals give the objective the value %v", cost, value)
	}
	return value
}
