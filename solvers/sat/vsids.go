package sat

import (
	"github.com/satchel/satchel/encode/cnf"
	"github.com/satchel/satchel/internal/sliceutil"
)

// vsids is the exponential VSIDS heap of the stable mode.
type vsids struct {
	scores    []float64
	heapIndex []int32 // indexed by variable: its index in heap, or -1
	heap      []cnf.Var
	increment float64
	decay     float64
}

// maxScore is the increment at which all scores are rescaled to avoid overflow.
const maxScore = 1e150

func (h *vsids) reserve(n int) {
	h.scores = sliceutil.Extend(h.scores, n)
	h.heapIndex = sliceutil.Resize(h.heapIndex, n, -1)
}

func (h *vsids) push(v cnf.Var) {
	if h.heapIndex[v] < 0 {
		h.insert(v)
	}
}

func (h *vsids) insert(v cnf.Var) {
	h.heap = append(h.heap, v)
	h.siftUp(v, int32(len(h.heap)-1))
}

func (h *vsids) siftUp(v cnf.Var, i int32) {
	heap, scores, heapIndex := h.heap, h.scores, h.heapIndex
	for score := scores[v]; i > 0; {
		parent := heap[(i-1)>>1]
		if scores[parent] >= score {
			break
		}
		heap[i], heapIndex[parent] = parent, i
		i = (i - 1) >> 1
	}
	heap[i], heapIndex[v] = v, i
}

func (h *vsids) pop() {
	heap, scores, heapIndex := h.heap, h.scores, h.heapIndex
	n := len(heap) - 1
	v := heap[n]
	heapIndex[heap[0]] = -1
	h.heap = heap[:n]
	if n == 0 {
		return
	}
	i, score := 0, scores[v]
	for child := 1; child < n; child = 2*i + 1 {
		right := 0 // heap[n] is still v, so reading the right child is always in bounds
		if scores[heap[child+1]] > scores[heap[child]] {
			right = 1
		}
		child += right
		w := heap[child]
		if scores[w] <= score {
			break
		}
		heap[i], heapIndex[w] = w, int32(i)
		i = child
	}
	heap[i], heapIndex[v] = v, int32(i)
}

// bumpVars increases the scores of vars, and then decays all scores by increasing the increment.
func (h *vsids) bumpVars(vars []cnf.Var) {
	for _, v := range vars {
		h.scores[v] += h.increment
		if i := h.heapIndex[v]; i >= 0 {
			h.siftUp(v, i)
		}
	}
	h.increment /= h.decay
	if h.increment > maxScore {
		for v := range h.scores {
			h.scores[v] /= maxScore
		}
		h.increment /= maxScore
	}
}
