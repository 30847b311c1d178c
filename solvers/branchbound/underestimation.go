package branchbound

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/internal/sliceutil"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/work"
)

// clauseID identifies a clause of a node. The IDs cover the unit clause of each literal, then the binary clauses,
// then the long clauses.
type clauseID = int32

const noClause clauseID = -1

// implication is an edge of the binary implication graph: the field to is the literal that clause implies.
type implication struct {
	to     cnf.Lit
	clause clauseID
}

// underestimator computes a lower bound on the cost of a node from disjoint inconsistent subsets of its clauses,
// which it detects by unit propagation and failed literals.
type underestimator struct {
	*node
	firstBinary, firstLong clauseID
	residualWeight         []uint64        // by clause: its weight minus the weights of the subsets that contain it
	implications           [][]implication // by literal
	longOccurrences        [][]int32       // by literal: indices of the long clauses that contain its complement
	minProbeImplications   int

	unitOrder  []uint64 // sort keys, with the literal of a unit clause in the low 16 bits
	isTrue     []bool   // by literal
	trail      []cnf.Lit
	binaryHead int // trail[:binaryHead] has been propagated over the binary clauses
	longHead   int // trail[:longHead] has been propagated over the long clauses
	// reasons[l] is the clause that implied the true literal l. It is noClause for a probed literal, and -2-i for the
	// complement of failedLits[i].
	reasons    []clauseID
	failedLits []failedLit
	proofs     []clauseID
	premises   []cnf.Lit

	subset       []clauseID // the inconsistent subset that is being collected
	stack        []cnf.Lit
	clauseStamps []int32 // by clause: equals stamp if the clause is in subset
	litStamps    []int32 // by literal: equals stamp if collectSubset has visited the literal
	stamp        int32
	ticks        work.Ticks // used by the last call of computeLowerBound
}

// failedLit is the derivation of a conflict from a probed literal: the clauses (a span of proofs) and the earlier
// true literals (a span of premises) that it uses.
type failedLit struct{ proof, premises span }

func newUnderestimator(numVars, minProbeImplications int) underestimator {
	n := 2 * numVars
	return underestimator{
		implications: make([][]implication, n), longOccurrences: make([][]int32, n), isTrue: make([]bool, n),
		reasons: make([]clauseID, n), litStamps: make([]int32, n), trail: make([]cnf.Lit, 0, n),
		minProbeImplications: minProbeImplications,
	}
}

func (u *underestimator) getResidualUnitWeights() []uint64 { return u.residualWeight[:u.firstBinary] }

// indexNode initializes the residual weights and the occurrence lists for n.
func (u *underestimator) indexNode(n *node) {
	u.node = n
	for l := range u.implications {
		u.implications[l], u.longOccurrences[l] = u.implications[l][:0], u.longOccurrences[l][:0]
	}
	u.residualWeight = append(u.residualWeight[:0], n.units...)
	u.firstBinary = clauseID(len(u.residualWeight))
	for _, c := range n.binaries {
		id := clauseID(len(u.residualWeight))
		u.residualWeight = append(u.residualWeight, c.weight)
		if c.weight > 0 {
			u.addImplications(c, id)
		}
	}
	// Reserve IDs below firstLong for the binary clauses that max-resolution adds.
	u.residualWeight = sliceutil.Extend(u.residualWeight, len(u.residualWeight)+len(n.binaries)+8)
	u.firstLong = clauseID(len(u.residualWeight))
	for i, c := range n.longs {
		u.residualWeight = append(u.residualWeight, c.weight)
		for _, l := range n.getLits(c) {
			u.longOccurrences[l.Not()] = append(u.longOccurrences[l.Not()], int32(i))
		}
	}
	u.clauseStamps = sliceutil.Extend(u.clauseStamps, len(u.residualWeight))
	if u.stamp > 1<<30 {
		u.stamp = 0
		clear(u.clauseStamps)
		clear(u.litStamps)
	}
	u.ticks += work.Ticks(len(u.implications)/2 + len(n.binaries) + len(n.lits)/2)
}

func (u *underestimator) addImplications(c binaryClause, id clauseID) {
	u.implications[c.a.Not()] = append(u.implications[c.a.Not()], implication{c.b, id})
	u.implications[c.b.Not()] = append(u.implications[c.b.Not()], implication{c.a, id})
}

