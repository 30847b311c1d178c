package mip

import (
	"slices"
	"strings"

	"github.com/satchel/satchel/internal/input"
)

type tokenKind uint8

const (
	endOfFile tokenKind = iota
	numberToken
	nameToken
	relationToken // its text is a Relation
	symbolToken
)

type token struct {
	kind       tokenKind
	text       string
	line       int
	startsLine bool
}

func (t token) String() string {
	if t.kind == endOfFile {
		return "the end of the file, which may be truncated"
	}
	return input.Quote([]byte(t.text))
}

// lpLexer splits an LP file into tokens, with one token of lookahead. Operators need no white space around them.
type lpLexer struct {
	scanner     *input.Scanner
	token, next token
	remainder   string // the unconsumed suffix of the current word
}

func (l *lpLexer) advanceToken() {
	l.token = l.next
	for l.remainder == "" || l.remainder[0] == '\\' {
		if l.remainder != "" {
			l.scanner.SkipLine()
		}
		if !l.scanner.Next() {
			l.next, l.remainder = token{line: l.token.line}, ""
			return
		}
		l.remainder = string(l.scanner.ReadLongWord(maxWordBytes))
	}
	kind, length := scanToken(l.remainder)
	l.next = token{kind, l.remainder[:length], l.scanner.Line, l.scanner.Line != l.token.line}
	l.remainder = l.remainder[length:]
	switch {
	case kind != relationToken:
	case strings.Contains(l.next.text, "<"):
		l.next.text = string(AtMost)
	case strings.Contains(l.next.text, ">"):
		l.next.text = string(AtLeast)
	default:
		l.next.text = string(Equal)
	}
}

const digits, nameDelimiters = "0123456789", `+-:<=>\*^`

func countPrefix(text, characters string) int {
	return len(text) - len(strings.TrimLeft(text, characters))
}

// scanToken returns the kind and the length of the first token of a word.
func scanToken(word string) (kind tokenKind, length int) {
	switch {
	case strings.IndexByte(digits+".", word[0]) >= 0:
		length = countPrefix(word, digits+".")
		if rest := word[length:]; len(rest) > 1 && rest[0]|0x20 == 'e' {
			signLength := min(countPrefix(rest[1:], "+-"), 1)
			if digitCount := countPrefix(rest[1+signLength:], digits); digitCount > 0 {
				length += 1 + signLength + digitCount
			}
		}
		return numberToken, length
	case strings.IndexByte("<=>", word[0]) >= 0:
		if len(word) > 1 && (word[1] == '=' || word[0] == '=' && strings.IndexByte("<>", word[1]) >= 0) {
			return relationToken, 2
		}
		return relationToken, 1
	case strings.IndexByte(nameDelimiters+"[]", word[0]) >= 0:
		return symbolToken, 1
	}
	for depth := 0; length < len(word); length++ { // Gurobi writes names such as x[1,-2]
		if character := word[length]; character == '[' {
			depth++
		} else if character == ']' {
			depth--
		} else if depth <= 0 && strings.IndexByte(nameDelimiters, character) >= 0 {
			break
		}
	}
	return nameToken, length
}

type section uint8

const (
	noSection section = iota
	minimizeSection
	maximizeSection
	constraintSection
	boundSection
	generalSection
	binarySection
	unsupportedSection
	endSection
)

// findSection returns the section that word starts, and the number of words in its title. next is the following word.
func findSection(word, next string) (s section, wordCount int) {
	switch strings.ToLower(word) {
	case "minimize", "minimise", "minimum", "min":
		return minimizeSection, 1
	case "maximize", "maximise", "maximum", "max":
		return maximizeSection, 1
	case "st", "st.", "s.t.":
		return constraintSection, 1
	case "subject", "such", "lazy", "user":
		if slices.Contains([]string{"to", "that", "constraints", "cuts"}, strings.ToLower(next)) {
			return constraintSection, 2
		}
	case "bounds", "bound":
		return boundSection, 1
	case "general", "generals", "gen", "integer", "integers":
		if strings.EqualFold(next, "constraints") {
			return unsupportedSection, 2
		}
		return generalSection, 1
	case "binary", "binaries", "bin":
		return binarySection, 1
	case "semi", "semis", "sos":
		return unsupportedSection, 1
	case "end":
		return endSection, 1
	}
	return noSection, 0
}

// getSection returns the section that starts at the current token. A title starts a line, and is not a label.
func (l *lpLexer) getSection() (s section, wordCount int) {
	if l.token.kind != nameToken || !l.token.startsLine || l.next.text == ":" {
		return noSection, 0
	}
	return findSection(l.token.text, l.next.text)
}

func (l *lpLexer) isAtSectionEnd() bool {
	s, _ := l.getSection()
	return s != noSection || l.token.kind == endOfFile
}
