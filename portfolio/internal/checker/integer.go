package checker

import (
	"math/big"
	"math/bits"
)

// integer is a signed 128-bit integer. An operation that overflows rejects the proof.
type integer struct {
	high int64
	low  uint64
}

var zero, one = integer{}, integer{low: 1}

func fromSigned(n int64) integer { return integer{n >> 63, uint64(n)} }

func fromUnsigned(n uint64) integer { return integer{low: n} }

func rejectOverflow() { reject("a number exceeds the limit of 127 bits") }

func (a integer) add(b integer) integer {
	low, carry := bits.Add64(a.low, b.low, 0)
	high := a.high + b.high + int64(carry)
	if (a.high^high)&(b.high^high) < 0 {
		rejectOverflow()
	}
	return integer{high, low}
}

func (a integer) subtract(b integer) integer {
	low, borrow := bits.Sub64(a.low, b.low, 0)
	high := a.high - b.high - int64(borrow)
	if (a.high^b.high)&(a.high^high) < 0 {
		rejectOverflow()
	}
	return integer{high, low}
}

func (a integer) isLess(b integer) bool { return a.high < b.high || a.high == b.high && a.low < b.low }

func (a integer) isNegative() bool { return a.high < 0 }

// multiply returns a*b, for b ≥ 0.
func (a integer) multiply(b integer) integer {
	if a.isNegative() {
		return zero.subtract(zero.subtract(a).multiply(b))
	} else if b.high != 0 {
		a, b = b, a
	}
	high, low := bits.Mul64(a.low, b.low)
	excess, middle := bits.Mul64(uint64(a.high), b.low)
	high, carry := bits.Add64(high, middle, 0)
	if b.high != 0 || excess|carry|high>>63 != 0 {
		rejectOverflow()
	}
	return integer{int64(high), low}
}

// divideUp returns a/b rounded up, for b > 0.
func (a integer) divideUp(b integer) integer {
	if a.high == 0 && b.high == 0 {
		return fromUnsigned(a.low/b.low + min(a.low%b.low, 1))
	}
	quotient := new(big.Int).Neg(a.toBig())
	quotient.Neg(quotient.Div(quotient, b.toBig())) // Div rounds down
	high := new(big.Int).Rsh(quotient, 64)
	return integer{high.Int64(), quotient.Sub(quotient, new(big.Int).Lsh(high, 64)).Uint64()}
}

func (a integer) toBig() *big.Int {
	n := new(big.Int).Lsh(big.NewInt(a.high), 64)
	return n.Add(n, new(big.Int).SetUint64(a.low))
}

func (a integer) String() string { return a.toBig().String() }

// parseInteger parses decimal digits with an optional sign.
func parseInteger(word []byte) (n integer, ok bool) {
	digits := word
	if len(word) > 0 && (word[0] == '-' || word[0] == '+') {
		digits = word[1:]
	}
	const maxFastDigits = 19 // fit in 64 bits
	for i, digit := range digits {
		switch {
		case digit-'0' > 9:
			return zero, false
		case i < maxFastDigits:
			n.low = 10*n.low + uint64(digit-'0')
		default:
			n = n.multiply(fromUnsigned(10)).add(fromUnsigned(uint64(digit - '0')))
		}
	}
	if len(digits) > 0 && word[0] == '-' {
		n = zero.subtract(n)
	}
	return n, len(digits) > 0
}
