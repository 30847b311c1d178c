package treewidth_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/satchel/satchel/treewidth"
)

func TestReadEdgeListsAndPrimalGraphs(t *testing.T) {
	const path = "[[1] [0 2] [1]] []"
	for _, c := range [][3]string{ // file name, content, expected output prefix
		{"f", "1 2\n2 3\n", path},
		{"f", "0 1\n1 2\n2 0\n", "[[1 2] [0 2] [0 1]] [] [f: note: the file counts vertices from 0"},
		{"f", "% KONECT\r\n1\t2\t0.5\r\n\r\n003\t2\t1 # last\r\n", path},
		{"f", "c comment\n1 2 {'weight': 3}\n2 3 {}\n", path},
		{"f.csv", "\"Source\";\"Target\"\n1;2\n2;3\n;\n", path},
		{"f", "source,target,type\n1,2,road\n2,3,rail\n", path},
		{"f", "1.0e+00 2.000\n2 3.0\n", path},
		{"f.edges", "New York,Boston\nBoston,Salem\n", "[[1] [0 2] [1]] [New York Boston Salem]"},
		{"f.edges", "1,2\n,3,5\n", "f.edges:2: expected two vertices"},
		{"f.edges", "1 2\nNaN 3\n", `f.edges:2: ["NaN" "3"] has a vertex that is not an integer, unlike line 1`},
		{"f", "1 2\n2 4\n", "[[1] [0 3] [] [1]] []"},
		{"f", "5000000000 7\n7 9\n", "[[1] [0 2] [1]] [5000000000 7 9]"},
		{"f.edges", "a b\nc b\n", "[[1] [0 2] [1]] [a b c]"},
		{"f", "3 2\n1 2\n1 3\n", "f:1: this line may be an edge or the numbers of vertices and edges"},
		{"f.edges", "1 2\n1 2 3 4\n", "f.edges:2: expected two vertices and an optional weight"},
		{"f.edges", "1 2\n3", "f.edges:2: expected two vertices"},
		{"f.edges", "p tw 2 1\n1 2\n", "f.edges:1: expected two vertices"},
		{"f.edges", "# nothing\n", "f.edges:2: the edge list is empty"},
		{"f.gr", "1 2\n2 3\n", `f.gr:1: expected the header "p tw VERTICES EDGES"`},
		{"f", "", "f: is empty"},
		{"f", "h 1 2 <= 1\n2 2 -3 0\n", path},
		{"f", "min: 1 x3 1 x1 2 x3 x2;\n1 x2 1 ~x1 >= 1;", path},
		{"f", "soft:;\n[1] 1 a 1 b >= 1;\n1 b c = 0;", "[[1] [0 2] [1]] [a b c]"},
	} {
		g, warnings, err := treewidth.Read(t.Context(), strings.NewReader(c[1]), c[0])
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%s %v %v", formatAdjacency(g), g.VertexNames(), warnings)
		}
		if !strings.HasPrefix(got, c[2]) {
			t.Errorf("%q: got %s, expected %s", c[1], got, c[2])
		}
	}
}
