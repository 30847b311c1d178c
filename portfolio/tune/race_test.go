package tune

import (
	"slices"
	"testing"

	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/portfolio/features"
	"github.com/satchel/satchel/portfolio/scenario"
)

func TestRaceRejectsEarlyAndReplacesOnlyOnAllItems(t *testing.T) {
	scores := [][]float64{
		{1, 1, 1, 1, 1, 1, 1, 1}, {0, 1, 9, 9, 9, 9, 9, 9}, {2, 2, 0, 0, 0, 0, 0, 0}, {1, 1, 1, 1, 1, 1, 1, 2},
		{1, 1, 1, 1, 1, 1, 1, 2},
	}
	r := race{evaluate: func(candidate, start, end int) ([]float64, error) { return scores[candidate][start:end], nil }}
	for candidate, expected := range [][2]int{{0, 8}, {0, 2}, {0, 8}, {3, 8}, {3, 8}} {
		err := r.addChallenger(8)
		if got := [2]int{r.incumbent, len(r.scores[candidate])}; err != nil || got != expected {
			t.Errorf("candidate %d: got incumbent and item count %v, error %v; expected %v", candidate, got, err, expected)
		}
	}
}

func TestConfiguredSelectorIgnoresNoise(t *testing.T) {
	data := &scenario.Scenario{Cutoff: 10, Solvers: []string{"0", "1"}, Features: []string{"noise", "signal"}}
	rng := testutil.NewRand(1)
	for i := range 60 {
		runs := slices.Repeat([]scenario.Run{{Seconds: 2, Status: scenario.OK}}, 2)
		runs[i%2].Seconds = 1
		values := []float64{rng.Float64(), float64(i % 2)}
		data.Instances = append(data.Instances, &scenario.Instance{Runs: runs, Features: values})
	}
	config, err := configureSelector(t.Context(), data, 0)
	if err != nil {
		t.Fatal(err)
	}
	m, err := config.trainModel(data, 0)
	for i := 0; i < 20 && err == nil; i++ {
		v := features.Vector{Names: data.Features, Values: []float64{rng.Float64(), float64(i % 2)}}
		if got := predictMember(m, v); got != i%2 {
			t.Errorf("%v: got member %d for %v, expected %d", config, got, v, i%2)
		}
	}
	if err != nil {
		t.Error(err)
	}
}
