// Package simplex is a sparse bounded dual simplex. It minimizes c·x subject to a·x >= b for each row, with all columns
// in [0, 1].
//
// The basis is kept when rows are added or removed and when bounds change. Results have floating-point error, so a
// caller that needs exact results must verify them.
package simplex

import (
	"math"
	"slices"

	"github.com/satchel/satchel/internal/sliceutil"
	"github.com/satchel/satchel/solvers/work"
)

// Term is a non-zero of the matrix, before its row is scaled.
type Term struct{ Index, Coefficient int32 }

// Multiplier is a non-zero of a vector that is indexed by row.
type Multiplier struct {
	Row   int32
	Value float64
}

// LP is a linear program and its current basis. Variables 0 to numCols-1 are the columns, and variable numCols+i is the
// activity of row i.
type LP struct {
	numCols int
	matrix
	rowIDs       []int64 // by row, ascending
	nextRowID    int64
	cost         []float64 // by column
	lower, upper []float64 // by variable
	state

	factor
	factored bool

	rho              []entry   // the leaving row of the basis inverse
	column, solution []entry   // the ftran results of the entering column and of any other vector
	pivotRow         []entry   // indexed by variable
	scratch          []float64 // by variable, zero between uses
	candidates       []candidate
	multipliers      []Multiplier
	saved            state
}

// state is the data that an iteration changes, other than the factors.
type state struct {
	basis      []int32   // by position: a variable
	position   []int32   // by variable, or -1 if it is not basic
	x          []float64 // by variable
	reduced    []float64 // by variable; undefined for a fixed column
	directions []int8    // by variable: 1 at the lower bound, -1 at the upper bound, 0 if basic or fixed
	objective  float64
	pricing
}

func (s *state) copyFrom(from *state) {
	s.basis, s.position = append(s.basis[:0], from.basis...), append(s.position[:0], from.position...)
	s.x, s.reduced = append(s.x[:0], from.x...), append(s.reduced[:0], from.reduced...)
	s.directions, s.objective = append(s.directions[:0], from.directions...), from.objective
	s.pricing.copyFrom(&from.pricing)
}

// New returns an LP without rows. Costs should be scaled to a magnitude near 1.
func New(cost []float64, clock *work.Clock) *LP {
	n := len(cost)
	return &LP{
		numCols: n, cost: cost, factor: factor{elimination: elimination{clock: clock}},
		matrix: matrix{cols: make([][]element, n), isFixed: make([]bool, n)},
		lower:  make([]float64, n), upper: slices.Repeat([]float64{1}, n),
		state: state{position: slices.Repeat([]int32{-1}, n), x: make([]float64, n), reduced: slices.Clone(cost)},
	}
}

// AddRow adds the constraint terms·x >= bound, with both sides multiplied by scale.
func (lp *LP) AddRow(terms []Term, bound, scale float64) {
	i, row, sum := int32(len(lp.rows)), make([]element, len(terms)), 0.0
	for k, t := range terms {
		row[k] = element{index: t.Index, value: scale * float64(t.Coefficient)}
		sum += row[k].value * lp.x[t.Index]
	}
	lp.appendRow(row)
	lp.rowIDs, lp.nextRowID = append(lp.rowIDs, lp.nextRowID), lp.nextRowID+1
	lp.lower, lp.upper = append(lp.lower, bound*scale), append(lp.upper, math.Inf(1))
	lp.basis, lp.position = append(lp.basis, int32(lp.numCols)+i), append(lp.position, i)
	lp.x, lp.reduced, lp.norms = append(lp.x, sum), append(lp.reduced, 0), append(lp.norms, 1)
	lp.factored = false
}

// IsBinding reports whether the variable of row i is nonbasic, and therefore at its bound.
func (lp *LP) IsBinding(i int) bool { return lp.position[lp.numCols+i] < 0 }

// GetSlack returns the scaled activity of row i minus its scaled bound.
func (lp *LP) GetSlack(i int) float64 { return lp.x[lp.numCols+i] - lp.lower[lp.numCols+i] }

// DropRows removes the rows for which drop returns true, which must not be binding. The others keep their order.
func (lp *LP) DropRows(drop func(i int) bool) {
	n, rows, basis := lp.numCols, lp.rows, lp.SaveBasis()
	for j := range lp.cols {
		lp.cols[j] = lp.cols[j][:0]
	}
	lp.rows, lp.unfixedCounts, lp.rowIDs = rows[:0], lp.unfixedCounts[:0], nil
	for i, row := range rows {
		if drop(i) {
			continue
		}
		v := n + len(lp.rows)
		lp.rowIDs = append(lp.rowIDs, basis.rowIDs[i])
		lp.lower[v], lp.x[v], lp.reduced[v] = lp.lower[n+i], lp.x[n+i], lp.reduced[n+i]
		lp.appendRow(row)
		lp.ticks += work.Ticks(len(row))
	}
	clear(rows[len(lp.rows):])
	varCount := n + len(lp.rows)
	lp.lower, lp.upper, lp.x = lp.lower[:varCount], lp.upper[:varCount], lp.x[:varCount]
	lp.reduced = lp.reduced[:varCount]
	lp.RestoreBasis(basis)
}

