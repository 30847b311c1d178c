package sat

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/work"
)

// congruence computes the congruence closure of a gateSet: gates of the same type with equivalent inputs have
// equivalent outputs (Biere, Fazekas, Fleury and Froleyks, SAT 2024).
type congruence struct {
	*Solver
	gateSet
	parent     []cnf.Lit        // union-find forest, indexed by literal
	uses       [][]int32        // indexed by representative variable: the gates with an input in its class
	gateByHash map[uint64]int32 // by the hash of the normalized inputs; entries may be stale
	pending    []int32          // the gates whose inputs have changed

	inputs, otherInputs []cnf.Lit
}

// mergeCongruentGates adds the equivalences of the congruence closure as binary clauses. Gate extraction takes at most
// about budget ticks. It reports whether it found an equivalence.
func (s *Solver) mergeCongruentGates(budget work.Ticks) bool {
	c, before, end := congruence{Solver: s}, s.stats.Congruent, s.ticks+budget
	s.extractAndGates(&c.gateSet, end)
	s.extractIfThenElseGates(&c.gateSet, end)
	if c.gates.Len() == 0 {
		return false
	}
	c.parent, c.uses = s.newIdentityMap(), make([][]int32, len(s.vars))
	c.gateByHash = make(map[uint64]int32, c.gates.Len())
	occurrences := c.gates.Occurrences(len(s.vars))
	for v := range cnf.Var(len(s.vars)) {
		c.uses[v] = slices.Concat(occurrences.Of(v.Pos()), occurrences.Of(v.Neg()))
	}
	s.ticks += work.Ticks(2*len(s.vars) + len(c.gates.Lits()))
	for g := range int32(c.gates.Len()) {
		for c.pending = append(c.pending, g); len(c.pending) > 0 && !s.unsat && s.FlushTicks(); {
			next := c.pending[len(c.pending)-1]
			c.pending = c.pending[:len(c.pending)-1]
			if next <= g {
				c.hashGate(next)
			}
		}
	}
	return s.stats.Congruent > before
}

func (c *congruence) findRepresentative(l cnf.Lit) cnf.Lit {
	for c.parent[l] != l {
		c.parent[l] = c.parent[c.parent[l]]
		l = c.parent[l]
	}
	return l
}

// normalizeGate returns the output and the inputs of gate g in a canonical form over representatives. If only one input
// remains, it is equivalent to the output. The inputs are stored in buffer.
func (c *congruence) normalizeGate(g int32, buffer []cnf.Lit) (out cnf.Lit, inputs []cnf.Lit) {
	gate := c.gates.At(int(g))
	out, inputs = gate[0], buffer[:0]
	for _, l := range gate[1:] {
		inputs = append(inputs, c.findRepresentative(l))
	}
	c.ticks += work.Ticks(4 + 2*len(gate))
	if int(g) < c.andCount {
		slices.Sort(inputs)
		return out, slices.Compact(inputs)
	}
	condition, then, otherwise := inputs[0], inputs[1], inputs[2]
	if then == otherwise {
		return out, append(inputs[:0], then)
	}
	if then == otherwise.Not() && then.Var() < condition.Var() { // XNOR is commutative
		condition, then, otherwise = then, condition, condition.Not()
	}
	if !condition.IsPos() {
		condition, then, otherwise = condition.Not(), otherwise, then
	}
	if !then.IsPos() {
		out, then, otherwise = out.Not(), then.Not(), otherwise.Not()
	}
	return out, append(inputs[:0], condition, then, otherwise, cnf.NoLit) // NoLit distinguishes it from an AND gate
}

// hashGate merges the output of gate g with that of a gate with the same inputs, or else enters g in gateByHash.
func (c *congruence) hashGate(g int32) {
	var out, otherOut cnf.Lit
	out, c.inputs = c.normalizeGate(g, c.inputs)
	if len(c.inputs) == 1 {
		c.mergeLits(out, c.inputs[0], g)
		return
	}
	var hash uint64
	for _, l := range c.inputs {
		hash = (hash + uint64(l) + 1) * 0x9e3779b97f4a7c15
		hash ^= hash >> 32
	}
	if other, exists := c.gateByHash[hash]; exists {
		otherOut, c.otherInputs = c.normalizeGate(other, c.otherInputs)
		if slices.Equal(c.inputs, c.otherInputs) {
			c.mergeLits(out, otherOut, g)
			return
		}
	}
	c.gateByHash[hash] = g
}

// mergeLits records that a and b are equivalent by gate g, and queues the gates of the class with fewer uses.
func (c *congruence) mergeLits(a, b cnf.Lit, g int32) {
	a, b = c.findRepresentative(a), c.findRepresentative(b)
	if a == b {
		return
	}
	c.stats.Congruent++
	for _, clause := range [2][2]cnf.Lit{{a, b.Not()}, {a.Not(), b}} {
		if int(g) >= c.andCount { // propagation needs the value of the condition
			c.proof.log.AddClause(clause[0], clause[1], c.gates.At(int(g))[1])
		}
		c.proof.log.AddClause(clause[:]...)
	}
	if a == b.Not() {
		c.unsat = true
		return
	}
	if len(c.uses[a.Var()]) > len(c.uses[b.Var()]) {
		a, b = b, a
	}
	c.parent[a], c.parent[a.Not()] = b, b.Not()
	c.pending = append(c.pending, c.uses[a.Var()]...)
	c.uses[a.Var()], c.uses[b.Var()] = nil, append(c.uses[b.Var()], c.uses[a.Var()]...)
	c.addActiveClause([]cnf.Lit{a, b.Not()})
	c.addActiveClause([]cnf.Lit{a.Not(), b})
}
