package simplex

// element is a scaled non-zero of the matrix. It is stored in its row and in its column.
type element struct {
	index  int32 // the column in a row's list, and the row in a column's list
	offset int32 // the index of the same element in the other list
	value  float64
}

// matrix is the constraint matrix. A column is called free if it is not fixed. Each row begins with its elements in
// free columns, so that the computation of a pivot row can skip the fixed columns.
type matrix struct {
	rows, cols    [][]element
	unfixedCounts []int32 // by row
	isFixed       []bool  // by column
}

// appendRow appends a row, whose offsets it overwrites. It retains row.
func (a *matrix) appendRow(row []element) {
	unfixedCount := int32(0)
	for k, e := range row {
		if !a.isFixed[e.index] {
			row[k], row[unfixedCount] = row[unfixedCount], e
			unfixedCount++
		}
	}
	for k, e := range row {
		row[k].offset = int32(len(a.cols[e.index]))
		a.cols[e.index] = append(a.cols[e.index], element{int32(len(a.rows)), int32(k), e.value})
	}
	a.rows, a.unfixedCounts = append(a.rows, row), append(a.unfixedCounts, unfixedCount)
}

// toggleFixed negates a.isFixed[j], and moves the elements of column j to the other part of their rows.
func (a *matrix) toggleFixed(j int) {
	a.isFixed[j] = !a.isFixed[j]
	for k, e := range a.cols[j] {
		row, target := a.rows[e.index], a.unfixedCounts[e.index]
		if a.isFixed[j] {
			target--
			a.unfixedCounts[e.index]--
		} else {
			a.unfixedCounts[e.index]++
		}
		other := row[target]
		row[target], row[e.offset] = row[e.offset], other
		a.cols[other.index][other.offset].offset, a.cols[j][k].offset = e.offset, target
	}
}

// getUnfixedElements returns the elements of row i in unfixed columns.
func (a *matrix) getUnfixedElements(i int32) []element { return a.rows[i][:a.unfixedCounts[i]] }

// addMultiple adds multiplier times elements to dense, and returns their number.
func addMultiple(dense []float64, elements []element, multiplier float64) int {
	for _, e := range elements {
		dense[e.index] += multiplier * e.value
	}
	return len(elements)
}
