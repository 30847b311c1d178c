package mip

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"math"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/opb"
	"github.com/satchel/satchel/internal/testutil"
)

type reader = func(context.Context, io.Reader, string) (*Program, error)

const sampleLP = `\ a comment
MAXIMIZE
 profit: 3x + 2.5 y - z[1,-2] + 1e1
Subject To
 c1: x + y
   + x =< 7.5 \ another comment
 c2: -2 <= y - z[1,-2] < 3
 end: .5 x - 2 = 0
Bounds
 -inf <= x
 -1 <= x <= 4.9
 y <= 1e30
 3 >= y
Generals
 x y
Binary
 z[1,-2]
semi-continuous
End
`

const sampleMPS = `* a comment
NAME          sample
OBJSENSE
    MAX
ROWS
 N  profit
 N  unused
 L  c1
 G  c2
 E  end
COLUMNS
    MARKER    'MARKER'  'INTORG'
    x         profit    3        c1        2
    x         end       0.5      unused    9
    y         profit    2.5      c1        1
    y         c2        1
    z[1,-2]   profit    -1       c2        -1   $ a comment
    MARKER    'MARKER'  'INTEND'
RHS
    RHS       profit    -10      c1        7.5
    c2        -2        end      2
RANGES
    RNG       c2        5
BOUNDS
 LO BND       x         -1
 UP BND       x         4.9
 UI y         3
ENDATA
`

func clearLines(p *Program) *Program {
	for i := range p.Variables {
		p.Variables[i].Line = 0
	}
	for i := range p.Rows {
		p.Rows[i].Line = 0
	}
	p.Objective.Line = 0
	return p
}

func TestReadSamples(t *testing.T) {
	difference := []Term{{1, 1}, {2, -1}}
	expected := &Program{
		Variables: []Variable{{"x", -1, 4, 0}, {"y", 0, 3, 0}, {"z[1,-2]", 0, 1, 0}},
		Rows: []Row{
			{"c1", []Term{{0, 2}, {1, 1}}, AtMost, 7, 0}, {"c2", difference, AtLeast, -2, 0}, {"c2", difference, AtMost, 3, 0},
			{"end", []Term{{0, 5}}, Equal, 20, 0},
		},
		Objective: Objective{[]Term{{0, 30}, {1, 25}, {2, -10}}, 100, 1, true, 0},
	}
	for text, read := range map[string]reader{sampleLP: ReadLP, sampleMPS: ReadMPS} {
		for _, lineEnd := range []string{"\n", "\r\n", " \n\n"} {
			got, err := read(t.Context(), strings.NewReader(strings.ReplaceAll(text, "\n", lineEnd)), "sample")
			if err != nil || !reflect.DeepEqual(clearLines(got), expected) {
				t.Errorf("%.12q with %q: got %+v and the error %v, expected %+v", text, lineEnd, got, err, expected)
			}
		}
	}
}

func TestReadErrors(t *testing.T) {
	for _, c := range []struct{ text, old, new, expected string }{
		{sampleLP, " x y\n", " x\n", `sample:3: the variable "y" is continuous`},
		{sampleLP, " 3 >= y\n", "", `sample:3: the integer variable "y" needs a lower and an upper bound`},
		{sampleLP, "End\n", "", "may be truncated"},
		{sampleLP, "+ 1e1", "+ [ x ^ 2 ]", "sample:3: quadratic terms"},
		{sampleLP, "= 0\n", "= 0 -> y >= 1\n", "sample:8: indicator constraints"},
		{sampleLP, "= 0\n", "= 2 y\n", "sample:8: the right-hand side must be one number"},
		{sampleLP, "semi-continuous\n", "SOS\n s1: S1:: x:1 y:2\n", `the section "SOS" is not supported`},
		{sampleLP, "3x +", "3x", "expected a sign or a relation"},
		{sampleLP, "MAXIMIZE\n profit:", "max:", "sample:2: expected Minimize or Maximize"},
		{sampleLP, "2.5 y", "2.5e30 y", "unsupported"},
		{sampleLP, "=< 7.5", "<= -inf", "no number has the relation"},
		{sampleMPS, "    MARKER    'MARKER'  'INTORG'\n", "", `sample:12: the variable "x" is continuous`},
		{sampleMPS, " LO BND       x         -1\n UP BND       x         4.9", " UP BND x -3", `variable "x" needs a lower`},
		{sampleMPS, "ENDATA\n", "", "may be truncated"},
		{sampleMPS, "y         c2", "y         c3", `sample:16: the row "c3" is not declared`},
		{sampleMPS, " G  c2", " G  c1", "declared twice"},
		{sampleMPS, " G  c2", " G  c 2", "a name without spaces"},
		{sampleMPS, " UI y", " SC y", `the kind of bound "SC"`},
		{sampleMPS, "ENDATA", "QUADOBJ", `the section "QUADOBJ" is not supported`},
	} {
		read := map[string]reader{sampleLP: ReadLP, sampleMPS: ReadMPS}[c.text]
		_, err := read(t.Context(), strings.NewReader(strings.Replace(c.text, c.old, c.new, 1)), "sample")
		if err == nil || !strings.Contains(err.Error(), c.expected) {
			t.Errorf("%q for %q: got the error %v, expected %q", c.new, c.old, err, c.expected)
		}
	}
}

