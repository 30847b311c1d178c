package checker

import "github.com/satchel/satchel/encode/wcnf"

// conclusion is what a proof shows. The bounds are costs.
type conclusion struct {
	isInfeasible, hasModel bool
	lowerBound, upperBound integer
}

func (c *checker) checkConclusion() (proved conclusion) {
	c.expect("conclusion")
	switch {
	case c.accept("NONE"):
	case c.accept("SAT"):
		c.expect(":")
		proved.hasModel, proved.upperBound = true, c.readModel()
	case c.accept("UNSAT"):
		c.checkInfeasibility()
		proved.isInfeasible = true
	case c.accept("BOUNDS"):
		return c.checkBounds()
	default:
		c.rejectWord("NONE, SAT, UNSAT or BOUNDS")
	}
	return proved
}

func (c *checker) checkInfeasibility() {
	if c.accept(":") {
		c.loadLiveConstraint(c.readID(), &c.premise)
	}
	if c.hasModel || !c.isContradictory {
		reject("the proof concludes that there is no model, but it has a model or no contradiction")
	}
}

func (c *checker) readCost() integer { return c.readInteger().subtract(fromSigned(c.origin.Offset)) }

func (c *checker) checkBounds() (proved conclusion) {
	if c.accept("INF") {
		c.checkInfeasibility()
		c.expect("INF")
		return conclusion{isInfeasible: true}
	}
	proved.lowerBound, c.premise = c.readCost(), constraint{}
	if c.accept(":") {
		c.loadLiveConstraint(c.readID(), &c.premise)
	}
	c.buildCostBound(proved.lowerBound, false)
	if !c.isContradictory && !c.implies(&c.premise, &c.current) {
		reject("no constraint implies the lower bound")
	} else if c.hasModel && c.bestCost.isLess(proved.lowerBound) {
		reject("the lower bound exceeds the cost of a logged model")
	}
	if c.accept("INF") {
		return proved
	}
	proved.hasModel, proved.upperBound = true, c.readCost()
	hasModel, cost := c.hasModel, c.bestCost
	if c.accept(":") {
		hasModel, cost = true, c.readModel()
	}
	if !hasModel || proved.upperBound.isLess(cost) {
		reject("no model reaches the upper bound")
	}
	return proved
}

func (c *checker) compareWithAnswer(proved conclusion, answer wcnf.Answer) {
	claimedBound := fromUnsigned(answer.LowerBound)
	if answer.Status == wcnf.Optimum {
		claimedBound = fromUnsigned(answer.Cost)
	}
	offset := fromSigned(c.origin.Offset)
	switch {
	case answer.Status == wcnf.Unsatisfiable && !proved.isInfeasible:
		reject("the answer claims that there is no model, but the proof does not conclude that")
	case answer.Status.HasModel() && !proved.hasModel:
		reject("the answer has a model, but the proof concludes none")
	case answer.Status.HasModel() && proved.upperBound != fromUnsigned(answer.Cost):
		reject("the objective of the answer is %v, but the proof has the upper bound %v",
			fromUnsigned(answer.Cost).add(offset), proved.upperBound.add(offset))
	case !proved.isInfeasible && claimedBound != zero && proved.lowerBound.isLess(claimedBound):
		reject("the answer claims the lower bound %v, but the proof shows only %v",
			claimedBound.add(offset), proved.lowerBound.add(offset))
	}
}
