package input

import (
	"cmp"
	"math/big"
	"math/bits"
	"strconv"
	"strings"
)

// maxExponent bounds the exponent of a Decimal. It covers every float64.
const maxExponent = 400

// Decimal is an exact number of any length: Digits times 10^Exponent.
type Decimal struct {
	Negative bool
	Digits   string // without leading or trailing zeros; empty for 0
	Exponent int
}

// ParseDecimal parses an integer, a decimal fraction or scientific notation, such as -3, 2.50 or 1e+06.
func ParseDecimal(text string) (d Decimal, ok bool) {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		d.Negative, text = text[0] == '-', text[1:]
	}
	if i := strings.IndexAny(text, "eE"); i >= 0 {
		exponent, err := strconv.Atoi(text[i+1:])
		if err != nil || exponent < -maxExponent || exponent > maxExponent {
			return Decimal{}, false
		}
		d.Exponent, text = exponent, text[:i]
	}
	integerPart, fraction, _ := strings.Cut(text, ".")
	digits := integerPart + fraction
	if !IsDigits(digits) {
		return Decimal{}, false
	}
	digits = strings.TrimLeft(digits, "0")
	d.Digits = strings.TrimRight(digits, "0")
	if d.Digits == "" {
		return Decimal{}, true
	}
	d.Exponent += len(digits) - len(d.Digits) - len(fraction)
	return d, true
}

// IsDigits reports whether text is a non-empty sequence of ASCII digits.
func IsDigits[Text string | []byte](text Text) bool {
	for i := range len(text) {
		if text[i]-'0' > 9 {
			return false
		}
	}
	return len(text) > 0
}

// DecimalPlaces returns the number of digits that d needs after the decimal point.
func (d Decimal) DecimalPlaces() int { return max(0, -d.Exponent) }

// ScaleToInteger returns |d| times 10^exponent, or false if that is not an integer below 2^64.
func (d Decimal) ScaleToInteger(exponent int) (uint64, bool) {
	if d.Digits == "" {
		return 0, true
	}
	value, err := strconv.ParseUint(d.Digits, 10, 64)
	if err != nil || d.Exponent+exponent < 0 {
		return 0, false
	}
	return MultiplyPow10(value, d.Exponent+exponent)
}

// MultiplyPow10 returns value times 10^exponent, or false if that overflows.
func MultiplyPow10(value uint64, exponent int) (uint64, bool) {
	for ; exponent > 0 && value != 0; exponent-- {
		var high uint64
		high, value = bits.Mul64(value, 10)
		if high != 0 {
			return 0, false
		}
	}
	return value, true
}

// CompareMagnitude compares |d| with |other|.
func (d Decimal) CompareMagnitude(other Decimal) int {
	if d.Digits == "" || other.Digits == "" {
		return cmp.Compare(d.Digits, other.Digits)
	}
	order := cmp.Compare(len(d.Digits)+d.Exponent, len(other.Digits)+other.Exponent)
	return cmp.Or(order, cmp.Compare(d.Digits, other.Digits))
}

// ToRat returns d times 10^exponent.
func (d Decimal) ToRat(exponent int) *big.Rat {
	value, _ := new(big.Rat).SetString(cmp.Or(d.Digits, "0") + "e" + strconv.Itoa(d.Exponent+exponent))
	if d.Negative {
		value.Neg(value)
	}
	return value
}
