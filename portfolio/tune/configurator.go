package tune

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/satchel/satchel/portfolio/internal/ml"
)

// Configurator maximizes a score over configurations by Bayesian optimization, as SMAC does (Hutter, Hoos and
// Leyton-Brown, 2011). A Gaussian process models the scores, and the acquisition function is expected improvement.
type Configurator struct {
	rng       *rand.Rand
	evaluated []Config
	scores    []float64
}

// NewConfigurator returns a configurator, whose suggestions depend only on seed and the recorded scores.
func NewConfigurator(seed uint64) *Configurator {
	return &Configurator{rng: rand.New(rand.NewPCG(seed, 10))}
}

// RecordScore records a configuration's score.
func (c *Configurator) RecordScore(config Config, score float64) {
	c.evaluated, c.scores = append(c.evaluated, config), append(c.scores, score)
}

// Best returns the configuration with the highest score. At least one score must have been recorded.
func (c *Configurator) Best() Config { return c.evaluated[floats.MaxIdx(c.scores)] }

// Suggest returns the configuration to evaluate next. The initial design has one configuration per local solver.
func (c *Configurator) Suggest() (next Config) {
	initialDesign := []Config{
		NewHandTunedConfig(),
		{Local: "anneal", LB: 80, VerticesPerWidth: 8, LT: 0.03, ST: 0.03, SF: true, InitialTemperature: 0.5},
		{Local: "heuristic", LB: 80, VerticesPerWidth: 15, LT: 0.03, ST: 0.03, SF: true, InitialTemperature: 1},
		{Local: "pid", LB: 30, VerticesPerWidth: 1, LT: 0.03, ST: 0.015, SF: true, InitialTemperature: 1},
	}
	if n := len(c.evaluated); n < len(initialDesign) {
		return initialDesign[n]
	} else if n%5 == 4 { // as in SMAC, interleave random configurations in case the model is wrong
		return c.perturbConfig(c.Best(), 1)
	}
	const maxPointCount = 80 // fitting takes cubic time, so only the latest scores are used
	from := max(0, len(c.evaluated)-maxPointCount)
	var points [][]float64
	for _, config := range c.evaluated[from:] {
		points = append(points, config.toPoint())
	}
	model, bestScore, maxImprovement := ml.NewGaussianProcess(points, c.scores[from:]), slices.Max(c.scores), -1.0
	for i := range 300 {
		candidate := c.perturbConfig(c.Best(), []float64{0.2, 0.4, 1}[i%3])
		if gain := model.ComputeExpectedImprovement(candidate.toPoint(), bestScore); gain > maxImprovement {
			next, maxImprovement = candidate, gain
		}
	}
	return next
}

// perturbConfig returns a random neighbor of config. With strength 1 the result is independent of config.
func (c *Configurator) perturbConfig(config Config, strength float64) Config {
	perturbValue := func(s logRange, value float64) float64 {
		unit := max(0, min(1, s.mapToUnit(value)+strength*c.rng.NormFloat64()))
		if strength == 1 {
			unit = c.rng.Float64()
		}
		scale := math.Pow(10, 2-math.Floor(math.Log10(s.mapFromUnit(unit)))) // round to three significant digits
		return math.Round(s.mapFromUnit(unit)*scale) / scale
	}
	shouldFlip := func() bool { return c.rng.Float64() < strength/2 }
	lb, perWidth, fraction, temperature := getRanges()
	config.LB = int(perturbValue(lb, float64(config.LB)))
	config.VerticesPerWidth = math.Round(100*perturbValue(perWidth, 1+config.VerticesPerWidth)-100) / 100
	config.LT, config.ST = perturbValue(fraction, config.LT), perturbValue(fraction, config.ST)
	config.InitialTemperature = perturbValue(temperature, config.InitialTemperature)
	config.SF, config.BreadthFirst = config.SF != shouldFlip(), config.BreadthFirst != shouldFlip()
	if c.rng.Float64() < strength*strength {
		names := getTunedSolvers()
		config.Local = names[c.rng.IntN(len(names))]
	}
	return config
}
