package scenarioio

import (
	"fmt"
	"math"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/satchel/satchel/internal/csvutil"
)

// summaryFilter removes the rows of a runtime table that are not instances, and the columns that are not solvers.
type summaryFilter struct {
	*csvutil.Table
	cutoff       float64
	knownSolvers []string
	warnings     []string
}

func (f *summaryFilter) removeSummaries() {
	f.removeRows("is a summary", func(i int) bool { return isSummaryRowName(f.Rows[i].Cells[0]) })
	hasSpace := func(row csvutil.Row) bool { return strings.ContainsAny(row.Cells[0], " :#") }
	namesHaveSpaces := slices.ContainsFunc(f.Rows, func(row csvutil.Row) bool {
		return hasSpace(row) && slices.ContainsFunc(row.Cells[1:], csvutil.IsNumber)
	})
	f.removeRows("is a note", func(i int) bool {
		row := f.Rows[i]
		return !namesHaveSpaces && hasSpace(row) && strings.Join(row.Cells[1:], "") == "" &&
			!resemblesInstance(row.Cells[0], f.Rows[:i]) && !resemblesInstance(row.Cells[0], f.Rows[i+1:])
	})
	f.removeRows("has no instance name and no number", func(i int) bool { // such as a row of units
		return f.Rows[i].Cells[0] == "" && !slices.ContainsFunc(f.Rows[i].Cells, csvutil.IsNumber)
	})
	f.removeColumns("is a summary", func(column int) bool { return isSummaryName(f.Header[column]) })
	f.removeColumns("has text instead of times", f.isTextColumn)
	if len(f.Header) < 2 {
		return
	}
	// Check the rows again: the cell where an aggregate row and column intersect may have prevented a match.
	f.removeAggregateRows()
	f.removeAggregateColumns()
	f.removeAggregateRows()
}

func (f *summaryFilter) removeRows(reason string, shouldRemove func(index int) bool) {
	kept := make([]csvutil.Row, 0, len(f.Rows))
	for i, row := range f.Rows {
		if !shouldRemove(i) {
			kept = append(kept, row)
			continue
		}
		f.warnings = append(f.warnings, fmt.Sprintf("%s:%d: skipped row %q, which %s",
			f.Path, row.Line, row.Cells[0], reason))
	}
	f.Rows = kept
}

func (f *summaryFilter) removeColumns(reason string, shouldRemove func(column int) bool) {
	for column := len(f.Header) - 1; column > 0; column-- {
		if name := f.Header[column]; !slices.Contains(f.knownSolvers, name) && shouldRemove(column) {
			f.warnings = append(f.warnings, fmt.Sprintf("%s: skipped column %q, which %s", f.Path, name, reason))
			removeColumn(f.Table, column)
		}
	}
}

// isTextColumn reports whether a column has no number, and is not a solver that failed on every instance.
func (f *summaryFilter) isTextColumn(column int) bool {
	words := map[string]bool{}
	for _, row := range f.Rows {
		if cell := row.Cells[column]; cell != "" && (csvutil.IsNumber(cell) || unicode.IsDigit([]rune(cell)[0])) {
			return false
		} else if !isFailureMarker(cell) {
			words[cell] = true
		}
	}
	return len(words) > 1 ||
		csvutil.FindColumn(f.Header[column:column+1], "note", "notes", "comment", "comments", "status") == 0
}

const (
	// summaryWords are names of aggregates in English and in some other spreadsheet locales.
	summaryWords = " total totals subtotal sum mean average avg median geomean min minimum max maximum count std stdev" +
		" stddev sd deviation variance solved unsolved timeouts par par1 par2 par10 score rank wins vbs sbs best worst" +
		" fastest slowest oracle winner overall summary σ ∑ gesamt gesamtergebnis summe mittelwert durchschnitt" +
		" somme moyenne suma promedio totale totaal gemiddelde итого среднее 合计 总计 合計 平均 "
	// qualifierWords may accompany a summary word.
	qualifierWords = " grand virtual single solver solvers time times runtime cpu wall s sec secs seconds of in all the" +
		" number no num instances geometric arithmetic standard dev row column général general "
)

// isSummaryName reports whether name consists of summary words and qualifiers, such as "Total time (s)".
func isSummaryName(name string) bool {
	name = strings.NewReplacer("par-", "par", "par ", "par", "par_", "par").Replace(strings.ToLower(name))
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '∑' }
	hasSummaryWord := false
	for word := range strings.FieldsFuncSeq(name, isSeparator) {
		if strings.Contains(summaryWords, " "+word+" ") {
			hasSummaryWord = true
		} else if !strings.Contains(qualifierWords, " "+word+" ") {
			return false
		}
	}
	return hasSummaryWord || slices.Contains([]string{"virtualbestsolver", "virtualbest"}, csvutil.NormalizeName(name))
}

// isSummaryRowName also accepts the label of a subtotal, such as "maxcut Total" or "Total (12 instances)".
func isSummaryRowName(name string) bool {
	words := strings.Fields(name)
	if len(words) < 2 || hasFileExtension(name) {
		return isSummaryName(name)
	}
	isAggregate := func(word string) bool {
		return slices.Contains([]string{"total", "subtotal", "sum", "mean", "average"}, csvutil.NormalizeName(word))
	}
	return isSummaryName(name) || isAggregate(words[0]) || isAggregate(words[len(words)-1])
}

