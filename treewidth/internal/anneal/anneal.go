// Package anneal improves an elimination order by simulated annealing on its elimination tree. A move rotates a vertex
// above its parent. It changes only one subtree's neighborhood, so it takes a few bitset operations at any width.
package anneal

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/satchel/satchel/internal/bitset"
	"github.com/satchel/satchel/internal/graphutil"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
	"github.com/satchel/satchel/treewidth/cost"
)

type vertex = treewidth.Vertex

// MaxVertices is the size limit of the graph. The search stores two n-by-n bit matrices.
const MaxVertices = 1 << 13

// node is a vertex of the elimination tree. A link of -1 means none.
type node struct {
	parent, firstChild, nextSibling vertex
	boundary                        int32 // the row of tree.boundaries that holds the neighborhood of its subtree
	degree                          int32 // the size of that neighborhood
}

type tree struct {
	nodes         []node
	adjacent      bitset.Matrix
	boundaries    bitset.Matrix
	freeRow       int32   // the unused row of boundaries
	countByDegree []int32 // the number of vertices of each degree
	width         int32
	energy        []float32 // by degree
	rngState      uint64
	maxMoveLength uint64
	sizes         *bagSizes // nil for cost.Width, whose energy depends only on the degrees
	widestBags    []bitset.Set
	rowsRead      int        // bitset rows read since ticks were last added
	ticks         work.Ticks // further ticks since then
}

// Options configure one annealing run.
type Options struct {
	Temperature float64 // scales the initial temperature; typically in [0.2, 1]
	Budget      work.Ticks
	TargetWidth int // ends the run once the width is at most this; only for cost.Width
	// OnSample, if set, is called regularly while the width is TargetWidth+1, with the bags of that width.
	OnSample func(bags []bitset.Set)
}

// Improve anneals from start. It returns an order of the minimum cost found, preferring later ones, which have fewer
// large bags.
func Improve(
	g *treewidth.Graph, f cost.Function, start *treewidth.Elimination, o Options, rng *rand.Rand, clock *work.Clock,
) []treewidth.Vertex {
	t := newTree(g, start, rng.Uint64())
	t.maxMoveLength = params.AnnealMaxMoveLength.Get(clock)
	if !cost.IsWidth(f) {
		t.sizes = newBagSizes(t, f, clock)
	}
	n, words := len(t.nodes), bitset.CountWords(len(t.nodes))
	best, bestCost := slices.Clone(t.nodes), t.getCost()
	stages, begin := params.AnnealStages.Get(clock), clock.Ticks()
	for stage := 1; stage <= stages && n > 1; stage++ {
		progress := float64(stage) / float64(stages)
		if t.sizes != nil {
			t.sizes.setEnergy(o.Temperature, progress, clock)
		} else {
			t.setEnergy(int32(bestCost), computeBeta(o.Temperature, progress, clock), clock)
		}
		for end := begin + o.Budget*work.Ticks(stage)/work.Ticks(stages); clock.Ticks() < end; {
			for range 64 {
				t.applyRandomMove()
				if current := t.getCost(); current < bestCost {
					bestCost = current
					copy(best, t.nodes)
					t.ticks += work.Ticks(n / 16)
				}
			}
			if o.OnSample != nil && int(t.width) == o.TargetWidth+1 {
				t.reportWidestBags(o.OnSample)
			}
			hasTargetWidth := t.sizes == nil && int(bestCost) <= o.TargetWidth
			if !clock.AddTicks(t.ticks+work.Ticks(64+t.rowsRead*(10+words)/14)) || hasTargetWidth {
				return extractOrder(best)
			}
			t.rowsRead, t.ticks = 0, 0
		}
		if t.getCost() == bestCost {
			copy(best, t.nodes)
		}
	}
	return extractOrder(best)
}

func (t *tree) reportWidestBags(onSample func([]bitset.Set)) {
	t.widestBags = t.widestBags[:0]
	for v, x := range t.nodes {
		if x.degree == t.width {
			t.boundaries.Row(x.boundary).Add(vertex(v))
			t.widestBags = append(t.widestBags, t.boundaries.Row(x.boundary))
		}
	}
	onSample(t.widestBags)
	for v, x := range t.nodes {
		t.boundaries.Row(x.boundary).Remove(vertex(v))
	}
	t.ticks += work.Ticks(len(t.nodes))
}

