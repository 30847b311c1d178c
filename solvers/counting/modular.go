package counting

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/parity"
	"github.com/satchel/satchel/solvers/work"
)

// listOccurrences returns for each literal the indices of its constraints.
func listOccurrences(constraints []atMost, numVars int, clock *work.Clock) cnf.Occurrences {
	var lists cnf.Clauses
	for _, c := range constraints {
		lists.Add(c.lits...)
	}
	clock.AddTicks(work.Ticks(numVars/2 + 3*len(lists.Lits())))
	return lists.Occurrences(numVars)
}

// refuteByDivisibility sums the equalities of each connected component, where equalities are adjacent if they share a
// literal. It reports whether the GCD of a sum's coefficients fails to divide its right-hand side.
func refuteByDivisibility(equalities []atMost, numVars int, clock *work.Clock) bool {
	occurrences := listOccurrences(equalities, numVars, clock)
	isVisited, isCounted := make([]bool, len(equalities)), make([]bool, 2*numVars)
	var component []int32
	for root := range int32(len(equalities)) {
		if isVisited[root] {
			continue
		}
		divisor, sum := 0, 0
		isVisited[root], component = true, append(component[:0], root)
		for k := 0; k < len(component); k++ {
			sum += equalities[component[k]].bound
			for _, l := range equalities[component[k]].lits {
				if isCounted[l] {
					continue
				}
				isCounted[l], divisor = true, computeGCD(divisor, len(occurrences.Of(l)))
				for _, i := range occurrences.Of(l) {
					if !isVisited[i] {
						isVisited[i], component = true, append(component, i)
					}
				}
			}
		}
		if sum%divisor != 0 {
			return true
		}
	}
	return false
}

func computeGCD(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// refuteByParity applies Gaussian elimination to xors and the equalities modulo 2.
func refuteByParity(equalities []atMost, xors []parity.XOR, numVars int, clock *work.Clock) bool {
	rows := slices.Clone(xors)
	for _, c := range equalities {
		if len(c.lits) == 2 || !c.lits[0].IsPos() { // c duplicates a binary XOR or the equality on its negated literals
			continue
		}
		row := parity.XOR{Vars: make([]cnf.Var, len(c.lits)), IsOdd: c.bound%2 == 1}
		for i, l := range c.lits {
			row.Vars[i], row.IsOdd = l.Var(), row.IsOdd == l.IsPos()
		}
		rows = append(rows, row)
	}
	if len(rows) == len(xors) {
		return false
	}
	_, isRefuted := parity.SolveXORs(rows, numVars, clock)
	return isRefuted
}
