package wcnf

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"regexp"
)

// Origin describes the file of a formula, which determines the variable names and the constraint numbers in a proof.
// The zero value describes the output of Formula.Write.
type Origin struct {
	Lines      Lines    // empty if the file has the order of Formula.Write
	Names      []string // by variable; nil for x1, x2 and so on
	Offset     int64    // the value of the file's objective at cost 0
	IsDecision bool     // the file has no objective
}

// StatementKind is the field of a Formula that holds a statement.
type StatementKind uint8

// The kinds, in the order of Formula.Write.
const (
	HardClause StatementKind = iota
	AtMostConstraint
	SoftClause
)

// Validate returns an error unless o can describe f.
func (o *Origin) Validate(f *Formula) error {
	lines := &o.Lines
	hasLines := len(lines.Hard)+len(lines.AtMosts)+len(lines.Soft) > 0
	switch {
	case hasLines && (len(lines.Hard) != f.Hard.Len() || len(lines.AtMosts) != len(f.AtMosts) ||
		len(lines.Soft) != f.Soft.Len()):
		return errors.New("Origin.Lines must be empty, or have a line for each clause and constraint")
	case o.Names != nil && len(o.Names) != f.NumVars:
		return errors.New("Origin.Names must be nil, or have a name for each variable")
	case o.IsDecision && f.Soft.Len() > 0:
		return errors.New("Origin.IsDecision is set, but the formula has soft clauses")
	}
	pattern, isUsed := regexp.MustCompile(`^[a-zA-Z][-\w\[\]{}^]+$`), make(map[string]bool, len(o.Names))
	for _, name := range o.Names {
		if isUsed[name] || !pattern.MatchString(name) {
			return fmt.Errorf("Origin.Names must be distinct and match %v, got %q", pattern, name)
		}
		isUsed[name] = true
	}
	return nil
}

// IterateStatements yields the kind and the index of each clause and constraint of f, in the order of the file.
func (o *Origin) IterateStatements(f *Formula) iter.Seq2[StatementKind, int] {
	return func(yield func(StatementKind, int) bool) {
		counts := [...]int{f.Hard.Len(), len(f.AtMosts), f.Soft.Len()}
		lines := [...][]int{o.Lines.Hard, o.Lines.AtMosts, o.Lines.Soft}
		var next [len(counts)]int
		for range counts[0] + counts[1] + counts[2] {
			first, firstLine := HardClause, math.MaxInt
			for kind, index := range next {
				line := 0
				if index < len(lines[kind]) {
					line = lines[kind][index]
				}
				if index < counts[kind] && line < firstLine {
					first, firstLine = StatementKind(kind), line
				}
			}
			if !yield(first, next[first]) {
				return
			}
			next[first]++
		}
	}
}
