package treewidth_test

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/internal/testutil/graphtest"
	"github.com/satchel/satchel/treewidth"
)

const bifText = `// a comment
network "Dog problem" { property "credal-set constant {" ; }
variable Rain { property position = (1, 2); type discrete[2] { yes, no }; }
/* a } block comment */
probability ( "Wet grass" | Rain, 3way ) { (yes, a) 0.1, 0.9; }
variable "Wet grass" { type discrete [ 4 ] { 0_1, 1_2, 2_3, 3_4 }; }
variable 3way{type discrete[3]{a,b,c};}
probability(Rain){table 0.5,0.5;}
`

// Each case is a file name, its text, and the hypergraph or the error.
var hypergraphCases = [][3]string{
	{"a.uai", "MARKOV\r\n3\r\n2\t1 81\n2\n2 0 2\n1\n1\n\n162 1e-3", "{3 [[0 2] [1]] [] [2 1 81] [0 1 2] []}"},
	{"-", "BAYES 1 4 1 1 0", "{1 [[0]] [] [4] [0] []}"},
	{"a.uai", "MARKOV\n2\n2 2\n1\n2 0 2\n", `a.uai:5: variable "2" is not between 0 and 1`},
	{"a.uai", "MARKOV 2 2 0", `a.uai:1: domain size "0" is not between 1 and 134217728`},
	{"a.uai", "MARKOV 60000000 2", "a.uai:1: the file ends before the domain size"},
	{"a.bif", bifText, "{3 [[1 0 2] [0]] [] [2 4 3] [Rain Wet grass 3way] []}"},
	{"-", bifText[len("// a comment"):], "{3 [[1 0 2] [0]] [] [2 4 3] [Rain Wet grass 3way] []}"},
	{"a.bif", "probability ( A ) { }", `a.bif:1: variable "A" has no discrete type`},
	{"a.bif", "variable A { type discrete [ 2 ] { x", `a.bif:1: expected "}", found the end of the file`},
	{
		"a.json", `{"einsum": {"ixs": [[7, "j"], ["j"], []], "iy": [7]}, "size": {"7": 2, "j": 5.0}}`,
		"{2 [[0 1] [1] []] [0] [2 5] [7 j] []}",
	},
	{"a.json", `{"einsum": {"ixs": [[1]]}, "size": {}}`, `a.json: index "1" has no positive dimension under "size"`},
	{"a.json", `{"einsum": {"ixs": [[1]], "iy": [2]}, "size": {"1": 2}}`, `a.json: output index "2" is in no tensor`},
	{"-", "c x\np htd 4 2\n\n2 1 3\n1 2 3\n", "{4 [[1 2] [0 2]] [] [] [] []}"},
	{"a.hgr", "p htd 4 2\n1 2 3\n", "a.hgr:1: the header declares 2 hyperedges, but hyperedge 2 is missing"},
	{"a.hgr", "1 4\n1 2\n", `a.hgr:1: expected the header "p htd VERTICES HYPEREDGES"; hMETIS files are not supported`},
	{"a.hg", "% c\nr (x:1, 2),\ns(2,\n y.z). % end", "{3 [[0 1] [1 2]] [] [] [x:1 2 y.z] [r s]}"},
	{"a.hg", "r(x, y,\ns(y).", `a.hg:2: expected ")" to end the hyperedge "r"`},
	{"a.col", "p edge 3 1\nn 1 5\nn 3 2.0\ne 1 2\n", "{3 [[0 1]] [] [5 1 2] [] []}"},
	{"a.wcnf", "3 -2 0\nh 1 -3 0\n", "{3 [[0 2] [1]] [] [] [] []}"},
}

