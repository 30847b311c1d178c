package checker

import (
	"bufio"
	"context"
	"io"

	"github.com/satchel/satchel/internal/input"
)

// maxWordLength limits the length of a name or a number.
const maxWordLength = 1 << 16

// tokenizer splits a proof into words. A semicolon and a colon are words too.
type tokenizer struct {
	ctx    context.Context
	reader *bufio.Reader
	buffer []byte // the unread part of the reader's buffer
	word   []byte // the current word; empty at the end of the file
	line   int
}

// readError is the panic value for a failed read.
type readError struct{ error }

// peekByte returns the next byte, or false at the end of the file.
func (t *tokenizer) peekByte() (b byte, ok bool) {
	if len(t.buffer) == 0 && !t.fillBuffer() {
		return 0, false
	}
	return t.buffer[0], true
}

func (t *tokenizer) fillBuffer() (ok bool) {
	_, _ = t.reader.Discard(t.reader.Buffered()) // cannot fail
	var err error
	t.buffer, err = t.reader.Peek(t.reader.Size())
	if t.ctx.Err() != nil {
		panic(readError{context.Cause(t.ctx)})
	} else if err != nil && err != io.EOF {
		panic(readError{err})
	}
	return len(t.buffer) > 0
}

var endsWord = [256]bool{' ': true, '\t': true, '\r': true, '\n': true, ';': true, ':': true, '%': true}

// advance reads the next word.
func (t *tokenizer) advance() {
	t.word = t.word[:0]
	for isInComment := false; ; t.buffer = t.buffer[1:] {
		b, ok := t.peekByte()
		switch {
		case !ok:
			return
		case b == '\n':
			isInComment = false
			t.line++
		case isInComment || b == '%':
			isInComment = true
		case b == ';' || b == ':':
			t.word, t.buffer = append(t.word, b), t.buffer[1:]
			return
		case !endsWord[b]:
			t.readWord()
			return
		}
	}
}

func (t *tokenizer) readWord() {
	for {
		length := 0
		for length < len(t.buffer) && !endsWord[t.buffer[length]] {
			length++
		}
		t.word, t.buffer = append(t.word, t.buffer[:length]...), t.buffer[length:]
		if len(t.word) > maxWordLength {
			reject("a word exceeds the limit of %d bytes", maxWordLength)
		} else if len(t.buffer) > 0 || !t.fillBuffer() {
			return
		}
	}
}

func (t *tokenizer) isAt(word string) bool { return string(t.word) == word }

// accept consumes the current word if it equals word.
func (t *tokenizer) accept(word string) bool {
	isEqual := t.isAt(word)
	if isEqual {
		t.advance()
	}
	return isEqual
}

func (t *tokenizer) expect(words ...string) {
	for _, word := range words {
		if !t.accept(word) {
			t.rejectWord(input.Quote([]byte(word)))
		}
	}
}

func (t *tokenizer) rejectWord(expected string) {
	if len(t.word) == 0 {
		reject("expected %s, found the end of the file: the proof is truncated", expected)
	}
	reject("expected %s, found %s", expected, input.Quote(t.word))
}

func (t *tokenizer) readInteger() integer {
	n, ok := parseInteger(t.word)
	if !ok {
		t.rejectWord("an integer")
	}
	t.advance()
	return n
}