func hasFileExtension(name string) bool {
	extension := path.Ext(name)
	return len(extension) > 2 && len(extension) < 8 && !strings.ContainsAny(extension, " )") &&
		unicode.IsLetter(rune(extension[1]))
}

// resemblesInstance reports whether name has the file extension of a row's name, or differs from it only in digits.
func resemblesInstance(name string, rows []csvutil.Row) bool {
	getPattern := func(name string) string {
		if hasFileExtension(name) {
			return path.Ext(name)
		}
		return strings.Join(strings.FieldsFunc("^"+name+"$", unicode.IsDigit), "0")
	}
	pattern := getPattern(name)
	hasPattern := func(row csvutil.Row) bool { return getPattern(row.Cells[0]) == pattern }
	return name != "" && slices.ContainsFunc(rows, hasPattern)
}

// maxAggregateCount is the number of trailing rows or columns that are tested for being aggregates.
const maxAggregateCount = 4

// removeAggregateRows removes the first row, and trailing rows, if they aggregate the others.
func (f *summaryFilter) removeAggregateRows() {
	for _, span := range getCandidateSpans(len(f.Rows)) {
		others := slices.Concat(f.Rows[:span[0]], f.Rows[span[1]:])
		if slices.ContainsFunc(f.Rows[span[0]:span[1]], func(row csvutil.Row) bool {
			return resemblesInstance(row.Cells[0], others) || !f.isAggregate(row.Cells[1:], len(others), false,
				func(operand, position int) string { return others[operand].Cells[position+1] })
		}) {
			continue
		}
		f.removeRows("is the sum or mean of the other rows", func(i int) bool { return i >= span[0] && i < span[1] })
		return
	}
}

// removeAggregateColumns removes the first column, and trailing columns, if they aggregate the others.
func (f *summaryFilter) removeAggregateColumns() {
	columns := make([][]string, len(f.Header)-1)
	for _, row := range f.Rows {
		for i, cell := range row.Cells[1:] {
			columns[i] = append(columns[i], cell)
		}
	}
	for _, span := range getCandidateSpans(len(columns)) {
		others := slices.Concat(columns[:span[0]], columns[span[1]:])
		if slices.ContainsFunc(columns[span[0]:span[1]], func(cells []string) bool {
			const minDistinctCount = 3 // fewer values match an aggregate by coincidence
			return len(slices.Compact(slices.Sorted(slices.Values(cells)))) < minDistinctCount ||
				!f.isAggregate(cells, len(others), true, func(operand, position int) string { return others[operand][position] })
		}) {
			continue
		}
		f.removeColumns("is the sum, mean or minimum of the other columns; name it in --solvers to keep it",
			func(column int) bool { return column > span[0] && column <= span[1] })
		return
	}
}

// getCandidateSpans returns the half-open index ranges that may hold aggregates of at least two other items.
func getCandidateSpans(count int) (spans [][2]int) {
	for start := max(2, count-maxAggregateCount); start < count; start++ {
		spans = append(spans, [2]int{start, count})
	}
	if count > 2 {
		spans = append(spans, [2]int{0, 1})
	}
	return spans
}

// isAggregate reports whether each cell equals the same aggregate of the operands at its position, up to rounding.
// It tries three treatments of unsolved operands: omitted, the cutoff, and twice the cutoff. A copy of one
// operand is not an aggregate.
func (f *summaryFilter) isAggregate(
	cells []string, operandCount int, isColumn bool, getOperand func(operand, position int) string,
) bool {
	for operand := range operandCount {
		isCopy := true
		for position := 0; isCopy && position < len(cells); position++ {
			isCopy = cells[position] == getOperand(operand, position)
		}
		if isCopy {
			return false
		}
	}
	for _, penalty := range []float64{math.NaN(), f.cutoff, 2 * f.cutoff} {
		// The mean of two rows, or of a single column, is not tested: it matches too often by coincidence.
		isSum, isMean, isMin := len(cells)*operandCount > 2, isColumn || operandCount > 2 && len(cells) > 1, isColumn
		matchCount := 0
		for position := 0; position < len(cells) && (isSum || isMean || isMin); position++ {
			var mean runningMean
			minimum := math.Inf(1)
			for operand := range operandCount {
				seconds, err := f.ParseFloat(getOperand(operand, position))
				if err != nil {
					seconds = penalty
				}
				mean.addValue(seconds)
				if seconds < minimum {
					minimum = seconds
				}
			}
			value, err := f.ParseFloat(cells[position])
			if mean.count == 0 && value == 0 {
				continue // a spreadsheet shows 0 or an error for no operands
			}
			tolerance := f.getRoundingError(cells[position])
			isNear := func(expected, tolerance float64) bool {
				return err == nil && math.Abs(value-expected) <= min(tolerance, 0.02*value)+1e-9*value
			}
			isSum = isSum && isNear(mean.sum, tolerance*math.Sqrt(mean.count))
			isMean, isMin = isMean && isNear(mean.getMean(), 2*tolerance), isMin && isNear(minimum, 0)
			matchCount++
		}
		if matchCount > 0 && (isSum || isMean || isMin) {
			return true
		}
	}
	return false
}

// getRoundingError returns half a unit of the last decimal digit of cell.
func (f *summaryFilter) getRoundingError(cell string) float64 {
	number, _ := f.NormalizeNumber(cell) // an invalid cell matches no aggregate anyway
	_, fraction, _ := strings.Cut(number, ".")
	return 0.5 * math.Pow10(-len(fraction))
}
