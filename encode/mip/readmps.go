package mip

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strings"

	"github.com/satchel/satchel/internal/input"
)

type mpsParser struct {
	*draft
	section       string
	objectiveName string
	rowByName     map[string]int // an index in rows, or one of the constants below
	relations     []Relation     // by row
	ranges        map[int]*big.Rat
	isInMarker    bool
	// The variables that the BOUNDS section names, and those that it gives a lower bound.
	hasBound, hasLowerBound map[int]bool
}

const objectiveRow, freeRow = -1, -2

// ReadMPS parses the MPS format, free or fixed, in which no name has a space. It is otherwise like ReadLP.
func ReadMPS(ctx context.Context, r io.Reader, name string) (*Program, error) {
	return readProgram(ctx, r, name, func(d *draft) error {
		p := mpsParser{
			draft: d, rowByName: map[string]int{}, ranges: map[int]*big.Rat{},
			hasBound: map[int]bool{}, hasLowerBound: map[int]bool{},
		}
		for p.section != "ENDATA" {
			if !p.Next() {
				return p.Errorf("the file does not end with ENDATA: it may be truncated")
			} else if p.Peek() == '*' {
				p.SkipLine()
			} else if err := p.parseLine(p.readFields()); err != nil {
				return p.ErrorAt(p.Line, err)
			}
		}
		p.applyDefaultsAndRanges()
		return nil
	})
}

// readFields returns the words of a line, up to a comment that starts with $ after the first two.
func (p *mpsParser) readFields() (fields []string) {
	const maxFieldCount = 8
	for p.NextOnLine() {
		if len(fields) == maxFieldCount || len(fields) > 1 && p.Peek() == '$' {
			p.SkipLine()
			break
		}
		fields = append(fields, string(p.ReadWord()))
	}
	return fields
}

func (p *mpsParser) parseLine(fields []string) error {
	title, isAlone := strings.ToUpper(fields[0]), len(fields) == 1
	switch {
	case title == "NAME" && p.section == "":
		p.section = title
		return nil
	case (title == "OBJSENSE" || title == "OBJNAME") && len(p.rowByName) == 0 && p.section != "ROWS":
		p.section, fields = title, fields[1:]
		if isAlone {
			return nil
		}
	case isAlone && slices.Contains([]string{"ROWS", "COLUMNS", "RHS", "RANGES", "BOUNDS", "ENDATA"}, title):
		p.section = title
		return nil
	case isAlone && !strings.HasPrefix(p.section, "OBJ"), title == "QSECTION", title == "QCMATRIX":
		return fmt.Errorf("the section %s is not supported", input.Quote([]byte(fields[0])))
	}
	switch p.section {
	case "OBJSENSE":
		sense := strings.ToUpper(fields[0])
		p.isMaximized = strings.HasPrefix(sense, "MAX")
		if !p.isMaximized && !strings.HasPrefix(sense, "MIN") {
			return fmt.Errorf("expected MIN or MAX, found %s", input.Quote([]byte(fields[0])))
		}
	case "OBJNAME":
		p.objectiveName = fields[0]
	case "ROWS":
		return p.parseRow(fields)
	case "COLUMNS":
		return p.parseColumn(fields)
	case "RHS", "RANGES":
		return p.visitPairs(fields[len(fields)%2:], p.setRowValue) // the name of the vector is optional
	case "BOUNDS":
		return p.parseVariableBound(fields)
	default:
		return fmt.Errorf("expected a section such as ROWS, found %s", input.Quote([]byte(fields[0])))
	}
	return nil
}

func (p *mpsParser) parseRow(fields []string) error {
	kind, name := strings.ToUpper(fields[0]), fields[len(fields)-1]
	relation, isConstraint := map[string]Relation{"L": AtMost, "G": AtLeast, "E": Equal}[kind]
	switch _, exists := p.rowByName[name]; {
	case len(fields) != 2 || !isConstraint && kind != "N":
		return errors.New("expected N, L, G or E, and a name without spaces")
	case exists:
		return fmt.Errorf("the row %s is declared twice", input.Quote([]byte(name)))
	case isConstraint:
		row := draftRow{name: name, line: p.Line}
		p.rowByName[name] = len(p.rows)
		err := row.setBound(relation, bound{value: new(big.Rat)})
		p.rows, p.relations = append(p.rows, row), append(p.relations, relation)
		return err
	case p.objectiveName == "" || p.objectiveName == name:
		p.rowByName[name], p.objectiveName, p.objective.line = objectiveRow, name, p.Line
	default:
		p.rowByName[name] = freeRow
	}
	return nil
}

