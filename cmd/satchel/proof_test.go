package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestSolveWritesProofsThatVerifyAccepts(t *testing.T) {
	const optimal, infeasible = "the proof shows that this is optimal", "valid: the proof shows that there is no model"
	for _, c := range []struct{ format, input, answer, verdict string }{
		{"wcnf", smallFormula, "o 3\ns OPTIMUM FOUND\nv 101\n", optimal},
		{"wcnf", "1 1 0\nh -1 -2 0\n1 2 3 0\nh -3 0\n0 4 5 0\n2 0\n", "o 3\ns OPTIMUM FOUND\n", optimal},
		{"wcnf", "h 1 2 3 >= 2\n0.5 -1 0\n1.25 -2 0\n2 -3 0\n", "o 1.75\ns OPTIMUM FOUND\nv 110\n", optimal},
		{"wcnf", "h 1 0\nh -1 0\n", "s UNSATISFIABLE\n", infeasible},
		{"wcnf", "h 300000 0\n4 -300000 0\n", "o 4\ns OPTIMUM FOUND\n", optimal},
		{"cnf", "p cnf 1 2\n1 0\n-1 0\n", "o 1\ns OPTIMUM FOUND\n", optimal},
		{"opb", "min: -3 y1 +2 ~y2 -1 x7;\n2 y1 +3 y2 +4 x7 <= 6;\n1 y1 -1 y2 = 0;\n", "o -3\ns OPTIMUM FOUND\nv y1 y2 -x7\n",
			optimal},
		{"opb", "max: 3 s +2 w +1 d +5;\n2 s +3 w +4 d < 7;\n", "o 10\ns OPTIMUM FOUND\nv s w -d\n", optimal},
		{"opb", "2 x1 +2 x2 +2 x3 = 3;\n", "s UNSATISFIABLE\n", infeasible},
		{"opb", "1 x1 -1 x2 > 0;\n", "s SATISFIABLE\nv x1 -x2\n", "valid: the model satisfies all hard constraints"},
	} {
		input, proof := writeTempFile(t, c.input), filepath.Join(t.TempDir(), "proof")
		solved := runSatchel(t, "", "solve", input, "--input-format", c.format, "--proof", proof)
		verified := runSatchel(t, solved.stdout, "verify", input, "--input-format", c.format, "--proof", proof)
		if !strings.Contains(solved.stdout, c.answer) || verified.code != 0 || !strings.Contains(verified.stdout, c.verdict) {
			t.Errorf("%q: got %+v and %+v, expected %q and %q", c.input, solved, verified, c.answer, c.verdict)
		}
	}
}

func TestVerifyComparesTheProofWithTheAnswer(t *testing.T) {
	input, proof := writeTempFile(t, smallFormula), filepath.Join(t.TempDir(), "proof")
	runSatchel(t, "", "solve", input, "--proof", proof)
	for _, c := range []struct{ input, answer, expected string }{
		{input, "s OPTIMUM FOUND\nv 010\n", "the objective of the answer is 5, but the proof has the upper bound 3"},
		{input, "s UNSATISFIABLE\n", "the answer claims that there is no model"},
		{input, "c LB 4\n", "the answer claims the lower bound 4, but the proof shows only 3"},
		{writeTempFile(t, strings.Replace(smallFormula, "5 -2", "1 -2", 1)), "s OPTIMUM FOUND\nv 101\n", "of the proof"},
	} {
		got := runSatchel(t, c.answer, "verify", c.input, "--proof", proof)
		if got.code != 1 || !strings.Contains(got.stdout, c.expected) {
			t.Errorf("%q: got %+v, expected exit code 1 and %q", c.answer, got, c.expected)
		}
	}
}

func TestStoppedSolveProvesItsBounds(t *testing.T) {
	input, proof := writeTempFile(t, formatHardFormula(t)+"7 0\n"), filepath.Join(t.TempDir(), "proof")
	solved := runSatchel(t, "", "solve", input, "--timeout", "500ms", "--proof", proof)
	verified := runSatchel(t, solved.stdout, "verify", input, "--proof", proof)
	if verified.code != 0 || !strings.Contains(verified.stdout, "the proof shows the lower bound") {
		t.Errorf("got %+v after the exit code %d, expected a proved lower bound", verified, solved.code)
	}
}

func TestProofErrors(t *testing.T) {
	input, proof := writeTempFile(t, smallFormula), filepath.Join(t.TempDir(), "proof")
	for _, c := range []struct{ stdin, args, expected string }{
		{"", "solve INPUT --proof INPUT", "a VeriPB proof"},
		{"", "sat INPUT --proof INPUT", "a DRAT proof"},
		{"", "solve INPUT --proof PROOF --solver treedp", "the solver treedp writes no proof"},
		{"", "solve INPUT --proof PROOF --sat gini", "gini writes no proof"},
		{"", "solve INPUT --proof PROOF --preprocess domination", "the preprocessing pass domination writes no proof"},
		{"", "solve INPUT --proof PROOF --all", "none of the others can be"},
		{"1 x1 x2 >= 1;\n", "solve --input-format opb --proof PROOF", "line 1 has a product"},
		{"p cnf+ 2 1\n1 2 <= 1\n", "sat --proof PROOF", "a DRAT proof needs clauses only"},
		{"v 101\n", "verify INPUT --proof PROOF", "no such file"},
	} {
		got := runSatchel(t, c.stdin, strings.Fields(strings.NewReplacer("INPUT", input, "PROOF", proof).Replace(c.args))...)
		if got.code != 1 || !strings.Contains(got.stderr, c.expected) {
			t.Errorf("%s: got %+v, expected exit code 1 and %q", c.args, got, c.expected)
		}
	}
}

func TestFullDiskKeepsTheAnswer(t *testing.T) {
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Skip(err)
	}
	got := runSatchel(t, smallFormula, "solve", "--proof", "/dev/full")
	if got.code != 1 || !strings.HasSuffix(got.stdout, "s OPTIMUM FOUND\nv 101\n") ||
		!strings.Contains(got.stderr, "the answer has no proof") {
		t.Errorf("got %+v, expected the optimum, and then an error", got)
	}
}

func TestSATWritesDRAT(t *testing.T) {
	proof := filepath.Join(t.TempDir(), "proof")
	got := runSatchel(t, "p cnf 2 4\n1 2 0\n1 -2 0\n-1 2 0\n-1 -2 0\n", "sat", "--proof", proof)
	if text, err := os.ReadFile(proof); got.code != 20 || !strings.HasSuffix(string(text), " 0\n0\n") {
		t.Errorf("got %+v, the proof %q and the error %v, expected a unit clause and the empty one", got, text, err)
	}
}

func TestVerifyChecksTheProofOfASATSolver(t *testing.T) {
	input := filepath.Join(t.TempDir(), "input.cnf")
	if err := os.WriteFile(input, []byte("p cnf 1 2\n1 0\n-1 0\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	proof := writeTempFile(t, "pseudo-Boolean proof version 3.0\nf 2;\npol 1 2 +;\noutput NONE;\nconclusion UNSAT : 3;\n"+
		"end pseudo-Boolean proof;\n")
	if got := runSatchel(t, "s UNSATISFIABLE\n", "verify", input, "--proof", proof); got.code != 0 {
		t.Errorf("got %+v, expected exit code 0", got)
	}
}
