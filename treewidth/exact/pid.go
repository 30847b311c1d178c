// Package exact decides whether a graph has a given treewidth, by positive-instance-driven dynamic programming (Tamaki,
// ESA 2017).
//
// A block is a connected vertex set together with its separator. It is feasible if it has a decomposition within the
// width that has the separator in one bag. The search builds larger feasible blocks (I-blocks) from smaller ones, and
// never generates the far more numerous infeasible ones. "Clique" below means a potential maximal clique (PMC).
package exact

import (
	"slices"

	"github.com/satchel/satchel/internal/bitset"
	"github.com/satchel/satchel/internal/graphutil"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
)

type vertex = treewidth.Vertex

// MaxVertices is the size limit of the graph. For larger graphs Decide returns sat.Unknown.
const MaxVertices = 1 << 12

// States of a candidate bag.
const (
	processed     uint8 = iota
	pendingOBlock       // it has a full component that is not yet registered as an O-block
)

const noClique int32 = -1

// Search is a resumable decision of one width, for a connected graph of at most MaxVertices vertices.
type Search struct {
	splitter
	clock       *work.Clock
	maxBagSize  int
	seededCount int // the vertices whose closed neighborhoods have been examined
	stopped     bool

	candidates bitset.Table // the vertex sets examined as bags
	states     []uint8

	blocks           bitset.Table
	supportingClique []int32 // by block: the clique that proves it feasible, or noClique
	waiting          []int32 // by block: the head of its list of dependent cliques in waits
	waits            []waitEntry
	unpropagated     []int32   // the feasible blocks whose dependent cliques are not yet rechecked
	ready            [][]int32 // by size: the feasible blocks not yet passed to processIBlock
	maxReadySize     int
	root             int32

	// An O-block is an outbound block whose separator is a union of separators of feasible blocks.
	oBlocks    sieve
	unextended []int32 // the O-blocks not yet passed to extendOBlock
	oBlockSets bitset.Matrix
	oBlockRow  []int32 // by candidate: its row in oBlockSets

	candidate, crib, block, separator bitset.Set
	matches                           []int32
	tile                              tile
}

type waitEntry struct{ clique, next int32 }

// Decide searches for an elimination order of at most the given width. It returns sat.Unsat if there is none, and
// sat.Unknown if budget or the memory limit is exceeded, or if clock stops.
func Decide(g *treewidth.Graph, width int, budget work.Ticks, clock *work.Clock) ([]treewidth.Vertex, sat.Status) {
	n := g.NumVertices()
	switch {
	case width >= n-1:
		return slices.Collect(g.Vertices()), sat.Sat
	case n > MaxVertices:
		return nil, sat.Unknown
	}
	var order []vertex
	end, subgraphs := clock.Ticks()+budget, graphutil.NewSubgraphBuilder(g)
	for _, vertices := range g.Components() {
		s := NewSearch(subgraphs.BuildTorso(vertices, nil), width, clock)
		if status := s.Run(end - clock.Ticks()); status != sat.Sat {
			return nil, status
		}
		for _, v := range s.ExtractOrder() {
			order = append(order, vertices[v])
		}
	}
	return order, sat.Sat
}

// NewSearch returns a search for an order of g of at most the given width.
func NewSearch(g *treewidth.Graph, width int, clock *work.Clock) *Search {
	n := g.NumVertices()
	s := &Search{
		splitter: splitter{
			adjacent: graphutil.BuildMatrix(g), all: bitset.New(n), unvisited: bitset.New(n),
			frontier: bitset.New(n), ticks: work.Ticks(1000 + 4*g.NumEdges()),
		},
		clock: clock, maxBagSize: width + 1, candidates: bitset.NewTable(n), blocks: bitset.NewTable(n), root: noClique,
		ready: make([][]int32, n+1), oBlocks: sieve{n: n, frequency: make([]int32, n)},
		candidate: bitset.New(n), crib: bitset.New(n), block: bitset.New(n), separator: bitset.New(n),
		oBlockSets: bitset.NewMatrix(0, n),
	}
	for v := range g.Vertices() {
		s.all.Add(v)
	}
	return s
}

