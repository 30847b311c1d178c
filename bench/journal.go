package bench

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/atomicfile"
	"github.com/satchel/satchel/internal/csvutil"
	"github.com/satchel/satchel/internal/input"
)

// rowFormat is the format version of runs.csv and bounds.csv. It is the last cell of every row, so a row is
// complete if and only if it has that cell.
type rowFormat string

const (
	plainFormat rowFormat = "1"
	unitsFormat rowFormat = "2" // adds getUnitsColumns; used only if a row has units other than the identity
)

// row is a record without the cells that depend on the rowFormat.
type row struct {
	cells []string
	units wcnf.Units
}

func selectFormat(rows []row) rowFormat {
	if slices.ContainsFunc(rows, func(r row) bool { return r.units != wcnf.Units{} }) {
		return unitsFormat
	}
	return plainFormat
}

func (f rowFormat) formatHeader(columns []string) string {
	if f == unitsFormat {
		columns = slices.Concat(columns, getUnitsColumns())
	}
	return strings.Join(columns, ",") + ",format\n"
}

func (f rowFormat) formatRows(rows []row) []byte {
	var buffer bytes.Buffer
	w := csv.NewWriter(&buffer)
	for _, r := range rows {
		record := slices.Clip(r.cells)
		if f == unitsFormat {
			record = append(record, formatUnits(r.units)...)
		}
		_ = w.Write(append(record, string(f))) // a bytes.Buffer cannot fail
	}
	w.Flush()
	return buffer.Bytes()
}

// readJournal passes each complete row of a file that has the given columns to parseRow. An interrupted write
// leaves a prefix of a valid file, so a prefix of the header is an empty journal, and a last row may be truncated.
func readJournal(path string, columns []string, parseRow func(*cellParser, []string)) error {
	text, err := csvutil.ReadText(path)
	if err != nil {
		return err
	}
	for _, format := range []rowFormat{plainFormat, unitsFormat} {
		header := format.formatHeader(columns)
		if strings.HasPrefix(header, text) {
			return nil
		}
		fileHeader, _ := csv.NewReader(strings.NewReader(text)).Read()
		if strings.Join(fileHeader, ",")+"\n" != header {
			continue
		}
		skipHeader := func([]string) error { return nil }
		return csvutil.Parse(path, format.trimTruncatedRow(text), skipHeader, func(record []string) error {
			var p cellParser
			version := record[len(record)-1]
			p.expect(version == string(format), "format version "+string(format), version)
			if format == unitsFormat {
				p.parseUnits(record[len(columns):])
			}
			parseRow(&p, record)
			return p.err
		})
	}
	return fmt.Errorf("%s:1: not the header that Satchel writes for this file, %q",
		path, strings.TrimSpace(plainFormat.formatHeader(columns)))
}

// trimTruncatedRow removes the last record of text if it has neither its format cell nor its line terminator.
// Any other malformed record stays, so that the parser reports its line.
func (f rowFormat) trimTruncatedRow(text string) string {
	records := csv.NewReader(strings.NewReader(text))
	records.ReuseRecord = true
	for {
		start := records.InputOffset()
		record, err := records.Read()
		if err == nil && record[len(record)-1] != "" {
			continue
		}
		rest := text[start:]
		isTerminated := strings.HasSuffix(rest, "\n")
		if errors.Is(err, csv.ErrQuote) { // a line break in a quoted cell terminates no row
			isTerminated = strings.Contains(rest, ","+string(f)+"\n")
		}
		if records.InputOffset() == int64(len(text)) {
			if isTerminated {
				return text
			}
			return text[:start]
		}
	}
}

// journal is a CSV file that is replaced atomically, or extended by complete rows.
type journal struct {
	path    string
	columns []string
	format  rowFormat // set by replaceRows
	file    *os.File
	size    int64
}

// replaceRows sets the content of the file to rows. It skips the write if the content is unchanged.
func (j *journal) replaceRows(rows []row) error {
	if err := j.closeFile(); err != nil {
		return err
	}
	format := selectFormat(rows)
	content := append([]byte(format.formatHeader(j.columns)), format.formatRows(rows)...)
	if existing, _ := os.ReadFile(j.path); !bytes.Equal(existing, content) {
		if err := atomicfile.WriteBytes(j.path, content); err != nil {
			return err
		}
	}
	j.format = format
	return nil
}

// appendRows adds all of rows or none. If they need another format, it rewrites the file with getExistingRows.
func (j *journal) appendRows(rows []row, getExistingRows func() []row) (err error) {
	if j.format != unitsFormat && selectFormat(rows) == unitsFormat {
		return j.replaceRows(append(getExistingRows(), rows...))
	}
	if j.file == nil {
		if j.file, err = os.OpenFile(j.path, os.O_WRONLY|os.O_APPEND, 0); err != nil {
			return err
		}
		if j.size, err = j.file.Seek(0, io.SeekEnd); err != nil {
			return err
		}
	}
	count, err := j.file.Write(j.format.formatRows(rows))
	if err != nil {
		err = fmt.Errorf("%s: %w; the same command resumes", j.path, input.StripPathError(err))
		return errors.Join(err, j.file.Truncate(j.size))
	}
	j.size += int64(count)
	return nil
}

func (j *journal) closeFile() error {
	file := j.file
	if file == nil {
		return nil
	}
	j.file = nil
	return errors.Join(file.Sync(), file.Close())
}
