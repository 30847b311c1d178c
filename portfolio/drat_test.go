package portfolio_test

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/internal/testutil/sattest"
	"github.com/satchel/satchel/portfolio"
	"github.com/satchel/satchel/solvers/work"
)

// addMiter adds two copies of a random circuit of AND, XOR and if-then-else gates, and requires that their outputs
// differ.
func addMiter(f *wcnf.Formula, seed uint64, gateCount int) {
	const inputCount = 8
	var inputs, outputs []cnf.Lit
	for range inputCount {
		inputs = append(inputs, f.NewVar().Pos())
	}
	for range 2 {
		rng, signals := testutil.NewRand(seed), slices.Clone(inputs)
		drawSignal := func() cnf.Lit { return signals[len(signals)-1-rng.IntN(inputCount)] ^ cnf.Lit(rng.IntN(2)) }
		for range gateCount {
			condition, then, otherwise, out := drawSignal(), drawSignal(), drawSignal(), f.NewVar().Pos()
			if kind := rng.IntN(4); kind == 0 {
				f.AddClause(out, condition.Not(), then.Not())
				f.AddClause(out.Not(), condition)
				f.AddClause(out.Not(), then)
			} else {
				otherwise = []cnf.Lit{otherwise, then.Not()}[kind%2]
				for sign := range cnf.Lit(2) {
					f.AddClause(condition.Not(), then^sign, out.Not()^sign)
					f.AddClause(condition, otherwise^sign, out.Not()^sign)
				}
			}
			signals = append(signals, out)
		}
		outputs = append(outputs, signals[len(signals)-1])
	}
	f.AddClause(outputs...)
	f.AddClause(cnf.Negate(outputs)...)
}

// refuteWithDRAT returns an unsatisfiable formula and its proof from a search with frequent inprocessing.
func refuteWithDRAT(ctx context.Context, t *testing.T, seed uint64) (*wcnf.Formula, []byte) {
	t.Helper()
	f, rng := new(wcnf.Formula), testutil.NewRand(seed)
	switch seed % 3 {
	case 0:
		addMiter(f, seed, 10+rng.IntN(30))
	case 1:
		f.AddClause(sattest.AddPigeonhole(f, 4+rng.IntN(3)))
	default:
		for varCount := 20 + rng.IntN(30); f.Hard.Len() < 7*varCount; {
			f.AddClause(testutil.RandomClause(rng, varCount, 3)...)
		}
	}
	options := portfolio.Options{Proof: new(portfolio.Proof), Seed: seed, Params: map[string]float64{
		"sat.inprocess_interval": float64(1 + rng.IntN(20)), "sat.inprocess_spacing": 0, "sat.reduce_interval": 10,
		"sat.factor_min_saving": 1, "sat.eliminate_base_budget": float64(seed % 2),
	}}
	answer, err := portfolio.Satisfy(ctx, f, options)
	var text bytes.Buffer
	if err != nil || answer.Status != wcnf.Unsatisfiable || options.Proof.Write(ctx, &text) != nil {
		t.Fatalf("seed %d: got %v and the error %v, expected a refutation", seed, answer.Status, err)
	}
	return f, text.Bytes()
}

// checkDRAT checks a refutation by the definition of DRAT, in which a deleted clause no longer propagates.
func checkDRAT(f *wcnf.Formula, text []byte) error {
	var live [][]cnf.Lit
	varCount := f.NumVars
	for _, clause := range f.Hard.All() {
		if normal, isNeeded := cnf.Normalize(slices.Clone(clause)); isNeeded {
			live = append(live, normal)
		}
	}
	isRUP := func(clause []cnf.Lit) bool {
		var clauses cnf.Clauses
		for _, other := range live {
			clauses.Add(other...)
		}
		isTrue := testutil.BuildAssignment(varCount, cnf.Negate(clause))
		return isTrue == nil || !testutil.Propagate(&clauses, isTrue)
	}
	for line := range strings.Lines(string(text)) {
		var clause []cnf.Lit
		for word := range strings.FieldsSeq(line) {
			if n, _ := strconv.Atoi(word); n != 0 {
				clause, varCount = append(clause, cnf.FromDimacs(n)), max(varCount, n, -n)
			}
		}
		sorted := slices.Sorted(slices.Values(clause))
		blocksRAT := func(other []cnf.Lit) bool {
			i := slices.Index(other, clause[0].Not())
			return i >= 0 && !isRUP(slices.Concat(clause, other[:i], other[i+1:]))
		}
		switch index := slices.IndexFunc(live, func(other []cnf.Lit) bool { return slices.Equal(other, sorted) }); {
		case line[0] == 'd' && index >= 0:
			live = slices.Delete(live, index, index+1)
		case line[0] == 'd' || !isRUP(clause) && (clause == nil || slices.ContainsFunc(live, blocksRAT)):
			return fmt.Errorf("the step %q is invalid", line)
		case clause == nil:
			return nil
		default:
			live = append(live, slices.Compact(sorted))
		}
	}
	return fmt.Errorf("the proof of %d bytes lacks the empty clause", len(text))
}

func TestDRATProofsAreValid(t *testing.T) {
	stats := new(work.Statistics)
	for seed := range testutil.GetSeedCount(60) {
		if err := checkDRAT(refuteWithDRAT(work.WithStatistics(t.Context(), stats), t, seed)); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
	testutil.CheckCounters(t, stats, 1, "added variables")
}
