package ilp

import (
	"math/rand/v2"
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/solvers"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

type inequality struct {
	Terms []pb.Term
	Bound uint64
}

// testProgram is a mix of covering, packing, partitioning and knapsack rows.
type testProgram struct {
	formula   wcnf.Formula
	objective []pb.Term    // by variable
	allRows   []inequality // the constraints of formula
}

func generateProgram(rng *rand.Rand) *testProgram {
	p, n, isPacking := new(testProgram), 12+rng.IntN(14), rng.IntN(2) == 0
	maxWeight := []uint64{1, 10, 1 << 40}[rng.IntN(3)]
	for v := range cnf.Var(n) {
		p.objective = append(p.objective, pb.Term{Lit: v.Lit(!isPacking), Weight: maxWeight + rng.Uint64N(maxWeight)})
		p.formula.AddSoft(p.objective[v].Weight, p.objective[v].Lit.Not())
	}
	for range n + rng.IntN(3*n) {
		var clause []cnf.Lit
		var asInequality, atMostOne, knapsack inequality
		for _, v := range rng.Perm(n)[:2+rng.IntN(3)] {
			l, weight := p.objective[v].Lit, 1+rng.Uint64N(9)
			clause, atMostOne.Terms = append(clause, l), append(atMostOne.Terms, pb.Term{Lit: l, Weight: 1})
			asInequality.Terms = append(asInequality.Terms, pb.Term{Lit: l.Not(), Weight: 1})
			knapsack.Terms = append(knapsack.Terms, pb.Term{Lit: l.Not(), Weight: weight})
			knapsack.Bound += weight
		}
		asInequality.Bound, atMostOne.Bound, knapsack.Bound = uint64(len(clause)-1), 1, knapsack.Bound*3/4
		p.formula.AddClause(clause...)
		p.allRows = append(p.allRows, asInequality)
		switch rng.IntN(40) {
		case 0:
			p.addInequality(atMostOne)
		case 1, 2, 3, 4, 5, 6, 7, 8:
			p.addInequality(knapsack)
		}
	}
	return p
}

func (p *testProgram) addInequality(q inequality) {
	p.allRows = append(p.allRows, q)
	p.formula.AtMosts = append(p.formula.AtMosts, wcnf.NewAtMost(q.Terms, int64(q.Bound)))
}

// enumerateModels returns the minimum of upperBound and the costs of all models that extend prefix.
// cost is the cost of prefix.
func (p *testProgram) enumerateModels(prefix cnf.Model, cost, upperBound uint64) uint64 {
	if cost >= upperBound {
		return upperBound
	}
	for _, q := range p.allRows {
		var sum uint64
		for _, t := range q.Terms {
			if int(t.Lit.Var()) < len(prefix) && prefix.Holds(t.Lit) {
				sum += t.Weight
			}
		}
		if sum > q.Bound {
			return upperBound
		}
	}
	if len(prefix) == len(p.objective) {
		return cost
	}
	term := p.objective[len(prefix)]
	upperBound = p.enumerateModels(append(prefix, !term.Lit.IsPos()), cost, upperBound)
	return p.enumerateModels(append(prefix, term.Lit.IsPos()), cost+term.Weight, upperBound)
}

func TestBranchAndCutAgreesWithEnumeration(t *testing.T) {
	stats := new(work.Statistics)
	for seed := range testutil.GetSeedCount(300) {
		rng := testutil.NewRand(seed)
		program := generateProgram(rng)
		optimum := program.enumerateModels(nil, 0, solvers.Infinity)
		clock := work.NewClock(params.WithOverrides(work.WithStatistics(t.Context(), stats), map[string]float64{
			"ilp.cut_max_rounds":   float64(rng.IntN(3)),
			"ilp.heuristic_effort": rng.Float64() / 20, "ilp.neighborhood_effort": rng.Float64(),
			"ilp.jump_effort": rng.Float64(), "ilp.restart_min_fixed": float64(1 + rng.IntN(10)),
			"ilp.root_row_max_age": 0, "ilp.tree_row_max_age": float64(rng.IntN(3)), "ilp.row_drop_fraction": 0,
			"ilp.restart_fixed_fraction": 0,
		}))
		problem := solvers.NewProblem(&program.formula, clock)
		incumbent := solvers.NewIncumbent(problem, func(in *solvers.Incumbent) {
			if in.LowerBound() > optimum || in.UpperBound() < optimum {
				t.Fatalf("seed %d: got bounds [%d, %d], expected optimum %d", seed, in.LowerBound(), in.UpperBound(), optimum)
			}
		})
		err := Search(&solvers.Run{Problem: problem, Incumbent: incumbent, Clock: clock})
		if err != nil || !incumbent.Solved() {
			t.Fatalf("seed %d: got error %v and bounds %+v, expected optimum %d", seed, err, incumbent.Bounds(), optimum)
		}
	}
	testutil.CheckCounters(t, stats, 1,
		"jumps", "restored bases", "neighborhoods", "zero-half cuts", "inherited cuts", "MIR cuts")
}
