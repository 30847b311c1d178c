package greedy

import "slices"

// vertexHeap is an indexed binary min-heap of vertices.
type vertexHeap struct {
	entries   []heapEntry
	heapIndex []int32 // by vertex; -1 if absent
}

type heapEntry struct {
	key    float64
	vertex vertex
}

func newVertexHeap(n int) *vertexHeap {
	return &vertexHeap{entries: make([]heapEntry, 0, n), heapIndex: slices.Repeat([]int32{-1}, n)}
}

func (h *vertexHeap) has(v vertex) bool { return h.heapIndex[v] >= 0 }

// setKey inserts v or updates its key.
func (h *vertexHeap) setKey(v vertex, key float64) {
	i := h.heapIndex[v]
	if i < 0 {
		i, h.entries = int32(len(h.entries)), append(h.entries, heapEntry{})
	}
	h.siftEntry(int(i), heapEntry{key, v})
}

func (h *vertexHeap) pop() vertex {
	v, last := h.entries[0].vertex, len(h.entries)-1
	moved := h.entries[last]
	h.entries = h.entries[:last]
	if last > 0 {
		h.siftEntry(0, moved)
	}
	h.heapIndex[v] = -1
	return v
}

// siftEntry stores e at index i, then sifts it up or down to restore the heap order.
func (h *vertexHeap) siftEntry(i int, e heapEntry) {
	entries := h.entries
	moveEntry := func(from int) {
		entries[i] = entries[from]
		h.heapIndex[entries[i].vertex], i = int32(i), from
	}
	for i > 0 && entries[(i-1)/2].key > e.key {
		moveEntry((i - 1) / 2)
	}
	for child := 2*i + 1; child < len(entries); child = 2*i + 1 {
		if child+1 < len(entries) && entries[child+1].key < entries[child].key {
			child++
		}
		if entries[child].key >= e.key {
			break
		}
		moveEntry(child)
	}
	entries[i], h.heapIndex[e.vertex] = e, int32(i)
}