func mustRead(t *testing.T, name, text string) *treewidth.Graph {
	t.Helper()
	g, _, err := treewidth.Read(t.Context(), strings.NewReader(text), name)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestReadHypergraphs(t *testing.T) {
	for _, c := range hypergraphCases {
		g, _, err := treewidth.Read(t.Context(), strings.NewReader(c[1]), c[0])
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(*g.Hypergraph())
		}
		if got != c[2] {
			t.Errorf("%q: got %s, expected %s", c[1], got, c[2])
		}
	}
}

// Each hyperedge of an accepted file is a clique of its graph.
func FuzzReadHypergraph(f *testing.F) {
	names := []string{"a.uai", "a.bif", "a.json", "a.hgr", "a.hg"}
	for _, c := range hypergraphCases {
		f.Add(uint(max(0, slices.Index(names, c[0]))), c[1])
	}
	largeCount := regexp.MustCompile(`[0-9]{6}`)
	f.Fuzz(func(t *testing.T, index uint, text string) {
		if largeCount.MatchString(text) {
			return
		}
		g, _, err := treewidth.Read(t.Context(), strings.NewReader(text), names[index%uint(len(names))])
		if err != nil {
			return
		}
		for _, edge := range g.Hypergraph().Edges {
			for _, v := range edge {
				if v != edge[0] && !g.Adjacent(v, edge[0]) {
					t.Fatalf("got no edge between %d and %d, expected one", v, edge[0])
				}
			}
		}
		if order, err := treewidth.ReadOrder(t.Context(), strings.NewReader(text), "o", g); err == nil {
			if d, err := treewidth.FromOrder(g, order); err == nil && d.Verify(g) != nil {
				t.Fatalf("got an invalid decomposition for the order %v", order)
			}
		}
	})
}

func TestInvalidVertexWeightFailsOnlyForTableSizes(t *testing.T) {
	_, err := mustRead(t, "a.col", "p edge 2 1\nn 2 0.5\ne 1 2\n").ComputeLogDomainSizes()
	if expected := "the domain size or weight of vertex 2 is not a positive integer"; fmt.Sprint(err) != expected {
		t.Errorf("got %v, expected %s", err, expected)
	}
}

func TestIncidenceJoinsVerticesToHyperedges(t *testing.T) {
	g, err := mustRead(t, "a.hg", "r(x, y), s(y).").Hypergraph().Incidence()
	if err != nil {
		t.Fatal(err)
	}
	if got, expected := fmt.Sprintf("%v %q", g.Hypergraph().Edges, g.VertexNames()),
		`[[0 2] [1 2] [1 3]] ["x" "y" "edge 1" "edge 2"]`; got != expected {
		t.Errorf("got %s, expected %s", got, expected)
	}
}

func TestReadOrder(t *testing.T) {
	named, numbered := mustRead(t, "a.csv", "source,target\nNew York,c\nc,x\n"), mustRead(t, "a.gr", "p tw 3 1\n1 2\n")
	for _, c := range []struct {
		g              *treewidth.Graph
		text, expected string
	}{
		{named, "# comment\nx\r\nc\nNew York\n", "[2 1 0] <nil>"},
		{numbered, "c comment\n3 1\n2", "[2 0 1] <nil>"},
		{numbered, "1\n2\n", `[0 1] the order omits vertex "3"`},
		{numbered, "1 2 2", `[0 1 1] the order has vertex "2" twice`},
		{numbered, "1\n0\n", `[] o:2: expected a vertex of the graph or the header "s td", found "0"`},
	} {
		order, err := treewidth.ReadOrder(t.Context(), strings.NewReader(c.text), "o", c.g)
		if err == nil {
			_, err = treewidth.FromOrder(c.g, order)
		}
		if got := fmt.Sprint(order, " ", err); got != c.expected {
			t.Errorf("%q: got %s, expected %s", c.text, got, c.expected)
		}
	}
}

