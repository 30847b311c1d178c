package encode

import (
	"errors"
	"fmt"
	"slices"
)

// MaxMagnitude is the largest absolute value that an Int or any of its subexpressions can take.
const MaxMagnitude = 1 << 56

// maxIntermediate bounds the coefficients and constants of an encoding, which can exceed the values that it encodes.
const maxIntermediate = 1 << 61

// Int is an integer expression over the variables of one model. It is immutable, and can be used any number of times.
type Int struct{ *intNode }

// IntExpr is an Int, a *Linear, or an Expr, whose value is 1 if it holds and 0 otherwise.
type IntExpr interface{ toInt() Int }

type intOperator uint8

const (
	intConst intOperator = iota
	intVariable
	intBoolean
	intSum
	intProduct
	intMax
	intElement // args[0] is the index
)

type intNode struct {
	op intOperator
	// lower and upper bound the value. They are 0 if err is set.
	lower, upper int64
	err          error

	args     []Int
	weights  []int64 // for intSum: the coefficient of each argument
	boolean  Expr    // for intBoolean
	variable *intVar // for intVariable
}

var errMagnitude = errors.New("an integer expression can exceed the magnitude 2^56")

// newInt returns a node with the first error of args.
func newInt(op intOperator, args ...Int) Int {
	x := Int{&intNode{op: op, args: args}}
	for _, arg := range args {
		if x.err == nil {
			x.err = arg.err
		}
	}
	return x
}

// withBounds sets the bounds of a new node.
func (x Int) withBounds(lower, upper int64) Int {
	if x.err == nil && (lower < -MaxMagnitude || upper > MaxMagnitude) {
		x.err = errMagnitude
	}
	x.lower, x.upper = lower, upper
	if x.err != nil {
		x.lower, x.upper = 0, 0
	}
	return x
}

func newInvalidInt(err error) Int { return Int{&intNode{err: err}} }

func (x Int) toInt() Int {
	if x.intNode == nil {
		return newInvalidInt(errors.New("an integer expression has an Int that was never set"))
	}
	return x
}

func (x Expr) toInt() Int { return Int{&intNode{op: intBoolean, upper: 1, boolean: x}} }

func (l *Linear) toInt() Int {
	if l == nil {
		return Const(0)
	}
	return newWeightedSum(slices.Clone(l.weights), toInts(l.terms))
}

// AsInt converts x to an Int. Terms that are added to a Linear later do not affect the result.
func AsInt(x IntExpr) Int {
	if x == nil {
		return Int{}.toInt()
	}
	return x.toInt()
}

func toInts[T IntExpr](xs []T) []Int {
	ints := make([]Int, len(xs))
	for i, x := range xs {
		ints[i] = AsInt(x)
	}
	return ints
}

// Const returns the constant value.
func Const(value int64) Int { return newInt(intConst).withBounds(value, value) }

// Consts returns a constant for each value.
func Consts(values ...int64) []Int {
	constants := make([]Int, len(values))
	for i, value := range values {
		constants[i] = Const(value)
	}
	return constants
}

// Bounds returns an interval that contains every value of x.
func (x Int) Bounds() (lower, upper int64) {
	x = x.toInt()
	return x.lower, x.upper
}

func (x Int) isConstant() bool { return x.lower == x.upper }

// multiplySaturating returns a*b, with the magnitude capped at maxIntermediate+1.
func multiplySaturating(a, b int64) int64 {
	product := a * b
	if a == 0 || product/a == b && product >= -maxIntermediate && product <= maxIntermediate {
		return product
	} else if a < 0 != (b < 0) {
		return -maxIntermediate - 1
	}
	return maxIntermediate + 1
}

func newWeightedSum(weights []int64, args []Int) Int {
	x := newInt(intSum, args...)
	x.weights = weights
	for i, arg := range args {
		a, b := multiplySaturating(weights[i], arg.lower), multiplySaturating(weights[i], arg.upper)
		if min(a, b) < -MaxMagnitude || max(a, b) > MaxMagnitude {
			return x.withBounds(min(a, b), max(a, b))
		}
		x = x.withBounds(x.lower+min(a, b), x.upper+max(a, b))
	}
	return x
}

