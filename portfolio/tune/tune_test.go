package tune_test

import (
	"bytes"
	"context"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/satchel/satchel/portfolio/features"
	"github.com/satchel/satchel/portfolio/tune"
)

// computeScore is maximal for annealing with LT 0.005 and VerticesPerWidth 30, which is not in the initial design.
func computeScore(c tune.Config) float64 {
	s := 100 - 5*math.Abs(math.Log(c.LT/0.005)) - 5*math.Abs(math.Log((1+c.VerticesPerWidth)/31))
	if c.Local != "anneal" {
		s -= 30
	}
	return s
}

func TestConfiguratorApproachesOptimum(t *testing.T) {
	for seed := range uint64(4) {
		c := tune.NewConfigurator(seed)
		for range 30 {
			next := c.Suggest()
			c.RecordScore(next, computeScore(next))
		}
		if got := computeScore(c.Best()); got < 95 {
			t.Errorf("seed %d: got %v with score %v, expected at least 95", seed, c.Best(), got)
		}
	}
}

// trainPool trains on ten small graphs that only PID improves, by 1, and six large ones that only annealing improves,
// by 5.
func trainPool(t *testing.T) *tune.Result {
	training := tune.Training{RunTicks: 1000, Clusters: 2, Iterations: 6, Sample: 3, Parallelism: 2}
	names, runCount := features.ListDecompositionNames(), new(atomic.Int64)
	for g := range 16 {
		values := slices.Repeat([]float64{float64(100 + g + g/10*10000)}, len(names))
		training.Graphs = append(training.Graphs, features.Vector{Names: names, Values: values})
	}
	training.Run = func(_ context.Context, _ string, graphs []int, _ int, configs []tune.Config) ([][]int, error) {
		var gains [][]int
		runCount.Add(int64(len(graphs) * len(configs)))
		for i, g := range graphs {
			gains = append(gains, nil)
			for _, c := range configs {
				gains[i] = append(gains[i], []map[string]int{{"pid": 1}, {"anneal": 5}}[g/10][c.Local])
			}
		}
		return gains, nil
	}
	trained, err := training.Train(t.Context())
	if err != nil || training.CountRuns() != 6*(3+3+12)+2*16 || runCount.Load() >= 120 {
		t.Fatalf("got %d of at most %d runs, error %v; expected racing to need fewer than 120 of 140",
			runCount.Load(), training.CountRuns(), err)
	}
	return trained
}

func TestTrainTunesOneConfigPerCluster(t *testing.T) {
	p := trainPool(t)
	small, large := p.ClusterOf[0], p.ClusterOf[15]
	if p.Members[small].Local != "pid" || p.Members[large].Local != "anneal" || p.Overall.Local != "anneal" ||
		p.Members[small].UniqueBest != 10 {
		t.Fatalf("got members %+v, expected pid for small graphs and anneal for large ones", p.Members)
	}
	for expected, got := range map[[2]int][][]int{
		{large, small}: {p.Cascade(tune.AllClusters, tune.Ordering{}), p.Cascade(large, tune.Ordering{ByCount: true})},
		{small, large}: {p.Cascade(tune.AllClusters, tune.Ordering{ByCount: true}), p.Cascade(small, tune.Ordering{})},
	} {
		if !slices.Equal(got[0], expected[:]) || !slices.Equal(got[1], expected[:]) {
			t.Errorf("got cascades %v, expected %v for both", got, expected)
		}
	}
	names := features.ListDecompositionNames()
	x := slices.Repeat([]float64{10110}, len(names))
	member := p.SelectMember(features.Vector{Names: names, Values: x})
	p.Members[small].UniqueBest = 0
	if p.Clusters.Assign(x) != large || member != large ||
		len(p.Cascade(small, tune.Ordering{UniqueBest: true})) != 1 {
		t.Errorf("got cluster %d and member %d, expected %d for both and one member in the UniqueBest cascade",
			p.Clusters.Assign(x), member, large)
	}
}

func TestPoolRoundTrip(t *testing.T) {
	p, path := trainPool(t).Pool, filepath.Join(t.TempDir(), "pool.json")
	if err := p.Save(path); err != nil {
		t.Fatal(err)
	}
	if loaded, err := tune.Load(path); err != nil || !reflect.DeepEqual(loaded.Members, p.Members) {
		t.Errorf("got %+v, error %v; expected members %+v", loaded, err, p.Members)
	}
	stored, err := tune.Load("testdata/pool-format-1.json")
	if err != nil || len(stored.Members) != 2 || stored.Overall.Local != "anneal" {
		t.Fatalf("got %+v, error %v; expected 2 members and anneal overall", stored, err)
	}
	err = stored.Save(path)
	expected, _ := os.ReadFile("testdata/pool-format-1.json")
	if actual, _ := os.ReadFile(path); err != nil || !bytes.Equal(actual, expected) {
		t.Errorf("got %s, error %v; expected the content of pool-format-1.json", actual, err)
	}
	p.Members[0].Local = "other"
	if err := p.Save(path); err != nil {
		t.Fatal(err)
	}
	if _, err := tune.Load(path); err == nil {
		t.Error("Load with an unknown local solver: got nil, expected an error")
	}
}
