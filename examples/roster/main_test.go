package main

import (
	"slices"
	"testing"

	"github.com/satchel/satchel/portfolio"
)

// 14 shifts need two people on the weekend and two with overtime. The optimum selects the two lowest weights of each.
func TestRosterHasLexicographicOptimum(t *testing.T) {
	s, err := portfolio.Solve(t.Context(), buildModel(), portfolio.Options{})
	if expected := []int64{1 + 2, 100 + 110}; err != nil || !slices.Equal(s.Objectives, expected) {
		t.Errorf("got objectives %v and error %v, expected %v", s.Objectives, err, expected)
	}
}
