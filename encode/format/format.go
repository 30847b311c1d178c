// Package format has the table of input formats, and determines the format of a file: the one that the caller
// specifies, else that of the file's extension, else that of an unambiguous header.
package format

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/satchel/satchel/internal/input"
)

// Kind is a bit set of content types.
type Kind uint8

// The kinds of content.
const (
	Formula Kind = 1 << iota // an optimisation or decision problem
	Graph
	Any = Formula | Graph
)

// Format is an input format. Its value is the name that --input-format takes.
type Format string

// The input formats.
const (
	WCNF       Format = "wcnf"   // all dialects, and DIMACS CNF with its header
	CNF        Format = "cnf"    // as WCNF, but clauses have no weights if there is no header
	OPB        Format = "opb"    // also WBO
	LP         Format = "lp"     // integer programs in the format of CPLEX
	MPS        Format = "mps"    // integer programs
	GR         Format = "gr"     // PACE and DIMACS graphs
	EdgeList   Format = "edges"  // two vertices on each line
	UAI        Format = "uai"    // Markov and Bayesian networks of the UAI competitions
	BIF        Format = "bif"    // Bayesian networks
	Einsum     Format = "einsum" // tensor networks in the JSON of OMEinsumContractionOrders
	HGR        Format = "hgr"    // PACE 2019 hypergraphs
	HyperBench Format = "hg"     // hypergraphs as conjunctive queries
)

type entry struct {
	format      Format
	kind        Kind
	description string
	extensions  []string // each is also accepted as the format's name
	headers     []string // the second word of a DIMACS "p" line
}

func getTable() []entry {
	return []entry{
		{WCNF, Formula, "a WCNF formula", []string{"wcnf", "wcnf+", "wcnfp"}, []string{"wcnf", "wcnf+"}},
		{CNF, Formula, "a CNF formula", []string{"cnf", "cnf+", "cnfp"}, []string{"cnf", "cnf+"}},
		{OPB, Formula, "an OPB or WBO problem", []string{"opb", "wbo"}, nil},
		{LP, Formula, "an LP model", []string{"lp"}, nil},
		{MPS, Formula, "an MPS model", []string{"mps"}, nil},
		{GR, Graph, "a PACE or DIMACS graph", []string{"gr", "col"}, []string{"tw", "edge", "edges", "col"}},
		{EdgeList, Graph, "an edge list", []string{"edges", "edgelist"}, nil},
		{UAI, Graph, "a UAI network", []string{"uai"}, nil},
		{BIF, Graph, "a BIF network", []string{"bif"}, nil},
		{Einsum, Graph, "a tensor network", []string{"einsum"}, nil},
		{HGR, Graph, "a PACE hypergraph", []string{"hgr"}, []string{"htd"}},
		{HyperBench, Graph, "a HyperBench hypergraph", []string{"hg"}, nil},
	}
}

// findEntry returns the first entry that matches, or the zero entry.
func findEntry(matches func(entry) bool) entry {
	for _, e := range getTable() {
		if matches(e) {
			return e
		}
	}
	return entry{}
}

func findByName(name string) entry {
	return findEntry(func(e entry) bool { return slices.Contains(e.extensions, strings.ToLower(name)) })
}

// Kind returns the kind of content that files of this format hold.
func (f Format) Kind() Kind { return findByName(string(f)).kind }

// ListNames returns the names of the formats of the given kinds, separated by commas.
func ListNames(kinds Kind) string {
	var names []string
	for _, e := range getTable() {
		if e.kind&kinds != 0 {
			names = append(names, string(e.format))
		}
	}
	return strings.Join(names, ", ")
}

// Parse returns the format of a name or an extension without its dot, if it is of an accepted kind.
func Parse(name string, accepted Kind) (Format, error) {
	e := findByName(name)
	if e.kind&accepted == 0 {
		return "", fmt.Errorf("unknown input format %q: choose from %s", name, ListNames(accepted))
	}
	return e.format, nil
}

// ByExtension returns the format of a path's extension, ignoring that of a compression format.
func ByExtension(path string) (Format, bool) {
	e := findByName(strings.TrimPrefix(input.GetExtension(path), "."))
	return e.format, e.format != ""
}

// ByHeader returns the format whose DIMACS header is "p" and then the given word, or "".
func ByHeader(word string) Format {
	return findEntry(func(e entry) bool { return slices.Contains(e.headers, strings.ToLower(word)) }).format
}

// Source is an open input file of known format.
type Source struct {
	Name     string    // the file name in messages
	Format   Format    // never empty
	Explicit bool      // the caller named the format
	Text     io.Reader // decompressed and decoded
	closers  []io.Closer
}

// Close releases the decompressor, and the file if Open opened it.
func (s *Source) Close() error {
	var err error
	for _, closer := range s.closers {
		err = errors.Join(err, closer.Close())
	}
	return err
}

// Open is NewSource on the file at path, or on standard input for "-".
func Open(path, formatName string, accepted Kind) (*Source, error) {
	file, err := input.Open(path)
	if err != nil {
		return nil, err
	}
	source, err := NewSource(file, input.GetDisplayName(path), formatName, accepted)
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	source.closers = append(source.closers, file)
	return source, nil
}

// NewSource determines the format of r, which may be compressed. formatName may be empty. It is an
// error if the format is not of an accepted kind, or if the content matches several formats or none.
func NewSource(r io.Reader, name, formatName string, accepted Kind) (*Source, error) {
	source := &Source{Name: name, Explicit: formatName != ""}
	if source.Explicit {
		var err error
		source.Format, err = Parse(formatName, accepted)
		if err != nil {
			return nil, err
		}
	}
	text, err := input.Decode(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	source.Text, source.closers = input.Decoded{Reader: text}, []io.Closer{text}
	if !source.Explicit {
		if err := source.detectFormat(accepted); err != nil {
			return nil, errors.Join(fmt.Errorf("%s: %w", name, err), text.Close())
		}
	}
	return source, nil
}

func (s *Source) detectFormat(accepted Kind) error {
	s.Format, _ = ByExtension(s.Name)
	if s.Format == "" || s.Format == CNF {
		head, err := readHead(s.Text)
		if err != nil {
			return input.StripPathError(err)
		}
		s.Text = input.Decoded{Reader: io.MultiReader(bytes.NewReader(head.text), s.Text)}
		if s.Format == CNF {
			s.Format, err = head.classifyCNF()
		} else {
			s.Format, err = head.classifyContent(accepted)
		}
		if err != nil {
			return fmt.Errorf("%w; set --input-format to one of %s", err, ListNames(accepted))
		}
	}
	if e := findByName(string(s.Format)); e.kind&accepted == 0 {
		return fmt.Errorf("is %s, which this command does not take; --input-format accepts %s",
			e.description, ListNames(accepted))
	}
	return nil
}
