package main

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestSolvePrintsDetailsAndEnumerates(t *testing.T) {
	const twoOptima, unsatisfiable = "h 1 2 0\n2 -1 0\nc\n2 -2 0\n", "h 1 0\nh 2 3 0\n3 1 0\nh -1\n 4 0\nh -4 0\n"
	const pb = "* #variable= 2 #constraint= 1\nmin: -2 x1 -3 x2 ;\n+1 x1 +1 x2 <= 1 ;\n"
	for _, c := range []struct {
		input, flags, expected string
		code                   int
	}{
		{smallFormula, "--violated", "c violated: line 4, weight 3\ns OPTIMUM FOUND\nv 101\n", 30},
		{unsatisfiable, "--why", "c conflict: line 1\nc conflict: line 4\nc conflict: line 6\ns UNSATISFIABLE\n", 20},
		{unsatisfiable, "--why --all", "c conflict: line 6\ns UNSATISFIABLE\n", 20},
		{smallFormula, "--top 2", "o 3\nv 101\no 5\nv 010\ns OPTIMUM FOUND\n", 30},
		{twoOptima, "--top 9", "o 4\nv 11\ns OPTIMUM FOUND\n", 30},
		{twoOptima, "--hint " + writeTempFile(t, "s SATISFIABLE\nv 01\n"), "v 01\n", 30},
		{twoOptima, "--hint " + writeTempFile(t, "1 -2 0"), "v 10\n", 30},
		{pb, "", "o -3\ns OPTIMUM FOUND\nv -x1 x2\n", 30},
		{pb, "--top 2 --hint " + writeTempFile(t, "v x1 -x2"), "o -3\nv -x1 x2\no -2\nv x1 -x2\ns OPTIMUM FOUND\n", 30},
		{"* no objective\n+1 x1 >= 1 ;", "", "s SATISFIABLE\nv x1\n", 10},
		{"soft: ;\n[4] +1 x1 >= 1 ;\n+1 ~x1 >= 1 ;\n", "--violated",
			"c violated: line 2, weight 4\ns OPTIMUM FOUND\nv -x1\n", 30},
		{twoOptima, "--hint " + writeTempFile(t, "7"), "", 1},
		{pb, "--hint " + writeTempFile(t, "x7"), "", 1},
		{twoOptima, "--top 0", "", 1},
	} {
		out := runSatchel(t, c.input, append([]string{"solve"}, strings.Fields(c.flags)...)...)
		if out.code != c.code || !strings.HasSuffix(out.stdout, c.expected) {
			t.Errorf("%s on %q: got %+v, expected %q and exit code %d", c.flags, c.input, out, c.expected, c.code)
		}
	}
	var all struct {
		Status    string
		Solutions []struct{ Model string }
	}
	out := runSatchel(t, twoOptima, "solve", "--all", "--json")
	err := json.Unmarshal([]byte(out.stdout), &all)
	if err != nil || all.Status != "optimum" || len(all.Solutions) != 2 || all.Solutions[0] == all.Solutions[1] {
		t.Errorf("got %+v and error %v, expected two distinct optimal solutions", out, err)
	}
}
