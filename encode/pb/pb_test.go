package pb_test

import (
	"math/bits"
	"slices"
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
)

// forEachMethod runs test with each Method, and with a sorter that uses only comparators.
func forEachMethod(t *testing.T, test func(*testing.T, func(cnf.Sink) *pb.Encoder)) {
	t.Helper()
	for name, newEncoder := range map[string]func(cnf.Sink) *pb.Encoder{
		"totalizer":   func(s cnf.Sink) *pb.Encoder { return pb.NewEncoder(s, pb.Totalizer) },
		"sorter":      func(s cnf.Sink) *pb.Encoder { return pb.NewEncoder(s, pb.Sorter) },
		"comparators": pb.NewComparatorEncoder,
	} {
		t.Run(name, func(t *testing.T) { test(t, newEncoder) })
	}
}

// newInputs returns n literals of new variables, with mixed polarities.
func newInputs(f *wcnf.Formula, n int) []cnf.Lit {
	lits := make([]cnf.Lit, n)
	for i := range lits {
		lits[i] = f.NewVar().Lit(i%3 != 0)
	}
	return lits
}

// assignInputs returns lits, with literal i negated unless bit i of set is 1.
func assignInputs(lits []cnf.Lit, set uint) []cnf.Lit {
	fixed := slices.Clone(lits)
	for i := range fixed {
		if set>>i&1 == 0 {
			fixed[i] = fixed[i].Not()
		}
	}
	return fixed
}

// propagate decides satisfiability by unit propagation, which is complete once the inputs are assigned.
func propagate(f *wcnf.Formula, lits []cnf.Lit) (holds []bool, ok bool) {
	holds = testutil.BuildAssignment(f.NumVars, lits)
	return holds, holds != nil && testutil.Propagate(&f.Hard, holds)
}

func TestCounterMatchesSumForEveryInputAndBound(t *testing.T) {
	forEachMethod(t, func(t *testing.T, newEncoder func(cnf.Sink) *pb.Encoder) {
		for n := 1; n <= 9; n++ {
			f := new(wcnf.Formula)
			lits := newInputs(f, n)
			counter := newEncoder(f).EncodeCardinality(lits)
			for _, i := range testutil.NewRand(uint64(n)).Perm(n) { // bounds are requested in random order
				k := i + 1
				out := counter.AtLeast(k)
				for set := range uint(1) << n {
					if _, ok := propagate(f, append(assignInputs(lits, set), out.Not())); ok != (bits.OnesCount(set) < k) {
						t.Fatalf("n=%d k=%d inputs=%b: got satisfiable=%v, expected %v", n, k, set, ok, !ok)
					}
					if bits.OnesCount(set) == k-1 {
						checkArcConsistent(t, f, lits, set, out)
					}
				}
			}
		}
	})
}

func checkArcConsistent(t *testing.T, f *wcnf.Formula, lits []cnf.Lit, set uint, out cnf.Lit) {
	t.Helper()
	assumptions := []cnf.Lit{out.Not()}
	for i, l := range lits {
		if set>>i&1 == 1 {
			assumptions = append(assumptions, l)
		}
	}
	holds, _ := propagate(f, assumptions)
	for _, l := range assignInputs(lits, set) {
		if !holds[l] {
			t.Fatalf("n=%d inputs=%b: literal %v was not propagated", len(lits), set, l)
		}
	}
}

func TestLargeCountersCanShareSubtrees(t *testing.T) {
	forEachMethod(t, func(t *testing.T, newEncoder func(cnf.Sink) *pb.Encoder) {
		for seed := range uint64(30) {
			rng, f := testutil.NewRand(seed), new(wcnf.Formula)
			lits, e := newInputs(f, 20+rng.IntN(44)), newEncoder(f)
			split := rng.IntN(len(lits))
			shared := e.EncodeCardinality(lits[:split])
			counter := e.MergeCardinalities(shared, e.EncodeCardinality(lits[split:]), shared)
			set := uint(rng.Uint64()) % (1 << len(lits))
			expected := bits.OnesCount(set) + bits.OnesCount(set%(1<<split))
			var outs []cnf.Lit
			for k := 1; k <= counter.Size(); k++ {
				outs = append(outs, counter.AtLeast(k))
			}
			holds, _ := propagate(f, assignInputs(lits, set))
			for i, out := range outs {
				if holds[out] != (i < expected) {
					t.Fatalf("seed %d: %d >= %d: got %v, expected %v", seed, expected, i+1, holds[out], i < expected)
				}
			}
		}
	})
}

