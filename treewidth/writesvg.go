package treewidth

import (
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// The layout of a drawing, in pixels. The font is monospaced.
const (
	svgMargin, svgIndent, svgGap = 16, 22, 8
	svgLineHeight, svgPadding    = 17, 5
	svgCharWidth                 = 7.9
	svgLineLength                = 100 // characters
)

const svgStyle = `text{font:13px "DejaVu Sans Mono",Menlo,Consolas,monospace;fill:#59636e;white-space:pre}
.new{font-weight:bold;fill:#111}.note{font-style:italic;fill:#0550ae}
rect{stroke:#8c959f}path{fill:none;stroke:#57606a;stroke-width:1.5}circle{fill:#57606a}`

// svgRow is the position of a bag.
type svgRow struct {
	bag   int32
	depth int
}

// listRows returns the bags in preorder. The largest subtree of a bag comes last and keeps its depth, so the depth is
// at most log2 of the number of bags.
func (d *Decomposition) listRows() (rows []svgRow, parent []int32) {
	order, parent, _ := d.orientTree(0)
	sizes, children := make([]int, len(d.Bags)), make([][]int32, len(d.Bags))
	for _, b := range slices.Backward(order) {
		sizes[b]++
		if parent[b] >= 0 {
			sizes[parent[b]] += sizes[b]
			children[parent[b]] = append(children[parent[b]], b)
		}
	}
	for stack := make([]svgRow, min(1, len(order))); len(stack) > 0; {
		row := stack[len(stack)-1]
		rows, stack = append(rows, row), stack[:len(stack)-1]
		slices.SortStableFunc(children[row.bag], func(a, b int32) int { return sizes[b] - sizes[a] })
		for i, child := range children[row.bag] {
			stack = append(stack, svgRow{child, row.depth + min(i, 1)})
		}
	}
	return rows, parent
}

// svgText wraps words into lines of SVG text.
type svgText struct {
	lines             []string
	length, maxLength int // of the last line and of the longest, in characters
}

func (t *svgText) addWord(word, class string) {
	length := utf8.RuneCountInString(word) + 1
	if t.lines == nil || t.length > 0 && t.length+length > svgLineLength {
		t.lines, t.length = append(t.lines, ""), 0
	}
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(word)) // a strings.Builder has no write errors
	t.lines[len(t.lines)-1] += `<tspan class="` + class + `">` + escaped.String() + " </tspan>"
	t.length += length
	t.maxLength = max(t.maxLength, t.length)
}

// formatBag returns the text of bag b: the vertices that its parent lacks, the others, and its annotations.
func (d *Decomposition) formatBag(b, parent int32) (text svgText) {
	var inherited []Vertex
	if parent >= 0 {
		inherited = slices.Sorted(slices.Values(d.Bags[parent]))
	}
	text.addWord(strconv.Itoa(int(b)+1)+":", "note")
	for _, class := range []string{"new", "old"} {
		for _, v := range d.Bags[b] {
			if _, isInherited := slices.BinarySearch(inherited, v); isInherited == (class == "old") {
				text.addWord(formatVertex(v, d.VertexNames), class)
			}
		}
	}
	for _, note := range d.annotateBag(int(b)) {
		for word := range strings.FieldsSeq("[" + note + "]") {
			text.addWord(word, "note")
		}
	}
	return text
}

// WriteSVG draws d, which must be valid, as an outline with one row for each bag. The vertices that a bag's parent
// lacks are bold, and larger bags are darker.
func (d *Decomposition) WriteSVG(w io.Writer) error {
	rows, parent := d.listRows()
	title := fmt.Sprintf("%d bags, width %d. A line leads up to the parent's dot. Bold vertices are not in the parent.",
		len(d.Bags), d.Width())
	var body strings.Builder
	fmt.Fprintf(&body, `<text x="%d" y="%d">%s</text>`+"\n", svgMargin, svgMargin+svgLineHeight/2, title)
	anchors := make([][2]int, len(d.Bags))
	top, right, maxSize := 2*svgMargin+svgGap, float64(len(title))*svgCharWidth+svgMargin, max(1, d.Width()+1)
	for _, row := range rows {
		text, x, y := d.formatBag(row.bag, parent[row.bag]), svgMargin+4+row.depth*svgIndent, top+svgPadding+svgLineHeight/2
		left, width := x+svgIndent/2, float64(text.maxLength-1)*svgCharWidth+2*svgPadding
		anchors[row.bag] = [2]int{x, y}
		if parent[row.bag] >= 0 {
			from := anchors[parent[row.bag]]
			fmt.Fprintf(&body, `<path d="M%d %dV%dH%d"/>`, from[0], from[1], y, x)
		}
		height, share := len(text.lines)*svgLineHeight+2*svgPadding, float64(len(d.Bags[row.bag]))/float64(maxSize)
		fmt.Fprintf(&body, `<circle cx="%d" cy="%d" r="4"/><rect x="%d" y="%d" width="%.0f" height="%d" rx="4" `+
			`fill="#ffc65c" fill-opacity="%.2f"/>`, x, y, left, top, width, height, 0.08+0.72*share*share*share)
		for i, line := range text.lines {
			fmt.Fprintf(&body, `<text x="%d" y="%d">%s</text>`+"\n", left+svgPadding, y+4+i*svgLineHeight, line)
		}
		top, right = top+height+svgGap, max(right, float64(left)+width)
	}
	_, err := fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%d" xml:space="preserve">`+
		"\n<style>%s</style>\n"+`<rect width="100%%" height="100%%" fill="#fff" style="stroke:none"/>`+"\n%s</svg>\n",
		right+svgMargin, top+svgMargin, svgStyle, body.String())
	return err
}
