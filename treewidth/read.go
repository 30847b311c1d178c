package treewidth

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/satchel/satchel/encode/format"
	"github.com/satchel/satchel/encode/instance"
	"github.com/satchel/satchel/internal/input"
	"github.com/satchel/satchel/internal/sliceutil"
)

// ReadFile is Read on the file at path, or on standard input for "-".
func ReadFile(ctx context.Context, path string) (g *Graph, warnings []string, err error) {
	source, err := format.Open(path, "", format.Any)
	if err != nil {
		return nil, nil, err
	}
	defer source.Close()
	return ReadSource(ctx, source)
}

// Read is like ReadSource. It detects the format from the extension of name, or else from the header. The input may be
// compressed.
func Read(ctx context.Context, r io.Reader, name string) (g *Graph, warnings []string, err error) {
	source, err := format.NewSource(r, name, "", format.Any)
	if err != nil {
		return nil, nil, err
	}
	defer source.Close()
	return ReadSource(ctx, source)
}

// ReadSource parses a graph. For a network, a hypergraph or a formula it returns the primal graph. Only the
// CLI and bench use it; it is not part of the stable API; use Read or ReadFile.
func ReadSource(ctx context.Context, source *format.Source) (g *Graph, warnings []string, err error) {
	return readGraph(ctx, source, false)
}

// ReadIncidence is like ReadSource, but returns the Incidence graph of the input's Hypergraph. It is not part of the
// stable API.
func ReadIncidence(ctx context.Context, source *format.Source) (g *Graph, warnings []string, err error) {
	return readGraph(ctx, source, true)
}

func readGraph(ctx context.Context, source *format.Source, isIncidence bool) (g *Graph, warnings []string, err error) {
	var h *Hypergraph
	var problem *instance.Instance
	switch {
	case source.Format == format.GR:
		g, warnings, err = readGR(input.NewScanner(ctx, source.Text, source.Name), source.Name)
	case source.Format == format.EdgeList:
		g, warnings, err = readEdgeList(input.NewScanner(ctx, source.Text, source.Name), source)
	case source.Format.Kind() == format.Graph:
		h, err = readHypergraph(ctx, source)
	default:
		if problem, err = instance.Read(ctx, source); err == nil {
			warnings = problem.Warnings
		}
	}
	switch {
	case err != nil:
		return nil, nil, err
	case g != nil && !isIncidence:
		return g, warnings, nil
	case g != nil:
		h = g.Hypergraph()
	case problem != nil && problem.OPB != nil:
		h = listOPBScopes(problem.OPB)
	case problem != nil && isIncidence:
		h = listScopes(problem.WCNF)
	}
	switch {
	case isIncidence:
		g, err = h.Incidence()
	case h != nil:
		g, err = h.Primal()
	default:
		g, err = Primal(problem.WCNF)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", source.Name, err)
	}
	return g, warnings, nil
}

// readLineKind advances to the next non-comment line. If the line starts with a letter, it consumes the first word and
// returns it in lower case. It returns "number" for any other line, and "" at the end of the input.
func readLineKind(s *input.Scanner) string {
	for s.Next() {
		switch first := s.Peek() | 0x20; {
		case first == 'c':
			s.SkipLine()
		case first < 'a' || first > 'z':
			return "number"
		default:
			return strings.ToLower(string(s.ReadWord()))
		}
	}
	return ""
}

// readInteger reads an integer in [minValue, maxValue] from the current line.
func readInteger(s *input.Scanner, fieldName string, minValue, maxValue int) (int, error) {
	if !s.NextOnLine() {
		return 0, s.Errorf("the line ends before its %s", fieldName)
	}
	return parseInteger(s, s.ReadWord(), fieldName, minValue, maxValue)
}

