package instance_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/satchel/satchel/encode/format"
	"github.com/satchel/satchel/encode/instance"
	"github.com/satchel/satchel/internal/solveroutput"
	"github.com/satchel/satchel/portfolio"
)

const (
	plain    = "h 1 2 0\nh -1 3 0\n5 -2 0\n3 -3 0\n4 1 -3 0\n"
	decimal  = "h 1 2 <= 1\n0.1 1 0\n0.2 1 0\n0.5 2 0\n"
	minimize = "* #variable= 3 #constraint= 1\nmin: -2 x1 -3 x2 ;\n+1 x1 +1 x2 <= 1 ;\n"
	maximize = "max: 2 a 3 b ;\n+1 a +1 b <= 1 ;\n"
	decision = "+1 x1 +1 x2 >= 1 ;\n"
	wbo      = "soft: 5 ;\n[2] +1 x1 >= 1 ;\n[3] +1 x2 >= 1 ;\n"
)

func readInstance(t testing.TB, text string) *instance.Instance {
	t.Helper()
	source, err := format.NewSource(strings.NewReader(text), "f", "", format.Formula)
	if err != nil {
		t.Fatal(err)
	}
	in, err := instance.Read(t.Context(), source)
	if err != nil {
		t.Fatal(err)
	}
	return in
}

// Each case is an instance, a solver's output, and the status, cost and lower bound, or the error.
var answerCases = [][3]string{
	{plain, "o 9\nc LB 2\no 3\ns OPTIMUM FOUND\nv 101\n", "optimum 3 2"},
	{plain, "c LB 7 of 9\nnoise\ns SATISFIABLE\nv 10\nc comment\nv 1\n", "satisfiable 3 0"},
	{plain, "s OPTIMUM FOUND\r\no 5\r\nv -1 2\r\nv -3 4 0\r\n", "optimum 5 0"},
	{plain, "s SATISFIABLE\no 3.0\nv 10111", "satisfiable 3 0"},
	{plain, "s SATISFIABLE\nv 101" + strings.Repeat("1", 200_000), "satisfiable 3 0"},
	{plain, "s UNSATISFIABLE\n", "unsatisfiable 0 0"},
	{plain, "s UNSUPPORTED\n", "unknown 0 0"},
	{plain, "o 4\nc LB 1\ns UNKNOWN\nv\n", "unknown 0 1"},
	{plain, "o 3\ns UNKNOWN\nv 101\n", "satisfiable 3 0"},
	{plain, "o 3\nv 101\n", "satisfiable 3 0"},
	{plain, "o 5\ns SATISFIABLE\nv 010\no 3\ns OPTIMUM FOUND\nv 101\n", "optimum 3 0"},
	{plain, "v -1 2\nv -3 0\no 5\nv 1 -2 3 0\no 3\ns OPTIMUM FOUND\n", "optimum 3 0"},
	{plain, "v -1 2 -3 0\nv 1 -2 3 0\ns SATISFIABLE\n", "satisfiable 3 0"},
	{plain, "v -1 2 -3 0\no 5\nv 1 -2 3 0\n", "satisfiable 3 0"},
	{plain, "v -1 2 -3 0\no 5\nv 1 -2", "satisfiable 5 0"},
	{plain, "o 5\nv 010\no 3\n", "satisfiable 5 0"},
	{plain, "o 5\nv 010\no 3\nv 10", "satisfiable 5 0"},
	{plain, "o 4\nv 101\n", "the answer claims cost 4, but its model costs 3"},
	{plain, "o 5\nv 010\no 3\ns OPTIMUM FOUND\n", "the answer claims cost 3, but its model costs 5"},
	{plain, "s SATISFIABLE\no -1\nv 101\n", "the answer claims cost -1, but its model costs 3"},
	{plain, "s SATISFIABLE\no 0\nv 100\n", "the model violates hard clause 2: [-1 3]"},
	{plain, "s SATISFIABLE\no 3\nv 10\n", "truncated: the model has 2 values for 3 variables"},
	{plain, "s OPTIMUM FOUND\no 3\n", "truncated: the answer claims a model but has no v line"},
	{plain, "s SATISFIABLE\nv 1 3\n", "truncated: a:2: the model has no value for variable 2"},
	{plain, "s SATISFIABLE\nv 1 -2 -", `truncated: a:2: "-" is neither a literal nor a 0/1 string for all 3 variables`},
	{plain, "s OPTIM", `truncated: a:1: unknown status "OPTIM"`},
	{plain, "c LB 4\ns SATISFIABLE\nv 101\n", "the answer claims the lower bound 4, but its model costs 3"},
	{plain, "s SATISFIABLE\nv 1 -2\nc\nv 3 -1\n", "a:4: the model has both values for variable 1"},
	{plain, "o many\nv 101\n", `a:1: cost "many" is not a number`},
	{plain, "s UNSATISFIABLE\ns OPTIMUM FOUND\n", "a:2: this s line contradicts the one on line 1"},
	{decimal, "c LB 0.25\no 0.30000000000000004\ns OPTIMUM FOUND\nv 01\n", "optimum 0.3 0.2"},
	{decimal, "o 0.31\ns OPTIMUM FOUND\nv 01\n", "the answer claims cost 0.31, but its model costs 0.3"},
	{decimal, "s SATISFIABLE\nv 11\n", "the model violates at-most constraint 1, over [1 2]"},
	{minimize, "c LB -4\no -3\ns OPTIMUM FOUND\nv -x1\nv x2 x9\n", "optimum -3 -4"},
	{minimize, "o -5\ns SATISFIABLE\nv x1 x2\n", "the model violates the constraint on line 3"},
	{minimize, "s SATISFIABLE\nv x2\n", "truncated: a:2: the model has no value for variable x1"},
	{maximize, "o 2\ns SATISFIABLE\nv a ~b\n", "satisfiable 2 5"},
	{decision, "c Answer: 1\nv x1 x2\nc Answer: 2\nv -x1 x2\ns SATISFIABLE\n", "satisfiable 0 0"},
	{wbo, "o 3\ns SATISFIABLE\nv x1 -x2\n", "satisfiable 3 0"},
	{wbo, "o 5\ns SATISFIABLE\nv -x1 -x2\n", "the model costs 5, which is not below the top cost 5"},
}

