// Package solveroutput parses the s, o, v and "c LB" lines of a MaxSAT or pseudo-Boolean solver's output. It is
// independent of the instance, so costs and models are returned as text.
package solveroutput

import (
	"bytes"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/satchel/satchel/internal/input"
)

var (
	// ErrTruncated is wrapped by an error that truncated output can cause.
	ErrTruncated = errors.New("the output is truncated")
	// ErrModelTooLong is wrapped by Read's error for v lines that exceed Options.MaxModelBytes.
	ErrModelTooLong = errors.New("the v lines are longer than any model of the problem")
)

// Field is the text of an s, o or "c LB" line after that prefix. Line is 0 if there was none.
type Field struct {
	Text string
	Line int
}

// Model is the v lines of one assignment.
type Model struct {
	Words []byte // separated by spaces, and by one newline for each line of the output
	Line  int    // the line number of the first v line
	// CostBefore and CostAfter are the last o line before the model and the first after it.
	CostBefore, CostAfter Field
}

// Output is the part of a solver's output that makes up its answer.
type Output struct {
	Name       string
	Statuses   []Field // the distinct s lines, in upper case
	Cost       Field   // the last o line
	LowerBound Field   // the last "c LB" line
	// Last and Previous are the last two models, or nil. Some solvers print every improving model.
	Last, Previous *Model
	// CostsFollowModels is set if the first model came before the first o line, as with clasp.
	CostsFollowModels bool
	// Unterminated is set if the output ends within an s, o or v line.
	Unterminated bool
}

// Options configures Read.
type Options struct {
	MaxModelBytes int
	// BareValues treats a line without a known prefix as a v line, instead of ignoring it.
	BareValues bool
	// OnBound, if set, is called after each o and "c LB" line, with the latest text of both.
	OnBound func(cost, lowerBound string)
}

// maxStatuses bounds Output.Statuses. It exceeds the number of valid statuses.
const maxStatuses = 8

type reader struct {
	*input.Scanner
	options Options
	output  Output
	// modelOpen is set while a v line would continue output.Last.
	modelOpen    bool
	hasLiteral   bool // output.Last has a word that is not a 0/1 string
	lastWordLine int
	solutionLine int // the number of the line after toulbar2's last "New solution:", or 0
}

// Read consumes plain text as it arrives, in memory bounded by options.MaxModelBytes. Adjacent v lines are
// joined, also across comments. An s or o line, or the 0 that ends a list of literals, ends a model.
// After an error, the returned output has the lines parsed before it.
func Read(ctx context.Context, text io.Reader, name string, options Options) (*Output, error) {
	r := reader{Scanner: input.NewScanner(ctx, text, name), options: options, output: Output{Name: name}}
	for r.Next() {
		relevant, err := r.parseLine()
		if err != nil {
			return &r.output, err
		}
		r.SkipLine()
		r.output.Unterminated = relevant && r.Pos == len(r.Buf)
	}
	return &r.output, r.Err()
}

// parseLine reports whether the line is part of the answer.
func (r *reader) parseLine() (relevant bool, err error) {
	switch word := r.ReadWord(); string(word) {
	case "s":
		r.parseStatus()
	case "o":
		r.parseCost()
	case "v":
		return true, r.parseValues(nil)
	case "c":
		r.parseComment()
		return false, nil
	default:
		if !r.options.BareValues {
			return r.parseToulbar2Line(word)
		}
		return true, r.parseValues(word)
	}
	return true, nil
}

// readWord returns the next word of the line, or "".
func (r *reader) readWord() string {
	if !r.NextOnLine() {
		return ""
	}
	return string(r.ReadWord())
}

func (r *reader) parseStatus() {
	r.addStatus(strings.ToUpper(strings.TrimSpace(r.readWord() + " " + r.readWord() + " " + r.readWord())))
}

func (r *reader) addStatus(text string) {
	r.modelOpen = false
	for _, status := range r.output.Statuses {
		if status.Text == text {
			return
		}
	}
	if len(r.output.Statuses) < maxStatuses {
		r.output.Statuses = append(r.output.Statuses, Field{text, r.Line})
	}
}

func (r *reader) parseCost() {
	r.modelOpen = false
	r.output.Cost = Field{r.readWord(), r.Line}
	if last := r.output.Last; last != nil && last.CostAfter.Line == 0 {
		last.CostAfter = r.output.Cost
	}
	r.reportBound()
}

func (r *reader) parseComment() {
	switch r.readWord() {
	case "Answer:": // clasp's start of a model
		r.modelOpen = false
	case "LB":
		// Other comments may start with "c LB", so the rest of the line must be exactly one number.
		bound := r.readWord()
		if _, isNumber := input.ParseDecimal(bound); isNumber && !r.NextOnLine() {
			r.output.LowerBound = Field{bound, r.Line}
			r.reportBound()
		}
	}
}

func (r *reader) reportBound() {
	if r.options.OnBound != nil {
		r.options.OnBound(r.output.Cost.Text, r.output.LowerBound.Text)
	}
}

// parseValues appends firstWord, if any, and the rest of the line to the open model, or to a new one.
func (r *reader) parseValues(firstWord []byte) error {
	if !r.modelOpen {
		r.startModel()
	}
	model := r.output.Last
	model.Words = append(model.Words, bytes.Repeat([]byte("\n"), min(r.Line-r.lastWordLine, 1<<20))...)
	r.lastWordLine = r.Line
	for word := firstWord; word != nil || r.NextOnLine(); word = nil {
		if word == nil {
			word = r.ReadWord()
		}
		r.hasLiteral = r.hasLiteral || len(bytes.Trim(word, "01")) > 0
		r.modelOpen = r.options.BareValues && firstWord != nil || !r.hasLiteral || string(word) != "0"
		model.Words = append(append(model.Words, word...), ' ')
		if len(model.Words) > r.options.MaxModelBytes {
			return r.ErrorAt(r.Line, ErrModelTooLong)
		}
	}
	return nil
}

func (r *reader) startModel() {
	o := &r.output
	if o.Last == nil {
		o.CostsFollowModels = o.Cost.Line == 0
	}
	o.Previous, o.Last = o.Last, &Model{Line: r.Line, CostBefore: o.Cost}
	r.modelOpen, r.hasLiteral, r.lastWordLine = true, false, r.Line
}

// ForEachWord calls visit with each word of a model, and adds the file and line to its error.
func (o *Output) ForEachWord(model *Model, visit func(word []byte) error) error {
	line := model.Line
	for text := range bytes.Lines(model.Words) {
		for word := range bytes.FieldsSeq(text) {
			if err := visit(word); err != nil {
				return o.ErrorAt(line, err)
			}
		}
		line++
	}
	return nil
}

// ErrorAt adds the file and line to err.
func (o *Output) ErrorAt(line int, err error) error {
	return &input.Error{File: o.Name, Line: line, Err: err}
}