// parseInteger returns the value of word, or an error at the line of s unless it is in [minValue, maxValue].
func parseInteger(s *input.Scanner, word []byte, fieldName string, minValue, maxValue int) (int, error) {
	n := 0
	for _, b := range word {
		b -= '0'
		if b > 9 {
			return 0, s.Errorf("expected an integer as the %s, found %s", fieldName, input.Quote(word))
		}
		n = min(10*n+int(b), maxValue+1)
	}
	if n < minValue || n > maxValue {
		return 0, s.Errorf("%s %s is not between %d and %d", fieldName, input.Quote(word), minValue, maxValue)
	}
	return n, nil
}

// readPair reads a line of two integers in [1, maxValue] and returns them zero-based.
func readPair(s *input.Scanner, fieldName string, maxValue int) (p [2]int32, err error) {
	for i := range p {
		n, err := readInteger(s, fieldName, 1, maxValue)
		if err != nil {
			return p, err
		}
		p[i] = int32(n - 1)
	}
	return p, expectEndOfLine(s)
}

func expectEndOfLine(s *input.Scanner) error {
	if s.NextOnLine() && s.Peek()|0x20 != 'c' {
		return s.Errorf("expected the end of the line, found %s", input.Quote(s.ReadWord()))
	}
	return nil
}

func readGR(s *input.Scanner, name string) (*Graph, []string, error) {
	hasHeader := readLineKind(s) == "p" && s.NextOnLine() && format.ByHeader(string(s.ReadWord())) == format.GR
	if !hasHeader {
		return nil, nil, s.Errorf(`expected the header "p tw VERTICES EDGES"; for another format, set --input-format`)
	}
	headerLine := s.Line
	n, err := readInteger(s, "number of vertices", 0, MaxVertices)
	if err != nil {
		return nil, nil, err
	}
	declaredEdges, err := readInteger(s, "number of edges", 0, MaxEdges)
	if err == nil {
		err = expectEndOfLine(s)
	}
	var edges [][2]Vertex
	var weights []uint64
	for err == nil {
		switch kind := readLineKind(s); {
		case kind == "":
			if err = s.Err(); err != nil {
				break
			}
			g, err := NewGraph(n, edges)
			if err == nil {
				g.domainSizes = weights
			}
			// DIMACS headers count each edge once or twice, regardless of how often the file lists it.
			if err == nil && !slices.Contains([]int{len(edges), g.NumEdges(), 2 * g.NumEdges()}, declaredEdges) {
				return g, []string{fmt.Sprintf("%s:%d: warning: the header declares %d edges, but the file has %d",
					name, headerLine, declaredEdges, len(edges))}, nil
			}
			return g, nil, err
		case kind == "n":
			weights = sliceutil.Resize(weights, n, 1)
			readVertexWeight(s, weights)
		case kind != "number" && kind != "e":
			err = s.Errorf("expected an edge, found %s", input.Quote([]byte(kind)))
		case len(edges) == MaxEdges:
			err = s.ErrorAt(s.Line, errTooManyEdges)
		default:
			var e [2]Vertex
			e, err = readPair(s, "vertex", n)
			edges = append(sliceutil.Reserve(edges, 1), e)
		}
	}
	return nil, nil, err
}

// readVertexWeight reads the rest of a DIMACS line "n VERTEX WEIGHT". Only table sizes need the weights, so an invalid
// line is stored as a weight of 0, for Graph.ComputeLogDomainSizes to reject.
func readVertexWeight(s *input.Scanner, weights []uint64) {
	defer s.SkipLine()
	v, err := readInteger(s, "vertex", 1, len(weights))
	if err != nil {
		clear(weights[:min(1, len(weights))])
		return
	}
	weights[v-1] = 0
	if s.NextOnLine() {
		weights[v-1] = parseDomainSize(string(s.ReadWord()))
	}
}

// parseDomainSize returns the value of a decimal number that is a non-negative integer, and otherwise 0.
func parseDomainSize(word string) uint64 {
	if number, ok := input.ParseDecimal(word); ok && !number.Negative {
		if size, isInteger := number.ScaleToInteger(0); isInteger {
			return size
		}
	}
	return 0
}
