package scenarioio

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/satchel/satchel/portfolio/scenario"

	"github.com/satchel/satchel/internal/csvutil"
	"github.com/satchel/satchel/internal/input"
)

// attribute is a column of an ARFF file.
type attribute struct {
	name   string
	labels []string // of a nominal attribute
}

// findAttribute returns the index of the attribute with name, or -1. It falls back to a case-insensitive match.
func findAttribute(attributes []attribute, name string) int {
	if index := slices.IndexFunc(attributes, func(a attribute) bool { return a.name == name }); index >= 0 {
		return index
	}
	return slices.IndexFunc(attributes, func(a attribute) bool { return strings.EqualFold(a.name, name) })
}

// readARFF reads Weka's dense format. It calls header once, and row for each data line, with a reused slice.
func readARFF(path string, header func([]attribute) error, row func([]string) error) error {
	text, err := csvutil.ReadText(path)
	if err != nil {
		return err
	}
	return parseARFF(path, text, header, row)
}

func parseARFF(path, text string, header func([]attribute) error, row func([]string) error) (err error) {
	var attributes []attribute
	var values []string
	inData, lineNumber := false, 0
	for line := range strings.Lines(text) {
		lineNumber++
		line = strings.TrimSpace(removeComment(line))
		switch {
		case line == "":
		case inData && line[0] == '{':
			err = errors.New("sparse ARFF rows are not supported; save the file in the dense format")
		case inData:
			if values, err = splitValues(values[:0], line); err == nil && len(values) != len(attributes) {
				err = fmt.Errorf("got %d values for %d attributes", len(values), len(attributes))
			} else if err == nil {
				err = row(values)
			}
		case strings.EqualFold(line, "@data"):
			inData, err = true, header(attributes)
		case len(line) > 10 && strings.EqualFold(line[:10], "@attribute"):
			var a attribute
			a, err = parseAttribute(line[10:])
			attributes = append(attributes, a)
		case line[0] != '@':
			err = errors.New("expected @attribute or @data")
		}
		if err != nil {
			return &input.Error{File: path, Line: lineNumber, Err: err}
		}
	}
	if !inData {
		return fmt.Errorf("%s: has no @data line", path)
	}
	return nil
}

// removeComment removes an unquoted '%' that starts the line or follows white space, and the text after it.
func removeComment(line string) string {
	if !strings.Contains(line, "%") {
		return line
	}
	var quote byte
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case quote != 0 && c == '\\':
			i++
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		case quote == 0 && c == '%' && (i == 0 || line[i-1] == ' ' || line[i-1] == '\t'):
			return line[:i]
		}
	}
	return line
}

func parseAttribute(declaration string) (a attribute, err error) {
	var dataType string
	if a.name, dataType, err = cutValue(declaration, " \t{"); err != nil {
		return a, err
	}
	if labels, isNominal := strings.CutPrefix(strings.TrimSpace(dataType), "{"); isNominal {
		a.labels, err = splitValues(nil, strings.TrimSuffix(labels, "}"))
	}
	return a, err
}

func splitValues(values []string, line string) ([]string, error) {
	for {
		value, rest, err := cutValue(line, ",")
		values = append(values, value)
		if err != nil || rest == "" {
			return values, err
		}
		if rest[0] != ',' {
			return nil, errors.New("expected a comma after the closing quote")
		}
		line = rest[1:]
	}
}

// cutValue removes the first value from text: a quoted one, or an unquoted one up to any character of terminators.
func cutValue(text, terminators string) (value, rest string, err error) {
	text = strings.TrimLeft(text, " \t")
	if text == "" || text[0] != '\'' && text[0] != '"' {
		end := strings.IndexAny(text, terminators)
		if end < 0 {
			end = len(text)
		}
		return strings.TrimSpace(text[:end]), text[end:], nil
	}
	var unquoted []byte
	for i := 1; i < len(text); i++ {
		c := text[i]
		if c == text[0] {
			return string(unquoted), strings.TrimLeft(text[i+1:], " \t"), nil
		}
		if c == '\\' && i+1 < len(text) {
			i++
			c = text[i]
			if strings.IndexByte("nrt", c) >= 0 {
				c = "\n\r\t"[strings.IndexByte("nrt", c)]
			}
		}
		unquoted = append(unquoted, c)
	}
	return "", "", errors.New("unterminated quoted value")
}

func quoteARFF(name string) string {
	if name != "" && name != "?" && name == strings.TrimSpace(name) && !strings.ContainsAny(name, " ,'\"\\%{}@\n\r\t") {
		return name
	}
	return "'" + strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`, "\r", `\r`, "\t", `\t`).Replace(name) + "'"
}

// encodeARFF returns an ASlib file, in which each row starts with an instance name. getRows returns the remainder of an
// instance's rows, starting with the repetition.
func encodeARFF(
	s *scenario.Scenario, relation string, attributes []string, getRows func(*scenario.Instance) []string,
) []byte {
	text := fmt.Appendf(nil, "@RELATION %s\n\n", quoteARFF(relation+"_"+s.Name))
	for _, a := range append([]string{"instance_id STRING", "repetition NUMERIC"}, attributes...) {
		text = fmt.Appendf(text, "@ATTRIBUTE %s\n", a)
	}
	text = append(text, "\n@DATA\n"...)
	for _, in := range s.Instances {
		for _, row := range getRows(in) {
			text = fmt.Appendf(text, "%s,%s\n", quoteARFF(in.Name), row)
		}
	}
	return text
}
