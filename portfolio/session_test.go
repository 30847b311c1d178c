package portfolio_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/satchel/satchel/encode"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/portfolio"
)

// checkOptimum checks that s satisfies the hard constraints and assumed, and has the expected costs.
func (m *referenceModel) checkOptimum(
	t *testing.T, seed uint64, s *encode.Solution, assumed []referenceExpr, expected []int64,
) {
	t.Helper()
	bits := m.packAssignment(s)
	costs, violated := m.evaluateAssignment(bits)
	values := slices.Clone(costs)
	for i, o := range m.objectives {
		if o.maximized {
			values[i] = -values[i]
		}
	}
	isViolated := slices.ContainsFunc(slices.Concat(m.hard, assumed), func(c referenceExpr) bool {
		return !c.isSatisfied(bits)
	})
	if isViolated || s.Status != encode.Optimum || !slices.Equal(costs, expected) ||
		!slices.Equal(s.Objectives, values) || s.Cost != expected[0] || s.LowerBound != s.Cost ||
		!slices.Equal(s.GivenUp, violated) {
		t.Fatalf("seed %d: got %+v with costs %v, expected %v", seed, s, costs, expected)
	}
}

func (m *referenceModel) checkResult(
	t *testing.T, seed uint64, s *encode.Solution, err error, assumed []referenceExpr,
) {
	t.Helper()
	all := slices.Concat(m.hard, assumed)
	if err != nil {
		t.Fatalf("seed %d: %v", seed, err)
	} else if ranking := m.listCosts(all); len(ranking) > 0 {
		m.checkOptimum(t, seed, s, assumed, ranking[0])
		return
	}
	isFeasible := func(labels []string) bool {
		isExcluded := func(c referenceExpr) bool { return c.label != "" && !slices.Contains(labels, c.label) }
		return len(m.listCosts(slices.DeleteFunc(slices.Clone(all), isExcluded))) > 0
	}
	if s.Status != encode.Infeasible || s.Conflict == nil || isFeasible(s.Conflict) {
		t.Fatalf("seed %d: got %+v, expected an unsatisfiable subset", seed, s)
	}
	for i := range s.Conflict {
		if !isFeasible(slices.Delete(slices.Clone(s.Conflict), i, i+1)) {
			t.Fatalf("seed %d: the unsatisfiable subset %q is not minimal", seed, s.Conflict)
		}
	}
}

func generateReferenceModel(seed uint64) *referenceModel {
	m := newReferenceModel(testutil.NewRand(seed))
	for range m.rng.IntN(25) {
		m.applyMutation()
	}
	return m
}

func TestModelsAgreeWithBruteForce(t *testing.T) {
	for seed := range testutil.GetSeedCount(800) {
		m := generateReferenceModel(seed)
		var last *encode.Solution
		checkImprovement := func(s *encode.Solution) {
			if last != nil && !s.Better(last) {
				t.Errorf("seed %d: got %+v, expected an improvement on %+v", seed, s, last)
			}
			last = s
		}
		s, err := portfolio.Solve(t.Context(), m.Model, portfolio.Options{Seed: seed, Improved: checkImprovement})
		m.checkResult(t, seed, s, err, nil)
		if s.Status == encode.Optimum && !slices.Equal(last.Objectives, s.Objectives) {
			t.Fatalf("seed %d: got the last improvement %+v, expected %+v", seed, last, s)
		}
	}
}

// countdownContext is cancelled after a fixed number of calls of Err, which stops a search deterministically.
type countdownContext struct {
	context.Context
	remainingPolls *atomic.Int64
}

