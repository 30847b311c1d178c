package mip

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/opb"
	"github.com/satchel/satchel/internal/input"
)

// Expansion represents each variable of a program as its lower bound plus a binary number.
type Expansion struct {
	*Program
	// File is the program over the bits. A variable with one bit gives it its name.
	File *opb.File

	firstBits   []cnf.Var // by variable, and then the number of all bits
	indexByName map[string]int
}

// Expand returns the binary expansion of p. name is the file name in messages. The error wraps opb.ErrUnsupported if a
// sum can exceed 63 bits.
func Expand(p *Program, name string) (*Expansion, error) {
	e := &Expansion{Program: p, indexByName: make(map[string]int, len(p.Variables))}
	var names []string
	for i, v := range p.Variables {
		e.firstBits, e.indexByName[v.Name] = append(e.firstBits, cnf.Var(len(names))), i
		bitCount := bits.Len64(uint64(max(v.Upper-v.Lower, 0)))
		for bit := range bitCount {
			if bitCount == 1 {
				names = append(names, v.Name)
			} else {
				names = append(names, v.Name+" bit "+strconv.Itoa(bit))
			}
		}
	}
	e.firstBits, e.File = append(e.firstBits, cnf.Var(len(names))), opb.NewFile(names)
	if line, err := e.addStatements(); err != nil {
		return nil, &input.Error{File: name, Line: line, Err: err}
	}
	return e, nil
}

// listRows returns the rows of the program, and one for each upper bound that the bits of its variable can exceed.
func (e *Expansion) listRows() []Row {
	rows := slices.Clip(e.Rows)
	for i, v := range e.Variables {
		if size := v.Upper - v.Lower + 1; size <= 0 || size&(size-1) != 0 {
			rows = append(rows, Row{Terms: []Term{{i, 1}}, Relation: AtMost, Bound: v.Upper, Line: v.Line})
		}
	}
	return rows
}

func (e *Expansion) addStatements() (line int, err error) {
	o := &e.Objective
	terms, constant, err := e.expandSum(o.Terms, o.Constant, o.IsMaximized)
	if err != nil {
		return o.Line, err
	} else if len(o.Terms) > 0 || o.Constant != 0 {
		e.File.SetObjective(o.Line, terms, constant, o.Decimals, o.IsMaximized)
	}
	for _, row := range e.listRows() {
		terms, constant, err := e.expandSum(row.Terms, 0, false)
		if err != nil {
			return row.Line, err
		}
		bound := roundBound(big.NewRat(row.Bound, 1), 0, constant, false)
		e.File.AddConstraint(row.Line, terms, string(row.Relation), bound)
	}
	return 0, nil
}

// expandSum returns the sum of terms and constant over the bits. Its literals have positive coefficients or, if
// isNegative is set, negative ones.
func (e *Expansion) expandSum(terms []Term, constant int64, isNegative bool) (expanded []opb.Term, _ int64, _ error) {
	magnitude := uint64(max(constant, -constant))
	for _, t := range terms {
		lower, first, end := e.Variables[t.Variable].Lower, e.firstBits[t.Variable], e.firstBits[t.Variable+1]
		// Each bit may add its weight to both a coefficient and the constant.
		high, low := bits.Mul64(uint64(max(t.Coefficient, -t.Coefficient)), uint64(max(lower, -lower))+2*(1<<(end-first)-1))
		if high != 0 || low >= math.MaxInt64-magnitude {
			return nil, 0, fmt.Errorf("%w: the magnitudes of the terms can add up to 2^62 or more", opb.ErrUnsupported)
		}
		magnitude, constant = magnitude+low, constant+t.Coefficient*lower
		for bit := first; bit < end; bit++ {
			term := opb.Term{Lit: bit.Pos(), Coefficient: t.Coefficient << (bit - first)}
			if term.Coefficient < 0 != isNegative {
				term, constant = opb.Term{Lit: bit.Neg(), Coefficient: -term.Coefficient}, constant+term.Coefficient
			}
			expanded = append(expanded, term)
		}
	}
	return expanded, constant, nil
}

// GetValue returns the value of variable i in a model of e.File.
func (e *Expansion) GetValue(i int, model cnf.Model) int64 {
	value := e.Variables[i].Lower
	for bit, isSet := range model[e.firstBits[i]:e.firstBits[i+1]] {
		if isSet {
			value += 1 << bit
		}
	}
	return value
}

// ParseValue returns the literals of e.File for a word NAME=VALUE. isKnown is false if no variable has that name.
func (e *Expansion) ParseValue(word string) (lits []cnf.Lit, isKnown bool, err error) {
	separator := strings.LastIndexByte(word, '=')
	number, err := parseNumber(word[separator+1:])
	if separator < 0 || err != nil {
		return nil, false, fmt.Errorf("expected NAME=VALUE, found %s", input.Quote([]byte(word)))
	}
	i, isKnown := e.indexByName[word[:separator]]
	if !isKnown {
		return nil, false, nil
	}
	v, value := e.Variables[i], roundBound(number.ToRat(0), 0, 0, false)
	if number.DecimalPlaces() > 0 || value < v.Lower || value > v.Upper {
		return nil, true, fmt.Errorf("%s is not an integer in [%d, %d]", input.Quote([]byte(word)), v.Lower, v.Upper)
	}
	for bit := e.firstBits[i]; bit < e.firstBits[i+1]; bit++ {
		lits = append(lits, bit.Lit((value-v.Lower)>>(bit-e.firstBits[i])&1 == 1))
	}
	return lits, true, nil
}