func TestReadAnswerChecksSolverOutput(t *testing.T) {
	for _, c := range answerCases {
		in := readInstance(t, c[0])
		answer, err := in.ReadAnswer(t.Context(), strings.NewReader(c[1]), "a")
		got := fmt.Sprintf("%v %s %s", answer.Status, in.Units().Format(answer.Cost), in.Units().Format(answer.LowerBound))
		if errors.Is(err, solveroutput.ErrTruncated) {
			got = "truncated: " + err.Error()
		} else if err != nil {
			got = err.Error()
		}
		if got != c[2] {
			t.Errorf("%.60q: got %q, expected %q", c[1], got, c[2])
		}
	}
}

func TestReadHintParsesEachNotation(t *testing.T) {
	for _, c := range [][3]string{
		{plain, "101", "[1 -2 3] <nil>"},
		{plain, "1\n-3 0\n", "[1 -3] <nil>"},
		{plain, "v -1 2 -3 0\no 5\nv 1 -2 3 0\no 3\ns OPTIMUM FOUND\n", "[1 -2 3] <nil>"},
		{plain, "1\n7", `[1] h:2: "7" is not a literal of the problem's 3 variables`},
		{plain, "01", `[] h:1: "01" is neither a literal nor a 0/1 string for all 3 variables`},
		{maximize, "b ~a", "[2 -1] <nil>"},
	} {
		if got := fmt.Sprint(readInstance(t, c[0]).ReadHint(t.Context(), strings.NewReader(c[1]), "h")); got != c[2] {
			t.Errorf("%q: got %s, expected %s", c[1], got, c[2])
		}
	}
}

func TestFormulaKeepsTheOptimum(t *testing.T) {
	for text, expected := range map[string]string{plain: "3", decimal: "0.3", minimize: "-3", maximize: "3", wbo: "0"} {
		in := readInstance(t, text)
		formula, err := in.BuildFormula(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		answer, err := portfolio.Solve(t.Context(), formula, portfolio.Options{})
		if got := in.Units().Format(answer.Cost); got != expected || err != nil || len(formula.AtMosts) > 0 {
			t.Errorf("%q: got cost %s and error %v, expected %s", text, got, err, expected)
		}
	}
}

// An accepted model has the reported cost, and a hint has only variables of the instance.
func FuzzReadAnswer(f *testing.F) {
	for _, c := range answerCases {
		f.Add(c[1][:min(len(c[1]), 100)])
	}
	instances := []*instance.Instance{readInstance(f, plain), readInstance(f, decimal), readInstance(f, minimize)}
	f.Fuzz(func(t *testing.T, output string) {
		for _, in := range instances {
			hint, err := in.ReadHint(t.Context(), strings.NewReader(output), "h")
			if err == nil && len(hint) > 0 && int(slices.Max(hint).Var()) >= in.NumVars() {
				t.Errorf("got hint %v, expected variables up to %d", hint, in.NumVars())
			}
			answer, err := in.ReadAnswer(t.Context(), strings.NewReader(output), "a")
			if err != nil || !answer.Status.HasModel() {
				continue
			}
			if cost, err := in.Check(answer.Model); err != nil || cost != answer.Cost || answer.LowerBound > cost {
				t.Errorf("got answer %+v, expected the model's cost %d; check error %v", answer, cost, err)
			}
		}
	})
}
