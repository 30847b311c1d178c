package portfolio_test

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/satchel/satchel/encode"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/portfolio"
)

func generateIntModel(seed uint64) *intModel {
	m := newIntModel(testutil.NewRand(seed))
	for range m.rng.IntN(6) {
		m.applyMutation()
	}
	return m
}

// checkSolution checks that s is a feasible point with the costs of feasible[0], and that it evaluates new expressions.
func (m *intModel) checkSolution(t *testing.T, seed uint64, s *encode.Solution, err error, feasible []intPoint) {
	t.Helper()
	if err != nil || len(feasible) == 0 {
		if err != nil || s.Status != encode.Infeasible {
			t.Fatalf("seed %d: got %+v and the error %v, with %d feasible points", seed, s, err, len(feasible))
		}
		return
	}
	p, expected := m.readPoint(s), m.evaluateCosts(feasible[0])
	isFeasible := slices.ContainsFunc(feasible, func(other intPoint) bool { return slices.Equal(p, other) })
	if s.Status != encode.Optimum || !isFeasible || !slices.Equal(m.evaluateCosts(p), expected) {
		t.Fatalf("seed %d: got %v at the point %v, expected an optimum with the costs %v", seed, s.Status, p, expected)
	}
	for i, cost := range expected {
		if r := s.Results[i]; r.Status != encode.Optimum || r.Bound != r.Value || r.Value != cost && r.Value != -cost {
			t.Fatalf("seed %d: got %+v for objective %d, expected the optimal cost %d", seed, r, i, cost)
		}
	}
	if x, c := m.generateInt(2), m.generateCondition(1); s.Int(x.Int) != x.evaluate(p) || s.Holds(c.Expr) != c.holds(p) {
		t.Fatalf("seed %d: got %v = %d and %v = %t, expected %d and %t",
			seed, x.Int, s.Int(x.Int), c.Expr, s.Holds(c.Expr), x.evaluate(p), c.holds(p))
	}
}

func TestIntegerModelsAgreeWithBruteForce(t *testing.T) {
	for seed := range testutil.GetSeedCount(300) {
		m := generateIntModel(seed)
		s, err := portfolio.Solve(t.Context(), m.Model, portfolio.Options{Seed: seed, Threads: 1})
		m.checkSolution(t, seed, s, err, m.listFeasiblePoints())
	}
}

func TestIntegerSessionsAgreeWithBruteForce(t *testing.T) {
	for seed := range testutil.GetSeedCount(100) {
		m := newIntModel(testutil.NewRand(seed))
		session := portfolio.NewSession(m.Model, portfolio.Options{Threads: 1})
		for range 4 {
			m.applyMutation()
			assumed := m.generateCondition(m.rng.IntN(2))
			m.Hint(m.vars[0].Equal(m.drawConstant()))
			s, err := session.Solve(t.Context(), assumed.Expr)
			m.checkSolution(t, seed, s, err, m.listFeasiblePoints(assumed))
		}
	}
}

// checkSequence checks that each solution is optimal among the feasible points that no earlier solution excludes, and
// that the solutions exclude all feasible points.
func (m *intModel) checkSequence(
	t *testing.T, seed uint64, solutions iter.Seq2[*encode.Solution, error], excludes func(found, other intPoint) bool,
) {
	t.Helper()
	remaining := m.listFeasiblePoints()
	for s, err := range solutions {
		m.checkSolution(t, seed, s, err, remaining)
		found := m.readPoint(s)
		remaining = slices.DeleteFunc(remaining, func(other intPoint) bool { return excludes(found, other) })
	}
	if len(remaining) > 0 {
		t.Fatalf("seed %d: got no solution for the points %v", seed, remaining)
	}
}

func TestProjectedEnumerationAgreesWithBruteForce(t *testing.T) {
	for seed := range testutil.GetSeedCount(60) {
		m := generateIntModel(seed)
		session, x := portfolio.NewSession(m.Model, portfolio.Options{Threads: 1}), m.generateInt(1)
		excludes := slices.Equal[intPoint]
		if seed%4 != 0 {
			session.Project(x.Int, m.vars[0].Int)
			excludes = func(a, b intPoint) bool { return x.evaluate(a) == x.evaluate(b) && a[0] == b[0] }
		}
		m.checkSequence(t, seed, session.Ranked(t.Context()), excludes)
	}
}

func TestParetoFrontAgreesWithBruteForce(t *testing.T) {
	for seed := range testutil.GetSeedCount(100) {
		m := generateIntModel(seed)
		front := portfolio.NewSession(m.Model, portfolio.Options{Threads: 1}).ParetoFront(t.Context())
		m.checkSequence(t, seed, front, func(found, other intPoint) bool {
			return !slices.ContainsFunc(m.costs, func(evaluate func(intPoint) int64) bool {
				return evaluate(other) < evaluate(found)
			})
		})
	}
}

