package selection

import (
	"cmp"
	"math"
	"slices"

	"github.com/satchel/satchel/portfolio/scenario"
)

// Portfolio is a set of solvers and the PAR-2 score of their virtual best solver (VBS).
type Portfolio struct {
	Solvers []string `json:"solvers"`
	VBS     float64  `json:"vbs"`
}

// BeamSearch returns a portfolio with a low VBS score for each size up to k (Bach, Iser and Böhm, SAT 2022). It keeps
// the best width portfolios of each size, and extends each by every other solver.
func BeamSearch(data *scenario.Scenario, k, width int) (best []Portfolio) {
	type candidate struct {
		solvers []int
		vbs     float64
	}
	beam := []candidate{{}}
	for range min(k, len(data.Solvers)) {
		var next []candidate
		for _, c := range beam {
			for solver := range data.Solvers {
				if slices.Contains(c.solvers, solver) {
					continue
				}
				extended := candidate{solvers: slices.Sorted(slices.Values(append(slices.Clone(c.solvers), solver)))}
				for _, in := range data.Instances {
					minCost := math.Inf(1)
					for _, member := range extended.solvers {
						minCost = min(minCost, data.PAR2(in.Runs[member]))
					}
					extended.vbs += minCost / float64(len(data.Instances))
				}
				next = append(next, extended)
			}
		}
		slices.SortFunc(next, func(a, b candidate) int {
			return cmp.Or(cmp.Compare(a.vbs, b.vbs), slices.Compare(a.solvers, b.solvers))
		})
		next = slices.CompactFunc(next, func(a, b candidate) bool { return slices.Equal(a.solvers, b.solvers) })
		beam = next[:min(max(width, 1), len(next))]
		p := Portfolio{VBS: beam[0].vbs}
		for _, solver := range beam[0].solvers {
			p.Solvers = append(p.Solvers, data.Solvers[solver])
		}
		best = append(best, p)
	}
	return best
}
