package wcnf_test

import (
	"strings"
	"testing"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
)

func TestValidateRejectsInconsistentFormulas(t *testing.T) {
	addAtMost := func(l cnf.Lit, weights ...int64) func(*wcnf.Formula) {
		return func(f *wcnf.Formula) { f.AtMosts = []wcnf.AtMost{{Lits: []cnf.Lit{l}, Weights: weights}} }
	}
	for expected, corrupt := range map[string]func(*wcnf.Formula){
		"outside the formula's 2 variables": func(f *wcnf.Formula) { f.NumVars = 2 },
		"2 weights for 3 soft clauses":      func(f *wcnf.Formula) { f.Weights = f.Weights[:2] },
		"add up to more than":               func(f *wcnf.Formula) { f.AddSoft(1<<64 - 13) },
		"the limit is 2^28":                 func(f *wcnf.Formula) { f.AddClause(cnf.NoLit) },
		"Decimals must be in":               func(f *wcnf.Formula) { f.Decimals = -1 },
		"outside the formula's 3 variables": addAtMost(cnf.FromDimacs(4), 1),
		"0 weights for 1 literals":          addAtMost(cnf.FromDimacs(1)),
		"must be non-negative":              addAtMost(cnf.FromDimacs(1), -1),
	} {
		f := parseFormula(t, clean)
		corrupt(f)
		if err := f.Validate(); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected %q", err, expected)
		}
	}
}

func TestUnitsConvertBothWays(t *testing.T) {
	for _, c := range []struct {
		units wcnf.Units
		cost  uint64
		text  string
	}{
		{wcnf.Units{}, 1<<64 - 2, "18446744073709551614"},
		{wcnf.Units{Decimals: 2}, 375, "3.75"},
		{wcnf.Units{Decimals: 2}, 1000, "10"},
		{wcnf.Units{Decimals: 3}, 0, "0"},
		{wcnf.Units{Decimals: 20}, 7, "0.00000000000000000007"},
		{wcnf.Units{Offset: -10}, 3, "-7"},
		{wcnf.Units{Offset: -15, Decimals: 1, Negated: true}, 10, "0.5"},
	} {
		cost, err := c.units.Parse(c.text)
		if text := c.units.Format(c.cost); text != c.text || cost != c.cost || err != nil {
			t.Errorf("got text %s, cost %d and error %v, expected %+v", text, cost, err, c)
		}
	}
	for _, text := range []string{"3.755", "-1", "1e30", "x", ""} {
		if cost, err := (wcnf.Units{Decimals: 2}).Parse(text); err == nil {
			t.Errorf("Parse(%q) = %d, expected an error", text, cost)
		}
	}
}
