package portfolio_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/portfolio"
)

// mutateSteps changes a number or a literal of a random step, or drops or repeats that step.
func mutateSteps(rng *rand.Rand, lines []string) []string {
	const headerLineCount, trailerLineCount = 2, 4
	stepCount := len(lines) - headerLineCount - trailerLineCount
	if stepCount <= 0 {
		return lines
	}
	i := headerLineCount + rng.IntN(stepCount)
	words := strings.Fields(lines[i])
	k := rng.IntN(len(words))
	switch number, err := strconv.ParseInt(words[k], 10, 64); {
	case k == 0 && rng.IntN(2) == 0:
		return slices.Delete(lines, i, i+1)
	case k == 0:
		return slices.Insert(lines, i, lines[i])
	case err == nil:
		words[k] = strconv.FormatInt(number+[]int64{-1, 1, number, -2 * number}[rng.IntN(4)], 10)
	default:
		words[k] = strings.TrimPrefix("~"+words[k], "~~")
	}
	lines[i] = strings.Join(words, " ")
	return lines
}

// mutateFormula returns a copy of f with one lower weight, one negated literal or one higher at-most bound.
func mutateFormula(rng *rand.Rand, f *wcnf.Formula) *wcnf.Formula {
	mutant := &wcnf.Formula{NumVars: f.NumVars, Weights: slices.Clone(f.Weights), AtMosts: slices.Clone(f.AtMosts)}
	for _, clause := range f.Hard.All() {
		mutant.Hard.Add(clause...)
	}
	for _, clause := range f.Soft.All() {
		mutant.Soft.Add(clause...)
	}
	switch lits := [][]cnf.Lit{mutant.Hard.Lits(), mutant.Soft.Lits()}[rng.IntN(2)]; {
	case len(f.AtMosts) > 0 && rng.IntN(2) == 0:
		mutant.AtMosts[rng.IntN(len(f.AtMosts))].Bound++
	case len(f.Weights) > 0 && rng.IntN(2) == 0:
		mutant.Weights[rng.IntN(len(f.Weights))] /= 2
	case len(lits) > 0:
		lits[rng.IntN(len(lits))] ^= 1
	}
	return mutant
}

// replaceModel returns c with a random other model, and the claim that this is optimal.
func replaceModel(rng *rand.Rand, c provedCase, lines []string) provedCase {
	model := slices.Clone(c.answer.Model)
	for range 20 {
		v := rng.IntN(len(model))
		model[v] = !model[v]
		if _, err := c.formula.Check(model); err != nil {
			model[v] = !model[v]
		} else if rng.IntN(2) == 0 {
			break
		}
	}
	literals, cost := []string{"soli"}, c.formula.Cost(model)
	appendLiteral := func(name string, value bool) {
		literals = append(literals, map[bool]string{false: "~"}[value]+name)
	}
	for v, value := range model {
		appendLiteral("x"+strconv.Itoa(v+1), value)
	}
	for i, clause := range c.formula.Soft.All() {
		appendLiteral("_b"+strconv.Itoa(c.formula.Hard.Len()+len(c.formula.AtMosts)+i+1), model.Satisfies(clause))
	}
	lines[2] = strings.Join(literals, " ") + " ;"
	replacer := strings.NewReplacer(" "+strconv.FormatUint(c.answer.Cost, 10)+" ", " "+strconv.FormatUint(cost, 10)+" ")
	for i := len(lines) - 5; i < len(lines); i++ { // the last step and the conclusion
		lines[i] = replacer.Replace(lines[i])
	}
	c.answer = wcnf.Answer{Status: wcnf.Optimum, Model: model, Cost: cost, LowerBound: cost}
	return c
}

// isClaimTrue reports by brute force whether the status and the lower bound of c.answer hold.
func (c provedCase) isClaimTrue(optimum uint64) bool {
	return c.answer.LowerBound <= optimum && (c.answer.Status != wcnf.Unsatisfiable || optimum == testutil.NoModel)
}

func TestMutatedProofsNeverShowFalseClaims(t *testing.T) {
	falseClaimCount := 0
	for seed := range testutil.GetSeedCount(400) {
		rng, f := testutil.NewRand(seed), testutil.RandomFormula(seed, 10, 9)
		if seed%3 == 0 {
			testutil.AddRandomAtMosts(f, seed)
		}
		original := solveWithProof(t.Context(), t, f, portfolio.Options{Solver: certifiedSolvers[seed%7], Threads: 1})
		for range 20 {
			c, lines := original, strings.Split(string(original.text), "\n")
			if c.answer.Status.HasModel() && rng.IntN(2) == 0 {
				c = replaceModel(rng, c, lines)
			} else {
				c.formula = mutateFormula(rng, f)
			}
			for range rng.IntN(3) {
				lines = mutateSteps(rng, lines)
			}
			c.text = []byte(strings.Join(lines, "\n"))
			if optimum, _ := testutil.SolveByBruteForce(c.formula); !c.isClaimTrue(optimum) {
				falseClaimCount++
				if c.checkProof(t) == nil {
					t.Fatalf("seed %d: the checker accepts %+v, but the optimum is %d:\n%s", seed, c.answer, optimum, c.text)
				}
			}
		}
	}
	if falseClaimCount == 0 {
		t.Error("no mutation made a claim false")
	}
}

func TestTruncatedProofsAreRejected(t *testing.T) {
	c := solveWithProof(t.Context(), t, testutil.RandomFormula(3, 10, 9), portfolio.Options{})
	for text := bytes.TrimSpace(c.text); len(text) > 0; {
		text = text[:len(text)-1]
		c.text = text
		if _, isRejected := errors.AsType[*portfolio.ProofError](c.checkProof(t)); !isRejected {
			t.Fatalf("the first %d bytes: got %v, expected a ProofError", len(text), c.checkProof(t))
		}
	}
}

// FuzzCheckProof claims a lower bound above the optimum, which no text proves.
func FuzzCheckProof(f *testing.F) {
	for seed := range uint64(14) {
		options := portfolio.Options{Solver: certifiedSolvers[seed%7], Preprocess: "none"}
		f.Add(seed, solveWithProof(f.Context(), f, testutil.RandomFormula(seed, 6, 9), options).text)
	}
	f.Fuzz(func(t *testing.T, seed uint64, text []byte) {
		c := provedCase{formula: testutil.RandomFormula(seed, 6, 9), text: text}
		optimum, _ := testutil.SolveByBruteForce(c.formula)
		c.answer.LowerBound = optimum + 1
		if err := c.checkProof(t); err == nil && optimum != testutil.NoModel {
			t.Errorf("the checker accepts the lower bound %d, but the optimum is %d", optimum+1, optimum)
		}
	})
}
