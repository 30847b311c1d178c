package wcnf

import (
	"fmt"
	"math"
	"math/big"
	"strings"

	"github.com/satchel/satchel/internal/input"
)

// setTop parses the header's top weight, which need not be an integer or fit in 64 bits.
func (h *header) setTop(word []byte) bool {
	if strings.EqualFold(string(word), "inf") {
		return true
	}
	top, ok := input.ParseDecimal(string(word))
	if !ok || top.Negative || len(word) > maxNumberLength {
		return false
	}
	h.top = &top
	value := top.ToRat(0)
	ceiling := new(big.Int).Quo(value.Num(), value.Denom())
	if !value.IsInt() {
		ceiling.Add(ceiling, big.NewInt(1))
	}
	if ceiling.IsUint64() {
		h.integerTop = ceiling.Uint64()
	}
	return true
}

// parseWeight sets the weight of the current clause, or makes it hard.
func (p *parser) parseWeight(word []byte) error {
	if strings.EqualFold(string(word), "h") || strings.EqualFold(string(word), "inf") {
		p.hard = true
		return nil
	}
	weight, ok := input.ParseDecimal(string(word))
	switch {
	case !ok:
		return p.Errorf("expected a weight or h, found %s", input.Quote(word))
	case weight.Negative && p.header.line == 0:
		return p.Errorf(`weight %s is negative (plain CNF needs a "p cnf" header)`, input.Quote(word))
	case weight.Negative:
		return p.Errorf("weight %s is negative", input.Quote(word))
	}
	p.hard = p.header.top != nil && weight.CompareMagnitude(*p.header.top) >= 0
	if p.hard {
		return nil
	}
	p.weightDecimals = weight.DecimalPlaces()
	p.weight, ok = weight.ScaleToInteger(p.weightDecimals)
	ok = ok && p.weightDecimals <= maxDecimals
	if !ok && p.weightDecimals > 0 {
		return p.Errorf("weight %s has more significant digits than fit in 64 bits: round it", input.Quote(word))
	} else if !ok {
		return p.Errorf("weight %s does not fit in 64 bits", input.Quote(word))
	}
	return nil
}

// addSoftClause adds the current clause. If its weight has more decimal places than all earlier weights, it rescales
// those. It changes nothing if it fails.
func (p *parser) addSoftClause() error {
	decimals := max(p.formula.Decimals, p.weightDecimals)
	earlierSum, sumFits := input.MultiplyPow10(p.weightSum, decimals-p.formula.Decimals)
	weight, weightFits := input.MultiplyPow10(p.weight, decimals-p.weightDecimals)
	sum, err := addWeight(earlierSum, weight)
	if err != nil && decimals == 0 {
		return err
	}
	if err != nil || !sumFits || !weightFits {
		line := p.decimalsLine
		if decimals > p.formula.Decimals {
			line = p.startLine
		}
		return fmt.Errorf("the weight on line %d has %d decimal places, and scaled by 10^%[2]d the soft weights "+
			"add up to more than 2^64-2: round the weights to fewer decimal places", line, decimals)
	}
	if decimals > p.formula.Decimals {
		for i := range p.formula.Weights {
			p.formula.Weights[i], _ = input.MultiplyPow10(p.formula.Weights[i], decimals-p.formula.Decimals)
		}
		p.formula.Decimals, p.decimalsLine = decimals, p.startLine
	}
	p.weightSum, p.weightDecimals = sum, 0
	p.formula.AddSoft(weight, p.lits...)
	return nil
}

// noTop is header.integerTop when there is no top weight below 2^64. It exceeds every weight of the fast path.
const noTop = math.MaxUint64
