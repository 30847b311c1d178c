package main

import (
	"path/filepath"
	"strings"
	"testing"
)

const integerProgram = "Maximize\n 3 x + 2.5 y - b\nSubject To\n 2 x + y <= 7\n x - 9 b <= 1\nBounds\n -1 <= x <= 5\n" +
	" y <= 3\nGenerals\n x y\nBinaries\n b\nEnd\n"

func TestIntegerProgramIsSolvedAndVerified(t *testing.T) {
	input, proof := writeTempFile(t, integerProgram), filepath.Join(t.TempDir(), "proof")
	for _, flags := range [][]string{nil, {"--proof", proof}} {
		solved := runSatchel(t, "", append([]string{"solve", input}, flags...)...)
		verified := runSatchel(t, solved.stdout, append([]string{"verify", input}, flags...)...)
		if !strings.HasSuffix(solved.stdout, "o 12.5\ns OPTIMUM FOUND\nv x=2 y=3 b=1\n") || verified.code != 0 {
			t.Errorf("%q: got %+v and %+v, expected the optimum 12.5", flags, solved, verified)
		}
	}
	for answer, expected := range map[string]string{
		"v x=3 y=3 b=1\n": "violates the constraint on line 4", "v x=6 y=0 b=1\n": "is not an integer in [-1, 5]",
		"v x=1 y=1\n": "no value for variable b",
	} {
		got := runSatchel(t, answer, "verify", input)
		if got.code != 1 || !strings.Contains(got.stdout+got.stderr, expected) {
			t.Errorf("%q: got %+v, expected exit code 1 and %q", answer, got, expected)
		}
	}
}

func TestConversionsKeepTheOptimum(t *testing.T) {
	for _, c := range []struct{ input, formats, expected string }{
		{smallFormula + "2 0\n0.5 2 0\n", "opb lp mps wcnf-old mps opb wcnf lp wcnf", "o 5.5\n"},
		{"h 1 2 3 >= 2\n1 -1 0\n2 -2 0\n4 -3 0\n", "lp wcnf-old", "o 3\n"},
		{"h 0\n", "lp mps opb wcnf", "s UNSATISFIABLE\n"},
		{"min: 2 a b -3 c +1 a;\n1 a +1 b >= 2;\n1 c -1 a != 0;\n", "lp opb mps", "o 3\n"},
		{integerProgram, "mps lp opb mps", "o 12.5\n"},
	} {
		text := c.input
		for outputFormat := range strings.FieldsSeq(c.formats) {
			text = runSatchel(t, text, "convert", "-", "-", "--to", outputFormat).stdout
			if got := runSatchel(t, text, "solve"); !strings.Contains(got.stdout, c.expected) {
				t.Fatalf("%q as %s: got %+v for %q, expected %q", c.input, outputFormat, got, text, c.expected)
			}
		}
	}
}

func TestConvertCommand(t *testing.T) {
	input, output := writeTempFile(t, integerProgram), filepath.Join(t.TempDir(), "output")
	for _, c := range []struct {
		args     string
		code     int
		expected string
	}{
		{"INPUT OUTPUT.wcnf", 0, "the objective is 25.5 minus the cost"},
		{"INPUT OUTPUT.wcnf --to wcnf-old", 0, ""},
		{"INPUT OUTPUT.wcnf --to mps", 1, "a file of the format mps"},
		{"INPUT - --to gr", 0, "p tw 6 "},
		{"INPUT OUTPUT.lp.gz", 1, `unknown output format "gz"`},
	} {
		args := strings.Fields(strings.NewReplacer("INPUT", input, "OUTPUT", output).Replace("convert " + c.args))
		if got := runSatchel(t, "", args...); got.code != c.code || !strings.Contains(got.stdout+got.stderr, c.expected) {
			t.Errorf("%s: got %+v, expected exit code %d and %q", c.args, got, c.code, c.expected)
		}
	}
}
