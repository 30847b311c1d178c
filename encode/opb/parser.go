package opb

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/internal/input"
)

// ErrUnsupported is wrapped by the error for a well-formed file whose numbers exceed 64-bit arithmetic.
// The Competition's answer to such a file is "s UNSUPPORTED".
var ErrUnsupported = errors.New("unsupported")

// maxUnusedVars limits the number of variables that the header declares and no statement uses.
const maxUnusedVars = 1 << 24

type parser struct {
	lexer
	file        *File
	isWBO       bool
	softCostSum int64
	// Scratch space for one statement.
	numbers []input.Decimal
	lits    []cnf.Lit
}

// Parse reads an OPB or WBO file without encoding it. The text can be compressed. name is the file name in messages.
func Parse(ctx context.Context, r io.Reader, name string) (*File, error) {
	text, err := input.Decode(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	defer text.Close()
	p := parser{lexer: lexer{Scanner: input.NewScanner(ctx, text, name)}, file: &File{varByName: map[string]cnf.Var{}}}
	for p.advanceToken(); p.token.kind != endOfFile; p.advanceToken() {
		line := p.token.line
		err := p.parseStatement()
		switch {
		case errors.Is(err, ErrUnsupported):
			return nil, p.ErrorAt(line, err)
		case err != nil:
			return nil, p.ErrorAt(p.token.line, err)
		case !p.token.isSymbol(";"):
			return nil, p.ErrorAt(line, p.newSyntaxError("; at the end of the statement"))
		}
	}
	if err := p.Err(); err != nil {
		return nil, err
	}
	if p.token.line == 0 && p.getHeaderCount("#constraint=") != 0 {
		return nil, fmt.Errorf("%s: has no objective and no constraint", name)
	}
	if err := p.applyHeader(name); err != nil {
		return nil, p.ErrorAt(p.headerLine, err)
	}
	return p.file, nil
}

// getHeaderCount returns the number after a key such as "#variable=", or -1.
func (p *parser) getHeaderCount(key string) int {
	i := slices.IndexFunc(p.header, func(word string) bool { return strings.TrimLeft(word, "*") == key })
	if i < 0 || i+1 == len(p.header) {
		return -1
	}
	count, err := strconv.Atoi(p.header[i+1])
	if err != nil {
		return -1
	}
	return count
}

// applyHeader compares the declared counts with the content, and adds the variables that are only declared.
func (p *parser) applyHeader(name string) error {
	f := p.file
	f.UsedVarCount = len(f.Names)
	addWarning := func(description string, declared, found int) {
		f.Warnings = append(f.Warnings, fmt.Sprintf("%s:%d: warning: the header declares %d %s, but the file has %d",
			name, p.headerLine, declared, description, found))
	}
	constraintCount := len(f.statements)
	if f.HasObjective && !p.isWBO {
		constraintCount--
	}
	if declared := p.getHeaderCount("#constraint="); declared >= 0 && declared != constraintCount {
		addWarning("constraints", declared, constraintCount)
	}
	declared := p.getHeaderCount("#variable=")
	if declared >= 0 && declared < len(f.Names) {
		addWarning("variables", declared, len(f.Names))
	}
	if _, maxIndex, indexed := f.ListIndices(); !indexed || maxIndex > declared {
		return nil
	}
	if declared-len(f.Names) > maxUnusedVars {
		return fmt.Errorf("the header declares %d variables, of which more than 2^24 are unused", declared)
	}
	for index := 1; index <= declared; index++ {
		p.internVar("x" + strconv.Itoa(index))
	}
	return nil
}

func (p *parser) internVar(name string) cnf.Var {
	v, known := p.file.varByName[name]
	if !known {
		v, name = cnf.Var(len(p.file.Names)), strings.Clone(name)
		p.file.varByName[name], p.file.Names = v, append(p.file.Names, name)
	}
	return v
}

func (p *parser) parseStatement() error {
	s := statement{line: p.token.line}
	for p.token.kind == labelToken {
		p.advanceToken()
	}
	switch {
	case p.token.kind == keywordToken:
		return p.parseKeywordStatement(s)
	case p.token.isSymbol("["):
		if err := p.parseSoftCost(&s); err != nil {
			return err
		}
	}
	if err := p.parseSum(&s); err != nil {
		return err
	}
	if p.token.kind != relationToken {
		return p.newSyntaxError("a relation such as >=")
	}
	s.relation = parseRelation(p.token.text)
	p.advanceToken()
	bound, err := p.parseNumber("the bound")
	if err != nil {
		return err
	}
	p.numbers = append(p.numbers, bound)
	_, err = p.addStatement(s)
	return err
}

func (p *parser) parseKeywordStatement(s statement) error {
	keyword := p.token.text
	switch {
	case keyword == "preserved:": // VeriPB's list of projected variables
		for p.advanceToken(); p.token.kind == nameToken; {
			p.advanceToken()
		}
		return nil
	case keyword != "min:" && keyword != "max:" && keyword != "soft:":
		return p.newSyntaxError(`a constraint, "min:", "max:" or "soft:"`)
	case p.file.HasObjective:
		return errors.New("a second objective")
	}
	p.file.HasObjective, p.isWBO = true, keyword == "soft:"
	p.advanceToken()
	if p.isWBO {
		return p.parseTopCost(s.line)
	}
	s.kind = objective
	if err := p.parseSum(&s); err != nil {
		return err
	}
	p.removeOversizedTerms(&s, keyword == "max:")
	decimals, err := p.addStatement(s)
	if err != nil {
		return err
	}
	p.file.setUnits(&s, decimals, keyword == "max:")
	return nil
}

func (p *parser) parseTopCost(line int) error {
	if p.token.isSymbol(";") {
		return nil
	}
	top, err := p.parseCost("the top cost")
	if errors.Is(err, ErrUnsupported) { // no supported sum of costs reaches it
		return nil
	}
	p.file.top, p.file.topLine = top, line
	return err
}

func (p *parser) parseSoftCost(s *statement) (err error) {
	if !p.isWBO {
		return errors.New(`a soft constraint needs a "soft:" line before it`)
	}
	p.advanceToken()
	s.kind = softConstraint
	s.cost, err = p.parseCost("the cost")
	switch {
	case err != nil:
		return err
	case !p.token.isSymbol("]"):
		return p.newSyntaxError("] after the cost")
	case p.softCostSum > math.MaxInt64-s.cost:
		return fmt.Errorf("%w: the costs of the soft constraints add up to more than 2^63-1", ErrUnsupported)
	}
	p.softCostSum += s.cost
	p.advanceToken()
	return nil
}

func (p *parser) parseCost(description string) (int64, error) {
	number, err := p.parseNumber(description)
	if err != nil {
		return 0, err
	}
	if number.Negative || number.DecimalPlaces() > 0 {
		return 0, fmt.Errorf("%s must be a non-negative integer", description)
	}
	cost, ok := number.ScaleToInteger(0)
	if !ok || cost > math.MaxInt64 {
		return 0, fmt.Errorf("%w: %s is above 2^63-1", ErrUnsupported, description)
	}
	return int64(cost), nil
}

func (p *parser) isAtSign() bool { return p.token.isSymbol("+") || p.token.isSymbol("-") }

// parseSigns consumes one sign, or two as in "+ -3", and reports whether they negate.
func (p *parser) parseSigns() (negative bool) {
	for i := 0; i < 2 && p.isAtSign(); i++ {
		negative = negative != (p.token.text == "-")
		p.advanceToken()
	}
	return negative
}

func (p *parser) parseNumber(description string) (input.Decimal, error) {
	negative := p.parseSigns()
	number, ok := input.ParseDecimal(p.token.text)
	if !ok || p.token.kind != numberToken {
		return number, p.newSyntaxError("a number as " + description)
	}
	p.advanceToken()
	number.Negative = negative && number.Digits != ""
	return number, nil
}

// parseSum consumes terms. It leaves their coefficients in p.numbers.
func (p *parser) parseSum(s *statement) error {
	s.firstTerm, p.numbers = p.file.factors.Len(), p.numbers[:0]
	for p.token.kind != endOfFile && p.token.kind != relationToken && !p.token.isSymbol(";") {
		if err := p.parseTerm(s.kind == objective); err != nil {
			return err
		}
	}
	return nil
}

func (p *parser) isAtLiteral() bool { return p.token.kind == nameToken || p.token.isSymbol("~") }

// parseTerm consumes a sign, a coefficient and a product of literals, each of which may be absent.
func (p *parser) parseTerm(allowConstant bool) (err error) {
	negative := p.parseSigns()
	coefficient, hasCoefficient := input.Decimal{Digits: "1"}, !p.isAtLiteral()
	if hasCoefficient {
		coefficient, err = p.parseNumber("the coefficient")
		if err != nil {
			return err
		}
	}
	coefficient.Negative = negative
	isConstant := allowConstant && (p.isAtSign() || p.token.isSymbol(";"))
	if hasCoefficient && p.token.isSymbol("*") {
		p.advanceToken()
	}
	p.lits = p.lits[:0]
	for needsFactor := !isConstant; needsFactor || p.isAtLiteral(); {
		needsFactor, err = p.parseFactor()
		if err != nil {
			return err
		}
	}
	if len(p.file.Names) > cnf.MaxVars || len(p.file.factors.Lits()) > math.MaxInt32 {
		return errors.New("the file has more than 2^28 variables or 2^31 literals")
	}
	p.numbers = append(p.numbers, coefficient)
	p.file.factors.Add(p.lits...)
	return nil
}

// parseFactor consumes a literal, and reports whether a multiplication sign followed.
func (p *parser) parseFactor() (multiplied bool, err error) {
	negated := p.token.isSymbol("~")
	if negated {
		p.advanceToken()
	}
	if p.token.kind != nameToken {
		return false, p.newSyntaxError("a variable such as x1")
	}
	name := p.token
	p.lits = append(p.lits, p.internVar(name.text).Lit(!negated))
	p.advanceToken()
	switch {
	case p.token.isSymbol("-") && !p.token.followsSpace:
		return false, fmt.Errorf("the - after %v may be a minus sign or part of the name: put a space before a minus sign",
			name)
	case !p.token.isSymbol("*"):
		return false, nil
	case p.token.followsSpace || p.remainder == "":
		return false, fmt.Errorf("the * after %v may start a comment or multiply: put a comment on its own line, "+
			"and write a product without *", name)
	}
	p.advanceToken()
	return true, nil
}

func (p *parser) getMaxDecimalPlaces() (decimals int) {
	for _, number := range p.numbers {
		decimals = max(decimals, number.DecimalPlaces())
	}
	return decimals
}

// addStatement scales the statement's numbers to integers, and returns the decimal exponent of that scale. The last
// number of a constraint is its bound.
func (p *parser) addStatement(s statement) (decimals int, err error) {
	f := p.file
	s.endTerm, decimals = f.factors.Len(), p.getMaxDecimalPlaces()
	var magnitudeSum uint64
	for i, number := range p.numbers {
		isBound := i == s.endTerm-s.firstTerm
		magnitude, ok := number.ScaleToInteger(decimals)
		if !ok || magnitude > math.MaxInt64 || !isBound && magnitudeSum+magnitude > math.MaxInt64 {
			return 0, describeOverflow(decimals)
		}
		value := int64(magnitude)
		if number.Negative {
			value = -value
		}
		if isBound {
			s.bound = value
		} else {
			magnitudeSum, f.coefficients = magnitudeSum+magnitude, append(f.coefficients, value)
		}
	}
	f.statements = append(f.statements, s)
	return decimals, nil
}

func describeOverflow(decimals int) error {
	const cause = "the bound, or the sum of the magnitudes of the coefficients, is above 2^63-1"
	if decimals > 0 {
		return fmt.Errorf("%w: scaled to integers by 10^%d, %s", ErrUnsupported, decimals, cause)
	}
	return fmt.Errorf("%w: %s", ErrUnsupported, cause)
}
