package proof

import (
	"cmp"
	"context"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
)

// writer writes a whole proof for VeriPB.
type writer struct {
	stepWriter
	formula    *wcnf.Formula
	atMostIDs  []ID               // of the input's at-most constraints
	premises   map[uint64]int     // by hashConstraint of its normal form: the index of an at-most constraint
	violations map[uint64]cnf.Lit // by hashClause of a rewritten soft clause that is not a unit
}

// WriteVeriPB writes the proof of answer, which is for the input f. certificate must show answer.LowerBound or that
// there is no model; it may be nil if the bound is 0.
func WriteVeriPB(
	ctx context.Context, out io.Writer, f *wcnf.Formula, origin *wcnf.Origin, answer wcnf.Answer, certificate *Certificate,
) error {
	w := newWriter(output{ctx: ctx, writer: out}, f, origin)
	w.appendText("pseudo-Boolean proof version 3.0\nf")
	w.appendNumber(uint64(w.lastID))
	w.endStep()
	var improvement, conclusion ID
	if answer.Status.HasModel() && !origin.IsDecision {
		w.startStep("soli")
		w.appendModel(answer.Model)
		improvement = w.endConstraint()
	}
	if answer.LowerBound > 0 || answer.Status == wcnf.Unsatisfiable {
		var err error
		if conclusion, err = w.writeLowerBound(answer, certificate, improvement); err != nil {
			return err
		}
	} else if !origin.IsDecision {
		conclusion = w.writeLemma(Constraint{Terms: w.listInputTerms()})
	}
	w.writeConclusion(answer, conclusion)
	w.flushText()
	return w.err
}

func newWriter(out output, f *wcnf.Formula, origin *wcnf.Origin) *writer {
	firstNewVar := cnf.Var(f.NumVars + f.Soft.Len())
	w := &writer{formula: f, stepWriter: stepWriter{
		output: out, origin: origin, inputVarCount: f.NumVars, firstNewVar: firstNewVar, nextVar: firstNewVar,
	}}
	position := 0
	for kind, i := range origin.IterateStatements(f) {
		position++
		if kind != wcnf.SoftClause || len(f.Soft.At(i)) != 1 {
			w.lastID++
		}
		switch kind {
		case wcnf.SoftClause:
			w.softPositions = append(w.softPositions, position)
		case wcnf.AtMostConstraint:
			w.atMostIDs = append(w.atMostIDs, w.lastID)
		case wcnf.HardClause:
		}
	}
	for _, name := range origin.Names {
		if number, err := strconv.ParseUint(strings.TrimPrefix(name, "y"), 10, 63); err == nil {
			w.newNameOffset = max(w.newNameOffset, number)
		}
	}
	return w
}

// appendModel appends the values of the variables that occur in the input, and of those of its soft clauses.
func (w *writer) appendModel(model cnf.Model) {
	f, isUsed := w.formula, make([]bool, w.inputVarCount)
	appendVars := func(lits []cnf.Lit) {
		for _, l := range lits {
			if v := l.Var(); !isUsed[v] {
				isUsed[v] = true
				w.appendLit(v.Lit(model[v]))
			}
		}
	}
	appendVars(f.Hard.Lits())
	appendVars(f.Soft.Lits())
	for _, c := range f.AtMosts {
		appendVars(c.Lits)
	}
	for i, clause := range f.Soft.All() {
		if len(clause) != 1 {
			w.appendLit(cnf.Var(w.inputVarCount + i).Lit(model.Satisfies(clause)))
		}
	}
}

