// Package render formats tables and plots as terminal text and as a self-contained HTML page. Both outputs escape
// markup and control characters in names.
package render

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
)

// Table is rows of text under a header. The first column has names.
type Table struct {
	Header []string
	Rows   [][]Cell
}

// Cell is one entry of a table.
type Cell struct {
	Text string
	Best bool // shown in bold
}

// Percent is a ratio that is shown as a percentage.
type Percent float64

// NewTable returns a table with header, and calls Add for each of rows.
func NewTable(header []string, rows [][]any) Table {
	t := Table{Header: header}
	for _, row := range rows {
		t.Add(row...)
	}
	return t
}

// Add appends a row. A float64 is formatted with three decimals, and NaN as "n/a".
func (t *Table) Add(values ...any) {
	row := make([]Cell, len(values))
	for i, value := range values {
		switch v := value.(type) {
		case float64:
			row[i].Text = formatDecimal(v, 3, "")
		case Percent:
			row[i].Text = v.String()
		default:
			row[i].Text = QuoteUnprintable(fmt.Sprint(v))
		}
	}
	t.Rows = append(t.Rows, row)
}

func (p Percent) String() string { return formatDecimal(100*float64(p), 1, "%") }

func formatDecimal(x float64, precision int, unit string) string {
	if math.IsNaN(x) {
		return "n/a"
	}
	return strconv.FormatFloat(x, 'f', precision, 64) + unit
}

// QuoteUnprintable returns name, quoted if it has control characters, which a terminal would interpret and XML forbids.
func QuoteUnprintable(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsGraphic(r) || r == unicode.ReplacementChar }) {
		return strconv.Quote(name)
	}
	return name
}

// WriteText writes the table in aligned columns.
func (t Table) WriteText(w io.Writer) error {
	columns, cells := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0), make([]string, len(t.Header))
	for i, name := range t.Header {
		cells[i] = QuoteUnprintable(name)
	}
	lines := []string{strings.Join(cells, "\t")}
	for _, row := range t.Rows {
		cells = cells[:0]
		for _, cell := range row {
			cells = append(cells, cell.Text)
		}
		lines = append(lines, strings.Join(cells, "\t"))
	}
	_, err := fmt.Fprintln(columns, strings.Join(lines, "\n"))
	return errors.Join(err, columns.Flush())
}