// CountBytes returns the size of the content of the tables.
func (s *Search) CountBytes() uint64 {
	return uint64((int(s.candidates.Len())+int(s.blocks.Len()))*(8*len(s.all)+24) + 24*len(s.oBlockSets.Data()))
}

// GetMaxBytes returns the limit on CountBytes. The tables grow by doubling, so their peak is up to three times that.
func GetMaxBytes(clock *work.Clock) uint64 {
	return min(params.TWPIDMaxBytes.Get(clock), clock.MemoryBudget()/6)
}

func (s *Search) shouldContinue() bool {
	ticks := s.ticks
	s.ticks = 0
	outOfMemory := s.CountBytes() > GetMaxBytes(s.clock)
	s.stopped = s.stopped || !s.clock.AddTicks(ticks) || outOfMemory
	return !s.stopped && s.root == noClique
}

// SuggestBag examines a vertex set before its turn. The bags of a minimal triangulation of almost the width make most
// of its blocks feasible at once, as in Tamaki's heuristic PID. It returns false if it finds that bag is not a clique.
func (s *Search) SuggestBag(bag bitset.Set) (isCandidate bool) {
	copy(s.candidate, bag)
	isCandidate = !s.shouldContinue() || s.processCandidate(false)
	s.propagateFeasibility()
	return isCandidate
}

// propagateFeasibility rechecks the cliques that depend on the new feasible blocks.
func (s *Search) propagateFeasibility() {
	for len(s.unpropagated) > 0 && s.root == noClique {
		id := s.unpropagated[len(s.unpropagated)-1]
		s.unpropagated = s.unpropagated[:len(s.unpropagated)-1]
		for w := s.waiting[id]; w >= 0; w = s.waits[w].next {
			s.findComponents(s.candidates.Get(s.waits[w].clique))
			s.checkSupport(s.waits[w].clique)
		}
	}
}

// Run continues the search for about budget ticks. Its result is as for Decide.
func (s *Search) Run(budget work.Ticks) sat.Status {
	end := s.clock.Ticks() + budget
	for ; s.seededCount < len(s.ready)-1 && s.shouldContinue(); s.seededCount++ {
		v := vertex(s.seededCount)
		copy(s.candidate, s.adjacent.Row(v))
		s.candidate.Add(v)
		s.processCandidate(false)
	}
	s.propagateFeasibility()
	// Process the largest blocks first, which finds a root sooner if one exists.
	for s.maxReadySize > 0 && s.shouldContinue() && s.clock.Ticks() < end {
		ready := s.ready[s.maxReadySize]
		if len(ready) == 0 {
			s.maxReadySize--
			continue
		}
		s.ready[s.maxReadySize] = ready[:len(ready)-1]
		s.processIBlock(ready[len(ready)-1])
		s.propagateFeasibility()
	}
	switch {
	case s.root != noClique:
		return sat.Sat
	case s.stopped || s.maxReadySize > 0:
		return sat.Unknown
	}
	return sat.Unsat
}

// processIBlock rechecks the cliques that depend on the new feasible block id. It then generates a candidate for each
// O-block that contains the block and has enough margin: the union of their separators.
func (s *Search) processIBlock(id int32) {
	copy(s.block, s.blocks.Get(id))
	clear(s.separator)
	s.addNeighbors(s.separator, s.block)
	s.separator.AndNot(s.block)

	var ticks work.Ticks
	s.matches, ticks = s.oBlocks.findBlocks(s.matches[:0], s.block.First(), s.separator, &s.tile)
	s.ticks += ticks + work.Ticks(4*len(s.matches))
	copy(s.candidate, s.separator)
	s.processCandidate(true)
	for _, oBlock := range s.matches {
		// The block is connected and has a vertex in the O-block, so the O-block contains the block unless the block
		// intersects the O-block's separator.
		separator := s.candidates.Get(oBlock)
		if separator.CountCommon(s.block) == 0 && s.shouldContinue() {
			copy(s.candidate, separator)
			s.candidate.Or(s.separator)
			s.processCandidate(true)
		}
	}
	for len(s.unextended) > 0 && s.shouldContinue() {
		oBlock := s.unextended[len(s.unextended)-1]
		s.unextended = s.unextended[:len(s.unextended)-1]
		s.extendOBlock(oBlock)
	}
}

