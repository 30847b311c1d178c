package scenarioio

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/satchel/satchel/portfolio/scenario"

	"github.com/satchel/satchel/internal/atomicfile"
)

// detailsFile is the stored form of the ASlib data that a campaign's CSV files have no columns for.
type detailsFile struct {
	atomicfile.Header
	Instances map[string]instanceDetails `json:"instances"`
}

type instanceDetails struct {
	Folds       []int                     `json:"folds,omitempty"`
	FeatureCost float64                   `json:"feature_cost_s,omitempty"`
	Presolved   bool                      `json:"presolved,omitempty"`
	Repetitions map[string][]scenario.Run `json:"repetitions,omitempty"` // by solver
}

func getDetailsHeader() atomicfile.Header {
	return atomicfile.Header{Kind: "scenario supplement", Format: 1}
}

// WriteDetails writes the folds, feature costs and repetitions of s to a JSON file at path.
func WriteDetails(s *scenario.Scenario, path string) error {
	d := &detailsFile{getDetailsHeader(), map[string]instanceDetails{}}
	for _, in := range s.Instances {
		details := instanceDetails{in.Folds, in.FeatureCost, in.Presolved, map[string][]scenario.Run{}}
		for solver, r := range in.Runs {
			if r.Repetitions != nil {
				details.Repetitions[s.Solvers[solver]] = r.Repetitions
			}
		}
		d.Instances[in.Name] = details
	}
	return atomicfile.WriteJSON(path, d)
}

// Validate returns an error if a value is out of range.
func (d *detailsFile) Validate() error {
	for name, in := range d.Instances {
		if in.FeatureCost < 0 || slices.ContainsFunc(in.Folds, func(fold int) bool { return fold < 1 }) {
			return fmt.Errorf("instance %q has a negative feature cost or a fold below 1", name)
		}
	}
	return nil
}

// ReadDetails applies the file that WriteDetails wrote at path to s, if that file exists.
func ReadDetails(s *scenario.Scenario, path string) error {
	d := new(detailsFile)
	if err := atomicfile.ReadJSON(path, getDetailsHeader(), d); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	for _, in := range s.Instances {
		details := d.Instances[in.Name]
		in.Folds, in.FeatureCost, in.Presolved = details.Folds, details.FeatureCost, details.Presolved
		for solver, name := range s.Solvers {
			if repetitions := details.Repetitions[name]; len(repetitions) > 0 {
				in.Runs[solver] = s.CombineRepetitions(repetitions)
			}
		}
	}
	return nil
}
