// Package gen generates structured MaxSAT instances and graphs from a size and a seed.
package gen

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/atomicfile"
	"github.com/satchel/satchel/treewidth"
)

// Family is a generator of formulas or of graphs. The hard clauses of every formula are satisfiable.
type Family struct {
	// Name, Description and Unit appear in each generated file, so a change invalidates stored campaigns.
	Name, Description string
	// Unit is the unit of the size parameter. The length of an instance is linear in its size.
	Unit string
	// DefaultSize is the default size, at which the best engine needs about 0.1 s.
	DefaultSize int

	encode        func(b *builder, n int)
	generateEdges func(rng *rand.Rand, n int) []edge
}

// The range of the size parameter.
const (
	MinSize = 4
	MaxSize = 1 << 22
)

// Families returns the families of formulas, followed by the families of graphs.
func Families() []Family {
	return []Family{
		{"auction", "accept the most valuable bids for bundles of goods", "goods", 70, encodeAuction, nil},
		{"clustering", "correlation clustering of similar and dissimilar points", "points", 40, encodeClustering, nil},
		{"colouring", "colour a graph with four colours and the least clashing weight",
			"vertices", 36, encodeColoring, nil},
		{"decoding", "the likeliest errors behind the parity checks of a code", "bits", 130, encodeDecoding, nil},
		{"diagnosis", "the fewest faulty gates that explain a circuit's outputs", "gates", 240, encodeDiagnosis, nil},
		{"dominating-set", "the cheapest dominating set of a geometric graph",
			"vertices", 2500, encodeDominatingSet, nil},
		{"facility", "uncapacitated facility location", "customers", 260, encodeFacility, nil},
		{"hitting-set", "the fewest elements that meet all of many random triples",
			"elements", 50, encodeHittingSet, nil},
		{"job-shop", "schedule jobs on three machines with the least weighted tardiness",
			"jobs", 13, encodeJobShop, nil},
		{"knapsack", "pack items under local limits on their weight", "items", 24, encodeKnapsack, nil},
		{"max-csp", "give values to variables with the fewest forbidden pairs", "variables", 32, encodeMaxCSP, nil},
		{"max-cut", "split a random graph so that the least weight stays uncut", "vertices", 85, encodeMaxCut, nil},
		{"max-ones", "the heaviest model of a random 3-SAT formula", "variables", 100, encodeMaxOnes, nil},
		{"packages", "install requested packages at their newest compatible versions",
			"packages", 600, encodePackages, nil},
		{"roster", "meet as many of nurses' wishes as the rules allow", "days", 11, encodeRoster, nil},
		{"set-cover", "cover elements with the cheapest choice of sets", "elements", 100, encodeSetCover, nil},
		{"spin-glass", "the ground state of spins on a grid", "spins", 300, encodeSpinGlass, nil},
		{"vertex-cover", "the cheapest vertex cover of a random graph", "vertices", 85, encodeVertexCover, nil},
		{"geometric", "points in a square, joined when near", "vertices", 600, nil,
			func(rng *rand.Rand, n int) []edge { return generateGeometricGraph(rng, n, 9) }},
		{"grid", "a square grid with some edges missing", "vertices", 400, nil,
			func(rng *rand.Rand, n int) []edge { return sampleEdges(rng, generateGridGraph(n), 0.85) }},
		{"k-tree", "a part of a random 20-tree", "vertices", 500, nil,
			func(rng *rand.Rand, n int) []edge { return sampleEdges(rng, generateKTreeGraph(rng, n, 20), 0.3) }},
		{"preferential", "each new vertex joins three others, by their degree", "vertices", 400, nil,
			generatePreferentialGraph},
		{"random", "a random graph of mean degree 5", "vertices", 200, nil,
			func(rng *rand.Rand, n int) []edge { return generateRandomGraph(rng, n, 5) }},
	}
}

// FindFamily returns the family with the given name.
func FindFamily(name string) (Family, error) {
	var names []string
	for _, f := range Families() {
		if f.Name == name {
			return f, nil
		}
		names = append(names, f.Name)
	}
	return Family{}, fmt.Errorf("unknown family %q: choose from %s", name, strings.Join(names, ", "))
}

// IsGraph reports whether the family generates graphs rather than formulas.
func (f Family) IsGraph() bool { return f.generateEdges != nil }

// ScaleSize returns scale times the default size, rounded, and at least MinSize.
func (f Family) ScaleSize(scale float64) int {
	return max(MinSize, int(min(math.Round(scale*float64(f.DefaultSize)), MaxSize+1)))
}

func (f Family) newRand(size int, seed uint64) *rand.Rand {
	hash := fnv.New64()
	_, _ = fmt.Fprint(hash, f.Name, size) // writing to a hash cannot fail
	return rand.New(rand.NewPCG(seed, hash.Sum64()))
}

// GenerateFormula returns an instance of a formula family. size must be in [MinSize, MaxSize].
func (f Family) GenerateFormula(size int, seed uint64) *wcnf.Formula {
	b := &builder{Formula: new(wcnf.Formula), Rand: f.newRand(size, seed)}
	f.encode(b, size)
	return b.Formula
}

// GenerateGraph returns an instance of a graph family. size must be in [MinSize, MaxSize].
func (f Family) GenerateGraph(size int, seed uint64) *treewidth.Graph {
	return newGraph(size, f.generateEdges(f.newRand(size, seed), size))
}

func (f Family) getPath(dir string, size int, seed uint64) string {
	extension := "wcnf"
	if f.IsGraph() {
		extension = "gr"
	}
	return filepath.Join(dir, f.Name, fmt.Sprintf("%s-n%d-s%d.%s", f.Name, size, seed, extension))
}

// CheckDestination returns an error if size is out of range, or Save would replace a file with other content.
func (f Family) CheckDestination(dir string, size int, seed uint64) error {
	if size < MinSize || size > MaxSize {
		return fmt.Errorf("%s: the size must be from %d to %d %s, got %d", f.Name, MinSize, MaxSize, f.Unit, size)
	}
	path := f.getPath(dir, size, seed)
	matches := func([]byte) bool {
		file, err := os.Open(path)
		if err != nil {
			return false
		}
		defer file.Close()
		actual, expected := sha256.New(), sha256.New()
		_, err = io.Copy(actual, file)
		err = errors.Join(err, f.writeInstance(expected, size, seed))
		return err == nil && bytes.Equal(actual.Sum(nil), expected.Sum(nil))
	}
	return atomicfile.CheckDestination(path, atomicfile.Kind{Name: "this generated instance", Matches: matches})
}

// Save writes an instance into the family's directory under dir, and returns its path. Call CheckDestination first.
func (f Family) Save(dir string, size int, seed uint64) (string, error) {
	path := f.getPath(dir, size, seed)
	return path, atomicfile.Write(path, func(w io.Writer) error { return f.writeInstance(w, size, seed) })
}

func (f Family) writeInstance(w io.Writer, size int, seed uint64) error {
	_, err := fmt.Fprintf(w, "c %s: %s; %d %s, seed %d\n", f.Name, f.Description, size, f.Unit, seed)
	if err != nil {
		return err
	}
	if f.IsGraph() {
		return f.GenerateGraph(size, seed).Write(w)
	}
	formula := f.GenerateFormula(size, seed)
	if err := formula.Validate(); err != nil {
		return err
	}
	return formula.Write(w)
}
