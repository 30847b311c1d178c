package portfolio_test

import (
	"errors"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/satchel/satchel/encode"
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/portfolio"
	"github.com/satchel/satchel/treewidth"
)

const testMemoryLimit = 1 << 30

// newBallast returns a function that makes the heap exceed testMemoryLimit, without touching the pages.
func newBallast(t *testing.T) (allocate func()) {
	t.Helper()
	var ballast []byte
	t.Cleanup(func() {
		runtime.KeepAlive(ballast)
		ballast = nil
		debug.FreeOSMemory()
	})
	return func() {
		if ballast == nil {
			ballast = make([]byte, testMemoryLimit)
		}
	}
}

func TestMemoryLimitKeepsTheBestModel(t *testing.T) {
	f, allocate, softLimit := testutil.HardRandomFormula(), newBallast(t), debug.SetMemoryLimit(-1)
	options := portfolio.Options{MemoryLimit: testMemoryLimit, Progress: func(p portfolio.Progress) {
		if debug.SetMemoryLimit(-1) != softLimit {
			t.Error("got a changed GC memory limit, expected the initial one")
		}
		if p.Status.HasModel() {
			allocate()
		}
	}}
	answer, err := portfolio.Solve(t.Context(), f, options)
	if err != nil || answer.Status != wcnf.Satisfiable || f.Verify(answer) != nil {
		t.Errorf("got status %v and error %v, expected a valid model", answer.Status, err)
	}
}

func TestMemoryLimitStopsSessionsAndEnumerations(t *testing.T) {
	m, allocate := new(encode.Model), newBallast(t)
	for i := range 60 {
		m.Soft(1, m.Varf("x%d", i))
	}
	var lastErr error
	options := portfolio.Options{MemoryLimit: testMemoryLimit}
	for _, lastErr = range portfolio.NewSession(m, options).Ranked(t.Context()) {
		allocate()
	}
	if !errors.Is(lastErr, portfolio.ErrMemoryLimit) {
		t.Errorf("the enumeration ended with %v, expected ErrMemoryLimit", lastErr)
	}
	rng := testutil.NewRand(1)
	for range 5000 {
		m.Soft(1, encode.Xor(m.Varf("x%d", rng.IntN(300)), m.Varf("x%d", rng.IntN(300))))
	}
	solution, err := portfolio.NewSession(m, options).Solve(t.Context())
	if err != nil || solution.Status == encode.Optimum {
		t.Errorf("got status %v and error %v, expected a stop before the optimum", solution.Status, err)
	}
}

func TestMemoryLimitKeepsTheBestDecomposition(t *testing.T) {
	var edges [][2]treewidth.Vertex
	for rng := testutil.NewRand(1); len(edges) < 2000; {
		edges = append(edges, [2]treewidth.Vertex{treewidth.Vertex(rng.IntN(500)), treewidth.Vertex(rng.IntN(500))})
	}
	g, err := treewidth.NewGraph(500, edges)
	if err != nil {
		t.Fatal(err)
	}
	result, err := portfolio.Decompose(t.Context(), g, portfolio.DecomposeOptions{MemoryLimit: 1})
	if err != nil || result.Verify(g) != nil {
		t.Errorf("got error %v, expected a valid decomposition", err)
	}
}

func TestGCMemoryLimitDoesNotChangeTheModel(t *testing.T) {
	const width, length = 14, 30 // a grid that treedp solves, with many optima
	f, rng := &wcnf.Formula{NumVars: width * length}, testutil.NewRand(1)
	for v := range cnf.Var(width * (length - 1)) {
		for _, neighbor := range []cnf.Var{v + 1, v + width} {
			equal := rng.IntN(2) == 0
			f.AddSoft(1, v.Pos(), neighbor.Lit(equal))
			f.AddSoft(1, v.Lit(false), neighbor.Lit(!equal))
		}
	}
	expected, _ := portfolio.Solve(t.Context(), f, portfolio.Options{Threads: 1})
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(64 << 10))
	answer, err := portfolio.Solve(t.Context(), f, portfolio.Options{Threads: 1})
	if err != nil || answer.Status != wcnf.Optimum || !slices.Equal(answer.Model, expected.Model) {
		t.Errorf("got status %v and error %v, expected the same optimal model", answer.Status, err)
	}
}
