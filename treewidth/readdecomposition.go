package treewidth

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/satchel/satchel/internal/input"
)

// IsDecomposition reports whether output starts with the header of a .td or .htd file.
func IsDecomposition(output []byte) bool {
	isHeader, _ := readTDPrefix(input.NewScanner(context.Background(), bytes.NewReader(output), ""))
	return isHeader
}

func readTDPrefix(s *input.Scanner) (isHeader, hasCovers bool) {
	if readLineKind(s) != "s" || !s.NextOnLine() {
		return false, false
	}
	word := strings.ToLower(string(s.ReadWord()))
	return word == "td" || word == "htd", word == "htd"
}

// ReadDecomposition parses a PACE .td file, or a .htd file with its covers. Pass the result to Verify.
func ReadDecomposition(ctx context.Context, r io.Reader, name string) (*Decomposition, error) {
	text, err := input.Decode(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	defer text.Close()
	s := input.NewScanner(ctx, text, name)
	isHeader, hasCovers := readTDPrefix(s)
	if !isHeader {
		return nil, s.Errorf(`expected "s td BAGS LARGEST_BAG VERTICES"`)
	}
	headerLine := s.Line
	var header [3]int
	for i, fieldName := range []string{"number of bags", "size of the largest bag", "number of vertices"} {
		header[i], err = readInteger(s, fieldName, 0, []int{MaxEdges, MaxVertices, MaxVertices}[i])
		if err != nil {
			return nil, err
		}
	}
	d := &Decomposition{NumVertices: header[2]}
	if hasCovers {
		if d.NumHyperedges, err = readInteger(s, "number of hyperedges", 0, MaxEdges); err != nil {
			return nil, err
		}
	}
	covers := map[int][]int32{}
	bags := map[int][]Vertex{} // a map, so that a large bag count in the header causes no allocation
	for kind := readLineKind(s); kind != "" && err == nil; kind = readLineKind(s) {
		switch {
		case kind == "w" && hasCovers:
			err = readCoverEntry(s, covers, header[0], d.NumHyperedges)
		case kind == "b":
			err = readVertexSet(s, "bag", bags, header[0], d.NumVertices)
		case kind == "number":
			var e [2]int32
			e, err = readPair(s, "bag", header[0])
			d.Edges = append(d.Edges, e)
		default:
			err = s.Errorf("expected a bag or a tree edge, found %s", input.Quote([]byte(kind)))
		}
	}
	for i := 1; i <= header[0] && err == nil; i++ {
		bag, listed := bags[i]
		d.Bags = append(d.Bags, bag)
		if hasCovers {
			d.Covers = append(d.Covers, slices.Compact(slices.Sorted(slices.Values(covers[i]))))
		}
		if !listed {
			err = s.ErrorAt(headerLine, fmt.Errorf("the header declares %d bags, but bag %d is missing", header[0], i))
		}
	}
	if err == nil && hasCovers && d.CoverWidth() != header[1] {
		err = s.ErrorAt(headerLine, fmt.Errorf("the header declares a width of %d, but it is %d", header[1], d.CoverWidth()))
	} else if err == nil && !hasCovers && d.Width()+1 != header[1] {
		err = s.ErrorAt(headerLine,
			fmt.Errorf("the header declares a maximum bag size of %d, but it is %d", header[1], d.Width()+1))
	}
	if err == nil {
		err = s.Err()
	}
	if err != nil {
		return nil, err
	}
	return d, nil
}

// readVertexSet reads the rest of a line "ID VERTEX..." into sets[ID]. setName is "bag" or "hyperedge".
func readVertexSet(s *input.Scanner, setName string, sets map[int][]Vertex, setCount, numVertices int) error {
	id, err := readInteger(s, setName, 1, setCount)
	if err != nil {
		return err
	}
	if _, listed := sets[id]; listed {
		return s.Errorf("%s %d is listed twice", setName, id)
	}
	var set []Vertex
	for s.NextOnLine() {
		v, err := readInteger(s, "vertex", 1, numVertices)
		if err != nil {
			return err
		}
		set = append(set, Vertex(v-1))
	}
	sets[id] = set
	return nil
}

// readCoverEntry reads the rest of a line "w BAG HYPEREDGE WEIGHT", whose weight is 0 or 1.
func readCoverEntry(s *input.Scanner, covers map[int][]int32, numBags, numHyperedges int) error {
	id, err := readInteger(s, "bag", 1, numBags)
	if err != nil {
		return err
	}
	edge, err := readInteger(s, "hyperedge", 1, numHyperedges)
	if err != nil {
		return err
	}
	weight, err := readInteger(s, "weight", 0, 1)
	if weight == 1 {
		covers[id] = append(covers[id], int32(edge-1))
	}
	return cmp.Or(err, expectEndOfLine(s))
}
