package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil/sattest"
)

func TestSATCommand(t *testing.T) {
	const satisfiable = "p cnf 3 3\n1 2 0\n-1 0\n-2 -3 0\n"
	for _, c := range []struct {
		stdin, flags string
		code         int
		output       string
	}{
		{satisfiable, "", 10, "s SATISFIABLE\nv -1 2 -3 0\n"},
		{satisfiable, "--json --seed 3 --threads 2", 10, `"010"`},
		{satisfiable, "--stats --param sat.luby_unit=8", 10, "first model"},
		{"p cnf 0 0\n", "", 10, "s SATISFIABLE\nv 0\n"},
		{"p cnf 1 2\n1 0\n-1 0\n", "", 20, "s UNSATISFIABLE\n"},
		{"p cnf 2 4\n1 0\n1 2 0\n-1 2 0\n-2 -1 0\n", "--why", 20, "line 2\nc conflict: line 4\nc conflict: line 5\ns UNSAT"},
		{"h 2 0\nh 1 0\n5 -1 0\n", "--why --json", 20, `"conflict":[{"line":2},{"line":3}]`},
		{"p cnf 1 1\n0\n", "--json", 20, `"unsatisfiable"`},
		{"1 0\n-1 0\n", "--input-format cnf", 20, "s UNSATISFIABLE\n"},
		{"h 1 0\n5 -1 0\n", "--input-format wcnf", 20, "s UNSATISFIABLE\n"},
		{"p cnf+ 2 2\n1 0\n1 2 <= 1\n", "", 10, "v 1 -2 0\n"},
		{"p cnf 1 1\nx 0\n", "", 1, ":2: expected a literal"},
		{"+1 x1 >= 1;\n", "--input-format opb", 1, "expected the format cnf or wcnf"},
		{satisfiable, "--param nothing=1", 1, "nothing"},
	} {
		got := runSatchel(t, c.stdin, strings.Fields("sat "+c.flags)...)
		if got.code != c.code || !strings.Contains(got.stdout+got.stderr, c.output) {
			t.Errorf("%q with %q: got %+v, expected exit code %d and %q", c.stdin, c.flags, got, c.code, c.output)
		}
	}
}

func TestSATCommandWrapsTheModel(t *testing.T) {
	got := runSatchel(t, "p cnf 500 1\n500 0\n", "sat")
	literalCount := 0
	for _, line := range strings.Split(strings.TrimSpace(got.stdout), "\n")[1:] {
		if len(line) > 80 || !strings.HasPrefix(line, "v ") {
			t.Errorf("got the line %q, expected a v line of at most 80 characters", line)
		}
		literalCount += len(strings.Fields(line)) - 1
	}
	if literalCount != 501 || !strings.Contains(got.stdout, " 500") {
		t.Errorf("got %q, expected 500 literals that include 500, and a 0", got.stdout)
	}
}

func TestSATCommandReportsUnknownAtTheTimeout(t *testing.T) {
	var formula wcnf.Formula
	formula.AddClause(sattest.AddPigeonhole(&formula, 20))
	var text strings.Builder
	for _, clause := range formula.Hard.All() {
		fmt.Fprintln(&text, strings.Trim(fmt.Sprint(clause), "[]"), 0)
	}
	got := runSatchel(t, text.String(), "sat", "--input-format", "cnf", "--timeout", "50ms")
	if got.code != 0 || got.stdout != "s UNKNOWN\n" {
		t.Errorf("got %+v, expected exit code 0 and s UNKNOWN", got)
	}
}
