package testutil

import (
	"testing"

	"github.com/satchel/satchel/solvers/work"
)

// CheckCounters fails the test unless each named counter, summed over the phases, is at least minCount. It shows that a
// randomised test has run a technique.
func CheckCounters(t *testing.T, stats *work.Statistics, minCount int64, names ...string) {
	t.Helper()
	counts := map[string]int64{}
	for _, phase := range stats.Phases() {
		for _, counter := range phase.Counters {
			counts[counter.Name] += counter.Count
		}
	}
	for _, name := range names {
		if counts[name] < minCount {
			t.Errorf("got the counters %v, expected at least %d %s", counts, minCount, name)
		}
	}
}
