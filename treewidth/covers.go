package treewidth

import (
	"fmt"
	"slices"
)

// CoverWidth returns the size of the largest cover, which is the generalized hypertree width of d.
func (d *Decomposition) CoverWidth() (width int) {
	for _, cover := range d.Covers {
		width = max(width, len(cover))
	}
	return width
}

// verifyCovers returns an error unless the cover of each bag contains those of its vertices that are in a hyperedge.
func (d *Decomposition) verifyCovers(h *Hypergraph) error {
	if len(d.Covers) != len(d.Bags) {
		return fmt.Errorf("the decomposition has %d covers for %d bags", len(d.Covers), len(d.Bags))
	}
	if d.NumHyperedges != len(h.Edges) {
		return fmt.Errorf("the decomposition has %d hyperedges, but the input has %d", d.NumHyperedges, len(h.Edges))
	}
	incident, inCoverOf := h.ListIncidentEdges(), slices.Repeat([]int{-1}, len(h.Edges))
	for b, cover := range d.Covers {
		for _, edge := range cover {
			if edge < 0 || int(edge) >= len(h.Edges) {
				return fmt.Errorf("the cover of bag %d has hyperedge %d, which is not in the input", b+1, int(edge)+1)
			}
			inCoverOf[edge] = b
		}
		for _, v := range d.Bags[b] {
			if len(incident[v]) > 0 && !slices.ContainsFunc(incident[v], func(edge int32) bool { return inCoverOf[edge] == b }) {
				return fmt.Errorf("vertex %d of bag %d is in no hyperedge of its cover", v+1, b+1)
			}
		}
	}
	return nil
}
