// Package params is the table of tunable parameters. Each is declared once, with its name, default, range, unit
// and the source of its default. The names and defaults are not a stable API, and may change in any release.
package params

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/satchel/satchel/solvers/work"
)

// Definition describes a parameter. Every value in its range gives correct answers.
type Definition struct {
	Name        string  `json:"name"`
	Default     float64 `json:"default"`
	Min         float64 `json:"min"`
	Max         float64 `json:"max"`
	IsInteger   bool    `json:"integer"`
	Unit        string  `json:"unit"`
	Source      string  `json:"source"` // of the default
	Description string  `json:"description"`
}

// table is complete after package initialisation, and never changes afterwards.
var table []Definition

// Common units.
const (
	ticks           = "ticks"
	ticksPerLiteral = "ticks per literal"
	conflicts       = "conflicts"
	count           = "count"
	ratio           = "ratio"
	bytes           = "bytes"
	share           = "share" // of a scheduler's ticks, relative to the other shares
	flag            = "0 or 1"
)

// Sources other than a solver or a paper.
const (
	tuned  = "tuned on the corpus"
	chosen = "chosen, not tuned"
)

// Number is the type of a parameter.
type Number interface {
	~int | ~int32 | ~int64 | ~uint64 | ~float64
}

// Param is a handle to a parameter.
type Param[T Number] struct {
	index        int
	defaultValue T
}

func define[T Number](name string, defaultValue, minValue, maxValue T, unit, source, description string) Param[T] {
	isInteger := T(1)/2 == 0
	table = append(table, Definition{
		name, float64(defaultValue), float64(minValue), float64(maxValue), isInteger, unit, source, description,
	})
	return Param[T]{len(table) - 1, defaultValue}
}

// Get returns the parameter's value in the search that clock belongs to. A hot loop should copy it beforehand.
func (p Param[T]) Get(clock *work.Clock) T {
	if values := clock.ParamValues(); values != nil {
		return T(values[p.index])
	}
	return p.defaultValue
}

// List returns all definitions, sorted by name.
func List() []Definition {
	return slices.SortedFunc(slices.Values(table), func(a, b Definition) int { return strings.Compare(a.Name, b.Name) })
}

// Validate returns an error if an override has an unknown name, or a value that is out of range or of the wrong type.
func Validate(overrides map[string]float64) error {
	for _, name := range slices.Sorted(maps.Keys(overrides)) {
		i := slices.IndexFunc(table, func(d Definition) bool { return d.Name == name })
		if i < 0 {
			return fmt.Errorf(`unknown parameter %q: "satchel params" lists the names`, name)
		}
		d, value := table[i], overrides[name]
		if !(d.Min <= value && value <= d.Max) {
			return fmt.Errorf("parameter %s must be in [%g, %g], got %g", name, d.Min, d.Max, value)
		}
		if d.IsInteger && value != math.Trunc(value) {
			return fmt.Errorf("parameter %s must be an integer, got %g", name, value)
		}
	}
	return nil
}

// WithOverrides returns a context whose clocks carry the overrides. Validate them before any search.
func WithOverrides(ctx context.Context, overrides map[string]float64) context.Context {
	if len(overrides) == 0 {
		return ctx
	}
	values := make([]float64, len(table))
	for i, d := range table {
		value, isSet := overrides[d.Name]
		if !isSet {
			value = d.Default
		}
		values[i] = value
	}
	return work.WithParamValues(ctx, values)
}
