package render

import (
	"bytes"
	"fmt"
	"regexp"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// measuringCanvas records the layout width of each text that is drawn.
type measuringCanvas struct {
	*vgsvg.Canvas
	textWidths []vg.Length
}

// FillString implements vg.Canvas.
func (c *measuringCanvas) FillString(face font.Face, at vg.Point, text string) {
	c.textWidths = append(c.textWidths, face.Width(text))
	c.Canvas.FillString(face, at, text)
}

// renderSVG returns the figure as an SVG file. The layout uses the metrics of Liberation Serif, which the viewer may
// lack, so each text gets a textLength attribute: a wider substitute font would otherwise overflow the image.
func (f *Figure) renderSVG() ([]byte, error) {
	if f.err != nil {
		return nil, fmt.Errorf("plot %s: %w", f.Name, f.err)
	}
	canvas := &measuringCanvas{Canvas: vgsvg.New(f.width, f.height)}
	f.drawOnCanvas(draw.New(canvas))
	var buffer bytes.Buffer
	if _, err := canvas.WriteTo(&buffer); err != nil {
		return nil, err
	}
	const startTag = "<text " // cannot occur in a text's content, which is escaped
	parts := bytes.Split(buffer.Bytes(), []byte(startTag))
	fontFamily := regexp.MustCompile(`font-family:[^;"]*`)
	svg := bytes.Clone(parts[0])
	for i, part := range parts[1:] {
		attributes, content, _ := bytes.Cut(part, []byte(">"))
		attributes = fontFamily.ReplaceAll(attributes, []byte("font-family:'Liberation Serif','Times New Roman',Times,serif"))
		svg = fmt.Appendf(svg, `%stextLength="%.2f" lengthAdjust="spacingAndGlyphs" %s>%s`,
			startTag, canvas.textWidths[i].Points(), attributes, content)
	}
	return svg, nil
}
