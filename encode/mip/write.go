package mip

import (
	"bufio"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/satchel/satchel/encode/wcnf"
)

// listNames returns names if they are distinct and portable to all readers, and otherwise prefix with the numbers from
// 1 on.
func listNames[T any](items []T, getName func(T) string, prefix string) []string {
	pattern := regexp.MustCompile(`^([a-df-zA-DF-Z_]|[eE][a-df-zA-DF-Z_])[\w.(),#]{0,200}$`)
	names, isUsed := make([]string, len(items)), map[string]bool{objectiveName: true}
	for i, item := range items {
		names[i] = getName(item)
		s, _ := findSection(names[i], "to")
		if isUsed[names[i]] || !pattern.MatchString(names[i]) || s != noSection || isInfinity(names[i]) ||
			strings.EqualFold(names[i], "free") {
			for k := range names {
				names[k] = prefix + strconv.Itoa(k+1)
			}
			break
		}
		isUsed[names[i]] = true
	}
	return names
}

const objectiveName = "objective"

func (p *Program) listNames() (variables, rows []string) {
	return listNames(p.Variables, func(v Variable) string { return v.Name }, "x"),
		listNames(p.Rows, func(r Row) string { return r.Name }, "r")
}

// withVariable returns p, or a copy with one variable if it has none. A row without terms needs one to be written.
func (p *Program) withVariable() *Program {
	if len(p.Variables) > 0 {
		return p
	}
	return &Program{[]Variable{{Name: "x1", Upper: 1}}, p.Rows, p.Objective}
}

func formatDecimal(value int64, decimals int) string {
	return wcnf.Units{Offset: value, Decimals: decimals}.Format(0)
}

func formatSigned(value int64, decimals int) string {
	if value < 0 {
		return formatDecimal(value, decimals)
	}
	return "+" + formatDecimal(value, decimals)
}

// textWriter keeps the first write error for Flush.
type textWriter struct{ *bufio.Writer }

func newTextWriter(w io.Writer) textWriter { return textWriter{bufio.NewWriterSize(w, 1<<16)} }

func (w textWriter) printf(format string, arguments ...any) {
	_, _ = fmt.Fprintf(w, format, arguments...)
}

// WriteLP writes the program in the LP format of CPLEX. Unless all names are portable, it numbers the variables or
// rows.
func (p *Program) WriteLP(w io.Writer) error {
	p = p.withVariable()
	out, o := newTextWriter(w), &p.Objective
	names, rowNames := p.listNames()
	writeSum := func(label string, terms []Term, decimals int) {
		const termsPerLine = 8
		out.printf(" %s:", label)
		if len(terms) == 0 {
			terms = []Term{{}}
		}
		for i, t := range terms {
			if i > 0 && i%termsPerLine == 0 {
				out.printf("\n ")
			}
			out.printf(" %s %s", formatSigned(t.Coefficient, decimals), names[t.Variable])
		}
	}
	out.printf("%s\n", map[bool]string{false: "Minimize", true: "Maximize"}[o.IsMaximized])
	writeSum(objectiveName, o.Terms, o.Decimals)
	if o.Constant != 0 {
		out.printf(" %s", formatSigned(o.Constant, o.Decimals))
	}
	out.printf("\nSubject To\n")
	for i, row := range p.Rows {
		writeSum(rowNames[i], row.Terms, 0)
		out.printf(" %s %d\n", row.Relation, row.Bound)
	}
	out.printf("Bounds\n")
	for i, v := range p.Variables {
		out.printf(" %d <= %s <= %d\n", v.Lower, names[i], v.Upper)
	}
	out.printf("Generals\n")
	for _, name := range names {
		out.printf(" %s\n", name)
	}
	out.printf("End\n")
	return out.Flush()
}

