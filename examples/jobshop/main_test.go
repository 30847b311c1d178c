package main

import (
	"testing"

	"github.com/satchel/satchel/encode"
	"github.com/satchel/satchel/portfolio"
)

// The instance is ft06 of Fisher and Thompson (1963), whose optimal makespan is 55.
func TestJobShopHasThePublishedOptimum(t *testing.T) {
	m, _ := buildModel([][]operation{
		{{2, 1}, {0, 3}, {1, 6}, {3, 7}, {5, 3}, {4, 6}},
		{{1, 8}, {2, 5}, {4, 10}, {5, 10}, {0, 10}, {3, 4}},
		{{2, 5}, {3, 4}, {5, 8}, {0, 9}, {1, 1}, {4, 7}},
		{{1, 5}, {0, 5}, {2, 5}, {3, 3}, {4, 8}, {5, 9}},
		{{2, 9}, {1, 3}, {4, 5}, {5, 4}, {0, 3}, {3, 1}},
		{{1, 3}, {3, 3}, {5, 9}, {0, 10}, {4, 4}, {2, 1}},
	}, 6)
	s, err := portfolio.Solve(t.Context(), m, portfolio.Options{Threads: 1})
	if err != nil || s.Status != encode.Optimum || s.Cost != 55 {
		t.Errorf("got %v with the makespan %d and the error %v, expected the optimum 55", s.Status, s.Cost, err)
	}
}
