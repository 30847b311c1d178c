package opb

import (
	"fmt"
	"strings"
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/internal/testutil"
)

func TestTranslateKeepsModelsAndCosts(t *testing.T) {
	for seed := range testutil.GetSeedCount(500) {
		rng := testutil.NewRand(seed)
		drawSum := func() (sum string) {
			for range 1 + rng.IntN(5) {
				sum += fmt.Sprintf(" %+d %sx%d", rng.IntN(9)-4, "~"[:rng.IntN(2)], 1+rng.IntN(4))
			}
			return sum
		}
		text := fmt.Sprintf("%s:%s %+d;\n", []string{"min", "max"}[rng.IntN(2)], drawSum(), rng.IntN(5)-2)
		for range 2 {
			bound := []int64{rng.Int64N(9) - 4, 1<<63 - 1, 1 - 1<<63}[max(0, rng.IntN(12)-9)]
			text += fmt.Sprintln(drawSum(), []string{">=", "<=", "=", "<", ">"}[rng.IntN(5)], bound, ";")
		}
		file, err := Parse(t.Context(), strings.NewReader(text), "random")
		if err != nil {
			t.Fatal(err)
		}
		formula, origin, err := file.Translate()
		if err != nil || formula.Validate() != nil || origin.Validate(formula) != nil {
			t.Fatalf("%s: got the error %v or an invalid result", text, err)
		}
		for bits := range 16 {
			model := cnf.Model{bits&1 != 0, bits&2 != 0, bits&4 != 0, bits&8 != 0}
			expected, expectedErr := file.Check(model)
			if got, err := formula.Check(model); (err == nil) != (expectedErr == nil) || got != expected {
				t.Fatalf("%s%v: got %d and %v, expected %d and %v", text, model, got, err, expected, expectedErr)
			}
		}
	}
}
