package input

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
)

// Error is an error at a line of a file.
type Error struct {
	File string
	Line int
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err) }

func (e *Error) Unwrap() error { return e.Err }

// Scanner splits DIMACS-like text into words, in constant memory for any line length. A line ends with LF, CR LF or CR.
//
// Buf, Pos and Line are exported so that a parser can implement a fast path over the buffered bytes.
type Scanner struct {
	Buf  []byte // the bytes read so far; Buf[Pos:] are not yet consumed
	Pos  int
	Line int

	ctx  context.Context
	r    io.Reader
	name string
	err  error
}

// NewScanner returns a scanner whose errors include name. It stops with the context's error once ctx is done.
func NewScanner(ctx context.Context, r io.Reader, name string) *Scanner {
	return &Scanner{Buf: make([]byte, 0, bufferSize), Line: 1, ctx: ctx, r: r, name: name}
}

// Errorf returns an error at the current line. If reading has failed, it returns the read error instead.
func (s *Scanner) Errorf(format string, args ...any) error {
	return s.ErrorAt(s.Line, fmt.Errorf(format, args...))
}

// ErrorAt is Errorf for an earlier line.
func (s *Scanner) ErrorAt(line int, err error) error {
	if readErr := s.Err(); readErr != nil {
		return readErr
	}
	return &Error{s.name, line, err}
}

// Err returns the read error or context error that stopped the scanner, if any.
func (s *Scanner) Err() error {
	if s.err == nil || errors.Is(s.err, io.EOF) {
		return nil
	}
	return &Error{s.name, s.Line, StripPathError(s.err)}
}

// fillBuffer appends input to the unconsumed bytes, and reports whether it read any.
func (s *Scanner) fillBuffer() bool {
	kept := copy(s.Buf[:cap(s.Buf)], s.Buf[s.Pos:])
	s.Buf, s.Pos = s.Buf[:kept], 0
	for s.err == nil && len(s.Buf) == kept && kept < cap(s.Buf) {
		s.err = s.ctx.Err()
		if s.err == nil {
			var n int
			n, s.err = s.r.Read(s.Buf[kept:cap(s.Buf)])
			s.Buf = s.Buf[:kept+n]
		}
	}
	return len(s.Buf) > kept
}

func isBlank(b byte) bool { return b == ' ' || b == '\t' || b == '\v' || b == '\f' }

func isLineEnd(b byte) bool { return b == '\n' || b == '\r' }

// NextOnLine skips blanks and reports whether a word follows on this line.
func (s *Scanner) NextOnLine() bool {
	for s.Pos < len(s.Buf) || s.fillBuffer() {
		if b := s.Buf[s.Pos]; !isBlank(b) {
			return !isLineEnd(b)
		}
		s.Pos++
	}
	return false
}

// Next skips blanks and line ends, and reports whether a word follows.
func (s *Scanner) Next() bool {
	for !s.NextOnLine() {
		if s.Pos == len(s.Buf) {
			return false
		}
		end := s.Buf[s.Pos]
		s.Pos++
		s.Line++
		if end == '\r' && (s.Pos < len(s.Buf) || s.fillBuffer()) && s.Buf[s.Pos] == '\n' {
			s.Pos++
		}
	}
	return true
}

// Peek returns the first byte of the word that Next or NextOnLine found.
func (s *Scanner) Peek() byte { return s.Buf[s.Pos] }

// ReadWord consumes and returns the word that Next or NextOnLine found. It is valid until the next call. A word that is
// longer than the buffer is split across calls.
func (s *Scanner) ReadWord() []byte {
	n := 0
	for (s.Pos+n < len(s.Buf) || s.fillBuffer()) && !isBlank(s.Buf[s.Pos+n]) && !isLineEnd(s.Buf[s.Pos+n]) {
		n++
	}
	s.Pos += n
	return s.Buf[s.Pos-n : s.Pos]
}

// ReadLongWord is Word for a word of up to about maxLength bytes, which may exceed the buffer.
func (s *Scanner) ReadLongWord(maxLength int) []byte {
	word := s.ReadWord()
	if len(word) < bufferSize {
		return word
	}
	word = bytes.Clone(word)
	for len(word) < maxLength && (s.Pos < len(s.Buf) || s.fillBuffer()) && !isBlank(s.Peek()) && !isLineEnd(s.Peek()) {
		word = append(word, s.ReadWord()...)
	}
	return word
}

// SkipLine consumes the rest of the line, except for the line terminator.
func (s *Scanner) SkipLine() {
	for s.Pos < len(s.Buf) || s.fillBuffer() {
		if i := bytes.IndexAny(s.Buf[s.Pos:], "\n\r"); i >= 0 {
			s.Pos += i
			return
		}
		s.Pos = len(s.Buf)
	}
}

// Quote formats a word for a message: quoted, truncated, and with non-printable bytes escaped.
func Quote(word []byte) string {
	const maxShown = 40
	if len(word) > maxShown {
		return strconv.Quote(string(word[:maxShown])) + "..."
	}
	return strconv.Quote(string(word))
}
