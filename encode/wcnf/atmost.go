package wcnf

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/internal/input"
)

// AtMost is a hard constraint of PySAT's WCNF+ format: the weights of the true literals sum to at most Bound.
type AtMost struct {
	Lits    []cnf.Lit
	Weights []int64 // one for each literal; non-negative, with a sum below 2^63
	Bound   int64
}

// Holds reports whether m satisfies the constraint.
func (c *AtMost) Holds(m cnf.Model) bool {
	var sum int64
	for i, l := range c.Lits {
		if m.Holds(l) {
			sum += c.Weights[i]
		}
	}
	return sum <= c.Bound
}

// sumWeights returns the total weight, or an error if the weights are invalid.
func (c *AtMost) sumWeights() (sum int64, err error) {
	if len(c.Weights) != len(c.Lits) {
		return 0, fmt.Errorf("an at-most constraint has %d weights for %d literals", len(c.Weights), len(c.Lits))
	}
	for _, weight := range c.Weights {
		if weight < 0 || sum > math.MaxInt64-weight {
			return 0, fmt.Errorf("at-most weights must be non-negative, with a sum below 2^63; got weight %d", weight)
		}
		sum += weight
	}
	return sum, nil
}

func (c *AtMost) appendText(line []byte) []byte {
	weighted := slices.ContainsFunc(c.Weights, func(weight int64) bool { return weight != 1 })
	if weighted {
		line = append(line, " w"...)
	}
	for i, l := range c.Lits {
		line = append(line, ' ')
		if weighted {
			line = fmt.Appendf(line, "%d*", c.Weights[i])
		}
		line = fmt.Append(line, l)
	}
	return fmt.Appendf(line, " <= %d\n", c.Bound)
}

func isRelation(word []byte) bool { return string(word) == "<=" || string(word) == ">=" }

// parseWeightedAtMost parses the rest of a line such as "h w 2*1 3*-2 <= 4", after the w.
func (p *parser) parseWeightedAtMost() error {
	var weights []int64
	for p.NextOnLine() {
		word := p.ReadWord()
		if isRelation(word) {
			return p.endAtMost(word, weights)
		}
		weightText, literalText, _ := bytes.Cut(word, []byte("*"))
		weight, weightErr := strconv.ParseInt(string(weightText), 10, 64)
		n, literalErr := strconv.Atoi(string(literalText))
		if weightErr != nil || literalErr != nil || n == 0 || n > cnf.MaxVars || n < -cnf.MaxVars {
			return p.Errorf("expected a term WEIGHT*LITERAL, found %s", input.Quote(word))
		}
		p.lits, weights = append(p.lits, cnf.FromDimacs(n)), append(weights, weight)
	}
	return p.Errorf(`the weighted constraint does not end with "<= BOUND"`)
}

// endAtMost parses the bound after a relation, and adds the constraint over the literals of the current clause.
func (p *parser) endAtMost(relation []byte, weights []int64) error {
	atLeast := relation[0] == '>'
	if !p.hard && !p.header.plain {
		return p.Errorf("a cardinality constraint must be hard: start it with h or the top weight")
	}
	if !p.NextOnLine() {
		return p.Errorf("the line ends before the constraint's bound: the file may be truncated")
	}
	word := p.ReadWord()
	bound, err := strconv.ParseInt(string(word), 10, 64)
	if err != nil {
		return p.Errorf("expected a 64-bit integer as the bound, found %s", input.Quote(word))
	}
	// Some writers add DIMACS's terminator. Anything else would be misread as the next clause.
	for p.NextOnLine() && p.Peek()|0x20 != 'c' {
		if word := p.ReadWord(); string(word) != "0" {
			return p.Errorf("expected the end of the line after the bound, found %s", input.Quote(word))
		}
	}
	c := AtMost{slices.Clone(p.lits), weights, bound}
	sum, err := c.sumWeights()
	if err != nil {
		return p.ErrorAt(p.startLine, err)
	}
	if atLeast {
		c.Lits, c.Bound = cnf.Negate(c.Lits), sum-max(bound, 0)
	}
	p.formula.growNumVars(c.Lits)
	p.formula.AtMosts = append(p.formula.AtMosts, c)
	if p.lines != nil {
		p.lines.AtMosts = append(p.lines.AtMosts, p.startLine)
	}
	p.inClause, p.lits = false, p.lits[:0]
	return nil
}
