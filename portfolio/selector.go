package portfolio

import (
	"context"
	_ "embed" // for the built-in model
	"fmt"
	"sync"

	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/portfolio/features"
	"github.com/satchel/satchel/portfolio/internal/maxsat"
	"github.com/satchel/satchel/portfolio/selection"
	"github.com/satchel/satchel/solvers/work"
)

//go:embed trained/model.json
var builtInModelText []byte

var builtInModel = sync.OnceValues(func() (*selection.Model, error) { return selection.Decode(builtInModelText) })

// BuiltInSelector returns the default selection model of "auto". The caller must not change it.
func BuiltInSelector() (*selection.Model, error) { return builtInModel() }

// LoadSelector reads a model file written by "satchel selector train". Its features must be those of "satchel
// features". Each solver that is not a native engine needs an entry in Options.Externals.
func LoadSelector(path string) (*selection.Model, error) {
	m, err := selection.Load(path)
	if err != nil {
		return nil, err
	}
	if err := maxsat.CheckSelector(m); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

func (o Options) loadSelector() (*selection.Model, error) {
	if o.Selector != nil {
		return o.Selector, nil
	}
	return BuiltInSelector()
}

// ComputeFeatures returns the features of a valid formula. If ofSearch is set, it returns those with which the search
// on its largest preprocessed component starts. A model of these repeats its selection during a run.
func ComputeFeatures(ctx context.Context, f *wcnf.Formula, ofSearch bool) (features.Vector, error) {
	return maxsat.ComputeFeatures(f, ofSearch, work.NewClock(ctx)), context.Cause(ctx)
}
