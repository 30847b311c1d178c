package sat

import (
	"math"
	"slices"

	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/internal/sliceutil"
)

const noVar = ^cnf.Var(0)

// vmtf is the variable-move-to-front queue of focused mode (Biere and Fröhlich, SAT 2015).
type vmtf struct {
	links      []link
	front      cnf.Var
	cursor     cnf.Var // all variables between cursor and front are assigned
	lastStamp  uint32
	keys       []uint64
	sortBuffer []uint64
}

type link struct {
	prev, next cnf.Var
	stamp      uint32 // increases toward the front
}

func newVMTF() vmtf { return vmtf{front: noVar, cursor: noVar} }

func (q *vmtf) reserve(n int) {
	old := len(q.links)
	q.links = sliceutil.Extend(q.links, n)
	q.makeStampsAvailable(n - old)
	for v := old; v < n; v++ {
		q.enqueue(cnf.Var(v))
	}
	q.cursor = q.front
}

func (q *vmtf) enqueue(v cnf.Var) {
	q.lastStamp++
	q.links[v] = link{prev: q.front, next: noVar, stamp: q.lastStamp}
	if q.front != noVar {
		q.links[q.front].next = v
	}
	q.front = v
}

// makeStampsAvailable renumbers the queue if n more timestamps would overflow.
func (q *vmtf) makeStampsAvailable(n int) {
	if uint64(q.lastStamp)+uint64(n) < math.MaxUint32 {
		return
	}
	q.lastStamp = uint32(len(q.links))
	for v, stamp := q.front, q.lastStamp; v != noVar; v, stamp = q.links[v].prev, stamp-1 {
		q.links[v].stamp = stamp
	}
}

// bumpVars moves vars, which must be assigned, to the front and preserves their relative order.
func (q *vmtf) bumpVars(vars []cnf.Var) {
	q.makeStampsAvailable(len(vars))
	q.keys = q.keys[:0]
	for _, v := range vars {
		q.keys = append(q.keys, uint64(q.links[v].stamp)<<32|uint64(v))
	}
	q.sortKeys()
	for _, key := range q.keys {
		v := cnf.Var(key)
		l := q.links[v]
		if l.next == noVar {
			continue
		}
		if q.cursor == v {
			q.cursor = l.next
		}
		q.links[l.next].prev = l.prev
		if l.prev != noVar {
			q.links[l.prev].next = l.next
		}
		q.enqueue(v)
	}
}

// sortKeys sorts q.keys by timestamp. Long lists use radix sort, which avoids branch mispredictions.
func (q *vmtf) sortKeys() {
	const minRadixSortLen = 48
	if len(q.keys) < minRadixSortLen {
		slices.Sort(q.keys)
		return
	}
	var differingBits uint64
	for _, key := range q.keys {
		differingBits |= key ^ q.keys[0]
	}
	q.sortBuffer = sliceutil.Reserve(q.sortBuffer[:0], len(q.keys))[:len(q.keys)]
	for shift := uint(32); shift < 64 && differingBits>>shift != 0; shift += 8 {
		var starts [256]int32
		for _, key := range q.keys {
			starts[uint8(key>>shift)]++
		}
		var sum int32
		for i := range starts {
			starts[i], sum = sum, sum+starts[i]
		}
		for _, key := range q.keys {
			digit := uint8(key >> shift)
			q.sortBuffer[starts[digit]] = key
			starts[digit]++
		}
		q.keys, q.sortBuffer = q.sortBuffer, q.keys
	}
}
