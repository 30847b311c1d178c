package scenarioio

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/satchel/satchel/portfolio/scenario"

	"github.com/satchel/satchel/internal/csvutil"
)

const maxRuns = 1 << 25

var errTooLarge = errors.New("the scenario exceeds the limit of 2^25 runs")

// getInstanceHeaders returns the usual headers of the column of instance names.
func getInstanceHeaders() []string {
	return []string{
		"instance", "instance_id", "instance_name", "instances", "benchmark", "benchmarks", "name", "file", "file_name",
		"path", "problem",
	}
}

func isInstanceHeader(cell string) bool {
	return csvutil.FindColumn([]string{cell}, getInstanceHeaders()...) == 0
}

// isMissing reports whether cell is a missing-value marker of ARFF, R, pandas or a spreadsheet.
func isMissing(cell string) bool {
	markers := []string{"", "?", "-", "\u2013", "\u2014", "na", "n/a", "#n/a", "nan", "null", "none", "#div/0!"}
	return slices.Contains(markers, strings.ToLower(cell))
}

// isFailureMarker reports whether cell is a usual marker for an unsolved run.
func isFailureMarker(cell string) bool {
	markers := []string{
		"failed", "fail", "timeout", "to", "tle", "memout", "mo", "oom", "mle", "crash", "error", "unknown", "unsolved",
		"dnf", "inf",
	}
	return isMissing(cell) || strings.HasPrefix(cell, ">") || slices.Contains(markers, csvutil.NormalizeName(cell))
}

func removeColumn(t *csvutil.Table, column int) {
	t.Header = slices.Delete(t.Header, column, column+1)
	for i := range t.Rows {
		t.Rows[i].Cells = slices.Delete(t.Rows[i].Cells, column, column+1)
	}
}

// loadInstanceTable reads a CSV table with a row for each instance. In the result, the first column has the
// instance names, and names are unescaped.
func loadInstanceTable(path string) (*csvutil.Table, error) {
	t, err := csvutil.Load(path)
	if err != nil {
		return nil, err
	}
	isIndexHeader := func(cell string) bool {
		return slices.Contains([]string{"", "id", "index", "no", "nr", "row", "unnamed0"}, csvutil.NormalizeName(cell))
	}
	if len(t.Header) > 2 && isIndexHeader(t.Header[0]) && slices.ContainsFunc(t.Header[1:], isInstanceHeader) {
		removeColumn(t, 0) // row numbers, as pandas and R write them
	}
	if column := slices.IndexFunc(t.Header, isInstanceHeader); column > 0 && len(t.Rows) > 0 &&
		!csvutil.IsNumber(t.Rows[0].Cells[column]) {
		for _, row := range append([]csvutil.Row{{Cells: t.Header}}, t.Rows...) {
			name := row.Cells[column]
			copy(row.Cells[1:], row.Cells[:column])
			row.Cells[0] = name
		}
	}
	if len(t.Header) < 2 {
		return nil, t.WrapError(t.HeaderLine, errors.New(
			"expected a header with the instance and at least one more column, separated by commas, semicolons or tabs"))
	}
	if !isInstanceHeader(t.Header[0]) && !isIndexHeader(t.Header[0]) && isDataRow(t.Header, t.Rows) {
		return nil, t.WrapError(t.HeaderLine, fmt.Errorf(
			"the header is missing: this row has the values of %q; add a first row such as instance,NAME,NAME", t.Header[0]))
	}
	seen := map[string]bool{}
	for i, cell := range t.Header[1:] {
		name := csvutil.Unescape(cell)
		if seen[name] && name != "" {
			return nil, t.WrapError(t.HeaderLine, fmt.Errorf("column %q is repeated", name))
		}
		seen[name], t.Header[i+1] = true, name
	}
	for _, row := range t.Rows {
		row.Cells[0] = csvutil.Unescape(row.Cells[0])
	}
	return t, nil
}

// isDataRow reports whether header consists of values, or has a name that resembles the instance names in rows.
func isDataRow(header []string, rows []csvutil.Row) bool {
	hasColumnName := slices.ContainsFunc(header[1:], func(cell string) bool {
		return !csvutil.IsNumber(cell) && !isFailureMarker(cell)
	})
	return !hasColumnName || slices.ContainsFunc(header[1:], csvutil.IsNumber) && resemblesInstance(header[0], rows)
}

// checkUniqueNames returns an error if a row of t has an empty or duplicate name.
func checkUniqueNames(t *csvutil.Table) error {
	lines := map[string]int{}
	for _, row := range t.Rows {
		name := row.Cells[0]
		if name == "" {
			return t.WrapError(row.Line, errors.New("the row has no instance name"))
		} else if lines[name] > 0 {
			return t.WrapError(row.Line, fmt.Errorf("instance %q is repeated; it is also on line %d", name, lines[name]))
		}
		lines[name] = row.Line
	}
	return nil
}

