// Package tune configures TW-SLIM automatically, after Xia and Szeider, "SAT-Based
// Tree Decomposition with Iterative Cascading Policy Selection" (AAAI 2024).
package tune

import (
	"fmt"
	"math"
	"slices"

	"github.com/satchel/satchel/solvers/work"
)

// Config is a TW-SLIM configuration whose budgets are relative to the length of a run.
type Config struct {
	Local string `json:"local"` // the local solver's name
	// A local instance has at most LB + VerticesPerWidth*width vertices.
	LB               int     `json:"lb"`
	VerticesPerWidth float64 `json:"reach"`
	// LT and ST are the ticks for one local instance and for one solver call, as fractions of a run's ticks.
	LT                 float64 `json:"lt"`
	ST                 float64 `json:"st"`
	SF                 bool    `json:"sf"`      // accept another decomposition of equal width
	BreadthFirst       bool    `json:"breadth"` // grow a local instance breadth first, not toward large bags
	InitialTemperature float64 `json:"heat"`    // initial temperature of simulated annealing
}

// NewHandTunedConfig returns the defaults of Fichte, Lodha and Szeider, relative to their timeout of 7800 s.
func NewHandTunedConfig() Config {
	return Config{Local: "native", LB: 100, LT: 1800.0 / 7800, ST: 900.0 / 7800, SF: true, InitialTemperature: 1}
}

// ComputeBudgets returns LT and ST in ticks, for a run of runTicks.
func (c Config) ComputeBudgets(runTicks work.Ticks) (instanceTicks, callTicks work.Ticks) {
	return 1 + work.Ticks(c.LT*float64(runTicks)), 1 + work.Ticks(c.ST*float64(runTicks))
}

func (c Config) String() string {
	text := fmt.Sprintf("%s lb=%d reach=%.3g lt=%.2g", c.Local, c.LB, c.VerticesPerWidth, c.LT)
	switch c.Local {
	case "anneal":
		text += fmt.Sprintf(" heat=%.2g", c.InitialTemperature)
	case "native", "gini", "pid":
		text += fmt.Sprintf(" st=%.2g", c.ST)
	}
	if c.SF {
		text += " sf"
	}
	if c.BreadthFirst {
		text += " breadth"
	}
	return text
}

func (c Config) isValid() bool {
	isInRange := func(x, limit float64) bool { return x >= 0 && x <= limit }
	return (c.Local == "gini" || slices.Contains(getTunedSolvers(), c.Local)) &&
		isInRange(float64(c.LB), 1<<30) && isInRange(c.VerticesPerWidth, 1<<20) &&
		isInRange(c.LT, 1) && isInRange(c.ST, 1) && isInRange(c.InitialTemperature, 100)
}

// getTunedSolvers returns the local solvers that are tuned. It omits gini, whose runs are not reproducible.
func getTunedSolvers() []string { return []string{"native", "pid", "heuristic", "anneal"} }

// logRange is a parameter range that maps to [0, 1] on a logarithmic scale.
type logRange struct{ lo, hi float64 }

func (r logRange) mapFromUnit(unit float64) float64 { return r.lo * math.Pow(r.hi/r.lo, unit) }
func (r logRange) mapToUnit(value float64) float64 {
	return max(0, min(1, math.Log(value/r.lo)/math.Log(r.hi/r.lo)))
}

// getRanges returns the ranges of LB, 1 + VerticesPerWidth, LT and ST, and InitialTemperature. The paper's ranges
// start at 50 for LB and 1.2% for LT; the faster local solvers benefit from lower values.
func getRanges() (lb, perWidth, fraction, temperature logRange) {
	return logRange{10, 300}, logRange{1, 64}, logRange{0.001, 5000.0 / 7800}, logRange{0.1, 2}
}

// The coordinates of a configuration in the unit cube. The local solver is one-hot encoded from indexLocal.
const (
	indexLB = iota
	indexPerWidth
	indexLT
	indexST
	indexTemperature
	indexSF
	indexBreadth
	indexLocal
	dimensions = indexLocal + 4
)

// toPoint maps c into the unit cube. A parameter that the local solver ignores is 0.5, and a Boolean is 0 or 0.5.
func (c Config) toPoint() []float64 {
	lb, perWidth, fraction, temperature := getRanges()
	p := make([]float64, dimensions)
	p[indexLB], p[indexPerWidth], p[indexLT] = lb.mapToUnit(float64(c.LB)), perWidth.mapToUnit(1+c.VerticesPerWidth),
		fraction.mapToUnit(c.LT)
	p[indexST], p[indexTemperature] = 0.5, 0.5
	switch c.Local {
	case "anneal":
		p[indexTemperature] = temperature.mapToUnit(c.InitialTemperature)
	case "native", "pid":
		p[indexST] = fraction.mapToUnit(c.ST)
	}
	for index, on := range map[int]bool{indexSF: c.SF, indexBreadth: c.BreadthFirst} {
		if on {
			p[index] = 0.5
		}
	}
	for i, name := range getTunedSolvers() {
		if name == c.Local {
			p[indexLocal+i] = 1
		}
	}
	return p
}
