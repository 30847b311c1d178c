package proof

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
)

// Derivation computes a constraint by the rules of cutting planes. It starts with AddMultiple or AddLiteral. The zero
// value is ready to use.
type Derivation struct{ operations []byte }

// operationKind is the first byte of an operation, which has two numbers after it.
type operationKind uint8

const (
	addConstraint operationKind = iota // an ID and its factor
	addLiteral                         // a literal and its factor
	multiplyBy
	divideBy
	saturate
)

func (d *Derivation) appendOperation(kind operationKind, operand, factor uint64) *Derivation {
	d.operations = binary.AppendUvarint(binary.AppendUvarint(append(d.operations, byte(kind)), operand), factor)
	return d
}

// IsEmpty reports whether d has no operation.
func (d *Derivation) IsEmpty() bool { return len(d.operations) == 0 }

// AddMultiple adds factor times the constraint of id, unless either is 0.
func (d *Derivation) AddMultiple(id ID, factor uint64) *Derivation {
	if id == 0 || factor == 0 {
		return d
	}
	return d.appendOperation(addConstraint, uint64(id), factor)
}

// AddLiteral adds factor times the axiom l ≥ 0. This cancels up to that weight of the negation of l.
func (d *Derivation) AddLiteral(l cnf.Lit, factor uint64) *Derivation {
	if factor == 0 {
		return d
	}
	return d.appendOperation(addLiteral, uint64(l), factor)
}

// Multiply multiplies the constraint by factor.
func (d *Derivation) Multiply(factor uint64) *Derivation {
	if factor == 1 || d.IsEmpty() {
		return d
	}
	return d.appendOperation(multiplyBy, 0, factor)
}

// Divide divides the weights and the degree by divisor, and rounds them up.
func (d *Derivation) Divide(divisor uint64) *Derivation {
	if divisor == 1 {
		return d
	}
	return d.appendOperation(divideBy, 0, divisor)
}

// Saturate limits the weights to the degree.
func (d *Derivation) Saturate() *Derivation { return d.appendOperation(saturate, 0, 0) }

// reduceToNormalForm appends the steps of wcnf.AtMost.Normalize for the constraint c that d has derived, whose
// variables are distinct. isKept reports whether the normal form has a literal of c.
func (d *Derivation) reduceToNormalForm(c Constraint, isKept func(cnf.Lit) bool) *Derivation {
	for _, t := range c.Terms {
		if !isKept(t.Lit) {
			d.AddLiteral(t.Lit.Not(), t.Weight)
			c.Degree -= t.Weight
		}
	}
	var divisor uint64
	for _, t := range c.Terms {
		if isKept(t.Lit) {
			divisor = pb.GCD(divisor, min(t.Weight, c.Degree))
		}
	}
	return d.Saturate().Divide(divisor)
}

// Combination is a linear combination of constraints, in numbered rows. A copy is not affected by later changes.
type Combination struct{ updates []rowUpdate }

type rowUpdate struct {
	row    int32
	id     ID
	factor uint64
}

// SetRow makes a row factor times the constraint of id.
func (c *Combination) SetRow(row int, id ID, factor uint64) {
	c.updates = append(c.updates, rowUpdate{int32(row), id, factor})
}

// BuildSum returns the derivation of the sum of the rows.
func (c *Combination) BuildSum() *Derivation {
	rows := map[int32]rowUpdate{}
	for _, update := range c.updates {
		rows[update.row] = update
	}
	sum := new(Derivation)
	for _, row := range slices.Sorted(maps.Keys(rows)) {
		sum.AddMultiple(rows[row].id, rows[row].factor)
	}
	return sum
}
