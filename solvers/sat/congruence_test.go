package sat_test

import (
	"math/rand/v2"
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// addRandomCircuit adds random AND, XOR and if-then-else gates to f. It returns inputs followed by the gate outputs.
// The circuit depends only on seed; signs selects the signs of the output literals.
func addRandomCircuit(f *wcnf.Formula, inputs []cnf.Lit, gateCount int, seed uint64, signs *rand.Rand) []cnf.Lit {
	rng, nodes := testutil.NewRand(seed), append([]cnf.Lit{}, inputs...)
	for range gateCount {
		order := rng.Perm(min(len(nodes), len(inputs)+8))
		pickNode := func(i int) cnf.Lit { return nodes[len(nodes)-1-order[i]] ^ cnf.Lit(rng.IntN(2)) }
		a, b, c, out := pickNode(0), pickNode(1), pickNode(2), f.NewVar().Lit(signs.IntN(2) == 0)
		switch rng.IntN(3) {
		case 0:
			f.AddClause(out, a.Not(), b.Not())
			f.AddClause(out.Not(), a)
			f.AddClause(out.Not(), b)
		case 1:
			c = b.Not()
			fallthrough
		default:
			f.AddClause(a.Not(), b.Not(), out)
			f.AddClause(a.Not(), b, out.Not())
			f.AddClause(a, c.Not(), out)
			f.AddClause(a, c, out.Not())
		}
		nodes = append(nodes, out)
	}
	return nodes
}

func addInputs(f *wcnf.Formula, count int) (inputs []cnf.Lit) {
	for range count {
		inputs = append(inputs, f.NewVar().Pos())
	}
	return inputs
}

func loadSolver(t *testing.T, f *wcnf.Formula) *sat.Solver {
	s := sat.New(work.NewClock(t.Context()), 0)
	s.Reserve(f.NumVars)
	for _, clause := range f.Hard.All() {
		s.AddClause(clause...)
	}
	return s
}

func TestCongruenceClosureAddsOnlyImpliedClauses(t *testing.T) {
	var mergeCount int64
	for seed := range testutil.GetSeedCount(300) {
		f, rng := new(wcnf.Formula), testutil.NewRand(seed)
		inputs := addInputs(f, 3)
		for i := range uint64(3) {
			addRandomCircuit(f, inputs, 5, seed+i/2, rng)
		}
		// Without some of its clauses, a gate is only partially defined. The random clauses may make the formula
		// unsatisfiable.
		partial := &wcnf.Formula{NumVars: f.NumVars}
		for _, clause := range f.Hard.All() {
			if rng.IntN(20) != 0 {
				partial.AddClause(clause...)
			}
		}
		for range rng.IntN(12) {
			partial.AddClause(testutil.RandomClause(rng, f.NumVars, 2+rng.IntN(2))...)
		}
		s := loadSolver(t, partial)
		s.MergeCongruentGates()
		mergeCount += s.Stats().Congruent
		for clause := range s.Clauses() {
			if testutil.IsSatisfiable(partial, cnf.Negate(clause)) {
				t.Fatalf("seed %d: got the clause %v, expected only implied clauses", seed, clause)
			}
		}
	}
	if mergeCount == 0 {
		t.Error("got no equivalence, expected at least 1")
	}
}

func TestCongruenceClosureMergesIsomorphicCircuits(t *testing.T) {
	const inputCount, gateCount = 40, 1000
	for seed := range uint64(3) {
		f, signs := new(wcnf.Formula), testutil.NewRand(seed)
		inputs := addInputs(f, inputCount)
		first := addRandomCircuit(f, inputs, gateCount, seed, signs)
		second := addRandomCircuit(f, inputs, gateCount, seed, signs)
		s := loadSolver(t, f)
		s.MergeCongruentGates()
		representatives := s.Substitute()
		for i, l := range first {
			if got, expected := representatives[second[i]], representatives[l]; got != expected {
				t.Fatalf("seed %d, node %d: got the representative %v, expected %v", seed, i, got, expected)
			}
		}
	}
}
