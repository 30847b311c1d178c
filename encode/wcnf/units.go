package wcnf

import (
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/satchel/satchel/internal/input"
)

// Units converts between a cost, which is a non-negative integer to minimise, and the value that
// a file's objective has: ±(cost + Offset) / 10^Decimals. The zero value is the identity.
type Units struct {
	Offset   int64 `json:"offset,omitempty"`
	Decimals int   `json:"decimals,omitempty"`
	Negated  bool  `json:"negated,omitempty"` // the objective is maximised
}

// maxNumberLength bounds the text of a cost.
const maxNumberLength = 1000

// Format returns a cost in the file's units, exactly and without trailing zeros after the point.
func (u Units) Format(cost uint64) string {
	if u == (Units{}) {
		return strconv.FormatUint(cost, 10)
	}
	value := new(big.Int).SetUint64(cost)
	value.Add(value, big.NewInt(u.Offset))
	if u.Negated {
		value.Neg(value)
	}
	if u.Decimals <= 0 {
		return value.String()
	}
	divisor := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(u.Decimals)), nil)
	text := new(big.Rat).SetFrac(value, divisor).FloatString(u.Decimals)
	return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
}

// convertToCost returns the cost of a number in the file's units. It may be fractional or out of range.
func (u Units) convertToCost(text string) (*big.Rat, error) {
	number, ok := input.ParseDecimal(text)
	if !ok || len(text) > maxNumberLength {
		return nil, fmt.Errorf("cost %s is not a number", input.Quote([]byte(text)))
	}
	number.Negative = number.Negative != u.Negated
	cost := number.ToRat(u.Decimals)
	return cost.Sub(cost, new(big.Rat).SetInt64(u.Offset)), nil
}

// Parse is the inverse of Format. It is an error if no cost has exactly that value.
func (u Units) Parse(text string) (uint64, error) {
	cost, err := u.convertToCost(text)
	if err != nil {
		return 0, err
	}
	if !cost.IsInt() || !cost.Num().IsUint64() {
		return 0, fmt.Errorf("cost %s is not a value that the objective can take", input.Quote([]byte(text)))
	}
	return cost.Num().Uint64(), nil
}

// ParseBound is Parse for a lower bound: it rounds down, and clamps to the range of a cost.
func (u Units) ParseBound(text string) (uint64, error) {
	cost, err := u.convertToCost(text)
	if err != nil || cost.Sign() < 0 {
		return 0, err
	}
	floor := new(big.Int).Quo(cost.Num(), cost.Denom())
	if !floor.IsUint64() {
		return math.MaxUint64, nil
	}
	return floor.Uint64(), nil
}

// floatTolerance is the relative error of a cost that a solver has summed in float64.
const floatTolerance = 1e-12

// Matches reports whether text is the given cost. With decimal weights, floating-point error is tolerated.
func (u Units) Matches(text string, cost uint64) bool {
	if parsed, err := u.Parse(text); err == nil && parsed == cost {
		return true
	}
	claimed, err := strconv.ParseFloat(text, 64)
	actual, _ := strconv.ParseFloat(u.Format(cost), 64)
	return u.Decimals > 0 && err == nil && math.Abs(claimed-actual) <= floatTolerance*math.Abs(actual)
}
