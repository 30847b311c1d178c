package decompose

import (
	"cmp"
	"math"
	"slices"

	"github.com/satchel/satchel/portfolio/tune"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
	"github.com/satchel/satchel/treewidth/slim"
)

// arm is a bandit arm: a family of TW-SLIM configurations, with exponentially decayed totals of its gain and ticks.
type arm struct {
	name        string
	config      func(width int, timeSlice work.Ticks) slim.Config
	onReport    func(slim.Report) // may be nil
	gain, ticks float64
}

// buildArms returns the first configurations of the pool's cascade, followed by the built-in arms.
func (sub *subproblem) buildArms(pool *tune.Pool, clock *work.Clock) (arms []*arm) {
	if isTreeStorable(sub.best.Elimination, clock) {
		members := pool.Cascade(pool.Clusters.Assign(sub.computeFeatures(sub.best, clock).Values), sub.Ordering)
		for _, i := range members[:min(len(members), tune.DefaultConfigCount)] {
			arms = append(arms, &arm{name: pool.DescribeMember(i), config: func(_ int, timeSlice work.Ticks) slim.Config {
				return scaleConfig(pool.Members[i].Config, params.SLIMPoolSlices.Get(clock)*timeSlice)
			}})
		}
	}
	offset := params.SLIMWidthOffset.Get(clock)
	newAnnealingArm := func(size string, scale, temperature, effort params.Param[float64]) *arm {
		config := func(width int, timeSlice work.Ticks) slim.Config {
			return slim.Config{
				Local: slim.NewAnnealer(temperature.Get(clock)), Shuffle: true,
				MaxVertices:   min(int(scale.Get(clock)*float64(width+offset)), slim.MaxAnnealVertices),
				InstanceTicks: work.Ticks(effort.Get(clock) * float64(timeSlice)),
			}
		}
		return &arm{name: "annealing of a " + size + " local instance", config: config}
	}
	buildRestartsConfig := func(width int, timeSlice work.Ticks) slim.Config {
		scale := math.Pow(2, 1+params.SLIMRestartsSizeRange.Get(clock)*sub.rng.Float64())
		ticks := timeSlice / params.SLIMRestartsDivisor.Get(clock)
		size := int(float64(width+offset) * scale)
		return slim.Config{Local: slim.SolveWithRestarts, MaxVertices: size, InstanceTicks: ticks}
	}
	extra := extraSize(params.SLIMPIDInitialExtra.Get(clock))
	buildPIDConfig := func(width int, timeSlice work.Ticks) slim.Config {
		size := width + 3 + int(float64(extra)*(0.2+sub.rng.Float64()))
		ticks := timeSlice / params.SLIMPIDDivisor.Get(clock)
		return slim.Config{Local: slim.SolveWithPID, MaxVertices: size, InstanceTicks: ticks, CallTicks: ticks / 2}
	}
	adaptPID := func(r slim.Report) { extra.adaptSize(r, sub.graph, clock) }
	return append(arms,
		newAnnealingArm("small", params.AnnealSmallSize, params.AnnealSmallTemperature, params.AnnealSmallEffort),
		newAnnealingArm("medium", params.AnnealMediumSize, params.AnnealMediumTemperature, params.AnnealMediumEffort),
		newAnnealingArm("large", params.AnnealLargeSize, params.AnnealLargeTemperature, params.AnnealLargeEffort),
		&arm{name: "heuristic restarts on a local instance", config: buildRestartsConfig},
		&arm{name: "PID on a local instance", config: buildPIDConfig, onReport: adaptPID},
	)
}

// selectArm returns the arm with the lowest ratio of ticks used to target share. An arm's share is its gain per tick
// plus exploration times the maximum gain per tick of all arms.
func selectArm(arms []*arm, exploration float64) *arm {
	var bestRate float64
	computeRate := func(a *arm) float64 { return a.gain / (a.ticks + 1) }
	for _, a := range arms {
		bestRate = max(bestRate, computeRate(a))
	}
	computeLoad := func(a *arm) float64 { return a.ticks / (computeRate(a) + bestRate*exploration + 1e-30) }
	return slices.MinFunc(arms, func(a, b *arm) int { return cmp.Compare(computeLoad(a), computeLoad(b)) })
}
