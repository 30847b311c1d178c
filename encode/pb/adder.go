package pb

import (
	"math/bits"

	"github.com/satchel/satchel/encode/cnf"
)

const (
	// maxCounterClauses is the approximate limit on the clauses of unary encodings in one formula. They propagate
	// better than adders, but above this size loading them takes seconds.
	maxCounterClauses = 2_000_000
	// maxExactAdderClauses is the number of clauses in a formula's bounds from which further adders are encoded in one
	// direction only. That halves their size and weakens propagation.
	maxExactAdderClauses = 4_000_000
	// fullAdderClauses is the size of an exact full adder. A sum needs about one for each set bit of its weights.
	fullAdderClauses = 14
)

// EncodeAtMost writes the definitions for the constraint that the sum of terms is at most bound, and returns the
// clauses that enforce it. It uses a polynomial watchdog, or an adder network if the watchdog would be too large. The
// result is incomplete if the sink has stopped.
func (e *Encoder) EncodeAtMost(terms []Term, bound uint64) (clauses [][]cnf.Lit) {
	return e.EncodeAtMostAfter(terms, bound, 0)
}

// EncodeAtMostAfter is EncodeAtMost for a formula in which earlier bounds already have priorClauses clauses.
func (e *Encoder) EncodeAtMostAfter(terms []Term, bound uint64, priorClauses int) (clauses [][]cnf.Lit) {
	gcd, total := sumWeights(terms)
	if total <= bound || e.checkStopped() {
		return nil
	}
	if _, usesAdders := selectEncoding(terms, bound, priorClauses); usesAdders {
		return encodeBinaryAtMost(e.encodeBinarySum(terms, gcd, priorClauses < maxExactAdderClauses), bound/gcd)
	}
	for _, l := range e.EncodeWatchdog(terms).AtMost(bound) {
		clauses = append(clauses, []cnf.Lit{l})
	}
	return clauses
}

func sumWeights(terms []Term) (gcd, total uint64) {
	for _, t := range terms {
		gcd, total = GCD(t.Weight, gcd), total+t.Weight
	}
	return gcd, total
}

// EstimateAtMostClauses returns the approximate number of clauses of EncodeAtMost. The total weight must exceed bound.
// It may change in any release.
func EstimateAtMostClauses(terms []Term, bound uint64) int {
	clauseCount, _ := selectEncoding(terms, bound, 0)
	return clauseCount
}

// selectEncoding reports whether EncodeAtMostAfter uses adders, and returns the approximate size of its encoding.
func selectEncoding(terms []Term, bound uint64, priorClauses int) (clauseCount int, usesAdders bool) {
	gcd, total := sumWeights(terms)
	counterClauses, adderClauses := estimateClauses(terms, gcd, min(bound, total-bound)/gcd)
	if counterClauses > max(adderClauses, maxCounterClauses) ||
		counterClauses > max(2*adderClauses, maxCounterClauses-priorClauses) {
		return adderClauses, true
	}
	return counterClauses, false
}

// estimateClauses returns the approximate clause counts of the watchdog and adder encodings. slack is the distance from
// the bound to 0 or to the total weight, whichever is smaller, divided by gcd.
func estimateClauses(terms []Term, gcd, slack uint64) (counterClauses, adderClauses int) {
	var inputCounts [64]int // by bit
	for _, t := range terms {
		for weight := t.Weight / gcd; weight != 0; weight &= weight - 1 {
			inputCounts[bits.TrailingZeros64(weight)]++
		}
	}
	for bit, count := range inputCounts {
		depth := bits.Len64(min(slack>>bit, uint64(count)))
		counterClauses, adderClauses = counterClauses+count*depth*depth, adderClauses+count*fullAdderClauses
	}
	return counterClauses, adderClauses
}

// encodeBinarySum returns the bits of the sum of terms divided by gcd, least significant first, from an adder network
// (Warners, 1998). A bit that is always 0 is NoLit. Unless exact is set, the bits can represent a greater number.
func (e *Encoder) encodeBinarySum(terms []Term, gcd uint64, exact bool) (sum []cnf.Lit) {
	var carries []cnf.Lit
	for bit := range 64 {
		column := carries
		for _, t := range terms {
			if t.Weight/gcd>>bit&1 == 1 {
				column = append(column, t.Lit)
			}
		}
		for carries = nil; len(column) > 1 && !e.stopped; {
			inputs := column[:min(3, len(column))]
			carry := e.encodeCarry(inputs, exact)
			carries = append(carries, carry)
			column = append(column[len(inputs):], e.encodeSumBit(inputs, carry, exact))
		}
		sum = append(sum, append(column, cnf.NoLit)[0])
	}
	if e.stopped {
		return nil
	}
	// Inexact adders can set a carry past bit 63, which is a sum above any bound.
	for _, carry := range carries {
		e.addClause(carry.Not())
	}
	return sum
}

// encodeCarry returns a literal that is true if at least two of the 2 or 3 inputs are. If exact is set, the converse
// holds too.
func (e *Encoder) encodeCarry(inputs []cnf.Lit, exact bool) cnf.Lit {
	carry := e.sink.NewVar().Pos()
	for i, a := range inputs {
		for _, b := range inputs[:i] {
			e.addClause(b.Not(), a.Not(), carry)
			if exact && len(inputs) == 3 {
				e.addClause(b, a, carry.Not())
			}
		}
		if exact && len(inputs) == 2 {
			e.addClause(a, carry.Not())
		}
	}
	return carry
}

// encodeSumBit returns the parity of the inputs if exact is set, and otherwise a literal such that
// 2*carry plus the literal is at least the number of true inputs.
func (e *Encoder) encodeSumBit(inputs []cnf.Lit, carry cnf.Lit, exact bool) cnf.Lit {
	out := e.sink.NewVar()
	if !exact {
		for _, l := range inputs {
			e.addClause(l.Not(), carry, out.Pos())
		}
		if len(inputs) == 3 {
			e.addClause(inputs[0].Not(), inputs[1].Not(), inputs[2].Not(), out.Pos())
		}
		return out.Pos()
	}
	for row := range uint(1) << len(inputs) {
		clause := e.clause[:0]
		for i, l := range inputs {
			clause = append(clause, l^cnf.Lit(row>>i&1))
		}
		e.addClause(append(clause, out.Lit(bits.OnesCount(row)%2 == 1))...)
	}
	return out.Pos()
}

// encodeBinaryAtMost returns the clauses for sum <= bound. Each forbids a 1 in sum at a 0 bit of bound, when sum also
// has all higher 1 bits of bound.
func encodeBinaryAtMost(sum []cnf.Lit, bound uint64) (clauses [][]cnf.Lit) {
	var higher []cnf.Lit
	for bit := len(sum) - 1; bit >= 0; bit-- {
		switch l, one := sum[bit], bound>>bit&1 == 1; {
		case l == cnf.NoLit && one:
			return clauses
		case l == cnf.NoLit:
		case one:
			higher = append(higher, l.Not())
		default:
			clauses = append(clauses, append([]cnf.Lit{l.Not()}, higher...))
		}
	}
	return clauses
}