// writeLowerBound returns the ID of a contradiction if there is no model, and otherwise that of the answer's lower
// bound. improvement is the constraint that the cost is below that of the answer.
func (w *writer) writeLowerBound(answer wcnf.Answer, certificate *Certificate, improvement ID) (ID, error) {
	var r rewriter
	for s := certificate.scope; s != nil; s = s.parent {
		if s.simplification != nil {
			log, steps := s.simplification.Log, w.newLogWriter(s.parent, 0, cnf.NoLit)
			if err := steps.visitRecords(log, log.getLength(), steps.writeRecord); err != nil {
				return 0, err
			}
			r = newRewriter(s.parent, s.simplification, &w.formula.Soft, w.inputVarCount)
		}
	}
	sum := new(Derivation).AddMultiple(w.linkObjective(r), 1)
	if answer.Status == wcnf.Unsatisfiable {
		return w.writeInfeasibility(certificate)
	}
	parts := slices.DeleteFunc(append(slices.Clone(certificate.components), certificate), func(c *Certificate) bool {
		return c.log == nil
	})
	slices.SortStableFunc(parts, func(a, b *Certificate) int { return cmp.Compare(a.length, b.length) })
	bound := Constraint{w.listInputTerms(), answer.LowerBound}
	for i, part := range parts {
		claim := Constraint{w.listCostTerms(part.scope), part.bound - part.scope.offset}
		if answer.Status == wcnf.Optimum && i == len(parts)-1 {
			// The bounds of all other parts imply the hypothesis of the longest log, which therefore needs no guard.
			hypothesis := w.writeWeakening(claim.negate(), w.writeSum(sum.AddMultiple(improvement, 1)))
			_, err := w.newLogWriter(part.scope, hypothesis, cnf.NoLit).writeCertificate(part)
			return w.writeLemma(bound), err
		}
		guard := w.newVar().Pos()
		definition := w.writeDefinition(guard, claim)
		unit, err := w.newLogWriter(part.scope, definition.Backward, guard).writeCertificate(part)
		if err != nil {
			return 0, err
		}
		sum.AddMultiple(definition.Forward, 1).AddMultiple(unit, claim.Degree)
	}
	if total := w.writeSum(sum); total != 0 {
		return w.writeWeakening(bound, total), nil
	}
	return w.writeLemma(bound), nil // complementary unit clauses make it trivial
}

// writeInfeasibility writes the log of c with a hypothesis that always holds, and returns the ID of the contradiction.
func (w *writer) writeInfeasibility(c *Certificate) (ID, error) {
	hypothesis := w.writeLemma(Constraint{w.listCostTerms(c.scope), math.MaxUint64}.negate())
	return w.newLogWriter(c.scope, hypothesis, cnf.NoLit).writeCertificate(c)
}

// writePremise derives c, which must be the normal form of one of the input's at-most constraints.
func (w *writer) writePremise(c Constraint) (id ID, exists bool) {
	atMosts := w.formula.AtMosts
	if w.premises == nil {
		w.premises = map[uint64]int{}
		for i := range atMosts {
			if normal, isNeeded := atMosts[i].Normalize(func(...cnf.Lit) {}); isNeeded {
				w.premises[hashConstraint(ConvertAtMost(&normal))] = i
			}
		}
	}
	i, exists := w.premises[hashConstraint(c)]
	if !exists {
		return 0, false
	}
	normal, _ := atMosts[i].Normalize(func(...cnf.Lit) {})
	d := new(Derivation).AddMultiple(w.atMostIDs[i], 1)
	return w.writeSum(d.reduceToNormalForm(ConvertAtMost(&atMosts[i]).mergeTerms(), newNegationSet(normal.Lits))), true
}

// writeConclusion ends the proof. id is the result of writeLowerBound.
func (w *writer) writeConclusion(answer wcnf.Answer, id ID) {
	w.startStep("output NONE ;\nconclusion")
	switch isInfeasible := answer.Status == wcnf.Unsatisfiable; {
	case w.origin.IsDecision && isInfeasible:
		w.appendText(" UNSAT :")
		w.appendNumber(uint64(id))
	case w.origin.IsDecision && answer.Status.HasModel():
		w.appendText(" SAT :")
		w.appendModel(answer.Model)
	case w.origin.IsDecision:
		w.appendText(" NONE")
	default:
		w.appendText(" BOUNDS")
		w.appendBound(answer.LowerBound, !isInfeasible)
		w.appendText(" :")
		w.appendNumber(uint64(id))
		w.appendBound(answer.Cost, answer.Status.HasModel())
	}
	w.appendText(" ;\nend pseudo-Boolean proof ;\n")
}

func (w *writer) appendBound(cost uint64, isFinite bool) {
	if isFinite {
		w.appendCost(cost)
	} else {
		w.appendText(" INF")
	}
}
