// Package proof records why a lower bound holds, and writes that as a proof in the format of VeriPB 3.0 or DRAT.
//
// Each SAT solver has a Log of its own, in its own variable numbers. All steps of a log may rely on one Hypothesis:
// that the cost is below a bound that is not known yet, and that is at most every upper bound that the engine has used.
// A Certificate is a prefix of a log that refutes the hypothesis for one bound. When the search has ended, only the
// logs of the final certificate are written, after the best model.
package proof

import (
	"encoding/binary"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/encode/wcnf"
	"github.com/satchel/satchel/internal/sliceutil"
)

// ID identifies a constraint of one Log. The zero value is no constraint.
type ID uint32

// Hypothesis is the constraint that the terms of solvers.Run.LoadProblem sum to less than the bound that is proved. A
// RUP step may rely on it only after a derivation has, or after UseHypothesis.
const Hypothesis ID = 1

// recordKind is the first byte of a record. The comments give the fields that follow.
type recordKind uint8

const (
	clauseRecord         recordKind = iota // literals
	learntRecord                           // literals
	forgottenRecord                        // the literals of an earlier learntRecord
	clauseLemmaRecord                      // literals; has an ID
	linearLemmaRecord                      // a Constraint; has an ID
	premiseRecord                          // a Constraint; has an ID
	derivationRecord                       // the operations of a Derivation; has an ID
	definitionRecord                       // a literal and a Constraint; has the two IDs of a Definition
	deletionRecord                         // an ID
	relaxationVarsRecord                   // no field
)

// Log is a sequence of proof steps. It is not safe for concurrent use. A nil Log ignores all steps, and returns the ID
// 0.
type Log struct {
	scope  *Scope
	chunks []chunk // the records before those in buffer
	buffer []byte
	length int64 // of all chunks
	lastID ID

	definitions    []ID // by variable: Definition.Forward, or 0
	forgottenCount int64
	parameters     []cnf.Lit
	refutation     Combination
	isAbandoned    bool
}

// NewLog returns a log for a solver that has the constraints of the scope's problem, or nil if s is nil.
func (s *Scope) NewLog() *Log {
	if s == nil {
		return nil
	}
	return &Log{scope: s, lastID: Hypothesis}
}

func (g *Log) startRecord(kind recordKind) {
	if len(g.buffer) >= chunkSize {
		g.chunks = append(g.chunks, g.scope.spool.appendChunk(g.buffer))
		g.length, g.buffer = g.length+int64(len(g.buffer)), g.buffer[:0]
	}
	g.buffer = append(g.buffer, byte(kind))
}

func (g *Log) appendNumber(n uint64) { g.buffer = binary.AppendUvarint(g.buffer, n) }

func (g *Log) addClauseRecord(kind recordKind, lits []cnf.Lit) {
	g.startRecord(kind)
	g.appendNumber(uint64(len(lits)))
	for _, l := range lits {
		g.buffer = binary.LittleEndian.AppendUint32(g.buffer, uint32(l))
	}
}

func (g *Log) appendConstraint(c Constraint) {
	g.appendNumber(c.Degree)
	g.appendNumber(uint64(len(c.Terms)))
	for _, t := range c.Terms {
		g.appendNumber(uint64(t.Lit))
		g.appendNumber(t.Weight)
	}
}

func (g *Log) takeID() ID {
	g.lastID++
	return g.lastID
}

// AddClause adds a clause that follows by reverse unit propagation (RUP), and is never deleted.
func (g *Log) AddClause(lits ...cnf.Lit) {
	if g != nil {
		g.addClauseRecord(clauseRecord, lits)
	}
}

// AddLearnt is AddClause for a clause that ForgetLearnt may delete.
func (g *Log) AddLearnt(lits []cnf.Lit) {
	if g != nil {
		g.addClauseRecord(learntRecord, lits)
	}
}

// ForgetLearnt deletes a clause of AddLearnt, whose literals may be in another order.
func (g *Log) ForgetLearnt(lits []cnf.Lit) {
	if g != nil {
		g.forgottenCount++
		g.addClauseRecord(forgottenRecord, lits)
	}
}

// CountForgotten returns the number of ForgetLearnt calls. While it is constant, a RUP clause remains one.
func (g *Log) CountForgotten() int64 {
	if g == nil {
		return 0
	}
	return g.forgottenCount
}

