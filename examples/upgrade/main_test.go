package main

import (
	"slices"
	"testing"

	"github.com/satchel/satchel/portfolio"
)

// The new release of package 2 conflicts with package 0, which stays installed. That of package 0 needs package 1.
func TestUpgradeFollowsTheRanking(t *testing.T) {
	m := buildModel([]softwarePackage{
		{isInstalled: true, releases: [2]release{{size: 1}, {size: 10, dependencies: [][]int{{1}}}}},
		{releases: [2]release{{size: 100}, {size: 1000}}},
		{isInstalled: true, releases: [2]release{{size: 1}, {size: 1, conflicts: []int{0}}}},
	})
	s, err := portfolio.Solve(t.Context(), m, portfolio.Options{})
	if expected := []int64{0, 1, 0, 1, 1010}; err != nil || !slices.Equal(s.Objectives, expected) {
		t.Errorf("got objectives %v and error %v, expected %v", s.Objectives, err, expected)
	}
}
