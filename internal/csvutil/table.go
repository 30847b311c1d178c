// Package csvutil reads and writes the CSV files that users open in spreadsheets.
package csvutil

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/satchel/satchel/internal/input"
)

// Escape prefixes s with an apostrophe if a spreadsheet would otherwise evaluate it as a formula.
func Escape(s string) string {
	if s != "" && strings.ContainsRune("=+-@\t\r'", rune(s[0])) {
		return "'" + s
	}
	return s
}

// Unescape undoes Escape.
func Unescape(s string) string { return strings.TrimPrefix(s, "'") }

// ReadText returns the content of a text file, with line terminators normalized to "\n".
func ReadText(path string) (string, error) {
	content, err := input.ReadAll(path)
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content)), err
}

// Parse reads a comma-separated file that Satchel wrote. It passes the first record to onHeader, and each further
// non-blank record to onRow, in a reused slice. Errors include path and the line number. Use Load for other files.
func Parse(path, text string, onHeader, onRow func([]string) error) error {
	records := csv.NewReader(strings.NewReader(text))
	records.ReuseRecord, records.TrimLeadingSpace = true, true
	for visit, hasHeader := onHeader, false; ; {
		record, err := records.Read()
		blank := countColumns(record) == 0
		malformed, _ := errors.AsType[*csv.ParseError](err)
		switch {
		case errors.Is(err, io.EOF) && !hasHeader:
			return fmt.Errorf("%s: the file is empty", path)
		case errors.Is(err, io.EOF):
			return nil
		case blank && (err == nil || errors.Is(err, csv.ErrFieldCount)):
			continue
		case malformed != nil:
			return &input.Error{File: path, Line: malformed.Line, Err: malformed.Err}
		}
		if err := visit(record); err != nil {
			line, _ := records.FieldPos(0)
			return &input.Error{File: path, Line: line, Err: err}
		}
		visit, hasHeader = onRow, true
	}
}