// computeLowerBound returns a lower bound on the cost of n, and may rewrite n by max-resolution. It stops when the
// bound reaches upperBound.
func (u *underestimator) computeLowerBound(n *node, upperBound uint64) uint64 {
	u.ticks = 0
	u.indexNode(n)
	u.orderUnits()
	u.failedLits, u.proofs, u.premises = u.failedLits[:0], u.proofs[:0], u.premises[:0]
	var subsetWeight uint64
	for next := 0; solvers.AddCosts(n.emptyClauseWeight, subsetWeight) < upperBound; {
		conflict := u.propagateUnits()
		if conflict == noClause {
			conflict = u.detectFailedLits(&next)
		}
		if conflict == noClause {
			break
		}
		u.collectSubset(conflict, 0)
		weight := hardWeight
		for _, c := range u.subset {
			weight = min(weight, u.residualWeight[c])
		}
		for _, c := range u.subset {
			subtractWeight(&u.residualWeight[c], weight)
		}
		if weight == hardWeight || !u.applyMaxResolution(conflict, weight) {
			subsetWeight = solvers.AddCosts(subsetWeight, weight)
		}
		u.backtrackSubset()
	}
	u.backtrack(0)
	return solvers.AddCosts(n.emptyClauseWeight, subsetWeight)
}

func (u *underestimator) assignLit(l cnf.Lit, reason clauseID) {
	u.isTrue[l], u.reasons[l] = true, reason
	u.trail = append(u.trail, l)
}

func (u *underestimator) backtrack(length int) {
	for _, l := range u.trail[length:] {
		u.isTrue[l] = false
	}
	u.trail, u.binaryHead, u.longHead = u.trail[:length], length, length
}

// propagateUnits returns a falsified clause, or noClause. It propagates each unit clause to a fixpoint before it
// assigns the next, so that a conflict involves few unit clauses (Li, Manyà and Planes, AAAI 2006).
func (u *underestimator) propagateUnits() clauseID {
	u.ticks += work.Ticks(len(u.unitOrder) / 4)
	for _, key := range u.unitOrder {
		if l := cnf.Lit(uint16(key)); u.residualWeight[l] > 0 && !u.isTrue[l] {
			u.assignLit(l, clauseID(l))
			if conflict := u.propagate(); conflict != noClause {
				return conflict
			}
		}
	}
	return noClause
}

// orderUnits sorts the unit clauses in descending order of weight * (1 + number of binary implications).
func (u *underestimator) orderUnits() {
	u.unitOrder = u.unitOrder[:0]
	for l, weight := range u.units {
		if weight > 0 {
			rank := ^(min(weight, 1<<30) * uint64(1+len(u.implications[l])))
			u.unitOrder = append(u.unitOrder, rank<<16|uint64(l))
		}
	}
	slices.Sort(u.unitOrder)
	u.ticks += work.Ticks(4 * len(u.unitOrder))
}

// backtrackSubset finds the first trail literal that the subset involves or that failed literal detection derived,
// and undoes the trail from the unit clause whose propagation reached that point.
func (u *underestimator) backtrackSubset() {
	keptLength := 0
	for i, l := range u.trail {
		if u.reasons[l] == clauseID(l) {
			keptLength = i
		}
		if u.litStamps[l] == u.stamp || u.reasons[l] < 0 {
			break
		}
	}
	u.backtrack(keptLength)
	u.failedLits, u.proofs, u.premises = u.failedLits[:0], u.proofs[:0], u.premises[:0]
}

// propagate returns a clause whose literals are all false, or noClause.
func (u *underestimator) propagate() clauseID {
	isTrue, residualWeight := u.isTrue, u.residualWeight
	for {
		for ; u.binaryHead < len(u.trail); u.binaryHead++ {
			l := u.trail[u.binaryHead]
			if residualWeight[l.Not()] > 0 {
				return clauseID(l.Not())
			}
			implications := u.implications[l]
			u.ticks += work.Ticks(2 + len(implications)/2)
			for _, implication := range implications {
				if isTrue[implication.to] || residualWeight[implication.clause] == 0 {
					continue
				}
				if isTrue[implication.to.Not()] {
					return implication.clause
				}
				u.assignLit(implication.to, implication.clause)
			}
		}
		if u.longHead == len(u.trail) || len(u.longs) == 0 {
			return noClause
		}
		u.longHead++
		if conflict := u.propagateLong(u.trail[u.longHead-1]); conflict != noClause {
			return conflict
		}
	}
}

