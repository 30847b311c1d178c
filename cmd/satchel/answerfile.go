package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/satchel/satchel/internal/input"
	"github.com/satchel/satchel/treewidth"
)

// maxPreambleBytes limits the size of the comments before a decomposition's header.
const maxPreambleBytes = 16 << 20

// answerFile is an open file with a model, a decomposition, an elimination order or a contraction path.
type answerFile struct {
	name      string
	head      []byte // the start of text; valid until that is read
	text      io.Reader
	closeFile func()
}

func openAnswer(path string) (*answerFile, error) {
	file, err := input.Open(path)
	if err != nil {
		return nil, err
	}
	name := input.GetDisplayName(path)
	text, err := input.Decode(file)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", name, err), file.Close())
	}
	buffered := bufio.NewReaderSize(text, maxPreambleBytes)
	a := &answerFile{name: name, text: input.Decoded{Reader: buffered}}
	a.closeFile = func() { _, _ = text.Close(), file.Close() }
	if a.head, err = buffered.Peek(maxPreambleBytes); err != nil && !errors.Is(err, io.EOF) {
		a.closeFile()
		return nil, fmt.Errorf("%s: %w", name, input.StripPathError(err))
	}
	return a, nil
}

// isOrder reports whether the file has one word on each of several lines, unlike any solver's output.
func (a *answerFile) isOrder() bool {
	lineCount := 0
	for line := range bytes.Lines(a.head) {
		words := bytes.Fields(line)
		if len(words) > 1 {
			return false
		}
		lineCount += len(words)
	}
	return lineCount > 1
}

// readDecomposition parses a decomposition of g or an elimination order. violation is set if that is well-formed, but
// not valid for g.
func (a *answerFile) readDecomposition(
	ctx context.Context, g *treewidth.Graph,
) (d *treewidth.Decomposition, violation, err error) {
	if treewidth.IsDecomposition(a.head) {
		if d, err = treewidth.ReadDecomposition(ctx, a.text, a.name); err != nil {
			return nil, nil, err
		}
		return d, d.Verify(g), nil
	}
	order, err := treewidth.ReadOrder(ctx, a.text, a.name, g)
	if err != nil {
		return nil, nil, err
	} else if len(order) == 0 && g.NumVertices() > 0 {
		return nil, nil, fmt.Errorf(`%s: expected the header "s td" or an elimination order`, a.name)
	}
	d, violation = treewidth.FromOrder(g, order)
	return d, violation, nil
}
