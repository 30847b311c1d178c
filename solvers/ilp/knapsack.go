package ilp

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/solvers/internal/simplex"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/proof"
	"github.com/satchel/satchel/solvers/work"
)

// knapsack is an inequality over distinct columns: the total weight of its true literals is at most capacity.
type knapsack struct {
	items    []pb.Term
	capacity uint64
}

func (r *relaxation) addKnapsack(k knapsack, proofID proof.ID) {
	c := k.toRow()
	c.origin, c.proofID = originModel, proofID
	r.addRow(c)
	if slices.ContainsFunc(k.items, func(t pb.Term) bool { return t.Weight != k.items[0].Weight }) {
		r.knapsacks = append(r.knapsacks, k)
	}
}

// computeDivisor returns the number by which toRow divides the weights, so that they have at most 24 bits.
func (k *knapsack) computeDivisor() (unit uint64) {
	const coefficientBits = 24
	for _, t := range k.items {
		unit = pb.GCD(unit, t.Weight)
	}
	return unit << max(0, bits.Len64(k.findMaxWeight()/unit)-coefficientBits)
}

func (k *knapsack) findMaxWeight() (maxWeight uint64) {
	for _, t := range k.items {
		maxWeight = max(maxWeight, t.Weight)
	}
	return maxWeight
}

// toRow returns the knapsack as a row. Rounding all numbers down keeps it valid.
func (k *knapsack) toRow() row {
	unit, maxCoefficient := k.computeDivisor(), k.findMaxWeight()
	c := row{bound: -int64(k.capacity / unit), scale: 1 / float64(maxCoefficient/unit), origin: originCut}
	for _, t := range k.items {
		a := int32(t.Weight / unit)
		if !t.Lit.IsPos() {
			c.bound, a = c.bound+int64(a), -a
		}
		if a != 0 {
			c.terms = append(c.terms, simplex.Term{Index: int32(t.Lit.Var()), Coefficient: -a})
		}
	}
	return c
}

// findCoverCuts appends at most one lifted cover inequality for each knapsack to cuts.
func (r *relaxation) findCoverCuts(cuts []row) []row {
	x, minFractionality := r.lp.X(), params.ILPCoverMinFractionality.Get(r.clock)
	isFractional := func(t pb.Term) bool { return getFractionality(evaluateLit(x, t.Lit)) > minFractionality }
	for _, k := range r.knapsacks {
		r.clock.AddTicks(work.Ticks(len(k.items)))
		if !slices.ContainsFunc(k.items, isFractional) {
			continue
		}
		if lifted, ok := k.findLiftedCover(x, r.clock); ok {
			cuts = append(cuts, lifted.toRow())
		}
	}
	return cuts
}

// findLiftedCover builds a cover from the items with the highest values in x, and lifts the other items sequentially
// (Gu, Nemhauser and Savelsbergh, 1998). Items with value 1 are fixed first, and down-lifted after the fractional ones.
// ok is false if the cut's right-hand side exceeds ilp.cover_max_bound.
func (k *knapsack) findLiftedCover(x []float64, clock *work.Clock) (cut knapsack, ok bool) {
	clock.AddTicks(work.Ticks(30 * len(k.items)))
	items := slices.Clone(k.items)
	slices.SortFunc(items, func(a, b pb.Term) int {
		byValue := cmp.Compare(evaluateLit(x, b.Lit), evaluateLit(x, a.Lit))
		return cmp.Or(byValue, cmp.Compare(b.Weight, a.Weight), cmp.Compare(a.Lit, b.Lit))
	})
	residual, oneCount := k.capacity, 0
	for evaluateLit(x, items[oneCount].Lit) > 1-integralTolerance && items[oneCount].Weight <= residual {
		residual, oneCount = residual-items[oneCount].Weight, oneCount+1
	}
	minWeights := []uint64{0} // minWeights[v] is the minimum weight at which the cut's activity is at least v
	getMaxActivity := func(residual uint64) uint64 {
		i, _ := slices.BinarySearch(minWeights, residual+1)
		return uint64(i - 1)
	}
	addItem := func(t pb.Term, coefficient uint64) {
		ok = len(minWeights) <= params.ILPCoverMaxBound.Get(clock)
		if coefficient == 0 || !ok {
			return
		}
		cut.items = append(cut.items, pb.Term{Lit: t.Lit, Weight: coefficient})
		for range coefficient {
			minWeights = append(minWeights, k.capacity+1)
		}
		for v := len(minWeights) - 1; v > 0; v-- {
			minWeights[v] = min(minWeights[v], minWeights[max(v-int(coefficient), 0)]+t.Weight)
		}
		minWeights = minWeights[:getMaxActivity(k.capacity)+1]
		clock.AddTicks(work.Ticks(len(minWeights)))
	}
	liftUp := func(t pb.Term) { addItem(t, cut.capacity-getMaxActivity(residual-t.Weight)) }
	var deferred []pb.Term
	var weight uint64
	for _, t := range items[oneCount:] {
		switch {
		case weight <= residual:
			addItem(t, 1)
			weight, cut.capacity = weight+t.Weight, getMaxActivity(residual)
		case t.Weight <= residual && evaluateLit(x, t.Lit) > integralTolerance:
			liftUp(t)
		default:
			deferred = append(deferred, t)
		}
	}
	for _, t := range slices.Backward(items[:oneCount]) {
		residual += t.Weight
		gain := getMaxActivity(residual) - cut.capacity
		cut.capacity += gain
		addItem(t, gain)
	}
	for _, t := range deferred {
		if t.Weight <= residual {
			liftUp(t)
		}
	}
	return cut, ok
}
