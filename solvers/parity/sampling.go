package parity

import (
	"math/rand/v2"
	"slices"
)

// sampler finds models by information set decoding: it changes the information set by random pivots (Canteaut and
// Chabaud, IEEE Trans. Inf. Theory 1998), and tries all solutions with few true non-basic variables (Lee and Brickell,
// Eurocrypt 1988).
type sampler struct {
	informationSet
	rng  *rand.Rand
	rows []int32 // temporary
}

// newSampler takes ownership of t, which must have a column.
func newSampler(s *system, t *tableau) *sampler {
	set := informationSet{system: s, tableau: t, columnCosts: slices.Repeat([]uint64{1}, len(t.columns))}
	return &sampler{informationSet: set, rng: rand.New(rand.NewPCG(s.run.Seed, 0))}
}

func (s *sampler) getLowerBound() uint64 { return 0 }

func (s *sampler) estimateStepTicks() float64 { return 0 }

func (s *sampler) runStep() {
	const pivotCount, maxColumnsForPairs = 8, 128
	for range pivotCount {
		j := s.rng.IntN(len(s.columns))
		s.rows = s.columns[j].AppendTo(s.rows[:0])
		if len(s.rows) == 0 {
			continue
		}
		// Of two random basic variables, the one with the higher weight leaves the basis, since it is more likely to be
		// false in an optimum.
		i, other := s.rows[s.rng.IntN(len(s.rows))], s.rows[s.rng.IntN(len(s.rows))]
		if s.weights[s.basicVars[other]] > s.weights[s.basicVars[i]] {
			i = other
		}
		s.pivot(i, j, s.run.Clock)
	}
	s.updateRowWeights()
	maxTrueCount := uint64(1)
	if len(s.columns) <= maxColumnsForPairs {
		maxTrueCount = 2
	}
	s.enumerateBelow(maxTrueCount + 1)
}
