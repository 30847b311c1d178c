// Package scenarioio reads and writes algorithm selection data: ASlib scenarios (Bischl et al., 2016), and CSV tables
// of runtimes, features and families.
package scenarioio

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/satchel/satchel/portfolio/scenario"
)

// The files of an ASlib scenario.
const (
	descriptionFile   = "description.txt"
	runsFile          = "algorithm_runs.arff"
	featureValuesFile = "feature_values.arff"
	featureCostsFile  = "feature_costs.arff"
	featureStatusFile = "feature_runstatus.arff"
	foldsFile         = "cv.arff"
	readmeFile        = "readme.txt"
)

// IsASlib reports whether a directory holds an ASlib scenario.
func IsASlib(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, descriptionFile))
	return err == nil
}

// aslibReader fills a scenario from the files in dir.
type aslibReader struct {
	*scenario.Scenario
	dir         string
	description *description
	steps       []string // in execution order; nil if the description declares none
	byName      map[string]*scenario.Instance
}

// ReadASlib reads a scenario whose first performance measure is a running time, with all repetitions. The features
// and their costs are those of featureSteps: by default the scenario's default_steps, and for "*" all steps.
func ReadASlib(dir string, featureSteps ...string) (*scenario.Scenario, error) {
	path := filepath.Join(dir, descriptionFile)
	d, err := readDescription(path)
	if err != nil {
		return nil, err
	}
	r := &aslibReader{dir: dir, description: d, byName: map[string]*scenario.Instance{}}
	r.Scenario = &scenario.Scenario{Name: cmp.Or(d.Name, filepath.Base(dir)), Cutoff: parseCutoff(d.Cutoff)}
	if r.steps, err = d.resolveSteps(featureSteps); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, read := range []func() error{r.readRuns, r.readFeatureValues, r.readFeatureCosts, r.readFolds} {
		if err := read(); err != nil {
			return nil, err
		}
	}
	r.LabelFamilies()
	return r.Scenario, nil
}

// parseRepetition parses a repetition number. A missing value means 1.
func parseRepetition(cell string) (float64, error) {
	if cell == "?" {
		return 1, nil
	}
	repetition, err := strconv.ParseFloat(cell, 64)
	if err != nil || !(repetition >= 0) {
		return 0, fmt.Errorf("expected a repetition number, found %q", cell)
	}
	return repetition, nil
}

func (r *aslibReader) parseRun(timeCell, statusCell string) (scenario.Run, error) {
	if status := scenario.Status(strings.ToLower(statusCell)); status != scenario.OK {
		return scenario.Run{Seconds: r.Cutoff, Status: cmp.Or(status, scenario.Other)}, nil
	}
	seconds, err := strconv.ParseFloat(timeCell, 64)
	if err != nil || !(seconds >= 0) {
		return scenario.Run{}, fmt.Errorf("expected seconds, found %q", timeCell)
	}
	return scenario.Run{Seconds: seconds, Status: scenario.OK}, nil
}

func (r *aslibReader) readRuns() error {
	type runKey struct {
		instance   *scenario.Instance
		solver     int
		repetition float64
	}
	path, measure := filepath.Join(r.dir, runsFile), r.description.Measures.getFirst()
	solverIndex, seen := map[string]int{}, map[runKey]bool{}
	var timeColumn, statusColumn int
	err := readARFF(path, func(attributes []attribute) error {
		timeColumn, statusColumn = findAttribute(attributes, measure), findAttribute(attributes, "runstatus")
		if min(timeColumn, statusColumn) < 3 {
			return fmt.Errorf("expected the attributes instance_id, repetition, algorithm, %s and runstatus", measure)
		}
		return nil
	}, func(cells []string) error {
		in := r.byName[cells[0]]
		if in == nil {
			in = &scenario.Instance{Name: cells[0]}
			r.byName[in.Name], r.Instances = in, append(r.Instances, in)
		}
		solver, known := solverIndex[cells[2]]
		if !known {
			solver, solverIndex[cells[2]], r.Solvers = len(r.Solvers), len(r.Solvers), append(r.Solvers, cells[2])
		}
		if max(len(r.Instances)*len(r.Solvers), len(seen)) > maxRuns {
			return errTooLarge
		}
		repetition, err := parseRepetition(cells[1])
		if err != nil {
			return err
		}
		key := runKey{in, solver, repetition}
		if seen[key] {
			return fmt.Errorf("repetition %s of %q on %q occurs twice", cells[1], cells[2], in.Name)
		}
		seen[key] = true
		run, err := r.parseRun(cells[timeColumn], cells[statusColumn])
		in.Runs = append(in.Runs, make([]scenario.Run, max(0, solver+1-len(in.Runs)))...)
		in.Runs[solver].Repetitions = append(in.Runs[solver].Repetitions, run)
		return err
	})
	if err != nil {
		return err
	}
	if len(r.Instances) == 0 {
		return fmt.Errorf("%s: has no runs", path)
	}
	for _, in := range r.Instances {
		for solver, name := range r.Solvers {
			if solver >= len(in.Runs) || in.Runs[solver].Repetitions == nil {
				return fmt.Errorf("%s: has no run of %q on %q", path, name, in.Name)
			}
			in.Runs[solver] = r.CombineRepetitions(in.Runs[solver].Repetitions)
		}
	}
	return nil
}

// instanceRow is a row of a per-instance file, without its first two attributes.
type instanceRow struct {
	instance   *scenario.Instance
	repetition float64
	cells      []string
}

// readPerInstance reads an optional file with a row for each instance and repetition.
func (r *aslibReader) readPerInstance(file string, header func([]attribute) error, row func(instanceRow) error) error {
	err := readARFF(filepath.Join(r.dir, file), func(attributes []attribute) error {
		if len(attributes) < 3 {
			return errors.New("expected the attributes instance_id, repetition and at least one more")
		}
		return header(attributes[2:])
	}, func(cells []string) error {
		repetition, err := parseRepetition(cells[1])
		if in := r.byName[cells[0]]; in != nil && err == nil {
			return row(instanceRow{in, repetition, cells[2:]})
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (r *aslibReader) readFolds() error {
	folds := map[*scenario.Instance]map[float64]int{}
	err := r.readPerInstance(foldsFile, func([]attribute) error { return nil }, func(row instanceRow) error {
		fold, err := strconv.ParseFloat(row.cells[0], 64)
		if err != nil || !(fold >= 1 && fold <= float64(len(r.Instances)+100)) {
			return fmt.Errorf("expected a fold, counted from 1, found %q", row.cells[0])
		}
		if folds[row.instance] == nil {
			folds[row.instance] = map[float64]int{}
		}
		folds[row.instance][row.repetition] = int(fold)
		return nil
	})
	for in, byRepetition := range folds {
		for _, repetition := range slices.Sorted(maps.Keys(byRepetition)) {
			in.Folds = append(in.Folds, byRepetition[repetition])
		}
	}
	return err
}
