package maxsat

import (
	"math"
	"slices"
	"testing"

	"github.com/satchel/satchel/internal/testutil"
	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

func TestSharePolicy(t *testing.T) {
	const cores, branchAndBound, relaxation, improvement = 0, 1, 2, 3
	for _, c := range []struct {
		name     string
		change   func(engines []engineState, search *searchState)
		expected []float64
	}{
		{"steady progress keeps the shares", func([]engineState, *searchState) {}, []float64{0.6, 0.2, 0.1, 0.1}},
		{"a stall at a small gap equalizes the exact engines", func(e []engineState, s *searchState) {
			e[cores].progress, s.meanViolatedWeight = 0, 1e9
		}, []float64{0.4, 0.4, 0.1, 0.1}},
		{"a stall at a large gap also increases the ModelImproving share", func(e []engineState, _ *searchState) {
			e[cores].progress, e[improvement].isAuxiliary = 0, true
		}, []float64{0.24, 0.4, 0.1, 0.2}},
		{"in a long run, that stall moves a share to the search from above", func(e []engineState, _ *searchState) {
			e[cores].progress = 0
		}, []float64{0.132, 0.22, 0.1, 0.56}},
		{"so does a long run without a core", func(e []engineState, _ *searchState) {
			e[cores] = engineState{role: CoreGuided, share: 0.6}
		}, []float64{0.24, 0.2, 0.1, 0.46}},
		{"an early stall has a lower weight", func(e []engineState, s *searchState) {
			e[cores].progress, s.meanViolatedWeight, s.seconds = 0, 1e9, 1
		}, []float64{0.5, 0.3, 0.1, 0.1}},
		{"an engine without a bound has not stalled", func(e []engineState, s *searchState) {
			e[cores], s.meanViolatedWeight = engineState{role: CoreGuided, share: 0.6}, 1e9
		}, []float64{0.6, 0.2, 0.1, 0.1}},
		{"a relaxation with the best bound gets a larger share", func(e []engineState, _ *searchState) {
			e[cores].lowerBound, e[relaxation].lowerBound, e[relaxation].hasLowerBound = 50, 60, true
		}, []float64{0.6, 0.2, 0.3, 0.1}},
		{"a weak relaxation gets a smaller share after its trial", func(e []engineState, _ *searchState) {
			e[relaxation].hasLowerBound, e[relaxation].ticks = true, 1e9
		}, []float64{0.6, 0.2, 0.015, 0.1}},
		{"upper bound progress increases the ModelImproving share", func(e []engineState, _ *searchState) {
			e[improvement].progress = 1
		}, []float64{0.6, 0.2, 0.1, 0.2}},
		{"an excluded engine stays excluded", func(e []engineState, s *searchState) {
			e[cores].progress, s.meanViolatedWeight, e[branchAndBound].share = 0, 1e9, 0
		}, []float64{0.6, 0, 0.1, 0.1}},
	} {
		engines := []engineState{
			{role: CoreGuided, share: 0.6, progress: 1, lowerBound: 60, hasLowerBound: true},
			{role: BranchAndBound, share: 0.2}, {role: Relaxation, share: 0.1}, {role: ModelImproving, share: 0.1},
		}
		search := searchState{seconds: 5, lowerBound: 60, upperBound: 100, meanViolatedWeight: 1}
		c.change(engines, &search)
		applySharePolicy(engines, search, work.NewClock(t.Context()))
		if !slices.EqualFunc(engines, c.expected, func(e engineState, x float64) bool { return math.Abs(e.share-x) < 1e-9 }) {
			t.Errorf("%s: got %+v, expected the shares %v", c.name, engines, c.expected)
		}
	}
}

func TestEnginesAreAdmittedByPriorityWithinMemoryLimit(t *testing.T) {
	f := testutil.HardRandomFormula()
	for copyCount, expected := range map[uint64][]string{
		0: {"cashw", "local search", "treedp", "parity"},
		3: {"cashw", "ilp", "local search", "treedp", "parity"},
		4: {"cashw", "maxcdcl", "ilp", "local search", "treedp", "parity"},
	} {
		overrides := map[string]float64{"auto.engine_memory": float64(copyCount * new(Entry).estimateMemory(f))}
		clock := work.NewClock(params.WithOverrides(t.Context(), overrides))
		registry := NewRegistry(clock, nil)
		var got []string
		priorities := listShares(registry, map[string]float64{"cashw": 0.1, "maxcdcl": 0.3, "ilp": 0.5, "anytime": 0.1})
		for i, admitted := range registry.admitEngines(f, priorities, clock) {
			if admitted {
				got = append(got, registry[i].Name)
			}
		}
		if !slices.Equal(got, expected) {
			t.Errorf("memory for %d copies: got %q, expected %q", copyCount, got, expected)
		}
	}
}

// listShares returns the share of each entry of registry.
func listShares(registry Registry, sharesByName map[string]float64) (shares []float64) {
	for _, e := range registry {
		shares = append(shares, sharesByName[e.Name])
	}
	return shares
}
