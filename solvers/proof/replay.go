package proof

import (
	"encoding/binary"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/pb"
	"github.com/satchel/satchel/internal/sliceutil"
)

// replay reads the records of a log, and renames their variables to those of the proof. These are the input's, and then
// one for each of its soft clauses, and then the variables that the proof defines.
type replay struct {
	records []byte    // the unread part of the current chunk
	names   []cnf.Lit // by variable of the log: its positive literal in the proof, or cnf.NoLit
	newVar  func() cnf.Var
	lits    []cnf.Lit
	terms   []pb.Term
}

func newReplay(scope *Scope, newVar func() cnf.Var) *replay {
	r := &replay{names: make([]cnf.Lit, scope.varCount), newVar: newVar}
	for v := range r.names {
		r.names[v] = scope.mapToInput(cnf.Var(v).Pos())
	}
	return r
}

// visitRecords calls visit for each record in the first length bytes of g, until visit fails. It must read the fields.
func (r *replay) visitRecords(g *Log, length int64, visit func(recordKind) error) (err error) {
	var buffer []byte
	for i := 0; length > 0 && err == nil; i++ {
		r.records = g.buffer
		if i < len(g.chunks) {
			buffer, err = g.scope.spool.readChunk(g.chunks[i], buffer)
			r.records = buffer
		}
		r.records = r.records[:min(length, int64(len(r.records)))]
		for length -= int64(len(r.records)); len(r.records) > 0 && err == nil; {
			kind := recordKind(r.records[0])
			r.records = r.records[1:]
			err = visit(kind)
		}
	}
	return err
}

func takeNumber(bytes *[]byte) uint64 {
	n, size := binary.Uvarint(*bytes)
	*bytes = (*bytes)[size:]
	return n
}

func (r *replay) readNumber() uint64 { return takeNumber(&r.records) }

// renameLit returns the proof's literal for l. It creates a variable on the first use of an auxiliary one.
func (r *replay) renameLit(l cnf.Lit) cnf.Lit {
	name := r.getName(l.Var())
	if *name == cnf.NoLit {
		*name = r.newVar().Pos()
	}
	return *name ^ l&1
}

func (r *replay) getName(v cnf.Var) *cnf.Lit {
	if int(v) >= len(r.names) {
		r.names = sliceutil.Resize(r.names, int(v)+1, cnf.NoLit)
	}
	return &r.names[v]
}

// readClause returns literals that are valid until its next call.
func (r *replay) readClause() []cnf.Lit {
	r.lits = r.lits[:0]
	for range r.readNumber() {
		r.lits, r.records = append(r.lits, r.renameLit(cnf.Lit(binary.LittleEndian.Uint32(r.records)))), r.records[4:]
	}
	return r.lits
}

// readConstraint returns a constraint that is valid until its next call.
func (r *replay) readConstraint() Constraint {
	degree := r.readNumber()
	r.terms = r.terms[:0]
	for range r.readNumber() {
		l := r.renameLit(cnf.Lit(r.readNumber()))
		r.terms = append(r.terms, pb.Term{Lit: l, Weight: r.readNumber()})
	}
	return Constraint{r.terms, degree}
}

func (r *replay) readDerivation() *Derivation {
	length := r.readNumber()
	d := &Derivation{r.records[:length]}
	r.records = r.records[length:]
	return d
}

// hashLit returns a summand of a hash value that does not depend on the order of the literals.
func hashLit(l cnf.Lit, weight uint64) uint64 {
	hash := (uint64(l)+1)*0x9e3779b97f4a7c15 + weight*0xd6e8feb86659fd93
	hash = (hash ^ hash>>30) * 0xbf58476d1ce4e5b9
	hash = (hash ^ hash>>27) * 0x94d049bb133111eb
	return hash ^ hash>>31
}

func hashClause(lits []cnf.Lit) (hash uint64) {
	for _, l := range lits {
		hash += hashLit(l, 1)
	}
	return hash
}

func hashConstraint(c Constraint) uint64 {
	hash := hashLit(cnf.NoLit, c.Degree)
	for _, t := range c.Terms {
		hash += hashLit(t.Lit, t.Weight)
	}
	return hash
}
