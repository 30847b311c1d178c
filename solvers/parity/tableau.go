package parity

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/internal/bitset"
	"github.com/satchel/satchel/solvers/work"
)

// tableau is a system of XORs that is solved for one basic variable in each row. The other variables are an
// information set: the basic variables' values are basicValues plus the columns of the true non-basic variables.
type tableau struct {
	// basicVars is indexed by row. A linearly dependent row is 0 in all vectors, and its variable is arbitrary.
	basicVars    []cnf.Var
	basicValues  bitset.Set
	nonBasicVars []cnf.Var
	columns      []bitset.Set // by index in nonBasicVars
}

// newTableau runs Gauss-Jordan elimination. The tableau has the variables of rows and extraVars. It is nil if rows are
// refuted, the clock stops, or the matrix exceeds the memory budget.
func newTableau(rows []XOR, extraVars []cnf.Var, clock *work.Clock) (t *tableau, isRefuted bool) {
	vars := slices.Clone(extraVars)
	for _, row := range rows {
		vars = append(vars, row.Vars...)
	}
	clock.AddTicks(work.Ticks(4 * len(vars)))
	slices.Sort(vars)
	t = &tableau{basicVars: make([]cnf.Var, len(rows)), basicValues: bitset.New(len(rows))}
	t.nonBasicVars = slices.Compact(vars)
	if clock.Stopped() || t.countBytes() > clock.MemoryBudget()/16 {
		return nil, false
	}
	t.allocateColumns(clock)
	for i, row := range rows {
		for _, v := range row.Vars {
			j, _ := slices.BinarySearch(t.nonBasicVars, v)
			t.columns[j].Add(int32(i))
		}
		if row.IsOdd {
			t.basicValues.Add(int32(i))
		}
	}
	for i := range int32(len(rows)) {
		j := slices.IndexFunc(t.columns, func(column bitset.Set) bool { return column.Has(i) })
		if j < 0 && t.basicValues.Has(i) {
			return nil, true
		}
		if j >= 0 { // the variable that leaves the basis is artificial and false, so its column is removed
			t.pivot(i, j, clock)
			last := len(t.columns) - 1
			t.columns[j], t.nonBasicVars[j] = t.columns[last], t.nonBasicVars[last]
			t.columns, t.nonBasicVars = t.columns[:last], t.nonBasicVars[:last]
		}
		if !clock.AddTicks(work.Ticks(len(t.columns) / 4)) {
			return nil, false
		}
	}
	return t, false
}

func (t *tableau) countBytes() uint64 {
	return 8 * uint64(len(t.basicValues)) * uint64(len(t.nonBasicVars))
}

func (t *tableau) allocateColumns(clock *work.Clock) {
	matrix := bitset.NewMatrix(len(t.nonBasicVars), len(t.basicVars))
	t.columns = make([]bitset.Set, len(t.nonBasicVars))
	for j := range t.columns {
		t.columns[j] = matrix.Row(int32(j))
	}
	clock.AddTicks(work.Ticks(t.countBytes() / 32))
}

// copyInOrder returns a copy whose column k is column order[k] of t.
func (t *tableau) copyInOrder(order []int, clock *work.Clock) *tableau {
	c := &tableau{slices.Clone(t.basicVars), slices.Clone(t.basicValues), make([]cnf.Var, len(order)), nil}
	c.allocateColumns(clock)
	for k, j := range order {
		c.nonBasicVars[k] = t.nonBasicVars[j]
		copy(c.columns[k], t.columns[j])
	}
	return c
}

// pivot exchanges the basic variable of row i and the non-basic variable of column j, which must contain i.
func (t *tableau) pivot(i int32, j int, clock *work.Clock) {
	pivotColumn, updateCount := t.columns[j], 0
	pivotColumn.Remove(i)
	for _, column := range t.columns {
		if column.Has(i) {
			addVectors(column, column, pivotColumn)
			updateCount++
		}
	}
	if t.basicValues.Has(i) {
		addVectors(t.basicValues, t.basicValues, pivotColumn)
	}
	pivotColumn.Add(i)
	t.basicVars[i], t.nonBasicVars[j] = t.nonBasicVars[j], t.basicVars[i]
	clock.AddTicks(work.Ticks(1 + len(t.columns)/2 + updateCount*(4+len(pivotColumn))/4))
}

// addVectors stores a + b over GF(2) in sum.
func addVectors(sum, a, b bitset.Set) {
	a, b = a[:len(sum)], b[:len(sum)]
	for i := range sum {
		sum[i] = a[i] ^ b[i]
	}
}
