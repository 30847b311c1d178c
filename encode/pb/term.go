package pb

import (
	"slices"

	"github.com/satchel/satchel/encode/cnf"
)

// Term adds Weight to a sum if Lit is true.
type Term struct {
	Lit    cnf.Lit
	Weight uint64
}

// MergeTerms sorts terms by literal, and combines those of each variable in place. Their sum equals that of merged plus
// constant. It may change in any release.
func MergeTerms(terms []Term) (merged []Term, constant uint64) {
	slices.SortFunc(terms, func(a, b Term) int { return int(a.Lit) - int(b.Lit) })
	merged = terms[:0]
	for _, t := range terms {
		switch last := len(merged) - 1; {
		case last < 0 || merged[last].Lit.Var() != t.Lit.Var():
			merged = append(merged, t)
		case merged[last].Lit == t.Lit:
			merged[last].Weight += t.Weight
		default: // exactly one of two complementary literals is true
			if t.Weight > merged[last].Weight {
				t, merged[last] = merged[last], t
			}
			merged[last].Weight -= t.Weight
			constant += t.Weight
		}
	}
	return merged, constant
}
