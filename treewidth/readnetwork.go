package treewidth

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/satchel/satchel/encode/format"
	"github.com/satchel/satchel/internal/input"
)

// This file parses the structure of graphical models and tensor networks. It ignores their tables.

const maxDomainSize = 1 << 27

// readUAI parses the preamble of a UAI file. Each variable is named by its number, which counts from 0.
func readUAI(s *input.Scanner) (h *Hypergraph, err error) {
	t := &tokenizer{Scanner: s, lineComments: []string{"#", "c"}}
	if kind := t.readToken(); !strings.EqualFold(kind, "MARKOV") && !strings.EqualFold(kind, "BAYES") {
		return nil, t.Errorf("expected MARKOV or BAYES, found %s", input.Quote([]byte(kind)))
	}
	readCount := func(fieldName string, minValue, maxValue int) (value int) {
		if err == nil {
			value, err = t.readInteger(fieldName, minValue, maxValue)
		}
		return value
	}
	h = &Hypergraph{NumVertices: readCount("number of variables", 0, MaxVertices)}
	for v := 0; v < h.NumVertices && err == nil; v++ {
		h.DomainSizes = append(h.DomainSizes, uint64(readCount("domain size", 1, maxDomainSize)))
		h.VertexNames = append(h.VertexNames, strconv.Itoa(v))
	}
	for factorCount := readCount("number of factors", 0, MaxEdges); len(h.Edges) < factorCount && err == nil; {
		var scope []Vertex
		for length := readCount("length of a scope", 0, MaxVertices); len(scope) < length && err == nil; {
			scope = append(scope, Vertex(readCount("variable", 0, h.NumVertices-1)))
		}
		h.Edges = append(h.Edges, scope)
	}
	return h, err
}

// bifParser reads the blocks of a BIF file. A variable may be declared after its use.
type bifParser struct {
	*tokenizer
	variables   nameTable
	domainSizes map[Vertex]uint64
	scopes      [][]Vertex
}

func readBIF(s *input.Scanner) (*Hypergraph, error) {
	p := &bifParser{domainSizes: map[Vertex]uint64{}, tokenizer: &tokenizer{
		Scanner: s, punctuation: "{}()[],;|", lineComments: []string{"//", "%"}, hasBlockComments: true,
	}}
	for keyword := p.readToken(); keyword != ""; keyword = p.readToken() {
		var err error
		switch strings.ToLower(keyword) {
		case "network":
			p.readUntil("{")
			err = p.skipBlock()
		case "variable":
			err = p.readVariable()
		case "probability":
			err = p.readProbability()
		default:
			err = p.Errorf("expected network, variable or probability, found %s", input.Quote([]byte(keyword)))
		}
		if err != nil {
			return nil, err
		}
	}
	h := &Hypergraph{NumVertices: len(p.variables.names), VertexNames: p.variables.names, Edges: p.scopes}
	for v, name := range h.VertexNames {
		if p.domainSizes[Vertex(v)] == 0 {
			return nil, p.Errorf("variable %s has no discrete type", input.Quote([]byte(name)))
		}
		h.DomainSizes = append(h.DomainSizes, p.domainSizes[Vertex(v)])
	}
	if h.NumVertices == 0 {
		return nil, p.Errorf("the network has no variable")
	}
	return h, nil
}

// skipBlock consumes the rest of a block whose opening brace has been read.
func (p *bifParser) skipBlock() error {
	for depth := 1; depth > 0; {
		switch p.readToken() {
		case "":
			return p.Errorf(`expected "}", found the end of the file`)
		case "property":
			p.readUntil(";")
		case "{":
			depth++
		case "}":
			depth--
		}
	}
	return nil
}

// readVariable reads "NAME { type discrete [ SIZE ] { STATE, ... }; }", with any properties.
func (p *bifParser) readVariable() error {
	name := p.readToken()
	v, _ := p.variables.internName(name)
	if p.domainSizes[v] != 0 {
		return p.Errorf("variable %s is declared twice", input.Quote([]byte(name)))
	}
	if err := p.expectToken("{"); err != nil {
		return err
	}
	token := p.readToken()
	for ; token == "property"; token = p.readToken() {
		p.readUntil(";")
	}
	if token != "type" || p.readToken() != "discrete" || p.readToken() != "[" {
		return p.Errorf(`expected "type discrete [" for variable %s`, input.Quote([]byte(name)))
	}
	size, err := p.readInteger("number of states", 1, maxDomainSize)
	p.domainSizes[v] = uint64(size)
	return cmp.Or(err, p.skipBlock())
}

// readProbability reads "( CHILD | PARENT, ... ) { ... }".
func (p *bifParser) readProbability() error {
	if err := p.expectToken("("); err != nil {
		return err
	}
	var scope []Vertex
	for token := p.readToken(); token != ")"; token = p.readToken() {
		if token == "" || token == "{" {
			return p.Errorf(`expected ")" after the variables of a probability`)
		} else if token != "," && token != "|" {
			v, _ := p.variables.internName(token)
			scope = append(scope, v)
		}
	}
	p.scopes = append(p.scopes, scope)
	return cmp.Or(p.expectToken("{"), p.skipBlock())
}

// indexLabel is an index of a tensor, which is a JSON string or number.
type indexLabel string

// UnmarshalJSON implements json.Unmarshaler.
func (l *indexLabel) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		return json.Unmarshal(text, (*string)(l))
	}
	return json.Unmarshal(text, (*json.Number)(l))
}

// readEinsum parses {"einsum": {"ixs": [[INDEX, ...], ...], "iy": [INDEX, ...]}, "size": {"INDEX": DIMENSION, ...}}.
func readEinsum(source *format.Source) (*Hypergraph, error) {
	var file struct {
		Einsum struct {
			Inputs [][]indexLabel `json:"ixs"`
			Output []indexLabel   `json:"iy"`
		} `json:"einsum"`
		Dimensions map[string]json.Number `json:"size"`
	}
	if err := json.NewDecoder(source.Text).Decode(&file); err != nil {
		return nil, fmt.Errorf("%s: invalid tensor network: %w", source.Name, input.StripPathError(err))
	} else if len(file.Einsum.Inputs) == 0 {
		return nil, fmt.Errorf(`%s: expected the tensors' indices under the keys "einsum" and "ixs"`, source.Name)
	}
	var h Hypergraph
	var indices nameTable
	for _, labels := range file.Einsum.Inputs {
		var edge []Vertex
		for _, label := range labels {
			v, isNew := indices.internName(string(label))
			edge = append(edge, v)
			if dimension := parseDomainSize(string(file.Dimensions[string(label)])); dimension == 0 {
				return nil, fmt.Errorf(`%s: index %q has no positive dimension under "size"`, source.Name, label)
			} else if isNew {
				h.DomainSizes = append(h.DomainSizes, dimension)
			}
		}
		h.Edges = append(h.Edges, edge)
	}
	for _, label := range file.Einsum.Output {
		v, isNew := indices.internName(string(label))
		if isNew {
			return nil, fmt.Errorf("%s: output index %q is in no tensor", source.Name, label)
		}
		h.Output = append(h.Output, v)
	}
	h.NumVertices, h.VertexNames = len(indices.names), indices.names
	return &h, nil
}
