package opb

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/satchel/satchel/internal/input"
)

type tokenKind uint8

const (
	endOfFile tokenKind = iota
	numberToken
	nameToken    // a variable; without a leading ~
	keywordToken // a name and a colon, in lower case
	labelToken   // @name
	relationToken
	symbolToken // one of + - * ~ ; [ ], or an unexpected character
)

type token struct {
	kind         tokenKind
	text         string
	line         int
	followsSpace bool // white space precedes it
}

func (t token) isSymbol(text string) bool { return t.kind == symbolToken && t.text == text }

func (t token) String() string {
	if t.kind == endOfFile {
		return "the end of the file, which may be truncated"
	}
	return input.Quote([]byte(t.text))
}

// lexer splits the scanner's words into tokens. Operators need no white space around them.
type lexer struct {
	*input.Scanner
	token     token
	remainder string // the unconsumed suffix of the current word
	wordLine  int    // the line number of the last word
	// header has the words of the first comment that declares counts.
	header     []string
	headerLine int
}

// advanceToken moves to the next token. A * starts a comment at the start of a line, or after a statement.
func (l *lexer) advanceToken() {
	afterStatement := l.token.isSymbol(";")
	if afterStatement && strings.HasPrefix(l.remainder, "*") {
		l.remainder = ""
		l.SkipLine()
	}
	followsSpace := l.remainder == ""
	for l.remainder == "" {
		if !l.Next() {
			l.token = token{kind: endOfFile, line: l.token.line}
			return
		}
		if l.Peek() == '*' && (afterStatement || l.Line != l.wordLine) {
			l.skipComment()
		} else {
			l.remainder, l.wordLine = string(l.ReadLongWord(maxWordBytes)), l.Line
		}
	}
	kind, length := scanToken(l.remainder)
	l.token = token{kind, l.remainder[:length], l.wordLine, followsSpace}
	l.remainder = l.remainder[length:]
	if kind == keywordToken {
		l.token.text = strings.ToLower(l.token.text)
	}
}

const (
	maxWordBytes   = 1 << 30 // a statement may be written without any white space
	maxHeaderWords = 32
)

func (l *lexer) skipComment() {
	if l.headerLine == 0 && l.token.line == 0 {
		var words []string
		for len(words) < maxHeaderWords && l.NextOnLine() {
			words = append(words, strings.Fields(strings.ReplaceAll(string(l.ReadWord()), "=", "= "))...)
		}
		if strings.Contains(strings.Join(words, " "), "#variable=") {
			l.header, l.headerLine = words, l.Line
		}
	}
	l.SkipLine()
}

// scanToken returns the kind and length of the token that starts a non-empty text.
func scanToken(text string) (tokenKind, int) {
	first, size := utf8.DecodeRuneInString(text)
	switch {
	case input.IsDigits(text[:1]) || first == '.' && len(text) > 1 && input.IsDigits(text[1:2]):
		return numberToken, scanNumber(text)
	case first == '@' && len(text) > 1:
		return labelToken, 1 + scanName(text[1:])
	case unicode.IsLetter(first) || first == '_' || first == '"':
		length := scanName(text)
		if length == 0 {
			return symbolToken, size
		}
		if strings.HasPrefix(text[length:], ":") {
			return keywordToken, length + 1
		}
		return nameToken, length
	}
	for _, length := range []int{2, size} {
		if length <= len(text) && parseRelation(text[:length]) != 0 {
			return relationToken, length
		}
	}
	return symbolToken, size
}

func parseRelation(text string) relation {
	switch text {
	case ">=", "≥":
		return greater | equal
	case "<=", "≤":
		return less | equal
	case "=", "==":
		return equal
	case "!=", "≠":
		return less | greater
	case ">":
		return greater
	case "<":
		return less
	}
	return 0
}

// scanNumber returns the length of a number. An exponent must end the word or precede * ; ], since e1 can be a name.
func scanNumber(text string) int {
	length := len(text) - len(strings.TrimLeft(text, "0123456789."))
	rest := text[length:]
	if len(rest) < 2 || rest[0]|0x20 != 'e' {
		return length
	}
	signLength := 0
	if rest[1] == '+' || rest[1] == '-' {
		signLength = 1
	}
	after := strings.TrimLeft(rest[1+signLength:], "0123456789")
	if len(after) < len(rest)-1-signLength && (after == "" || after[0] == '*' || after[0] == ';' || after[0] == ']') {
		return len(text) - len(after)
	}
	return length
}

// scanName returns the length of a name. Within balanced brackets or double quotes, it may have any character
// but a semicolon. Outside them it has letters, digits and _ . $ # @ ^ ', and - after an underscore.
func scanName(text string) (length int) {
	depth, quoted := 0, false
	for i, r := range text {
		switch {
		case r == ';':
			return length
		case r == '"':
			quoted = !quoted
		case quoted:
		case r == '[' || r == '{' || r == '(':
			depth++
		case depth > 0 && (r == ']' || r == '}' || r == ')'):
			depth--
		case depth > 0, unicode.IsLetter(r), unicode.IsDigit(r), strings.ContainsRune("_.$#@^'", r):
		case r == '-' && i > 0 && text[i-1] == '_':
		default:
			return length
		}
		if depth == 0 && !quoted {
			length = i + utf8.RuneLen(r)
		}
	}
	return length
}

func (l *lexer) newSyntaxError(expected string) error {
	return fmt.Errorf("expected %s, found %v", expected, l.token)
}
