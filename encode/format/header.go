package format

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/satchel/satchel/internal/input"
)

const (
	minHeadBytes = 1 << 14
	maxHeadBytes = 1 << 28 // limits the size of the comments before the first data line
	maxDataLines = 1000
	maxLineBytes = 1 << 20 // limits the prefix of a line that is split into words
)

// head is the start of a file.
type head struct {
	text  []byte
	lines [][]string // the words of the first lines that are neither blank nor comments
	// partial is set if the last of those lines continues past text.
	partial bool
}

// readHead reads until it has a data line, or the end of the file.
func readHead(r io.Reader) (*head, error) {
	var buffer bytes.Buffer
	for size := int64(minHeadBytes); ; size *= 4 {
		_, err := io.CopyN(&buffer, r, size-int64(buffer.Len()))
		atEOF := errors.Is(err, io.EOF)
		if err != nil && !atEOF {
			return nil, err
		}
		h := splitHead(buffer.Bytes(), atEOF)
		hasDataLine := len(h.lines) > 1 || len(h.lines) == 1 && (!h.partial || len(h.lines[0]) > 4)
		if hasDataLine || atEOF || size >= maxHeadBytes || bytes.IndexByte(h.text, 0) >= 0 {
			return h, nil
		}
	}
}

func splitHead(text []byte, atEOF bool) *head {
	h := &head{text: text}
	for len(text) > 0 && len(h.lines) < maxDataLines {
		end := bytes.IndexAny(text, "\r\n")
		terminated := end >= 0
		if !terminated {
			end = len(text)
		}
		line := bytes.TrimSpace(text[:end])
		text = text[min(end+1, len(text)):]
		if len(line) > 0 && !strings.ContainsRune("cC#%", rune(line[0])) {
			h.lines = append(h.lines, strings.Fields(string(line[:min(len(line), maxLineBytes)])))
			h.partial = !terminated && !atEOF
		}
	}
	return h
}

// getCompleteLines returns the data lines without a partial last one.
func (h *head) getCompleteLines() [][]string {
	if h.partial {
		return h.lines[:len(h.lines)-1]
	}
	return h.lines
}

// classifyContent returns the format that the content identifies.
func (h *head) classifyContent(accepted Kind) (Format, error) {
	if len(h.lines) == 0 {
		if accepted == Formula {
			return WCNF, nil
		}
		return "", errors.New("is empty or has only comments")
	}
	first := h.lines[0]
	switch {
	case strings.EqualFold(first[0], "MARKOV") || strings.EqualFold(first[0], "BAYES"):
		return UAI, nil
	case first[0] == "network" && bytes.ContainsRune(h.text, '{'):
		return BIF, nil
	case first[0][0] == '{' && (bytes.Contains(h.text, []byte(`"einsum"`)) || bytes.Contains(h.text, []byte(`"size"`))):
		return Einsum, nil
	case h.isMPS():
		return MPS, nil
	case isLPLine(first):
		return LP, nil
	case isOPBLine(first):
		return OPB, nil
	case strings.EqualFold(first[0], "p") && len(first) > 1:
		if format := ByHeader(first[1]); format != "" {
			return format, nil
		}
		return "", fmt.Errorf("has the unknown header %s", input.Quote([]byte("p "+first[1])))
	case h.hasHardClause():
		return WCNF, nil
	case IsEdgeListHeader(SplitEdgeLine(first)):
		return EdgeList, nil
	}
	return h.classifyNumbers(accepted)
}

// classifyNumbers distinguishes soft clauses in the 2022 WCNF format from an edge list. Neither has a header.
func (h *head) classifyNumbers(accepted Kind) (Format, error) {
	lines := h.getCompleteLines()
	isClauses, isEdges := true, len(lines) > 0
	for _, words := range lines {
		if i := slices.Index(words, "c"); i > 0 { // a trailing comment
			words = words[:i]
		}
		isClauses = isClauses && isNumber(words[0]) && words[len(words)-1] == "0"
		isEdges = isEdges && isEdgeLine(words)
	}
	startsWithNumber := isNumber(h.lines[0][0])
	switch {
	case isEdges && !isClauses:
		return EdgeList, nil
	case startsWithNumber && (accepted == Formula || isClauses && !isEdges): // a clause may span lines
		return WCNF, nil
	case isEdges:
		return "", errors.New("is valid both as an edge list and as a WCNF formula")
	}
	return "", errors.New("has neither a known extension nor a known header")
}

