package wcnf

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/internal/input"
)

// SyntaxError is an error at a line of a file. It prints as FILE:LINE: cause.
type SyntaxError = input.Error

// ReadFile is Read on the file at path, or on standard input for "-".
func ReadFile(ctx context.Context, path string) (f *Formula, warnings []string, err error) {
	file, err := input.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	return Read(ctx, file, input.GetDisplayName(path))
}

// Read parses the 2022 WCNF format, the older one with or without a top weight, PySAT's WCNF+, or plain CNF, whose
// clauses are all soft with weight 1. Decimal weights are scaled to integers: see Formula.Decimals. The text can be
// compressed. name is the file name in messages. Warnings report header counts that differ from the content.
func Read(ctx context.Context, r io.Reader, name string) (f *Formula, warnings []string, err error) {
	return ReadWithOptions(ctx, r, name, ReadOptions{})
}

// Lines has the line on which each clause and constraint of a file starts.
type Lines struct{ Hard, Soft, AtMosts []int }

// ReadOptions configures ReadWithOptions.
type ReadOptions struct {
	Lines    *Lines // filled in, unless nil
	PlainCNF bool   // clauses have no weights, unless there is a "p wcnf" header
	IsPlain  *bool  // if not nil, receives whether the file is plain CNF
}

// ReadWithOptions is Read with options.
func ReadWithOptions(
	ctx context.Context, r io.Reader, name string, options ReadOptions,
) (f *Formula, warnings []string, err error) {
	text, err := input.Decode(r)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", name, err)
	}
	defer text.Close()
	p := parser{Scanner: input.NewScanner(ctx, text, name), formula: new(Formula), lines: options.Lines}
	p.header = header{plain: options.PlainCNF, integerTop: noTop}
	if err := p.parseFile(); err != nil {
		return nil, nil, err
	}
	if options.IsPlain != nil {
		*options.IsPlain = p.header.plain
	}
	return p.formula, p.applyHeader(name), nil
}

// header is the "p" line of the older formats.
type header struct {
	line          int // 0 if there is none
	vars, clauses uint64
	plain         bool // "p cnf": clauses have no weights
	top           *input.Decimal
	integerTop    uint64 // the minimum integer weight of a hard clause, or noTop
}

type parser struct {
	*input.Scanner
	formula      *Formula
	lines        *Lines
	header       header
	weightSum    uint64
	decimalsLine int // the line of the weight that set formula.Decimals

	// The clause being read. It may span lines.
	inClause       bool
	hard           bool
	weight         uint64 // times 10^weightDecimals
	weightDecimals int
	startLine      int
	lits           []cnf.Lit
}

func (p *parser) parseFile() error {
	for {
		p.scanPlainClauses()
		if !p.Next() {
			break
		}
		var err error
		switch first := p.Peek(); {
		case first == 'c' || first == 'C':
			p.SkipLine()
		case p.inClause:
			err = p.parseLiteral(p.ReadWord())
		case first == 'p' || first == 'P':
			err = p.parseHeader()
		case first == '%':
			return p.parseTrailer()
		default:
			err = p.beginClause(p.ReadWord())
		}
		if err != nil {
			return err
		}
	}
	if p.inClause {
		return p.ErrorAt(p.startLine, errors.New("the last clause does not end with 0: the file may be truncated"))
	}
	return p.Err()
}

// parseTrailer parses the "%" and "0" that end a SATLIB file. Any other data is an error, so no clause is ignored.
func (p *parser) parseTrailer() error {
	for p.Next() {
		if first := p.Peek(); first == 'c' || first == 'C' {
			p.SkipLine()
		} else if word := p.ReadWord(); string(word) != "%" && string(word) != "0" {
			return p.Errorf("%s follows the end mark %%; comments start with c", input.Quote(word))
		}
	}
	return p.Err()
}

