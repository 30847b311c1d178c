package checker

import "math"

// database holds the live constraints by their IDs, and the assignment that they imply by unit propagation. That
// assignment is kept when a constraint is deleted: its literals count as derived unit clauses.
type database struct {
	assignment
	clauses clauseStore
	// A proof rarely needs to propagate the inequalities that the rule red has added, so they have the lowest priority.
	inequalities, definitions inequalityStore
	isContradictory           bool

	lastID         int
	inputOffsets   []uint32 // by ID - 1, for the input: the offset of the clause, or noClause
	clauseOffsets  map[int]uint32
	inequalityByID map[int]*inequality
	firstIDs       []int32 // by variable: no constraint with a lower ID contains it
}

const noClause = math.MaxUint32

// addVariable returns the positive literal of a new variable.
func (d *database) addVariable() literal {
	if len(d.isTrue) >= math.MaxInt32 {
		reject("the proof exceeds the limit of 2^30 variables")
	}
	d.isTrue, d.clauses.watches = append(d.isTrue, false, false), append(d.clauses.watches, nil, nil)
	d.firstIDs = append(d.firstIDs, int32(d.lastID+1))
	return literal(len(d.isTrue) - 2)
}

func (d *database) getClauseOffset(id int) uint32 {
	if id <= len(d.inputOffsets) {
		return d.inputOffsets[id-1]
	} else if offset, exists := d.clauseOffsets[id]; exists {
		return offset
	}
	return noClause
}

func (d *database) setClauseOffset(id int, offset uint32) {
	switch {
	case id <= len(d.inputOffsets):
		d.inputOffsets[id-1] = offset
	case offset == noClause:
		delete(d.clauseOffsets, id)
	default:
		d.clauseOffsets[id] = offset
	}
}

// addConstraint stores a copy of c, which is in normal form, under the next ID. Unless c is a clause, it goes to store.
func (d *database) addConstraint(c *constraint, store *inequalityStore) {
	d.lastID++
	if d.lastID == math.MaxInt32 {
		reject("the proof exceeds the limit of 2^31 constraints")
	}
	var ok bool
	if c.isClause() {
		var offset uint32
		offset, ok = d.clauses.addClause(d.lastID, c.terms, &d.assignment)
		d.setClauseOffset(d.lastID, offset)
	} else {
		d.inequalityByID[d.lastID], ok = store.addInequality(c.clone(), &d.assignment)
	}
	d.isContradictory = d.isContradictory || !ok || !d.propagateAll(nil)
}

// loadConstraint copies the constraint of an ID in [1, lastID] to c, or returns false if it is deleted.
func (d *database) loadConstraint(id int, c *constraint) (exists bool) {
	c.terms = c.terms[:0]
	if offset := d.getClauseOffset(id); offset != noClause {
		for _, l := range d.clauses.getLiterals(offset) {
			c.terms = append(c.terms, term{one, l})
		}
		c.degree = one
		return true
	}
	stored, exists := d.inequalityByID[id]
	if exists {
		c.terms, c.degree = append(c.terms, stored.terms...), stored.degree
	}
	return exists
}

// deleteConstraint deletes the constraint of an ID in [1, lastID], if it is live.
func (d *database) deleteConstraint(id int) {
	if offset := d.getClauseOffset(id); offset != noClause {
		d.clauses.deleteClause(offset)
		d.setClauseOffset(id, noClause)
		d.clauses.compactArena(&d.assignment, d.setClauseOffset)
	} else if stored, exists := d.inequalityByID[id]; exists {
		stored.store.deleteInequality(stored)
		delete(d.inequalityByID, id)
	}
}

// propagateAll runs unit propagation on the live constraints and on assumptions. It returns false on a conflict.
func (d *database) propagateAll(assumptions []constraint) (ok bool) {
	for length := -1; length < len(d.trail); {
		length = len(d.trail)
		for i := range assumptions {
			if !d.propagateConstraint(&assumptions[i]) {
				return false
			}
		}
		if !d.clauses.propagate(&d.assignment) || !d.inequalities.propagate(&d.assignment) ||
			length == len(d.trail) && !d.definitions.propagate(&d.assignment) {
			return false
		}
	}
	return true
}

// isRefutedByPropagation reports whether unit propagation finds a conflict under the assumptions.
func (d *database) isRefutedByPropagation(assumptions ...constraint) bool {
	if d.isContradictory {
		return true
	}
	defer d.backtrackTo(len(d.trail))
	return !d.propagateAll(assumptions)
}

// isImpliedByPropagation is the check of reverse unit propagation.
func (d *database) isImpliedByPropagation(c *constraint) bool {
	if d.isContradictory || !c.isClause() {
		return d.isRefutedByPropagation(c.negate())
	}
	defer d.backtrackTo(len(d.trail))
	for _, t := range c.terms {
		if !d.assign(t.literal.negate()) {
			return true
		}
	}
	return !d.propagateAll(nil)
}

func (d *database) backtrackTo(length int) {
	d.inequalities.restoreSlacks(d.trail, length)
	d.definitions.restoreSlacks(d.trail, length)
	for _, l := range d.trail[length:] {
		d.isTrue[l] = false
	}
	d.trail, d.clauses.propagated = d.trail[:length], length
}
