package mip

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"math/big"
	"strings"

	"github.com/satchel/satchel/encode/opb"
	"github.com/satchel/satchel/internal/input"
)

// draft is a program as a file states it, with decimal numbers and with variables of any kind.
type draft struct {
	*input.Scanner
	variables   []draftVariable
	indexByName map[string]int
	rows        []draftRow
	objective   draftRow
	isMaximized bool
}

// interval is a range of real numbers. nil is an infinite bound.
type interval struct{ lower, upper *big.Rat }

type draftVariable struct {
	interval
	name                string
	line                int
	isInteger, isBinary bool
}

const constantTerm = -1

type draftTerm struct {
	variable    int // or constantTerm
	coefficient input.Decimal
}

type draftRow struct {
	interval
	name  string
	line  int
	terms []draftTerm
}

const (
	maxWordBytes = 1 << 24
	// maxNumberLength and maxExponent bound the time for converting a number.
	maxNumberLength, maxExponent = 1000, 400
)

// internVariable returns the index of a variable. A new one is continuous and non-negative.
func (d *draft) internVariable(name string, line int) int {
	index, exists := d.indexByName[name]
	if !exists {
		index, name = len(d.variables), strings.Clone(name)
		d.indexByName[name] = index
		d.variables = append(d.variables, draftVariable{interval: interval{lower: new(big.Rat)}, name: name, line: line})
	}
	return index
}

func parseNumber(text string) (input.Decimal, error) {
	number, ok := input.ParseDecimal(text)
	if !ok || len(text) > maxNumberLength || max(number.Exponent, -number.Exponent) > maxExponent {
		return number, fmt.Errorf("expected a number, found %s", input.Quote([]byte(text)))
	}
	return number, nil
}

func isInfinity(text string) bool {
	text = strings.TrimLeft(text, "+-")
	return strings.EqualFold(text, "inf") || strings.EqualFold(text, "infinity")
}

// bound is a number, or an infinity if value is nil.
type bound struct {
	value      *big.Rat
	isNegative bool
}

// parseBound parses a number or an infinity. As in CPLEX, a magnitude of 1e20 or more is infinite.
func parseBound(text string) (bound, error) {
	if isInfinity(text) {
		return bound{nil, text[0] == '-'}, nil
	}
	number, err := parseNumber(text)
	if err != nil || number.CompareMagnitude(input.Decimal{Digits: "1", Exponent: 20}) >= 0 {
		return bound{nil, number.Negative}, err
	}
	return bound{number.ToRat(0), number.Negative}, nil
}

// setBound sets one or both ends of the interval. It is an error if an infinite bound excludes all numbers.
func (i *interval) setBound(relation Relation, b bound) error {
	if b.value == nil && relation != map[bool]Relation{true: AtLeast, false: AtMost}[b.isNegative] {
		return fmt.Errorf("no number has the relation %s to this infinite bound", relation)
	}
	if relation != AtMost {
		i.lower = b.value
	}
	if relation != AtLeast {
		i.upper = b.value
	}
	return nil
}

// roundBound returns value * 10^decimals - subtracted, rounded to an integer and limited to ±math.MaxInt64.
func roundBound(value *big.Rat, decimals int, subtracted int64, roundsUp bool) int64 {
	scaled := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(decimals)), nil)
	quotient, remainder := scaled.Mul(scaled, value.Num()).DivMod(scaled, value.Denom(), new(big.Int))
	if roundsUp {
		quotient.Add(quotient, big.NewInt(int64(remainder.Sign())))
	}
	if quotient.Sub(quotient, big.NewInt(subtracted)).BitLen() > 63 {
		return int64(quotient.Sign()) * math.MaxInt64
	}
	return quotient.Int64()
}

// scaleToIntegers returns the terms and the constant of r, multiplied by 10^decimals.
func (r *draftRow) scaleToIntegers() (terms []Term, constant int64, decimals int, err error) {
	for _, t := range r.terms {
		decimals = max(decimals, t.coefficient.DecimalPlaces())
	}
	var magnitudeSum uint64
	for _, t := range r.terms {
		magnitude, ok := t.coefficient.ScaleToInteger(decimals)
		if !ok || magnitude >= math.MaxInt64-magnitudeSum {
			return nil, 0, 0, fmt.Errorf("%w: scaled to integers by 10^%d, the magnitudes of the coefficients add up to "+
				"2^63-1 or more", opb.ErrUnsupported, decimals)
		}
		value := int64(magnitude)
		if t.coefficient.Negative {
			value = -value
		}
		magnitudeSum += magnitude
		if t.variable == constantTerm {
			constant += value
		} else {
			terms = append(terms, Term{t.variable, value})
		}
	}
	return mergeTerms(terms), constant, decimals, nil
}

func (v *draftVariable) convertToInteger() (Variable, error) {
	converted := Variable{v.name, math.MinInt64, math.MaxInt64, v.line}
	if v.lower != nil {
		converted.Lower = roundBound(v.lower, 0, 0, true)
	}
	if v.upper != nil {
		converted.Upper = roundBound(v.upper, 0, 0, false)
	}
	const maxMagnitude = 1 << 61
	switch name := input.Quote([]byte(v.name)); {
	case v.isBinary:
		converted.Lower, converted.Upper = min(max(converted.Lower, 0), 2), max(min(converted.Upper, 1), -1)
	case !v.isInteger:
		return converted, fmt.Errorf("the variable %s is continuous: only binary and bounded integer variables are "+
			"supported", name)
	case min(converted.Lower, converted.Upper) < -maxMagnitude || max(converted.Lower, converted.Upper) > maxMagnitude:
		return converted, fmt.Errorf("the integer variable %s needs a lower and an upper bound, each of at most 2^61 in "+
			"magnitude", name)
	}
	return converted, nil
}

// buildProgram checks the variables, and scales each row to integers. A range becomes two rows.
func (d *draft) buildProgram() (*Program, error) {
	p := &Program{Variables: make([]Variable, len(d.variables))}
	var err error
	for i := range d.variables {
		if p.Variables[i], err = d.variables[i].convertToInteger(); err != nil {
			return nil, d.ErrorAt(d.variables[i].line, err)
		}
	}
	o := &p.Objective
	o.IsMaximized, o.Line = d.isMaximized, d.objective.line
	if o.Terms, o.Constant, o.Decimals, err = d.objective.scaleToIntegers(); err != nil {
		return nil, d.ErrorAt(o.Line, err)
	}
	for _, r := range d.rows {
		terms, constant, decimals, err := r.scaleToIntegers()
		if err != nil {
			return nil, d.ErrorAt(r.line, err)
		}
		if r.lower != nil {
			p.Rows = append(p.Rows, Row{r.name, terms, AtLeast, roundBound(r.lower, decimals, constant, true), r.line})
		}
		if r.upper == nil {
			continue
		}
		if upper := roundBound(r.upper, decimals, constant, false); r.lower != nil && p.Rows[len(p.Rows)-1].Bound == upper {
			p.Rows[len(p.Rows)-1].Relation = Equal
		} else {
			p.Rows = append(p.Rows, Row{r.name, terms, AtMost, upper, r.line})
		}
	}
	return p, nil
}

// readProgram decodes r, and calls parse to fill a draft from it.
func readProgram(ctx context.Context, r io.Reader, name string, parse func(*draft) error) (*Program, error) {
	text, err := input.Decode(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	defer text.Close()
	d := &draft{Scanner: input.NewScanner(ctx, text, name), indexByName: map[string]int{}}
	err = parse(d)
	if err := cmp.Or(d.Err(), err); err != nil {
		return nil, err
	}
	return d.buildProgram()
}
