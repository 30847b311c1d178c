package treewidth

import (
	"bytes"
	"encoding/json"
	"io"
)

// Summary is what a search reports about its decomposition. See portfolio.DecompositionResult.
type Summary struct {
	LowerBound int        `json:"lower_bound"`
	IsOptimal  bool       `json:"optimal"`
	Objective  string     `json:"objective"`
	Cost       float64    `json:"cost"`
	CostBound  float64    `json:"cost_bound"`
	Space      *float64   `json:"space,omitzero"`
	Path       [][2]int32 `json:"path,omitzero"`
}

// WriteJSON is WriteSummaryJSON for a search that minimized the width and proved lowerBound.
func (d *Decomposition) WriteJSON(w io.Writer, lowerBound int) error {
	return d.WriteSummaryJSON(w, Summary{
		LowerBound: lowerBound, IsOptimal: lowerBound == d.Width(), Objective: "width",
		Cost: float64(d.Width()), CostBound: float64(lowerBound),
	})
}

// WriteSummaryJSON writes one object with the width, the summary, the bags and the edges, and with the covers, nodes
// and names that d has. Vertices, hyperedges and bags are one-based.
func (d *Decomposition) WriteSummaryJSON(w io.Writer, summary Summary) error {
	type node struct {
		Kind   NodeKind `json:"kind"`
		Vertex int32    `json:"vertex,omitzero"`
	}
	var nodes []node
	for _, n := range d.Nodes {
		nodes = append(nodes, node{n.Kind, n.Vertex + 1})
	}
	head, err := json.Marshal(struct {
		Width int `json:"width"`
		Summary
		Vertices  int      `json:"vertices"`
		Names     []string `json:"names,omitzero"`
		EdgeNames []string `json:"hyperedge_names,omitzero"`
		Nodes     []node   `json:"nodes,omitzero"`
	}{d.Width(), summary, d.NumVertices, d.VertexNames, d.EdgeNames, nodes})
	if err != nil {
		return err
	}
	out := newLineWriter(w)
	writeLists := func(key string, count int, getList func(i int) []int32) {
		out.writeString(`,"` + key + `":[`)
		for i := range count {
			out.writeIndices(",["[1-min(i, 1):], ",", "]", getList(i)...)
		}
		out.writeString("]")
	}
	_, _ = out.Write(bytes.TrimSuffix(head, []byte("}")))
	writeLists("bags", len(d.Bags), func(i int) []int32 { return d.Bags[i] })
	writeLists("edges", len(d.Edges), func(i int) []int32 { return d.Edges[i][:] })
	if d.Covers != nil {
		writeLists("covers", len(d.Covers), func(i int) []int32 { return d.Covers[i] })
	}
	out.writeString("}\n")
	return out.Flush()
}