// computeBeta returns the inverse temperature once the fraction progress of the budget is used.
func computeBeta(temperature, progress float64, clock *work.Clock) float64 {
	return params.AnnealFinalBeta.Get(clock) * math.Pow(params.AnnealCoolingRange.Get(clock)*temperature, progress-1)
}

// computeEnergyScale returns the size difference over which the exponential energy term changes by a factor of e.
func computeEnergyScale(largestSize float64, clock *work.Clock) float64 {
	return params.AnnealEnergyScale.Get(clock) * math.Sqrt(largestSize/30)
}

// maxEnergyExponent limits the slope of the energy of a bag that is much larger than the current cost.
const maxEnergyExponent = 5

// getCost returns a number that increases with the cost of the current tree.
func (t *tree) getCost() float64 {
	if t.sizes != nil {
		return t.sizes.total
	}
	return float64(t.width)
}

func newTree(g *treewidth.Graph, e *treewidth.Elimination, seed uint64) *tree {
	n := g.NumVertices()
	t := &tree{
		nodes: slices.Repeat([]node{{firstChild: -1, nextSibling: -1}}, n), adjacent: graphutil.BuildMatrix(g),
		boundaries: bitset.NewMatrix(n+1, n), freeRow: int32(n), countByDegree: make([]int32, n+1),
		width: int32(e.Width), energy: make([]float32, n+1), rngState: seed,
	}
	eliminated := bitset.New(n)
	for _, v := range e.Order {
		x, boundary := &t.nodes[v], t.boundaries.Row(v)
		x.parent, x.boundary, x.degree = e.Parent[v], v, e.Degree[v]
		t.countByDegree[x.degree]++
		eliminated.Add(v)
		boundary.Or(t.adjacent.Row(v))
		boundary.AndNot(eliminated)
		if x.parent >= 0 {
			t.boundaries.Row(x.parent).Or(boundary)
			t.addChild(x.parent, v)
		}
	}
	return t
}

func (t *tree) addChild(parent, child vertex) {
	t.nodes[child].parent, t.nodes[child].nextSibling = parent, t.nodes[parent].firstChild
	t.nodes[parent].firstChild = child
}

// setEnergy tabulates the energy of a vertex by degree. A linear term penalizes every degree, and an exponential term
// penalizes degrees close to width.
func (t *tree) setEnergy(width int32, inverseTemperature float64, clock *work.Clock) {
	slope, scale := params.AnnealEnergySlope.Get(clock), computeEnergyScale(float64(width), clock)
	sum := 0.0
	for degree := range t.energy {
		sum += inverseTemperature * (slope + math.Exp(min(float64(int32(degree)-width)/scale, maxEnergyExponent)))
		t.energy[degree] = float32(sum)
	}
}

// drawRandom implements the wyrand generator.
func (t *tree) drawRandom() uint64 {
	t.rngState += 0xa0761d6478bd642f
	high, low := bits.Mul64(t.rngState, t.rngState^0xe7037ed1a0b428db)
	return high ^ low
}

// sampleThreshold returns the Metropolis threshold for an energy increase: -ln(u) for a uniform u in (0, 1),
// approximated from the floating-point representation of u.
func (t *tree) sampleThreshold() float32 {
	u := float32(t.drawRandom()>>40 | 1)
	return float32(int32(24+127)<<23-int32(math.Float32bits(u))) * (math.Ln2 / (1 << 23))
}

