package scenarioio

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/satchel/satchel/portfolio/scenario"

	"github.com/satchel/satchel/internal/csvutil"
)

// ReadRuntimes reads a CSV table of seconds, with a row for each instance and a column for each solver. An empty cell
// or a word such as FAILED is an unsolved run. A column named family labels the instances. Summary rows and columns,
// notes and other text columns are skipped and listed in Warnings, except for the columns in knownSolvers.
func ReadRuntimes(path string, cutoff float64, knownSolvers ...string) (*scenario.Scenario, error) {
	t, err := loadInstanceTable(path)
	if err != nil {
		return nil, err
	}
	if len(t.Rows)*(len(t.Header)-1) > maxRuns {
		return nil, fmt.Errorf("%s: %w", path, errTooLarge)
	}
	families := map[string]string{}
	if column := csvutil.FindColumn(t.Header, "family"); column > 0 && !slices.Contains(knownSolvers, t.Header[column]) {
		for _, row := range t.Rows {
			families[row.Cells[0]] = csvutil.Unescape(row.Cells[column])
		}
		removeColumn(t, column)
	}
	filter := summaryFilter{Table: t, cutoff: cutoff, knownSolvers: knownSolvers}
	filter.removeSummaries()
	if len(t.Rows) == 0 || len(t.Header) < 2 {
		return nil, fmt.Errorf("%s: has no runs", path)
	}
	if slices.Contains(t.Header[1:], "") {
		return nil, t.WrapError(t.HeaderLine, errors.New("a column of times has no solver name in the header"))
	}
	if err := checkUniqueNames(t); err != nil {
		return nil, err
	}
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	s := &scenario.Scenario{Name: name, Cutoff: cutoff, Solvers: t.Header[1:], Warnings: filter.warnings}
	err = t.ForEachRow(func(cells []string) (err error) {
		in := &scenario.Instance{Name: cells[0], Runs: make([]scenario.Run, len(s.Solvers))}
		for solver, cell := range cells[1:] {
			if in.Runs[solver], err = parseRuntime(t, cell, cutoff); err != nil {
				return fmt.Errorf("column %q: %w", s.Solvers[solver], err)
			}
		}
		s.Instances = append(s.Instances, in)
		return nil
	})
	if err != nil {
		return nil, err
	}
	s.LabelFamilies()
	for _, in := range s.Instances {
		if family := families[in.Name]; family != "" {
			in.Family = family
		}
	}
	return s, nil
}

func parseRuntime(t *csvutil.Table, cell string, cutoff float64) (scenario.Run, error) {
	seconds, err := t.ParseFloat(cell)
	switch {
	case errors.Is(err, csvutil.ErrAmbiguousNumber):
		return scenario.Run{}, err
	case seconds < 0 || err != nil && !isFailureMarker(cell) && strings.ContainsFunc(cell, unicode.IsDigit):
		return scenario.Run{}, fmt.Errorf("expected seconds such as 1.5, or an empty cell if unsolved, found %q", cell)
	case err == nil && seconds < cutoff:
		return scenario.Run{Seconds: seconds, Status: scenario.OK}, nil
	}
	return scenario.Run{Seconds: cutoff, Status: scenario.Timeout}, nil
}
