package checker

import (
	"math/big"
	"strings"
	"testing"

	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
)

// vertexCover has the optimum 6, at x1 and x2. Its constraints are the three hard clauses, and that of _b7.
const vertexCover = "h 1 2 0\nh 1 3 0\nh 2 3 0\n2 -1 0\n3 -2 0\n4 -3 0\n1 -1 -2 0\n"

func TestCheck(t *testing.T) {
	f, _, err := wcnf.Read(t.Context(), strings.NewReader(vertexCover), "cover")
	if err != nil {
		t.Fatal(err)
	}
	const model, noConclusion = "soli x1 x2 ~x3 ~_b7 ;", "NONE"
	for _, c := range []struct{ name, steps, conclusion, expected string }{
		{"an optimum", model + "pol 1 2 + 3 + 2 d 2 * 5 + ; rup >= 1 ;", "BOUNDS 6 : -1 6", ""},
		{"a lower bound", "pol 1 2 + 3 + 2 d 2 * ;", "BOUNDS 4 : 5 INF", ""},
		{"a model in the conclusion", "", "BOUNDS 0 6 : x1 x2 ~x3 ~_b7", ""},
		{"a definition", "red 2 ~y1 1 x1 1 x2 >= 2 : y1 -> 0 ; red 1 y1 1 ~x1 1 ~x2 >= 1 : y1 1 ;", noConclusion, ""},
		{"a dominated literal", "red 1 x1 1 ~x3 1 ~x2 >= 1 : x1 -> 1 x3 -> 0 _b7 -> 0 ;", noConclusion, ""},
		{"comments and hints", "% a ; b\nrup 1 x1 1 x2 +2 x3 >= 1 : 1 ~; core id 5; deld 5;", noConclusion, ""},
		{"weakening and saturation", "pol 1 3 * 2 + x3 w s ; e 3 x1 3 x2 >= 3 : 5 ;", noConclusion, ""},
		{"a negative coefficient", "ia -1 ~x1 1 x2 >= 0 : 1 ;", noConclusion, ""},
		{"a false unit", "rup 1 x1 >= 1 ;", noConclusion, "does not follow by unit propagation"},
		{"a false weakening", "ia 1 x1 1 x2 >= 2 : 1 ;", noConclusion, "does not follow from its premise"},
		{"a false equality", "e 1 x1 1 x3 >= 1 : 1 ;", noConclusion, "not equal"},
		{"an assertion", "a >= 1 ;", noConclusion, "expected one of the steps"},
		{"a witness that costs more", "red 1 x3 >= 1 : x3 -> 1 ;", noConclusion, "may increase the cost"},
		{"a witness that violates a clause", "red 1 ~x3 >= 1 : x3 -> 0 ;", noConclusion, "does not preserve constraint"},
		{"a second value for a defined variable", "red 1 y1 >= 1 : y1 1 ; del id 5 ; red 1 ~y1 >= 1 : y1 0 ;",
			noConclusion, "does not preserve a literal"},
		{"a witness for another variable", "red 1 y1 >= 1 : y2 1 ;", noConclusion, "does not satisfy"},
		{"a deleted premise", "del id 1 ; pol 1 ;", noConclusion, "constraint 1 is deleted"},
		{"a future premise", "pol 5 ;", noConclusion, "there is no constraint 5"},
		{"a model after a deletion", "delc 2 3 ; soli ~x1 x2 ~x3 _b7 ;", noConclusion, "violates hard clause 2"},
		{"a model that omits a variable", "soli x1 x2 ~_b7 ;", noConclusion, "the value 10"},
		{"a model with both values", "soli x1 x2 ~x3 ~x1 ;", noConclusion, "both values"},
		{"a negative factor", "pol 1 -1 * ;", noConclusion, "is negative"},
		{"a division by 0", "pol 1 0 d ;", noConclusion, "not positive"},
		{"a missing operand", "pol 1 + ;", noConclusion, "too few operands"},
		{"two results", "pol 1 2 ;", noConclusion, "leaves 2 constraints"},
		{"an overflow", "pol 1 18446744073709551616 * 9223372036854775808 * ;", noConclusion, "127 bits"},
		{"another formula", "f 5 ;", noConclusion, "the input has 4"},
		{"a bound without a derivation", model, "BOUNDS 6 : 1 6", "no constraint implies"},
		{"a bound above a model", model + "pol 1 2 + 3 + 2 d 2 * 5 + ; rup >= 1 ;", "BOUNDS 7 7", "exceeds the cost"},
		{"infeasibility after a model", model + "pol 1 2 + 3 + 2 d 2 * 5 + ; rup >= 1 ;", "UNSAT", "has a model"},
		{"infeasibility without a contradiction", "", "BOUNDS INF INF", "no contradiction"},
		{"an upper bound without a model", model, "BOUNDS 0 5", "no model reaches"},
	} {
		text := "pseudo-Boolean proof version 3.0\n" + c.steps + "\noutput NONE;\nconclusion " + c.conclusion +
			";\nend pseudo-Boolean proof;\n"
		rejection, err := Check(t.Context(), f, new(wcnf.Origin), wcnf.Answer{}, strings.NewReader(text))
		if err != nil || (rejection == nil) != (c.expected == "") ||
			rejection != nil && !strings.Contains(rejection.Reason, c.expected) {
			t.Errorf("%s: got %+v and the error %v, expected the reason %q", c.name, rejection, err, c.expected)
		}
	}
}

func TestIntegersAgreeWithBigInt(t *testing.T) {
	rng := testutil.NewRand(1)
	drawInteger := func() integer {
		n := integer{rng.Int64() >> rng.IntN(128), rng.Uint64() >> rng.IntN(64)}
		return []integer{n, zero.subtract(n)}[rng.IntN(2)]
	}
	checkResult := func(name string, a, b integer, compute func(a, b integer) integer, expected *big.Int) {
		defer func() {
			if hasOverflowed := recover() != nil; hasOverflowed != (expected.BitLen() > 127) {
				t.Errorf("%s of %v and %v: got the overflow %t for the result %v", name, a, b, hasOverflowed, expected)
			}
		}()
		if got := compute(a, b); got.toBig().Cmp(expected) != 0 {
			t.Errorf("%s of %v and %v: got %v, expected %v", name, a, b, got, expected)
		}
	}
	for range 5000 {
		a, b := drawInteger(), drawInteger()
		if parsed, ok := parseInteger([]byte(a.String())); !ok || parsed != a {
			t.Fatalf("parsing %v: got %v", a, parsed)
		}
		checkResult("sum", a, b, integer.add, new(big.Int).Add(a.toBig(), b.toBig()))
		checkResult("difference", a, b, integer.subtract, new(big.Int).Sub(a.toBig(), b.toBig()))
		if zero.isLess(b) {
			checkResult("product", a, b, integer.multiply, new(big.Int).Mul(a.toBig(), b.toBig()))
			quotient, remainder := new(big.Int).DivMod(a.toBig(), b.toBig(), new(big.Int))
			checkResult("quotient", a, b, integer.divideUp, quotient.Add(quotient, big.NewInt(int64(remainder.Sign()))))
		}
	}
}
