package proof

import (
	"context"
	"io"
)

// output buffers the text of a proof, and keeps the first error.
type output struct {
	ctx    context.Context
	writer io.Writer
	text   []byte
	err    error
}

func (o *output) appendText(text string) { o.text = append(o.text, text...) }

// endLine ends a line, and writes the buffer if it is full.
func (o *output) endLine() {
	const bufferSize = 1 << 16
	o.text = append(o.text, '\n')
	if len(o.text) >= bufferSize {
		o.flushText()
	}
}

func (o *output) flushText() {
	if o.err == nil {
		o.err = context.Cause(o.ctx)
	}
	if o.err == nil {
		_, o.err = o.writer.Write(o.text)
	}
	o.text = o.text[:0]
}