// extendOBlock generates a candidate for each v in oBlock's separator: that separator plus v's neighbors in oBlock.
func (s *Search) extendOBlock(oBlock int32) {
	separator, inside := s.candidates.Get(oBlock), s.oBlockSets.Row(s.oBlockRow[oBlock])
	margin := s.maxBagSize - separator.Len()
	for v := range separator.All() {
		s.ticks += 2
		if inside.CountCommon(s.adjacent.Row(v)) <= margin {
			copy(s.candidate, inside)
			s.candidate.And(s.adjacent.Row(v))
			s.candidate.Or(separator)
			s.processCandidate(false)
		}
	}
}

// processCandidate tests whether s.candidate is a clique, and returns false if it finds that it is not. If isUnion is
// set, s.candidate is a union of separators of feasible blocks, and its largest full component, if any, is registered
// as an O-block.
func (s *Search) processCandidate(isUnion bool) bool {
	size := s.candidate.Len()
	if size > s.maxBagSize {
		return true
	}
	s.ticks += 12
	id, added := s.candidates.Intern(s.candidate)
	if added {
		s.states, s.oBlockRow = append(s.states, processed), append(s.oBlockRow, -1)
	} else if !isUnion || s.states[id] == processed {
		return true
	}
	s.findComponents(s.candidate)
	switch full := s.findLargestFull(size); {
	case full == nil:
		if s.isCliquish(s.candidate) {
			s.checkSupport(id)
			return true
		}
	case size == s.maxBagSize:
	case isUnion:
		s.states[id], s.oBlockRow[id] = processed, int32(len(s.oBlockSets.Data())/len(s.all))
		s.oBlockSets.Append(full.inside)
		s.oBlocks.add(id, full.inside, s.candidate, s.maxBagSize-size)
		s.unextended = append(s.unextended, id)
		s.ticks += work.Ticks(10 + 64*len(s.all) - full.size)
	default:
		s.states[id] = pendingOBlock
	}
	return false
}

func (s *Search) internBlock(set bitset.Set) int32 {
	s.ticks += 12
	id, added := s.blocks.Intern(set)
	if added {
		s.supportingClique, s.waiting = append(s.supportingClique, noClique), append(s.waiting, -1)
	}
	return id
}

// checkSupport marks the crib of clique as feasible if all components within the crib are feasible. Otherwise it adds
// clique to the waiting list of the first component not yet feasible. Call s.findComponents(clique) first.
func (s *Search) checkSupport(clique int32) {
	outlet := s.orientClique(s.candidates.Get(clique), s.crib)
	crib := s.internBlock(s.crib)
	if s.supportingClique[crib] != noClique {
		return
	}
	for _, c := range s.components {
		if !s.crib.Has(c.first) {
			continue
		}
		if id := s.internBlock(c.inside); s.supportingClique[id] == noClique {
			s.waits = append(s.waits, waitEntry{clique, s.waiting[id]})
			s.waiting[id] = int32(len(s.waits) - 1)
			return
		}
	}
	s.supportingClique[crib] = clique
	if outlet == nil {
		s.root = crib
		return
	}
	size := s.crib.Len()
	s.unpropagated = append(s.unpropagated, crib)
	s.ready[size], s.maxReadySize = append(s.ready[size], crib), max(s.maxReadySize, size)
}

// ExtractOrder reconstructs the elimination order from the supporting cliques, starting at the root.
func (s *Search) ExtractOrder() (order []treewidth.Vertex) {
	for blocks := []int32{s.root}; len(blocks) > 0; {
		id := blocks[len(blocks)-1]
		blocks = blocks[:len(blocks)-1]
		block, clique := s.blocks.Get(id), s.candidates.Get(s.supportingClique[id])
		for v := range clique.All() {
			if block.Has(v) {
				order = append(order, v)
			}
		}
		s.findComponents(clique)
		for _, c := range s.components {
			if block.Has(c.first) {
				blocks = append(blocks, s.internBlock(c.inside))
			}
		}
	}
	slices.Reverse(order)
	return order
}