func (p *parser) parseHeader() error {
	const expected = `the header must be "p wcnf VARIABLES CLAUSES [TOP]" or "p cnf VARIABLES CLAUSES"`
	if word := p.ReadWord(); len(word) != 1 {
		return p.Errorf("expected a weight or h, found %s", input.Quote(word))
	}
	switch {
	case p.header.line != 0:
		return p.Errorf("a second header; the first is on line %d", p.header.line)
	case p.formula.NumClauses()+len(p.formula.AtMosts) > 0:
		return p.Errorf("the header comes after the first clause")
	case !p.NextOnLine():
		return p.Errorf(expected)
	}
	format := strings.TrimSuffix(strings.ToLower(string(p.ReadWord())), "+")
	h := header{line: p.Line, plain: format == "cnf", integerTop: noTop}
	hasWord := func() bool { return p.NextOnLine() && p.Peek() != 'c' }
	for _, count := range []*uint64{&h.vars, &h.clauses} {
		if format != "wcnf" && !h.plain || !hasWord() {
			return p.Errorf(expected)
		}
		word := p.ReadWord()
		n, err := strconv.ParseUint(string(word), 10, 64)
		if err != nil {
			return p.Errorf("%s in the header is not an integer below 2^64", input.Quote(word))
		}
		*count = n
	}
	if !h.plain && hasWord() {
		if word := p.ReadWord(); !h.setTop(word) {
			return p.Errorf("the top weight %s in the header is not a non-negative number", input.Quote(word))
		}
	}
	if hasWord() {
		return p.Errorf(expected)
	}
	if h.vars > cnf.MaxVars {
		return p.Errorf("the header declares %d variables; the limit is 2^28", h.vars)
	}
	p.header = h
	return nil
}

func (p *parser) beginClause(word []byte) error {
	p.inClause, p.startLine = true, p.Line
	if p.header.plain {
		p.hard, p.weight = false, 1
		return p.parseLiteral(word)
	}
	return p.parseWeight(word)
}

func (p *parser) parseLiteral(word []byte) error {
	n, err := strconv.ParseInt(string(word), 10, 64)
	switch {
	case isRelation(word):
		return p.endAtMost(word, slices.Repeat([]int64{1}, len(p.lits)))
	case string(word) == "w" && len(p.lits) == 0:
		return p.parseWeightedAtMost()
	case errors.Is(err, strconv.ErrSyntax) && p.startLine != p.Line:
		return p.Errorf("expected a literal, found %s: the clause from line %d has not ended with 0",
			input.Quote(word), p.startLine)
	case errors.Is(err, strconv.ErrSyntax):
		return p.Errorf("expected a literal, found %s", input.Quote(word))
	case n > cnf.MaxVars || n < -cnf.MaxVars:
		return p.Errorf("literal %s exceeds the limit of 2^28 variables", input.Quote(word))
	case n == 0:
		return p.endClause()
	case len(p.lits) >= MaxLiterals:
		return p.ErrorAt(p.startLine, errTooLarge)
	}
	p.lits = append(p.lits, cnf.FromDimacs(int(n)))
	return nil
}

func (p *parser) endClause() error {
	if p.formula.NumClauses() >= MaxClauses || p.formula.NumLiterals()+len(p.lits) > MaxLiterals {
		return p.ErrorAt(p.startLine, errTooLarge)
	}
	if p.hard {
		p.formula.AddClause(p.lits...)
	} else if err := p.addSoftClause(); err != nil {
		return p.ErrorAt(p.startLine, err)
	}
	if p.lines != nil && p.hard {
		p.lines.Hard = append(p.lines.Hard, p.startLine)
	} else if p.lines != nil {
		p.lines.Soft = append(p.lines.Soft, p.startLine)
	}
	p.inClause, p.lits = false, p.lits[:0]
	return nil
}

// applyHeader adds the variables that are only declared, and returns a warning for each header count that is wrong.
func (p *parser) applyHeader(name string) (warnings []string) {
	h := p.header
	if h.line == 0 {
		return nil
	}
	addWarning := func(itemName string, declared uint64, found int) {
		warnings = append(warnings, fmt.Sprintf("%s:%d: warning: the header declares %d %s, but the file has %d",
			name, h.line, declared, itemName, found))
	}
	if uint64(p.formula.NumVars) > h.vars {
		addWarning("variables", h.vars, p.formula.NumVars)
	}
	if count := p.formula.NumClauses() + len(p.formula.AtMosts); uint64(count) != h.clauses {
		addWarning("clauses", h.clauses, count)
	}
	p.formula.NumVars = max(p.formula.NumVars, int(h.vars))
	return warnings
}
