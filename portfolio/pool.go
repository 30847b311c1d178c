package portfolio

import (
	"context"
	_ "embed" // for the built-in pool
	"errors"
	"sync"

	"github.com/satchel/satchel/portfolio/features"
	"github.com/satchel/satchel/portfolio/tune"
	"github.com/satchel/satchel/treewidth"
)

//go:embed trained/pool.json
var builtInPoolText []byte

var builtInPool = sync.OnceValues(func() (*tune.Pool, error) { return tune.Decode(builtInPoolText) })

// BuiltInPool returns the configurations that Decompose uses by default. The caller must not modify them.
func BuiltInPool() (*tune.Pool, error) { return builtInPool() }

// LoadPool reads a pool file written by "satchel tune", for DecomposeOptions.Pool.
func LoadPool(path string) (*tune.Pool, error) { return tune.Load(path) }

// MinFillFeatures returns the width of the min-fill decomposition of g, and the features of g and that decomposition.
func MinFillFeatures(ctx context.Context, g *treewidth.Graph) (width int, v features.Vector, err error) {
	result, err := Decompose(ctx, g, DecomposeOptions{Policy: "min-fill"})
	if err = errors.Join(err, context.Cause(ctx)); err != nil {
		return 0, v, err
	}
	return result.Width(), features.ComputeForDecomposition(g, result.Decomposition), nil
}
