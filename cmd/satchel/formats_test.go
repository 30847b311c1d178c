package main

import (
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestEveryCommandAcceptsEveryFormulaFormat(t *testing.T) {
	for text, cost := range map[string]string{
		"p wcnf 2 3 8.75\n2.5 -1 0\n3.75 -2 0\n8.75 1 2 0\n":              "2.5",
		"3 1 0\n4 2 0\n5 3 0\n6 4 0\n1e+01 5 0\nh 1 2 3 4 5 <= 2\n":       "12",
		"min: 2*v1 +3*v2 -7*v3;\n+1*v1 +1*v2 >= 1;\n-1*v1 -1*v3 >= -1;\n": "-4",
		"max: 1.5 a 1 b;\n1 a 1 b != 2;\n":                                "1.5",
		"soft: 9;\n[4] +1 x1 >= 1 ;\n+1 ~x1 +1 x2 >= 2 ;\n":               "4",
	} {
		path := writeTempFile(t, text)
		solved := runSatchel(t, "", "solve", path)
		if solved.code != 30 || !strings.Contains(solved.stdout, "o "+cost+"\ns OPTIMUM") {
			t.Errorf("solve on %q: got %+v, expected the optimum %s", text, solved, cost)
		}
		got := runSatchel(t, solved.stdout, "verify", path, "--json")
		if !strings.Contains(got.stdout, `"cost":`+cost+",") {
			t.Errorf("verify on %q: got %+v, expected cost %s", text, got, cost)
		}
		if got := runSatchel(t, runSatchel(t, text, "treewidth").stdout, "verify", path); got.code != 0 {
			t.Errorf("treewidth on %q: got %+v, expected a valid decomposition", text, got)
		}
		for command, expected := range map[string]string{"features": `"h_clauses":`, "explain": `"stages":`} {
			if got := runSatchel(t, "", command, path, "--json"); !strings.Contains(got.stdout, expected) {
				t.Errorf("%s on %q: got %+v, expected the key %s", command, text, got, expected)
			}
		}
	}
}

func TestFormatSpecificOutput(t *testing.T) {
	const oversized = "min: 1 x1;\n+12345678901234567890 x1 >= 10;\n"
	for _, c := range []struct {
		stdin, args, expected string
		code                  int
	}{
		{oversized, "solve", "s UNSUPPORTED\n<stdin>:2: unsupported", 0},
		{"min: 1e19 x1 2 x2;\n1 x1 1 x2 >= 1;\n", "solve", "s OPTIMUM FOUND\nv -x1 x2\n", 30},
		{"min: 1e19 x1 2 x2;\n1 x1 1 x2 >= 1;\n", "solve --top 2", "s UNSUPPORTED\n", 0},
		{oversized, "solve --json", `"status":"unsupported"`, 0},
		{"+1 x1 +1 x2 >= 1 ;\n", "solve --all", "s SATISFIABLE\n", 30},
		{"* #variable= 2 #constraint= 2\n+1 x1 >= 1 ;\n", "solve", "v x1 -x2\n<stdin>:1: warning", 10},
		{"h 1 0\n0.25 -1 0\n", "solve --violated", "c violated: line 2, weight 0.25\n", 30},
		{"h 1 0\n0.25 -1 0\n", "solve --json", `"cost":0.25,"lower_bound":0.25`, 30},
		{"h 1 2 3 <= 1\nh 1 0\nh 4 0\nh 2 0\n", "solve --why", "line 1\nc conflict: line 2\nc conflict: line 4\n", 20},
		{"1 2 0\n-1 0\n", "solve --input-format cnf", "o 0\ns OPTIMUM FOUND\nv 01\n", 30},
		{"0 1\n1 2\n2 0\n", "solve", "is an edge list", 1},
		{"0 1\n1 2\n2 3\n3 0\n", "treewidth", "c width 2\n", 0},
		{"1 0\n2 0\n", "treewidth", "set --input-format", 1},
		{"1 0\n2 0\n", "treewidth --input-format edges", "c width 1\n", 0},
		{"a b\n", "treewidth --input-format edges --nice", "c vertex 1 \"a\"\nc vertex 2 \"b\"\nc node 1 forget 1\n", 0},
		{"a b\n", "treewidth --input-format edges --json", `"names":["a","b"],`, 0},
		{"0 1\n1 2\n2 3\n3 0\n", "explain --json", `"min_fill_width":2`, 0},
	} {
		got := runSatchel(t, c.stdin, strings.Fields(c.args)...)
		if got.code != c.code || !strings.Contains(got.stdout+got.stderr, c.expected) {
			t.Errorf("%s on %q: got %+v, expected %q and exit code %d", c.args, c.stdin, got, c.expected, c.code)
		}
	}
}

func TestHelpShowsOneDefaultForEachFlag(t *testing.T) {
	twoDefaults := regexp.MustCompile(`.*\(default.*\(default.*`)
	for commands := []*cobra.Command{newRootCommand()}; len(commands) > 0; commands = commands[1:] {
		if line := twoDefaults.FindString(commands[0].Flags().FlagUsages()); line != "" {
			t.Errorf("%s: got the help line %q, expected one default", commands[0].CommandPath(), line)
		}
		commands = append(commands, commands[0].Commands()...)
	}
}
