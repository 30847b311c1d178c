package parity

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/internal/bitset"
	"github.com/satchel/satchel/solvers/work"
)

// informationSet enumerates the solutions of the XORs by their values on the non-basic variables of a tableau.
type informationSet struct {
	*system
	*tableau
	deepening

	// columnCosts is ascending. It has the weight of each non-basic variable, or 0 if an earlier set has that variable.
	columnCosts []uint64
	limit       uint64 // on the sum of columnCosts
	minPruned   uint64

	weightedRows bitset.Set // the rows whose basic variable has a weight of at least minRowWeight > 0
	minRowWeight uint64
	sums         []bitset.Set // by depth: the values of the basic variables
	trueVars     []cnf.Var
}

// newInformationSet pivots t so that its non-basic variables have the maximum sum of costs, and returns a set with a
// copy of it. costs is indexed by variable.
func newInformationSet(s *system, t *tableau, costs []uint64) *informationSet {
	clock := s.run.Clock
	order := make([]int, len(t.columns))
	for j := range order {
		order[j] = j
	}
	byCost := func(a, b int) int { return cmp.Compare(costs[t.nonBasicVars[a]], costs[t.nonBasicVars[b]]) }
	slices.SortStableFunc(order, byCost)
	for _, j := range order {
		bestRow, maxCost := int32(-1), costs[t.nonBasicVars[j]]
		for i := range t.columns[j].All() {
			if costs[t.basicVars[i]] > maxCost {
				bestRow, maxCost = i, costs[t.basicVars[i]]
			}
		}
		if clock.AddTicks(work.Ticks(16+t.columns[j].Len())) && bestRow >= 0 {
			t.pivot(bestRow, j, clock)
		}
	}
	slices.SortStableFunc(order, byCost)
	set := &informationSet{system: s, tableau: t.copyInOrder(order, clock)}
	freeCount := 0
	for _, v := range set.nonBasicVars {
		set.columnCosts = append(set.columnCosts, costs[v])
		if costs[v] == 0 {
			freeCount++
		}
	}
	set.nextTicks = math.Ldexp(float64(len(order)), freeCount)
	set.updateRowWeights()
	return set
}

func (s *informationSet) updateRowWeights() {
	s.weightedRows = append(s.weightedRows[:0], s.basicValues...)
	clear(s.weightedRows)
	s.minRowWeight = maxTotalWeight / uint64(1+len(s.basicVars))
	for i, v := range s.basicVars {
		if s.weights[v] > 0 {
			s.weightedRows.Add(int32(i))
			s.minRowWeight = min(s.minRowWeight, s.weights[v])
		}
	}
	s.run.Clock.AddTicks(work.Ticks(1 + len(s.basicVars)/2))
}

// enumerateBelow visits the solutions whose columnCosts sum to less than limit. It returns the minimum sum that it
// pruned.
func (s *informationSet) enumerateBelow(limit uint64) uint64 {
	s.limit, s.minPruned = limit, maxTotalWeight+1
	s.checkSolution(s.basicValues, 0)
	s.enumerateFrom(0, s.basicValues, 0, 0)
	return s.minPruned
}

