package proof

import (
	"math/big"
	"strconv"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/sliceutil"
)

// stepWriter writes the steps of VeriPB 3.0. An ID is the number of a constraint in the file.
type stepWriter struct {
	output
	origin *wcnf.Origin
	// The variables are the input's, then one for each soft clause, and from firstNewVar on those of the proof.
	inputVarCount        int
	softPositions        []int
	firstNewVar, nextVar cnf.Var
	newNameOffset        uint64 // no name of the input is y followed by a higher number

	lastID  ID
	deleted []ID   // not written yet
	isSeen  []bool // by literal; all false between uses
}

func (w *stepWriter) newVar() cnf.Var {
	w.nextVar++
	return w.nextVar - 1
}

func (w *stepWriter) appendNumber(n uint64) {
	w.text = strconv.AppendUint(append(w.text, ' '), n, 10)
}

// appendCost appends the value of the file's objective at cost.
func (w *stepWriter) appendCost(cost uint64) {
	value := new(big.Int).SetUint64(cost)
	w.text = value.Add(value, big.NewInt(w.origin.Offset)).Append(append(w.text, ' '), 10)
}

func (w *stepWriter) appendLit(l cnf.Lit) {
	w.text = append(w.text, " ~"[:1+l&1]...)
	switch v := l.Var(); {
	case v >= w.firstNewVar:
		w.text = strconv.AppendUint(append(w.text, 'y'), w.newNameOffset+uint64(v-w.firstNewVar)+1, 10)
	case int(v) >= w.inputVarCount:
		w.text = strconv.AppendInt(append(w.text, "_b"...), int64(w.softPositions[int(v)-w.inputVarCount]), 10)
	case w.origin.Names != nil:
		w.appendText(w.origin.Names[v])
	default:
		w.text = strconv.AppendUint(append(w.text, 'x'), uint64(v)+1, 10)
	}
}

// startStep writes the pending deletions, and then the name of a rule.
func (w *stepWriter) startStep(rule string) {
	if len(w.deleted) > 0 {
		w.appendText("del id")
		for _, id := range w.deleted {
			w.appendNumber(uint64(id))
		}
		w.endStep()
		w.deleted = w.deleted[:0]
	}
	w.appendText(rule)
}

func (w *stepWriter) endStep() {
	w.appendText(" ;")
	w.endLine()
}

// endConstraint ends a step that adds a constraint.
func (w *stepWriter) endConstraint() ID {
	w.endStep()
	w.lastID++
	return w.lastID
}

// appendConstraint overwrites c.Terms.
func (w *stepWriter) appendConstraint(c Constraint) {
	c = c.mergeTerms()
	for _, t := range c.Terms {
		w.appendNumber(t.Weight)
		w.appendLit(t.Lit)
	}
	w.appendText(" >=")
	w.appendNumber(c.Degree)
}

// writeClause adds a RUP clause, whose literals may repeat. It returns 0 for a tautology.
func (w *stepWriter) writeClause(lits ...cnf.Lit) (id ID) {
	w.isSeen = sliceutil.Extend(w.isSeen, 2*int(w.nextVar))
	w.startStep("")
	start, isTautology := len(w.text), false
	w.appendText("rup")
	for _, l := range lits {
		if !w.isSeen[l] {
			w.isSeen[l], isTautology = true, isTautology || w.isSeen[l.Not()]
			w.appendText(" 1")
			w.appendLit(l)
		}
	}
	for _, l := range lits {
		w.isSeen[l] = false
	}
	if isTautology {
		w.text = w.text[:start]
		return 0
	}
	w.appendText(" >= 1")
	return w.endConstraint()
}

// writeLemma adds a RUP constraint.
func (w *stepWriter) writeLemma(c Constraint) ID {
	w.startStep("rup")
	w.appendConstraint(c)
	return w.endConstraint()
}

// writeWeakening adds a constraint that follows from premise by weakening and saturation.
func (w *stepWriter) writeWeakening(c Constraint, premise ID) ID {
	w.startStep("ia")
	w.appendConstraint(c)
	w.appendText(" :")
	w.appendNumber(uint64(premise))
	return w.endConstraint()
}

// writeRedundant adds c, which holds if l is true. The variable of l must be new, or have only a definition.
func (w *stepWriter) writeRedundant(c Constraint, l cnf.Lit) ID {
	w.startStep("red")
	w.appendConstraint(c)
	w.appendText(" :")
	w.appendLit(l.Var().Pos())
	w.appendText(" ->")
	w.appendNumber(uint64(1 - l&1))
	return w.endConstraint()
}

func (w *stepWriter) writeDefinition(out cnf.Lit, c Constraint) Definition {
	negation := c.negate()
	return Definition{w.writeRedundant(c.relaxWith(out.Not()), out.Not()), w.writeRedundant(negation.relaxWith(out), out)}
}

// writeDerivation adds the result of d, after renaming its IDs and literals. It returns 0 if d has no operand.
func (w *stepWriter) writeDerivation(d *Derivation, renameID func(ID) ID, renameLit func(cnf.Lit) cnf.Lit) ID {
	hasOperand := false
	for operations := d.operations; len(operations) > 0; {
		kind := operationKind(operations[0])
		operations = operations[1:]
		operand := takeNumber(&operations)
		factor, isSummand := takeNumber(&operations), kind == addConstraint || kind == addLiteral
		if kind == addConstraint && renameID(ID(operand)) == 0 || !isSummand && !hasOperand {
			continue
		} else if !hasOperand {
			w.startStep("pol")
		}
		switch kind {
		case addConstraint:
			w.appendNumber(uint64(renameID(ID(operand))))
		case addLiteral:
			w.appendLit(renameLit(cnf.Lit(operand)))
		case multiplyBy:
		case divideBy:
			w.appendNumber(factor)
			w.appendText(" d")
			continue
		case saturate:
			w.appendText(" s")
			continue
		}
		if factor != 1 {
			w.appendNumber(factor)
			w.appendText(" *")
		}
		if isSummand && hasOperand {
			w.appendText(" +")
		}
		hasOperand = true
	}
	if !hasOperand {
		return 0
	}
	return w.endConstraint()
}

// writeSum is writeDerivation for the IDs and the literals of the proof.
func (w *stepWriter) writeSum(d *Derivation) ID {
	return w.writeDerivation(d, func(id ID) ID { return id }, func(l cnf.Lit) cnf.Lit { return l })
}
