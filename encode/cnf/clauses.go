package cnf

import (
	"iter"
	"slices"

	"github.com/satchel/satchel/internal/sliceutil"
)

// Clauses is a list of clauses in two flat slices. The zero value is empty.
type Clauses struct {
	lits []Lit
	ends []uint32
}

// Len returns the number of clauses.
func (c *Clauses) Len() int { return len(c.ends) }

// Lits returns the concatenated literals of all clauses, without copying them.
func (c *Clauses) Lits() []Lit { return c.lits }

// At returns clause i, without copying it.
func (c *Clauses) At(i int) []Lit {
	var start uint32
	if i > 0 {
		start = c.ends[i-1]
	}
	end := c.ends[i]
	return c.lits[start:end:end]
}

// All yields each clause with its index.
func (c *Clauses) All() iter.Seq2[int, []Lit] {
	return func(yield func(int, []Lit) bool) {
		var start uint32
		for i, end := range c.ends {
			if !yield(i, c.lits[start:end:end]) {
				return
			}
			start = end
		}
	}
}

// Add appends a copy of the clause.
func (c *Clauses) Add(lits ...Lit) {
	n := len(c.lits)
	c.lits = sliceutil.Reserve(c.lits, len(lits))[:n+len(lits)]
	for i, l := range lits { // faster than copy for short clauses
		c.lits[n+i] = l
	}
	c.ends = append(sliceutil.Reserve(c.ends, 1), uint32(len(c.lits)))
}

// Reserve allocates capacity for the given numbers of additional clauses and literals.
func (c *Clauses) Reserve(clauses, lits int) {
	c.ends = sliceutil.Reserve(c.ends, clauses)
	c.lits = sliceutil.Reserve(c.lits, lits)
}

// Reset empties the list and keeps its memory.
func (c *Clauses) Reset() { c.lits, c.ends = c.lits[:0], c.ends[:0] }

// Normalize sorts a clause in place and removes duplicate literals. It returns false for a tautology.
func Normalize(clause []Lit) ([]Lit, bool) {
	slices.Sort(clause)
	clause = slices.Compact(clause)
	for i := 1; i < len(clause); i++ {
		if clause[i] == clause[i-1].Not() {
			return clause, false
		}
	}
	return clause, true
}

// Share returns a list of the same clauses without copying them. Adding to one list does not affect the other.
// Neither list may be reset, and their clauses must not be modified.
func (c *Clauses) Share() Clauses { return Clauses{slices.Clip(c.lits), slices.Clip(c.ends)} }

// Occurrences lists, for each literal, the clauses that contain it.
type Occurrences struct {
	starts  []uint32
	clauses []int32
}

// Occurrences builds the occurrence lists of the clauses, whose variables must all be below numVars.
func (c *Clauses) Occurrences(numVars int) Occurrences {
	starts := sliceutil.Make[uint32](2*numVars+2, 2*numVars+2)
	for _, l := range c.lits {
		starts[l+2]++
	}
	for i := 2; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	clauses := sliceutil.Make[int32](len(c.lits), len(c.lits))
	for i, clause := range c.All() {
		for _, l := range clause {
			clauses[starts[l+1]] = int32(i)
			starts[l+1]++
		}
	}
	return Occurrences{starts, clauses}
}

// Of returns the indices of the clauses that contain l, in ascending order.
func (o *Occurrences) Of(l Lit) []int32 { return o.clauses[o.starts[l]:o.starts[l+1]] }
