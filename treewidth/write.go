package treewidth

import (
	"bufio"
	"io"
	"strconv"
	"strings"
)

// lineWriter writes lines of integers. Write errors are deferred to Flush.
type lineWriter struct{ *bufio.Writer }

func newLineWriter(w io.Writer) lineWriter { return lineWriter{bufio.NewWriterSize(w, 1<<16)} }

func (out lineWriter) writeString(s string) { _, _ = out.WriteString(s) }

// writeIndices writes zero-based indices as one-based numbers.
func (out lineWriter) writeIndices(prefix, separator, suffix string, indices ...int32) {
	line := append(out.AvailableBuffer(), prefix...)
	for i, index := range indices {
		if i > 0 {
			line = append(line, separator...)
		}
		line = strconv.AppendInt(line, int64(index)+1, 10)
	}
	_, _ = out.Write(append(line, suffix...))
}

// Write writes g in PACE's .gr format.
func (g *Graph) Write(w io.Writer) error {
	out := newLineWriter(w)
	out.writeIndices("p tw ", " ", "\n", int32(g.NumVertices()-1), int32(g.NumEdges()-1))
	for v := range g.Vertices() {
		for _, u := range g.Neighbors(v) {
			if v < u {
				out.writeIndices("", " ", "\n", v, u)
			}
		}
	}
	return out.Flush()
}

// Write writes d in PACE's .td format or, if it has covers, in the .htd format of PACE 2019. Comments give the vertex
// names and the nodes of a nice decomposition.
func (d *Decomposition) Write(w io.Writer) error {
	out := newLineWriter(w)
	d.writeNames(out, "c")
	for i, node := range d.Nodes {
		out.writeIndices("c node ", "", " "+node.describe(nil)+"\n", int32(i))
	}
	lastBag, lastVertex := int32(len(d.Bags)-1), int32(d.NumVertices-1)
	if d.Covers != nil {
		out.writeIndices("s htd ", " ", "\n", lastBag, int32(d.CoverWidth()-1), lastVertex, int32(d.NumHyperedges-1))
	} else {
		out.writeIndices("s td ", " ", "\n", lastBag, int32(d.Width()), lastVertex)
	}
	for i, bag := range d.Bags {
		out.writeIndices("b ", "", " "[:min(len(bag), 1)], int32(i))
		out.writeIndices("", " ", "\n", bag...)
	}
	edges := d.Edges
	if d.Covers != nil {
		edges = d.orientEdges()
	}
	for _, e := range edges {
		if d.Covers == nil {
			e = [2]int32{min(e[0], e[1]), max(e[0], e[1])}
		}
		out.writeIndices("", " ", "\n", e[:]...)
	}
	for i, cover := range d.Covers {
		for _, edge := range cover {
			out.writeIndices("w ", " ", " 1\n", int32(i), edge)
		}
	}
	return out.Flush()
}

// orientEdges returns the tree edges as (parent, child) pairs, with bag 0 as the root.
func (d *Decomposition) orientEdges() (edges [][2]int32) {
	order, parent, _ := d.orientTree(0)
	for _, b := range order[min(1, len(order)):] {
		edges = append(edges, [2]int32{parent[b], b})
	}
	return edges
}

// formatVertex returns the name of v, or its number if names is nil.
func formatVertex(v Vertex, names []string) string {
	if names != nil {
		return names[v]
	}
	return strconv.Itoa(int(v) + 1)
}

func (n Node) describe(names []string) string {
	if n.Vertex < 0 {
		return string(n.Kind)
	}
	return string(n.Kind) + " " + formatVertex(n.Vertex, names)
}

// listLabels returns the names or numbers of the vertices of bag.
func (d *Decomposition) listLabels(bag []Vertex) []string {
	labels := make([]string, len(bag))
	for i, v := range bag {
		labels[i] = formatVertex(v, d.VertexNames)
	}
	return labels
}

// annotateBag returns the node kind and the cover of bag b, as far as d has them.
func (d *Decomposition) annotateBag(b int) (notes []string) {
	if d.Nodes != nil {
		notes = append(notes, d.Nodes[b].describe(d.VertexNames))
	}
	if d.Covers != nil && len(d.Covers[b]) > 0 {
		note := "cover:"
		for _, edge := range d.Covers[b] {
			note += " " + formatVertex(edge, d.EdgeNames)
		}
		notes = append(notes, note)
	}
	return notes
}

// writeNames writes a comment with the number and name of each named vertex and hyperedge.
func (d *Decomposition) writeNames(out lineWriter, commentPrefix string) {
	for v, name := range d.VertexNames {
		out.writeIndices(commentPrefix+" vertex ", "", " "+strconv.Quote(name)+"\n", int32(v))
	}
	for edge, name := range d.EdgeNames {
		out.writeIndices(commentPrefix+" hyperedge ", "", " "+strconv.Quote(name)+"\n", int32(edge))
	}
}

// WriteOrder writes an elimination order of d, one vertex per line. It uses d.VertexNames if that is set.
func (d *Decomposition) WriteOrder(w io.Writer) error {
	out := newLineWriter(w)
	for _, v := range d.Order() {
		out.writeString(formatVertex(v, d.VertexNames) + "\n")
	}
	return out.Flush()
}

// WriteDOT writes d for Graphviz.
func (d *Decomposition) WriteDOT(w io.Writer) error {
	out := newLineWriter(w)
	d.writeNames(out, "//")
	escaper := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "&", "&amp;")
	out.writeString("graph decomposition {\n  node [shape=box];\n")
	for i, bag := range d.Bags {
		lines := append([]string{strings.Join(d.listLabels(bag), " ")}, d.annotateBag(i)...)
		out.writeIndices("  ", "", ` [label="`+escaper.Replace(strings.Join(lines, "\n"))+"\"];\n", int32(i))
	}
	for _, e := range d.Edges {
		out.writeIndices("  ", " -- ", ";\n", e[:]...)
	}
	out.writeString("}\n")
	return out.Flush()
}