// WriteMPS is WriteLP for the free MPS format.
func (p *Program) WriteMPS(w io.Writer) error {
	out, o := newTextWriter(w), &p.Objective
	names, rowNames := p.listNames()
	out.printf("NAME satchel\n")
	if o.IsMaximized {
		out.printf("OBJSENSE\n MAX\n")
	}
	out.printf("ROWS\n N  %s\n", objectiveName)
	columns, costs := make([][]Term, len(p.Variables)), make([]int64, len(p.Variables))
	for i, row := range p.Rows {
		out.printf(" %s  %s\n", map[Relation]string{AtMost: "L", AtLeast: "G", Equal: "E"}[row.Relation], rowNames[i])
		for _, t := range row.Terms {
			columns[t.Variable] = append(columns[t.Variable], Term{i, t.Coefficient})
		}
	}
	for _, t := range o.Terms {
		costs[t.Variable] = t.Coefficient
	}
	out.printf("COLUMNS\n    MARKER    'MARKER'  'INTORG'\n")
	for i, column := range columns {
		out.printf("    %-8s  %-8s  %s\n", names[i], objectiveName, formatDecimal(costs[i], o.Decimals))
		for _, entry := range column {
			out.printf("    %-8s  %-8s  %d\n", names[i], rowNames[entry.Variable], entry.Coefficient)
		}
	}
	out.printf("    MARKER    'MARKER'  'INTEND'\nRHS\n")
	out.printf("    RHS       %-8s  %s\n", objectiveName, formatDecimal(-o.Constant, o.Decimals))
	for i, row := range p.Rows {
		out.printf("    RHS       %-8s  %d\n", rowNames[i], row.Bound)
	}
	out.printf("BOUNDS\n")
	for i, v := range p.Variables {
		out.printf(" LO BOUND     %-8s  %d\n UP BOUND     %-8[1]s  %[3]d\n", names[i], v.Lower, v.Upper)
	}
	out.printf("ENDATA\n")
	return out.Flush()
}

// WriteOPB writes a program whose variables are all binary, with the names x1, x2 and so on. If they have such names,
// it keeps them. A further variable, which is always 1, has the constant of the objective.
func (p *Program) WriteOPB(w io.Writer) error {
	p = p.withVariable()
	out, o := newTextWriter(w), &p.Objective
	numbers, maxNumber := p.listNumbers()
	constant, objective := o.Constant, ""
	var terms []string
	for _, t := range o.Terms { // complementing the variables that have a gain avoids most constants
		if t.Coefficient < 0 != o.IsMaximized {
			constant += t.Coefficient
			terms = append(terms, fmt.Sprintf("%s ~x%d", formatSigned(-t.Coefficient, o.Decimals), numbers[t.Variable]))
		} else {
			terms = append(terms, fmt.Sprintf("%s x%d", formatSigned(t.Coefficient, o.Decimals), numbers[t.Variable]))
		}
	}
	rows := slices.Clip(p.Rows)
	if constant != 0 {
		maxNumber++
		rows = append(rows, Row{Terms: []Term{{len(numbers), 1}}, Relation: AtLeast, Bound: 1})
		numbers = append(numbers, maxNumber)
		terms = append(terms, fmt.Sprintf("%s x%d", formatSigned(constant, o.Decimals), maxNumber))
	}
	if len(terms) > 0 {
		objective = map[bool]string{false: "min: ", true: "max: "}[o.IsMaximized] + strings.Join(terms, " ") + " ;\n"
	}
	out.printf("* #variable= %d #constraint= %d\n%s", maxNumber, len(rows), objective)
	for _, row := range rows {
		sign := int64(1)
		if row.Relation == AtMost {
			sign, row.Relation = -1, AtLeast
		}
		if len(row.Terms) == 0 {
			row.Terms = []Term{{}}
		}
		for _, t := range row.Terms {
			out.printf("%+d x%d ", sign*t.Coefficient, numbers[t.Variable])
		}
		out.printf("%s %d ;\n", row.Relation, sign*row.Bound)
	}
	return out.Flush()
}

// listNumbers returns k for each variable if all are named xk, and otherwise their positions from 1 on.
func (p *Program) listNumbers() (numbers []int, maxNumber int) {
	pattern := regexp.MustCompile(`^x[1-9]\d{0,8}$`)
	isNumbered := !slices.ContainsFunc(p.Variables, func(v Variable) bool { return !pattern.MatchString(v.Name) })
	for i, v := range p.Variables {
		number := i + 1
		if isNumbered {
			number, _ = strconv.Atoi(v.Name[1:])
		}
		numbers = append(numbers, number)
	}
	return numbers, slices.Max(numbers)
}
