package proof

import (
	"errors"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
)

// logWriter writes the records of one log as steps of VeriPB.
type logWriter struct {
	*writer
	*replay
	scope *Scope
	// guard is cnf.NoLit, or the negation of the literal under which the hypothesis holds. Each lemma after the first use
	// of the hypothesis includes it.
	guard          cnf.Lit
	usesHypothesis bool
	ids            []ID          // by ID of the log
	learntIDs      map[uint64]ID // by hashClause
}

func (w *writer) newLogWriter(scope *Scope, hypothesis ID, guard cnf.Lit) *logWriter {
	return &logWriter{w, newReplay(scope, w.newVar), scope, guard, false, []ID{Hypothesis: hypothesis}, map[uint64]ID{}}
}

// writeCertificate writes the steps of c, and returns the ID of the contradiction or of the unit clause of the guard.
func (w *logWriter) writeCertificate(c *Certificate) (ID, error) {
	for _, l := range c.parameters {
		l = w.renameLit(l)
		w.writeRedundant(Constraint{[]pb.Term{{Lit: l, Weight: 1}}, 1}, l)
	}
	if err := w.visitRecords(c.log, c.length, w.writeRecord); err != nil {
		return 0, err
	}
	w.writeLogDerivation(c.refutation.BuildSum())
	w.usesHypothesis = true
	return w.writeGuardedClause(nil), w.err
}

func (w *logWriter) writeRecord(kind recordKind) error {
	switch kind {
	case clauseRecord:
		w.writeGuardedClause(w.readClause())
	case learntRecord:
		lits := w.readClause()
		w.learntIDs[hashClause(lits)] = w.writeGuardedClause(lits)
	case forgottenRecord:
		hash := hashClause(w.readClause())
		w.deleteConstraint(w.learntIDs[hash])
		delete(w.learntIDs, hash)
	case clauseLemmaRecord:
		w.ids = append(w.ids, w.writeGuardedClause(w.readClause()))
	case linearLemmaRecord:
		c := w.readConstraint()
		if w.isGuarded() {
			c = c.relaxWith(w.guard)
		}
		w.ids = append(w.ids, w.writeLemma(c))
	case premiseRecord:
		id, exists := w.writePremise(w.readConstraint())
		if !exists {
			return errors.New("internal error: a linear constraint of the proof is not one of the input")
		}
		w.ids = append(w.ids, id)
	case derivationRecord:
		w.ids = append(w.ids, w.writeLogDerivation(w.readDerivation()))
	case definitionRecord:
		definition := w.writeDefinition(w.renameLit(cnf.Lit(w.readNumber())), w.readConstraint())
		w.ids = append(w.ids, definition.Forward, definition.Backward)
	case deletionRecord:
		w.deleteConstraint(w.ids[w.readNumber()])
	case relaxationVarsRecord:
		v := cnf.Var(w.scope.varCount)
		for i, t := range w.listCostTerms(w.scope) {
			if len(w.scope.soft.At(i)) > 1 {
				*w.getName(v) = t.Lit
				v++
			}
		}
	}
	return w.err
}

func (w *logWriter) isGuarded() bool { return w.usesHypothesis && w.guard != cnf.NoLit }

func (w *logWriter) writeGuardedClause(lits []cnf.Lit) ID {
	if w.isGuarded() {
		lits = append(lits, w.guard)
	}
	return w.writeClause(lits...)
}

func (w *logWriter) writeLogDerivation(d *Derivation) ID {
	return w.writeDerivation(d, func(id ID) ID {
		w.usesHypothesis = w.usesHypothesis || id == Hypothesis
		return w.ids[id]
	}, w.renameLit)
}

func (w *logWriter) deleteConstraint(id ID) {
	if id != 0 {
		w.deleted = append(w.deleted, id)
	}
}
