package checker

import "math"

// clauseStore holds the clauses, and propagates them with two watched literals.
type clauseStore struct {
	// arena has, for each clause, its ID or 0 once it is deleted, its size, and its literals.
	arena        []literal
	watches      [][]watch // by literal
	deletedWords int
	propagated   int // the length of the trail prefix that is propagated
}

const headerSize = 2

type watch struct {
	blocker literal // a literal of the clause; if it is true, the clause is not read
	offset  uint32
}

func (s *clauseStore) getLiterals(offset uint32) []literal {
	return s.arena[offset+headerSize:][:s.arena[offset+1]]
}

// addClause stores a clause and returns its offset. If it is a unit under the assignment, it assigns that literal. ok
// is false if the clause is violated.
func (s *clauseStore) addClause(id int, terms []term, a *assignment) (offset uint32, ok bool) {
	if len(s.arena)+headerSize+len(terms) > math.MaxInt32 {
		reject("the live clauses exceed the limit of 2^31 literals")
	}
	offset, s.arena = uint32(len(s.arena)), append(s.arena, literal(id), literal(len(terms)))
	for _, t := range terms {
		s.arena = append(s.arena, t.literal)
	}
	return offset, s.watchClause(offset, a)
}

// watchClause must be called without assumptions. A clause that is then satisfied or a unit needs no watches.
func (s *clauseStore) watchClause(offset uint32, a *assignment) (ok bool) {
	literals, openCount := s.getLiterals(offset), 0
	for i, l := range literals {
		if a.isTrue[l] {
			return true
		} else if !a.isTrue[l.negate()] {
			literals[i], literals[openCount] = literals[openCount], l
			openCount++
		}
	}
	if openCount == 1 {
		a.assign(literals[0])
	} else if openCount > 1 {
		s.watches[literals[0]] = append(s.watches[literals[0]], watch{literals[1], offset})
		s.watches[literals[1]] = append(s.watches[literals[1]], watch{literals[0], offset})
	}
	return openCount > 0
}

func (s *clauseStore) deleteClause(offset uint32) {
	s.arena[offset], s.deletedWords = 0, s.deletedWords+headerSize+int(s.arena[offset+1])
}

// compactArena removes the deleted clauses if they take much of the memory, and reports the new offset of each other
// clause. The assignment must be propagated and have no assumptions.
func (s *clauseStore) compactArena(a *assignment, setOffset func(id int, offset uint32)) {
	if 2*s.deletedWords < len(s.arena)+len(s.watches) {
		return
	}
	for l := range s.watches {
		s.watches[l] = s.watches[l][:0]
	}
	var end uint32
	for offset := uint32(0); int(offset) < len(s.arena); {
		id, size := int(s.arena[offset]), headerSize+uint32(s.arena[offset+1])
		if id != 0 {
			copy(s.arena[end:], s.arena[offset:offset+size])
			setOffset(id, end)
			s.watchClause(end, a)
			end += size
		}
		offset += size
	}
	s.arena, s.deletedWords = s.arena[:end], 0
}

// propagate assigns the implied literals, and returns false if a clause is violated.
func (s *clauseStore) propagate(a *assignment) (ok bool) {
	isTrue := a.isTrue
	for ok = true; ok && s.propagated < len(a.trail); s.propagated++ {
		falsified := a.trail[s.propagated].negate()
		watches, keptCount := s.watches[falsified], 0
	nextWatch:
		for _, w := range watches {
			if ok && !isTrue[w.blocker] {
				if s.arena[w.offset] == 0 {
					continue
				}
				literals := s.getLiterals(w.offset)
				w.blocker = literals[0] ^ literals[1] ^ falsified
				for i := 2; i < len(literals) && !isTrue[w.blocker]; i++ {
					if l := literals[i]; !isTrue[l.negate()] {
						literals[0], literals[1], literals[i] = w.blocker, l, falsified
						s.watches[l] = append(s.watches[l], w)
						continue nextWatch
					}
				}
				ok = a.assign(w.blocker)
			}
			watches[keptCount] = w
			keptCount++
		}
		s.watches[falsified] = watches[:keptCount]
	}
	return ok
}
