package separate

import (
	"math/rand/v2"
	"slices"

	"github.com/satchel/satchel/internal/bitset"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
)

// safetyChecker tests a sufficient condition for a safe separator: each side has the separator as a labeled clique
// minor, so making it a clique does not increase the treewidth (Bodlaender and Koster, 2006). Clique and almost-clique
// separators are special cases.
type safetyChecker struct {
	g               *treewidth.Graph
	rng             *rand.Rand
	clock           *work.Clock
	separator       []vertex
	missingEdges    [][2]int32 // non-adjacent pairs of separator indices
	owner           []int32    // by vertex: 1 plus the separator index of its branch set, or 0
	branches        [][]vertex // by separator index: its branch set, the vertices contracted into it
	missingBranches [][]int32  // by separator index: the branch sets not yet adjacent to it
	previous        []vertex   // by vertex: 1 plus its predecessor in the current BFS, or 0
	queue           []vertex
	ticks           work.Ticks
}

func (c *safetyChecker) isSafe(separator []vertex, inSubtree func(vertex) bool) bool {
	c.separator, c.missingEdges = separator, c.missingEdges[:0]
	for i, v := range separator {
		c.owner[v] = int32(i) + 1
	}
	defer func() {
		for _, v := range separator {
			c.owner[v] = 0
		}
	}()
	if !c.listMissingEdges() {
		return false
	}
	hasCliqueMinor := func(inSide func(vertex) bool) bool {
		for range params.TWSeparatorAttempts.Get(c.clock) {
			if c.contractPaths(inSide) {
				return true
			}
		}
		return false
	}
	outsideSubtree := func(v vertex) bool { return !inSubtree(v) }
	return len(c.missingEdges) == 0 || hasCliqueMinor(inSubtree) && hasCliqueMinor(outsideSubtree)
}

func (c *safetyChecker) listMissingEdges() bool {
	var adjacent bitset.Set
	for i, v := range c.separator {
		neighbors := c.g.Neighbors(v)
		useScan := len(neighbors) <= 8*i
		if useScan {
			adjacent = bitset.New(len(c.separator))
			for _, u := range neighbors {
				if c.owner[u] != 0 {
					adjacent.Add(c.owner[u] - 1)
				}
			}
		}
		c.ticks += work.Ticks(4 + min(len(neighbors), 8*i))
		for j, u := range c.separator[:i] {
			if useScan && !adjacent.Has(int32(j)) || !useScan && !c.g.Adjacent(v, u) {
				c.missingEdges = append(c.missingEdges, [2]int32{int32(i), int32(j)})
			}
		}
		if len(c.missingEdges) > params.TWSeparatorMaxMissing.Get(c.clock)+len(c.separator) {
			return false
		}
	}
	return true
}

// contractPaths greedily connects c.missingEdges by disjoint shortest paths through vertices that satisfy inSide. It
// reports whether all pairs were connected.
func (c *safetyChecker) contractPaths(inSide func(vertex) bool) bool {
	c.branches, c.missingBranches = make([][]vertex, len(c.separator)), make([][]int32, len(c.separator))
	for _, pair := range c.missingEdges {
		for side, i := range pair {
			c.branches[i], c.missingBranches[i] = c.separator[i:i+1:i+1], append(c.missingBranches[i], pair[1-side])
		}
	}
	defer func() {
		for _, branch := range c.branches {
			for _, v := range branch[min(1, len(branch)):] {
				c.owner[v] = 0
			}
		}
	}()
	for end := c.ticks + params.TWSeparatorTicksPerEdge.Get(c.clock)*work.Ticks(4+len(c.missingEdges)); c.ticks < end; {
		selected, maxScore := int32(-1), 0.0
		for i, missing := range c.missingBranches {
			if score := float64(len(missing)) * (1 + c.rng.Float64()/2); score > maxScore {
				selected, maxScore = int32(i), score
			}
		}
		c.ticks += work.Ticks(len(c.missingBranches))
		if selected < 0 {
			return true
		}
		if !c.extendBranch(selected, inSide, end) {
			break
		}
	}
	return false
}

// extendBranch extends a branch set by a shortest path of unowned vertices to one of its missingBranches.
func (c *safetyChecker) extendBranch(branch int32, inSide func(vertex) bool, end work.Ticks) bool {
	c.queue = append(c.queue[:0], c.branches[branch]...)
	defer func() {
		for _, v := range c.queue {
			c.previous[v] = 0
		}
	}()
	for i := 0; i < len(c.queue) && c.ticks < end; i++ {
		v := c.queue[i]
		c.ticks += work.Ticks(2 + len(c.g.Neighbors(v)))
		for _, u := range c.g.Neighbors(v) {
			if other := c.owner[u] - 1; other >= 0 && slices.Contains(c.missingBranches[branch], other) {
				for ; c.owner[v] == 0; v = c.previous[v] - 1 {
					c.owner[v], c.branches[branch] = branch+1, append(c.branches[branch], v)
				}
				c.missingBranches[branch] = removeValue(c.missingBranches[branch], other)
				c.missingBranches[other] = removeValue(c.missingBranches[other], branch)
				return true
			} else if other < 0 && c.previous[u] == 0 && inSide(u) {
				c.previous[u], c.queue = v+1, append(c.queue, u)
			}
		}
	}
	return false
}

func removeValue(list []int32, value int32) []int32 {
	return slices.DeleteFunc(list, func(x int32) bool { return x == value })
}