// visitPairs calls visit with each row of fields that is not free, and the value after it.
func (p *mpsParser) visitPairs(fields []string, visit func(row int, value string) error) error {
	if len(fields) != 2 && len(fields) != 4 {
		return errors.New("expected a name without spaces, and one or two pairs of a row and a number")
	}
	for pair := range slices.Chunk(fields, 2) {
		row, exists := p.rowByName[pair[0]]
		if !exists {
			return fmt.Errorf("the row %s is not declared", input.Quote([]byte(pair[0])))
		} else if row == freeRow {
			continue
		} else if err := visit(row, pair[1]); err != nil {
			return err
		}
	}
	return nil
}

func (p *mpsParser) parseColumn(fields []string) error {
	if len(fields) == 3 && fields[1] == "'MARKER'" {
		p.isInMarker = fields[2] == "'INTORG'"
		if !p.isInMarker && fields[2] != "'INTEND'" {
			return fmt.Errorf("the marker %s is not supported", input.Quote([]byte(fields[2])))
		}
		return nil
	}
	variable := p.internVariable(fields[0], p.Line)
	p.variables[variable].isInteger = p.isInMarker
	return p.visitPairs(fields[1:], func(index int, value string) error {
		row := &p.objective
		if index != objectiveRow {
			row = &p.rows[index]
		}
		coefficient, err := parseNumber(value)
		row.terms = append(row.terms, draftTerm{variable, coefficient})
		return err
	})
}

func (p *mpsParser) setRowValue(row int, value string) error {
	b, err := parseBound(value)
	switch {
	case err != nil || row == objectiveRow && p.section == "RANGES":
		return err
	case row == objectiveRow: // the negated constant
		constant, err := parseNumber(value)
		constant.Negative = !constant.Negative
		p.objective.terms = append(p.objective.terms, draftTerm{constantTerm, constant})
		return err
	case p.section == "RHS":
		return p.rows[row].setBound(p.relations[row], b)
	case b.value == nil:
		return errors.New("a range must be finite")
	}
	p.ranges[row] = b.value
	return nil
}

// parseVariableBound parses a kind, the optional name of the bound set, a column, and the value if the kind has one.
func (p *mpsParser) parseVariableBound(fields []string) error {
	kind, value := strings.ToUpper(fields[0]), "inf"
	relation, hasValue := map[string]Relation{"UP": AtMost, "UI": AtMost, "LO": AtLeast, "LI": AtLeast, "FX": Equal}[kind]
	if !hasValue && !slices.Contains([]string{"FR", "MI", "PL", "BV"}, kind) {
		return fmt.Errorf("the kind of bound %s is not supported", input.Quote([]byte(kind)))
	}
	if _, isColumn := p.indexByName[fields[len(fields)-1]]; hasValue || len(fields) == 4 || !isColumn && len(fields) == 3 {
		value, fields = fields[len(fields)-1], fields[:len(fields)-1]
	}
	index, exists := p.indexByName[fields[len(fields)-1]]
	b, err := parseBound(value)
	if !exists || len(fields) < 2 || len(fields) > 3 || err != nil {
		return cmp.Or(err, errors.New("expected a kind of bound, a name, a column that is declared, and a number"))
	}
	v := &p.variables[index]
	p.hasBound[index] = true
	v.isInteger, v.isBinary = v.isInteger || kind == "UI" || kind == "LI", v.isBinary || kind == "BV"
	if kind == "FR" || kind == "MI" || relation == AtMost && b.isNegative && !p.hasLowerBound[index] {
		v.lower = nil
	}
	if kind == "FR" || kind == "PL" {
		v.upper = nil
	}
	if !hasValue {
		return nil
	}
	p.hasLowerBound[index] = p.hasLowerBound[index] || relation != AtMost
	return v.setBound(relation, b)
}

// applyDefaultsAndRanges makes each integer variable without a bound binary, as SCIP does, and widens the rows that
// have a range.
func (p *mpsParser) applyDefaultsAndRanges() {
	for i := range p.variables {
		p.variables[i].isBinary = p.variables[i].isBinary || p.variables[i].isInteger && !p.hasBound[i]
	}
	for i, width := range p.ranges {
		row, magnitude := &p.rows[i], new(big.Rat).Abs(width)
		extendsUp := p.relations[i] == AtLeast || p.relations[i] == Equal && width.Sign() > 0
		if extendsUp && row.lower != nil {
			row.upper = magnitude.Add(row.lower, magnitude)
		} else if !extendsUp && row.upper != nil {
			row.lower = magnitude.Sub(row.upper, magnitude)
		}
	}
}
