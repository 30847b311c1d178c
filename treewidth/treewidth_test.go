package treewidth_test

import (
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/graph/simple"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/internal/testutil/graphtest"
	"github.com/satchel/satchel/treewidth"
)

func formatAdjacency(g *treewidth.Graph) string {
	var all [][]treewidth.Vertex
	for v := range g.Vertices() {
		all = append(all, g.Neighbors(v))
	}
	return fmt.Sprint(all)
}

func writeToString(t testing.TB, write func(io.Writer) error) string {
	t.Helper()
	var b strings.Builder
	if err := write(&b); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestReadParsesGraphsAndReportsErrors(t *testing.T) {
	const path = "[[1] [0 2] [1] []]"
	for _, c := range [][2]string{
		{"p tw 4 2\n1 2\n3 2\n", path},
		{"\ufeffc gare\r\nP TW 4 4\r\n1 1\r\n2\t1\r\n\r\n1 2\r\nc\r\n2 3 c last", path},
		{"p edge 4 4\nn 1 7\ne 1 2\ne 2 1\ne 2 3\ne 3 2\n", path},
		{"p col 4 2\ne 1 2\ne 2 3\n", path},
		{"c formula\np cnf 4 2\n1 -2 0\n2 3 3 0\n", path},
		{"h 1 -2 0\n5 -2 3 0\n1 4 0\n", path},
		{"p tw 4 9\n1 2\n3 2\n", path + "[f:1: warning: the header declares 9 edges, but the file has 2]"},
		{"p tw 0 0\n", "[]"},
		{"p tw 3 2\n1 2\n3\n", "f:3: the line ends before its vertex"},
		{"p tw 3 2\n1 2\n2 7\n", `f:3: vertex "7" is not between 1 and 3`},
		{"p tw 3 1\n0 1\n", `f:2: vertex "0" is not between 1 and 3`},
		{"p tw 3 1\n1 2 3\n", `f:2: expected the end of the line, found "3"`},
		{"p tw 3 1\n1,2\n", `f:2: expected an integer as the vertex, found "1,2"`},
		{"p tw 3 1\np tw 3 1\n", `f:2: expected an edge, found "p"`},
		{"p tw 99999999999999999999 0\n",
			`f:1: number of vertices "99999999999999999999" is not between 0 and 67108864`},
	} {
		in, expected := c[0], c[1]
		g, warnings, err := treewidth.Read(t.Context(), strings.NewReader(in), "f")
		got := fmt.Sprint(err)
		if err == nil {
			got = formatAdjacency(g)
			if warnings != nil {
				got += fmt.Sprint(warnings)
			}
		}
		if got != expected {
			t.Errorf("%q: got %s, expected %s", in, got, expected)
		}
	}
}

func TestPrimalRejectsOversizedClique(t *testing.T) {
	f := new(wcnf.Formula)
	clause := make([]cnf.Lit, 100_000)
	for i := range clause {
		clause[i] = f.NewVar().Pos()
	}
	f.AddClause(clause...)
	if _, err := treewidth.Primal(f); err == nil || !strings.Contains(err.Error(), "2^28 edges") {
		t.Errorf("got error %v, expected the edge limit", err)
	}
}

func TestFromGonumSortsNodeIDs(t *testing.T) {
	directed := simple.NewDirectedGraph()
	directed.SetEdge(simple.Edge{F: simple.Node(70), T: simple.Node(-4)})
	directed.AddNode(simple.Node(9))
	g, ids, err := treewidth.FromGonum(directed)
	if err != nil || formatAdjacency(g) != "[[2] [] [0]]" || !slices.Equal(ids, []int64{-4, 9, 70}) {
		t.Errorf("got graph %v, IDs %v, error %v; expected the edge 0-2 and IDs [-4 9 70]", g, ids, err)
	}
}

func TestVerifyReportsViolatedCondition(t *testing.T) {
	g := graphtest.NewGrid(1, 4)
	for _, c := range [][2]string{
		{"s td 3 2 4\nb 1 1 2\nb 3 4 3\nb 2 2 3\n1 2\n3 2\n", "<nil>"},
		{"s td 3 2 5\nb 1 1 2\nb 2 2 3\nb 3 3 4\n1 2\n2 3\n", "the decomposition has 5 vertices, but the graph has 4"},
		{"s td 3 2 4\nb 1 1 2\nb 2 2 3\nb 3 3 4\n1 2\n", "not a tree: bag 3 is not connected to bag 1"},
		{"s td 3 2 4\nb 1 1 2\nb 2 2 3\nb 3 3 4\n1 2\n2 3\n1 3\n", "not a tree: 3 bags with 3 edges have a cycle"},
		{"s td 3 2 4\nb 1 1 2\nb 2 2 3\nb 3 1\n1 3\n2 3\n",
			"the bags of vertex 2 are not connected: it is in 1 and 2, but not in 3 between them"},
		{"s td 2 2 4\nb 1 1 2\nb 2 3 4\n1 2\n", "edge 2-3 is in no bag"},
		{"s td 1 3 4\nb 1 1 2 3\n", "vertex 4 is in no bag"},
		{"s td 1 5 4\nb 1 1 2 3 4 4\n", "bag 1 has vertex 4 twice"},
		{"s td 1 3 4\nb 1 1 2 3 4\n", "f:1: the header declares a maximum bag size of 3, but it is 4"},
		{"s td 200000000 4 4\nb 1 1 2 3 4\n", "f:1: the header declares 200000000 bags, but bag 2 is missing"},
		{"s td 1 4 4\nb 1 1 2 3 4\nb 1 1\n", "f:3: bag 1 is listed twice"},
		{"s td 1 4 4\nb 1 1 2 3 5\n", `f:2: vertex "5" is not between 1 and 4`},
	} {
		td, expected := c[0], c[1]
		d, err := treewidth.ReadDecomposition(t.Context(), strings.NewReader(td), "f")
		if err == nil {
			err = d.Verify(g)
		}
		if fmt.Sprint(err) != expected {
			t.Errorf("%q: got %v, expected %s", td, err, expected)
		}
	}
}

// isValid checks the definition of a tree decomposition directly. It assumes that d.Edges form a tree.
func isValid(d *treewidth.Decomposition, g *treewidth.Graph) bool {
	countBags := func(vertices ...treewidth.Vertex) (n int) {
		for _, bag := range d.Bags {
			if !slices.ContainsFunc(vertices, func(v treewidth.Vertex) bool { return !slices.Contains(bag, v) }) {
				n++
			}
		}
		return n
	}
	for v := range g.Vertices() {
		treeEdgeCount := 0
		for _, e := range d.Edges {
			if slices.Contains(d.Bags[e[0]], v) && slices.Contains(d.Bags[e[1]], v) {
				treeEdgeCount++
			}
		}
		isUncovered := func(u treewidth.Vertex) bool { return countBags(u, v) == 0 }
		if countBags(v) != treeEdgeCount+1 || slices.ContainsFunc(g.Neighbors(v), isUncovered) {
			return false
		}
	}
	return true
}

func TestEliminationMatchesSimulation(t *testing.T) {
	for seed := range testutil.GetSeedCount(1000) {
		g, rng := graphtest.RandomGraph(seed, 25), testutil.NewRand(seed)
		order := graphtest.RandomOrder(g, seed)
		e := treewidth.Eliminate(g, order)
		for v, later := range graphtest.SimulateElimination(g, order) {
			if int(e.Degree[v]) != len(later) {
				t.Fatalf("seed %d: vertex %d: got degree %d, expected %d", seed, v, e.Degree[v], len(later))
			}
		}
		d, _ := e.Decomposition(int(seed%2) * (e.Width + 1))
		err := d.Verify(g)
		if err != nil || !isValid(d, g) || d.Width() != e.Width || graphtest.ComputeWidth(g, d.Order()) > e.Width {
			t.Fatalf("seed %d: got width %d, expected %d; error %v", seed, d.Width(), e.Width, err)
		}
		if len(d.Bags) > 0 {
			b := rng.IntN(len(d.Bags))
			d.Bags[b] = d.Bags[b][1:]
			if isValid(d, g) != (d.Verify(g) == nil) {
				t.Fatalf("seed %d: corrupted bag: got error %v, expected valid=%t", seed, d.Verify(g), isValid(d, g))
			}
		}
	}
}

// countUnion returns the size of the union of a and b.
func countUnion(a, b []treewidth.Vertex) int {
	return len(slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))))
}

