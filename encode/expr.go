package encode

import (
	"math"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
)

// Expr is a Boolean formula over the variables of one model. It is immutable, and can be used any number of times.
type Expr struct {
	*formula
	negated bool
}

type operator uint8

const (
	opVar operator = iota
	opAnd
	opOr
	opIff
	opAtMost
	opLessEqual
	opEqual
)

type formula struct {
	op         operator
	args       []Expr
	weights    []int64 // for opAtMost: the weight of each argument
	bound      int64
	isEquation bool    // for opAnd: it is the result of Linear.Equal
	sides      *[2]Int // for opLessEqual and opEqual
	size       int     // the number of nodes as a tree, capped at maxUncachedSize+1

	// These are set only for opVar.
	model       *Model
	name        string
	isAnonymous bool
	v           cnf.Var
}

// maxUncachedSize is the formula size up to which repeated evaluation is faster than a cache lookup.
const maxUncachedSize = 64

func newExpr(op operator, args ...Expr) Expr {
	f := &formula{op: op, args: slices.Clone(args), size: 1}
	for _, arg := range args {
		if arg.formula != nil {
			f.size = min(f.size+1+arg.size, maxUncachedSize+1)
		}
	}
	return Expr{formula: f}
}

// Not holds if x does not.
func Not(x Expr) Expr { return Expr{x.formula, !x.negated} }

// And holds if all of xs do. And() is true.
func And(xs ...Expr) Expr { return newExpr(opAnd, xs...) }

// Or holds if any of xs does: it is a clause. Or() is false.
func Or(xs ...Expr) Expr { return newExpr(opOr, xs...) }

// Implies holds unless x holds and y does not.
func Implies(x, y Expr) Expr { return Or(Not(x), y) }

// Iff holds if x and y have the same value.
func Iff(x, y Expr) Expr { return newExpr(opIff, x, y) }

// Xor holds if x and y differ.
func Xor(x, y Expr) Expr { return Not(Iff(x, y)) }

func newUnweightedSum(xs []Expr) *Linear {
	return &Linear{terms: xs, weights: slices.Repeat([]int64{1}, len(xs))}
}

// AtMost holds if at most k of xs do.
func AtMost(k int, xs ...Expr) Expr { return newUnweightedSum(xs).AtMost(int64(k)) }

// AtLeast holds if at least k of xs do.
func AtLeast(k int, xs ...Expr) Expr { return newUnweightedSum(xs).AtLeast(int64(k)) }

// Exactly holds if exactly k of xs do.
func Exactly(k int, xs ...Expr) Expr { return newUnweightedSum(xs).Equal(int64(k)) }

// Linear is a weighted sum of formulas, each of which has the value 1 if it holds and 0 otherwise. The zero value is
// the empty sum.
type Linear struct {
	terms   []Expr
	weights []int64
	owner   *Linear // the Linear that may append to these slices; it differs in a copy
}

// Add adds a term, whose weight may be negative, and returns l.
func (l *Linear) Add(weight int64, x Expr) *Linear {
	if l.owner != l { // l is a copy, so appending must not write to the original's arrays
		l.owner, l.terms, l.weights = l, slices.Clip(l.terms), slices.Clip(l.weights)
	}
	l.terms, l.weights = append(l.terms, x), append(l.weights, weight)
	return l
}

// AtMost holds if the sum is at most bound. Terms that are added later do not affect the result.
func (l *Linear) AtMost(bound int64) Expr {
	x := newExpr(opAtMost, l.terms...)
	x.weights, x.bound = slices.Clone(l.weights), bound
	return x
}

// AtLeast holds if the sum is at least bound.
func (l *Linear) AtLeast(bound int64) Expr {
	if bound == math.MinInt64 {
		return And()
	}
	return Not(l.AtMost(bound - 1))
}

// Equal holds if the sum equals value.
func (l *Linear) Equal(value int64) Expr {
	x := And(l.AtMost(value), l.AtLeast(value))
	x.isEquation = true
	return x
}
