package checker

import (
	"strconv"

	"github.com/satchel/satchel/encode/cnf"
)

// nameTable maps the names of the variables to their literals.
type nameTable struct {
	byName map[string]literal
	// byNumber is a cache for the names x1, x2, ... and y1, y2, ...; an entry is 0 or the negative literal.
	byNumber [2][]literal
	// maxCachedNumber limits the memory of byNumber. A name with a lower number is not in byName.
	maxCachedNumber int
}

// splitName returns the index of the prefix x or y and the number after it, or false if name has another form.
func (t *nameTable) splitName(name []byte) (prefix, number int, ok bool) {
	const maxLength = 10
	if len(name) < 2 || len(name) > maxLength || name[0]-'x' > 1 || name[1] == '0' {
		return 0, 0, false
	}
	for _, digit := range name[1:] {
		if digit-'0' > 9 {
			return 0, 0, false
		}
		number = 10*number + int(digit-'0')
	}
	return int(name[0] - 'x'), number, number <= t.maxCachedNumber
}

// getNamedLiteral returns the positive literal of a variable, which it creates on first use.
func (c *checker) getNamedLiteral(name []byte) literal {
	if prefix, number, ok := c.splitName(name); ok {
		return c.getNumberedLiteral(prefix, number)
	}
	l, exists := c.byName[string(name)]
	if !exists {
		l = c.createVariable()
		c.byName[string(name)] = l
	}
	return l
}

func (c *checker) getNumberedLiteral(prefix, number int) literal {
	cache := &c.byNumber[prefix]
	if number >= len(*cache) {
		*cache = append(*cache, make([]literal, number+1-len(*cache))...)
	}
	if (*cache)[number] == 0 {
		(*cache)[number] = c.createVariable().negate()
	}
	return (*cache)[number].negate()
}

func (c *checker) createVariable() literal {
	c.positions = append(c.positions, 0)
	return c.addVariable()
}

// getInputLiteral returns the literal for one of the formula.
func (c *checker) getInputLiteral(l cnf.Lit) (mapped literal) {
	switch number := int(l.Var()) + 1; {
	case c.origin.Names != nil:
		mapped = c.getNamedLiteral([]byte(c.origin.Names[l.Var()]))
	case number <= c.maxCachedNumber:
		mapped = c.getNumberedLiteral(0, number)
	default:
		mapped = c.getNamedLiteral([]byte("x" + strconv.Itoa(number)))
	}
	if !l.IsPos() {
		return mapped.negate()
	}
	return mapped
}

// isLiteral reports whether word can be a literal of a pol step, whose operators have one character.
func isLiteral(word []byte) bool {
	return len(word) > 1 && (word[0] == '~' || word[0] == '_' || word[0]|0x20-'a' < 26)
}

// readLiteral reads a name, with ~ before it for its negation.
func (c *checker) readLiteral() (l literal) {
	switch {
	case !isLiteral(c.word) && (len(c.word) != 1 || c.word[0]|0x20-'a' >= 26):
		c.rejectWord("a literal")
	case c.word[0] == '~':
		l = c.getNamedLiteral(c.word[1:]).negate()
	default:
		l = c.getNamedLiteral(c.word)
	}
	c.advance()
	return l
}