func generateProgram(seed uint64) *Program {
	rng, p := testutil.NewRand(seed), new(Program)
	for i := range rng.IntN(4) {
		lower := rng.Int64N(7) - 3
		name := []string{"x" + strconv.Itoa(3*i+1), "end", "e1", "a b"[:1+i%2*2] + strconv.Itoa(i)}[max(0, i*rng.IntN(2))]
		p.Variables = append(p.Variables, Variable{Name: name, Lower: lower, Upper: lower + rng.Int64N(6)})
	}
	drawTerms := func() (terms []Term) {
		for v := range p.Variables {
			terms = append(terms, Term{v, rng.Int64N(9) - 4})
		}
		return mergeTerms(terms)
	}
	for range rng.IntN(3) {
		relation := []Relation{AtMost, AtLeast, Equal}[rng.IntN(3)]
		p.Rows = append(p.Rows, Row{Terms: drawTerms(), Relation: relation, Bound: rng.Int64N(9) - 4})
	}
	p.Objective = Objective{drawTerms(), rng.Int64N(9) - 4, rng.IntN(2), rng.IntN(2) == 0, 0}
	return p
}

// enumerateObjectives returns the number of solutions of p for each value of its objective.
func enumerateObjectives(p *Program, values []int64, counts map[float64]int) map[float64]int {
	if len(values) < len(p.Variables) {
		for value := p.Variables[len(values)].Lower; value <= p.Variables[len(values)].Upper; value++ {
			enumerateObjectives(p, append(values, value), counts)
		}
		return counts
	}
	evaluateSum := func(terms []Term) (sum int64) {
		for _, t := range terms {
			sum += t.Coefficient * values[t.Variable]
		}
		return sum
	}
	for _, row := range p.Rows {
		sum := evaluateSum(row.Terms)
		if sum < row.Bound && row.Relation != AtMost || sum > row.Bound && row.Relation != AtLeast {
			return counts
		}
	}
	counts[float64(evaluateSum(p.Objective.Terms)+p.Objective.Constant)/math.Pow10(p.Objective.Decimals)]++
	return counts
}

// enumerateFile is enumerateObjectives for an OPB file.
func enumerateFile(f *opb.File) map[float64]int {
	counts := map[float64]int{}
	for bits := range 1 << len(f.Names) {
		model := make(cnf.Model, len(f.Names))
		for v := range model {
			model[v] = bits>>v&1 == 1
		}
		if cost, err := f.Check(model); err == nil {
			value, _ := strconv.ParseFloat(f.Units.Format(cost), 64)
			counts[value]++
		}
	}
	return counts
}

func TestConversionsKeepTheSolutions(t *testing.T) {
	for seed := range testutil.GetSeedCount(500) {
		p := generateProgram(seed)
		expected := enumerateObjectives(p.withVariable(), nil, map[float64]int{})
		p = p.withVariable()
		var lp, mps, pseudoBoolean bytes.Buffer
		expansion, expandErr := Expand(p, "random")
		formula, _, translateErr := expansion.File.Translate()
		binary, convertErr := FromFormula(formula, nil, expansion.File.Units)
		writeErr := errors.Join(p.WriteLP(&lp), p.WriteMPS(&mps), binary.WriteOPB(&pseudoBoolean))
		fromLP, lpErr := ReadLP(t.Context(), &lp, "lp")
		fromMPS, mpsErr := ReadMPS(t.Context(), &mps, "mps")
		fromOPB, opbErr := opb.Parse(t.Context(), &pseudoBoolean, "opb")
		if err := errors.Join(expandErr, translateErr, convertErr, writeErr, lpErr, mpsErr, opbErr); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		for name, got := range map[string]map[float64]int{
			"LP":            enumerateObjectives(fromLP, nil, map[float64]int{}),
			"MPS":           enumerateObjectives(fromMPS, nil, map[float64]int{}),
			"the expansion": enumerateFile(expansion.File),
		} {
			if !maps.Equal(got, expected) {
				t.Fatalf("seed %d, %s: got the objectives %v, expected %v", seed, name, got, expected)
			}
		}
		// Variables that occur in no statement change the counts.
		if got := enumerateFile(fromOPB); !maps.EqualFunc(got, expected, func(int, int) bool { return true }) {
			t.Fatalf("seed %d, OPB: got the objectives %v, expected %v", seed, got, expected)
		}
	}
}

// FuzzRead requires that a program that a reader accepts survives writing and reading it.
func FuzzRead(f *testing.F) {
	f.Add(sampleLP)
	f.Add(sampleMPS)
	f.Fuzz(func(t *testing.T, text string) {
		for _, read := range []reader{ReadLP, ReadMPS} {
			p, err := read(t.Context(), strings.NewReader(text), "fuzz")
			if err != nil {
				continue
			}
			var written bytes.Buffer
			if _, err := Expand(p, "fuzz"); err != nil && !errors.Is(err, opb.ErrUnsupported) || p.WriteMPS(&written) != nil {
				t.Fatalf("expanding or writing fails with %v", err)
			}
			if again, err := ReadMPS(t.Context(), &written, "written"); err != nil || len(again.Rows) != len(p.Rows) {
				t.Fatalf("reading the written program gives %+v and the error %v, expected %+v", again, err, p)
			}
		}
	})
}
