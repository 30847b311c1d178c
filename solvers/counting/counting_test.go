package counting

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/solvers/parity"
	"github.com/satchel/satchel/solvers/work"
)

// degreeRange bounds the number of selected edges at a vertex.
type degreeRange struct{ min, max int }

func addBinomialAtMost(f *wcnf.Formula, lits []cnf.Lit, bound int) {
	if bound >= len(lits) {
		return
	}
	for _, indices := range combin.Combinations(len(lits), max(0, bound+1)) {
		var clause []cnf.Lit
		for _, i := range indices {
			clause = append(clause, lits[i].Not())
		}
		f.AddClause(clause...)
	}
}

func addSequentialAtMostOne(f *wcnf.Formula, lits []cnf.Lit) {
	previous := lits[0]
	for _, l := range lits[1:] {
		prefix := f.NewVar().Pos()
		f.AddClause(previous.Not(), l.Not())
		f.AddClause(previous.Not(), prefix)
		f.AddClause(l.Not(), prefix)
		previous = prefix
	}
}

// encodeSubgraph returns a formula that selects hyperedges such that the degree of each vertex v is in ranges[v]. Each
// hyperedge has one literal of random sign.
func encodeSubgraph(rng *rand.Rand, edges [][]int, ranges []degreeRange, isSequential bool) *wcnf.Formula {
	f, incident := &wcnf.Formula{}, make([][]cnf.Lit, len(ranges))
	for _, edge := range edges {
		l := f.NewVar().Lit(rng.IntN(2) == 0)
		for _, v := range edge {
			incident[v] = append(incident[v], l)
		}
	}
	for v, lits := range incident {
		if len(lits) == 0 {
			continue
		}
		addBinomialAtMost(f, cnf.Negate(lits), len(lits)-ranges[v].min)
		if isSequential && ranges[v].max == 1 {
			addSequentialAtMostOne(f, lits)
		} else {
			addBinomialAtMost(f, lits, ranges[v].max)
		}
	}
	return f
}

func refuteFormula(t *testing.T, f *wcnf.Formula) bool {
	var clauses cnf.Clauses
	for _, clause := range f.Hard.All() {
		if normalized, isNeeded := cnf.Normalize(slices.Clone(clause)); isNeeded {
			clauses.Add(normalized...)
		}
	}
	clock := work.NewClock(t.Context())
	return Refute(&wcnf.Formula{NumVars: f.NumVars, Hard: clauses}, parity.FindXORs(&clauses, clock), clock)
}

func TestRefuteIsSound(t *testing.T) {
	refutedCount := 0
	for seed := range testutil.GetSeedCount(3000) {
		rng := testutil.NewRand(seed)
		ranges, edges := make([]degreeRange, 3+rng.IntN(6)), make([][]int, 4+rng.IntN(14))
		for v := range ranges {
			ranges[v] = []degreeRange{{1, 1}, {1, 99}, {0, 1}, {2, 2}, {0, 2}}[rng.IntN(1+int(seed%5))]
		}
		for i := range edges {
			edges[i] = rng.Perm(len(ranges))[:2+rng.IntN(8)/7]
		}
		complete := encodeSubgraph(rng, edges, ranges, seed%3 == 0)
		f, omitted := &wcnf.Formula{NumVars: complete.NumVars}, rng.IntN(1+2*complete.Hard.Len())
		for i, clause := range complete.Hard.All() {
			if i == omitted {
				clause = testutil.RandomClause(rng, f.NumVars, len(clause))
			}
			f.AddClause(clause...)
		}
		if refuteFormula(t, f) {
			refutedCount++
			if testutil.IsSatisfiable(f, nil) {
				t.Fatalf("seed %d: got a refutation, expected none for a satisfiable formula", seed)
			}
		}
	}
	if refutedCount == 0 {
		t.Error("got no refutation, expected at least one")
	}
}

func listBipartiteEdges(leftCount, rightCount int) (edges [][]int) {
	for i := range leftCount * rightCount {
		edges = append(edges, []int{i % leftCount, leftCount + i/leftCount})
	}
	return edges
}

func TestRefuteCountingPrinciples(t *testing.T) {
	repeatRange := func(count, minDegree, maxDegree int) []degreeRange {
		return slices.Repeat([]degreeRange{{minDegree, maxDegree}}, count)
	}
	// In "odd subset", edges of sizes 2 and 3 make the coefficients coprime, so refuteByDivisibility fails and the
	// refutation needs Gaussian elimination.
	for name, c := range map[string]struct {
		edges  [][]int
		ranges []degreeRange
	}{
		"pigeonhole":            {listBipartiteEdges(9, 8), append(repeatRange(9, 1, 99), repeatRange(8, 0, 1)...)},
		"functional pigeonhole": {listBipartiteEdges(9, 8), append(repeatRange(9, 1, 1), repeatRange(8, 0, 1)...)},
		"unbalanced matching":   {listBipartiteEdges(8, 6), repeatRange(14, 1, 1)},
		"holes of capacity 2":   {listBipartiteEdges(9, 4), append(repeatRange(9, 1, 99), repeatRange(4, 0, 2)...)},
		"odd matching":          {combin.Combinations(9, 2), repeatRange(9, 1, 1)},
		"odd degree sum":        {combin.Combinations(7, 2), repeatRange(7, 3, 3)},
		"partition in triples":  {combin.Combinations(7, 3), repeatRange(7, 1, 1)},
		"odd subset": {
			append(combin.Combinations(7, 2), []int{0, 1, 7}, []int{2, 3, 7}, []int{4, 5, 7}), repeatRange(8, 1, 1),
		},
	} {
		for _, isSequential := range []bool{false, true} {
			if !refuteFormula(t, encodeSubgraph(testutil.NewRand(1), c.edges, c.ranges, isSequential)) {
				t.Errorf("%s, isSequential %v: got no refutation, expected one", name, isSequential)
			}
		}
	}
}
