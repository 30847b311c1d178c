package scenario

import (
	"fmt"
	"math"
	"slices"
	"testing"
)

func newNamedScenario(names ...string) *Scenario {
	s := new(Scenario)
	for _, name := range names {
		s.Instances = append(s.Instances, &Instance{Name: name})
	}
	s.LabelFamilies()
	return s
}

func TestFamiliesAndFolds(t *testing.T) {
	joinFamilies := func(s *Scenario) (families string) {
		for _, in := range s.Instances {
			families += in.Family + " "
		}
		return families
	}
	if got := joinFamilies(newNamedScenario("d/frb-1.wcnf", "d/frb_2", "d/.x.y", "d/z")); got != "frb frb .x z " {
		t.Errorf("by prefix: got %q, expected frb frb .x z", got)
	}
	for expected, names := range map[string][]string{
		"a b/c top ": {"/home/u/set/a/1", "/home/u/set/b/c/1", "/home/u/set/top-1"},
		"a b ":       {`C:\set\a\1`, `C:\set\b\1`},
		"a gen/b ":   {"/home/u/a/1", "gen/b/1"},
		"x y ":       {"../../set/x/1", "../../set/y/1"},
		"data/a b ":  {"/data/a/1", "/b/1"},
		"p q ":       {"/set/p-1", "/set/q-1"},
	} {
		actual := joinFamilies(newNamedScenario(names...))
		if actual != expected {
			t.Errorf("%q: got %q, expected %q", names, actual, expected)
		}
	}
	s := newNamedScenario("a/1", "a/2", "a/3", "a/4", "b/1", "b/2", "c/1", "top-1")
	got := joinFamilies(s.MergeSmallFamilies(2))
	if got != "a a a a b b miscellaneous miscellaneous " || s.Instances[7].Family != "top" {
		t.Errorf("by directory: got %q, expected c and top to be merged in the copy only", got)
	}
	if got := s.AssignFamilyFolds(2); !slices.Equal(got, []int{0, 0, 0, 0, 1, 1, 1, 1}) {
		t.Errorf("got family folds %v, expected family a alone in fold 0", got)
	}
	if got := s.AssignStratifiedFolds(2, 7); got[0]+got[1]+got[2]+got[3] != 2 || got[4] == got[5] {
		t.Errorf("got stratified folds %v, expected families a and b to be split evenly", got)
	}
}

func TestGapClosure(t *testing.T) {
	for _, c := range []struct {
		gap             Gap
		score, expected float64
	}{
		{Gap{10, 2, 0.1}, 4, 0.75}, {Gap{10, 2, 0.1}, 26, -2},
		{Gap{10, 10, 0}, 10, math.NaN()}, {Gap{10, 9.9, 0.5}, 10, math.NaN()}, {Gap{0.1, 0.08, 0.014}, 5, math.NaN()},
	} {
		if actual := c.gap.Closure(c.score); fmt.Sprint(actual) != fmt.Sprint(c.expected) {
			t.Errorf("%+v, score %v: got %v, expected %v", c.gap, c.score, actual, c.expected)
		}
	}
}
