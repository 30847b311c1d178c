package selection

import (
	"math"
	"testing"

	"github.com/satchel/satchel/portfolio/scenario"
)

// newComplementaryScenario has two solvers, of which the first solves 90% of the instances in 1 s, and the second the
// others in 20 s. The only feature is constant.
func newComplementaryScenario(featureCost float64) *scenario.Scenario {
	data := &scenario.Scenario{Cutoff: 100, Solvers: []string{"a", "b"}, Features: []string{"f"}}
	for i := range 50 {
		runs := []scenario.Run{{Seconds: 1, Status: scenario.OK}, {Seconds: 100, Status: scenario.Timeout}}
		if i%10 == 0 {
			runs = []scenario.Run{runs[1], {Seconds: 20, Status: scenario.OK}}
		}
		in := &scenario.Instance{Runs: runs, Features: []float64{0}, FeatureCost: featureCost}
		data.Instances = append(data.Instances, in)
	}
	return data
}

func TestRescheduleLeavesASolverThatShouldHaveFinished(t *testing.T) {
	m, err := Train(newComplementaryScenario(0), Settings{TreeCount: 10})
	if err != nil {
		t.Fatal(err)
	}
	first, later := m.Reschedule([]float64{0}, nil, 5), m.Reschedule([]float64{0}, []float64{15, 1}, 100)
	if first[0] < 0.9 || later[1] < 0.9 {
		t.Errorf("got the shares %v and then %v, expected at least 0.9 for a and then for b", first, later)
	}
}

func TestTailExponentCountsTimeoutsAsCensored(t *testing.T) {
	m := &Model{Cutoff: 100, fitted: fittedState{Performance: new(performanceModel)}}
	for i := range 1000 { // the quantiles of a Pareto distribution with the exponent 0.5
		seconds := math.Pow(1-float64(i)/1000, -2)
		if seconds >= m.Cutoff {
			seconds = 2 * m.Cutoff
		}
		m.fitted.Performance.Times = append(m.fitted.Performance.Times, float32(seconds))
	}
	if got := m.estimateTailExponent(); math.Abs(got-0.5) > 0.01 {
		t.Errorf("got the exponent %g, expected 0.5", got)
	}
}

func TestPresolvingAvoidsFeatureCosts(t *testing.T) {
	data := newComplementaryScenario(50)
	outcomes, err := Evaluate(t.Context(), []Split{{data, data}}, NewTrainer(Settings{TreeCount: 10}))
	if err != nil || outcomes[1].Cost > 3 || outcomes[1].ChosenCost != 51 || outcomes[0].Cost < 20 {
		t.Errorf("got %+v and error %v; expected a cost of at least 20, then one below 3 that is 51 as one pick",
			outcomes[:2], err)
	}
}
