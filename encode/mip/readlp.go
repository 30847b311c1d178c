package mip

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/satchel/satchel/internal/input"
)

type lpParser struct {
	*draft
	lpLexer
}

// ReadLP parses the LP format of CPLEX, which may be compressed. name is the file name in messages. The error wraps
// opb.ErrUnsupported if a number is too large.
func ReadLP(ctx context.Context, r io.Reader, name string) (*Program, error) {
	return readProgram(ctx, r, name, func(d *draft) error {
		p := lpParser{d, lpLexer{scanner: d.Scanner}}
		if err := p.parseFile(); err != nil {
			return d.ErrorAt(max(p.token.line, 1), err)
		}
		return nil
	})
}

func (p *lpParser) newSyntaxError(expected string) error {
	if p.token.text == "[" || p.token.text == "*" || p.token.text == "^" {
		return errors.New("quadratic terms are not supported")
	}
	return fmt.Errorf("expected %s, found %v", expected, p.token)
}

func (p *lpParser) parseFile() (err error) {
	p.advanceToken()
	p.advanceToken()
	for isFirst := true; err == nil; isFirst = false {
		s, wordCount := p.getSection()
		isObjective := s == minimizeSection || s == maximizeSection
		switch {
		case isFirst && !isObjective:
			return p.newSyntaxError("Minimize or Maximize, as in the LP format of CPLEX")
		case s == noSection || !isFirst && isObjective:
			return p.newSyntaxError("a section such as Subject To or End")
		case s == endSection:
			return nil
		}
		title := p.token
		for range wordCount {
			p.advanceToken()
		}
		if isObjective {
			p.isMaximized, p.objective.line = s == maximizeSection, title.line
			p.parseLabel()
			err = p.parseSum(&p.objective)
		}
		for err == nil && !isObjective && !p.isAtSectionEnd() {
			err = p.parseEntry(s, title)
		}
	}
	return err
}

func (p *lpParser) parseEntry(s section, title token) error {
	switch {
	case s == constraintSection:
		return p.parseConstraint()
	case s == boundSection:
		return p.parseVariableBound()
	case s == unsupportedSection && (p.token.text == "-" || strings.EqualFold(p.token.text, "continuous")):
		p.advanceToken() // some writers have this section without an entry
		return nil
	case s == unsupportedSection:
		return fmt.Errorf("the section %v is not supported", title)
	case p.token.kind != nameToken:
		return p.newSyntaxError("a variable")
	}
	v := p.takeVariable()
	v.isInteger, v.isBinary = true, v.isBinary || s == binarySection
	return nil
}

func (p *lpParser) takeVariable() *draftVariable {
	index := p.internVariable(p.token.text, p.token.line)
	p.advanceToken()
	return &p.variables[index]
}

func (p *lpParser) parseLabel() (label string) {
	if p.next.text == ":" {
		label = strings.Clone(p.token.text)
		p.advanceToken()
		p.advanceToken()
	}
	return label
}

// parseSigns consumes any signs, and reports whether there is one and whether they negate.
func (p *lpParser) parseSigns() (hasSign, isNegative bool) {
	for ; p.token.text == "+" || p.token.text == "-"; p.advanceToken() {
		hasSign, isNegative = true, isNegative != (p.token.text == "-")
	}
	return hasSign, isNegative
}

func (p *lpParser) isAtVariable() bool {
	return p.token.kind == nameToken && p.next.text != ":" && !p.isAtSectionEnd()
}

// parseSum appends terms to row, up to a relation or the end of the section.
func (p *lpParser) parseSum(row *draftRow) (err error) {
	for isFirst := true; p.token.kind != relationToken && !p.isAtSectionEnd(); isFirst = false {
		hasSign, isNegative := p.parseSigns()
		term, hasNumber := draftTerm{constantTerm, input.Decimal{Digits: "1"}}, p.token.kind == numberToken
		if !hasSign && !isFirst {
			return p.newSyntaxError("a sign or a relation")
		} else if hasNumber {
			if term.coefficient, err = parseNumber(p.token.text); err != nil {
				return err
			}
			p.advanceToken()
		}
		if p.isAtVariable() {
			term.variable = p.internVariable(p.token.text, p.token.line)
			p.advanceToken()
		} else if !hasNumber {
			return p.newSyntaxError("a term")
		}
		term.coefficient.Negative = isNegative
		row.terms = append(row.terms, term)
	}
	return nil
}

func (p *lpParser) parseSignedBound() (bound, error) {
	sign := ""
	if _, isNegative := p.parseSigns(); isNegative {
		sign = "-"
	}
	if p.token.kind != numberToken && !isInfinity(p.token.text) {
		return bound{}, p.newSyntaxError("a number")
	}
	b, err := parseBound(sign + p.token.text)
	if err == nil {
		p.advanceToken()
	}
	return b, err
}

func (p *lpParser) takeRelation() (Relation, error) {
	if p.token.kind != relationToken {
		return "", p.newSyntaxError("a relation such as <=")
	}
	defer p.advanceToken()
	return Relation(p.token.text), nil
}

// parseRightSide consumes a relation and a bound.
func (p *lpParser) parseRightSide(into *interval) error {
	relation, err := p.takeRelation()
	if err != nil {
		return err
	}
	b, err := p.parseSignedBound()
	if err != nil {
		return err
	}
	return into.setBound(relation, b)
}

func (r Relation) reverse() Relation {
	return map[Relation]Relation{AtMost: AtLeast, AtLeast: AtMost, Equal: Equal}[r]
}

// parseConstraint consumes "SUM <= 4", or the range "2 <= SUM <= 4".
func (p *lpParser) parseConstraint() error {
	row := draftRow{line: p.token.line}
	row.name = p.parseLabel()
	if err := p.parseSum(&row); err != nil {
		return err
	}
	if isConstant := len(row.terms) == 1 && row.terms[0].variable == constantTerm; isConstant {
		relation, err := p.takeRelation()
		left := bound{row.terms[0].coefficient.ToRat(0), false}
		row.terms = nil
		if err := cmp.Or(err, row.setBound(relation.reverse(), left), p.parseSum(&row)); err != nil {
			return err
		}
	}
	if err := p.parseRightSide(&row.interval); err != nil {
		return err
	} else if p.token.text == "-" && p.next.text == string(AtLeast) {
		return errors.New("indicator constraints are not supported")
	} else if p.token.kind != endOfFile && !p.token.startsLine && p.next.text != ":" {
		return fmt.Errorf("the right-hand side must be one number, but %v follows it", p.token)
	}
	p.rows = append(p.rows, row)
	return nil
}

// parseVariableBound consumes "x free", "x <= 4", "2 <= x" or "2 <= x <= 4".
func (p *lpParser) parseVariableBound() (err error) {
	var left bound
	var leftRelation Relation
	if p.token.kind != nameToken || isInfinity(p.token.text) {
		if left, err = p.parseSignedBound(); err != nil {
			return err
		} else if leftRelation, err = p.takeRelation(); err != nil {
			return err
		}
	}
	if p.token.kind != nameToken {
		return p.newSyntaxError("a variable")
	}
	v := p.takeVariable()
	if leftRelation != "" {
		if err := v.setBound(leftRelation.reverse(), left); err != nil || p.token.kind != relationToken {
			return err
		}
	} else if strings.EqualFold(p.token.text, "free") {
		v.interval = interval{}
		p.advanceToken()
		return nil
	}
	return p.parseRightSide(&v.interval)
}
