package parity

import (
	"math"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// definition is the pivot row of an eliminated variable.
type definition struct {
	v   cnf.Var
	row XOR
}

// eliminator performs Gaussian elimination on sparse rows.
type eliminator struct {
	rows        []XOR
	occurrences [][]int32 // by variable: a superset of the indices of its rows, possibly with duplicates
	definitions []definition
	clock       *work.Clock
}

// eliminateVars eliminates each variable that satisfies isEliminable and whose rows have at most maxMergeSize entries
// in total. It returns the remaining rows other than 0 = 0, and does not modify xors.
func eliminateVars(
	xors []XOR, numVars int, isEliminable func(cnf.Var) bool, maxMergeSize int, clock *work.Clock,
) ([]XOR, []definition) {
	e := eliminator{rows: slices.Clone(xors), occurrences: make([][]int32, numVars), clock: clock}
	var pending []cnf.Var
	for i, row := range xors {
		for _, v := range row.Vars {
			if len(e.occurrences[v]) == 0 && isEliminable(v) {
				pending = append(pending, v)
			}
			e.occurrences[v] = append(e.occurrences[v], int32(i))
		}
	}
	// Variables in at most 2 rows come first: they link the pieces of a long XOR, and eliminating them adds no entry.
	for _, maxRowCount := range []int{2, math.MaxInt} {
		for sizeLimit, isLimited := 8, true; isLimited && sizeLimit <= maxMergeSize; sizeLimit += sizeLimit / 2 {
			isLimited = false
			pending = slices.DeleteFunc(pending, func(v cnf.Var) bool {
				if clock.Stopped() {
					return true
				}
				size := e.updateOccurrences(v)
				if len(e.occurrences[v]) > maxRowCount {
					return false
				}
				if size <= sizeLimit {
					e.eliminateVar(v)
				}
				isLimited = isLimited || size > sizeLimit
				return size <= sizeLimit
			})
		}
	}
	return slices.DeleteFunc(e.rows, func(row XOR) bool { return len(row.Vars) == 0 && !row.IsOdd }), e.definitions
}

// updateOccurrences makes e.occurrences[v] exact, and returns the total size of those rows.
func (e *eliminator) updateOccurrences(v cnf.Var) (size int) {
	e.clock.AddTicks(work.Ticks(4 + 4*len(e.occurrences[v])))
	slices.Sort(e.occurrences[v])
	e.occurrences[v] = slices.DeleteFunc(slices.Compact(e.occurrences[v]), func(i int32) bool {
		_, found := slices.BinarySearch(e.rows[i].Vars, v)
		return !found
	})
	for _, i := range e.occurrences[v] {
		size += len(e.rows[i].Vars)
	}
	return size
}

// eliminateVar adds the shortest row of v to its other rows, and makes it the definition of v.
func (e *eliminator) eliminateVar(v cnf.Var) {
	indices := e.occurrences[v]
	if len(indices) == 0 {
		return
	}
	pivotIndex := slices.MinFunc(indices, func(a, b int32) int { return len(e.rows[a].Vars) - len(e.rows[b].Vars) })
	pivot := e.rows[pivotIndex]
	e.rows[pivotIndex], e.definitions = XOR{}, append(e.definitions, definition{v, pivot})
	for _, i := range indices {
		if i != pivotIndex {
			e.addToRow(i, pivot)
		}
	}
	e.occurrences[v] = nil
}

func (e *eliminator) addToRow(index int32, pivot XOR) {
	row := &e.rows[index]
	rest, sum := row.Vars, make([]cnf.Var, 0, len(row.Vars)+len(pivot.Vars)-2)
	for _, v := range pivot.Vars {
		for len(rest) > 0 && rest[0] < v {
			sum, rest = append(sum, rest[0]), rest[1:]
		}
		if len(rest) > 0 && rest[0] == v {
			rest = rest[1:]
		} else {
			sum, e.occurrences[v] = append(sum, v), append(e.occurrences[v], index)
		}
	}
	*row = XOR{append(sum, rest...), row.IsOdd != pivot.IsOdd}
	e.clock.AddTicks(work.Ticks(8 + len(row.Vars)))
}

func (x XOR) isSatisfied(model cnf.Model) bool {
	isOdd := false
	for _, v := range x.Vars {
		isOdd = isOdd != model[v]
	}
	return isOdd == x.IsOdd
}

// extendModel assigns the eliminated variables by back substitution.
func extendModel(model cnf.Model, definitions []definition) {
	for _, d := range slices.Backward(definitions) {
		if !d.row.isSatisfied(model) {
			model[d.v] = !model[d.v]
		}
	}
}

// SolveXORs returns a model of xors, or isRefuted if none exists. It returns neither if the clock stops or the matrix
// exceeds the memory budget.
func SolveXORs(xors []XOR, numVars int, clock *work.Clock) (model cnf.Model, isRefuted bool) {
	isEliminable := func(cnf.Var) bool { return true }
	rows, definitions := eliminateVars(xors, numVars, isEliminable, params.ParitySparseMergeSize.Get(clock), clock)
	t, isRefuted := newTableau(rows, nil, clock)
	if t == nil {
		return nil, isRefuted
	}
	model = make(cnf.Model, numVars)
	for i := range t.basicValues.All() {
		model[t.basicVars[i]] = true
	}
	extendModel(model, definitions)
	return model, false
}
