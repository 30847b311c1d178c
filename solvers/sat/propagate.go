package sat

import (
	"unsafe"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/solvers/work"
)

// conflict is a falsified clause, represented as one literal and the reason that would imply it.
type conflict struct {
	lit    cnf.Lit
	reason reason
}

// getElement returns the address of element i of the array at base, without a bounds check. Every literal and
// clauseRef is in range by construction, and bounds checks would take 20% of the propagation time.
func getElement[T any, I ~uint32 | ~int](base *T, i I) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(base), uintptr(i)*unsafe.Sizeof(*base)))
}

// watch is the watch list entry of a long clause.
type watch struct {
	blocker cnf.Lit
	clause  clauseRef
}

const watchSize = int(unsafe.Sizeof(watch{}))

func (s *Solver) getPoolPointer(i uint32) unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(unsafe.SliceData(s.watches.pool)), uintptr(i)*4)
}

func (s *Solver) getPoolIndex(p unsafe.Pointer) uint32 {
	return uint32((uintptr(p) - uintptr(unsafe.Pointer(unsafe.SliceData(s.watches.pool)))) / 4)
}

// assignLitFast is assignLit with the base address of s.vals as an argument. It is inlined in propagatePortable.
func (s *Solver) assignLitFast(vals *value, l cnf.Lit, cause reason) {
	n := len(s.trail)
	*(*value)(unsafe.Add(unsafe.Pointer(vals), l)) = isTrue
	*(*value)(unsafe.Add(unsafe.Pointer(vals), l^1)) = isFalse
	*(*varInfo)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(s.vars)), uintptr(l>>1)*unsafe.Sizeof(varInfo{}))) =
		varInfo{level: int32(len(s.levelStarts) - 1), reason: cause, pos: int32(n)}
	s.trail = s.trail[:n+1]
	s.trail[n] = l
}

// propagate runs unit propagation to its fixpoint. On a conflict it sets s.conflict and returns false.
func (s *Solver) propagate() bool { return s.propagateBelow(cnf.NoLit) }

// propagateBelow is propagate, but skips the watch lists of literals greater than or equal to litLimit. It may miss
// implications, so the current level must be unassigned before the search continues.
func (s *Solver) propagateBelow(litLimit cnf.Lit) bool {
	if s.linear != nil {
		return s.propagateWithLinear(litLimit)
	}
	return propagateWatches(s, litLimit)
}

// propagatePortable implements propagateWatches in Go. propagate_amd64.s must produce the same state.
func (s *Solver) propagatePortable(litLimit cnf.Lit) bool {
	vals := unsafe.SliceData(s.vals)
	for s.propagated < len(s.trail) {
		falsified := s.trail[s.propagated].Not()
		s.propagated++
		if falsified >= litLimit {
			continue
		}
		s.stats.Propagations++
		list := getElement(unsafe.SliceData(s.watches.lists), falsified)
		s.ticks += work.Ticks(2 + (list.high-list.low)/8)

		i := s.getPoolPointer(list.mid)
		for p := s.getPoolPointer(list.low); p != i; p = unsafe.Add(p, 4) {
			other := *(*cnf.Lit)(p)
			if v := *getElement(vals, other); v == unassigned {
				s.assignLitFast(vals, other, newBinaryReason(falsified))
			} else if v < 0 {
				s.conflict = conflict{other, newBinaryReason(falsified)}
				return false
			}
		}

		// i is the read pointer, and j the write pointer for the watches that stay in the list.
		j, end := i, s.getPoolPointer(list.high)
	nextWatch:
		for i != end {
			w := *(*watch)(i)
			i = unsafe.Add(i, watchSize)
			*(*watch)(j) = w
			j = unsafe.Add(j, watchSize)
			if *getElement(vals, w.blocker) > 0 {
				continue
			}
			s.ticks++
			start := getElement(unsafe.SliceData(s.arena), w.clause)
			header, lits := (*clauseHeader)(unsafe.Pointer(start)), getElement(start, headerSize)
			other := *lits ^ *getElement(lits, 1) ^ falsified
			otherValue := *getElement(vals, other)
			if otherValue > 0 {
				(*watch)(unsafe.Add(j, -watchSize)).blocker = other
				continue
			}

			size, from := header.size, uint32(header.searchOffset)+2
			for k := from; ; {
				l := *getElement(lits, k)
				if v := *getElement(vals, l); v >= 0 {
					header.searchOffset = uint16(k - 2)
					j = unsafe.Add(j, -watchSize)
					if v > 0 {
						(*watch)(j).blocker = l
						j = unsafe.Add(j, watchSize)
						continue nextWatch
					}
					*lits, *getElement(lits, 1), *getElement(lits, k) = other, l, falsified
					target := getElement(unsafe.SliceData(s.watches.lists), l)
					if target.high == target.capacityEnd {
						read, write := s.getPoolIndex(i)-list.mid, s.getPoolIndex(j)-list.mid
						s.watches.growLongWatches(l) // may move every list
						i, j, end = s.getPoolPointer(list.mid+read), s.getPoolPointer(list.mid+write), s.getPoolPointer(list.high)
					}
					*(*watch)(s.getPoolPointer(target.high)) = watch{other, w.clause}
					target.high += 2
					continue nextWatch
				}
				k++
				if k == size {
					k = 2
				}
				if k == from {
					break
				}
			}

			if w.clause == s.ignoredClause {
				continue
			}
			if otherValue == unassigned {
				*lits, *getElement(lits, 1) = other, falsified
				s.assignLitFast(vals, other, reason(w.clause))
				continue
			}
			*lits, *getElement(lits, 1) = other, falsified
			s.conflict = conflict{other, reason(w.clause)}
			write := s.getPoolIndex(j)
			list.high = write + uint32(copy(s.watches.pool[write:], s.watches.pool[s.getPoolIndex(i):list.high]))
			return false
		}
		list.high = s.getPoolIndex(j)
	}
	return true
}