func TestStoppedSolveBoundsEachObjective(t *testing.T) {
	for seed := range testutil.GetSeedCount(300) {
		m := generateReferenceModel(seed)
		ranking := m.listCosts(m.hard)
		checkBounds := func(s *encode.Solution) {
			for i := 0; i < len(s.Results) && len(ranking) > 0; i++ {
				r, optimum := s.Results[i], ranking[0][i]
				if m.objectives[i].maximized {
					r.Value, r.Bound = -r.Value, -r.Bound
				}
				if r.Bound > optimum || r.Status == encode.Optimum && r.Value != optimum {
					t.Errorf("seed %d: got %+v for objective %d, expected the optimal cost %d", seed, r, i, optimum)
				}
			}
		}
		ctx := cancelAfterPolls(t.Context(), m.rng.IntN(12))
		s, err := portfolio.Solve(ctx, m.Model, portfolio.Options{Threads: 1, Improved: checkBounds})
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		checkBounds(s)
	}
}

func TestInvalidIntegerModelsAreRejected(t *testing.T) {
	foreign := new(encode.Model).Int("y", 0, 3)
	for expected, build := range map[string]func(m *encode.Model, x encode.Int) encode.Expr{
		"never set":        func(_ *encode.Model, x encode.Int) encode.Expr { return encode.Less(x, encode.Int{}) },
		"another model":    func(_ *encode.Model, x encode.Int) encode.Expr { return encode.AllDifferent(x, x, foreign) },
		"magnitude 2^56":   func(_ *encode.Model, x encode.Int) encode.Expr { return x.Scale(math.MinInt64).AtMost(0) },
		"[0, 9] and [0, 8": func(m *encode.Model, _ encode.Int) encode.Expr { return m.Int("x", 0, 8).AtMost(0) },
		"[1, 0]":           func(m *encode.Model, _ encode.Int) encode.Expr { return m.NewInt(1, 0).AtMost(0) },
		"2 elements":       func(_ *encode.Model, x encode.Int) encode.Expr { return encode.Element(x, x, x).AtMost(0) },
		"no values":        func(*encode.Model, encode.Int) encode.Expr { return encode.Min[encode.Int]().Equal(0) },
		"row 0":            func(*encode.Model, encode.Int) encode.Expr { return encode.Table(nil, [][]int64{{1}}) },
	} {
		m := new(encode.Model)
		m.Hard(build(m, m.Int("x", 0, 9)))
		if _, err := portfolio.Solve(t.Context(), m, portfolio.Options{}); !strings.Contains(fmt.Sprint(err), expected) {
			t.Errorf("got the error %v, expected one with %q", err, expected)
		}
	}
}

func TestIntegersAtTheMagnitudeLimit(t *testing.T) {
	m := new(encode.Model)
	x, y := m.Int("x", -encode.MaxMagnitude, encode.MaxMagnitude), m.NewInt(-encode.MaxMagnitude, encode.MaxMagnitude)
	m.Hard(encode.And(encode.Less(x, y), x.AtLeast(math.MinInt64), y.AtMost(math.MaxInt64)))
	m.Hard(encode.Not(x.Equal(math.MaxInt64)))
	m.Maximize(x)
	s, err := portfolio.Solve(t.Context(), m, portfolio.Options{})
	if got, _ := s.LookupInt("x"); err != nil || got != encode.MaxMagnitude-1 || s.Int(y) != encode.MaxMagnitude {
		t.Errorf("got x = %d, y = %d and the error %v, expected 2^56-1 and 2^56", got, s.Int(y), err)
	}
}

func TestLookupDetectsUnknownNames(t *testing.T) {
	m := new(encode.Model)
	m.Hard(encode.And(m.Var("a"), m.NewVar(), m.Int("n", 2, 5).Equal(4)))
	s, err := portfolio.Solve(t.Context(), m, portfolio.Options{})
	m.Hard(m.Int("later", 7, 9).Equal(8))
	got := fmt.Sprintln(err, s.True(), fmt.Sprint(s.Lookup("a")), fmt.Sprint(s.Lookup("b")),
		fmt.Sprint(s.LookupInt("n")), fmt.Sprint(s.LookupInt("later")), s.Int(m.Int("later", 7, 9)))
	if expected := "<nil> [a] true true false false 4 true 0 false 7\n"; got != expected {
		t.Errorf("got %q, expected %q", got, expected)
	}
}

func TestIntegerExpressionText(t *testing.T) {
	m := new(encode.Model)
	x, y := m.Int("x", 0, 3), m.Int("y", 0, 3)
	got := encode.Or(encode.NotEqual(x.Plus(y).Times(y), encode.Max(x, y).Scale(2)), x.AtLeast(2)).String()
	if expected := "((x + y)·y ≠ 2·max(x, y)) or (x > 1)"; got != expected {
		t.Errorf("got %q, expected %q", got, expected)
	}
}