func TestNicePreservesWidthAndHasOnlyNiceNodes(t *testing.T) {
	for seed := range uint64(200) {
		g := graphtest.RandomGraph(seed, 20)
		d, _ := treewidth.Eliminate(g, graphtest.RandomOrder(g, seed)).Decomposition(0)
		nice := d.Nice()
		if err := nice.Verify(g); err != nil || nice.Width() != d.Width() || len(nice.Bags[0]) > 0 {
			t.Fatalf("seed %d: got width %d, root %v, error %v; expected width %d and an empty root",
				seed, nice.Width(), nice.Bags[0], err, d.Width())
		}
		children := make([][][]treewidth.Vertex, len(nice.Bags))
		for _, e := range nice.Edges {
			children[e[0]] = append(children[e[0]], nice.Bags[e[1]])
		}
		for b, bag := range nice.Bags {
			switch childBags := children[b]; {
			case len(childBags) == 0 && len(bag) == 0:
			case len(childBags) == 2 && slices.Equal(childBags[0], bag) && slices.Equal(childBags[1], bag):
			case len(childBags) == 1 && len(bag) != len(childBags[0]) &&
				countUnion(bag, childBags[0]) == min(len(bag), len(childBags[0]))+1:
			default:
				t.Fatalf("seed %d: got bag %v with children %v, expected a nice node", seed, bag, childBags)
			}
		}
	}
}