// ReadFeatures sets the features of s from a CSV table with a row for each instance. It ignores other rows, and lists
// the text columns that it skips in s.Warnings.
func ReadFeatures(s *scenario.Scenario, path string) error {
	t, err := loadInstanceTable(path)
	if err != nil {
		return err
	}
	values := map[string][]float64{}
	for _, in := range s.Instances {
		values[in.Name] = nil
	}
	t.Rows = slices.DeleteFunc(t.Rows, func(row csvutil.Row) bool {
		_, isInstance := values[row.Cells[0]]
		return !isInstance
	})
	if err := checkUniqueNames(t); err != nil {
		return err
	}
	for column := len(t.Header) - 1; column > 0; column-- {
		if isTextFeature(t, column) {
			s.Warnings = append(s.Warnings, fmt.Sprintf("%s: skipped column %q, which has no numbers", path, t.Header[column]))
			removeColumn(t, column)
		}
	}
	err = t.ForEachRow(func(cells []string) (err error) {
		row := make([]float64, len(cells)-1)
		for i, cell := range cells[1:] {
			if row[i], err = parseFeature(cell, t.ParseFloat); err != nil {
				return fmt.Errorf("column %q: %w", t.Header[i+1], err)
			}
		}
		values[cells[0]] = row
		return nil
	})
	if err != nil {
		return err
	}
	s.Features = t.Header[1:]
	for _, in := range s.Instances {
		in.Features = values[in.Name]
		if in.Features == nil {
			return fmt.Errorf("%s: has no row for %q", path, in.Name)
		}
	}
	return nil
}

// isTextFeature reports whether a column has text, such as remarks, and no valid value.
func isTextFeature(t *csvutil.Table, column int) (hasText bool) {
	for _, row := range t.Rows {
		cell := row.Cells[column]
		value, err := parseFeature(cell, t.ParseFloat)
		if err == nil && !math.IsNaN(value) || cell != "" && unicode.IsDigit([]rune(cell)[0]) {
			return false
		}
		hasText = hasText || err != nil
	}
	return hasText
}

// parseFeature returns NaN for a missing or infinite value, and 0 or 1 for a Boolean.
func parseFeature(cell string, parseFloat func(string) (float64, error)) (float64, error) {
	value, err := parseFloat(cell)
	if err == nil && !math.IsInf(value, 0) || errors.Is(err, csvutil.ErrAmbiguousNumber) {
		return value, err
	}
	value, _ = strconv.ParseFloat(cell, 64)
	if math.IsInf(value, 0) || isMissing(cell) {
		return math.NaN(), nil
	}
	if index := slices.Index([]string{"false", "true"}, strings.ToLower(cell)); index >= 0 {
		return float64(index), nil
	}
	return 0, fmt.Errorf("expected a number, or an empty cell for a missing one, found %q", cell)
}

// ErrNoInstanceMatches is returned by ReadFamilies for a file that labels no instance.
var ErrNoInstanceMatches = errors.New("the instance column matches none of the instances")

// ReadFamilies sets the families of s from a CSV file with the columns instance and family. An instance without a row
// or with an empty cell keeps its family. An optional column year replaces the instance's years; it may have a row for
// each.
func ReadFamilies(s *scenario.Scenario, file string) error {
	t, err := csvutil.Load(file)
	if err != nil {
		return err
	}
	nameColumn, familyColumn := csvutil.FindColumn(t.Header, getInstanceHeaders()...), csvutil.FindColumn(t.Header,
		"family")
	if min(nameColumn, familyColumn) < 0 {
		return t.WrapError(t.HeaderLine, fmt.Errorf("expected the columns instance and family, found %q", t.Header))
	}
	families, years, yearColumn := map[string]string{}, map[string]string{}, csvutil.FindColumn(t.Header, "year", "years")
	err = t.ForEachRow(func(row []string) error {
		name, family := scenario.NormalizePath(csvutil.Unescape(row[nameColumn])), csvutil.Unescape(row[familyColumn])
		if previous := families[name]; previous != "" && family != "" && previous != family {
			return fmt.Errorf("instance %q has two families, %q and %q", name, previous, family)
		}
		families[name] = cmp.Or(family, families[name])
		if yearColumn >= 0 {
			years[name] += row[yearColumn] + " "
		}
		return nil
	})
	if err != nil {
		return err
	}
	matched := false
	for _, in := range s.Instances {
		family, ok := families[scenario.NormalizePath(in.Name)]
		in.Family, matched = cmp.Or(family, in.Family), matched || ok
		if text, hasYears := years[scenario.NormalizePath(in.Name)]; hasYears {
			in.Years = nil
			in.AddYears(text)
		}
	}
	if !matched {
		return fmt.Errorf("%s: %w", file, ErrNoInstanceMatches)
	}
	return nil
}

// WriteFeatures writes the table that ReadFeatures reads.
func WriteFeatures(s *scenario.Scenario, w io.Writer) error {
	records := [][]string{{"instance"}}
	for _, name := range s.Features {
		records[0] = append(records[0], csvutil.Escape(name))
	}
	for _, in := range s.Instances {
		records = append(records, append([]string{csvutil.Escape(in.Name)}, scenario.FormatFeatures(in.Features, "")...))
	}
	return csv.NewWriter(w).WriteAll(records)
}
