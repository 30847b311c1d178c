package greedy

import (
	"slices"

	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
)

type vertex = treewidth.Vertex

// vertexStats holds the per-vertex counts of an elimination graph that a Rule scores.
type vertexStats struct {
	degree    []int32
	fill      []int64 // non-adjacent pairs of neighbors; nil if not maintained
	changed   []vertex
	isChanged []bool
	ticks     work.Ticks
}

func (s *vertexStats) markChanged(v vertex) {
	if !s.isChanged[v] {
		s.isChanged[v], s.changed = true, append(s.changed, v)
	}
}

// drainChanged calls visit for each vertex whose counts changed since the last call.
func (s *vertexStats) drainChanged(visit func(vertex)) {
	for _, v := range s.changed {
		s.isChanged[v] = false
		visit(v)
	}
	s.ticks += work.Ticks(4 * len(s.changed))
	s.changed = s.changed[:0]
}

func (s *vertexStats) flushTicks(clock *work.Clock) bool {
	ticks := s.ticks
	s.ticks = 0
	return clock.AddTicks(ticks)
}

// sparseGraph is an elimination graph stored as sorted adjacency lists. Eliminated vertices are removed from the lists
// lazily, so that the list of a high-degree vertex is not rewritten at every elimination.
type sparseGraph struct {
	*vertexStats
	lists          [][]vertex
	eliminated     []bool
	remainingCount int
	scratch        []vertex
}

func newSparseGraph(g *treewidth.Graph) *sparseGraph {
	n := g.NumVertices()
	stats := &vertexStats{degree: make([]int32, n), isChanged: make([]bool, n), ticks: work.Ticks(4*n + g.NumEdges())}
	s := &sparseGraph{vertexStats: stats, lists: make([][]vertex, n), eliminated: make([]bool, n), remainingCount: n}
	backing := make([]vertex, 2*g.NumEdges()+2*n)
	for v := range g.Vertices() {
		degree := copy(backing, g.Neighbors(v))
		s.lists[v], s.degree[v], backing = backing[:degree:degree+2], int32(degree), backing[degree+2:]
	}
	return s
}

// getNeighbors removes the eliminated vertices from the adjacency list of v and returns it.
func (s *sparseGraph) getNeighbors(v vertex) []vertex {
	if len(s.lists[v]) > int(s.degree[v]) {
		s.ticks += work.Ticks(len(s.lists[v]) / 2)
		s.lists[v] = slices.DeleteFunc(s.lists[v], func(u vertex) bool { return s.eliminated[u] })
	}
	return s.lists[v]
}

// appendIntersection appends to common the uneliminated vertices that occur in both sorted lists a and b.
func (s *sparseGraph) appendIntersection(common, a, b []vertex) []vertex {
	if len(a) > len(b) {
		a, b = b, a
	}
	if len(b) > 8*len(a) {
		s.ticks += work.Ticks(1 + 6*len(a))
		for _, v := range a {
			i, found := slices.BinarySearch(b, v)
			b = b[i:]
			if found && !s.eliminated[v] {
				common = append(common, v)
			}
		}
		return common
	}
	s.ticks += work.Ticks(2 + (len(a)+len(b))/2)
	for i, j := 0, 0; i < len(a) && j < len(b); {
		x, y := a[i], b[j]
		if x == y && !s.eliminated[x] {
			common = append(common, x)
		}
		if x <= y {
			i++
		}
		if y <= x {
			j++
		}
	}
	return common
}

func (s *sparseGraph) findCommonNeighbors(u, v vertex) []vertex {
	s.scratch = s.appendIntersection(s.scratch[:0], s.lists[u], s.lists[v])
	return s.scratch
}

// countFill initializes s.fill, which addEdge and removeVertex then maintain. It returns false if clock stops.
func (s *sparseGraph) countFill(clock *work.Clock) bool {
	s.fill = make([]int64, len(s.lists))
	for v := range vertex(len(s.lists)) {
		d := int64(s.degree[v])
		s.fill[v] += d * (d - 1)
		for _, u := range s.lists[v] {
			if u < v {
				triangles := int64(len(s.findCommonNeighbors(u, v)))
				s.fill[u], s.fill[v] = s.fill[u]-triangles, s.fill[v]-triangles
			}
		}
		if !s.flushTicks(clock) {
			return false
		}
	}
	for v := range s.fill {
		s.fill[v] /= 2
	}
	return true
}

// addEdge adds the edge {a, b} if it is absent.
func (s *sparseGraph) addEdge(a, b vertex) {
	s.ticks += 3
	i, found := slices.BinarySearch(s.lists[a], b)
	if found {
		return
	}
	if s.fill != nil {
		common := s.findCommonNeighbors(a, b)
		for _, w := range common {
			s.fill[w]--
			s.markChanged(w)
		}
		s.fill[a] += int64(int(s.degree[a]) - len(common))
		s.fill[b] += int64(int(s.degree[b]) - len(common))
	}
	j, _ := slices.BinarySearch(s.lists[b], a)
	s.lists[a], s.lists[b] = slices.Insert(s.lists[a], i, b), slices.Insert(s.lists[b], j, a)
	s.degree[a]++
	s.degree[b]++
	s.ticks += work.Ticks(8 + (len(s.lists[a])+len(s.lists[b]))/64)
}

// removeVertex deletes v. If s.fill is maintained, the neighbors of v must form a clique.
func (s *sparseGraph) removeVertex(v vertex) {
	for _, u := range s.getNeighbors(v) {
		if s.fill != nil {
			s.fill[u] -= int64(s.degree[u] - s.degree[v])
		}
		s.degree[u]--
		s.markChanged(u)
	}
	s.eliminated[v] = true
	s.remainingCount--
	for _, u := range s.lists[v] {
		if len(s.lists[u]) > int(s.degree[u]+s.degree[u]/4) {
			s.getNeighbors(u)
		}
	}
	s.ticks += work.Ticks(8 + 4*len(s.lists[v]))
	s.lists[v] = nil
}

func (s *sparseGraph) eliminateVertex(v vertex) {
	clique := s.getNeighbors(v)
	var adjacentMembers []vertex
	for i, a := range clique {
		if s.fill != nil && s.fill[v] == 0 {
			break
		}
		adjacentMembers = s.appendIntersection(adjacentMembers[:0], clique[:i], s.lists[a])
		rest := adjacentMembers
		for _, b := range clique[:i] {
			if len(rest) > 0 && rest[0] == b {
				rest = rest[1:]
			} else {
				s.addEdge(a, b)
			}
		}
	}
	s.removeVertex(v)
}

// buildRemainingGraph returns the graph on the uneliminated vertices, and the original ID of each.
func (s *sparseGraph) buildRemainingGraph() (*treewidth.Graph, []vertex) {
	var originalIDs []vertex
	localID := make([]vertex, len(s.lists))
	for v := range vertex(len(s.lists)) {
		if !s.eliminated[v] {
			localID[v], originalIDs = vertex(len(originalIDs)), append(originalIDs, v)
		}
	}
	var b treewidth.Builder
	for _, v := range originalIDs {
		s.scratch = s.scratch[:0]
		for _, u := range s.getNeighbors(v) {
			s.scratch = append(s.scratch, localID[u])
		}
		s.ticks += work.Ticks(len(s.scratch))
		b.Add(s.scratch)
	}
	return b.Graph(), originalIDs
}