// SetBounds sets the bounds of column j.
func (lp *LP) SetBounds(j int, lower, upper float64) {
	lp.lower[j], lp.upper[j] = lower, upper
	if lp.isFixed[j] == (lower == upper) {
		return
	}
	lp.toggleFixed(j)
	lp.ticks += work.Ticks(1 + len(lp.cols[j]))
	lp.reduced[j] = 0
	if lower != upper && lp.position[j] < 0 {
		reduced, duals := lp.cost[j], lp.Duals()
		for _, e := range lp.cols[j] {
			reduced -= e.value * duals[e.index]
		}
		lp.reduced[j] = reduced
	}
}

// X returns the primal value of each column.
func (lp *LP) X() []float64 { return lp.x[:lp.numCols] }

// Duals returns the dual value of each row.
func (lp *LP) Duals() []float64 { return lp.reduced[lp.numCols:] }

// Ray returns the dual ray (Farkas certificate), by row. It is valid after Solve has returned Infeasible.
func (lp *LP) Ray() []float64 {
	ray := make([]float64, len(lp.rows))
	for _, e := range lp.rho {
		ray[e.index] = e.value
	}
	return ray
}

// Objective returns c·x, which is non-decreasing over dual simplex iterations.
func (lp *LP) Objective() float64 { return lp.objective }

// GetTableauNorm returns an estimate of the squared norm of ComputeTableauRow(j). Column j must be basic.
func (lp *LP) GetTableauNorm(j int) float64 { return lp.norms[lp.position[j]] }

// IsBasic reports whether column j is basic.
func (lp *LP) IsBasic(j int) bool { return lp.position[j] >= 0 }

// ComputeTableauRow returns the row of the basis inverse that belongs to column j, valid until the next call. It
// returns nil if j is nonbasic or the factors are out of date.
func (lp *LP) ComputeTableauRow(j int) []Multiplier {
	if lp.position[j] < 0 || !lp.factored {
		return nil
	}
	lp.addToPosition(lp.position[j], 1)
	lp.rho, lp.multipliers = lp.btran(lp.rho, false), lp.multipliers[:0]
	for _, e := range lp.rho {
		lp.multipliers = append(lp.multipliers, Multiplier{e.index, e.value})
	}
	return lp.multipliers
}

// scatterColumn adds multiplier times the matrix column of variable v to the right-hand side of the next ftran.
func (lp *LP) scatterColumn(v int, multiplier float64) {
	if v >= lp.numCols {
		lp.addToRow(int32(v-lp.numCols), -multiplier)
		return
	}
	for _, e := range lp.cols[v] {
		lp.addToRow(e.index, multiplier*e.value)
	}
	lp.ticks += work.Ticks(1 + len(lp.cols[v])/4)
}

// refactorBasis factorizes the basis, and recomputes the duals and reduced costs.
func (lp *LP) refactorBasis() {
	m, n, start := len(lp.rows), lp.numCols, lp.ticks
	lp.scratch, lp.directions = sliceutil.Resize(lp.scratch, n+m, 0), sliceutil.Resize(lp.directions, n+m, 0)
	entries := make([]entry, 0, 1)
	column := func(p int) []entry {
		v := lp.basis[p]
		if int(v) >= n {
			return append(entries[:0], entry{v - int32(n), -1})
		}
		entries = entries[:0]
		for _, e := range lp.cols[v] {
			entries = append(entries, entry{e.index, e.value})
		}
		return entries
	}
	if !lp.factorizeBasis(m, column) { // numerically singular: reset to the slack basis
		lp.position = sliceutil.Resize(lp.position[:0], n+m, -1)
		for i := range int32(m) {
			lp.basis[i], lp.position[int32(n)+i], lp.norms[i] = int32(n)+i, i, 1
		}
		lp.factorizeBasis(m, column)
	}
	lp.factored = true

	for p, v := range lp.basis {
		if int(v) < n {
			lp.addToPosition(int32(p), lp.cost[v])
		}
	}
	lp.solution = lp.btran(lp.solution, false)
	copy(lp.reduced, lp.cost)
	clear(lp.Duals())
	for _, y := range lp.solution {
		lp.reduced[n+int(y.index)] = y.value
		lp.ticks += work.Ticks(addMultiple(lp.reduced, lp.getUnfixedElements(y.index), -y.value) / 4)
	}
	for _, v := range lp.basis {
		lp.reduced[v] = 0
	}
	lp.computePrimalValues()
	lp.factorTicks = lp.ticks - start
}

// computePrimalValues sets each nonbasic variable to the bound that makes its reduced cost dual feasible, and solves
// for the basic variables.
func (lp *LP) computePrimalValues() {
	for v, d := range lp.reduced {
		switch {
		case lp.position[v] >= 0:
			lp.x[v], lp.directions[v] = 0, 0
		case lp.lower[v] == lp.upper[v]:
			lp.x[v], lp.directions[v] = lp.lower[v], 0
		case v < lp.numCols && (d < -dualTolerance || d <= dualTolerance && lp.x[v] == lp.upper[v]):
			lp.x[v], lp.directions[v] = lp.upper[v], -1
		default:
			lp.x[v], lp.directions[v] = lp.lower[v], 1
		}
		if lp.x[v] != 0 {
			lp.scatterColumn(v, -lp.x[v])
		}
	}
	lp.solution = lp.ftran(lp.solution, false)
	for _, e := range lp.solution {
		lp.x[lp.basis[e.index]] = e.value
	}
	lp.objective = 0
	for j, c := range lp.cost {
		lp.objective += c * lp.x[j]
	}
	lp.resetPricing()
	lp.ticks += work.Ticks(len(lp.x)/2 + len(lp.basis)/2)
}
