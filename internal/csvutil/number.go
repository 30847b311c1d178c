package csvutil

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// ErrAmbiguousNumber marks a cell such as 1,234 in a file that does not determine the decimal separator.
var ErrAmbiguousNumber = errors.New("ambiguous number")

// NormalizeNumber returns a decimal number in Go's syntax, with all its digits. It accepts decimal commas, digit
// grouping and exponents. The decimal separator of a cell such as 1,234 comes from the table's other cells.
func (t *Table) NormalizeNumber(cell string) (string, error) {
	withPoint, withComma := normalizeNumber(cell, '.'), normalizeNumber(cell, ',')
	switch {
	case withPoint == "" && withComma == "":
		return "", fmt.Errorf("expected a number, found %q", cell)
	case withComma == "" || withPoint == withComma:
		return withPoint, nil
	case withPoint == "" || t.decimalSeparator == ',':
		return withComma, nil
	case t.decimalSeparator == '.' || t.decimalSeparator == pointByDefault && !strings.Contains(cell, ","):
		return withPoint, nil
	case t.decimalSeparator == commaByDefault && !strings.Contains(cell, "."):
		return withComma, nil
	}
	return "", fmt.Errorf("%w %q: it may be %s or %s; use one decimal separator and no thousands separator",
		ErrAmbiguousNumber, cell, withPoint, withComma)
}

// ParseFloat is NormalizeNumber followed by strconv.ParseFloat.
func (t *Table) ParseFloat(cell string) (float64, error) {
	number, err := t.NormalizeNumber(cell)
	if err != nil {
		return 0, err
	}
	return strconv.ParseFloat(number, 64)
}

// IsNumber reports whether cell is a number with either decimal separator.
func IsNumber(cell string) bool {
	return normalizeNumber(cell, '.') != "" || normalizeNumber(cell, ',') != ""
}

// These values of Table.decimalSeparator are inferred from the delimiter, if no cell determines the separator.
// With them, an ambiguous cell that contains the other separator is an error.
const (
	pointByDefault = 'p'
	commaByDefault = 'c'
)

func detectDecimalSeparator(rows []Row, delimiter rune) byte {
	var hasPoint, hasComma bool
	for _, row := range rows {
		for _, cell := range row.Cells {
			if !strings.Contains(cell, ",") && (hasPoint || !strings.Contains(cell, ".")) {
				continue
			}
			validWithPoint, validWithComma := normalizeNumber(cell, '.') != "", normalizeNumber(cell, ',') != ""
			hasPoint = hasPoint || validWithPoint && !validWithComma
			hasComma = hasComma || validWithComma && !validWithPoint
		}
	}
	switch {
	case hasPoint && hasComma:
		return 0
	case hasPoint:
		return '.'
	case hasComma:
		return ','
	case delimiter == ';':
		return commaByDefault
	}
	return pointByDefault
}

func isDigits(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

// normalizeNumber returns cell in Go's syntax, or "" if it is not a number with the given decimal separator.
func normalizeNumber(cell string, decimalSeparator byte) string {
	var sign, exponent string
	if rest, found := strings.CutPrefix(cell, "-"); found {
		sign, cell = "-", rest
	} else if rest, found := strings.CutPrefix(cell, "\u2212"); found {
		sign, cell = "-", rest
	} else {
		cell = strings.TrimPrefix(cell, "+")
	}
	if index := strings.IndexAny(cell, "eE"); index >= 0 {
		cell, exponent = cell[:index], cell[index:]
		if _, err := strconv.Atoi(exponent[1:]); err != nil {
			return ""
		}
	}
	integer, fraction, _ := strings.Cut(cell, string(decimalSeparator))
	if !isDigits(integer) && exponent == "" {
		integer = removeGrouping(integer)
	}
	switch {
	case !isDigits(integer) || !isDigits(fraction) || integer == "" && fraction == "":
		return ""
	case fraction == "":
		return sign + integer + exponent
	}
	return sign + integer + "." + fraction + exponent
}

// removeGrouping returns integer without its thousands separators, or unchanged if the groups are malformed.
func removeGrouping(integer string) string {
	for _, separator := range []string{",", ".", " ", "\u00a0", "\u202f", "\u2009", "'", "\u2019"} {
		if !strings.Contains(integer, separator) {
			continue
		}
		groups := strings.Split(integer, separator)
		for i, group := range groups {
			if i == 0 && (group == "" || group[0] == '0' || len(group) > 3) || i > 0 && len(group) != 3 {
				return integer
			}
		}
		return strings.Join(groups, "")
	}
	return integer
}
