package solvers

import (
	"math/bits"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/encode/wcnf"
)

// SoftSet merges soft clauses into the normal form of a Problem, in the order
// of their first appearance.
type SoftSet struct {
	clauses cnf.Clauses
	weights []uint64
	offset  uint64
	unitOf  []int32 // indexed by literal: the index of its unit clause plus one, or 0
	table   []int32 // open-addressing hash table of the non-unit clauses; entries as in unitOf
}

// NewSoftSet returns a set for up to capacity clauses over numVars variables.
func NewSoftSet(numVars, capacity int) *SoftSet {
	s := &SoftSet{
		weights: make([]uint64, 0, capacity),
		unitOf:  make([]int32, 2*numVars),
		table:   make([]int32, 2<<bits.Len(uint(capacity))),
	}
	s.clauses.Reserve(capacity, capacity)
	return s
}

// Add adds a soft clause. It sorts clause in place.
func (s *SoftSet) Add(weight uint64, clause []cnf.Lit) {
	clause, falsifiable := cnf.Normalize(clause)
	switch {
	case weight == 0 || !falsifiable:
	case len(clause) == 0:
		s.offset += weight
	default:
		slot := s.findSlot(clause)
		if *slot == 0 {
			s.clauses.Add(clause...)
			s.weights = append(s.weights, 0)
			*slot = int32(len(s.weights))
		}
		s.weights[*slot-1] += weight
	}
}

// findSlot returns the table entry of a normalised clause: its index plus one, or 0 if it is new.
func (s *SoftSet) findSlot(clause []cnf.Lit) *int32 {
	if len(clause) == 1 {
		return &s.unitOf[clause[0]]
	}
	var hash uint64
	for _, l := range clause {
		hash = (hash + uint64(l) + 1) * 0x9e3779b97f4a7c15
		hash ^= hash >> 32
	}
	for ; ; hash++ {
		slot := &s.table[hash&uint64(len(s.table)-1)]
		if *slot == 0 || slices.Equal(s.clauses.At(int(*slot-1)), clause) {
			return slot
		}
	}
}

// MoveTo adds the set's clauses to f, and returns the constant cost of empty clauses and complementary units.
func (s *SoftSet) MoveTo(f *wcnf.Formula) (offset uint64) {
	for l := 0; l < len(s.unitOf); l += 2 {
		if pos, neg := s.unitOf[l], s.unitOf[l+1]; pos != 0 && neg != 0 {
			minWeight := min(s.weights[pos-1], s.weights[neg-1])
			s.weights[pos-1] -= minWeight
			s.weights[neg-1] -= minWeight
			s.offset += minWeight
		}
	}
	f.Soft.Reserve(s.clauses.Len(), len(s.clauses.Lits()))
	for i, clause := range s.clauses.All() {
		if s.weights[i] > 0 {
			f.AddSoft(s.weights[i], clause...)
		}
	}
	return s.offset
}
