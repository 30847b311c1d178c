package decompose

import "github.com/satchel/satchel/treewidth"

const (
	// minEntriesPerVertex is the total bag size per vertex up to which bags are built without a memory check.
	minEntriesPerVertex = 8
	entryBytes          = 4
)

// buildWithinMemory returns the clique tree of e, or e.Compact() if mayMerge is set, and false if canAllocate accepts
// the size of its bags. Otherwise it merges bags up to a width of e.Width+extraWidth and returns true: n vertices then
// need about n*e.Width/extraWidth entries.
func buildWithinMemory(
	e *treewidth.Elimination, mayMerge bool, canAllocate func(uint64) bool,
) (*treewidth.Decomposition, bool) {
	if !mayMerge && canAllocate(entryBytes*uint64(e.CountEntries(0))) {
		d, _ := e.Decomposition(0)
		return d, false
	}
	vertexCount, extraWidth := len(e.Order), 0
	for e.Width+extraWidth < vertexCount {
		count := e.CountEntries(e.Width + 1 + extraWidth)
		if count <= minEntriesPerVertex*vertexCount || canAllocate(entryBytes*uint64(count)) {
			break
		}
		extraWidth = max(2*extraWidth, 1+e.Width/256)
	}
	if extraWidth == 0 {
		return e.Compact(), !mayMerge
	}
	d, _ := e.Decomposition(e.Width + 1 + extraWidth)
	return d, true
}
