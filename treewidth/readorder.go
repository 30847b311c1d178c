package treewidth

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/satchel/satchel/internal/input"
)

// FromOrder returns the decomposition whose bags are the maximal cliques that eliminating the vertices of g in order
// creates. It returns an error unless order has each vertex once.
func FromOrder(g *Graph, order []Vertex) (*Decomposition, error) {
	isListed := make([]bool, g.NumVertices())
	for _, v := range order {
		if v < 0 || int(v) >= len(isListed) {
			return nil, fmt.Errorf("the order has vertex %d, which is not in the graph", int(v)+1)
		} else if isListed[v] {
			return nil, fmt.Errorf("the order has vertex %s twice", g.describeVertex(v))
		}
		isListed[v] = true
	}
	if v := slices.Index(isListed, false); v >= 0 {
		return nil, fmt.Errorf("the order omits vertex %s", g.describeVertex(Vertex(v)))
	}
	d := Eliminate(g, order).Compact()
	d.VertexNames = g.names
	return d, nil
}

func (g *Graph) describeVertex(v Vertex) string {
	return input.Quote([]byte(formatVertex(v, g.names)))
}

// ReadOrder parses an elimination order of g. It has the vertices' names, or their numbers from 1 if g has no names,
// separated by line ends or spaces. A line that starts with "c", "#" or "%" and not with a name is a comment. Pass the
// result to FromOrder.
func ReadOrder(ctx context.Context, r io.Reader, name string, g *Graph) (order []Vertex, err error) {
	text, err := input.Decode(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	defer text.Close()
	vertexByName := make(map[string]Vertex, len(g.names))
	for v, vertexName := range g.names {
		vertexByName[strings.Join(strings.Fields(vertexName), " ")] = Vertex(v)
	}
	findVertex := func(word string) (Vertex, bool) {
		if g.names != nil {
			v, found := vertexByName[word]
			return v, found
		}
		number, err := strconv.Atoi(word)
		return Vertex(number - 1), err == nil && 1 <= number && number <= g.NumVertices()
	}
	s := input.NewScanner(ctx, text, name)
	for words := []string(nil); s.Next() && len(order) <= g.NumVertices(); words = words[:0] {
		for s.NextOnLine() && len(words) <= g.NumVertices()+maxRowWords {
			words = append(words, string(s.ReadWord()))
		}
		if v, found := findVertex(strings.Join(words, " ")); found {
			order = append(order, v)
			continue
		}
		for i, word := range words {
			v, found := findVertex(word)
			if !found && i == 0 && (word == "c" || word[0] == '#' || word[0] == '%') {
				s.SkipLine()
				break
			} else if !found {
				return nil, s.Errorf(`expected a vertex of the graph or the header "s td", found %s`, input.Quote([]byte(word)))
			}
			order = append(order, v)
		}
	}
	return order, s.Err()
}