func (c countdownContext) Err() error {
	if c.remainingPolls.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func cancelAfterPolls(ctx context.Context, pollCount int) context.Context {
	c := countdownContext{context.WithoutCancel(ctx), new(atomic.Int64)}
	c.remainingPolls.Store(int64(pollCount))
	return c
}

func TestSessionsAgreeWithBruteForce(t *testing.T) {
	for seed := range testutil.GetSeedCount(200) {
		m := newReferenceModel(testutil.NewRand(seed))
		session := portfolio.NewSession(m.Model, portfolio.Options{})
		for range 15 {
			for range m.rng.IntN(4) {
				m.applyMutation()
			}
			assumed, exprs, _ := m.generateExprs(m.rng.IntN(2), 3)
			for i := range assumed {
				assumed[i].label = exprs[i].String()
			}
			if m.rng.IntN(4) == 0 { // a cancelled solve must not affect later results
				if _, err := session.Solve(cancelAfterPolls(t.Context(), m.rng.IntN(6)), exprs...); err != nil {
					t.Fatalf("seed %d: %v", seed, err)
				}
			}
			s, err := session.Solve(t.Context(), exprs...)
			m.checkResult(t, seed, s, err, assumed)
			reference, _ := portfolio.NewSession(m.Model, portfolio.Options{Seed: 1}).Solve(t.Context(), exprs...)
			if !slices.Equal(reference.Conflict, s.Conflict) {
				t.Fatalf("seed %d: got the conflict %q, expected %q as from a new session",
					seed, s.Conflict, reference.Conflict)
			}
		}
	}
}

func TestEnumerationAgreesWithBruteForce(t *testing.T) {
	for seed := range testutil.GetSeedCount(100) {
		m := generateReferenceModel(seed)
		session, expected := portfolio.NewSession(m.Model, portfolio.Options{}), m.listCosts(m.hard)
		all := session.Ranked(t.Context())
		if seed%2 == 0 || m.maxWeight > 1<<32 {
			all = session.Optima(t.Context())
			expected = slices.DeleteFunc(slices.Clone(expected), func(costs []int64) bool {
				return !slices.Equal(costs, expected[0])
			})
		}
		seen := map[uint]bool{}
		for s, err := range all {
			if err != nil || len(seen) == len(expected) || seen[m.packAssignment(s)] {
				t.Fatalf("seed %d: got the surplus or duplicate solution %+v; error %v", seed, s, err)
			}
			m.checkOptimum(t, seed, s, nil, expected[len(seen)])
			seen[m.packAssignment(s)] = true
		}
		if len(seen) != len(expected) {
			t.Fatalf("seed %d: got %d solutions, expected %d", seed, len(seen), len(expected))
		}
	}
}

func TestWrittenModelsKeepTheirOptimum(t *testing.T) {
	for seed := range testutil.GetSeedCount(200) {
		m := generateReferenceModel(seed)
		var text strings.Builder
		if err := m.WriteWCNF(&text); err != nil {
			if m.maxWeight < 1<<32 {
				t.Fatalf("seed %d: %v", seed, err)
			}
			continue
		}
		f, _, _ := wcnf.Read(t.Context(), strings.NewReader(text.String()), "model")
		a, err := portfolio.Solve(t.Context(), f, portfolio.Options{})
		var factor uint64
		var offset int64
		_, _ = fmt.Sscanf(text.String(), "c model cost = floor(cost / %d) + %d", &factor, &offset)
		expected := m.listCosts(m.hard)
		if err != nil || a.Status.HasModel() != (len(expected) > 0) ||
			len(expected) > 0 && int64(a.Cost/factor)+offset != expected[0][0] {
			t.Fatalf("seed %d: got %+v and error %v, expected the model's optimum for\n%s", seed, a, err, &text)
		}
	}
}

func TestConcurrentSolvesAgreeWithBruteForce(t *testing.T) {
	var wg sync.WaitGroup
	models, solutions, errs := make([]*referenceModel, 64), make([]*encode.Solution, 64), make([]error, 64)
	for i := range models {
		models[i] = generateReferenceModel(uint64(i))
		if i%4 > 0 {
			models[i] = models[i-1] // groups of four solves share a model
		}
		wg.Go(func() { solutions[i], errs[i] = portfolio.Solve(t.Context(), models[i].Model, portfolio.Options{}) })
	}
	wg.Wait()
	for i, m := range models {
		m.checkResult(t, uint64(i), solutions[i], errs[i], nil)
	}
}

// TestMain checks that no goroutine leaks.
func TestCancellationReturnsValidAnswer(t *testing.T) {
	f := testutil.HardRandomFormula()
	for seed := range testutil.GetSeedCount(12) {
		a, err := portfolio.Solve(cancelAfterPolls(t.Context(), 1<<(seed%12)), f,
			portfolio.Options{Threads: 1 + int(seed%3)})
		if err != nil || f.Verify(a) != nil || a.Status == wcnf.Optimum {
			t.Fatalf("seed %d: got %v and error %v, expected a valid answer without a proof", seed, a.Status, err)
		}
	}
}

func TestHintIsFirstSolution(t *testing.T) {
	f, ctx := testutil.HardRandomFormula(), t.Context()
	hint, _ := portfolio.Solve(cancelAfterPolls(ctx, 500), f, portfolio.Options{Solver: "anytime"})
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	a, err := portfolio.Solve(ctx, f,
		portfolio.Options{Hint: hint.Model.Lits(), Progress: func(portfolio.Progress) { cancel() }})
	if err != nil || !hint.Status.HasModel() || !slices.Equal(a.Model, hint.Model) {
		t.Errorf("got cost %d, expected the hint's model of cost %d; error %v", a.Cost, hint.Cost, err)
	}
}

func TestInvalidModelsAreErrors(t *testing.T) {
	newOverflowingSum := func(m *encode.Model) *encode.Linear {
		return new(encode.Linear).Add(math.MaxInt64, m.Var("a")).Add(-1, m.Var("b"))
	}
	for i, c := range []struct {
		expected string
		build    func(*encode.Model)
	}{
		{"never set", func(m *encode.Model) { m.Hard(encode.Or(m.Var("a"), encode.Not(encode.Expr{}))) }},
		{"never set", func(m *encode.Model) { m.Soft(1, encode.AtMost(1, encode.Expr{})) }},
		{"another model", func(m *encode.Model) { m.Soft(1, new(encode.Model).Var("a")) }},
		{"2^63-1", func(m *encode.Model) { m.Hard(newOverflowingSum(m).AtMost(0)) }},
		{"2^63-1", func(m *encode.Model) { m.Maximize(newOverflowingSum(m)) }},
		{"2^63-1", func(m *encode.Model) { m.Soft(math.MinInt64, m.Var("a")) }},
		{"neither a variable", func(m *encode.Model) { m.Hint(encode.Or()) }},
	} {
		m := new(encode.Model)
		c.build(m)
		s, err := portfolio.Solve(t.Context(), m, portfolio.Options{})
		if err == nil || !strings.Contains(err.Error(), c.expected) || s.Status != encode.Unknown {
			t.Errorf("case %d: got error %v, expected %q", i, err, c.expected)
		}
	}
	if _, err := portfolio.Solve(t.Context(), (*encode.Model)(nil), portfolio.Options{}); err == nil {
		t.Error("got no error for a nil model")
	}
}
