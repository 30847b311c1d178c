package csvutil

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/satchel/satchel/internal/input"
)

// Table is a user's CSV file. Cells are trimmed, and every row has the length of Header.
type Table struct {
	Path       string
	Header     []string
	HeaderLine int
	Rows       []Row

	// decimalSeparator is '.', ',', pointByDefault, commaByDefault, or 0 if the file uses both.
	decimalSeparator byte
}

// Row is a non-blank record and its line number.
type Row struct {
	Line  int
	Cells []string
}

// FindColumn returns the index in header of the first of names that occurs, or -1. See NormalizeName.
func FindColumn(header []string, names ...string) int {
	for _, name := range names {
		matches := func(cell string) bool { return NormalizeName(cell) == NormalizeName(name) }
		if index := slices.IndexFunc(header, matches); index >= 0 {
			return index
		}
	}
	return -1
}

// NormalizeName returns the letters and digits of name in lower case, so that "Best Cost" equals "best_cost".
func NormalizeName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// ForEachRow calls visit for each row, and adds the path and the line number to its first error.
func (t *Table) ForEachRow(visit func(cells []string) error) error {
	for _, row := range t.Rows {
		if err := visit(row.Cells); err != nil {
			return t.WrapError(row.Line, err)
		}
	}
	return nil
}

// WrapError adds the table's path and a line number to err.
func (t *Table) WrapError(line int, err error) error {
	return &input.Error{File: t.Path, Line: line, Err: err}
}

// Load reads a file delimited by commas, semicolons or tabs. It skips Excel's "sep=" line, title rows above the
// header, repetitions of the header, and blank rows and columns.
func Load(path string) (*Table, error) {
	text, err := ReadText(path)
	if err != nil {
		return nil, err
	}
	return parseTable(path, text)
}

func parseTable(path, text string) (*Table, error) {
	delimiter, text := detectDelimiter(text)
	rows, err := readRows(text, delimiter, len(text))
	if malformed, ok := errors.AsType[*csv.ParseError](err); ok {
		return nil, &input.Error{File: path, Line: malformed.StartLine, Err: malformed.Err}
	} else if len(rows) == 0 {
		return nil, fmt.Errorf("%s: the file is empty", path)
	}
	rows = rows[findHeader(rows):]
	t := &Table{Path: path, HeaderLine: rows[0].Line}
	header := rows[0].Cells
	width := countColumns(header)
	for _, row := range rows { // a column with a blank header cell may still have values
		width = max(width, min(len(header), countColumns(row.Cells)))
	}
	isUsed := make([]bool, width)
	for _, row := range rows {
		if len(row.Cells) < width || countColumns(row.Cells) > width {
			return nil, t.WrapError(row.Line, fmt.Errorf("wrong number of fields: %d, but the header on line %d has %d",
				len(row.Cells), t.HeaderLine, width))
		}
		for column, cell := range row.Cells[:width] {
			isUsed[column] = isUsed[column] || cell != ""
		}
	}
	for i, row := range rows {
		cells := row.Cells[:0]
		for column, cell := range row.Cells[:width] {
			if isUsed[column] {
				cells = append(cells, cell)
			}
		}
		if i == 0 {
			t.Header = cells
		} else if !slices.Equal(cells, t.Header) {
			t.Rows = append(t.Rows, Row{row.Line, cells})
		}
	}
	t.decimalSeparator = detectDecimalSeparator(t.Rows, delimiter)
	return t, nil
}

// readRows returns up to maxCount non-blank records, with trimmed cells.
func readRows(text string, delimiter rune, maxCount int) (rows []Row, err error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = delimiter, -1, delimiter != '\t'
	for len(rows) < maxCount {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return rows, err
		}
		for i, cell := range cells {
			cells[i] = strings.TrimSpace(cell)
		}
		if countColumns(cells) > 0 {
			line, _ := reader.FieldPos(0)
			rows = append(rows, Row{line, cells})
		}
	}
	return rows, nil
}

// countColumns returns the number of cells up to the last non-blank one.
func countColumns(cells []string) int {
	count := len(cells)
	for count > 0 && strings.TrimSpace(cells[count-1]) == "" {
		count--
	}
	return count
}

// sampleRowCount is the number of leading records from which the delimiter and the header are detected.
const sampleRowCount = 50

// detectDelimiter returns the delimiter that a "sep=" line declares, or else the one that splits the header and
// gives the most rows of the header's length. The returned text has the "sep=" line blanked.
func detectDelimiter(text string) (delimiter rune, body string) {
	firstLine, _, _ := strings.Cut(text, "\n")
	declared, found := strings.CutPrefix(strings.ToLower(strings.Trim(firstLine, `" `)), "sep=")
	if found && declared != "" && strings.ContainsAny(declared[:1], ",;\t|") {
		return rune(declared[0]), text[len(firstLine):]
	}
	delimiter, maxCount := ',', 0
	for _, candidate := range "\t;," { // a tie goes to the character that is least likely inside a cell
		rows, _ := readRows(text, candidate, sampleRowCount) // a wrong candidate may end in a quoting error
		if len(rows) == 0 {
			continue
		}
		rows = rows[findHeader(rows):]
		width, count := countColumns(rows[0].Cells), 0
		for _, row := range rows {
			if width > 1 && len(row.Cells) >= width && countColumns(row.Cells) <= len(rows[0].Cells) {
				count++
			}
		}
		if count > maxCount {
			delimiter, maxCount = candidate, count
		}
	}
	return delimiter, text
}

// findHeader returns the index of the first row that is not a title. A row is a title if a later row has more columns,
// and either the row has a single column or the later row has no numbers.
func findHeader(rows []Row) (index int) {
	for i, row := range rows[:min(len(rows), sampleRowCount)] {
		width, headerWidth := countColumns(row.Cells), countColumns(rows[index].Cells)
		numberIndex := slices.IndexFunc(row.Cells[1:], IsNumber)
		switch {
		case width > headerWidth && (headerWidth == 1 || numberIndex < 0):
			index = i
		case width > 2 && numberIndex >= 0:
			return index
		}
	}
	return index
}
