package bench

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/satchel/satchel/internal/render"
	"github.com/satchel/satchel/solvers"
)

// Score is one solver's result over a campaign.
type Score struct {
	Solver string `json:"solver"`
	Solved int    `json:"solved"`
	// PAR2 is the mean time in seconds, with twice the limit for each unsolved instance.
	PAR2 float64 `json:"par2"`
	// Anytime is the mean AnytimeScore over the instances with a known model. A run without a model scores 0.
	Anytime     float64 `json:"anytime"`
	Wrong       int     `json:"wrong"`
	Crashed     int     `json:"crashed"`
	OutOfMemory int     `json:"out_of_memory"`
}

// Summary has the scores of a campaign's solvers, in ascending order of PAR-2.
type Summary struct {
	Instances int     `json:"instances"`
	Solvers   []Score `json:"solvers"`
	// VirtualBest has the lowest time and the lowest cost of any solver on each instance.
	VirtualBest Score `json:"virtual_best"`
}

func (r *Results) computePAR2(run Run) float64 {
	if run.Solved() {
		return r.Seconds(run)
	}
	return 2 * run.Limit.Seconds()
}

// BestCosts returns the minimum found or known cost for each instance of grid that has one.
func (r *Results) BestCosts(grid [][]Run) map[string]uint64 {
	known, best := map[string]uint64{}, map[string]uint64{}
	for _, in := range r.Instances {
		if in.Known != nil {
			known[in.Name] = in.Known.Cost
		}
	}
	for _, row := range grid {
		if cost := findMinCost(row); cost != solvers.Infinity {
			best[row[0].Instance] = cost
		}
		if cost, ok := known[row[0].Instance]; ok {
			best[row[0].Instance] = min(cost, findMinCost(row))
		}
	}
	return best
}

func findMinCost(runs []Run) uint64 {
	cost := solvers.Infinity
	for _, run := range runs {
		if run.HasModel {
			cost = min(cost, run.Cost)
		}
	}
	return cost
}

// AnytimeScore returns the MaxSAT Evaluation's score of a model, (best+1)/(cost+1), capped at 1.
func AnytimeScore(best, cost uint64) float64 { return min(1, (float64(best)+1)/(float64(cost)+1)) }

// Summary scores the instances on which every solver has run.
func (r *Results) Summary() Summary {
	grid, _ := r.Grid()
	s, best := Summary{Instances: len(grid), VirtualBest: Score{Solver: "virtual best"}}, r.BestCosts(grid)
	addRun := func(score *Score, run Run) {
		score.PAR2 += r.computePAR2(run) / float64(len(grid))
		if run.HasModel {
			score.Anytime += AnytimeScore(best[run.Instance], run.Cost) / float64(len(best))
		}
		switch {
		case run.Solved():
			score.Solved++
		case run.Status == Wrong:
			score.Wrong++
		case run.Status == Crash:
			score.Crashed++
		case run.Status == OutOfMemory:
			score.OutOfMemory++
		}
	}
	for _, row := range grid {
		for i, run := range row {
			if i == len(s.Solvers) {
				s.Solvers = append(s.Solvers, Score{Solver: run.Solver})
			}
			addRun(&s.Solvers[i], run)
		}
		virtual := slices.MinFunc(row, func(a, b Run) int { return cmp.Compare(r.computePAR2(a), r.computePAR2(b)) })
		virtual.Cost = findMinCost(row)
		virtual.HasModel = virtual.Cost != solvers.Infinity
		if !virtual.Solved() {
			virtual.Status = Timeout
		}
		addRun(&s.VirtualBest, virtual)
	}
	slices.SortStableFunc(s.Solvers, func(a, b Score) int { return cmp.Compare(a.PAR2, b.PAR2) })
	return s
}

// Table returns the header and rows of the summary: one for each solver, and the virtual best if there are several.
func (s Summary) Table() (header []string, rows [][]any) {
	scores, solved := s.Solvers, fmt.Sprintf("solved of %d", s.Instances)
	if len(scores) > 1 {
		scores = append(slices.Clone(scores), s.VirtualBest)
	}
	for _, r := range scores {
		rows = append(rows, []any{r.Solver, r.Solved, r.PAR2, r.Anytime, r.Wrong, r.Crashed, r.OutOfMemory})
	}
	return []string{"solver", solved, "PAR-2", "anytime", "wrong", "crashed", "out of memory"}, rows
}

// WriteTable writes the summary as aligned text.
func (s Summary) WriteTable(w io.Writer) error { return render.NewTable(s.Table()).WriteText(w) }
