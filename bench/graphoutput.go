package bench

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/process"
	"github.com/satchel/satchel/internal/solveroutput"
	"github.com/satchel/satchel/treewidth"
)

var errOutputLimit = errors.New("the output is longer than any decomposition of the graph")

// graphOutput is the output of a treewidth solver, in PACE's .td format.
type graphOutput struct {
	boundsRecorder
	graph *treewidth.Graph
	exact bool // as in Campaign

	last, previous []byte // the last two decompositions, each from its s line on, without comments
	exceedsLimit   bool
	hasLowerBound  bool
}

func (o *graphOutput) readStdout(stdout io.Reader, start time.Time) {
	maxBytes := 1<<26 + 2048*min(o.graph.NumVertices(), 1<<19)
	reader := bufio.NewReaderSize(stdout, 1<<16)
	for atLineStart, isAnswerLine := true, false; ; {
		chunk, err := reader.ReadSlice('\n')
		if atLineStart {
			isAnswerLine = o.parseLineStart(bytes.TrimLeft(chunk, " \t"), start)
		}
		if isAnswerLine && len(o.last)+len(chunk) > maxBytes {
			o.exceedsLimit = true
		} else if isAnswerLine {
			o.last = append(o.last, chunk...)
		}
		atLineStart = err == nil
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return
		}
	}
}

// parseLineStart records the bound in a comment, and reports whether the line is part of a decomposition.
func (o *graphOutput) parseLineStart(line []byte, start time.Time) bool {
	if len(line) < 2 {
		return false
	}
	switch first := line[0]; {
	case first == 's' && treewidth.IsDecomposition(line):
		o.previous, o.last = o.last, nil
		return true
	case first != 'c':
		return len(o.last) > 0 && (first == 'b' && line[1] <= ' ' || '0' <= first && first <= '9')
	}
	next := o.current
	if bound, ok := parseNumberAfter(line, "c LB ", true); ok {
		next.LowerBound, o.hasLowerBound = bound, true
	} else if bound, ok := parseNumberAfter(line, "c lower bound ", false); ok {
		next.LowerBound, o.hasLowerBound = bound, true
	} else if bagSize, ok := parseNumberAfter(line, "c status ", false); ok && bagSize > 0 { // PACE's progress line
		next.HasModel, next.Cost = true, bagSize-1
	}
	o.recordBounds(next, start)
	return false
}

// parseNumberAfter parses the word after prefix. If mustEndLine is set, nothing may follow the word.
func parseNumberAfter(line []byte, prefix string, mustEndLine bool) (n uint64, ok bool) {
	rest, ok := bytes.CutPrefix(line, []byte(prefix))
	if !ok {
		return 0, false
	}
	word, _, hasMore := bytes.Cut(bytes.TrimSpace(rest), []byte(" "))
	n, err := strconv.ParseUint(string(word), 10, 64)
	return n, err == nil && (!mustEndLine || !hasMore)
}

func (o *graphOutput) checkAnswer(ctx context.Context, usage process.Usage) (wcnf.Answer, error) {
	if o.exceedsLimit {
		return wcnf.Answer{}, errOutputLimit
	}
	answer := wcnf.Answer{LowerBound: o.current.LowerBound}
	if o.last == nil {
		return answer, nil
	}
	width, err := o.checkDecomposition(ctx, o.last)
	isComplete := err == nil
	if errors.Is(err, solveroutput.ErrTruncated) && o.previous != nil && (usage.TimedOut || usage.HasFailed()) {
		width, err = o.checkDecomposition(ctx, o.previous)
	}
	answer.Status, answer.Cost = wcnf.Satisfiable, width
	if isComplete && (o.hasLowerBound && answer.LowerBound == width || !o.hasLowerBound && o.exact) {
		answer.Status = wcnf.Optimum
	}
	return answer, err
}

func (o *graphOutput) checkDecomposition(ctx context.Context, text []byte) (width uint64, err error) {
	d, err := treewidth.ReadDecomposition(ctx, bytes.NewReader(text), outputName+" without comments")
	if err == nil {
		width, err = uint64(max(0, d.Width())), d.Verify(o.graph)
	}
	// A decomposition has one s line, one line for each bag, and bagCount-1 lines of tree edges.
	bagCount, _ := parseNumberAfter(text[:min(len(text), 100)], "s td ", false)
	if err != nil && uint64(bytes.Count(text, []byte("\n")))/2 < bagCount {
		err = fmt.Errorf("%w: %w", solveroutput.ErrTruncated, err)
	}
	return width, err
}
