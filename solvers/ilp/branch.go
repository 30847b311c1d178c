package ilp

import (
	"cmp"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

const integralTolerance = 1e-6

// pseudocost accumulates the objective gain per unit change of a column. It is indexed by the sign bit of the branching
// literal: 0 for the up branch and 1 for the down branch.
type pseudocost [2]struct{ sum, count float64 }

func (p *pseudocost) recordGain(l cnf.Lit, gain, distance float64) {
	if distance > integralTolerance {
		p[l&1].sum += max(gain, 0) / distance
		p[l&1].count++
	}
}

// chooseBranch returns the literal of the first branch, by reliability branching (Achterberg, Koch and Martin, 2005),
// or NoLit if all variables of the problem are assigned. If the LP solution is integral but its exact bound is too weak
// to prune, it returns a literal of the unassigned variable of maximum cost.
func (s *search) chooseBranch() (l cnf.Lit, fractional bool) {
	type candidate struct {
		column int
		x      float64
		score  float64
	}
	var candidates []candidate
	var mean pseudocost
	l = cnf.NoLit
	for j, x := range s.lp.X() {
		if !s.isUnassigned(j) {
			continue
		}
		if int(s.lits[j].Var()) < s.Problem.NumVars && (l == cnf.NoLit || s.costs[j] > s.costs[l.Var()]) {
			l = cnf.Var(j).Lit(x > 0.5)
		}
		if getFractionality(x) > integralTolerance {
			candidates = append(candidates, candidate{column: j, x: x})
			for side, h := range s.pseudocosts[j] {
				mean[side].sum, mean[side].count = mean[side].sum+h.sum, mean[side].count+h.count
			}
		}
	}
	s.Clock.AddTicks(work.Ticks(len(s.lits)/2 + 10*len(candidates)))
	if len(candidates) == 0 || l == cnf.NoLit {
		return l, false
	}
	estimateGain := func(j, side int) float64 {
		if h := s.pseudocosts[j][side]; h.count > 0 {
			return h.sum / h.count
		}
		return (mean[side].sum + float64(s.costs[j])*s.scale + 1e-3) / (mean[side].count + 1)
	}
	computeScore := func(up, down float64) float64 { return max(up, 1e-6) * max(down, 1e-6) }
	for i, c := range candidates {
		candidates[i].score = computeScore(estimateGain(c.column, 0)*(1-c.x), estimateGain(c.column, 1)*c.x)
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })

	objective, cutoff := s.lp.Objective(), s.computeCutoff(s.Incumbent.UpperBound())
	reliability, iterations := params.ILPReliability.Get(s.Clock), params.ILPStrongBranchIterations.Get(s.Clock)
	best, nonImprovingCount := candidate{score: -1}, 0
	for _, c := range candidates {
		if h := &s.pseudocosts[c.column]; min(h[0].count, h[1].count) < reliability {
			up := min(s.lp.StrongBranch(c.column, 1, cutoff, iterations), cutoff) - objective
			down := min(s.lp.StrongBranch(c.column, 0, cutoff, iterations), cutoff) - objective
			h.recordGain(cnf.Var(c.column).Pos(), up, 1-c.x)
			h.recordGain(cnf.Var(c.column).Neg(), down, c.x)
			c.score = computeScore(up, down)
		}
		nonImprovingCount++
		if c.score > best.score {
			best, nonImprovingCount = c, 0
		}
		if nonImprovingCount == params.ILPStrongBranchLookahead.Get(s.Clock) {
			break
		}
	}
	if best.score < 0 {
		best = candidates[0]
	}
	return cnf.Var(best.column).Lit(best.x > params.ILPUpBranchThreshold.Get(s.Clock)), true
}