// Sum returns the sum of xs. The sum of formulas is the number of those that hold.
func Sum[T IntExpr](xs ...T) Int {
	return newWeightedSum(slices.Repeat([]int64{1}, len(xs)), toInts(xs))
}

// Plus returns x + y.
func (x Int) Plus(y IntExpr) Int { return Sum(x, AsInt(y)) }

// Minus returns x − y.
func (x Int) Minus(y IntExpr) Int { return newWeightedSum([]int64{1, -1}, []Int{x.toInt(), AsInt(y)}) }

// Offset returns x + constant.
func (x Int) Offset(constant int64) Int { return x.Plus(Const(constant)) }

// Scale returns x · constant.
func (x Int) Scale(constant int64) Int { return newWeightedSum([]int64{constant}, []Int{x.toInt()}) }

// Times returns x · y.
func (x Int) Times(y IntExpr) Int {
	a, b := x.toInt(), AsInt(y)
	corners := []int64{
		multiplySaturating(a.lower, b.lower), multiplySaturating(a.lower, b.upper),
		multiplySaturating(a.upper, b.lower), multiplySaturating(a.upper, b.upper),
	}
	return newInt(intProduct, a, b).withBounds(slices.Min(corners), slices.Max(corners))
}

// Max returns the maximum of xs, which must not be empty.
func Max[T IntExpr](xs ...T) Int {
	if len(xs) == 0 {
		return newInvalidInt(errors.New("the minimum or maximum of no values is undefined"))
	}
	x, lower, upper := newInt(intMax, toInts(xs)...), int64(-MaxMagnitude), int64(-MaxMagnitude)
	for _, arg := range x.args {
		lower, upper = max(lower, arg.lower), max(upper, arg.upper)
	}
	return x.withBounds(lower, upper)
}

// Min returns the minimum of xs, which must not be empty.
func Min[T IntExpr](xs ...T) Int {
	negated := toInts(xs)
	for i, x := range negated {
		negated[i] = x.Scale(-1)
	}
	return Max(negated...).Scale(-1)
}

// Element returns xs[index]. The bounds of index must be within 0 and len(xs)−1.
func Element[T IntExpr](index Int, xs ...T) Int {
	index = index.toInt()
	if index.err == nil && (index.lower < 0 || index.upper >= int64(len(xs))) {
		return newInvalidInt(fmt.Errorf("the index %v has the bounds [%d, %d], but there are %d elements",
			index, index.lower, index.upper, len(xs)))
	}
	x := newInt(intElement, append([]Int{index}, toInts(xs)...)...)
	lower, upper := int64(MaxMagnitude), int64(-MaxMagnitude)
	if x.err != nil {
		return x
	}
	for _, arg := range x.args[1+index.lower : 2+index.upper] {
		lower, upper = min(lower, arg.lower), max(upper, arg.upper)
	}
	return x.withBounds(lower, upper)
}

// newComparison returns the formula left ≤ right or left = right.
func newComparison(op operator, left, right IntExpr) Expr {
	return Expr{formula: &formula{op: op, size: maxUncachedSize + 1, sides: &[2]Int{AsInt(left), AsInt(right)}}}
}

// LessEqual holds if x ≤ y.
func LessEqual(x, y IntExpr) Expr { return newComparison(opLessEqual, x, y) }

// Less holds if x < y.
func Less(x, y IntExpr) Expr { return Not(LessEqual(y, x)) }

// Equal holds if x = y.
func Equal(x, y IntExpr) Expr { return newComparison(opEqual, x, y) }

// NotEqual holds if x ≠ y.
func NotEqual(x, y IntExpr) Expr { return Not(Equal(x, y)) }

// AtMost holds if x ≤ bound.
func (x Int) AtMost(bound int64) Expr {
	if bound < -MaxMagnitude {
		return Less(x, Const(-MaxMagnitude))
	}
	return LessEqual(x, Const(min(bound, MaxMagnitude)))
}

// AtLeast holds if x ≥ bound.
func (x Int) AtLeast(bound int64) Expr { return Not(x.AtMost(max(bound, -MaxMagnitude) - 1)) }

// Equal holds if x = value.
func (x Int) Equal(value int64) Expr {
	if value < -MaxMagnitude || value > MaxMagnitude {
		return Less(x, Const(-MaxMagnitude))
	}
	return Equal(x, Const(value))
}