// AddLemma is AddClause for a clause that has an ID.
func (g *Log) AddLemma(lits ...cnf.Lit) ID {
	if g == nil {
		return 0
	}
	g.addClauseRecord(clauseLemmaRecord, lits)
	return g.takeID()
}

// AddImplication adds the RUP constraint that the literals of premises together imply each literal of implied. All
// variables must be distinct, and implied must not be empty.
func (g *Log) AddImplication(premises, implied []cnf.Lit) ID {
	if g == nil {
		return 0
	}
	c := Constraint{Degree: uint64(len(implied))}
	for _, l := range premises {
		c.Terms = append(c.Terms, pb.Term{Lit: l.Not(), Weight: c.Degree})
	}
	c.Terms = appendTerms(c.Terms, implied)
	g.startRecord(linearLemmaRecord)
	g.appendConstraint(c)
	return g.takeID()
}

// AddPremise returns an ID for one of the at-most constraints of the scope's problem.
func (g *Log) AddPremise(c *wcnf.AtMost) ID {
	if g == nil {
		return 0
	}
	g.startRecord(premiseRecord)
	g.appendConstraint(ConvertAtMost(c))
	return g.takeID()
}

// Derive adds the result of d.
func (g *Log) Derive(d *Derivation) ID {
	if g == nil {
		return 0
	}
	g.startRecord(derivationRecord)
	g.appendNumber(uint64(len(d.operations)))
	g.buffer = append(g.buffer, d.operations...)
	return g.takeID()
}

// UseHypothesis lets the later RUP steps rely on the Hypothesis.
func (g *Log) UseHypothesis() { g.Delete(g.Derive(new(Derivation).AddMultiple(Hypothesis, 1))) }

// Delete deletes the constraints of ids. It ignores the ID 0.
func (g *Log) Delete(ids ...ID) {
	for _, id := range ids {
		if g != nil && id > Hypothesis {
			g.startRecord(deletionRecord)
			g.appendNumber(uint64(id))
		}
	}
}

// Definition is the pair of constraints that make a literal equivalent to a Constraint c.
type Definition struct {
	Forward  ID // c, plus the negation of the literal with the weight c.Degree
	Backward ID // the negation of c, plus the literal with the degree of that negation as its weight
}

// Define makes out, whose variable no earlier step has, equivalent to c. The total weight of c must fit in 64 bits.
func (g *Log) Define(out cnf.Lit, c Constraint) Definition {
	if g == nil {
		return Definition{}
	}
	g.startRecord(definitionRecord)
	g.appendNumber(uint64(out))
	g.appendConstraint(c)
	g.definitions = sliceutil.Extend(g.definitions, int(out.Var())+1)
	g.definitions[out.Var()] = g.takeID()
	return Definition{g.lastID, g.takeID()}
}

// DefineDisjunction makes out equivalent to the disjunction of lits, as Define does.
func (g *Log) DefineDisjunction(out cnf.Lit, lits []cnf.Lit) Definition {
	if g == nil {
		return Definition{}
	}
	return g.Define(out, Constraint{appendTerms(nil, lits), 1})
}

// GetDefinition returns the definition of v, or false if it has none.
func (g *Log) GetDefinition(v cnf.Var) (Definition, bool) {
	if g == nil || int(v) >= len(g.definitions) || g.definitions[v] == 0 {
		return Definition{}, false
	}
	return Definition{g.definitions[v], g.definitions[v] + 1}, true
}

// DeclareRelaxationVars says that the variables after those of the problem relax its soft clauses that are not units,
// in their order.
func (g *Log) DeclareRelaxationVars() {
	if g != nil {
		g.startRecord(relaxationVarsRecord)
	}
}

// SetParameters lets later certificates assume lits, whose variables occur only in definitions and in steps that
// follow from those.
func (g *Log) SetParameters(lits []cnf.Lit) {
	if g != nil {
		g.parameters = append([]cnf.Lit(nil), lits...)
	}
}

// SetRefutation makes later certificates end with the sum of c.
func (g *Log) SetRefutation(c Combination) {
	if g != nil {
		g.refutation = c
	}
}

// Abandon says that later steps may be invalid, so the log yields no further certificate.
func (g *Log) Abandon() {
	if g != nil {
		g.isAbandoned = true
	}
}
