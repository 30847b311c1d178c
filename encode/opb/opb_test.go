package opb_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/satchel/satchel/encode"
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/opb"
	"github.com/satchel/satchel/portfolio"
)

// Each case is a file, and its solution or error.
var cases = [][2]string{
	{"min: +2 x1 -3 x2 +1 x3 ;\n+1 x1 +1 ~x2 >= 1 ;\n+1 x1 +1 x2 +1 x3 = 2 ;\n", "optimum [-1] [x1 x2] [] []"},
	{"\ufeffmax:3 a 2 b 4 c;\r\n2 a 1 b\r\n 3 c<=4;1 a 1 b>0;", "optimum [6] [b c] [] []"},
	{"min: -5 x1 x2 +1 x1 +1 ~x3 x2 ;\n", "optimum [-4] [x1 x2 x3] [] []"},
	{"soft: 6 ;\n[2] +1 x1 >= 1 ;\n[3] +1 x2 >= 1;\n-1 x1 -1 x2 >= -1 ;\n", "optimum [2] [x2] [{2 2}] []"},
	{"soft: 2 ;\n[2] +1 x1 >= 1 ;\n[3] +1 x2 >= 1;\n-1 x1 -1 x2 >= -1 ;\n", "unsatisfiable [] [] [] [4 1]"},
	{"soft: 99999999999999999999 ;\n[2]+1 x1 >= 2 ;+1 x1 = 1;", "optimum [2] [x1]"},
	{"+1 x1 >= 1 ;\n+1 x2 >= 0 ;\n+2 x1 < 2 ;", "unsatisfiable [] [] [] [1 3]"},
	{"min: ;\n", "optimum [0] [] [] []"},
	{"* #variable= 0 #constraint= 0\n", "optimum [] []"},

	{"min: 2*v1 +3*v2 -1*v3;\n+1*v1 +1 * v2 >= +1;\n-1*v1 -1*v3 >= -1;", "optimum [2]"},
	{"min: -3*x1*x2 +1 x1 +1 x2;", "optimum [-1] [x1 x2]"},
	{"min: 5 ~x1 +2 x2 ;\n~x1 >= 1 ;", "optimum [5] []"},
	{"min: y - 2 x + z + -1 w;\nx+y==1;", "optimum [-3] [x w]"},
	{"min: 2 i[n][-1] 1 x_-1 3 y{a,b};\n@c[f] 1 i[n][-1] 1 y{a,b} >= 1;", "optimum [2] [i[n][-1]]"},
	{"preserved: a b;\nmin: 1 a 2 größe +7;\n1 a 1 größe≥1;", "optimum [8] [a]"},
	{"min: 1 x1 2 x2;\n+1 x1 +1 x2!= 0 ;", "optimum [1] [x1]"},
	{"max: 1 x1 2 x2;\n+1 x1 +1 x2≠2;", "optimum [2] [x2]"},
	{"max: 1 x1 2 x2;\n+1 x1 +1 x2 ≤ 1; * a comment\n", "optimum [2] [x2]"},
	{"min: -1 x1\n* a comment\n-1 x2;", "optimum [-2] [x1 x2]"},
	{"min: 1.5 x1 1e+00 x2 2.0 x3;\n0.5 x1 .25 x2 0.25 x3 >= 0.5;", "optimum [15] [x1]"},
	{"min: -1 x1" + strings.Repeat("+1*x22", 30_000) + ";", "optimum [-1] [x1]"},

	{"* only this\n", "has no objective and no constraint"},
	{"* c\n+1 x1 >= 1\n", "f:2: expected ; at the end of the statement, found the end of the file"},
	{"+1 x1 >= 1\n+1 x2 >= 1 ;", "f:1: expected ;"},
	{"+1 x1 +1,5 x2 >= 1 ;", `f:1: expected a variable such as x1, found ","`},
	{"\n+1 x1 +2 >= 1 ;", "f:2: expected a variable"},
	{"+1 x1 ;", "f:1: expected a relation"},
	{"min: -3 x1 * x2 -1 x3\n -1 x4 ;", `f:1: the * after "x1" may start a comment or multiply`},
	{"+1 x1-1 x2 >= 1;", `f:1: the - after "x1" may be a minus sign or part of the name`},
	{"+1 x1, +1 x2 >= 1;", `f:1: expected a number as the coefficient, found ","`},
	{"+1 x1&x2 >= 1;", `found "&"`},
	{"+1 x[1 >= 1;", `found "["`},
	{"+1 x1 ⩾ 1;", `found "⩾"`},
	{"+1 x1 => 1;", "expected a number as the bound"},
	{"[1] +1 x1 >= 1 ;", `needs a "soft:" line`},
	{"soft:;[1.5] +1 x1 >= 1 ;", "the cost must be a non-negative integer"},
	{"min: 1 x1 ;\nmin: 1 x2 ;", "f:2: a second objective"},
	{"* #variable= 99999999 #constraint= 1\n+1 x1 >= 1;", "f:1: the header declares 99999999 variables"},
	{"+9223372036854775808 x1 >= 1 ;", "f:1: unsupported"},
	{"+9223372036854775807 x1\n+1 x2 >= 1 ;", "f:1: unsupported"},
	{"+1 x1 >= 1e19 ;", "f:1: unsupported"},
	{"min: 1e19 x1 1 x2 ;\n1 x1 1 x2 >= 1;", "f:1: unsupported"},
	{"max: 1e19 x1 1 x2 ;", "f:1: unsupported"},
	{"soft:;[9223372036854775807] 1 x1 >= 1;\n[1] 1 x1 >= 1;", "f:2: unsupported"},
}

