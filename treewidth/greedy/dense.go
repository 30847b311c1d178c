package greedy

import (
	"math/bits"

	"github.com/satchel/satchel/internal/bitset"
	"github.com/satchel/satchel/internal/graphutil"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth"
)

// denseGraph is an elimination graph stored as an adjacency matrix, with one row per vertex that remained at its
// construction. Its vertexStats are indexed by original vertex ID.
type denseGraph struct {
	*vertexStats
	rows        bitset.Matrix
	originalIDs []vertex // by row
	rowOf       []int32  // by original vertex ID

	clique       bitset.Set
	members      []int32
	missing      bitset.Matrix // by index in members: the other members that are not adjacent to it
	missingCount []int64       // by row: the size of its set in missing
	memberIndex  []int32       // by row: its index in members
	fillDecrease []int64       // by row: twice the decrease of its fill in the current elimination
}

func newDenseGraph(stats *vertexStats, g *treewidth.Graph, originalIDs []vertex, originalCount int) *denseGraph {
	n := len(originalIDs)
	d := &denseGraph{
		vertexStats: stats, rows: graphutil.BuildMatrix(g), originalIDs: originalIDs, rowOf: make([]int32, originalCount),
		clique: bitset.New(n), missing: bitset.NewMatrix(0, n),
		missingCount: make([]int64, n), memberIndex: make([]int32, n), fillDecrease: make([]int64, n),
	}
	for i, v := range originalIDs {
		d.rowOf[v] = int32(i)
	}
	stats.ticks += work.Ticks(n*len(d.clique)/4 + g.NumEdges())
	return d
}

// countFill initializes d.fill, which eliminateVertex then maintains. It returns false if clock stops.
func (d *denseGraph) countFill(clock *work.Clock) bool {
	d.fill = make([]int64, len(d.rowOf))
	for i, v := range d.originalIDs {
		row, degree := d.rows.Row(int32(i)), int64(d.degree[v])
		for j := range row.All() {
			d.fill[v] += degree - 1 - int64(row.CountCommon(d.rows.Row(j)))
		}
		d.fill[v] /= 2
		if !clock.AddTicks(work.Ticks(int(degree) * (4 + len(row)) / 8)) {
			return false
		}
	}
	return true
}

func (d *denseGraph) appendNeighbors(list []vertex, originalID vertex) []vertex {
	for i := range d.rows.Row(d.rowOf[originalID]).All() {
		list = append(list, d.originalIDs[i])
	}
	return list
}

func (d *denseGraph) eliminateVertex(originalID vertex) {
	v := d.rowOf[originalID]
	copy(d.clique, d.rows.Row(v))
	d.members = d.clique.AppendTo(d.members[:0])
	for _, a := range d.members {
		d.rows.Row(a).Remove(v)
		d.degree[d.originalIDs[a]]--
		d.markChanged(d.originalIDs[a])
	}
	d.ticks += work.Ticks(8 + len(d.members))
	if d.fill != nil && d.fill[originalID] == 0 {
		for _, a := range d.members {
			d.fill[d.originalIDs[a]] -= int64(d.degree[d.originalIDs[a]] + 1 - d.degree[originalID])
		}
		return
	}
	if d.fill != nil {
		d.updateFill(d.fill[originalID])
	}
	for _, a := range d.members {
		row := d.rows.Row(a)
		row.Or(d.clique)
		row.Remove(a)
		d.degree[d.originalIDs[a]] = int32(row.Len())
	}
	d.ticks += work.Ticks(len(d.members) * len(d.clique) / 4)
}

// updateFill updates d.fill for the fill edges among d.members, before they are added. It enumerates only the common
// neighbors outside the clique. The contribution of those inside follows from counting triangles of fill edges.
func (d *denseGraph) updateFill(newEdges int64) {
	d.missing.Resize(len(d.members))
	for i, a := range d.members {
		missing := d.missing.Row(int32(i))
		copy(missing, d.clique)
		missing.AndNot(d.rows.Row(a))
		missing.Remove(a)
		d.memberIndex[a], d.missingCount[a] = int32(i), int64(missing.Len())
	}
	clique, visits := d.clique, 0
	for i, a := range d.members {
		rowA, missingA := d.rows.Row(a), d.missing.Row(int32(i))
		outside := int64(d.degree[d.originalIDs[a]]) - (int64(len(d.members)) - 1 - d.missingCount[a])
		// Changes are doubled, because each triangle is counted from two of its edges.
		d.fillDecrease[a] += 2 * (newEdges + outside - d.missingCount[a]*outside)
		for b := range missingA.All() {
			if b > a {
				break
			}
			rowB, missingB := d.rows.Row(b)[:len(rowA)], d.missing.Row(d.memberIndex[b])
			common := 0
			for w, word := range rowA {
				for word &= rowB[w] &^ clique[w]; word != 0; word &= word - 1 {
					d.fillDecrease[w<<6+bits.TrailingZeros64(word)] += 2
					common++
				}
			}
			shared := int64(2*common + missingA.CountCommon(missingB))
			d.fillDecrease[a] += shared - 2*d.missingCount[b]
			d.fillDecrease[b] += shared - 2*d.missingCount[a]
			visits += 8 + 2*common + len(rowA)
		}
	}
	for row, doubled := range d.fillDecrease {
		if doubled != 0 {
			d.fill[d.originalIDs[row]] -= doubled / 2
			d.fillDecrease[row] = 0
			d.markChanged(d.originalIDs[row])
		}
	}
	d.ticks += work.Ticks(visits/4 + len(d.fillDecrease)/8 + len(d.members)*len(clique)/2)
}