func TestWritersProduceExpectedText(t *testing.T) {
	d := &treewidth.Decomposition{
		NumVertices: 3, Bags: [][]treewidth.Vertex{{0, 1}, {1, 2}, {}}, Edges: [][2]int32{{1, 0}, {1, 2}},
	}
	object := writeToString(t, func(w io.Writer) error { return d.WriteJSON(w, 1) })
	for got, expected := range map[string]string{
		writeToString(t, d.Write):      "s td 3 2 3\nb 1 1 2\nb 2 2 3\nb 3\n1 2\n2 3\n",
		writeToString(t, d.WriteOrder): "3\n2\n1\n",
		writeToString(t, d.WriteDOT): "graph decomposition {\n  node [shape=box];\n  1 [label=\"1 2\"];\n" +
			"  2 [label=\"2 3\"];\n  3 [label=\"\"];\n  2 -- 1;\n  2 -- 3;\n}\n",
		object: `{"width":1,"lower_bound":1,"optimal":true,"objective":"width","cost":1,"cost_bound":1,` +
			`"vertices":3,"bags":[[1,2],[2,3],[]],"edges":[[2,1],[2,3]]}` + "\n",
	} {
		if got != expected || !json.Valid([]byte(object)) {
			t.Errorf("got %q, expected %q", got, expected)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("c x\np tw 4 2\n1 2\n3 2\n")
	f.Add("p edge 4 2\ne 1 2\ne 3 2\n")
	f.Add("source,target\n0,1\nc 2 {}\n# x\n")
	f.Add("min: 1 x1 x2;\n1 x2 1 x4 >= 1;")
	f.Fuzz(func(t *testing.T, in string) {
		isMediumLength := func(word string) bool { return len(word) > 5 && len(word) < 11 }
		if slices.ContainsFunc(strings.Fields(in), isMediumLength) {
			t.Skip("the header may declare a valid but very large graph")
		}
		g, _, err := treewidth.Read(t.Context(), strings.NewReader(in), "f")
		if err != nil {
			return
		}
		for v := range g.Vertices() {
			for _, u := range g.Neighbors(v) {
				if u == v || !g.Adjacent(u, v) {
					t.Fatalf("got edge %d-%d, expected a symmetric edge between distinct vertices", v, u)
				}
			}
		}
	})
}

func FuzzReadDecomposition(f *testing.F) {
	f.Add("s td 3 2 4\nb 1 1 2\nb 3 4 3\nb 2 2 3\n1 2\n2 3\n")
	g := graphtest.NewGrid(1, 4)
	f.Fuzz(func(t *testing.T, in string) {
		d, err := treewidth.ReadDecomposition(t.Context(), strings.NewReader(in), "f")
		if err != nil || d.Verify(g) != nil {
			return
		}
		reread, err := treewidth.ReadDecomposition(t.Context(), strings.NewReader(writeToString(t, d.Write)), "f")
		if !isValid(d, g) || err != nil || !reflect.DeepEqual(reread.Bags, d.Bags) {
			t.Fatalf("got %+v, error %v; expected a valid decomposition that a round trip preserves", d, err)
		}
	})
}

func TestPeripheralBFSOrderStartsAtPathEndpoint(t *testing.T) {
	g, _ := treewidth.NewGraph(6, [][2]treewidth.Vertex{{3, 1}, {1, 0}, {0, 2}, {2, 4}})
	if got := g.PeripheralBFSOrder(); !slices.Equal(got, []treewidth.Vertex{4, 2, 0, 1, 3, 5}) {
		t.Errorf("got order %v, expected [4 2 0 1 3 5]", got)
	}
}