// applyRandomMove rotates a random vertex up or down a random number of times, or until a rotation is rejected. Single
// rotations would be a random walk, which needs quadratic time to move a vertex across a separator.
func (t *tree) applyRandomMove() {
	r := t.drawRandom()
	v, steps := vertex(r>>32*uint64(len(t.nodes))>>32), 1+int(r>>8&0xffff*t.maxMoveLength>>16)
	for ; steps > 0; steps-- {
		child := v
		if r&1 == 0 {
			child = t.nodes[v].firstChild
			if child < 0 {
				return
			}
			if next := t.nodes[child].nextSibling; next >= 0 && t.drawRandom()&1 == 0 {
				child = next
			}
		}
		if t.nodes[child].parent < 0 || !t.tryRotation(child) {
			return
		}
	}
}

// tryRotation swaps v with its parent p if the Metropolis test accepts. p keeps its other children and becomes the
// parent of each child of v whose boundary contains p. v inherits the tree position and boundary of p.
func (t *tree) tryRotation(v vertex) bool {
	nodes := t.nodes
	x := &nodes[v]
	p := x.parent
	y := &nodes[p]
	boundary, outer, parentNeighbors := t.boundaries.Row(t.freeRow), t.boundaries.Row(y.boundary), t.adjacent.Row(p)
	outer, parentNeighbors = outer[:len(boundary)], parentNeighbors[:len(boundary)]
	for i := range boundary {
		boundary[i] = outer[i] & parentNeighbors[i]
	}
	t.rowsRead += 3
	lowerChildDegree, upperChildDegree := int32(0), int32(0) // the maxima after the rotation, for p and v without p
	for c := y.firstChild; c >= 0; c = nodes[c].nextSibling {
		if c != v {
			boundary.Or(t.boundaries.Row(nodes[c].boundary))
			lowerChildDegree = max(lowerChildDegree, nodes[c].degree)
			t.rowsRead++
		}
	}
	for c := x.firstChild; c >= 0; c = nodes[c].nextSibling {
		if row := t.boundaries.Row(nodes[c].boundary); row.Has(p) {
			boundary.Or(row)
			lowerChildDegree = max(lowerChildDegree, nodes[c].degree)
		} else {
			upperChildDegree = max(upperChildDegree, nodes[c].degree)
		}
		t.rowsRead++
	}
	boundary.Remove(p)
	boundary.Add(v)
	degree := int32(boundary.Len())
	if t.sizes != nil {
		lower := candidateBag{p, boundary, lowerChildDegree <= degree}
		upper := candidateBag{v, outer, max(upperChildDegree, degree) <= y.degree}
		if !t.sizes.tryReplacement(lower, upper) {
			return false
		}
	} else if degree > x.degree && t.energy[degree]-t.energy[x.degree] > t.sampleThreshold() {
		return false
	}

	t.countByDegree[x.degree]--
	t.countByDegree[degree]++
	for t.width = max(t.width, degree); t.countByDegree[t.width] == 0; {
		t.width--
	}
	x.boundary, y.boundary, t.freeRow = y.boundary, t.freeRow, x.boundary
	x.degree, y.degree = y.degree, degree
	*t.findLink(v) = x.nextSibling
	if y.parent >= 0 {
		*t.findLink(p) = v
	}
	child := x.firstChild
	x.parent, x.nextSibling, x.firstChild = y.parent, y.nextSibling, -1
	for child >= 0 {
		next := nodes[child].nextSibling
		if t.boundaries.Row(nodes[child].boundary).Has(p) {
			t.addChild(p, child)
		} else {
			t.addChild(v, child)
		}
		child = next
	}
	t.addChild(v, p)
	t.rowsRead += 3
	return true
}

// findLink returns the link that points to v in its parent's child list.
func (t *tree) findLink(v vertex) *vertex {
	link := &t.nodes[t.nodes[v].parent].firstChild
	for *link != v {
		link = &t.nodes[*link].nextSibling
	}
	return link
}

// extractOrder returns an elimination order of the tree, in which each vertex precedes its parent.
func extractOrder(nodes []node) []vertex {
	var list []vertex
	for v, x := range nodes {
		if x.parent < 0 {
			list = append(list, vertex(v))
		}
	}
	for i := 0; i < len(list); i++ {
		for c := nodes[list[i]].firstChild; c >= 0; c = nodes[c].nextSibling {
			list = append(list, c)
		}
	}
	slices.Reverse(list)
	return list
}
