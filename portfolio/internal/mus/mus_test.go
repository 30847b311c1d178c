package mus_test

import (
	"slices"
	"strconv"
	"testing"

	"github.com/satchel/satchel/encode"
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/portfolio/internal/mus"
	"github.com/satchel/satchel/solvers/sat"
	"github.com/satchel/satchel/solvers/work"
)

// extractByDeletion is the reference algorithm: from the last label to the first, it removes each one without which the
// rest is still unsatisfiable.
func extractByDeletion(t *testing.T, e encode.Encoding) (labels []string, unsatisfiable bool) {
	all := e.ListLabels()
	isUnsat := func(labels []string) bool {
		s := sat.New(work.NewClock(t.Context()), 0)
		isActive := func(label string) bool { return label == "" || slices.Contains(labels, label) }
		for i, clause := range e.Hard.Hard.All() {
			if isActive(all.Clauses[i]) {
				s.AddClause(clause...)
			}
		}
		for i, c := range e.Hard.AtMosts {
			if isActive(all.AtMosts[i]) {
				s.AddAtMost(c)
			}
		}
		return s.Solve(e.Assumed, sat.Limit{}) == sat.Unsat
	}
	for _, label := range all.InOrder {
		if !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
	}
	for i := len(labels) - 1; i >= 0; i-- {
		if subset := slices.Delete(slices.Clone(labels), i, i+1); isUnsat(subset) {
			labels = subset
		}
	}
	return labels, isUnsat(labels)
}

func TestExtractAgreesWithDeletionAlgorithm(t *testing.T) {
	for seed := range testutil.GetSeedCount(400) {
		rng, n := testutil.NewRand(seed), 4+int(seed%16)
		m := new(encode.Model)
		for i := range 5 * n {
			lits, bound := testutil.RandomClause(rng, n, 2+rng.IntN(2)), int64(1)
			if seed%2 == 1 && i%5 == 0 {
				lits, bound = testutil.RandomClause(rng, n, 7), 2+rng.Int64N(5)
			}
			sum := new(encode.Linear)
			for _, l := range lits {
				x := m.Varf("x%d", l.Var())
				sum.Add(1+rng.Int64N(bound), []encode.Expr{x, encode.Not(x)}[l&1])
			}
			label := []string{strconv.Itoa(i), strconv.Itoa(rng.IntN(3 * n)), ""}[rng.IntN(1+int(seed%3))]
			m.Hard(sum.AtLeast(bound)).Label(label)
		}
		e, _ := m.Encoding()
		expected, unsatisfiable := extractByDeletion(t, e)
		got, err := new(mus.Extractor).Extract(t.Context(), e)
		if unsatisfiable != (err == nil) || unsatisfiable && !slices.Equal(got.Labels, expected) {
			t.Fatalf("seed %d: got MUS %v and error %v, expected %v", seed, got, err, expected)
		}
	}
}

func TestLongImplicationChainNeedsFewSATCalls(t *testing.T) {
	const n = 3000
	clauses := [][]cnf.Lit{{cnf.Var(0).Pos()}, {cnf.Var(n).Pos().Not()}}
	for v := range cnf.Var(n) { // each implication has side clauses, so that a single flip does not reach the next member
		x, y, z := v.Pos(), (n + 1 + 2*v).Pos(), (n + 2 + 2*v).Pos()
		clauses = append(clauses, []cnf.Lit{x.Not(), (v + 1).Pos()},
			[]cnf.Lit{x, y}, []cnf.Lit{x.Not(), z}, []cnf.Lit{y.Not(), z.Not()})
	}
	testutil.NewRand(1).Shuffle(len(clauses), func(i, j int) { clauses[i], clauses[j] = clauses[j], clauses[i] })
	f := new(wcnf.Formula)
	for _, clause := range clauses {
		f.AddClause(clause...)
	}
	statistics := new(work.Statistics)
	c, err := new(mus.Extractor).Extract(work.WithStatistics(t.Context(), statistics), encode.LabelHardConstraints(f))
	if err != nil || len(c.Labels) != n+2 {
		t.Fatalf("got MUS %v and error %v, expected %d labels", c, err, n+2)
	}
	if calls := statistics.Phases()[0].Counters[0]; calls.Name != "SAT calls" || calls.Count > 10 {
		t.Errorf("got counter %+v, expected at most 10 SAT calls", calls)
	}
}
