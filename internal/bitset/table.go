package bitset

import "slices"

// Table is an open-addressing hash table that assigns consecutive IDs to sets.
type Table struct {
	sets  Matrix
	slots []slot
	count int32
}

type slot struct {
	hash uint32
	id   int32 // 1 plus the set's ID, or 0 if the slot is empty
}

// NewTable returns an empty table for subsets of [0, n).
func NewTable(n int) Table {
	return Table{sets: NewMatrix(0, n), slots: make([]slot, 256)}
}

func hashSet(s Set) uint32 {
	var h uint64
	for _, w := range s {
		h = (h ^ w ^ w>>29) * 0x9e3779b97f4a7c15
		h ^= h >> 32
	}
	return uint32(h * 0xbf58476d1ce4e5b9 >> 32)
}

// Len returns the number of sets.
func (t *Table) Len() int32 { return t.count }

// Get returns the set of the given ID. The caller must not change it.
func (t *Table) Get(id int32) Set { return t.sets.Row(id) }

// Intern returns the ID of s, and reports whether s was added.
func (t *Table) Intern(s Set) (id int32, added bool) {
	if int(t.count) > len(t.slots)/2 {
		t.growSlots()
	}
	h, mask := hashSet(s), uint32(len(t.slots)-1)
	i := h & mask
	for ; t.slots[i].id != 0; i = (i + 1) & mask {
		if e := t.slots[i]; e.hash == h && slices.Equal(t.sets.Row(e.id-1), s) {
			return e.id - 1, false
		}
	}
	t.sets.Append(s)
	t.count++
	t.slots[i] = slot{h, t.count}
	return t.count - 1, true
}

func (t *Table) growSlots() {
	old := t.slots
	t.slots = make([]slot, 2*len(old))
	mask := uint32(len(t.slots) - 1)
	for _, e := range old {
		if e.id != 0 {
			i := e.hash & mask
			for t.slots[i].id != 0 {
				i = (i + 1) & mask
			}
			t.slots[i] = e
		}
	}
}
