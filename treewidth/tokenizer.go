package treewidth

import (
	"cmp"
	"slices"
	"strings"

	"github.com/satchel/satchel/internal/input"
)

// tokenizer splits the words of a scanner at punctuation, and skips comments. A quoted string is one token.
type tokenizer struct {
	*input.Scanner
	punctuation      string   // each of its bytes is a token
	lineComments     []string // the prefixes of a token that start a comment
	hasBlockComments bool
	rest             string // the unread part of the current word
}

// maxWordBytes limits a word, which may be a whole file without spaces.
const maxWordBytes = 1 << 28

func (t *tokenizer) readNextWord() bool {
	hasWord := t.Next()
	t.rest = ""
	if hasWord {
		t.rest = string(t.ReadLongWord(maxWordBytes))
	}
	return hasWord
}

// readUntil consumes the text up to and including terminator. It returns the text before it, with single spaces.
func (t *tokenizer) readUntil(terminator string) string {
	var words []string
	for {
		before, after, found := strings.Cut(t.rest, terminator)
		words, t.rest = append(words, before), after
		if found || !t.readNextWord() {
			return strings.Join(words, " ")
		}
	}
}

// readToken returns the next token, or "" at the end of the input.
func (t *tokenizer) readToken() string {
	for t.rest != "" || t.readNextWord() {
		switch {
		case slices.ContainsFunc(t.lineComments, func(prefix string) bool { return strings.HasPrefix(t.rest, prefix) }):
			t.SkipLine()
			t.rest = ""
		case t.hasBlockComments && strings.HasPrefix(t.rest, "/*"):
			t.rest = t.rest[len("/*"):]
			t.readUntil("*/")
		case t.rest[0] == '"':
			t.rest = t.rest[1:]
			return cmp.Or(t.readUntil(`"`), `""`)
		default:
			length := len(t.rest)
			if i := strings.IndexAny(t.rest, t.punctuation); i >= 0 {
				length = max(i, 1)
			}
			token := t.rest[:length]
			t.rest = t.rest[length:]
			return token
		}
	}
	return ""
}

func (t *tokenizer) expectToken(expected string) error {
	if token := t.readToken(); token == "" {
		return t.Errorf("expected %q, found the end of the file", expected)
	} else if token != expected {
		return t.Errorf("expected %q, found %s", expected, input.Quote([]byte(token)))
	}
	return nil
}

// readInteger reads a token that is an integer in [minValue, maxValue].
func (t *tokenizer) readInteger(fieldName string, minValue, maxValue int) (int, error) {
	token := t.readToken()
	if token == "" {
		return 0, t.Errorf("the file ends before the %s", fieldName)
	}
	return parseInteger(t.Scanner, []byte(token), fieldName, minValue, maxValue)
}
