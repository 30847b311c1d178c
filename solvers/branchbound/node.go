package branchbound

import (
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/internal/sliceutil"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/work"
)

// hardWeight is the weight of a hard clause. subtractWeight leaves it unchanged.
const hardWeight = solvers.Infinity

func subtractWeight(weight *uint64, amount uint64) {
	if *weight != hardWeight {
		*weight -= amount
	}
}

type binaryClause struct {
	a, b   cnf.Lit
	weight uint64
}

// longClause is a clause of three or more literals.
type longClause struct {
	lits   span
	weight uint64
}

// node is the formula at a node of the MaxSatz search. It has the same cost as the problem on every assignment that
// extends the node's path. Max-resolution rewrites it, and the node's children inherit the result.
type node struct {
	emptyClauseWeight uint64
	units             []uint64 // by literal: the weight of its unit clause
	binaries          []binaryClause
	longs             []longClause
	lits              []cnf.Lit
}

func (n *node) reset(numVars int) {
	n.units = sliceutil.Extend(n.units[:0], 2*numVars)
	n.emptyClauseWeight, n.binaries, n.longs, n.lits = 0, n.binaries[:0], n.longs[:0], n.lits[:0]
}

func (n *node) getLits(c longClause) []cnf.Lit { return n.lits[c.lits.from:c.lits.to] }

func (n *node) addUnit(l cnf.Lit, weight uint64) { n.units[l] = solvers.AddCosts(n.units[l], weight) }

func (n *node) addLong(weight uint64, lits ...cnf.Lit) {
	from := int32(len(n.lits))
	n.lits = append(n.lits, lits...)
	n.longs = append(n.longs, longClause{span{from, int32(len(n.lits))}, weight})
}

// nodeBuilder adds clauses to a node, and merges duplicate binary clauses.
type nodeBuilder struct {
	*node
	numLits int
	slots   []int32 // by pair of literals: the index of their clause in binaries; may be stale
	buf     []cnf.Lit
}

func (b *nodeBuilder) getSlot(x, y cnf.Lit) *int32 { return &b.slots[int(x)*b.numLits+int(y)] }

// findBinary returns the clause (x y), or nil. It requires x < y. Slots are never cleared, so it validates the entry.
func (b *nodeBuilder) findBinary(x, y cnf.Lit) *binaryClause {
	if i := int(*b.getSlot(x, y)); i < len(b.binaries) && b.binaries[i].a == x && b.binaries[i].b == y {
		return &b.binaries[i]
	}
	return nil
}

// addBinary adds (x y). It first resolves the clause with (x ¬y) and (¬x y) into unit clauses of the smaller weight,
// and adds only the remaining weight as a binary clause.
func (b *nodeBuilder) addBinary(x, y cnf.Lit, weight uint64) {
	x, y = min(x, y), max(x, y)
	for side, unit := range [2]cnf.Lit{x, y} {
		if other := b.findBinary(x^cnf.Lit(side), y^cnf.Lit(1-side)); other != nil && other.weight > 0 {
			resolvedWeight := min(weight, other.weight)
			b.addUnit(unit, resolvedWeight)
			subtractWeight(&other.weight, resolvedWeight)
			subtractWeight(&weight, resolvedWeight)
			if weight == 0 {
				return
			}
		}
	}
	if existing := b.findBinary(x, y); existing != nil {
		existing.weight = solvers.AddCosts(existing.weight, weight)
		return
	}
	*b.getSlot(x, y) = int32(len(b.binaries))
	b.binaries = append(b.binaries, binaryClause{x, y, weight})
}

func (b *nodeBuilder) addClause(weight uint64, lits []cnf.Lit) {
	switch len(lits) {
	case 0:
		b.emptyClauseWeight = solvers.AddCosts(b.emptyClauseWeight, weight)
	case 1:
		b.addUnit(lits[0], weight)
	case 2:
		b.addBinary(lits[0], lits[1], weight)
	default:
		b.addLong(weight, lits...)
	}
}

func (b *nodeBuilder) loadProblem(n *node, p *solvers.Problem) {
	b.node, b.numLits = n, 2*p.NumVars
	b.slots = make([]int32, b.numLits*b.numLits)
	n.reset(p.NumVars)
	n.emptyClauseWeight = p.Offset
	for _, clause := range p.Hard.All() {
		b.buf = append(b.buf[:0], clause...)
		if lits, isFalsifiable := cnf.Normalize(b.buf); isFalsifiable {
			b.addClause(hardWeight, lits)
		}
	}
	for i, clause := range p.Soft.All() {
		b.addClause(p.Weights[i], clause)
	}
}

// restrictNode sets n to the formula of parent under the assignment isTrue, and returns the ticks used.
func (b *nodeBuilder) restrictNode(n, parent *node, isTrue []bool) work.Ticks {
	b.node = n
	n.reset(b.numLits / 2)
	n.emptyClauseWeight = parent.emptyClauseWeight
	for l, weight := range parent.units {
		if isTrue[l^1] {
			n.emptyClauseWeight = solvers.AddCosts(n.emptyClauseWeight, weight)
		} else if !isTrue[l] {
			n.units[l] = weight
		}
	}
	for _, c := range parent.binaries {
		switch falseA, falseB := isTrue[c.a.Not()], isTrue[c.b.Not()]; {
		case c.weight == 0 || isTrue[c.a] || isTrue[c.b]:
		case falseA && falseB:
			n.emptyClauseWeight = solvers.AddCosts(n.emptyClauseWeight, c.weight)
		case falseA:
			n.addUnit(c.b, c.weight)
		case falseB:
			n.addUnit(c.a, c.weight)
		default:
			b.addBinary(c.a, c.b, c.weight)
		}
	}
nextClause:
	for _, c := range parent.longs {
		unassigned := b.buf[:0]
		for _, l := range parent.getLits(c) {
			if isTrue[l] || c.weight == 0 {
				continue nextClause
			} else if !isTrue[l.Not()] {
				unassigned = append(unassigned, l)
			}
		}
		b.buf = unassigned
		b.addClause(c.weight, unassigned)
	}
	for l := 0; l < len(n.units); l += 2 {
		resolvedWeight := min(n.units[l], n.units[l+1])
		n.emptyClauseWeight = solvers.AddCosts(n.emptyClauseWeight, resolvedWeight)
		subtractWeight(&n.units[l], resolvedWeight)
		subtractWeight(&n.units[l+1], resolvedWeight)
	}
	return work.Ticks(len(n.units)/2 + len(parent.binaries) + len(parent.lits)/2)
}
