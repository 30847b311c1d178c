package encode

import (
	"fmt"
	"strings"
)

// maxStringBytes is the length from which the text of an expression omits the remaining arguments.
const maxStringBytes = 200

// getName returns the name of a variable, or a placeholder with its number if it is anonymous.
func (x Expr) getName() string {
	if x.isAnonymous {
		return fmt.Sprint("_b", int(x.v)+1)
	}
	return x.name
}

// String returns the formula as text with the variables' names, truncated if it is long.
func (x Expr) String() string {
	var text strings.Builder
	x.writeText(&text, false)
	return text.String()
}

func (x Expr) writeText(text *strings.Builder, nested bool) {
	if x.formula == nil {
		text.WriteString("<nil>")
		return
	}
	if x.isComparison() {
		x.writeComparison(text, nested)
		return
	}
	if x.negated && x.op != opAtMost {
		text.WriteString("not ")
		nested = true
	}
	switch {
	case x.op == opVar:
		text.WriteString(x.getName())
		return
	case len(x.args) == 0 && x.op != opAtMost:
		fmt.Fprint(text, x.op == opAnd)
		return
	case nested:
		text.WriteByte('(')
		defer text.WriteByte(')')
	}
	for i, arg := range x.args {
		if i > 0 {
			text.WriteString([...]string{opAnd: " and ", opOr: " or ", opIff: " iff ", opAtMost: " + "}[x.op])
		}
		if text.Len() > maxStringBytes {
			text.WriteString("…")
			break
		}
		if x.op == opAtMost && x.weights[i] != 1 {
			fmt.Fprintf(text, "%d·", x.weights[i])
		}
		arg.writeText(text, true)
	}
	if x.op == opAtMost && x.negated {
		fmt.Fprintf(text, " > %d", x.bound)
	} else if x.op == opAtMost {
		fmt.Fprintf(text, " ≤ %d", x.bound)
	}
}

func (x Expr) writeComparison(text *strings.Builder, nested bool) {
	if nested {
		text.WriteByte('(')
		defer text.WriteByte(')')
	}
	relations := [2]string{" ≤ ", " > "}
	if x.op == opEqual {
		relations = [2]string{" = ", " ≠ "}
	}
	x.sides[0].writeText(text, false, 0)
	if x.negated {
		text.WriteString(relations[1])
	} else {
		text.WriteString(relations[0])
	}
	x.sides[1].writeText(text, false, 0)
}

// String returns the expression as text with the variables' names, truncated if it is long.
func (x Int) String() string {
	var text strings.Builder
	x.toInt().writeText(&text, false, 0)
	return text.String()
}

// writeText parenthesises a sum if isFactor is set. depth limits the recursion into first arguments, which writes
// nothing.
func (x Int) writeText(text *strings.Builder, isFactor bool, depth int) {
	switch {
	case x.err != nil:
		text.WriteString("<invalid>")
	case x.op == intVariable:
		text.WriteString(x.variable.name)
	case x.op == intBoolean:
		x.boolean.writeText(text, true)
	case len(x.args) == 0:
		fmt.Fprint(text, x.lower)
	case x.op == intSum && !isFactor || x.op == intProduct:
		x.writeArgs(text, depth)
	default:
		text.WriteString([...]string{intSum: "(", intMax: "max(", intElement: "element("}[x.op])
		x.writeArgs(text, depth)
		text.WriteByte(')')
	}
}

func (x Int) writeArgs(text *strings.Builder, depth int) {
	for i, arg := range x.args {
		if i > 0 {
			text.WriteString([...]string{intSum: " + ", intProduct: "·", intMax: ", ", intElement: ", "}[x.op])
		}
		if text.Len() > maxStringBytes || depth > maxStringBytes {
			text.WriteString("…")
			return
		}
		isScaled := x.op == intSum && x.weights[i] != 1
		if isScaled {
			fmt.Fprintf(text, "%d·", x.weights[i])
		}
		arg.writeText(text, isScaled || x.op == intProduct, depth+1)
	}
}
