package simplex_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/solvers/internal/simplex"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// program is an LP with a copy of its data, for checking results by LP duality.
type program struct {
	*simplex.LP
	cost, lower, upper, bounds []float64
	rows                       [][]simplex.Term // each is scaled by rowScale
}

const rowScale = 0.5

func (p *program) addRandomRow(rng *rand.Rand) {
	var terms []simplex.Term
	bound := 1.0
	for _, j := range rng.Perm(len(p.cost))[:2+rng.IntN(4)] {
		value := []float64{1, 1, 1, 0.5, -1}[rng.IntN(5)]
		bound += min(value, 0)
		terms = append(terms, simplex.Term{Index: int32(j), Coefficient: int32(2 * value)})
	}
	p.rows, p.bounds = append(p.rows, terms), append(p.bounds, bound)
	p.AddRow(terms, 2*bound, rowScale)
}

func (p *program) computeDualBound(cost, multipliers []float64) (sum float64) {
	reduced := slices.Clone(cost)
	for i, y := range multipliers {
		sum += max(y, 0) * p.bounds[i]
		for _, e := range p.rows[i] {
			reduced[e.Index] -= max(y, 0) * rowScale * float64(e.Coefficient)
		}
	}
	for j, d := range reduced {
		sum += min(d*p.lower[j], d*p.upper[j])
	}
	return sum
}

func (p *program) computeMaxViolation() (result float64) {
	for j, x := range p.X() {
		result = max(result, p.lower[j]-x, x-p.upper[j])
	}
	for i, row := range p.rows {
		violation := p.bounds[i]
		for _, e := range row {
			violation -= rowScale * float64(e.Coefficient) * p.X()[e.Index]
		}
		result = max(result, violation)
	}
	return result
}

func TestResultsHaveDualCertificates(t *testing.T) {
	statusCounts, restoredCount := map[simplex.Status]int{}, 0
	for seed := range testutil.GetSeedCount(60) {
		rng := testutil.NewRand(seed)
		n := 6 + rng.IntN(120)
		p := &program{lower: make([]float64, n), upper: slices.Repeat([]float64{1}, n)}
		for range n {
			p.cost = append(p.cost, rng.Float64())
		}
		p.LP = simplex.New(p.cost, work.NewClock(params.WithOverrides(t.Context(), map[string]float64{
			"simplex.dense_after": float64(rng.IntN(3) * 20), "simplex.update_effort": float64(rng.IntN(3) * 10),
			"simplex.min_pricing_scan": float64(1 + rng.IntN(50)),
		})))
		basis := p.SaveBasis()
		for range 12 {
			for range n / 3 {
				p.addRandomRow(rng)
			}
			j := rng.IntN(n)
			p.lower[j] = float64(rng.IntN(2))
			p.upper[j] = max(p.lower[j], float64(rng.IntN(2)))
			p.SetBounds(j, p.lower[j], p.upper[j])
			if rng.IntN(3) == 0 && p.RestoreBasis(basis) {
				restoredCount++
			}
			status := p.Solve(math.Inf(1), 100_000)
			statusCounts[status]++
			if status != simplex.Optimal {
				if status != simplex.Infeasible || p.computeDualBound(make([]float64, n), p.Ray()) <= 0 {
					t.Fatalf("seed %d: got status %d, expected Optimal, or Infeasible with a Farkas ray", seed, status)
				}
				break
			}
			objective := p.Objective()
			if rng.IntN(3) == 0 {
				basis = p.SaveBasis()
			}
			if branchObjective := p.StrongBranch(rng.IntN(n), 0, math.Inf(1), 10); branchObjective < objective-1e-6 {
				t.Fatalf("seed %d: got strong branching objective %v, expected at least %v", seed, branchObjective, objective)
			}
			if status := p.Solve(math.Inf(1), 1); status != simplex.Optimal {
				t.Fatalf("seed %d: got status %d after strong branching, expected Optimal without a pivot", seed, status)
			}
			if gap := objective - p.computeDualBound(p.cost, p.Duals()); math.Abs(gap) > 1e-6 || p.computeMaxViolation() > 1e-6 {
				t.Fatalf("seed %d: got duality gap %v and violation %v, expected at most 1e-6", seed, gap, p.computeMaxViolation())
			}
			if i := rng.IntN(len(p.rows)); !p.IsBinding(i) {
				p.DropRows(func(k int) bool { return k == i })
				p.rows, p.bounds = slices.Delete(p.rows, i, i+1), slices.Delete(p.bounds, i, i+1)
			}
		}
	}
	if restoredCount == 0 {
		t.Error("got no restored basis, expected at least one")
	}
	if statusCounts[simplex.Optimal] == 0 || statusCounts[simplex.Infeasible] == 0 {
		t.Errorf("got status counts %v, expected both Optimal and Infeasible", statusCounts)
	}
}
