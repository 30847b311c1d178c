package portfolio_test

import (
	"testing"

	"github.com/satchel/satchel/encode"
	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/portfolio"
	"github.com/satchel/satchel/solvers/work"
)

// generateSchedule returns a random scheduling model in which all times and costs are multiples of unit.
func generateSchedule(seed uint64, unit int64) *encode.Model {
	rng, m := testutil.NewRand(seed), new(encode.Model)
	drawTime := func(limit int64) int64 { return unit * rng.Int64N(limit) }
	machines := make([][]encode.Task, 1+rng.IntN(3))
	var starts, ends, weightedEnds []encode.Int
	for range 2 + rng.IntN(8) {
		task := encode.Task{Start: m.NewInt(drawTime(4), unit*12+drawTime(20)), Duration: encode.Const(unit + drawTime(6))}
		if rng.IntN(6) == 0 {
			task.Present = m.NewVar()
			m.Soft(drawTime(9), task.Present)
		}
		if len(starts) > 0 {
			other := starts[rng.IntN(len(starts))]
			switch lag := encode.LessEqual(other.Offset(drawTime(14)-5*unit), task.Start); rng.IntN(8) {
			case 0, 1:
				m.Hard(lag)
			case 2:
				m.Soft(drawTime(9), lag)
			case 3:
				m.Hard(encode.LessEqual(task.Start, other.Offset(drawTime(9))))
			case 4:
				m.Hard(encode.Or(lag, task.Start.Equal(drawTime(12))))
			}
		}
		if seed%3 == 0 {
			m.Soft(drawTime(5), encode.LessEqual(task.End(), encode.Const(drawTime(15))))
		}
		machine := &machines[rng.IntN(len(machines))]
		*machine, starts, ends = append(*machine, task), append(starts, task.Start), append(ends, task.End())
		weightedEnds = append(weightedEnds, task.End().Scale(rng.Int64N(4)))
	}
	for _, tasks := range machines {
		m.Hard(encode.NoOverlap(tasks...))
	}
	switch rng.IntN(8) {
	case 0, 1, 2, 3:
		m.Minimize(encode.Max(ends...))
	case 4, 5:
		m.Minimize(encode.Sum(weightedEnds[:min(len(weightedEnds), 4)]...))
	case 6:
		m.Minimize(encode.Max(ends...).Plus(starts[0].Scale(-1)))
	}
	return m
}

// With a small unit the variables get the order encoding, which the tests of integers check by brute force.
func TestLargeDomainsAgreeWithOrderEncoding(t *testing.T) {
	const unit = 37
	stats := new(work.Statistics)
	for seed := range testutil.GetSeedCount(200) {
		expected, err := portfolio.Solve(t.Context(), generateSchedule(seed, 1), portfolio.Options{SkipConflict: true})
		if err != nil {
			t.Fatal(err)
		}
		options := portfolio.Options{Threads: 1, SkipConflict: true, Params: map[string]float64{
			"difference.general_share": 1e-3, "difference.soft_general_share": 1e-3,
		}}
		got, err := portfolio.Solve(work.WithStatistics(t.Context(), stats), generateSchedule(seed, unit), options)
		if err != nil || got.Status != expected.Status || got.Cost != unit*expected.Cost {
			t.Fatalf("seed %d: got %v with cost %d and error %v, expected %v with cost %d",
				seed, got.Status, got.Cost, err, expected.Status, unit*expected.Cost)
		}
	}
	testutil.CheckCounters(t, stats, 1, "overloads")
}
