package coreguided

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/internal/sliceutil"
	"github.com/satchel/satchel/solvers"
)

// objective is the reformulated cost function: a set of soft literals, each of which costs its weight if it is false.
// No two soft literals have the same variable.
type objective struct {
	softs []cnf.Lit  // may contain literals of weight 0
	infos []softInfo // by variable
	sums  []cardinalitySum
	proof reformulation
}

type softInfo struct {
	weight   uint64
	sumIndex int32 // if the literal is the current bound of a cardinality sum, 1 + its index in sums; otherwise 0
	scratch  int32 // temporary index or mark, used by extractCoreBatch and minimizeCore
}

// cardinalitySum counts the false literals of a relaxed core. Each false literal after the first costs weight. The
// bounds "fewer than k are false" become soft literals lazily, in increasing order of k.
type cardinalitySum struct {
	pb.Cardinality
	weight       uint64
	currentBound int // the largest k whose bound has become a soft literal
	proofRow     int
}

func (ob *objective) getInfo(l cnf.Lit) *softInfo { return &ob.infos[l.Var()] }

func (ob *objective) getWeight(l cnf.Lit) uint64 { return ob.infos[l.Var()].weight }

func (ob *objective) addSoft(l cnf.Lit, weight uint64) {
	ob.infos = sliceutil.Extend(ob.infos, int(l.Var())+1)
	ob.infos[l.Var()] = softInfo{weight: weight}
	ob.softs = append(ob.softs, l)
}

// addSum adds the cardinality sum of a relaxed core, and returns its first soft bound.
func (ob *objective) addSum(cardinality pb.Cardinality, c core) cnf.Lit {
	ob.sums = append(ob.sums, cardinalitySum{cardinality, c.weight, 1, c.proofRow})
	return ob.extendBound(int32(len(ob.sums) - 1))
}

// extendBound adds the next bound of sums[index] as a soft literal and returns it. It returns NoLit if there is none.
func (ob *objective) extendBound(index int32) cnf.Lit {
	c := &ob.sums[index]
	if c.currentBound == c.Size() {
		return cnf.NoLit
	}
	c.currentBound++
	l := c.AtLeast(c.currentBound).Not()
	ob.proof.extendRow(c.proofRow, c.currentBound, l.Not())
	ob.addSoft(l, c.weight)
	ob.getInfo(l).sumIndex = index + 1
	return l
}

// extendBoundAfter calls extendBound if l is the current bound of a cardinality sum, and otherwise returns NoLit.
func (ob *objective) extendBoundAfter(l cnf.Lit) cnf.Lit {
	index := ob.getInfo(l).sumIndex
	if index == 0 {
		return cnf.NoLit
	}
	ob.getInfo(l).sumIndex = 0
	return ob.extendBound(index - 1)
}

func (ob *objective) findMinWeight(lits []cnf.Lit) uint64 {
	result := solvers.Infinity
	for _, l := range lits {
		result = min(result, ob.getWeight(l))
	}
	return result
}

func (ob *objective) removeZeroWeights() {
	ob.softs = slices.DeleteFunc(ob.softs, func(l cnf.Lit) bool { return ob.getWeight(l) == 0 })
}

// listWeightsBelow returns the positive weights that are less than limit, in descending order.
func (ob *objective) listWeightsBelow(limit uint64) []uint64 {
	var weights []uint64
	for _, l := range ob.softs {
		if w := ob.getWeight(l); w > 0 && w < limit {
			weights = append(weights, w)
		}
	}
	slices.Sort(weights)
	slices.Reverse(weights)
	return weights
}
