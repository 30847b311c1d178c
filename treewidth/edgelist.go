package treewidth

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/satchel/satchel/encode/format"
	"github.com/satchel/satchel/internal/input"
	"github.com/satchel/satchel/internal/sliceutil"
)

// edgeList is the content of a plain edge list, with vertices numbered by first occurrence.
type edgeList struct {
	edges        [][2]Vertex
	names        []string
	vertexByName map[string]Vertex
	hasHeader    bool
	firstLine    int // the line number of the first edge
	// firstIntegerRow and firstNameRow are the first rows with an integer vertex and with a non-integer vertex.
	firstIntegerRow, firstNameRow row
}

// row is a line of an edge list.
type row struct {
	fields []string
	line   int
}

// maxRowWords is the maximum number of words read from one line.
const maxRowWords = 64

func readRow(s *input.Scanner) row {
	words := make([]string, 0, 3)
	for len(words) < maxRowWords && s.NextOnLine() {
		words = append(words, string(s.ReadWord()))
	}
	s.SkipLine()
	return row{format.SplitEdgeLine(words), s.Line}
}

// readEdgeList parses lines of two vertices, each optionally followed by a weight or a NetworkX attribute dictionary,
// or by any columns if there is a header. Comments start with # or %, or with c if the vertices are integers.
func readEdgeList(s *input.Scanner, source *format.Source) (*Graph, []string, error) {
	list := edgeList{vertexByName: map[string]Vertex{}}
	var possibleComments []row
	for s.Next() {
		switch r := readRow(s); {
		case len(r.fields) == 0:
		case len(list.edges) == 0 && format.IsEdgeListHeader(r.fields):
			list.hasHeader = true
		case strings.EqualFold(r.fields[0], "c"):
			possibleComments = append(possibleComments, r)
		default:
			if err := list.addEdge(r); err != nil {
				return nil, nil, s.ErrorAt(r.line, err)
			}
		}
	}
	if list.firstIntegerRow.line != 0 && list.firstNameRow.line == 0 {
		possibleComments = nil
	}
	for _, r := range possibleComments {
		if err := list.addEdge(r); err != nil {
			return nil, nil, s.ErrorAt(r.line, err)
		}
	}
	switch {
	case s.Err() != nil:
		return nil, nil, s.Err()
	case len(list.edges) == 0:
		return nil, nil, s.Errorf("the edge list is empty")
	case list.firstIntegerRow.line != 0 && list.firstNameRow.line != 0 && !source.Explicit:
		return nil, nil, s.ErrorAt(list.firstNameRow.line, fmt.Errorf("%q has a vertex that is not an integer, unlike "+
			"line %d; if these are names, set --input-format edges", list.firstNameRow.fields, list.firstIntegerRow.line))
	}
	g, warnings, err := list.buildGraph(source)
	if err != nil {
		return nil, nil, s.ErrorAt(list.firstLine, err)
	}
	return g, warnings, nil
}

func (l *edgeList) addEdge(r row) error {
	valid := len(r.fields) >= 2 && r.fields[0] != "" && r.fields[1] != ""
	if len(r.fields) > 2 && !l.hasHeader {
		_, isNumber := input.ParseDecimal(r.fields[2])
		valid = valid && len(r.fields) == 3 && isNumber
	}
	switch {
	case !valid:
		return fmt.Errorf(
			"expected two vertices and an optional weight, found %s; for another format, set --input-format",
			input.Quote([]byte(strings.Join(r.fields, " "))))
	case len(l.edges) == MaxEdges:
		return errTooManyEdges
	case len(l.names) > MaxVertices:
		return errors.New("the graph has more than 2^26 vertices")
	case len(l.edges) == 0:
		l.firstLine = r.line
	}
	l.edges = append(sliceutil.Reserve(l.edges, 1), [2]Vertex{l.internVertex(r, 0), l.internVertex(r, 1)})
	return nil
}

// internVertex returns the vertex in the given column of r, adding it if it is new. Integers are compared by value.
func (l *edgeList) internVertex(r row, column int) Vertex {
	name := r.fields[column]
	if v, known := l.vertexByName[name]; known {
		return v
	}
	first := &l.firstNameRow
	if number, ok := input.ParseDecimal(name); ok && !number.Negative {
		if value, isInteger := number.ScaleToInteger(0); isInteger {
			name, first = strconv.FormatUint(value, 10), &l.firstIntegerRow
		}
	}
	if first.line == 0 {
		*first = r
	}
	v, known := l.vertexByName[name]
	if !known {
		v, l.names = Vertex(len(l.names)), append(l.names, name)
		l.vertexByName[name] = v
	}
	return v
}

// buildGraph keeps the file's vertex numbers if all satisfy isDenseNumber, and otherwise stores them as names.
func (l *edgeList) buildGraph(source *format.Source) (g *Graph, warnings []string, err error) {
	numbers := make([]int, len(l.names))
	for v, name := range l.names {
		numbers[v], err = strconv.Atoi(name)
		if err != nil || numbers[v] < 0 || !isDenseNumber(numbers[v], len(l.names)) {
			g, err = NewGraph(len(l.names), l.edges)
			if err == nil {
				g.names = l.names
			}
			return g, nil, err
		}
	}
	if !source.Explicit && l.startsWithCounts(numbers) {
		return nil, nil, errors.New(`this line may be an edge or the numbers of vertices and edges: ` +
			`start it with "p tw" and set --input-format gr, or set --input-format edges`)
	}
	base := min(slices.Min(numbers), 1)
	if base == 0 {
		warnings = []string{source.Name + ": note: the file counts vertices from 0, and the output from 1"}
	}
	for i, e := range l.edges {
		l.edges[i] = [2]Vertex{Vertex(numbers[e[0]] - base), Vertex(numbers[e[1]] - base)}
	}
	g, err = NewGraph(slices.Max(numbers)+1-base, l.edges)
	return g, warnings, err
}

// isDenseNumber reports whether a vertex number is small enough to keep. Unused numbers become isolated vertices.
func isDenseNumber(number, vertexCount int) bool {
	return number < min(8*vertexCount+1024, MaxVertices)
}

// startsWithCounts reports whether the first edge equals the vertex and edge counts of the remaining lines.
func (l *edgeList) startsWithCounts(numbers []int) bool {
	maxNumber := -2
	for _, e := range l.edges[1:] {
		maxNumber = max(maxNumber, numbers[e[0]], numbers[e[1]])
	}
	vertexCount, edgeCount := numbers[l.edges[0][0]], numbers[l.edges[0][1]]
	return edgeCount == len(l.edges)-1 && edgeCount > 0 && vertexCount >= maxNumber
}
