package scenarioio

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/satchel/satchel/portfolio/scenario"

	"github.com/satchel/satchel/internal/csvutil"
)

// runningMean is the mean of the values that are not NaN, or NaN if there are none.
type runningMean struct{ sum, count float64 }

func (m *runningMean) addValue(value float64) {
	if !math.IsNaN(value) {
		m.sum, m.count = m.sum+value, m.count+1
	}
}

func (m *runningMean) getMean() float64 { return m.sum / m.count }

// featureColumn derives a feature from an attribute. A nominal attribute has one 0/1 feature for each label.
type featureColumn struct {
	index  int
	labels []string // nil for a numeric attribute
	label  string
}

func (c featureColumn) parseValue(cells []string) (float64, error) {
	switch cell := cells[c.index]; {
	case c.labels == nil || cell == "?":
		return parseFeature(cell, func(cell string) (float64, error) { return strconv.ParseFloat(cell, 64) })
	case cell == c.label:
		return 1, nil
	case !slices.Contains(c.labels, cell):
		return 0, fmt.Errorf("expected one of the labels %q, found %q", c.labels, cell)
	}
	return 0, nil
}

// selectFeatures sets Features to those that the steps provide, and returns their columns.
func (r *aslibReader) selectFeatures(attributes []attribute) (columns []featureColumn) {
	isProvided := map[int]bool{}
	for _, step := range r.steps {
		for _, name := range r.description.Steps[step].Provides {
			isProvided[findAttribute(attributes, name)] = true
		}
	}
	for index, a := range attributes {
		switch {
		case r.steps != nil && !isProvided[index]:
		case !slices.ContainsFunc(a.labels, func(label string) bool { return !csvutil.IsNumber(label) }):
			r.Features, columns = append(r.Features, a.name), append(columns, featureColumn{index: index})
		default:
			for _, label := range a.labels {
				r.Features = append(r.Features, a.name+"="+label)
				columns = append(columns, featureColumn{index, a.labels, label})
			}
		}
	}
	return columns
}

// readFeatureValues averages each feature over its repetitions.
func (r *aslibReader) readFeatureValues() error {
	var columns []featureColumn
	means := map[*scenario.Instance][]runningMean{}
	err := r.readPerInstance(featureValuesFile, func(attributes []attribute) error {
		columns = r.selectFeatures(attributes)
		if len(columns)*len(r.Instances) > 4*maxRuns {
			return fmt.Errorf("%d features of %d instances exceed the limit of 2^27 values", len(columns), len(r.Instances))
		}
		return nil
	}, func(row instanceRow) error {
		if means[row.instance] == nil {
			means[row.instance] = make([]runningMean, len(columns))
		}
		for i, column := range columns {
			value, err := column.parseValue(row.cells)
			if err != nil {
				return err
			}
			means[row.instance][i].addValue(value)
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, in := range r.Instances {
		in.Features = slices.Repeat([]float64{math.NaN()}, len(columns))
		for i, mean := range means[in] {
			in.Features[i] = mean.getMean()
		}
	}
	return nil
}

// stepResult accumulates the repetitions of one feature step on one instance.
type stepResult struct {
	cost, presolved runningMean
	timedOut        bool
}

// readFeatureCosts sums the mean costs of the steps, up to the first that presolves the instance in more than half of
// the repetitions. A step without a recorded cost counts as features_cutoff_time if it timed out, and otherwise as 0.
func (r *aslibReader) readFeatureCosts() error {
	results := map[*scenario.Instance][]stepResult{}
	err := r.readStepFile(featureCostsFile, results, func(result *stepResult, cell string) error {
		if isMissing(cell) {
			return nil
		}
		seconds, err := strconv.ParseFloat(cell, 64)
		if err != nil || seconds < 0 {
			return fmt.Errorf("expected a feature cost in seconds, found %q", cell)
		}
		result.cost.addValue(min(seconds, math.MaxFloat32))
		return nil
	})
	if err != nil {
		return err
	}
	err = r.readStepFile(featureStatusFile, results, func(result *stepResult, cell string) error {
		result.presolved.count++
		if strings.EqualFold(cell, "presolved") {
			result.presolved.sum++
		}
		result.timedOut = result.timedOut || strings.EqualFold(cell, string(scenario.Timeout))
		return nil
	})
	featureCutoff := parseCutoff(r.description.FeatureCutoff)
	for in, steps := range results {
		for _, step := range steps {
			if step.cost.count > 0 {
				in.FeatureCost += step.cost.getMean()
			} else if step.timedOut {
				in.FeatureCost += featureCutoff
			}
			in.Presolved = step.presolved.getMean() > 0.5
			if in.Presolved {
				break
			}
		}
	}
	return err
}

// readStepFile passes the cell of each selected step to update, with that step's entry in results.
func (r *aslibReader) readStepFile(
	file string, results map[*scenario.Instance][]stepResult, update func(result *stepResult, cell string) error,
) error {
	var columns []int
	return r.readPerInstance(file, func(attributes []attribute) error {
		if r.steps == nil {
			for _, a := range attributes {
				r.steps = append(r.steps, a.name)
			}
		}
		for _, step := range r.steps {
			column := findAttribute(attributes, step)
			if column < 0 && len(attributes) == 1 && len(r.description.Steps) <= 1 {
				column = 0 // a single step matches a single attribute of any name
			} else if column < 0 && file == featureCostsFile {
				return fmt.Errorf("expected an attribute for the feature step %q", step)
			}
			columns = append(columns, column)
		}
		return nil
	}, func(row instanceRow) error {
		if results[row.instance] == nil {
			results[row.instance] = make([]stepResult, len(columns))
		}
		for step, column := range columns {
			if column < 0 {
				continue
			}
			if err := update(&results[row.instance][step], row.cells[column]); err != nil {
				return err
			}
		}
		return nil
	})
}
