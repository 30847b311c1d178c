// Package preprocess simplifies a MaxSAT problem and splits it into components. Both steps return a mapping that
// translates models and literals in either direction.
package preprocess

import (
	"fmt"
	"strings"

	"github.com/satchel/satchel/solvers/params"
	"github.com/satchel/satchel/solvers/work"
)

// Passes is a set of simplifications. Each preserves the optimum.
type Passes uint16

// The passes.
const (
	Units        Passes = 1 << iota // failed-literal probing; unit propagation always runs
	Equivalences                    // equivalent-literal substitution, also in soft clauses
	Merging                         // merging of soft clauses that have become equal or complementary
	Domination                      // generalized subsumed label elimination
	Subsumption                     // subsumption and self-subsuming resolution
	Elimination                     // bounded elimination of variables that are in no soft clause
	AtMostOnes                      // reformulation of soft literals that form an at-most-one constraint
	Components                      // splitting into connected components
	Hardening                       // hardening of soft clauses whose weight acts as the top weight
	Structure                       // Gaussian elimination and counting arguments on constraints that the clauses encode

	All  = Structure<<1 - 1
	None = Passes(0)
	// Certified are the passes that support a proof. On a problem with linear constraints, only Components does.
	Certified = All &^ (Domination | AtMostOnes | Structure)
)

type pass struct {
	flag   Passes
	name   string
	effort params.Param[work.Ticks] // tick budget per literal of the formula
	run    func(s *simplifier, budget work.Ticks)
}

// listPasses returns the passes in the order in which they run.
func listPasses() []pass {
	return []pass{
		{flag: Hardening, name: "hardening"}, // runs before the simplifier is loaded
		{Structure, "structure", params.StructureEffort, (*simplifier).decideByStructure},
		{Units, "units", params.ProbingEffort, (*simplifier).findUnits},
		{Equivalences, "equivalences", params.ProbingEffort, (*simplifier).substituteEquivalences},
		{Merging, "merging", params.ProbingEffort, (*simplifier).mergeSofts},
		{Subsumption, "subsumption", params.SubsumptionPassEffort, (*simplifier).subsumeClauses},
		{Elimination, "elimination", params.EliminationPassEffort, (*simplifier).eliminateVars},
		{Domination, "domination", params.DominationEffort, (*simplifier).fixDominatedLiterals},
		{AtMostOnes, "at-most-ones", params.AtMostOnePassEffort, (*simplifier).mergeAtMostOnes},
		{flag: Components, name: "components"}, // see SplitComponents
	}
}

// Names returns the names of the passes in the set.
func (p Passes) Names() []string {
	var names []string
	for _, entry := range listPasses() {
		if p&entry.flag != 0 {
			names = append(names, entry.name)
		}
	}
	return names
}

// ApplyList applies a comma-separated list to the set, from left to right. An element is "all", "none", the name of a
// pass to add, or "no-" and the name of a pass to remove.
func (p Passes) ApplyList(list string) (Passes, error) {
	flags := map[string]Passes{"all": All}
	for _, entry := range listPasses() {
		flags[entry.name] = entry.flag
	}
	for word := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ' ' }) {
		name, remove := strings.CutPrefix(word, "no-")
		switch flag, known := flags[name]; {
		case word == "none":
			p = None
		case !known:
			return 0, fmt.Errorf("unknown preprocessing pass %q: choose from all, none, %s",
				word, strings.Join(All.Names(), ", "))
		case remove:
			p &^= flag
		default:
			p |= flag
		}
	}
	return p, nil
}