func (u *underestimator) propagateLong(l cnf.Lit) clauseID {
	isTrue := u.isTrue
	u.ticks += work.Ticks(1 + len(u.longOccurrences[l])*3/2)
nextClause:
	for _, i := range u.longOccurrences[l] {
		id := u.firstLong + i
		if u.residualWeight[id] == 0 {
			continue
		}
		last := cnf.NoLit
		for _, m := range u.getLits(u.longs[i]) {
			if !isTrue[m.Not()] {
				if last != cnf.NoLit || isTrue[m] {
					continue nextClause
				}
				last = m
			}
		}
		if last == cnf.NoLit {
			return id
		}
		u.assignLit(last, id)
	}
	return noClause
}

// detectFailedLits probes one literal of each variable >= *next, and propagates the complement of each failed
// literal (Kügel, POS 2010). It returns the first clause that this propagation falsifies, or noClause.
func (u *underestimator) detectFailedLits(next *int) clauseID {
	for ; *next < len(u.isTrue)/2; *next++ {
		v := cnf.Var(*next)
		l := v.Lit(len(u.implications[v.Pos()]) >= len(u.implications[v.Neg()]))
		if u.isTrue[l] || u.isTrue[l.Not()] || len(u.implications[l]) < u.minProbeImplications {
			continue
		}
		length := len(u.trail)
		u.assignLit(l, noClause)
		conflict := u.propagate()
		if conflict == noClause {
			u.backtrack(length)
			continue
		}
		f := failedLit{span{from: int32(len(u.proofs))}, span{from: int32(len(u.premises))}}
		u.collectSubset(conflict, length+1)
		u.proofs = append(u.proofs, u.subset...)
		f.proof.to, f.premises.to = int32(len(u.proofs)), int32(len(u.premises))
		u.backtrack(length)
		u.failedLits = append(u.failedLits, f)
		u.assignLit(l.Not(), -clauseID(len(u.failedLits))-1)
		if conflict := u.propagate(); conflict != noClause {
			return conflict
		}
	}
	return noClause
}

// collectSubset sets subset to the clauses from which conflict is derived. If probe > 0, trail[probe-1] is a probed
// literal, and earlier trail literals are appended to premises instead of being expanded.
func (u *underestimator) collectSubset(conflict clauseID, probe int) {
	u.stamp += 2
	u.subset, u.stack = u.subset[:0], u.stack[:0]
	probeStamp, visited := u.stamp-1, u.stamp
	if probe > 0 {
		for _, l := range u.trail[probe-1:] {
			u.litStamps[l] = probeStamp
		}
	}
	addToSubset := func(c clauseID) {
		if u.clauseStamps[c] != visited {
			u.clauseStamps[c] = visited
			u.subset = append(u.subset, c)
		}
	}
	expandClause := func(c clauseID, implied cnf.Lit) {
		addToSubset(c)
		var buf [2]cnf.Lit
		for _, l := range u.getClause(c, &buf) {
			if l != implied {
				u.stack = append(u.stack, l.Not())
			}
		}
	}
	for expandClause(conflict, cnf.NoLit); len(u.stack) > 0; {
		l := u.stack[len(u.stack)-1]
		u.stack = u.stack[:len(u.stack)-1]
		u.ticks += 3
		previousStamp := u.litStamps[l]
		u.litStamps[l] = visited
		switch reason := u.reasons[l]; {
		case previousStamp == visited:
		case probe > 0 && previousStamp != probeStamp:
			u.premises = append(u.premises, l)
		case reason >= 0:
			expandClause(reason, l)
		case reason != noClause:
			f := u.failedLits[-reason-2]
			for _, c := range u.proofs[f.proof.from:f.proof.to] {
				addToSubset(c)
			}
			u.stack = append(u.stack, u.premises[f.premises.from:f.premises.to]...)
		}
	}
}

func (u *underestimator) getClause(c clauseID, buf *[2]cnf.Lit) []cnf.Lit {
	switch {
	case c < u.firstBinary:
		buf[0] = cnf.Lit(c)
		return buf[:1]
	case c < u.firstLong:
		b := u.binaries[c-u.firstBinary]
		buf[0], buf[1] = b.a, b.b
		return buf[:]
	}
	return u.getLits(u.longs[c-u.firstLong])
}
