// Package bitset has sets of small integers, stored as 64-bit words. The operands of an operation must have the same
// length.
package bitset

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/satchel/satchel/internal/sliceutil"
)

// Set is a set of non-negative integers.
type Set []uint64

// CountWords returns the number of words in a set of integers below n.
func CountWords(n int) int { return (n + 63) / 64 }

// New returns an empty set of integers below n.
func New(n int) Set { return make(Set, CountWords(n)) }

// Has reports whether i is in s.
func (s Set) Has(i int32) bool { return s[i>>6]>>(i&63)&1 != 0 }

// Add inserts i into s.
func (s Set) Add(i int32) { s[i>>6] |= 1 << (i & 63) }

// Remove deletes i from s.
func (s Set) Remove(i int32) { s[i>>6] &^= 1 << (i & 63) }

// Len counts the members.
func (s Set) Len() (n int) {
	for _, w := range s {
		n += bits.OnesCount64(w)
	}
	return n
}

// First returns the minimum member, or -1 if s is empty.
func (s Set) First() int32 {
	for i, w := range s {
		if w != 0 {
			return int32(i<<6 + bits.TrailingZeros64(w))
		}
	}
	return -1
}

// Or adds the members of t.
func (s Set) Or(t Set) {
	for i, w := range t[:len(s)] {
		s[i] |= w
	}
}

// And keeps only the members of t.
func (s Set) And(t Set) {
	for i, w := range t[:len(s)] {
		s[i] &= w
	}
}

// AndNot removes the members of t.
func (s Set) AndNot(t Set) {
	for i, w := range t[:len(s)] {
		s[i] &^= w
	}
}

// IsSubsetOf reports whether every member is in t.
func (s Set) IsSubsetOf(t Set) bool {
	for i, w := range t[:len(s)] {
		if s[i]&^w != 0 {
			return false
		}
	}
	return true
}

// CountCommon returns the size of the intersection of s and t.
func (s Set) CountCommon(t Set) (n int) {
	for i, w := range t[:len(s)] {
		n += bits.OnesCount64(s[i] & w)
	}
	return n
}

// All yields the members in ascending order.
func (s Set) All() iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for i, w := range s {
			for ; w != 0; w &= w - 1 {
				if !yield(int32(i<<6 + bits.TrailingZeros64(w))) {
					return
				}
			}
		}
	}
}

// AppendTo appends the members in ascending order.
func (s Set) AppendTo(list []int32) []int32 {
	for i := range s.All() {
		list = append(list, i)
	}
	return list
}

// Matrix is a list of sets in one slice.
type Matrix struct {
	wordsPerRow int
	data        []uint64
}

// NewMatrix returns a matrix of the given number of rows, each an empty set of integers below n.
func NewMatrix(rows, n int) Matrix { return Matrix{CountWords(n), make([]uint64, rows*CountWords(n))} }

// Row returns set i, without copying it.
func (m *Matrix) Row(i int32) Set { return m.data[int(i)*m.wordsPerRow:][:m.wordsPerRow:m.wordsPerRow] }

// Append adds a copy of s. Earlier results of Row keep their contents, but may
// no longer be part of the matrix.
func (m *Matrix) Append(s Set) { m.data = append(sliceutil.Reserve(m.data, len(s)), s...) }

// Resize sets the number of rows. Their contents are then arbitrary.
func (m *Matrix) Resize(rows int) {
	m.data = slices.Grow(m.data[:0], rows*m.wordsPerRow)[:rows*m.wordsPerRow]
}

// Data returns the concatenated words of all rows.
func (m *Matrix) Data() []uint64 { return m.data }
