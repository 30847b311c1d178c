package proof

import (
	"context"
	"errors"
	"io"
	"strconv"

	"github.com/satchel/satchel/encode/cnf"
)

type dratWriter struct {
	output
	*replay
}

// WriteDRAT writes the refutation of the hard clauses of an input with varCount variables, in the text format of DRAT
// (Wetzler, Heule and Hunt, SAT 2014). The certificate's problem must not be simplified or have linear constraints.
func WriteDRAT(ctx context.Context, w io.Writer, varCount int, certificate *Certificate) error {
	nextVar := cnf.Var(varCount)
	d := dratWriter{output{ctx: ctx, writer: w}, newReplay(certificate.scope, func() cnf.Var {
		nextVar++
		return nextVar - 1
	})}
	if err := d.visitRecords(certificate.log, certificate.length, d.writeRecord); err != nil {
		return err
	}
	d.writeClause()
	d.flushText()
	return d.err
}

func (d *dratWriter) writeRecord(kind recordKind) error {
	switch kind {
	case forgottenRecord:
		d.appendText("d ")
		fallthrough
	case clauseRecord, learntRecord:
		d.writeClause(d.readClause()...)
	case definitionRecord: // of a disjunction; each clause has the property RAT on its first literal
		out := d.renameLit(cnf.Lit(d.readNumber()))
		clause := []cnf.Lit{out.Not()}
		for _, t := range d.readConstraint().Terms {
			d.writeClause(out, t.Lit.Not())
			clause = append(clause, t.Lit)
		}
		d.writeClause(clause...)
	case relaxationVarsRecord:
	default:
		return errors.New("DRAT cannot express a step on linear constraints")
	}
	return d.err
}

func (d *dratWriter) writeClause(lits ...cnf.Lit) {
	for _, l := range lits {
		d.text = append(strconv.AppendInt(d.text, int64(l.Dimacs()), 10), ' ')
	}
	d.appendText("0")
	d.endLine()
}