func TestReadGivesOptimumOrError(t *testing.T) {
	for _, c := range cases {
		p, err := opb.Read(t.Context(), strings.NewReader(c[0]), "f")
		got := fmt.Sprint(err)
		if err == nil {
			s, _ := portfolio.Solve(t.Context(), p.Model, portfolio.Options{})
			got = fmt.Sprint(s.Status, s.Objectives, s.True(), s.GivenUp, s.Conflict)
		}
		if !strings.Contains(got, c[1]) || errors.Is(err, opb.ErrUnsupported) != strings.HasSuffix(c[1], "unsupported") {
			t.Errorf("%.80q: got %s, expected %s", c[0], got, c[1])
		}
	}
}

func TestHeaderCountsAddVariablesOrWarn(t *testing.T) {
	for header, expected := range map[string]string{
		"* #variable= 3 #constraint= 1":    "[x1 x3 x2] []",
		"*#variable=4 #constraint=1":       "[x1 x3 x2 x4] []",
		"* #variable= 2 #constraint= 3":    "[x1 x3] [f:1: warning: the header declares 3 constraints, but the file has 1]",
		"* a\n* #variable= 1 #constraint=": "[x1 x3] [f:2: warning: the header declares 1 variables, but the file has 2]",
	} {
		f, err := opb.Parse(t.Context(), strings.NewReader(header+"\nmin: 1 x1;\n1 x1 1 x3 >= 1;"), "f")
		if err != nil || fmt.Sprint(f.Names, f.Warnings) != expected {
			t.Errorf("%q: got %+v and error %v, expected names and warnings %s", header, f, err, expected)
		}
	}
}

// The optimum of the encoded model equals the brute-force optimum of File.Check.
func FuzzRead(f *testing.F) {
	for _, c := range cases {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := opb.Parse(t.Context(), strings.NewReader(text), "f")
		if err != nil || len(text) > 300 || len(file.Names) > 10 {
			return
		}
		expected := uint64(math.MaxUint64)
		for bits := range 1 << len(file.Names) {
			model := make(cnf.Model, len(file.Names))
			for v := range model {
				model[v] = bits>>v&1 == 1
			}
			if cost, err := file.Check(model); err == nil {
				expected = min(expected, cost)
			}
		}
		p, err := file.BuildRestrictedProblem(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		s, err := portfolio.Solve(t.Context(), p.Model, portfolio.Options{Threads: 1})
		got := uint64(math.MaxUint64)
		if s.Status == encode.Optimum {
			got = uint64(s.Cost - file.Units.Offset)
		}
		if err != nil || got != expected {
			t.Errorf("got cost %d and error %v, expected %d", got, err, expected)
		}
	})
}

func TestRestrictedProblemClaimsOnlyWhatHoldsForTheFile(t *testing.T) {
	const choice = "; 2 x1 1 x2 1 x3 >= 2;"
	for text, expected := range map[string]string{
		"min: 1e19 x1 3 x2 -1 x3 ; 1 x1 1 x2 >= 1;": "optimum 2 2 <nil>",
		"max: -1e19 x1 -3 x2 ; 1 x1 1 x2 >= 1;":     "optimum 3 3 <nil>",
		"min: 1e19 x1 3 x2 ; 1 x1 >= 1;":            "unknown 0 0 f:1: unsupported",
		"min: 5e18 x1 4e18 x2 4e18 x3" + choice:     "satisfiable 8000000000000000000 5000000000000000000",

		"min: 900000000000000000.5 x1 2e17 x2 2e17 x3" + choice: "optimum 400000000000000000 400000000000000000",
		"min: 500000000000000000.5 x1 4e17 x2 4e17 x3" + choice: "satisfiable 800000000000000000 500000000000000000",
	} {
		file, err := opb.Parse(t.Context(), strings.NewReader(text), "f")
		if err != nil {
			t.Fatal(err)
		}
		p, err := file.BuildRestrictedProblem(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		s, _ := portfolio.Solve(t.Context(), p.Model, portfolio.Options{})
		s, err = p.LiftSolution(s)
		if got := fmt.Sprintln(s.Status, s.Cost, s.LowerBound, err); !strings.HasPrefix(got, expected) {
			t.Errorf("%q: got %s, expected %s", text, got, expected)
		}
		if _, err := file.Check(cnf.Model{true, true, true}); !errors.Is(err, opb.ErrUnsupported) {
			t.Errorf("%q: got error %v for a model with an oversized term, expected ErrUnsupported", text, err)
		}
	}
}
