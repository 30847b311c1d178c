// Package features computes numeric features of formulas and tree decompositions, for algorithm selection.
package features

import (
	"context"
	"slices"
	"strings"

	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/solvers/work"
)

// BaseFeatureCount is the number of Global Benchmark Database (GBD) base features, which come first in a formula's
// Vector.
const BaseFeatureCount = 73

// Vector holds feature names and values in parallel. A feature that is undefined or over its size limit is NaN.
type Vector struct {
	Names  []string
	Values []float64
}

func (v *Vector) add(name string, value float64) {
	v.Names, v.Values = append(v.Names, name), append(v.Values, value)
}

func (v *Vector) get(name string) float64 { return v.Values[slices.Index(v.Names, name)] }

// Names returns the names of a formula's features.
func Names() []string {
	return ComputeForFormula(new(wcnf.Formula), work.NewClock(context.Background())).Names
}

// ComputeForFormula returns the features of a valid formula. They are deterministic, and invalid if clock has stopped.
func ComputeForFormula(f *wcnf.Formula, clock *work.Clock) Vector {
	p := Probe(f, clock)
	return p.buildVector("", "probe_", p.bounds)
}

// ListSearchNames returns the names of the features of Probed.ComputeSearchFeatures.
func ListSearchNames() []string {
	return Probe(new(wcnf.Formula), work.NewClock(context.Background())).ComputeSearchFeatures(nil).Names
}

// The prefixes of the search's features.
const componentPrefix, searchPrefix = "component_", "search_"

// IsSearchName reports whether name has the form of the names that ListSearchNames returns.
func IsSearchName(name string) bool {
	return strings.HasPrefix(name, componentPrefix) || strings.HasPrefix(name, searchPrefix)
}

// Probed is a formula's static features, with the results of a short run of each engine.
type Probed struct {
	static    Vector
	coreSizes summary
	bounds    Bounds
}

// Probe computes the static features of a valid formula, and runs the engines on it.
func Probe(f *wcnf.Formula, clock *work.Clock) *Probed {
	defer clock.EnterPhase("features")()
	trimmed, p := *f, new(Probed)
	trimmed.NumVars = f.CountUsedVars() // ignore unused variables that a header declares
	weights := p.static.addBase(&trimmed, clock)
	p.static.addRatios(&trimmed, weights)
	p.static.addWidth(&trimmed, clock)
	p.runProbes(&trimmed, clock)
	return p
}

// ComputeSearchFeatures returns the features of a preprocessed component during the search on it. They are those of
// ComputeForFormula under the prefixes component_ and search_, with the better of the probes' bounds and current,
// which may be nil.
func (p *Probed) ComputeSearchFeatures(current *Bounds) Vector {
	bounds := p.bounds
	if current != nil {
		bounds = bounds.tighten(*current)
	}
	return p.buildVector(componentPrefix, searchPrefix, bounds)
}
