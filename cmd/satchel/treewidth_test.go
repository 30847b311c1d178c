package main

import (
	"strings"
	"testing"
)

const (
	chainNetwork = "MARKOV 3 2 3 4 2 2 0 1 2 1 2"
	matrixChain  = `{"einsum": {"ixs": [["i","j"],["j","k"],["k","l"]], "iy": ["i","l"]},
		"size": {"i":8,"j":2,"k":8,"l":2}}`
	triangleQuery = "p htd 3 3\n1 1 2\n2 2 3\n3 1 3\n"
)

func TestVerifyAcceptsTheOutputOfEachObjective(t *testing.T) {
	for _, c := range []struct{ text, treewidthArgs, verifyArgs, expected string }{
		{chainNetwork, "--objective table-size", "", "width 1 and table size 2^4.17\n"},
		{chainNetwork, "--objective table-size --nice", "--json", `"table_size":4.169`},
		{chainNetwork, "--objective table-size --format order", "", "table size 2^4.17\n"},
		{matrixChain, "--objective contraction", "", "time 2^6 and space 2^4\n"},
		{matrixChain, "--objective contraction --json", "--json", `"cost":6,"space":4`},
		{triangleQuery, "--objective ghw", "", "covers of at most 2 hyperedges\n"},
		{triangleQuery, "--objective ghw --nice", "--json", `"ghw":2`},
		{"h 1 2 3 4 0\n", "--format order", "", "width 3\n"},
		{"h 1 2 3 4 0\n", "--graph incidence", "--graph incidence", "width 1\n"},
	} {
		path := writeTempFile(t, c.text)
		solved := runSatchel(t, "", append([]string{"treewidth", path}, strings.Fields(c.treewidthArgs)...)...)
		got := runSatchel(t, solved.stdout, append([]string{"verify", path}, strings.Fields(c.verifyArgs)...)...)
		if got.code != 0 || !strings.Contains(got.stdout, c.expected) {
			t.Errorf("%s: got %+v and then %+v, expected %q", c.treewidthArgs, solved, got, c.expected)
		}
	}
}

func TestVerifyRejectsWrongPathsAndOrders(t *testing.T) {
	for _, c := range [][3]string{
		{matrixChain, "[[0,1]]", "wrong: the path has 1 contractions, but 3 tensors need 2"},
		{matrixChain, "[[0,1],[1,2]]", "wrong: contraction 2 is [1 2], but needs two distinct positions below 2"},
		{matrixChain, `{"cost": 6, "path": [[0,1],[0,1]]}`, "wrong: the answer claims cost 6, but its path costs 8"},
		{matrixChain, "[[0,1,2]]", "contraction 1 has 3 operands, expected 2"},
		{chainNetwork, "0\n2\n", `wrong: the order omits vertex "1"`},
	} {
		if got := runSatchel(t, c[1], "verify", writeTempFile(t, c[0])); got.code != 1 ||
			!strings.Contains(got.stdout+got.stderr, c[2]) {
			t.Errorf("%s: got %+v, expected %q", c[1], got, c[2])
		}
	}
}

func TestInitialTakesAnOrder(t *testing.T) {
	for order, expected := range map[string]string{"1 0 2\n": "c width 1\n", "1 1\n": `has vertex "1" twice`} {
		got := runSatchel(t, chainNetwork, "treewidth", "--initial", writeTempFile(t, order))
		if !strings.Contains(got.stdout+got.stderr, expected) {
			t.Errorf("%q: got %+v, expected %q", order, got, expected)
		}
	}
}