func TestSorterIsSmallerForLargeBounds(t *testing.T) {
	var sizes [2]int
	for i, method := range []pb.Method{pb.Totalizer, pb.Sorter} {
		f := new(wcnf.Formula)
		pb.NewEncoder(f, method).EncodeCardinality(newInputs(f, 2000)).AtLeast(1000)
		sizes[i] = f.Hard.Len()
	}
	if sizes[1] > sizes[0]/5 {
		t.Errorf("got %d sorter clauses, expected at most %d", sizes[1], sizes[0]/5)
	}
}

// generateSum returns up to five terms, and their sum for each assignment.
func generateSum(f *wcnf.Formula, seed uint64) (lits []cnf.Lit, terms []pb.Term, totals []uint64) {
	rng := testutil.NewRand(seed)
	lits = newInputs(f, int(seed%6))
	for _, l := range lits {
		weights := []uint64{rng.Uint64N(8), 6 * rng.Uint64N(9), rng.Uint64N(300), rng.Uint64() / 5}
		terms = append(terms, pb.Term{Lit: l, Weight: weights[seed/6%4]})
	}
	totals = make([]uint64, 1<<len(lits))
	for set := range totals {
		for i, term := range terms {
			totals[set] += uint64(set>>i&1) * term.Weight
		}
	}
	return lits, terms, totals
}

// checkEveryBound checks every assignment against each bound, which atMost encodes as clauses and assumptions.
func checkEveryBound(t *testing.T, lits []cnf.Lit, totals []uint64, atMost func(uint64) (*wcnf.Formula, []cnf.Lit)) {
	t.Helper()
	for _, total := range totals { // the result changes only at a reachable sum, so these bounds cover all cases
		for _, bound := range []uint64{total - 1, total} {
			f, assumptions := atMost(bound)
			for set, total := range totals {
				if _, ok := propagate(f, append(assignInputs(lits, uint(set)), assumptions...)); ok != (total <= bound) {
					t.Fatalf("sums %v: sum %d, bound %d: got satisfiable=%v, expected %v", totals, total, bound, ok, !ok)
				}
			}
		}
	}
}

func TestWatchdogMatchesSumForEveryInputAndBound(t *testing.T) {
	forEachMethod(t, func(t *testing.T, newEncoder func(cnf.Sink) *pb.Encoder) {
		for seed := range uint64(48) {
			f := new(wcnf.Formula)
			lits, terms, totals := generateSum(f, seed)
			sum := newEncoder(f).EncodeWatchdog(terms)
			checkEveryBound(t, lits, totals, func(bound uint64) (*wcnf.Formula, []cnf.Lit) { return f, sum.AtMost(bound) })
		}
	})
}

func TestAddersMatchSumForEveryInputAndBound(t *testing.T) {
	for seed := range uint64(48) {
		lits, terms, totals := generateSum(new(wcnf.Formula), seed)
		checkEveryBound(t, lits, totals, func(bound uint64) (*wcnf.Formula, []cnf.Lit) {
			f := &wcnf.Formula{NumVars: len(lits)}
			pb.EncodeAdderAtMost(f, terms, bound, true)
			return f, nil
		})
	}
}

func TestHighBoundNeedsNoMoreClausesThanLowBound(t *testing.T) {
	const n = 1000
	countClauses := func(k int) int {
		f := new(wcnf.Formula)
		lits := make([]cnf.Lit, n)
		for i := range lits {
			lits[i] = f.NewVar().Pos()
		}
		pb.NewEncoder(f, pb.Sorter).EncodeCardinality(lits).AtLeast(k)
		return f.Hard.Len()
	}
	if low, high := countClauses(5), countClauses(n-4); high > low {
		t.Errorf("got %d clauses for the high bound, expected at most %d", high, low)
	}
}
