package testutil

import (
	"math"
	"math/rand/v2"
	"os"
	"strconv"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
)

// minSeedCount is the minimum result of SeedCount under SATCHEL_SEEDS. Slow tests divide the count by up to this
// number, and must still run one case.
const minSeedCount = 20

// GetSeedCount returns the number of random cases that a test runs: the value of the environment variable
// SATCHEL_SEEDS, but at least minSeedCount, or defaultCount if it is not set.
func GetSeedCount(defaultCount int) uint64 {
	if n, err := strconv.ParseUint(os.Getenv("SATCHEL_SEEDS"), 10, 64); err == nil {
		return max(n, minSeedCount)
	}
	return uint64(defaultCount)
}

// NewRand returns a deterministic random number generator for seed.
func NewRand(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 7)) }

// RandomClause returns random literals, which may repeat or be complementary.
func RandomClause(rng *rand.Rand, numVars, size int) []cnf.Lit {
	lits := make([]cnf.Lit, size)
	for i := range lits {
		lits[i] = cnf.Lit(rng.IntN(2 * numVars))
	}
	return lits
}

// RandomAtMost returns a constraint that a random assignment usually satisfies. Its literals may repeat.
func RandomAtMost(rng *rand.Rand, numVars int) wcnf.AtMost {
	c := wcnf.AtMost{Lits: RandomClause(rng, numVars, 1+rng.IntN(min(2*numVars, 24)))}
	maxWeight := []int64{1, 1, 4, 100, 1 << 35, math.MaxInt64 / int64(len(c.Lits))}[rng.IntN(6)]
	var total int64
	for range c.Lits {
		weight := 1 + rng.Int64N(maxWeight) - rng.Int64N(20)/19
		c.Weights, total = append(c.Weights, weight), total+weight
	}
	c.Bound = int64(float64(total) * (0.3 + 0.45*rng.Float64()))
	return c
}

// AddRandomAtMosts adds up to 6 at-most constraints to f.
func AddRandomAtMosts(f *wcnf.Formula, seed uint64) {
	rng := NewRand(^seed)
	for range 1 + rng.IntN(6) {
		f.AtMosts = append(f.AtMosts, RandomAtMost(rng, f.NumVars))
	}
}

// newWeightGenerator returns a generator of weights up to maxWeight, from one of several distributions. The sum of
// all generated weights is at most wcnf.MaxWeightSum.
func newWeightGenerator(rng *rand.Rand, maxWeight uint64) func() uint64 {
	kind, remaining := rng.IntN(7), uint64(wcnf.MaxWeightSum)
	return func() uint64 {
		var w uint64
		switch kind {
		case 0, 1:
			w = 1
		case 2:
			w = rng.Uint64N(6)
		case 3:
			w = 1 + rng.Uint64N(1000)
		case 4: // lexicographic levels
			w = (1 + rng.Uint64N(3)) << (16 * rng.IntN(4))
		case 5:
			w = rng.Uint64N(1<<rng.IntN(63) + 1)
		case 6: // differences below the precision of float64
			w = 1<<(58+4*rng.IntN(2)) - rng.Uint64N(4)
		}
		if w > maxWeight {
			w %= maxWeight
		}
		if w > remaining {
			w = min(rng.Uint64N(4), remaining)
		}
		remaining -= w
		return w
	}
}

// RandomFormula returns a formula of a random problem class, with up to maxVars variables and weights up to maxWeight.
func RandomFormula(seed uint64, maxVars int, maxWeight uint64) *wcnf.Formula {
	rng := NewRand(seed)
	n := max(1+rng.IntN(maxVars), 1+rng.IntN(maxVars))
	f, drawWeight := &wcnf.Formula{NumVars: n}, newWeightGenerator(rng, maxWeight)
	drawLits := func(size int, value bool) []cnf.Lit {
		lits := RandomClause(rng, n, size)
		for i, l := range lits {
			lits[i] = l.Var().Lit(value)
		}
		return lits
	}
	addSoftUnits := func(value bool) {
		for v := range cnf.Var(n) {
			f.AddSoft(drawWeight(), v.Lit(value))
		}
	}
	switch rng.IntN(6) {
	case 0: // set cover
		for range rng.IntN(3 * n) {
			f.AddClause(drawLits(2+rng.IntN(4), true)...)
		}
		addSoftUnits(false)
	case 1: // independent set
		for range rng.IntN(3 * n) {
			f.AddClause(drawLits(2, false)...)
		}
		addSoftUnits(true)
	case 2: // maximum cut
		for range rng.IntN(3 * n) {
			edge, w := drawLits(2, true), drawWeight()/2
			f.AddSoft(w, edge...)
			f.AddSoft(w, cnf.Negate(edge)...)
		}
	case 3: // Max-2-SAT and Max-3-SAT
		size := 2 + rng.IntN(2)
		for range rng.IntN(3 * size * n) {
			f.AddSoft(drawWeight(), RandomClause(rng, n, size)...)
		}
	case 4: // Max-Ones over 3-SAT
		for range rng.IntN(4 * n) {
			f.AddClause(RandomClause(rng, n, 3)...)
		}
		addSoftUnits(true)
	default: // unstructured, including empty clauses
		for range rng.IntN(2 * n) {
			f.AddClause(RandomClause(rng, n, max(rng.IntN(5), rng.IntN(4), min(rng.IntN(20), 1)))...)
		}
		for range rng.IntN(4 * n) {
			f.AddSoft(drawWeight(), RandomClause(rng, n, rng.IntN(5))...)
		}
	}
	if seed%8 == 7 {
		softenHardClauses(f, maxWeight)
	}
	return f
}

// softenHardClauses makes each hard clause soft, with the sum of the soft weights or one more as its weight. It does
// nothing if that sum reaches maxWeight or 2^50.
func softenHardClauses(f *wcnf.Formula, maxWeight uint64) {
	var sum uint64
	for _, w := range f.Weights {
		sum += w
	}
	if sum >= min(maxWeight, 1<<50) {
		return
	}
	for _, clause := range f.Hard.All() {
		f.AddSoft(sum+uint64(f.Hard.Len()%2), clause...)
	}
	f.Hard = cnf.Clauses{}
}

// HardRandomFormula returns a random Max-3-SAT formula. Every assignment is a model, and no solver can prove the
// optimum within the duration of a test.
func HardRandomFormula() *wcnf.Formula {
	rng, f := NewRand(0), new(wcnf.Formula)
	for range 4000 {
		f.AddSoft(1, RandomClause(rng, 400, 3)...)
	}
	return f
}
