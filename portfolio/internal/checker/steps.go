package checker

// checkStep checks one step, up to its semicolon.
func (c *checker) checkStep() {
	switch {
	case c.accept("rup"):
		c.readConstraint()
		for hasHints := c.accept(":"); hasHints && !c.isAt(";"); { // propagation on all constraints includes them
			if !c.accept("~") {
				c.readID()
			}
		}
		if !c.isImpliedByPropagation(&c.current) {
			reject("the constraint does not follow by unit propagation")
		}
		c.addConstraint(&c.current, &c.inequalities)
	case c.accept("pol"):
		c.addConstraint(c.evaluatePolish(), &c.inequalities)
	case c.accept("red"):
		c.readConstraint()
		c.expect(":")
		c.checkRedundance(&c.current, c.readWitness())
		c.addConstraint(&c.current, &c.definitions)
	case c.accept("ia"):
		if !c.implies(c.readConstraintWithPremise(), &c.current) {
			reject("the constraint does not follow from its premise by weakening and saturation")
		}
		c.addConstraint(&c.current, &c.inequalities)
	case c.accept("e"):
		if !c.areEqual(c.readConstraintWithPremise(), &c.current) {
			reject("the constraints are not equal")
		}
	case c.accept("soli"):
		c.logModel()
	case c.accept("del"):
		c.expect("id")
		fallthrough
	case c.accept("delc") || c.accept("deld"):
		for !c.isAt(";") {
			c.deleteConstraint(c.readID())
		}
	case c.accept("core"): // no supported rule depends on the core set
		for c.expect("id"); !c.isAt(";"); {
			c.readID()
		}
	case c.accept("f"):
		if count := c.readInteger(); count != fromSigned(int64(len(c.inputOffsets))) {
			reject("the proof is for %v constraints, but the input has %d", count, len(c.inputOffsets))
		}
	default:
		c.rejectWord("one of the steps rup, pol, red, ia, e, soli, del, delc, deld, core, f and output")
	}
	c.expect(";")
}

// readConstraint reads a constraint into c.current, in normal form.
func (c *checker) readConstraint() {
	c.startIn(&c.current)
	for !c.accept(">=") {
		coefficient := c.readInteger()
		c.addTerm(coefficient, c.readLiteral())
	}
	c.degree = c.degree.add(c.readInteger())
	c.removeZeros()
}

// readConstraintWithPremise is readConstraint, and also returns the constraint of the ID after it.
func (c *checker) readConstraintWithPremise() *constraint {
	c.readConstraint()
	c.expect(":")
	c.loadLiveConstraint(c.readID(), &c.premise)
	return &c.premise
}

func (c *checker) readID() int { return c.resolveID(c.readInteger()) }

// resolveID returns the ID that n denotes. A negative n counts backward from the last constraint.
func (c *checker) resolveID(n integer) int {
	end, id := fromSigned(int64(c.lastID+1)), n
	if n.isNegative() {
		id = end.add(n)
	}
	if id.isLess(one) || !id.isLess(end) {
		reject("there is no constraint %v; the last is %d", n, c.lastID)
	}
	return int(id.low)
}

func (c *checker) loadLiveConstraint(id int, into *constraint) {
	if !c.loadConstraint(id, into) {
		reject("constraint %d is deleted", id)
	}
}

// logModel adds the constraint that the cost is below that of a model.
func (c *checker) logModel() {
	if c.origin.IsDecision {
		reject("soli needs an objective")
	}
	cost := c.readModel()
	if !c.hasModel || cost.isLess(c.bestCost) {
		c.hasModel, c.bestCost = true, cost
	}
	c.buildCostBound(cost.subtract(one), true)
	c.addConstraint(&c.current, &c.inequalities)
}
