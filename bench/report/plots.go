package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/satchel/satchel/bench"
	"github.com/satchel/satchel/internal/render"
	"github.com/satchel/satchel/portfolio/scenario"
)

// maxSeries is the maximum number of solvers in a plot. Those with the lowest PAR-2 scores are shown.
const maxSeries = 12

// getTimes returns each instance's PAR-2 cost with the solver that selectSolver returns.
func getTimes(s *scenario.Scenario, selectSolver func(*scenario.Instance) int) []float64 {
	times := make([]float64, len(s.Instances))
	for i, in := range s.Instances {
		times[i] = max(minSeconds, s.PAR2(in.Runs[selectSolver(in)]))
	}
	return times
}

func (c *Campaign) getSolverTimes(solver string) []float64 {
	column := slices.Index(c.scenario.Solvers, solver)
	return getTimes(c.scenario, func(*scenario.Instance) int { return column })
}

// newCactusPlot plots the number of solved instances against time, for each of names.
func newCactusPlot(cutoff float64, names []string, times [][]float64) render.Figure {
	series, minTime, maxCount := make([]render.Series, len(names)), cutoff/10, 1
	for i, name := range names {
		series[i].Name = name
		for count, t := range slices.Sorted(slices.Values(times[i])) {
			t = max(t, minSeconds)
			if t <= cutoff {
				series[i].Add(t, float64(count+1))
				minTime, maxCount = min(minTime, t), max(maxCount, count+1)
			}
		}
		series[i].Add(cutoff, float64(len(series[i].Points)))
	}
	x := render.Axis{Label: "seconds", Log: true, Min: minTime, Max: cutoff}
	y := render.Axis{Label: "instances solved", Max: 1.02 * float64(maxCount)}
	return render.NewLinePlot("cactus", "Instances solved within a time", x, y, true, series...)
}

func (c *Campaign) getPlottedSolvers() []bench.Score {
	return c.Solvers[:min(len(c.Solvers), maxSeries)]
}

func (c *Campaign) plotCactus() render.Figure {
	var names []string
	var times [][]float64
	for _, s := range c.getPlottedSolvers() {
		names, times = append(names, s.Solver), append(times, c.getSolverTimes(s.Solver))
	}
	if s := c.scenario; len(names) > 1 {
		names, times = append(names, "FBS", "VBS"), append(times, getTimes(s, c.familyBest), getTimes(s, s.VirtualBest()))
	}
	return newCactusPlot(c.scenario.Cutoff, names, times)
}

func (c *Campaign) plotScatters() (figures []render.Figure) {
	best := c.getSolverTimes(c.SingleBest)
	for _, s := range c.getPlottedSolvers() {
		if s.Solver == c.SingleBest {
			continue
		}
		var points render.Series
		times := c.getSolverTimes(s.Solver)
		for i, t := range times {
			points.Add(best[i], t)
		}
		x := render.Axis{Label: c.SingleBest, Log: true, Max: max(2*c.scenario.Cutoff, minSeconds)}
		x.Min = min(slices.Min(best), slices.Min(times), c.scenario.Cutoff/10)
		y := x
		y.Label = s.Solver
		name, caption := fmt.Sprintf("scatter-%d", len(figures)+1), "Seconds of "+s.Solver+" against "+c.SingleBest
		figures = append(figures, render.NewScatterPlot(name, caption, x, y, points))
	}
	return figures
}

// plotAnytimeScores plots each solver's anytime score against the time limit. ok is false if no trace has a model.
func (c *Campaign) plotAnytimeScores() (figure render.Figure, ok bool) {
	const steps, span = 120, 1000.0
	best, limit := c.results.BestCosts(c.grid), c.scenario.Cutoff
	getSeconds := func(step int) float64 { return limit * math.Pow(span, float64(step)/steps-1) }
	scoreDeltas := map[string]*[steps + 1]float64{}
	for _, s := range c.getPlottedSolvers() {
		scoreDeltas[s.Solver] = new([steps + 1]float64)
	}
	for _, t := range c.results.Traces {
		bestCost, known := best[t.Instance]
		if !known || scoreDeltas[t.Solver] == nil {
			continue
		}
		score := 0.0
		for _, p := range t.Points {
			position := 1 + math.Log(max(p.At.Seconds(), 1e-9)/limit)/math.Log(span)
			step := min(steps, max(0, int(math.Ceil(steps*position))))
			newScore := 0.0
			if p.HasModel {
				newScore, ok = bench.AnytimeScore(bestCost, p.Cost), true
			}
			scoreDeltas[t.Solver][step] += (newScore - score) / float64(len(best))
			score = newScore
		}
	}
	var series []render.Series
	for _, s := range c.getPlottedSolvers() {
		line, score := render.Series{Name: s.Solver}, 0.0
		for step, delta := range scoreDeltas[s.Solver] {
			score += delta
			line.Add(getSeconds(step), score)
		}
		series = append(series, line)
	}
	x := render.Axis{Label: "wall seconds", Log: true, Min: getSeconds(0), Max: limit}
	y := render.Axis{Label: "anytime score", Max: 1.01}
	return render.NewLinePlot("anytime", "Anytime score over time", x, y, true, series...), ok
}
