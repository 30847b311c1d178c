package sat

import (
	"iter"
	"unsafe"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/internal/sliceutil"
)

// clauseRef is the offset of a clause in the arena. A clause consists of a clauseHeader followed by its literals, of
// which the first two are watched.
type clauseRef uint32

type clauseHeader struct {
	size uint32
	meta clauseMeta
	// searchOffset is the literal index at which the last watch search ended (Gent 2013), minus 2 and modulo 2^16.
	searchOffset uint16
}

const (
	headerSize = 2 // the number of arena words of a clauseHeader

	noRef    = clauseRef(1<<31 - 1)
	maxArena = int(noRef)
)

// clauseMeta packs the flags, the usage counter and the glue of a clause.
type clauseMeta uint16

const (
	learnt           clauseMeta = 1 << iota
	garbage                     // removed by the next garbage collection
	locked                      // is the reason of an assignment; set during reduction only
	vivified                    // already tried in the current vivification pass
	subsumptionTried            // already tried as a subsuming clause

	usedShift = 5
	maxUsed   = 31
	glueShift = 10
	maxGlue   = 1<<6 - 1
)

func (m clauseMeta) glue() int32 { return int32(m >> glueShift) }

func (m clauseMeta) withGlue(glue int32) clauseMeta {
	return m&(1<<glueShift-1) | clauseMeta(min(glue, maxGlue))<<glueShift
}

// used returns the usage counter. A use in conflict analysis sets it to maxUsed, and each reduction decrements it.
func (m clauseMeta) used() int { return int(m >> usedShift & maxUsed) }

func (m clauseMeta) withUsed(used int) clauseMeta {
	return m&^(maxUsed<<usedShift) | clauseMeta(used)<<usedShift
}

// reason is the antecedent of an assignment: a clauseRef, the other literal of a binary clause, the index of a linear
// constraint, or decision.
type reason uint32

const (
	binaryBit  reason = 1 << 31
	linearBits        = binaryBit | 1<<30
	decision          = reason(noRef)
)

func newBinaryReason(other cnf.Lit) reason { return reason(other) | binaryBit }

func newLinearReason(index int32) reason { return reason(index) | linearBits }

// isClause reports whether r is a clauseRef or decision.
func (r reason) isClause() bool { return r&binaryBit == 0 }

func (r reason) isLinear() bool { return r >= linearBits }

func (r reason) linearIndex() int32 { return int32(r &^ linearBits) }

func (r reason) other() cnf.Lit { return cnf.Lit(r &^ binaryBit) }

func (s *Solver) getHeader(c clauseRef) *clauseHeader {
	return (*clauseHeader)(unsafe.Pointer(&s.arena[c]))
}

func (s *Solver) getMeta(c clauseRef) *clauseMeta { return &s.getHeader(c).meta }

func (s *Solver) getSize(c clauseRef) int { return int(s.getHeader(c).size) }

func (s *Solver) getLits(c clauseRef) []cnf.Lit {
	return s.arena[c+headerSize : c+headerSize+clauseRef(s.getHeader(c).size)]
}

// padding fills the arena words that truncateClause frees.
const padding = cnf.NoLit

// iterateClauses yields the non-garbage clauses at offsets from start on, excluding those added during the iteration.
// The caller may move or truncate the yielded clause.
func (s *Solver) iterateClauses(start clauseRef) iter.Seq[clauseRef] {
	return func(yield func(clauseRef) bool) {
		for c, end := start, clauseRef(len(s.arena)); c < end; {
			if s.arena[c] == padding {
				c++
				continue
			}
			next := c + headerSize + clauseRef(s.getSize(c))
			if *s.getMeta(c)&garbage == 0 && !yield(c) {
				return
			}
			c = next
		}
	}
}

// storeClause copies a clause into the arena without watching it.
func (s *Solver) storeClause(lits []cnf.Lit, m clauseMeta) clauseRef {
	c := clauseRef(len(s.arena))
	s.arena = append(sliceutil.Reserve(s.arena, headerSize+len(lits)), 0, 0)
	*s.getHeader(c) = clauseHeader{size: uint32(len(lits)), meta: m}
	s.arena = append(s.arena, lits...)
	// The margin of maxArena/16 keeps references valid until the caller checks s.err.
	if len(s.arena) > maxArena-maxArena/16 || len(s.watches.pool) > maxArena {
		s.err = ErrFull
	}
	return c
}

// truncateClause keeps the first n literals of c.
func (s *Solver) truncateClause(c clauseRef, n int) {
	rest := s.getLits(c)[n:]
	for i := range rest {
		rest[i] = padding
	}
	*s.getHeader(c) = clauseHeader{size: uint32(n), meta: *s.getMeta(c) &^ subsumptionTried}
}

// markGarbage marks c as garbage. It may stay watched until the next garbage collection.
func (s *Solver) markGarbage(c clauseRef) {
	m := s.getMeta(c)
	s.logRemoval(s.getLits(c), *m)
	*m |= garbage
	if *m&learnt == 0 {
		s.touchVars(s.getLits(c)...)
	}
}

// touchVars makes the variables of lits candidates for elimination again.
func (s *Solver) touchVars(lits ...cnf.Lit) {
	for _, l := range lits {
		s.flags[l.Var()] &^= eliminationTried
	}
}

// moveClause copies c to the offset to, which must not exceed c, and returns the end offset of the copy.
func (s *Solver) moveClause(c, to clauseRef) clauseRef {
	n := headerSize + clauseRef(s.getSize(c))
	if c != to {
		copy(s.arena[to:], s.arena[c:c+n])
	}
	return to + n
}
