package exact

import (
	"math/bits"
	"slices"

	"github.com/satchel/satchel/internal/bitset"
	"github.com/satchel/satchel/solvers/work"
)

// component is a connected component of the graph minus a vertex set. Its separator is its open neighborhood.
type component struct {
	inside, separator   bitset.Set
	size, separatorSize int
	first               vertex
}

// isLarger orders components by size, then by first vertex. The largest full component of a separator is its outbound
// one, which is on the side of the root. The root is thus a centroid, so inbound blocks have at most n/2 vertices.
func isLarger(size int, first vertex, otherSize int, otherFirst vertex) bool {
	return size > otherSize || size == otherSize && first < otherFirst
}

// splitter computes the components of the graph minus a vertex set.
type splitter struct {
	adjacent            bitset.Matrix
	all                 bitset.Set
	components          []component
	pool                []component // reusable components with allocated bitsets
	unvisited, frontier bitset.Set
	ticks               work.Ticks
}

// findComponents sets s.components to the components of the graph minus removed. They are valid until the next call.
func (s *splitter) findComponents(removed bitset.Set) {
	unvisited, frontier := s.unvisited, s.frontier[:len(s.unvisited)]
	copy(unvisited, s.all)
	unvisited.AndNot(removed)
	s.components = s.components[:0]
	for first := unvisited.First(); first >= 0; first = unvisited.First() {
		if len(s.components) == len(s.pool) {
			s.pool = append(s.pool, component{inside: slices.Clone(unvisited), separator: slices.Clone(unvisited)})
		}
		c := s.pool[len(s.components)]
		reached := c.separator[:len(unvisited)]
		copy(c.inside, unvisited)
		clear(reached)
		reached.Add(first)
		for grown := true; grown; {
			grown = false
			for i := range unvisited {
				frontier[i] = reached[i] & unvisited[i]
				unvisited[i] &^= frontier[i]
				grown = grown || frontier[i] != 0
			}
			s.addNeighbors(reached, frontier)
		}
		c.inside.AndNot(unvisited)
		reached.And(removed)
		c.size, c.separatorSize, c.first = c.inside.Len(), reached.Len(), first
		s.components = append(s.components, c)
		s.ticks += work.Ticks(10 + c.size*(len(unvisited)+2)/10)
	}
}

// addNeighbors adds the neighbors of vertices to the set to. It accumulates four words at a time in registers.
func (s *splitter) addNeighbors(to, vertices bitset.Set) {
	rows, words := s.adjacent.Data(), len(to)
	offset := 0
	for ; offset+4 <= words; offset += 4 {
		var a, b, c, d uint64
		for i, w := range vertices {
			for ; w != 0; w &= w - 1 {
				row := (*[4]uint64)(rows[(i<<6+bits.TrailingZeros64(w))*words+offset:])
				a, b, c, d = a|row[0], b|row[1], c|row[2], d|row[3]
			}
		}
		to[offset], to[offset+1], to[offset+2], to[offset+3] = to[offset]|a, to[offset+1]|b, to[offset+2]|c, to[offset+3]|d
	}
	if offset < words {
		second, third := min(offset+1, words-1), words-1
		var a, b, c uint64
		for i, w := range vertices {
			for ; w != 0; w &= w - 1 {
				row := (i<<6 + bits.TrailingZeros64(w)) * words
				a, b, c = a|rows[row+offset], b|rows[row+second], c|rows[row+third]
			}
		}
		to[offset] |= a
		to[second] |= b
		to[third] |= c
	}
}

// findLargestFull returns the largest full component in s.components, or nil. size is that of the removed set.
func (s *splitter) findLargestFull(size int) (best *component) {
	for i := range s.components {
		c := &s.components[i]
		if c.separatorSize == size && (best == nil || isLarger(c.size, c.first, best.size, best.first)) {
			best = c
		}
	}
	return best
}

// isCliquish reports whether any two vertices of set are adjacent or in the separator of one component. A cliquish
// set without a full component is a PMC (Bouchitté and Todinca, 2001). Call s.findComponents(set) first.
func (s *splitter) isCliquish(set bitset.Set) bool {
	for v := range set.All() {
		copy(s.frontier, s.adjacent.Row(v))
		s.frontier.Add(v)
		for i := range s.components {
			if separator := s.components[i].separator; separator.Has(v) {
				s.frontier.Or(separator)
			}
		}
		s.ticks += work.Ticks(2 + len(s.components))
		if !set.IsSubsetOf(s.frontier) {
			return false
		}
	}
	return true
}

// orientClique sets crib to the vertices on the inbound side of clique (Tamaki's crib), and returns their separator
// (the outlet), or nil if clique is the root. s.findComponents(clique) must precede the call.
func (s *splitter) orientClique(clique, crib bitset.Set) (outlet bitset.Set) {
	computeCrib := func(separator bitset.Set) {
		copy(crib, clique)
		crib.AndNot(separator)
		for _, c := range s.components {
			if !c.separator.IsSubsetOf(separator) {
				crib.Or(c.inside)
			}
		}
		s.ticks += work.Ticks(4 + 2*len(s.components))
	}
	outletSize, cliqueSize := -1, clique.Len()
	for _, c := range s.components {
		if c.separatorSize > outletSize && c.size >= cliqueSize-c.separatorSize {
			computeCrib(c.separator)
			if isLarger(c.size, c.first, crib.Len(), crib.First()) {
				outlet, outletSize = c.separator, c.separatorSize
			}
		}
	}
	if outlet == nil {
		copy(crib, s.all)
	} else {
		computeCrib(outlet)
	}
	return outlet
}
