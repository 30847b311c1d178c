package encode

import "fmt"

// This file decomposes the global constraints into comparisons, so they can be negated, nested and soft.

// maxValuesPerOperand is the ratio of values to operands up to which AllDifferent has one constraint for each value.
const maxValuesPerOperand = 8

// AllDifferent holds if no two of xs are equal.
func AllDifferent(xs ...Int) Expr {
	xs = toInts(xs)
	lower, upper := int64(MaxMagnitude), int64(-MaxMagnitude)
	for _, x := range xs {
		lower, upper = min(lower, x.lower), max(upper, x.upper)
	}
	var conjuncts []Expr
	if len(xs) <= 2 || upper-lower >= int64(maxValuesPerOperand*len(xs)) {
		for i, x := range xs {
			for _, other := range xs[:i] {
				conjuncts = append(conjuncts, NotEqual(other, x))
			}
		}
		return And(conjuncts...)
	}
	if upper-lower+1 < int64(len(xs)) { // there are too few values
		return Less(Max(xs...), Const(lower))
	}
	for value := lower; value <= upper; value++ {
		var hasValue []Expr
		for _, x := range xs {
			if x.err != nil || x.lower <= value && value <= x.upper {
				hasValue = append(hasValue, x.Equal(value))
			}
		}
		conjuncts = append(conjuncts, AtMost(1, hasValue...))
		if upper-lower+1 == int64(len(xs)) { // a permutation uses every value
			conjuncts = append(conjuncts, Or(hasValue...))
		}
	}
	return And(conjuncts...)
}

// Table holds if the values of xs equal one of the rows.
func Table(xs []Int, rows [][]int64) Expr {
	matches := make([]Expr, len(rows))
	for i, row := range rows {
		if len(row) != len(xs) {
			err := fmt.Errorf("row %d of a table has %d values for %d expressions", i, len(row), len(xs))
			return newInvalidInt(err).Equal(0)
		}
		equalities := make([]Expr, len(xs))
		for column, x := range xs {
			equalities[column] = x.Equal(row[column])
		}
		matches[i] = And(equalities...)
	}
	return Or(matches...)
}

// Task is an activity in the interval from Start to Start + Duration.
type Task struct {
	Start, Duration Int
	// Present, if set, makes the task optional: NoOverlap ignores it unless Present holds.
	Present Expr
}

// End returns Start + Duration.
func (t Task) End() Int { return t.Start.Plus(t.Duration) }

// NoOverlap holds if, of any two present tasks, one ends no later than the other starts.
func NoOverlap(tasks ...Task) Expr {
	var conjuncts []Expr
	for i, a := range tasks {
		for _, b := range tasks[:i] {
			alternatives := []Expr{LessEqual(b.End(), a.Start), LessEqual(a.End(), b.Start)}
			for _, present := range []Expr{a.Present, b.Present} {
				if present.formula != nil {
					alternatives = append(alternatives, Not(present))
				}
			}
			conjuncts = append(conjuncts, Or(alternatives...))
		}
	}
	return And(conjuncts...)
}