// enumerateFrom extends s.trueVars by the columns from start on. values, cost and weight are those of s.trueVars.
func (s *informationSet) enumerateFrom(start int, values bitset.Set, cost, weight uint64) {
	depth := len(s.trueVars)
	if depth == len(s.sums) {
		s.sums = append(s.sums, make(bitset.Set, len(values)))
	}
	sum, upperBound, j := s.sums[depth], s.getUpperBound(), start
	s.trueVars = append(s.trueVars, 0)
	for ; j < len(s.columns) && cost+s.columnCosts[j] < s.limit; j++ {
		v, childCost := s.nonBasicVars[j], cost+s.columnCosts[j]
		childWeight := weight + s.weights[v]
		isLeaf := j+1 == len(s.columns) || childCost+s.columnCosts[j+1] >= s.limit
		if isLeaf && j+1 < len(s.columns) {
			s.minPruned = min(s.minPruned, childCost+s.columnCosts[j+1])
		}
		mayImprove := childWeight+s.boundBasicWeight(values, s.columns[j]) < upperBound
		if isLeaf && !mayImprove || childWeight >= upperBound {
			continue
		}
		s.trueVars[depth] = v
		addVectors(sum, values, s.columns[j])
		if mayImprove {
			s.checkSolution(sum, childWeight)
		}
		if s.run.Done() {
			break
		}
		if !isLeaf {
			s.enumerateFrom(j+1, sum, childCost, childWeight)
		}
	}
	if j < len(s.columns) {
		s.minPruned = min(s.minPruned, cost+s.columnCosts[j])
	}
	s.trueVars = s.trueVars[:depth]
	s.run.Clock.AddTicks(work.Ticks(4 + (j-start)*(3+len(sum))/3))
}

// boundBasicWeight returns a lower bound on the weight of the basic variables with the values a + b.
func (s *informationSet) boundBasicWeight(a, b bitset.Set) uint64 {
	count := 0
	a, b = a[:len(s.weightedRows)], b[:len(s.weightedRows)]
	for i, mask := range s.weightedRows {
		count += bits.OnesCount64((a[i] ^ b[i]) & mask)
	}
	return uint64(count) * s.minRowWeight
}

// checkSolution submits the solution that consists of s.trueVars and the basic variables in values, if its cost is
// below the upper bound. weight is the total weight of s.trueVars.
func (s *informationSet) checkSolution(values bitset.Set, weight uint64) {
	depth, upperBound := len(s.trueVars), s.getUpperBound()
	for i := range values.All() {
		weight += s.weights[s.basicVars[i]]
		if weight >= upperBound {
			break
		}
		s.trueVars = append(s.trueVars, s.basicVars[i])
	}
	s.run.Clock.AddTicks(work.Ticks(2 + (len(s.trueVars)-depth)/2))
	if weight < upperBound {
		s.submitSolution(s.trueVars)
	}
	s.trueVars = s.trueVars[:depth]
}

// enumeration is the Brouwer-Zimmermann algorithm (Grassl, 2006) for weighted variables and cosets. Each weight counts
// in at most one information set, so the cost of an unvisited solution is at least the sum of the sets' bounds.
type enumeration struct{ sets []*informationSet }

// newEnumeration returns an enumeration with 1 to maxSetCount sets. It pivots t.
func newEnumeration(s *system, t *tableau, maxSetCount int) *enumeration {
	const maxFirstStepTicks = 1 << 40
	e, costs := &enumeration{}, slices.Clone(s.weights)
	for {
		set := newInformationSet(s, t, costs)
		if len(e.sets) > 0 && !slices.ContainsFunc(set.columnCosts, func(cost uint64) bool { return cost > 0 }) {
			return e
		}
		e.sets = append(e.sets, set)
		isMemoryFull := uint64(len(e.sets))*t.countBytes() > s.run.Clock.MemoryBudget()/16
		if len(e.sets) == maxSetCount || set.nextTicks > maxFirstStepTicks || isMemoryFull {
			return e
		}
		for _, v := range set.nonBasicVars {
			costs[v] = 0
		}
	}
}

func (e *enumeration) getLowerBound() (bound uint64) {
	for _, set := range e.sets {
		bound += set.bound
	}
	return bound
}

func (e *enumeration) selectSet() *informationSet {
	return slices.MinFunc(e.sets, func(a, b *informationSet) int { return cmp.Compare(a.nextTicks, b.nextTicks) })
}

func (e *enumeration) estimateStepTicks() float64 { return e.selectSet().nextTicks }

func (e *enumeration) runStep() {
	set := e.selectSet()
	gap := set.getUpperBound() - min(e.getLowerBound(), set.getUpperBound())
	set.runIteration(set.bound+gap, set.run.Clock, set.enumerateBelow)
}
