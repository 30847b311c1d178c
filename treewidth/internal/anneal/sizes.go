package anneal

import (
	"cmp"
	"math"
	"slices"

	"github.com/satchel/satchel/internal/bitset"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth/cost"
)

// bagSizes is the energy and the cost of a tree under a function other than cost.Width.
type bagSizes struct {
	*tree
	function cost.Function
	bags     []bagState // by vertex
	// total is the sum of the bags' terms. peakTotal is its maximum since it was last summed, and bounds its error.
	total, peakTotal float64
	initialSize      float64 // the largest size at the start
	// isAdditive is that of function. Otherwise the terms grow so fast with the size that total orders trees by their
	// largest size, and then by the number of such bags.
	isAdditive bool

	beta, slope, degreeSlope, scale, referenceSize float64
}

type bagState struct {
	size, energy, term float64
	isMaximal          bool
}

// candidateBag is a vertex and its boundary after a rotation.
type candidateBag struct {
	v         vertex
	boundary  bitset.Set
	isMaximal bool // no child's bag contains it
}

func newBagSizes(t *tree, f cost.Function, clock *work.Clock) *bagSizes {
	s := &bagSizes{tree: t, function: f, bags: make([]bagState, len(t.nodes)), isAdditive: f.IsAdditive()}
	for v, x := range t.nodes {
		candidate := candidateBag{vertex(v), t.boundaries.Row(x.boundary), true}
		for c := x.firstChild; c >= 0; c = t.nodes[c].nextSibling {
			candidate.isMaximal = candidate.isMaximal && t.nodes[c].degree <= x.degree
		}
		s.bags[v] = s.measureBag(candidate)
		if !clock.AddTicks(t.ticks) {
			break
		}
		s.initialSize, t.ticks = max(s.initialSize, s.bags[v].size), 0
	}
	for v := range s.bags {
		s.setTerm(&s.bags[v])
	}
	s.sumTerms()
	return s
}

func (s *bagSizes) measureBag(c candidateBag) bagState {
	c.boundary.Add(c.v)
	size, ticks := s.function.EstimateBag(c.boundary)
	c.boundary.Remove(c.v)
	s.ticks += ticks + 6
	return bagState{size: size, isMaximal: c.isMaximal || !s.isAdditive}
}

func (s *bagSizes) setTerm(b *bagState) {
	const bitsPerSize, maxExponent = 14, 900 // 2^14 exceeds MaxVertices
	exponent := b.size - s.initialSize
	if !s.isAdditive {
		exponent *= bitsPerSize
	}
	b.term = 0
	if b.isMaximal {
		b.term = math.Exp2(min(exponent, maxExponent))
	}
}

func (s *bagSizes) sumTerms() {
	s.total = 0
	for _, b := range s.bags {
		s.total += b.term
	}
	s.peakTotal = s.total
	s.ticks += work.Ticks(len(s.bags) / 4)
}

// setEnergy sets the temperature and the shape of the energy, which has a linear and an exponential term as for
// cost.Width. For an additive function, the exponential term approaches the bag's share of the cost.
func (s *bagSizes) setEnergy(temperature, progress float64, clock *work.Clock) {
	s.referenceSize = slices.MaxFunc(s.bags, func(a, b bagState) int { return cmp.Compare(a.size, b.size) }).size
	s.referenceSize = min(s.referenceSize, s.initialSize)
	s.beta, s.scale = computeBeta(temperature, progress, clock), computeEnergyScale(max(s.referenceSize, 1), clock)
	s.slope, s.degreeSlope = params.AnnealEnergySlope.Get(clock), params.AnnealCoverDegreeSlope.Get(clock)
	if s.isAdditive {
		quenching := math.Pow(progress, params.AnnealQuenchExponent.Get(clock))
		s.beta *= params.AnnealAdditiveBeta.Get(clock) * math.Pow(params.AnnealQuenchRange.Get(clock), quenching)
		s.scale = max(s.scale, math.Log2E)
		s.scale *= math.Pow(math.Log2E/s.scale, quenching)
		s.slope, s.degreeSlope = params.AnnealAdditiveSlope.Get(clock)*(1-quenching), 0
	} else {
		s.beta *= params.AnnealCoverBeta.Get(clock)
	}
	for v := range s.bags {
		s.setBagEnergy(&s.bags[v])
	}
	s.ticks += work.Ticks(4 * len(s.bags))
}

func (s *bagSizes) setBagEnergy(b *bagState) {
	b.energy = float64(s.slope * b.size)
	if b.isMaximal {
		exponent := (b.size - s.referenceSize) / s.scale
		b.energy += float64(s.scale * math.Exp(min(exponent, maxEnergyExponent)) * (1 + max(exponent-maxEnergyExponent, 0)))
	}
}

// tryReplacement applies the Metropolis test to the bags after a rotation, and stores their sizes if it accepts.
func (s *bagSizes) tryReplacement(lower, upper candidateBag) bool {
	newLower, newUpper := s.measureBag(lower), s.measureBag(upper)
	oldLower, oldUpper := &s.bags[upper.v], &s.bags[lower.v]
	s.setBagEnergy(&newLower)
	s.setBagEnergy(&newUpper)
	increase := newLower.energy + newUpper.energy - oldLower.energy - oldUpper.energy
	if s.degreeSlope != 0 {
		increase += float64(s.degreeSlope * float64(lower.boundary.Len()-int(s.nodes[upper.v].degree)))
	}
	if increase > 0 && float32(s.beta*increase) > s.sampleThreshold() {
		return false
	}
	s.setTerm(&newLower)
	s.setTerm(&newUpper)
	s.total += newLower.term + newUpper.term - (oldLower.term + oldUpper.term)
	s.peakTotal = max(s.peakTotal, s.total)
	s.bags[lower.v], s.bags[upper.v] = newLower, newUpper
	if s.total < s.peakTotal*0x1p-30 {
		s.sumTerms()
	}
	return true
}