// classifyCNF returns the format of a file with the extension .cnf, which is also used for WCNF files.
func (h *head) classifyCNF() (Format, error) {
	if len(h.lines) == 0 || !isNumber(h.lines[0][0]) || h.hasHardClause() {
		return WCNF, nil
	}
	return "", errors.New(`has no "p cnf" header, so the first number of a clause may be a literal or a weight`)
}

func (h *head) hasHardClause() bool {
	isHard := func(words []string) bool { return strings.EqualFold(words[0], "h") }
	i := slices.IndexFunc(h.lines, isHard)
	if i < 0 || i > 0 && !isNumber(h.lines[0][0]) {
		return false
	}
	words := h.lines[i]
	return len(words) == 1 || isNumber(words[1]) || words[1] == "w" || words[1] == "<="
}

func isNumber(word string) bool {
	_, ok := input.ParseDecimal(word)
	return ok
}

// isMPS reports whether the first line that is not a comment of MPS starts one of its first sections.
func (h *head) isMPS() bool {
	i := slices.IndexFunc(h.lines, func(words []string) bool { return words[0][0] != '*' })
	return i >= 0 && slices.Contains([]string{"NAME", "OBJSENSE", "ROWS"}, h.lines[i][0])
}

func isLPLine(words []string) bool {
	titles := []string{"minimize", "maximize", "minimise", "maximise", "minimum", "maximum", "min", "max"}
	isTitle := slices.Contains(titles, strings.ToLower(words[0])) && (len(words) == 1 || words[1][0] != ':')
	return isTitle || words[0][0] == '\\'
}

func isOPBLine(words []string) bool {
	first := strings.ToLower(words[0])
	for _, prefix := range []string{"*", "min:", "max:", "soft:"} {
		if strings.HasPrefix(first, prefix) {
			return true
		}
	}
	line := strings.Join(words, " ")
	return strings.HasSuffix(line, ";") && strings.ContainsAny(line, "<=>≤≥≠")
}

// isEdgeLine matches two non-negative integers, and an optional weight or NetworkX attribute dictionary.
func isEdgeLine(words []string) bool {
	fields := SplitEdgeLine(words)
	if len(fields) < 2 || !isVertexNumber(fields[0]) || !isVertexNumber(fields[1]) {
		return false
	}
	return len(fields) == 2 || len(fields) == 3 && isNumber(fields[2])
}

func isVertexNumber(field string) bool {
	number, ok := input.ParseDecimal(field)
	return ok && !number.Negative && number.DecimalPlaces() == 0
}

// SplitEdgeLine returns the columns of a line of an edge list, up to a comment or an attribute dictionary.
// Commas or semicolons separate the columns if the line has any, and otherwise its words are the columns.
func SplitEdgeLine(words []string) []string {
	if end := slices.IndexFunc(words, func(word string) bool { return strings.ContainsAny(word[:1], "#%{") }); end >= 0 {
		words = words[:end]
	}
	fields := slices.Clone(words)
	if slices.ContainsFunc(words, func(word string) bool { return strings.ContainsAny(word, ",;") }) {
		fields = strings.Split(strings.ReplaceAll(strings.Join(words, " "), ";", ","), ",")
	}
	for i, field := range fields {
		fields[i] = strings.Trim(field, ` "`)
	}
	for len(fields) > 0 && fields[len(fields)-1] == "" {
		fields = fields[:len(fields)-1]
	}
	return fields
}

// IsEdgeListHeader matches the column names that graph tools export.
func IsEdgeListHeader(fields []string) bool {
	if len(fields) < 2 {
		return false
	}
	pair := strings.ToLower(fields[0] + " " + fields[1])
	headers := []string{"source target", "target source", "from to", "src dst", "node1 node2", "node_1 node_2"}
	return slices.Contains(headers, pair)
}
