// Package checker checks proofs in a subset of VeriPB's format 3.0 (Bogaerts, Gocht, McCreesh and Nordström, JAIR
// 2023), in one pass. It shares only the input's reader with the solver.
//
// The invariant of the database is: for each model of the input that costs less than every logged model, an assignment
// of at most that cost satisfies all live constraints.
package checker

import (
	"bufio"
	"context"
	"fmt"
	"io"

	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/input"
)

// Rejection says why a proof is malformed, has an invalid step or does not prove the answer.
type Rejection struct {
	Line   int // 0 if the proof is valid, but its conclusion differs from the answer
	Reason string
}

// reject ends the check. Check recovers the panic.
func reject(format string, arguments ...any) {
	panic(&Rejection{Reason: fmt.Sprintf(format, arguments...)})
}

type checker struct {
	tokenizer
	database
	builder
	nameTable

	formula            *wcnf.Formula
	origin             *wcnf.Origin
	objective          []term // its variables may repeat
	inputVariableCount int
	hasModel           bool
	bestCost           integer // of the logged models

	current, premise constraint
	stack            []*constraint // of evaluatePolish
}

// Check returns two nil values if the proof in r, which may be compressed, is valid for the formula and concludes the
// status, the cost and at least the lower bound of answer. It does not check answer.Model. err is set if reading fails
// or ctx ends.
func Check(
	ctx context.Context, f *wcnf.Formula, origin *wcnf.Origin, answer wcnf.Answer, r io.Reader,
) (rejection *Rejection, err error) {
	text, err := input.Decode(r)
	if err != nil {
		return nil, err
	}
	defer text.Close()
	const bufferSize, minCachedNumber = 1 << 16, 1 << 24
	c := &checker{
		tokenizer: tokenizer{ctx: ctx, reader: bufio.NewReaderSize(text, bufferSize), line: 1},
		database:  database{clauseOffsets: map[int]uint32{}, inequalityByID: map[int]*inequality{}},
		nameTable: nameTable{byName: map[string]literal{}, maxCachedNumber: max(minCachedNumber, f.NumLiterals())},
		formula:   f, origin: origin,
	}
	stepLine := 1
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Rejection:
			cause.Line, rejection = stepLine, cause
		case readError:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	c.advance()
	c.expect("pseudo-Boolean", "proof", "version", "3.0")
	c.loadInput()
	c.inputVariableCount = len(c.positions)
	for stepLine = c.line; !c.accept("output"); stepLine = c.line {
		c.checkStep()
	}
	c.expect("NONE", ";")
	stepLine = c.line
	proved := c.checkConclusion()
	c.expect(";", "end", "pseudo-Boolean", "proof", ";")
	stepLine = 0
	c.compareWithAnswer(proved, answer)
	return nil, nil
}
