package treewidth

import (
	"cmp"
	"context"
	"fmt"

	"github.com/satchel/satchel/encode/format"
	"github.com/satchel/satchel/internal/input"
)

// readHypergraph parses a network or a hypergraph.
func readHypergraph(ctx context.Context, source *format.Source) (*Hypergraph, error) {
	if source.Format == format.Einsum {
		return readEinsum(source)
	}
	s := input.NewScanner(ctx, source.Text, source.Name)
	readers := map[format.Format]func(*input.Scanner) (*Hypergraph, error){
		format.UAI: readUAI, format.BIF: readBIF, format.HGR: readHGR, format.HyperBench: readHyperBench,
	}
	h, err := readers[source.Format](s)
	return h, cmp.Or(err, s.Err())
}

// nameTable numbers names by their first occurrence.
type nameTable struct {
	names   []string
	indexOf map[string]int32
}

func (t *nameTable) internName(name string) (index int32, isNew bool) {
	index, isKnown := t.indexOf[name]
	if !isKnown {
		if t.indexOf == nil {
			t.indexOf = map[string]int32{}
		}
		index, t.names = int32(len(t.names)), append(t.names, name)
		t.indexOf[name] = index
	}
	return index, !isKnown
}

// readHGR parses PACE 2019's format: "p htd VERTICES HYPEREDGES", and a line "ID VERTEX..." for each hyperedge.
func readHGR(s *input.Scanner) (h *Hypergraph, err error) {
	if readLineKind(s) != "p" || !s.NextOnLine() || format.ByHeader(string(s.ReadWord())) != format.HGR {
		return nil, s.Errorf(`expected the header "p htd VERTICES HYPEREDGES"; hMETIS files are not supported`)
	}
	h, headerLine := new(Hypergraph), s.Line
	if h.NumVertices, err = readInteger(s, "number of vertices", 0, MaxVertices); err != nil {
		return nil, err
	}
	edgeCount, err := readInteger(s, "number of hyperedges", 0, MaxEdges)
	if err = cmp.Or(err, expectEndOfLine(s)); err != nil {
		return nil, err
	}
	edges := map[int][]Vertex{} // a map, so that a large count in the header causes no allocation
	for kind := readLineKind(s); kind != ""; kind = readLineKind(s) {
		if kind != "number" {
			return nil, s.Errorf("expected a hyperedge, found %s", input.Quote([]byte(kind)))
		}
		if err := readVertexSet(s, "hyperedge", edges, edgeCount, h.NumVertices); err != nil {
			return nil, err
		}
	}
	for id := 1; id <= edgeCount; id++ {
		edge, isListed := edges[id]
		if !isListed {
			return nil, s.ErrorAt(headerLine,
				fmt.Errorf("the header declares %d hyperedges, but hyperedge %d is missing", edgeCount, id))
		}
		h.Edges = append(h.Edges, edge)
	}
	return h, nil
}

// readHyperBench parses atoms "name(vertex, ...)" with commas between them and a period after the last.
func readHyperBench(s *input.Scanner) (*Hypergraph, error) {
	t := &tokenizer{Scanner: s, punctuation: "(),", lineComments: []string{"%", "//"}}
	var h Hypergraph
	var vertices nameTable
	for name := t.readToken(); name != ""; name = t.readToken() {
		if name == "," || name == "." {
			continue
		}
		if err := t.expectToken("("); err != nil {
			return nil, err
		}
		var edge []Vertex
		for token := t.readToken(); token != ")"; token = t.readToken() {
			if token == "" || token == "(" {
				return nil, t.Errorf(`expected ")" to end the hyperedge %s`, input.Quote([]byte(name)))
			} else if token != "," {
				v, _ := vertices.internName(token)
				edge = append(edge, v)
			}
		}
		h.Edges, h.EdgeNames = append(h.Edges, edge), append(h.EdgeNames, name)
	}
	if h.Edges == nil {
		return nil, t.Errorf("the file has no hyperedge")
	}
	h.NumVertices, h.VertexNames = len(vertices.names), vertices.names
	return &h, nil
}
