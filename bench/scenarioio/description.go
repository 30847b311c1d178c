package scenarioio

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"

	"github.com/satchel/satchel/internal/input"
)

// stringList is a YAML sequence of strings. A scalar is decoded as a list of one element.
type stringList []string

// UnmarshalYAML implements yaml.Unmarshaler.
func (l *stringList) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.ScalarNode {
		return node.Decode((*[]string)(l))
	}
	if node.Value != "" && node.Value != "?" {
		*l = stringList{node.Value}
	}
	return nil
}

func (l stringList) getFirst() string { return cmp.Or(l...) }

// description is the part of ASlib's description.txt that affects scores.
type description struct {
	Name          string                 `yaml:"scenario_id"`
	Measures      stringList             `yaml:"performance_measures"`
	MeasureTypes  stringList             `yaml:"performance_type"`
	Cutoff        stringList             `yaml:"algorithm_cutoff_time"`
	FeatureCutoff stringList             `yaml:"features_cutoff_time"`
	Steps         map[string]featureStep `yaml:"feature_steps"`
	DefaultSteps  stringList             `yaml:"default_steps"`
}

type featureStep struct {
	Provides stringList `yaml:"provides"`
	Requires stringList `yaml:"requires"`
}

// parseCutoff returns a time limit in seconds, or 0 if it is missing or invalid.
func parseCutoff(field stringList) float64 {
	if seconds, err := strconv.ParseFloat(field.getFirst(), 64); err == nil && seconds > 0 && seconds < 1e9 {
		return seconds
	}
	return 0
}

func readDescription(path string) (*description, error) {
	text, err := input.ReadAll(path)
	if err != nil {
		return nil, err
	}
	d := new(description)
	if err := yaml.Unmarshal(text, d); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if kind := d.MeasureTypes.getFirst(); kind != "runtime" {
		return nil, fmt.Errorf("%s: performance_type is %q, and only runtime can be scored by PAR-2", path, kind)
	}
	if parseCutoff(d.Cutoff) == 0 {
		return nil, fmt.Errorf("%s: algorithm_cutoff_time must be a positive number, got %q", path, d.Cutoff.getFirst())
	}
	return d, nil
}

// resolveSteps returns the requested feature steps and those that they require, in execution order. An empty
// request means default_steps. It returns nil if the description declares no steps.
func (d *description) resolveSteps(requested []string) (steps []string, err error) {
	if len(d.Steps) == 0 && len(requested) == 0 {
		return nil, nil
	}
	declared := slices.Sorted(maps.Keys(d.Steps))
	if len(requested) == 0 {
		requested = d.DefaultSteps
	}
	if len(requested) == 0 || slices.Equal(requested, []string{"*"}) {
		requested = declared
	}
	visited := map[string]bool{}
	var visit func(names []string) error
	visit = func(names []string) error {
		for _, name := range names {
			step, ok := d.Steps[name]
			switch {
			case !ok:
				return fmt.Errorf("feature step %q is not one of feature_steps %q", name, declared)
			case slices.Contains(steps, name):
				continue
			case visited[name]:
				return fmt.Errorf("feature step %q requires itself", name)
			}
			visited[name] = true
			if err := visit(step.Requires); err != nil {
				return err
			}
			steps = append(steps, name)
		}
		return nil
	}
	err = visit(requested)
	return steps, err
}
