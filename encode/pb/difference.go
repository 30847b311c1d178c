package pb

import "github.com/satchel/satchel/encode/cnf"

// DifferenceSystem is equivalent to those hard constraints of a formula that contain a digit of its variables. It may
// change in any release.
type DifferenceSystem struct {
	Variables   []BinaryInt
	Constraints []Difference
}

// BinaryInt is an integer variable from 0 to Max. It may change in any release.
type BinaryInt struct {
	Digits []cnf.Lit // least significant first
	Max    int64
}

// ZeroIndex is the index of the constant 0 in a Difference. It may change in any release.
const ZeroIndex = -1

// Difference is the constraint From + Distance ≤ To. It may change in any release.
type Difference struct {
	From, To int // indices into DifferenceSystem.Variables, or ZeroIndex
	Distance int64
	// Condition is the literal under which the constraint applies, or cnf.NoLit if it always does.
	Condition cnf.Lit
}
