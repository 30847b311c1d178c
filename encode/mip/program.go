// Package mip reads and writes integer programs in the formats LP (CPLEX's) and MPS. All variables must be binary or
// bounded integers. The package may change in any release.
package mip

import (
	"cmp"
	"slices"
)

// Program is a linear program over bounded integers.
type Program struct {
	Variables []Variable
	Rows      []Row
	Objective Objective
}

// Variable is an integer in [Lower, Upper], which may be empty.
type Variable struct {
	Name         string
	Lower, Upper int64
	Line         int // of its first occurrence
}

// Term is a multiple of the variable with an index in Program.Variables.
type Term struct {
	Variable    int
	Coefficient int64
}

// Relation compares the sum of a row with its bound.
type Relation string

// The relations, in the syntax of LP and OPB.
const (
	AtMost  Relation = "<="
	AtLeast Relation = ">="
	Equal   Relation = "="
)

// Row is a constraint whose terms have distinct variables.
type Row struct {
	Name     string // may be empty
	Terms    []Term
	Relation Relation
	Bound    int64
	Line     int
}

// Objective is the sum of Terms and Constant, divided by 10^Decimals. Its terms have distinct variables.
type Objective struct {
	Terms       []Term
	Constant    int64
	Decimals    int
	IsMaximized bool
	Line        int
}

// mergeTerms adds up the terms of each variable in place, and removes those that are 0. No sum may overflow.
func mergeTerms(terms []Term) []Term {
	slices.SortFunc(terms, func(a, b Term) int { return cmp.Compare(a.Variable, b.Variable) })
	merged := terms[:0]
	for _, t := range terms {
		if last := len(merged) - 1; last >= 0 && merged[last].Variable == t.Variable {
			merged[last].Coefficient += t.Coefficient
		} else {
			merged = append(merged, t)
		}
	}
	return slices.DeleteFunc(merged, func(t Term) bool { return t.Coefficient == 0 })
}