func TestCoversAreWrittenReadAndVerified(t *testing.T) {
	g := mustRead(t, "a.hgr", "p htd 4 3\n1 1 2\n2 2 3\n3 3 1\n")
	const text = "s htd 2 2 4 3\nb 1 1 2 3\nb 2 4\n1 2\nw 1 1 1\nw 1 2 1\n"
	uncovered := strings.Replace(text, "w 1 2 1", "w 1 2 0\nw 2 2 1\nw 2 3 1", 1)
	for answer, expected := range map[string]string{
		text:      "<nil>",
		uncovered: "vertex 3 of bag 1 is in no hyperedge of its cover",
		strings.Replace(text, "2 2 4 3", "2 1 4 3", 1): "d:1: the header declares a width of 1, but it is 2",
		strings.Replace(text, "2 2 4 3", "2 2 4 2", 1): "the decomposition has 2 hyperedges, but the input has 3",
	} {
		d, err := treewidth.ReadDecomposition(t.Context(), strings.NewReader(answer), "d")
		if err == nil {
			err = d.Verify(g)
		}
		if fmt.Sprint(err) != expected {
			t.Errorf("%q: got %v, expected %s", answer, err, expected)
		}
		var written strings.Builder
		if err == nil && (d.Write(&written) != nil || written.String() != answer) {
			t.Errorf("got %q, expected %q", written.String(), answer)
		}
	}
}

func TestNiceNodesDescribeTheirChildrenAndKeepTheTableSize(t *testing.T) {
	for seed := range testutil.GetSeedCount(200) {
		g := graphtest.RandomGraph(seed, 15)
		d, _ := treewidth.Eliminate(g, graphtest.RandomOrder(g, seed)).Decomposition(0)
		nice, entryCount := d.Nice(), 0.0
		for _, bag := range d.Bags {
			entryCount += math.Exp2(float64(len(bag)))
		}
		if got, err := nice.ComputeTableSize(g); err != nil || math.Abs(got-math.Log2(max(entryCount, 1))) > 1e-9 {
			t.Fatalf("seed %d: got table size 2^%g and error %v, expected %g", seed, got, err, entryCount)
		}
		childCounts := make([]int, len(nice.Bags))
		for _, e := range nice.Edges {
			node, bag, childBag := nice.Nodes[e[0]], nice.Bags[e[0]], nice.Bags[e[1]]
			childCounts[e[0]]++
			switch node.Kind {
			case treewidth.Introduce:
				childBag = append(slices.Clone(childBag), node.Vertex)
			case treewidth.Forget:
				bag = append(slices.Clone(bag), node.Vertex)
			case treewidth.Join, treewidth.Leaf:
			}
			if !slices.Equal(slices.Sorted(slices.Values(bag)), slices.Sorted(slices.Values(childBag))) {
				t.Fatalf("seed %d: node %v does not lead from %v to %v", seed, node, nice.Bags[e[1]], nice.Bags[e[0]])
			}
		}
		expectedCounts := map[treewidth.NodeKind]int{treewidth.Introduce: 1, treewidth.Forget: 1, treewidth.Join: 2}
		for b, node := range nice.Nodes {
			if childCounts[b] != expectedCounts[node.Kind] {
				t.Fatalf("seed %d: got %d children of a %s node", seed, childCounts[b], node.Kind)
			}
		}
	}
}

func TestSVGHasEachBagAndKeepsNamesAsText(t *testing.T) {
	g := mustRead(t, "a.hg", "r(<b>, &amp), s(&amp, z).")
	d, err := treewidth.FromOrder(g, []treewidth.Vertex{0, 1, 2})
	var drawing bytes.Buffer
	if err = cmp.Or(err, d.WriteSVG(&drawing)); err != nil {
		t.Fatal(err)
	}
	var parsed struct {
		Words []string `xml:"text>tspan"`
	}
	if err := xml.Unmarshal(drawing.Bytes(), &parsed); err != nil {
		t.Fatal(err)
	}
	if got, expected := strings.Join(parsed.Words, ""), "1: <b> &amp 2: z &amp "; got != expected {
		t.Errorf("got %q, expected %q", got, expected)
	}
}
